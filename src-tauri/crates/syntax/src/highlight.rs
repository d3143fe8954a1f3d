//! Classifies source text for display, with the highlight queries that the grammars ship.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};
use tree_sitter::{Parser, Query, QueryCursor, StreamingIterator};

use crate::language::{Grammar, Language};

/// A larger file is usually generated, and is not highlighted.
const MAX_HIGHLIGHTED_BYTES: usize = 512 << 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum TokenKind {
    Keyword,
    String,
    Comment,
    Constant,
    Function,
    Type,
}

/// Divides each line of `text` into spans, without its terminator. Text of an unknown language has no token.
pub fn highlight_lines<'a>(path: &str, text: &'a str) -> Vec<Vec<(&'a str, Option<TokenKind>)>> {
    let tokens = classify_bytes(path, text).unwrap_or_default();
    let mut line_offset = 0;
    let split_line = |line: &'a str| {
        let content = line.trim_end_matches(['\n', '\r']);
        let get_token = |offset: usize| tokens.get(line_offset + offset).copied().flatten();
        let mut spans = Vec::new();
        let mut start = 0;
        for end in content.char_indices().map(|(offset, _)| offset).skip(1).chain([content.len()]) {
            if end == content.len() || get_token(end) != get_token(start) {
                spans.push((&content[start..end], get_token(start)));
                start = end;
            }
        }
        line_offset += line.len();
        spans
    };
    text.split_inclusive('\n').map(split_line).collect()
}

fn classify_bytes(path: &str, text: &str) -> Option<Vec<Option<TokenKind>>> {
    let grammar = Grammar::detect(path, text).filter(|_| text.len() <= MAX_HIGHLIGHTED_BYTES)?;
    let query = get_query(grammar, path.ends_with(".tsx"))?;
    let mut parser = Parser::new();
    parser.set_language(grammar.get_parser_language()).ok()?;
    let tree = parser.parse(text, None)?;
    let mut ranges = Vec::new();
    let mut cursor = QueryCursor::new();
    let mut matches = cursor.matches(query, tree.root_node(), text.as_bytes());
    while let Some(found) = matches.next() {
        for capture in found.captures() {
            let kind = classify_capture(query.capture_names()[capture.index as usize]);
            ranges.extend(kind.map(|kind| (capture.node.byte_range(), kind)));
        }
    }
    // An inner node, such as an expression in a string, overrides the node around it.
    ranges.sort_by_key(|(range, _)| std::cmp::Reverse(range.len()));
    let mut tokens = vec![None; text.len()];
    for (range, kind) in ranges {
        tokens.get_mut(range)?.fill(Some(kind));
    }
    Some(tokens)
}

/// Compiles the query on first use. TSX is a second grammar of its language, so it has the last slot.
fn get_query(grammar: &Grammar, is_tsx: bool) -> Option<&'static Query> {
    const SLOT_COUNT: usize = Language::Shell as usize + 2;
    static QUERIES: [OnceLock<Option<Query>>; SLOT_COUNT] = [const { OnceLock::new() }; SLOT_COUNT];
    let sources: &[&str] = match grammar.language {
        Language::Python => &[tree_sitter_python::HIGHLIGHTS_QUERY],
        Language::JavaScript => &[tree_sitter_javascript::HIGHLIGHT_QUERY],
        Language::TypeScript => &[tree_sitter_javascript::HIGHLIGHT_QUERY, tree_sitter_typescript::HIGHLIGHTS_QUERY],
        Language::Rust => &[tree_sitter_rust::HIGHLIGHTS_QUERY],
        Language::Go => &[tree_sitter_go::HIGHLIGHTS_QUERY],
        Language::Java => &[tree_sitter_java::HIGHLIGHTS_QUERY],
        Language::Ruby => &[tree_sitter_ruby::HIGHLIGHTS_QUERY],
        Language::C => &[tree_sitter_c::HIGHLIGHT_QUERY],
        Language::Shell => &[tree_sitter_bash::HIGHLIGHT_QUERY],
    };
    let slot = QUERIES.get(if is_tsx { SLOT_COUNT - 1 } else { grammar.language as usize })?;
    slot.get_or_init(|| Query::new(grammar.get_parser_language(), &sources.concat()).ok()).as_ref()
}

fn classify_capture(name: &str) -> Option<TokenKind> {
    Some(match name.split('.').next()? {
        "keyword" => TokenKind::Keyword,
        "string" | "escape" => TokenKind::String,
        "comment" => TokenKind::Comment,
        "number" | "constant" => TokenKind::Constant,
        "function" => TokenKind::Function,
        "type" | "constructor" => TokenKind::Type,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_language_highlights_a_keyword_and_keeps_its_text() {
        for (path, text, keyword) in [
            ("a.py", "def ação(): pass", "def"),
            ("a.js", "const a = 1;", "const"),
            ("a.ts", "interface A {}", "interface"),
            ("a.tsx", "const a = <b />;", "const"),
            ("a.rs", "fn a() {}", "fn"),
            ("a.go", "package a", "package"),
            ("A.java", "class A {}", "class"),
            ("a.rb", "def a; end", "def"),
            ("a.c", "struct a { int b; };", "struct"),
            ("a.sh", "if true; then :; fi", "if"),
        ] {
            let spans = highlight_lines(path, text).remove(0);
            assert_eq!(spans[0], (keyword, Some(TokenKind::Keyword)), "{path}");
            assert_eq!(spans.iter().map(|span| span.0).collect::<String>(), text);
        }
        assert_eq!(highlight_lines("a.txt", "if\r\n\nx"), [[("if", None)], [("", None)], [("x", None)]]);
    }
}
