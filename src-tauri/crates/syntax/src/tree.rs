//! [`SourceFile`], a syntax tree stored in pre-order without its comments.
//!
//! tree-sitter finds a node's parent or sibling by searching from the root, which makes a query over a large test class
//! quadratic. Here both take constant time, and no traversal is recursive.

use std::borrow::Cow;
use std::ops::{Range, RangeInclusive};

use crate::language::{Grammar, Language};

pub struct SourceFile<'a> {
    pub language: Language,
    pub text: &'a str,
    /// The parser had to skip or insert a token.
    pub has_errors: bool,
    pub(crate) path: &'a str,
    pub(crate) grammar: &'static Grammar,
    nodes: Vec<NodeData>,
    /// The offset of each line after the first.
    line_starts: Vec<usize>,
}

struct NodeData {
    kind: &'static str,
    /// Empty if the parent has no field for this node.
    field_name: &'static str,
    is_named: bool,
    range: Range<usize>,
    parent_index: Option<usize>,
    previous_sibling_index: Option<usize>,
    /// The index after the last descendant.
    subtree_end: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    pub file: &'a SourceFile<'a>,
    pub index: usize,
}

impl<'a> SourceFile<'a> {
    /// Returns `None` if the language of `path` is not in the table.
    pub fn parse(path: &'a str, text: &'a str) -> Option<Self> {
        Some(Self::parse_with_grammar(Grammar::detect(path, text)?, path, text))
    }

    /// Parses code that has no path, such as the argument of `python -c`.
    pub fn parse_code(language: Language, text: &'a str) -> Self {
        Self::parse_with_grammar(Grammar::for_language(language), "", text)
    }

    fn parse_with_grammar(grammar: &'static Grammar, path: &'a str, text: &'a str) -> Self {
        let parser_language = grammar.get_parser_language();
        let mut parser = tree_sitter::Parser::new();
        parser.set_language(parser_language).expect("the grammars are built for this version of tree-sitter");
        let input = if grammar.language == Language::Shell { replace_bats_headers(text) } else { text.into() };
        let tree = parser.parse(input.as_bytes(), None).expect("the parser has a language and no timeout");
        Self {
            language: grammar.language,
            text,
            has_errors: tree.root_node().has_error(),
            path,
            grammar,
            nodes: flatten_tree(&tree, parser_language, text),
            line_starts: text.match_indices('\n').map(|(offset, _)| offset + 1).collect(),
        }
    }

    /// Counts from 1.
    pub fn get_line_number(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|start| *start <= offset) + 1
    }

    pub fn get_line_start(&self, offset: usize) -> usize {
        self.get_line_number(offset).checked_sub(2).map_or(0, |index| self.line_starts[index])
    }

    pub(crate) fn get_line_range(&self, range: &Range<usize>) -> RangeInclusive<usize> {
        self.get_line_number(range.start)..=self.get_line_number(range.end.saturating_sub(1).max(range.start))
    }

    /// Returns the code in `range` without what a formatter changes: whitespace, comments, separators and quote style.
    pub fn normalize_tokens(&self, range: Range<usize>) -> String {
        let mut normalized = String::new();
        for token in self.iter_tokens(range) {
            match token.text() {
                text if token.is_string() => {
                    let content = text.trim_matches(['\'', '"']);
                    normalized.extend(["\"", &content.replace('\r', ""), "\""]);
                }
                "," | ";" => {}
                "{" | "}" if self.language == Language::Rust => {}
                text => normalized.push_str(text.trim()),
            }
        }
        normalized
    }

    /// Yields the tokens in `range`. A string literal is one token.
    pub(crate) fn iter_tokens(&self, range: Range<usize>) -> impl Iterator<Item = Node<'_>> {
        let mut index = self.nodes.partition_point(|node| node.range.start < range.start);
        std::iter::from_fn(move || {
            loop {
                let data = self.nodes.get(index).filter(|data| data.range.start < range.end)?;
                let node = self.get_node(index);
                let is_token = index > 0 && (data.subtree_end == index + 1 || node.is_string());
                index = if is_token { data.subtree_end } else { index + 1 };
                if is_token {
                    return Some(node);
                }
            }
        })
    }

    pub(crate) fn get_root(&self) -> Node<'_> {
        self.get_node(0)
    }

    pub(crate) fn get_node(&self, index: usize) -> Node<'_> {
        Node { file: self, index }
    }
}

impl<'a> Node<'a> {
    fn get_data(self) -> &'a NodeData {
        &self.file.nodes[self.index]
    }

    pub fn kind(self) -> &'static str {
        self.get_data().kind
    }

    pub fn field_name(self) -> &'static str {
        self.get_data().field_name
    }

    pub fn range(self) -> Range<usize> {
        self.get_data().range.clone()
    }

    pub fn text(self) -> &'a str {
        &self.file.text[self.range()]
    }

    pub fn is_named(self) -> bool {
        self.get_data().is_named
    }

    /// A keyword can have the name of a node kind, as Ruby's `if` does, so only named nodes match.
    pub fn has_kind(self, kinds: &[&str]) -> bool {
        self.is_named() && kinds.contains(&self.kind())
    }

    pub fn is_string(self) -> bool {
        self.has_kind(self.file.grammar.string_kinds)
    }

    pub fn parent(self) -> Option<Self> {
        self.get_data().parent_index.map(|index| self.file.get_node(index))
    }

    pub fn previous_sibling(self) -> Option<Self> {
        self.get_data().previous_sibling_index.map(|index| self.file.get_node(index))
    }

    pub fn next_sibling(self) -> Option<Self> {
        let index = self.get_data().subtree_end;
        (index < self.parent()?.get_data().subtree_end).then(|| self.file.get_node(index))
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        let first = (self.index + 1 < self.get_data().subtree_end).then(|| self.file.get_node(self.index + 1));
        std::iter::successors(first, |child| child.next_sibling())
    }

    pub fn named_children(self) -> impl Iterator<Item = Self> {
        self.children().filter(|child| child.is_named())
    }

    /// Yields this node and then its descendants, in pre-order.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        (self.index..self.get_data().subtree_end).map(move |index| self.file.get_node(index))
    }

    pub fn find_field(self, name: &str) -> Option<Self> {
        self.find_any_field(&[name])
    }

    pub fn find_any_field(self, names: &[&str]) -> Option<Self> {
        self.children().find(|child| names.contains(&child.field_name()))
    }

    pub fn find_child(self, kinds: &[&str]) -> Option<Self> {
        self.children().find(|child| child.has_kind(kinds))
    }

    /// Returns the expression inside any parentheses or expression statement.
    pub fn unwrap_expression(mut self) -> Self {
        while self.has_kind(&["parenthesized_expression", "expression_statement"])
            && let Some(inner) = self.named_children().next()
        {
            self = inner;
        }
        self
    }

    /// Returns the statements of a block, or this node if it is a single statement.
    pub fn list_statements(self) -> Vec<Self> {
        const BLOCK_KINDS: &[&str] =
            &["block", "statement_block", "compound_statement", "then", "body_statement", "block_body"];
        match self.index == 0 || self.has_kind(BLOCK_KINDS) {
            true => self.find_child(&["statement_list"]).unwrap_or(self).named_children().collect(),
            false => vec![self],
        }
    }

    /// Returns the operands and the operator of a binary expression. A chained comparison has none.
    pub fn split_binary(self) -> Option<(Self, Self, Self)> {
        let mut children = self.has_kind(self.file.grammar.binary_kinds).then(|| self.children())?;
        let parts = (children.next()?, children.next()?, children.next()?);
        children.next().is_none().then_some(parts)
    }
}

fn flatten_tree(tree: &tree_sitter::Tree, language: &'static tree_sitter::Language, text: &str) -> Vec<NodeData> {
    let mut nodes: Vec<NodeData> = Vec::new();
    let mut cursor = tree.walk();
    let mut parent_index = None;
    let mut previous_sibling_index = None;
    loop {
        let node = cursor.node();
        let kind = language.node_kind_for_id(node.kind_id()).unwrap_or("ERROR");
        if !kind.ends_with("comment") && kind != "line_continuation" {
            let index = nodes.len();
            nodes.push(NodeData {
                kind,
                field_name: cursor.field_id().and_then(|id| language.field_name_for_id(id.get())).unwrap_or_default(),
                is_named: node.is_named(),
                range: text.floor_char_boundary(node.start_byte())..text.floor_char_boundary(node.end_byte()),
                parent_index,
                previous_sibling_index,
                subtree_end: index + 1,
            });
            if cursor.goto_first_child() {
                parent_index = Some(index);
                previous_sibling_index = None;
                continue;
            }
            previous_sibling_index = Some(index);
        }
        while !cursor.goto_next_sibling() {
            let Some(index) = parent_index.filter(|_| cursor.goto_parent()) else { return nodes };
            nodes[index].subtree_end = nodes.len();
            parent_index = nodes[index].parent_index;
            previous_sibling_index = Some(index);
        }
    }
}

/// Replaces each `@test "name" {` of bats, which is not bash, with a function header of the same length.
fn replace_bats_headers(text: &str) -> Cow<'_, str> {
    if !text.contains("@test ") {
        return text.into();
    }
    let replace_header = |line: &str| {
        let header = line.trim_start().strip_prefix("@test ")?.trim_start();
        let name_end = match header.chars().next()? {
            quote @ ('"' | '\'') => header[1..].find(quote)? + 2,
            _ => 0,
        };
        let brace_offset = line.len() - header.len() + name_end + header[name_end..].find('{')?;
        let indent = &line[..line.len() - line.trim_start().len()];
        Some(format!("{indent}{}() {}", "t".repeat(brace_offset - indent.len() - 3), &line[brace_offset..]))
    };
    text.split_inclusive('\n').map(|line| replace_header(line).unwrap_or_else(|| line.to_owned())).collect()
}
