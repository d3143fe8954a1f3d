//! Injects unconditional failures, which show that code is executed but not that its assertions work.

use crate::control_flow::{EarlyExit, read_early_exit};
use crate::expected_values::get_sentinel;
use crate::outline::Outline;
use crate::tree::{Node, SourceFile};
use crate::{Language, TextEdit};

/// The exit code of a script that reaches its injected failure.
pub const INJECTED_EXIT_CODE: i32 = 97;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct InjectedFailure {
    pub line: usize,
    pub edit: TextEdit,
    /// The failure's message, which is unique in the file. `None` if it has only an exit code.
    pub sentinel: Option<String>,
}

impl InjectedFailure {
    pub(crate) fn at_start_of_body(body: Node) -> Option<Self> {
        let file = body.file;
        let start = body.range().start;
        let sentinel = get_sentinel(start);
        let mut statement = file.grammar.failure_statement.replace('%', &sentinel);
        if file.language == Language::Go {
            // A panic would end the other tests of the package too.
            let parameter = body.parent()?.find_field("parameters")?.named_children().next();
            statement = match parameter.and_then(|parameter| parameter.find_field("name")).map(Node::text) {
                None | Some("_") => statement.replace("@.Fatal", "panic"),
                Some(name) => statement.replace('@', name),
            };
        }
        let edit = match file.language {
            // A compound statement cannot follow another statement on its line.
            Language::Python => (body.range(), statement),
            Language::Ruby => (start..start, statement + " "),
            _ if body.text().starts_with('{') => (start + 1..start + 1, format!(" {statement} ")),
            language if language.is_javascript_family() => (body.range(), format!("{{ {statement} }}")),
            _ => return None,
        };
        Some(Self { line: file.get_line_number(start), edit, sentinel: Some(sentinel) })
    }
}

impl SourceFile<'_> {
    /// Returns a failure before the last statement of a script, which shows that the code that it loads does not exit
    /// early. Returns `None` if the script itself can succeed before that statement.
    pub fn inject_before_last_statement(&self) -> Option<InjectedFailure> {
        let statement = match self.language {
            Language::Python => format!("raise SystemExit({INJECTED_EXIT_CODE})"),
            Language::JavaScript | Language::TypeScript => format!("process.exit({INJECTED_EXIT_CODE});"),
            Language::Ruby => format!("exit!({INJECTED_EXIT_CODE})"),
            Language::Shell => format!("exit {INJECTED_EXIT_CODE}"),
            _ => return None,
        };
        let statements = self.get_root().list_statements();
        let [_, .., last] = statements[..] else { return None };
        let offset = last.range().start;
        let may_exit_earlier =
            Outline::build(self).scopes[0].exit_offset.is_some_and(|exit_offset| exit_offset <= offset);
        // A script that ends with a failure can succeed only by exiting before it.
        let is_termination = |node: Node| read_early_exit(node).is_some_and(|(exit, _)| exit == EarlyExit::Termination);
        let is_exit_call =
            |node: Node| crate::calls::Call::read(node).is_some_and(|call| call.is_failing_exit().is_some());
        let ends_with_failure = (last.has_kind(&["raise_statement", "throw_statement"])
            || is_exit_call(last.unwrap_expression()))
            && !last.descendants().any(is_termination);
        let separator = if self.get_line_start(offset) == offset { "\n" } else { "; " };
        (!self.has_errors && !may_exit_earlier && !ends_with_failure).then(|| InjectedFailure {
            line: self.get_line_number(offset),
            edit: (offset..offset, statement + separator),
            sentinel: None,
        })
    }
}
