//! The parser's position in the text, with the here-documents whose bodies start on the next line.

use std::cell::OnceCell;
use std::rc::Rc;

use super::{ParseError, Part, Word};

const MAX_NESTING_DEPTH: usize = 48;

pub(super) struct Cursor<'a> {
    pub rest: &'a str,
    pub error: Option<ParseError>,
    pub pending_documents: Vec<HereDocument>,
    depth: usize,
}

pub(super) struct HereDocument {
    pub delimiter: String,
    pub strips_tabs: bool,
    pub expands: bool,
    pub body: Rc<OnceCell<Word>>,
}

/// Whether a character ends an unquoted word. A carriage return does, so that CRLF scripts parse like LF ones.
pub(super) fn ends_word(character: char) -> bool {
    matches!(character, ' ' | '\t' | '\r' | '\n' | ';' | '&' | '|' | '(' | ')' | '<' | '>')
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, depth: usize) -> Self {
        Self { rest: text.trim_start_matches('\u{feff}'), error: None, pending_documents: Vec::new(), depth }
    }

    pub fn peek(&self) -> Option<char> {
        self.rest.chars().next()
    }

    pub fn advance(&mut self) -> Option<char> {
        let character = self.peek()?;
        self.rest = &self.rest[character.len_utf8()..];
        Some(character)
    }

    pub fn consume(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    pub fn take_while(&mut self, predicate: impl Fn(char) -> bool) -> &'a str {
        let (prefix, rest) =
            self.rest.split_at(self.rest.find(|character| !predicate(character)).unwrap_or(self.rest.len()));
        self.rest = rest;
        prefix
    }

    /// Returns the text consumed since `rest` was `start`.
    pub fn get_text_since<'s>(&self, start: &'s str) -> &'s str {
        &start[..start.len() - self.rest.len()]
    }

    pub fn is_at_keyword(&self, keyword: &str) -> bool {
        self.rest.strip_prefix(keyword).is_some_and(|rest| rest.chars().next().is_none_or(ends_word))
    }

    pub fn consume_keyword(&mut self, keyword: &str) -> bool {
        self.is_at_keyword(keyword) && self.consume(keyword)
    }

    pub fn expect_token(&mut self, token: &str) {
        if !self.consume(token) {
            self.record_error(ParseError::Syntax);
        }
    }

    pub fn record_error(&mut self, error: ParseError) {
        self.error = self.error.max(Some(error));
    }

    /// Skips spaces, continued lines and a comment.
    pub fn skip_blanks(&mut self) {
        loop {
            self.take_while(|character| matches!(character, ' ' | '\t' | '\r'));
            if !self.consume("\\\n") && !self.consume("\\\r\n") {
                break;
            }
        }
        if self.peek() == Some('#') {
            self.take_while(|character| character != '\n');
        }
    }

    pub fn skip_lines(&mut self) {
        self.skip_blanks();
        while self.consume("\n") {
            for document in std::mem::take(&mut self.pending_documents) {
                self.parse_here_document(document);
            }
            self.skip_blanks();
        }
    }

    fn parse_here_document(&mut self, document: HereDocument) {
        let mut text = String::new();
        while !self.rest.is_empty() {
            let line = self.take_while(|character| character != '\n');
            self.consume("\n");
            let line = if document.strips_tabs { line.trim_start_matches('\t') } else { line };
            if line.trim_end_matches('\r') == document.delimiter {
                break;
            }
            text.extend([line, "\n"]);
        }
        let body = if document.expands {
            self.parse_embedded(&text, |inner| inner.parse_expanding_text(None))
        } else {
            vec![Part::Quoted(text)]
        };
        document.body.get_or_init(|| body);
    }

    /// Calls `parse` one level deeper. At `MAX_NESTING_DEPTH` it discards the rest of the text instead, to prevent a
    /// stack overflow.
    pub fn parse_nested<T: Default>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        if self.depth >= MAX_NESTING_DEPTH {
            self.record_error(ParseError::TooLarge);
            self.rest = &self.rest[self.rest.len()..];
            return T::default();
        }
        self.depth += 1;
        let value = parse(self);
        self.depth -= 1;
        value
    }

    /// Calls `parse` on `text`, the unescaped body of a backtick substitution or a here-document.
    pub fn parse_embedded<T: Default>(&mut self, text: &str, parse: impl FnOnce(&mut Cursor) -> T) -> T {
        let mut inner = Cursor::new(text, self.depth);
        let value = inner.parse_nested(parse);
        self.error = self.error.max(inner.error);
        value
    }
}
