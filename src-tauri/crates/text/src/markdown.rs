//! Formats text as Markdown code, with delimiters that the text cannot close, and finds fenced code blocks.

/// Formats `text`, which must be one line, as a code span.
pub fn format_code_span(text: &str) -> String {
    let delimiter = "`".repeat(get_longest_backtick_run(text) + 1);
    let padding = if text.is_empty() || text.contains('`') { " " } else { "" };
    format!("{delimiter}{padding}{text}{padding}{delimiter}")
}

/// Returns the shortest fence for a code block that contains `text`.
pub fn select_code_fence(text: &str) -> String {
    "`".repeat(get_longest_backtick_run(text).max(2) + 1)
}

/// Returns the fence of the code block that is open after `line`, or an empty string. `open_fence` is that before it.
pub fn track_fence<'a>(open_fence: &'a str, line: &'a str) -> &'a str {
    let line = line.trim();
    let Some(marker) = line.chars().next().filter(|marker| "`~".contains(*marker)) else { return open_fence };
    let (fence, info) = line.split_at(line.len() - line.trim_start_matches(marker).len());
    match open_fence {
        "" if fence.len() >= 3 && !info.contains('`') => fence,
        _ if info.is_empty() && fence.starts_with(open_fence) => "",
        _ => open_fence,
    }
}

fn get_longest_backtick_run(text: &str) -> usize {
    text.split(|character| character != '`').map(str::len).max().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_delimiter_is_longer_than_any_backtick_run_in_the_text() {
        for (text, expected) in [("a", "`a`"), ("a `b`", "`` a `b` ``"), ("`` b", "``` `` b ```"), ("", "`  `")] {
            assert_eq!(format_code_span(text), expected);
        }
        assert_eq!(select_code_fence("`a`"), "```");
        assert_eq!(select_code_fence("```"), "````");
    }
}
