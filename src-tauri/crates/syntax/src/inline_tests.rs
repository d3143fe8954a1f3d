//! Separates the tests of a file from its production code, where they share a file. Only Rust has such tests.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;

use crate::definitions::RustAttributes;
use crate::tree::{Node, SourceFile};
use crate::{Language, TextEdit, apply_edits};

/// No crate nests modules deeper, and the search is recursive.
const MAX_MODULE_DEPTH: usize = 64;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct InlineItem {
    pub kind: InlineItemKind,
    /// The path of the enclosing module with a trailing `::`, or the empty string at the top level.
    pub module_prefix: String,
    /// For an item without a name, such as a `use` or an `impl`, its normalised header.
    pub name: String,
    /// From its first attribute to its end.
    pub range: Range<usize>,
    /// It is inside another item that is compiled only for tests.
    pub is_nested: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum InlineItemKind {
    Test,
    /// Any other item that is compiled only for tests.
    Helper,
    Import,
    /// A module that is compiled only for tests. `body_start` is the offset of its opening brace.
    TestModule {
        body_start: usize,
    },
    /// A module of production code, which can contain the other kinds.
    ProductionModule {
        body_start: usize,
    },
}

impl InlineItem {
    /// For example `tests::adds`.
    pub fn get_path(&self) -> String {
        format!("{}{}", self.module_prefix, self.name)
    }

    fn is_outermost_test_code(&self) -> bool {
        !self.is_nested && !matches!(self.kind, InlineItemKind::ProductionModule { .. })
    }
}

impl SourceFile<'_> {
    /// The items are ordered by start offset, so a module precedes its members.
    pub fn list_inline_items(&self) -> Vec<InlineItem> {
        let mut items = Vec::new();
        if self.language == Language::Rust {
            let stem = self.path.rsplit('/').next().unwrap_or_default().trim_end_matches(".rs");
            // The `#[cfg(test)]` of such a file is on its `mod` declaration, in another file.
            let has_test_name = matches!(stem.rsplit('_').next(), Some("test" | "tests"))
                && self
                    .get_root()
                    .children()
                    .any(|item| item.kind() == "function_item" && RustAttributes::read(item).is_test());
            let is_test_file = has_test_name || self.get_root().children().any(|item| item.text() == "#![cfg(test)]");
            collect_items(self.get_root(), "", is_test_file, false, &mut items);
        }
        items
    }

    /// Returns the ranges of the code that is compiled only for tests. They are ordered and do not overlap.
    pub(crate) fn list_inline_test_ranges(&self) -> Vec<Range<usize>> {
        self.list_inline_items().into_iter().filter(InlineItem::is_outermost_test_code).map(|item| item.range).collect()
    }
}

fn collect_items(body: Node, module_prefix: &str, is_test_code: bool, is_nested: bool, items: &mut Vec<InlineItem>) {
    const NON_ITEM_KINDS: &[&str] = &["attribute_item", "inner_attribute_item", "empty_statement", "ERROR"];
    for node in body.named_children().filter(|node| !node.has_kind(NON_ITEM_KINDS)) {
        let attributes = RustAttributes::read(node);
        let is_test_only = is_test_code || attributes.is_test_only();
        let item_body = node.find_field("body");
        let module_body = item_body.filter(|_| node.kind() == "mod_item");
        let kind = match module_body.map(|body| body.range().start) {
            Some(body_start) if is_test_only => InlineItemKind::TestModule { body_start },
            Some(body_start) => InlineItemKind::ProductionModule { body_start },
            None if attributes.is_test() => InlineItemKind::Test,
            None if !is_test_only => continue,
            None if node.kind() == "use_declaration" => InlineItemKind::Import,
            None => InlineItemKind::Helper,
        };
        let header = node.range().start..item_body.map_or(node.range().end, |body| body.range().start);
        let name =
            node.find_field("name").map_or_else(|| node.file.normalize_tokens(header), |name| name.text().to_owned());
        let end = node.next_sibling().filter(|next| next.text() == ";").unwrap_or(node).range().end;
        let member_prefix = format!("{module_prefix}{name}::");
        items.push(InlineItem {
            kind,
            module_prefix: module_prefix.to_owned(),
            name,
            range: attributes.start..end,
            is_nested,
        });
        if let Some(body) = module_body.filter(|_| module_prefix.matches("::").count() < MAX_MODULE_DEPTH) {
            collect_items(body, &member_prefix, is_test_only, is_test_only, items);
        }
    }
}

fn parse_if_tests_are_possible<'a>(path: &'a str, text: &'a str) -> Option<SourceFile<'a>> {
    (Language::detect(path, "") == Some(Language::Rust) && text.contains("test"))
        .then(|| SourceFile::parse(path, text))?
}

/// Returns whether `text` has test code that can be separated from its production code.
pub fn has_inline_tests(path: &str, text: &str) -> bool {
    parse_if_tests_are_possible(path, text).is_some_and(|file| !file.list_inline_test_ranges().is_empty())
}

/// Returns `text` without its inline tests.
pub fn strip_inline_tests(path: &str, text: &str) -> String {
    combine_source_and_tests(path, text, "")
}

/// Returns the production code of `source_text` with the inline tests of `tests_text`, two versions of the file at
/// `path`. The tests of a module that `source_text` lacks are dropped.
pub fn combine_source_and_tests(path: &str, source_text: &str, tests_text: &str) -> String {
    let tests_items =
        parse_if_tests_are_possible(path, tests_text).map(|file| file.list_inline_items()).unwrap_or_default();
    let Some(source) =
        (Language::detect(path, "") == Some(Language::Rust)).then(|| SourceFile::parse(path, source_text)).flatten()
    else {
        return source_text.to_owned();
    };
    let mut unplaced: HashMap<String, VecDeque<&InlineItem>> = HashMap::new();
    for item in tests_items.iter().filter(|item| item.is_outermost_test_code()) {
        unplaced.entry(item.get_path()).or_default().push_back(item);
    }
    let mut module_ends = HashMap::from([(String::new(), source_text.len())]);
    let mut edits: Vec<TextEdit> = Vec::new();
    for item in source.list_inline_items().into_iter().filter(|item| !item.is_nested) {
        if item.is_outermost_test_code() {
            let replacement = unplaced.get_mut(&item.get_path()).and_then(VecDeque::pop_front);
            edits.push((item.range, replacement.map_or("", |other| &tests_text[other.range.clone()]).to_owned()));
        } else if source_text[..item.range.end].ends_with('}') {
            module_ends.insert(item.get_path() + "::", item.range.end - 1);
        }
    }
    let mut additions: Vec<&InlineItem> = unplaced.into_values().flatten().collect();
    additions.sort_by_key(|item| item.range.start);
    edits.extend(additions.into_iter().filter_map(|item| {
        let offset = *module_ends.get(&item.module_prefix)?;
        Some((offset..offset, format!("\n{}\n", &tests_text[item.range.clone()])))
    }));
    apply_edits(source_text, edits)
}
