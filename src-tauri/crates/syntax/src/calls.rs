//! [`Call`], one view of a function call, a method call, a Rust macro and a shell command.

use std::ops::Range;

use crate::tree::Node;

pub(crate) struct Call<'a> {
    pub node: Node<'a>,
    /// The last identifier of the callee.
    pub name: Node<'a>,
    /// The code before the `.` or `::` of the callee. Empty for an unqualified name.
    pub receiver: &'a str,
}

/// An argument or an operand.
#[derive(Clone)]
pub(crate) struct Operand<'a> {
    pub range: Range<usize>,
    /// The first token only, in a Rust macro, whose arguments are not parsed.
    pub node: Node<'a>,
}

impl<'a> From<Node<'a>> for Operand<'a> {
    fn from(node: Node<'a>) -> Self {
        Self { range: node.range(), node }
    }
}

impl<'a> Operand<'a> {
    pub fn text(&self) -> &'a str {
        &self.node.file.text[self.range.clone()]
    }
}

impl<'a> Call<'a> {
    pub fn read(node: Node<'a>) -> Option<Self> {
        if !node.has_kind(node.file.grammar.call_kinds) {
            return None;
        }
        let callee = node.find_any_field(&["function", "method", "name", "macro"])?;
        let (name, receiver) = match callee.find_any_field(&["attribute", "property", "field", "name"]) {
            Some(name) => (name, callee.find_any_field(&["object", "operand", "value", "path", "argument"])),
            None => (callee, node.find_any_field(&["object", "receiver"])),
        };
        Some(Self { node, name, receiver: receiver.map_or("", Node::text) })
    }

    /// Returns the empty string if the callee is not a name, as in `f()()`.
    pub fn get_name(&self) -> &'a str {
        const MAX_NAME_BYTES: usize = 200;
        Some(self.name.text()).filter(|name| name.len() <= MAX_NAME_BYTES && !name.ends_with(')')).unwrap_or_default()
    }

    pub fn is_macro(&self) -> bool {
        self.node.kind() == "macro_invocation"
    }

    pub fn list_arguments(&self) -> Vec<Operand<'a>> {
        let Some(token_tree) = self.node.find_child(&["token_tree"]) else {
            return match self.node.find_field("arguments") {
                Some(list) if list.kind() == "generator_expression" => vec![list.into()],
                Some(list) => list.named_children().map(Operand::from).collect(),
                None => self.node.children().filter(|child| child.field_name() == "argument").map(Into::into).collect(),
            };
        };
        let tokens: Vec<Node> = token_tree.children().collect();
        let inner_tokens = tokens.get(1..tokens.len().saturating_sub(1)).unwrap_or_default();
        let to_operand = |tokens: &[Node<'a>]| {
            let node = *tokens.first()?;
            Some(Operand { range: node.range().start..tokens.last()?.range().end, node })
        };
        inner_tokens.split(|token| token.text() == ",").filter_map(to_operand).collect()
    }

    /// Returns `None` unless this call ends the process, and otherwise whether its exit code is certainly nonzero.
    pub fn is_failing_exit(&self) -> Option<bool> {
        matches!(self.get_name(), "exit" | "_exit" | "Exit" | "quit" | "exit!" | "SystemExit")
            .then(|| self.list_arguments().first().is_some_and(|code| is_failure_code(code.node)))
    }
}

/// Returns whether `node` is a nonzero exit code, or a message, which Python turns into exit code 1.
pub(crate) fn is_failure_code(node: Node) -> bool {
    node.text().parse::<i32>().is_ok_and(|code| code != 0)
        || node.text() == "EXIT_FAILURE"
        || node.is_string() && node.file.language == crate::Language::Python
}
