//! Recognises assertions, and the edit that makes each of them fail.

use std::ops::RangeInclusive;

use crate::Language::{self, C, Go, Java, Python, Ruby, Rust, Shell};
use crate::TextEdit;
use crate::calls::{Call, Operand, is_failure_code};
use crate::definitions::contains_any;
use crate::expected_values::{
    Falsification, change_value, falsify_condition, negate_condition, select_expected_operand,
};
use crate::tree::Node;

const EQUALITY_OPERATORS: &[&str] = &["===", "=="];
const INEQUALITY_OPERATORS: &[&str] = &["!==", "!="];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Assertion {
    pub lines: RangeInclusive<usize>,
    /// Makes the assertion fail wherever it passed.
    pub edit: TextEdit,
    /// `edit` changes an expected value, which is stronger evidence than a negated condition.
    pub changes_value: bool,
    /// The number that `edit` inserts, which a failure message is likely to repeat.
    pub sentinel: Option<String>,
    /// The test or script cannot run to its end and pass with `edit` applied: no branch, loop, early exit, exception
    /// handler or conditional compilation lies between its start and this assertion.
    pub is_certain: bool,
}

/// What the failure of an assertion does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Severity {
    /// It only contributes to a later verdict, as a failure counter does.
    Deferred,
    Fatal,
}

/// What the enclosing code makes of a statement's result.
#[derive(Clone, Copy)]
pub(crate) struct StatementContext {
    /// A shell command that fails ends the script or test.
    pub has_errexit: bool,
    /// The value of a `return` is the exit code.
    pub is_in_c_main: bool,
}

pub(crate) fn read_assertion(node: Node, context: StatementContext) -> Option<(Falsification, Severity)> {
    let language = node.file.language;
    match node.kind() {
        _ if !node.is_named() => None,
        _ if language == Shell => read_shell_assertion(node, context),
        "assert_statement" => {
            let falsification = falsify_condition(&node.named_children().next()?.into(), EQUALITY_OPERATORS);
            // The JVM ignores `assert` without `-ea`.
            Some((falsification, if language == Java { Severity::Deferred } else { Severity::Fatal }))
        }
        "return_statement" if context.is_in_c_main => {
            let value = node.named_children().next()?;
            let (_, operator, _) = value.unwrap_expression().split_binary()?;
            (operator.text() == "!=").then(|| (falsify_condition(&value.into(), INEQUALITY_OPERATORS), Severity::Fatal))
        }
        "if_statement" | "if_expression" | "if" | "unless" | "if_modifier" | "unless_modifier" => {
            let condition = node.find_field("condition").filter(|condition| !condition.kind().starts_with("let_"))?;
            let statements = node.find_any_field(&["consequence", "body"])?.list_statements();
            let severity = statements.iter().filter_map(|statement| read_failure(*statement, context)).max()?;
            let operators = if node.kind().starts_with("unless") { EQUALITY_OPERATORS } else { INEQUALITY_OPERATORS };
            Some((falsify_condition(&condition.into(), operators), severity))
        }
        _ => Some((falsify_call(&Call::read(node).filter(is_assertion_call)?)?, Severity::Fatal)),
    }
}

/// Reads a comparison of a call's result with a literal, which is how a script without assertions computes its verdict.
pub(crate) fn read_comparison(node: Node) -> Option<Falsification> {
    let (left, operator, right) = node.split_binary()?;
    let is_equality = EQUALITY_OPERATORS.contains(&operator.text()) || INEQUALITY_OPERATORS.contains(&operator.text());
    let is_environment = |call: &Call| matches!(call.receiver, "os" | "sys" | "platform" | "fs" | "path" | "process");
    let is_literal = right.is_string() || right.has_kind(node.file.grammar.integer_kinds);
    Call::read(left).filter(|call| is_equality && is_literal && !is_environment(call) && call.get_name() != "len")?;
    change_value(&right.into())
}

/// Returns whether `call` belongs to an assertion library, whether or not it can be falsified.
pub(crate) fn is_assertion_call(call: &Call) -> bool {
    let name = call.get_name();
    let is_library = matches!(call.receiver, "assert" | "require" | "Assert" | "Assertions" | "assert.strict");
    let is_node_import = matches!(name, "strictEqual" | "deepStrictEqual" | "deepEqual") && call.receiver.is_empty();
    let is_tap_method = call.receiver == "t"
        && call.node.file.language.is_javascript_family()
        && !matches!(name, "test" | "end" | "plan" | "skip" | "todo" | "log" | "comment" | "diagnostic");
    let has_prefix = ["assert", "refute", "ASSERT", "TEST_ASSERT", "ck_assert", "cr_assert", "must_"]
        .iter()
        .any(|prefix| name.starts_with(prefix));
    has_prefix && call.receiver != "console" && name != "assertThat"
        || is_library
        || is_node_import
        || is_tap_method
        || is_matcher(call)
        || call.receiver == "pytest" && name == "raises"
}

/// Returns whether `call` completes `expect(actual)` or `assertThat(actual)`.
fn is_matcher(call: &Call) -> bool {
    ["expect(", "expect {", "assertThat("].iter().any(|prefix| call.receiver.starts_with(prefix))
}

fn falsify_call(call: &Call) -> Option<Falsification> {
    let language = call.node.file.language;
    if is_matcher(call) || call.get_name() == "must_equal" {
        return falsify_matcher(call);
    }
    let all_arguments = call.list_arguments();
    // The first argument of a Go assertion is the `*testing.T`.
    let arguments = all_arguments.get(usize::from(language == Go)..)?;
    let name = call.get_name().to_ascii_lowercase().replace('_', "");
    let predicate = name.split_once("assert").map_or(name.as_str(), |(_, predicate)| predicate);
    let first = arguments.first()?;
    if let Some(failing) = get_failing_arguments(language, predicate) {
        return Some(Falsification::replace_code(first.range.start..arguments.last()?.range.end, failing));
    }
    let is_equality = predicate == "is"
        || ["equal", "equals", "eq", "equalint", "equalstring"].iter().any(|suffix| predicate.ends_with(suffix));
    // JUnit 4 takes the message first.
    let condition = if language == Java && first.node.is_string() { arguments.last()? } else { first };
    match predicate {
        _ if contains_any(predicate, &["not", "less", "greater", "refute"]) => None,
        // `assert(x)` in Python is a statement, and in a Rust macro a comma can be part of a generic type.
        "" if language == Python || language == Rust && arguments.get(1).is_some_and(|next| !next.node.is_string()) => {
            None
        }
        "" | "ok" | "true" | "istrue" | "truthy" => Some(falsify_condition(condition, EQUALITY_OPERATORS)),
        "false" | "isfalse" | "falsy" => Some(negate_condition(condition)),
        "raises" | "raisesregex" if language == Python => {
            Some(Falsification::replace_code(first.range.clone(), "FloatingPointError"))
        }
        "in" if language == Python => change_value(first),
        _ if is_equality && (!predicate.contains("almost") || arguments.len() == 2) => {
            falsify_equality(call, arguments)
        }
        _ => None,
    }
}

fn falsify_equality(call: &Call, arguments: &[Operand]) -> Option<Falsification> {
    let language = call.node.file.language;
    let expected = match arguments {
        [first, second] => select_expected_operand(first, second),
        // The third argument can be a tolerance.
        [first, _, third] if language == Java && !first.node.is_string() && !third.node.is_string() => return None,
        // The message comes first or last, so the second argument is always compared.
        [_, second, ..] => second,
        _ => return None,
    };
    change_value(expected).or_else(|| match (language, call.get_name()) {
        (Rust, "assert_eq") => Some(Falsification::replace_code(call.name.range(), "assert_ne")),
        (Java, "assertEquals") => Some(Falsification::replace_value(expected.range.clone(), "new Object()")),
        (Go, "Equal") => Some(Falsification::replace_value(
            expected.range.clone(),
            format!("[]interface{{}}{{{}}}", expected.text()),
        )),
        _ => None,
    })
}

fn falsify_matcher(call: &Call) -> Option<Falsification> {
    let modifiers = call.receiver.rsplit(')').next().unwrap_or_default();
    let is_awaited =
        call.node.parent().is_some_and(|parent| parent.has_kind(&["await_expression", "return_statement"]));
    if modifiers.contains("not") || contains_any(modifiers, &["resolves", "rejects", "eventually"]) && !is_awaited {
        return None;
    }
    let argument = call.list_arguments().into_iter().next()?;
    match call.get_name() {
        "toBe" | "toEqual" | "toStrictEqual" | "toHaveLength" | "toContain" | "equal" | "equals" | "eql"
        | "isEqualTo" | "must_equal" => change_value(&argument),
        "toMatch" | "toThrow" => Some(Falsification::replace_code(argument.range, "/^7000003$/")),
        "toBeGreaterThan" | "toBeGreaterThanOrEqual" | "toBeLessThan" | "toBeLessThanOrEqual" | "toBeCloseTo" => {
            Some(Falsification::replace_code(argument.range, "NaN"))
        }
        "to" if call.node.file.language == Ruby => {
            let matcher = Call::read(argument.node).filter(|matcher| matcher.receiver.is_empty())?;
            matches!(matcher.get_name(), "eq" | "eql" | "equal" | "be")
                .then(|| change_value(matcher.list_arguments().first()?))?
        }
        _ => None,
    }
}

/// Returns arguments that fail an assertion that has no single expected value.
fn get_failing_arguments(language: Language, predicate: &str) -> Option<&'static str> {
    let is_javascript = language.is_javascript_family();
    Some(match (language, predicate) {
        (Python, "greater" | "greaterequal") => "0, 1",
        (Python, "less" | "lessequal") => "1, 0",
        (Python, "notequal" | "isnot") => "1, 1",
        (Python, "notin") => "1, [1]",
        (Python, "isnone") | (Ruby, "nil") => "0",
        (Python, "isnotnone") => "None",
        (Python, "isinstance") => "0, str",
        (Python, "regex") => "'a', 'b'",
        (Java, "notnull") => "null",
        (Java, "null") => "\"\"",
        (_, "notequal" | "notstrictequal" | "notdeepstrictequal") if is_javascript => "1, 1",
        (_, "match") if is_javascript => "'a', /b/",
        (_, "throws") if is_javascript => "() => {}",
        _ => return None,
    })
}

/// Returns the severity of `statement` if it reports a failure.
fn read_failure(statement: Node, context: StatementContext) -> Option<Severity> {
    let expression = statement.unwrap_expression();
    let is_shell = statement.file.language == Shell;
    if let Some(call) = Call::read(expression) {
        let name = call.get_name();
        let is_test_object = matches!(call.receiver, "t" | "tb" | "self" | "pytest" | "assert" | "Assert");
        let is_reporting = ["Error", "Fatal", "Fail"].iter().any(|prefix| name.starts_with(prefix)) || name == "fail";
        let is_fatal = call.is_failing_exit() == Some(true)
            || is_test_object && is_reporting
            || call.receiver.is_empty() && matches!(name, "panic" | "abort" | "raise" | "flunk")
            || name == "fail" && matches!(statement.file.language, Java | Ruby);
        let is_failing_return = is_shell
            && name == "return"
            && call.list_arguments().first().is_some_and(|code| is_failure_code(code.node));
        let is_deferred = is_failing_return
            || name == "die"
            || is_failure_name(name) && call.receiver.is_empty()
            || matches!(name, "append" | "push") && is_failure_name(call.receiver);
        return if is_fatal { Some(Severity::Fatal) } else { is_deferred.then_some(Severity::Deferred) };
    }
    let operand = expression.named_children().next()?;
    match expression.kind() {
        "raise_statement" | "throw_statement" => {
            let is_exit = operand.text().starts_with("SystemExit");
            let is_failure = match Call::read(operand) {
                Some(call) if is_exit => call.is_failing_exit() == Some(true),
                _ => !is_exit && !contains_any(operand.text(), &["Skip", "Abort", "Assumption"]),
            };
            is_failure.then_some(Severity::Fatal)
        }
        "return_statement" if is_failure_code(operand) && !operand.is_string() => {
            Some(if context.is_in_c_main { Severity::Fatal } else { Severity::Deferred })
                .filter(|_| matches!(statement.file.language, C | Python))
        }
        kind if kind.contains("assignment") || matches!(kind, "update_expression" | "inc_statement") => {
            (is_failure_name(operand.text()) || matches!(operand.text(), "ok" | "passed" | "process.exitCode"))
                .then_some(Severity::Deferred)
        }
        _ => None,
    }
}

fn is_failure_name(name: &str) -> bool {
    contains_any(&name.to_ascii_lowercase(), &["bad", "fail", "err", "wrong", "falh", "fall"])
}

/// Reads `[ "$actual" = 5 ] || exit 1`, `if [ "$actual" != 5 ]; then exit 1` and a bare test that sets the exit code.
fn read_shell_assertion(node: Node, context: StatementContext) -> Option<(Falsification, Severity)> {
    const SHELL_EQUALITY_OPERATORS: &[&str] = &["=", "==", "-eq"];
    let find_severity =
        |statements: Vec<Node>| statements.into_iter().filter_map(|statement| read_failure(statement, context)).max();
    match node.kind() {
        "list" => {
            let [test, operator, handler] = node.children().collect::<Vec<_>>()[..] else { return None };
            let falsification =
                falsify_shell_test(test, SHELL_EQUALITY_OPERATORS).filter(|_| operator.text() == "||")?;
            Some((falsification, find_severity(handler.list_statements())?))
        }
        "if_statement" => {
            let falsification = falsify_shell_test(node.named_children().next()?, &["!=", "-ne"])?;
            Some((falsification, find_severity(node.named_children().skip(1).collect())?))
        }
        _ => {
            let parent =
                node.parent().filter(|parent| parent.has_kind(&["program", "compound_statement", "do_group"]))?;
            let is_last = parent.kind() == "program" && node.next_sibling().is_none();
            let falsification = falsify_shell_test(node, SHELL_EQUALITY_OPERATORS)?;
            (is_last || context.has_errexit).then_some((falsification, Severity::Fatal))
        }
    }
}

fn falsify_shell_test(test: Node, operators: &[&str]) -> Option<Falsification> {
    let (operator, expected) = match Call::read(test) {
        Some(call) => match &call.list_arguments()[..] {
            [_, operator, expected] if call.get_name() == "test" => (operator.node, expected.node),
            _ => return None,
        },
        None => {
            let comparison = test.has_kind(&["test_command"]).then(|| test.named_children().next())??;
            let (left, operator, right) = comparison.split_binary()?;
            let is_compound = [left, right].iter().any(|operand| operand.kind().ends_with("_expression"));
            (!is_compound).then_some((operator, right))?
        }
    };
    operators.contains(&operator.text()).then(|| change_value(&expected.into()))?
}
