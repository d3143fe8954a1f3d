//! Lists, compound commands, simple commands and redirections.

use std::cell::OnceCell;
use std::rc::Rc;

use super::cursor::{Cursor, HereDocument, ends_word};
use super::{Item, Join, List, Node, ParseError, Part, RedirectKind, Redirection, Word, is_name, is_name_char};

/// Longest first, so that each is tried before its own prefix.
const REDIRECTIONS: [(&str, RedirectKind); 12] = [
    ("<<<", RedirectKind::Text),
    ("<<-", RedirectKind::Text),
    ("&>>", RedirectKind::Append),
    ("<<", RedirectKind::Text),
    (">>", RedirectKind::Append),
    ("&>", RedirectKind::Write),
    (">|", RedirectKind::Write),
    ("<>", RedirectKind::Write),
    (">&", RedirectKind::Duplicate),
    ("<&", RedirectKind::Duplicate),
    (">", RedirectKind::Write),
    ("<", RedirectKind::Read),
];

const JOINS: [(&str, Join); 6] = [
    ("&&", Join::And),
    ("||", Join::Or),
    ("|&", Join::Pipe),
    ("|", Join::Pipe),
    ("&", Join::Background),
    (";", Join::Then),
];

const CASE_TERMINATORS: [&str; 3] = [";;&", ";;", ";&"];
const CLOSING_KEYWORDS: [&str; 8] = ["then", "elif", "else", "fi", "do", "done", "esac", "}"];

impl Cursor<'_> {
    pub(super) fn parse_program(&mut self) -> List {
        let mut list = self.parse_list(&[]);
        while self.advance().is_some() {
            self.record_error(ParseError::Syntax);
            list.extend(self.parse_list(&[]));
        }
        list
    }

    /// Parses commands up to one of `terminators`, a `)` or the end of a `case` branch, none of which is consumed.
    pub(super) fn parse_list(&mut self, terminators: &[&str]) -> List {
        self.parse_nested(|cursor| {
            let mut list = List::new();
            let mut join = Join::Then;
            loop {
                cursor.skip_lines();
                if cursor.is_at_end_of_list() || terminators.iter().any(|terminator| cursor.is_at_keyword(terminator)) {
                    if matches!(join, Join::And | Join::Or | Join::Pipe) {
                        cursor.record_error(ParseError::Syntax);
                    }
                    return list;
                }
                let start = cursor.rest;
                list.push(cursor.parse_item(join));
                if cursor.get_text_since(start).is_empty() {
                    cursor.record_error(ParseError::Syntax);
                    cursor.advance();
                }
                join = cursor.parse_join();
            }
        })
    }

    fn is_at_end_of_list(&self) -> bool {
        matches!(self.peek(), None | Some(')')) || CASE_TERMINATORS.iter().any(|end| self.rest.starts_with(end))
    }

    fn parse_join(&mut self) -> Join {
        self.skip_blanks();
        if self.is_at_end_of_list() {
            return Join::Then;
        }
        JOINS.into_iter().find(|(token, _)| self.consume(token)).map_or(Join::Then, |(_, join)| join)
    }

    fn parse_item(&mut self, join: Join) -> Item {
        let mut negated = false;
        loop {
            if self.consume_keyword("!") {
                negated = !negated;
            } else if CLOSING_KEYWORDS.iter().any(|keyword| self.consume_keyword(keyword)) {
                self.record_error(ParseError::Syntax);
            } else if !(self.consume_keyword("time -p")
                || self.consume_keyword("time")
                || self.consume_keyword("coproc"))
            {
                break;
            }
            self.skip_blanks();
        }
        let mut redirects = Vec::new();
        let node = self.parse_compound().unwrap_or_else(|| self.parse_simple_command(&mut redirects));
        while let Some(redirection) = self.parse_redirection() {
            redirects.push(redirection);
        }
        Item { join, negated, node, redirects }
    }

    fn parse_compound(&mut self) -> Option<Node> {
        Some(if self.is_at_arithmetic() {
            self.parse_arithmetic()
        } else if self.consume("(") {
            Node::Subshell(self.parse_block(&[], ")"))
        } else if self.consume_keyword("{") {
            Node::Group(self.parse_block(&[], "}"))
        } else if self.consume_keyword("if") {
            self.parse_if()
        } else if self.consume_keyword("while") || self.consume_keyword("until") {
            Node::Loop(self.parse_block(&["do"], "done"))
        } else if self.consume_keyword("for") || self.consume_keyword("select") {
            self.parse_for_loop()
        } else if self.consume_keyword("case") {
            self.parse_case()
        } else if self.is_at_keyword("[[") {
            self.parse_test_expression()
        } else {
            return self.parse_function();
        })
    }

    fn parse_block(&mut self, separators: &[&str], closer: &str) -> List {
        let terminators = [separators, &[closer]].concat();
        let mut list = self.parse_list(&terminators);
        while separators.iter().any(|separator| self.consume_keyword(separator)) {
            list.extend(self.parse_list(&terminators));
        }
        self.expect_token(closer);
        list
    }

    fn parse_arithmetic(&mut self) -> Node {
        let start = self.rest;
        self.advance();
        Node::Arithmetic(vec![self.parse_opaque(start, '(', ')')])
    }

    fn parse_words(&mut self) -> Vec<Word> {
        std::iter::from_fn(|| {
            self.skip_blanks();
            self.parse_word()
        })
        .collect()
    }

    fn parse_for_loop(&mut self) -> Node {
        self.skip_blanks();
        if self.is_at_arithmetic() {
            self.parse_arithmetic();
        }
        let name = self.take_while(is_name_char).to_owned();
        self.skip_lines();
        let build_default_values = || vec![vec![Part::new_quoted_variable("@")]];
        let values = if self.consume_keyword("in") { self.parse_words() } else { build_default_values() };
        self.consume(";");
        Node::For { name, values, body: self.parse_block(&["do"], "done") }
    }

    fn parse_if(&mut self) -> Node {
        let mut branches = Vec::new();
        while branches.is_empty() || self.consume_keyword("elif") {
            branches.push((self.parse_block(&[], "then"), self.parse_list(&["elif", "else", "fi"])));
        }
        if self.consume_keyword("else") {
            branches.push((List::new(), self.parse_list(&["fi"])));
        }
        self.expect_token("fi");
        Node::If(branches)
    }

    fn parse_case(&mut self) -> Node {
        self.skip_blanks();
        let subject = self.parse_word().unwrap_or_default();
        let mut branches = Vec::new();
        self.skip_lines();
        self.expect_token("in");
        loop {
            self.skip_lines();
            if self.consume_keyword("esac") {
                break;
            }
            self.consume("(");
            let mut patterns = self.parse_words();
            while self.consume("|") {
                patterns.extend(self.parse_words());
            }
            if !self.consume(")") {
                self.record_error(ParseError::Syntax);
                break;
            }
            branches.push((patterns, self.parse_list(&["esac"])));
            CASE_TERMINATORS.iter().any(|end| self.consume(end));
        }
        Node::Case { subject, branches }
    }

    /// `[[ … ]]`, inside which operators are plain words.
    fn parse_test_expression(&mut self) -> Node {
        let mut words = Vec::new();
        while !self.is_at_keyword("]]") && !self.rest.is_empty() {
            let parse_operator = |cursor: &mut Self| {
                cursor.take_while(|character| ends_word(character) && !character.is_whitespace()).to_owned()
            };
            words.push(self.parse_word().unwrap_or_else(|| vec![Part::Quoted(parse_operator(self))]));
            self.skip_lines();
        }
        self.expect_token("]]");
        words.push(vec![Part::Bare("]]".into())]);
        Node::Simple { assignments: Vec::new(), words }
    }

    fn parse_function(&mut self) -> Option<Node> {
        let start = self.rest;
        let has_keyword = self.consume_keyword("function");
        self.skip_blanks();
        let name =
            self.take_while(|character| is_name_char(character) || matches!(character, '-' | ':' | '.')).to_owned();
        self.skip_blanks();
        if name.is_empty() || !(self.consume("()") || self.consume("( )") || has_keyword) {
            self.rest = start;
            return None;
        }
        self.skip_lines();
        Some(Node::Function { name, body: Rc::new(self.parse_nested(|cursor| vec![cursor.parse_item(Join::Then)])) })
    }

    fn parse_simple_command(&mut self, redirects: &mut Vec<Redirection>) -> Node {
        let mut assignments = Vec::new();
        let mut words = Vec::<Word>::new();
        loop {
            if let Some(redirection) = self.parse_redirection() {
                redirects.push(redirection);
            } else if let Some(assignment) = self.parse_assignment(words.first()) {
                assignments.push(assignment);
            } else if let Some(word) = self.parse_word() {
                words.push(word);
            } else {
                return Node::Simple { assignments, words };
            }
        }
    }

    /// `name=value` or `name=(a b)`, before the program or after one that declares variables.
    fn parse_assignment(&mut self, program: Option<&Word>) -> Option<(String, Vec<Word>)> {
        let is_declaration =
            |word: &Word| matches!(&word[..], [Part::Bare(name)] if crate::script::is_declaration_builtin(name));
        let start = self.rest;
        let name = self.take_while(is_name_char).to_owned();
        let appends = self.consume("+");
        if !(is_name(&name) && program.is_none_or(is_declaration) && self.consume("=")) {
            self.rest = start;
            return None;
        }
        let mut value = Word::from_iter(appends.then(|| Part::new_quoted_variable(&name)));
        if !self.consume("(") {
            value.extend(self.parse_word().unwrap_or_default());
            return Some((name, vec![value]));
        }
        let mut values = Vec::from_iter(appends.then_some(value));
        self.skip_lines();
        while let Some(word) = self.parse_word() {
            values.push(word);
            self.skip_lines();
        }
        self.expect_token(")");
        Some((name, values))
    }

    fn parse_redirection(&mut self) -> Option<Redirection> {
        self.skip_blanks();
        let start = self.rest;
        let descriptor = self.take_while(|character| character.is_ascii_digit()).parse().ok();
        let is_process_substitution = self.rest.starts_with("<(") || self.rest.starts_with(">(");
        let Some((token, kind)) =
            REDIRECTIONS.into_iter().find(|(token, _)| !is_process_substitution && self.consume(token))
        else {
            self.rest = start;
            return None;
        };
        self.skip_blanks();
        let target_start = self.rest;
        let word = self.parse_word().unwrap_or_else(|| {
            self.record_error(ParseError::Syntax);
            Word::new()
        });
        if !matches!(token, "<<" | "<<-") {
            return Some(Redirection { kind, descriptor, target: Rc::new(OnceCell::from(word)) });
        }
        let delimiter_source = self.get_text_since(target_start);
        let target = Rc::default();
        let delimiter = delimiter_source.replace(['\'', '"', '\\'], "");
        let expands = delimiter == delimiter_source;
        self.pending_documents.push(HereDocument {
            delimiter,
            strips_tabs: token == "<<-",
            expands,
            body: Rc::clone(&target),
        });
        Some(Redirection { kind, descriptor, target })
    }
}
