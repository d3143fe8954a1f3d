//! [`Falsification`], an edit after which no correct code satisfies an assertion.
//!
//! Where possible it keeps the assertion's function and changes only the expected value. A disabled assertion, or a
//! value that compares equal to everything, then still passes, which exposes it.

use std::ops::Range;

use crate::calls::Operand;
use crate::definitions::contains_any;
use crate::tree::Node;
use crate::{Language, TextEdit};

pub(crate) struct Falsification {
    pub edit: TextEdit,
    pub changes_value: bool,
    /// The number that `edit` inserts, if it is unique in the file.
    pub sentinel: Option<String>,
}

impl Falsification {
    pub fn replace_code(range: Range<usize>, text: impl Into<String>) -> Self {
        Self { edit: (range, text.into()), changes_value: false, sentinel: None }
    }

    pub fn replace_value(range: Range<usize>, text: impl Into<String>) -> Self {
        Self { changes_value: true, ..Self::replace_code(range, text) }
    }
}

/// Returns a number that a test is unlikely to compute, and that is different for each `offset`.
pub(crate) fn get_sentinel(offset: usize) -> String {
    (7_000_003 + offset * 7).to_string()
}

/// Changes the expected side of `condition` if that is one comparison with one of `operators`, and otherwise negates it.
pub(crate) fn falsify_condition(condition: &Operand, operators: &[&str]) -> Falsification {
    let comparison = condition.node.unwrap_expression().split_binary();
    comparison
        .filter(|(_, operator, _)| operators.contains(&operator.text()))
        .and_then(|(left, _, right)| change_value(select_expected_operand(&left.into(), &right.into())))
        .unwrap_or_else(|| negate_condition(condition))
}

pub(crate) fn negate_condition(condition: &Operand) -> Falsification {
    let negated = match condition.node.file.language {
        Language::Python => format!("(not ({}))", condition.text()),
        _ => format!("(!({}))", condition.text()),
    };
    Falsification::replace_code(condition.range.clone(), negated)
}

pub(crate) fn select_expected_operand<'o, 'a>(left: &'o Operand<'a>, right: &'o Operand<'a>) -> &'o Operand<'a> {
    let is_expected_value = |operand: &Operand| {
        let text = operand.text();
        text.starts_with(|character: char| character.is_ascii_digit() || "-\"'`[{".contains(character))
            || matches!(text, "true" | "True" | "false" | "False" | "None" | "null" | "nil")
            || ["Some(", "Ok(", "vec!"].iter().any(|prefix| text.starts_with(prefix))
            || !text.contains('(') && contains_any(text, &["expect", "want", "esperad", "ANY"])
    };
    if is_expected_value(left) && !is_expected_value(right) { left } else { right }
}

/// Returns `None` if no value is certain both to compile and to differ from `value`.
pub(crate) fn change_value(value: &Operand) -> Option<Falsification> {
    if value.node.file.grammar.is_statically_typed {
        return change_literal(value);
    }
    let sentinel = get_sentinel(value.range.start);
    let replacement = match value.text().chars().next()? {
        '*' | '.' | '&' => return None,
        _ if value.node.has_kind(&["keyword_argument", "pair"]) || value.text().starts_with("<<") => return None,
        _ if value.node.file.language == Language::Shell => sentinel.clone(),
        '"' | '\'' | '`' => format!("\"{sentinel}\""),
        '[' => format!("[{sentinel}]"),
        _ => sentinel.clone(),
    };
    Some(Falsification { sentinel: Some(sentinel), ..Falsification::replace_value(value.range.clone(), replacement) })
}

/// Changes one character of the first literal in `value`, so that its type and length stay the same.
fn change_literal(value: &Operand) -> Option<Falsification> {
    // Any other function, operator or type could cancel the change.
    const WRAPPER_TOKENS: &[&str] =
        &["(", ")", "[", "]", ",", "&", "-", "!", "::", "Some", "Ok", "Err", "vec", "String", "from"];
    let file = value.node.file;
    let is_literal = |token: &Node| {
        token.is_string() || token.has_kind(file.grammar.integer_kinds) || matches!(token.text(), "true" | "false")
    };
    let tokens: Vec<Node> = file.iter_tokens(value.range.clone()).collect();
    if !tokens.iter().all(|token| is_literal(token) || WRAPPER_TOKENS.contains(&token.text())) {
        return None;
    }
    let literal = tokens.into_iter().find(is_literal)?;
    let text = literal.text();
    let (index, old_length, replacement) = match text {
        "true" => (0, text.len(), "false"),
        "false" => (0, text.len(), "true"),
        _ if literal.is_string() => {
            let index = text.find(['"', '\'', '`'])? + 1;
            match text[index..].chars().next()? {
                '\\' | '"' | '\'' | '`' => return None,
                first => (index, first.len_utf8(), if first == 'Q' { "Z" } else { "Q" }),
            }
        }
        _ => {
            let digit_count = text.bytes().take_while(u8::is_ascii_digit).count();
            if digit_count == 0 || text[digit_count..].starts_with(['x', 'X', 'b', 'B', 'o', 'O', '.', '_', 'e']) {
                return None;
            }
            // A smaller last digit cannot overflow the type.
            (digit_count - 1, 1, if text[..digit_count].ends_with('0') { "1" } else { "0" })
        }
    };
    let start = literal.range().start + index;
    Some(Falsification::replace_value(start..start + old_length, replacement))
}
