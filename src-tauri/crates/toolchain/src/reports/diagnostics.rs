//! Counts the errors of compilers and linters, so that a decrease counts as progress.

use std::collections::HashSet;

/// A longer line is not a diagnostic.
const MAX_DIAGNOSTIC_BYTES: usize = 2000;

/// Returns the number of errors that the output reports, or `None` if it reports none.
pub fn count_errors(output: &str) -> Option<u32> {
    let output = super::strip_ansi(output);
    let list_lines = || output.lines().filter(|line| line.len() < MAX_DIAGNOSTIC_BYTES).map(str::trim_end);
    // Maven and MSBuild print each error twice.
    let stated_total = list_lines()
        .filter_map(parse_stated_total)
        .collect::<HashSet<_>>()
        .into_iter()
        .map(|(_, count)| count)
        .reduce(u32::saturating_add);
    let count_error_lines = || list_lines().filter(|line| is_error_line(line)).collect::<HashSet<_>>().len() as u32;
    Some(stated_total.unwrap_or_else(count_error_lines)).filter(|&count| count > 0)
}

/// Parses a tool's total: `Found 2 errors`, `due to 2 previous errors`, `✖ 2 problems`, `2 Error(s)`.
fn parse_stated_total(line: &str) -> Option<(&str, u32)> {
    let text = line.trim_start().trim_start_matches("[INFO] ");
    let after_prefix = ["Found ", "✖ ", "svelte-check found "].iter().find_map(|prefix| text.strip_prefix(prefix));
    let after_prefix =
        after_prefix.or_else(|| Some(text.split_once(" due to ").filter(|_| text.starts_with("error"))?.1));
    let (number, noun) = after_prefix.unwrap_or(text).split_once(' ')?;
    let counts_errors = match after_prefix {
        Some(_) => ["error", "previous error", "problem"].iter().any(|name| noun.starts_with(name)),
        None => matches!(noun, "error" | "errors" | "Error(s)" | "errors generated." | "error generated."),
    };
    Some((line, number.parse().ok().filter(|_| counts_errors)?))
}

fn is_error_line(line: &str) -> bool {
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let mut parts = line.splitn(4, ':');
    let has_location = match (parts.next(), parts.next(), parts.next(), parts.next()) {
        (Some(file), Some(row), Some(column), Some(message))
            if file.contains('.') && !file.contains(' ') && is_number(row) =>
        {
            column.trim() == "error" || is_number(column) && !message.starts_with(" note") && message.starts_with(' ')
        }
        _ => false,
    };
    has_location || line.starts_with("error[") || line.contains("): error ") || line.contains(" - error TS")
}
