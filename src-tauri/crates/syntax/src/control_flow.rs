//! Decides whether code is certain to be executed. Where the syntax does not determine that, the result is false.

use std::collections::{HashMap, HashSet};

use crate::Language;
use crate::calls::{Call, is_failure_code};
use crate::definitions::{RustAttributes, contains_any};
use crate::tree::{Node, SourceFile};

/// Python context managers that do not suppress exceptions.
const TRANSPARENT_CONTEXT_MANAGERS: &[&str] = &["subTest(", "open(", "patch", "Temporary", "redirect_std"];
/// Prefixes of the Rust macros that never return from the enclosing function.
const NON_RETURNING_MACROS: &[&str] =
    &["assert", "debug_assert", "print", "eprint", "dbg", "write", "panic", "unreachable", "todo", "unimplemented"];

pub(crate) struct ControlFlow<'a> {
    /// The variables that are only ever assigned a literal collection with elements.
    non_empty_variables: HashSet<&'a str>,
}

impl<'a> ControlFlow<'a> {
    pub fn new(file: &'a SourceFile<'a>) -> Self {
        #[rustfmt::skip]
        const ASSIGNMENT_KINDS: &[&str] = &[
            "assignment", "assignment_expression", "assignment_statement", "variable_declarator",
            "short_var_declaration", "var_spec", "let_declaration", "const_item",
        ];
        let mut variables: HashMap<&str, bool> = HashMap::new();
        for node in file.get_root().descendants().filter(|node| node.has_kind(ASSIGNMENT_KINDS)) {
            if let Some(name) = node.find_any_field(&["left", "name", "pattern"]) {
                let is_non_empty = node.find_any_field(&["right", "value"]).is_some_and(is_non_empty_literal);
                *variables.entry(name.text()).or_insert(true) &= is_non_empty;
            }
        }
        Self { non_empty_variables: variables.into_iter().filter(|entry| entry.1).map(|entry| entry.0).collect() }
    }

    /// Returns whether `node` may be executed without its children, or may suppress their failure.
    pub fn is_branch(&self, node: Node) -> bool {
        let grammar = node.file.grammar;
        if node.has_kind(grammar.loop_kinds) {
            let header = node.find_child(&["range_clause"]).unwrap_or(node);
            return !header.find_any_field(&["right", "value"]).is_some_and(|items| self.has_elements(items));
        }
        if !node.has_kind(grammar.branch_kinds) {
            let is_list = node.kind() == "list" && grammar.language == Language::Shell;
            let operator = node.split_binary().map_or("", |(_, operator, _)| operator.text());
            return is_list || matches!(operator, "&&" | "||" | "??" | "and" | "or");
        }
        match node.kind() {
            "try_statement" | "try_with_resources_statement" | "begin" | "body_statement" => {
                node.find_child(&["except_clause", "catch_clause", "rescue"]).is_some()
            }
            "with_statement" => {
                let mut items = node.find_child(&["with_clause"]).into_iter().flat_map(Node::named_children);
                !items.all(|item| contains_any(item.text(), TRANSPARENT_CONTEXT_MANAGERS))
            }
            _ => !is_main_guard(node),
        }
    }

    /// Returns whether the call that receives `closure` executes it at least once, and reports its failure.
    pub fn is_always_called(&self, closure: Node) -> bool {
        let parent = closure.parent();
        let call = parent.and_then(Call::read).or_else(|| Call::read(parent?.parent()?));
        call.is_some_and(|call| match call.get_name() {
            "Run" => call.receiver == "t",
            "forEach" | "each" => {
                let callee = call.node.find_field("function").unwrap_or(call.node);
                !closure.text().starts_with("async")
                    && callee.find_any_field(&["object", "receiver"]).is_some_and(|items| self.has_elements(items))
            }
            _ => false,
        })
    }

    fn has_elements(&self, items: Node) -> bool {
        let is_positive = |node: Node| node.text().parse::<u32>().is_ok_and(|count| count > 0);
        let is_numeric_range = |bounds: Vec<Node>| match bounds[..] {
            [end] => is_positive(end),
            [start, end] => {
                start.text().parse::<i64>().is_ok_and(|start| end.text().parse().is_ok_and(|end: i64| start < end))
            }
            _ => false,
        };
        match Call::read(items) {
            Some(call) if call.get_name() == "range" => {
                is_numeric_range(call.list_arguments().iter().map(|argument| argument.node).collect())
            }
            _ if items.kind() == "range_expression" => is_numeric_range(items.named_children().collect()),
            _ if items.kind() == "word" => !items.text().contains(['*', '?']),
            _ => is_non_empty_literal(items) || self.non_empty_variables.contains(items.text()),
        }
    }
}

/// Returns whether `child` is executed whenever its parent is, even if that is a branch.
pub(crate) fn is_always_evaluated(child: Node) -> bool {
    let is_first_operand = child.field_name() == "left"
        || child.previous_sibling().is_none() && child.parent().is_some_and(|parent| parent.kind() == "list");
    is_first_operand || matches!(child.field_name(), "condition" | "initializer")
}

/// Returns whether `node` follows an attribute such as `#[cfg(windows)]`.
pub(crate) fn is_conditionally_compiled(node: Node) -> bool {
    node.file.language == Language::Rust
        && node.kind() != "attribute_item"
        && RustAttributes::read(node).is_conditional()
}

fn is_main_guard(node: Node) -> bool {
    const MAX_GUARD_BYTES: usize = 40;
    let condition = node.find_field("condition").map_or("", Node::text);
    condition.len() <= MAX_GUARD_BYTES
        && condition.contains("==")
        && !contains_any(condition, &["!=", " and ", "&&"])
        && contains_any(condition, &["__main__", "require.main", "__FILE__"])
        && node.find_field("alternative").is_none()
}

fn is_non_empty_literal(mut node: Node) -> bool {
    // Go wraps a literal in a list of values and then in its type.
    while node.has_kind(&["reference_expression", "composite_literal", "array_creation_expression"])
        || node.kind() == "expression_list" && node.file.language == Language::Go
    {
        let Some(inner) = node.named_children().last() else { return false };
        node = inner;
    }
    let is_spread = |element: Node| element.text().starts_with(['*', '.']);
    node.has_kind(node.file.grammar.collection_kinds) && node.named_children().any(|element| !is_spread(element))
}

/// A way to leave a test or a script early without failing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum EarlyExit {
    /// `return`, `break` or `continue`, which leave at most the enclosing closure.
    Jump,
    Skip,
    /// Ends or replaces the process.
    Termination,
}

/// Returns the kind of exit that `node` is, and the offset from which code may not be executed.
pub(crate) fn read_early_exit(node: Node) -> Option<(EarlyExit, usize)> {
    if !node.is_named() {
        let statement = node.parent()?;
        let end = if statement.kind() == "token_tree" { node.range().end } else { statement.range().end };
        let is_jump = matches!(node.kind(), "return" | "break" | "continue" | "next" | "goto" | "yield");
        return is_jump.then_some((EarlyExit::Jump, end));
    }
    let end = node.range().end;
    if node.kind() == "identifier" {
        // Ruby calls a method without parentheses, and Python raises a class without them.
        let is_statement = node.file.language == Language::Ruby && node.field_name() != "method"
            || node.parent()?.kind() == "raise_statement";
        return match node.text() {
            "skip" | "pending" | "SkipTest" if is_statement => Some((EarlyExit::Skip, end)),
            "exit" | "SystemExit" if is_statement => Some((EarlyExit::Termination, end)),
            _ => None,
        };
    }
    if node.kind() == "raise_statement" && node.text().ends_with(".SkipTest") {
        return Some((EarlyExit::Skip, end));
    }
    let call = Call::read(node)?;
    let name = call.get_name().to_ascii_lowercase();
    let is_shell = node.file.language == Language::Shell;
    let is_iterator_method = name == "skip" && node.file.language == Language::Rust && !call.is_macro();
    let exit = if contains_any(&name, &["skip", "xfail"]) && !is_iterator_method
        || name.starts_with("assume")
        || matches!(name.as_str(), "pending" | "todo") && !call.is_macro()
    {
        EarlyExit::Skip
    } else if call.is_failing_exit() == Some(false)
        || is_shell && name == "exec" && !call.list_arguments().is_empty()
        || is_shell && name == "trap" && node.text().contains("exit")
        || name.starts_with("execv")
        || name == "main" && matches!(call.receiver, "unittest" | "pytest")
    {
        EarlyExit::Termination
    } else if is_shell && matches!(name.as_str(), "return" | "break" | "continue") {
        let is_failure = call.list_arguments().first().is_some_and(|code| is_failure_code(code.node));
        Some(EarlyExit::Jump).filter(|_| !is_failure || name != "return")?
    } else if call.is_macro() && may_macro_return(&call, &name) {
        EarlyExit::Jump
    } else {
        return None;
    };
    Some((exit, end))
}

fn may_macro_return(call: &Call, name: &str) -> bool {
    let is_statement = call.node.parent().is_some_and(|parent| parent.has_kind(&["expression_statement", "block"]));
    !NON_RETURNING_MACROS.iter().any(|prefix| name.starts_with(prefix))
        && (is_statement || contains_any(name, &["require", "need", "ensure", "guard", "return", "try", "_or"]))
}
