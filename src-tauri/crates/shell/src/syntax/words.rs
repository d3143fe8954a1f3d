//! Words: quotes, escapes and expansions.

use super::cursor::{Cursor, ends_word};
use super::{ParseError, Part, Word, is_name_char};

impl Cursor<'_> {
    /// Parses the word at the cursor, if one starts there.
    pub(super) fn parse_word(&mut self) -> Option<Word> {
        let start = self.rest;
        let mut word = Word::new();
        while let Some(character) = self.peek() {
            let part_start = self.rest;
            if self.consume("<(") || self.consume(">(") {
                word.push(self.parse_substitution(part_start, true));
            } else if character == '(' && self.get_text_since(start).ends_with(['?', '*', '+', '@', '!']) {
                self.advance();
                word.push(self.parse_opaque(part_start, '(', ')'));
            } else if ends_word(character) {
                break;
            } else {
                self.parse_part(&mut word, ends_word);
            }
        }
        (!self.get_text_since(start).is_empty()).then_some(word)
    }

    /// Appends the next part of an unquoted word to `word`, consuming at least one character.
    pub(super) fn parse_part(&mut self, word: &mut Word, is_delimiter: impl Fn(char) -> bool) {
        let start = self.rest;
        match self.advance() {
            Some('\'') => {
                word.push(Part::Quoted(self.take_while(|character| character != '\'').to_owned()));
                self.expect_token("'");
            }
            Some('"') => word.extend(self.parse_expanding_text(Some('"'))),
            Some('\\') if self.consume("\n") || self.consume("\r\n") => {}
            Some('\\') => word.push(Part::Quoted(self.advance().unwrap_or('\\').into())),
            Some('$') if self.consume("'") => word.push(Part::Quoted(self.parse_ansi_c_string())),
            Some('$') if self.peek() == Some('"') => {}
            Some('$') => word.push(self.parse_expansion(start, false)),
            Some('`') => word.push(self.parse_backticks(start, false)),
            _ => {
                self.take_while(|character| {
                    !is_delimiter(character) && !matches!(character, '\'' | '"' | '\\' | '$' | '`')
                });
                word.push(Part::Bare(self.get_text_since(start).to_owned()));
            }
        }
    }

    /// Parses the body of a double-quoted string or, if `closer` is `None`, a whole here-document.
    pub(super) fn parse_expanding_text(&mut self, closer: Option<char>) -> Word {
        let mut word = Word::new();
        loop {
            let text = self.take_while(|character| Some(character) != closer && !matches!(character, '\\' | '$' | '`'));
            if !text.is_empty() {
                word.push(Part::Quoted(text.to_owned()));
            }
            let start = self.rest;
            match self.advance() {
                Some('$') => word.push(self.parse_expansion(start, true)),
                Some('`') => word.push(self.parse_backticks(start, true)),
                Some('\\') if self.consume("\n") => {}
                Some('\\') => {
                    let is_escape = self
                        .peek()
                        .is_some_and(|character| Some(character) == closer || matches!(character, '\\' | '$' | '`'));
                    word.push(Part::Quoted(is_escape.then(|| self.advance()).flatten().unwrap_or('\\').into()));
                }
                end => {
                    if end != closer {
                        self.record_error(ParseError::Syntax);
                    }
                    return if word.is_empty() { vec![Part::Quoted(String::new())] } else { word };
                }
            }
        }
    }

    /// Parses the body of `$'…'`.
    fn parse_ansi_c_string(&mut self) -> String {
        let mut text = String::new();
        loop {
            text.push_str(self.take_while(|character| character != '\'' && character != '\\'));
            if !self.consume("\\") {
                self.expect_token("'");
                return text;
            }
            if self.peek().is_some_and(|character| character.is_digit(8)) {
                text.extend(self.parse_code_point(8, 3));
                continue;
            }
            match self.advance() {
                Some('n') => text.push('\n'),
                Some('t') => text.push('\t'),
                Some('r') => text.push('\r'),
                Some('x') => text.extend(self.parse_code_point(16, 2)),
                Some('u') => text.extend(self.parse_code_point(16, 4)),
                Some('U') => text.extend(self.parse_code_point(16, 8)),
                Some(character @ ('\\' | '\'' | '"')) => text.push(character),
                other => text.extend(Some('\\').into_iter().chain(other)),
            }
        }
    }

    fn parse_code_point(&mut self, radix: u32, max_digits: usize) -> Option<char> {
        let length = self.rest.chars().take(max_digits).take_while(|character| character.is_digit(radix)).count();
        let (digits, rest) = self.rest.split_at(length);
        self.rest = rest;
        char::from_u32(u32::from_str_radix(digits, radix).ok()?)
    }

    fn parse_backticks(&mut self, start: &str, is_quoted: bool) -> Part {
        let mut text = String::new();
        loop {
            text.push_str(self.take_while(|character| character != '`' && character != '\\'));
            if !self.consume("\\") {
                break;
            }
            match self.advance() {
                Some(character @ ('`' | '\\' | '$')) => text.push(character),
                Some('"') if is_quoted => text.push('"'),
                other => text.extend(Some('\\').into_iter().chain(other)),
            }
        }
        self.expect_token("`");
        let body = self.parse_embedded(&text, |inner| inner.parse_program());
        Part::Substitution { body, source: self.get_text_since(start).to_owned(), is_quoted }
    }

    /// Parses the text after a `$`.
    fn parse_expansion(&mut self, start: &str, is_quoted: bool) -> Part {
        if self.is_at_arithmetic() {
            self.advance();
            self.parse_opaque(start, '(', ')')
        } else if self.consume("(") {
            self.parse_substitution(start, is_quoted)
        } else if self.consume("{") {
            self.parse_braced_parameter(start, is_quoted)
        } else {
            let name = match self.peek() {
                Some('0'..='9' | '@' | '*' | '#' | '?' | '$' | '!' | '-') => self.advance().into_iter().collect(),
                _ => self.take_while(is_name_char).to_owned(),
            };
            if name.is_empty() {
                Part::Quoted("$".into())
            } else {
                Part::Variable { name, fallback: None, source: self.get_text_since(start).to_owned(), is_quoted }
            }
        }
    }

    /// Distinguishes `((1 + 2))` from `((cd a; make) | tee log)` as bash does: by whether both parentheses close
    /// together.
    pub(super) fn is_at_arithmetic(&self) -> bool {
        let Some(body) = self.rest.strip_prefix("((") else { return false };
        let mut depth = 1;
        let close_offset = body.bytes().take(1024).position(|byte| {
            depth += i32::from(byte == b'(') - i32::from(byte == b')');
            depth == 0
        });
        close_offset.is_some_and(|offset| body[offset..].starts_with("))"))
    }

    fn parse_substitution(&mut self, start: &str, is_quoted: bool) -> Part {
        let body = self.parse_list(&[]);
        self.expect_token(")");
        Part::Substitution { body, source: self.get_text_since(start).to_owned(), is_quoted }
    }

    fn parse_braced_parameter(&mut self, start: &str, is_quoted: bool) -> Part {
        let name = if self.consume("@") { "@" } else { self.take_while(is_name_char) }.to_owned();
        let _whole_array = self.consume("[@]") || self.consume("[*]") || self.consume("[0]");
        if !name.is_empty() && self.consume("}") {
            Part::Variable { name, fallback: None, source: self.get_text_since(start).to_owned(), is_quoted }
        } else if [":-", ":=", "-", "="].iter().any(|operator| self.consume(operator)) {
            Part::Variable {
                name,
                fallback: Some(self.parse_balanced('{', '}')),
                source: self.get_text_since(start).to_owned(),
                is_quoted,
            }
        } else if self.consume(":?") || self.consume("?") {
            self.parse_balanced('{', '}');
            Part::Variable { name, fallback: None, source: self.get_text_since(start).to_owned(), is_quoted }
        } else {
            self.parse_opaque(start, '{', '}')
        }
    }

    pub(super) fn parse_opaque(&mut self, start: &str, opener: char, closer: char) -> Part {
        let inner = self.parse_balanced(opener, closer);
        Part::Opaque { inner, source: self.get_text_since(start).to_owned() }
    }

    /// Parses up to and including the `closer` that matches an already consumed `opener`.
    fn parse_balanced(&mut self, opener: char, closer: char) -> Word {
        self.parse_nested(|cursor| {
            let mut word = Word::new();
            let mut depth = 1;
            while let Some(character) = cursor.peek() {
                depth += i32::from(character == opener) - i32::from(character == closer);
                if depth == 0 {
                    cursor.advance();
                    return word;
                }
                cursor.parse_part(&mut word, |character| character == opener || character == closer);
            }
            cursor.record_error(ParseError::Syntax);
            word
        })
    }
}
