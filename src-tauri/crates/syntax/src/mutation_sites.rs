//! Finds the small changes to production code that a good test would detect.

use crate::calls::Call;
use crate::expected_values::negate_condition;
use crate::tree::{Node, SourceFile};
use crate::{Language, TextEdit};

/// Each operator with its replacement. A comparison moves its boundary, which is the fault that tests most often miss.
#[rustfmt::skip]
const OPERATOR_REPLACEMENTS: &[(&str, &str)] = &[
    ("<", "<="), ("<=", "<"), (">", ">="), (">=", ">"), ("==", "!="), ("!=", "=="), ("===", "!=="), ("!==", "==="),
    ("&&", "||"), ("||", "&&"), ("and", "or"), ("or", "and"), ("is", "is not"), ("is not", "is"), ("in", "not in"),
    ("not in", "in"), ("+", "-"), ("-", "+"), ("*", "/"), ("/", "*"), ("%", "*"), ("+=", "-="), ("-=", "+="),
    ("-lt", "-le"), ("-le", "-lt"), ("-gt", "-ge"), ("-ge", "-gt"), ("-eq", "-ne"), ("-ne", "-eq"),
];
const BOOLEAN_REPLACEMENTS: &[(&str, &str)] =
    &[("true", "false"), ("false", "true"), ("True", "False"), ("False", "True")];
const COMPOUND_ASSIGNMENT_KINDS: &[&str] = &[
    "augmented_assignment",
    "augmented_assignment_expression",
    "compound_assignment_expr",
    "assignment_statement",
    "assignment_expression",
    "operator_assignment",
];
/// The nodes that contain no behaviour that a test could observe.
#[rustfmt::skip]
const DECLARATIVE_KINDS: &[&str] = &[
    "type", "type_annotation", "type_arguments", "type_alias_declaration", "interface_declaration", "array_type",
    "attribute_item", "inner_attribute_item", "annotation", "decorator", "token_tree", "import_statement",
    "preproc_include", "file_redirect",
];
const LOGGER_NAMES: &[&str] = &["log", "logger", "logging", "console", "tracing", "slog", "LOG", "LOGGER", "warnings"];

/// Ordered from the most to the least informative.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum MutationKind {
    Operator,
    Condition,
    Constant,
    StatementRemoval,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct MutationSite {
    pub kind: MutationKind,
    /// Counts from 1.
    pub line: usize,
    /// It lies within `line`.
    pub edit: TextEdit,
}

impl SourceFile<'_> {
    /// Lists the sites on the lines that satisfy `is_line_included`, outside inline tests, types and log statements.
    pub fn list_mutation_sites(&self, is_line_included: impl Fn(usize) -> bool) -> Vec<MutationSite> {
        let mut test_ranges = self.list_inline_test_ranges().into_iter().peekable();
        let mut excluded_end = 0;
        let mut sites = Vec::new();
        for node in self.get_root().descendants().skip(1) {
            let start = node.range().start;
            while let Some(range) = test_ranges.next_if(|range| range.start <= start) {
                excluded_end = excluded_end.max(range.end);
            }
            if node.has_kind(DECLARATIVE_KINDS) || is_log_statement(node) {
                excluded_end = excluded_end.max(node.range().end);
            }
            if let Some((kind, edit)) = (start >= excluded_end).then(|| mutate_node(node)).flatten() {
                let (line, last_line) = self.get_line_range(&edit.0).into_inner();
                sites.extend((line == last_line && is_line_included(line)).then_some(MutationSite {
                    kind,
                    line,
                    edit,
                }));
            }
        }
        sites
    }
}

fn is_log_statement(node: Node) -> bool {
    Call::read(node.unwrap_expression()).is_some_and(|call| {
        let is_log_macro = call.is_macro() && matches!(call.get_name(), "trace" | "debug" | "info" | "warn" | "error");
        is_log_macro || LOGGER_NAMES.contains(&call.receiver.trim_start_matches("self.").trim_start_matches('_'))
    })
}

fn find_replacement(table: &[(&str, &'static str)], node: Node) -> Option<TextEdit> {
    let (_, replacement) = table.iter().find(|(original, _)| *original == node.text())?;
    Some((node.range(), (*replacement).to_owned()))
}

fn mutate_node(node: Node) -> Option<(MutationKind, TextEdit)> {
    let grammar = node.file.grammar;
    let is_shell = grammar.language == Language::Shell;
    // `<` is also a bracket of generics and JSX, and a redirection, so the parent decides what an operator is.
    if let Some((left, operator, right)) = node.split_binary() {
        let is_string_operation = matches!(operator.text(), "+" | "%" | "*") && (left.is_string() || right.is_string());
        let edit = match operator.text() {
            "=" if is_shell => (operator.range(), "!=".to_owned()),
            _ => find_replacement(OPERATOR_REPLACEMENTS, operator).filter(|_| !is_string_operation)?,
        };
        return Some((MutationKind::Operator, edit));
    }
    if node.has_kind(COMPOUND_ASSIGNMENT_KINDS) {
        return Some((MutationKind::Operator, find_replacement(OPERATOR_REPLACEMENTS, node.find_field("operator")?)?));
    }
    let parent = node.parent()?;
    if node.field_name() == "condition" && node.is_named() && !is_shell && !parent.kind().contains("while") {
        let has_own_site = node.unwrap_expression().split_binary().is_some();
        let is_boolean =
            !node.kind().starts_with("let_") && !parent.kind().contains("switch") && !parent.kind().contains("for");
        return (is_boolean && !has_own_site).then(|| (MutationKind::Condition, negate_condition(&node.into()).edit));
    }
    if node.has_kind(grammar.integer_kinds) {
        let incremented = node.text().parse::<u64>().ok()?.checked_add(1)?;
        let is_tuple_index = parent.kind() == "field_expression";
        return (!is_tuple_index).then(|| (MutationKind::Constant, (node.range(), incremented.to_string())));
    }
    if node.has_kind(&["true", "false", "boolean_literal"]) {
        return Some((MutationKind::Constant, find_replacement(BOOLEAN_REPLACEMENTS, node)?));
    }
    if node.is_string() && (parent.kind().starts_with("return") || parent.has_kind(grammar.binary_kinds)) {
        let offset = node.range().start + node.text().find(['"', '`']).or_else(|| node.text().find('\''))? + 1;
        let is_plain = node.text().len() > 3 && node.text().matches(['"', '\'', '`']).count() == 2;
        return is_plain.then(|| (MutationKind::Constant, (offset..offset, "XX".to_owned())));
    }
    let is_statement = node.kind() == "expression_statement"
        || matches!(grammar.language, Language::Ruby | Language::Shell)
            && parent.has_kind(&["body_statement", "then", "compound_statement", "do_group"]);
    let is_removable = is_statement && Call::read(node.unwrap_expression()).is_some();
    is_removable.then(|| (MutationKind::StatementRemoval, (node.range(), grammar.empty_statement.to_owned())))
}
