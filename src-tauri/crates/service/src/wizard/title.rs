//! Derives a run's title from its outcome, which can be a pasted bug report.

use longrun_forge::markdown::{neutralize_references, sanitize_line};
use longrun_goal::Goal;
use longrun_text::track_fence;

use super::draft_store::PLACEHOLDER_TITLE;
use super::issue_quote::escape_prompt_tags;

const MAX_TITLE_CHARS: usize = 72;
/// A shorter line, such as a greeting or a version number, does not describe the work.
const MIN_SUMMARY_WORD_COUNT: usize = 3;
/// Covers "Steps to reproduce:" and "Traceback (most recent call last):".
const MAX_LABEL_WORD_COUNT: usize = 5;

/// Returns the first sentence of `outcome` that describes the work, or else its first line, without markup.
pub(super) fn derive_title(outcome: &str) -> String {
    let line = find_summary_line(outcome).or(outcome.trim().lines().next()).unwrap_or_default();
    let text = line.trim_start_matches(['#', '>', ' ']).replace("**", "").replace('`', "");
    // Removing the markup can join the parts of a tag.
    let text = escape_prompt_tags(text);
    let sentence = text.split_once(". ").map(|(first, _)| first).filter(|first| has_enough_words(first));
    let title = sanitize_line(sentence.unwrap_or(&text).trim_end().trim_end_matches(['.', ':']), MAX_TITLE_CHARS);
    // Sanitising removes the zero-width spaces that disable the mentions and references in an issue's title.
    let has_no_active_reference = neutralize_references(line) == line;
    if has_no_active_reference { neutralize_references(&title) } else { title }
}

/// Skips code blocks and HTML comments.
fn find_summary_line(outcome: &str) -> Option<&str> {
    let mut open_fence = "";
    let mut is_in_comment = false;
    for line in outcome.lines() {
        let is_hidden = !open_fence.is_empty() || is_in_comment || line.contains("<!--");
        open_fence = track_fence(open_fence, line);
        is_in_comment = (is_in_comment || line.contains("<!--")) && !line.contains("-->");
        if !is_hidden && is_summary(line) {
            return Some(line);
        }
    }
    None
}

/// Rejects the headings and checklists of an issue template, a shell session, and the frames of a traceback.
fn is_summary(line: &str) -> bool {
    let line = line.trim_end();
    let is_short = line.split_whitespace().count() <= MAX_LABEL_WORD_COUNT;
    let is_label = (is_short && line.ends_with(':')) || (line.starts_with("**") && line.ends_with("**"));
    let is_structure = ["##", "- [", "* [", "  ", "\t", "$ ", ">>>"].iter().any(|prefix| line.starts_with(prefix));
    !is_label && !is_structure && has_enough_words(line)
}

fn has_enough_words(text: &str) -> bool {
    text.split_whitespace().count() >= MIN_SUMMARY_WORD_COUNT
}

/// Replaces the placeholder title of `goal_text`. Returns `None` if it has none, or if `title`, which is untrusted,
/// would change how any other line is parsed.
pub(super) fn insert_title(goal_text: &str, title: &str) -> Option<String> {
    let (first_line, remainder) = goal_text.split_once('\n')?;
    let text = format!("{}{title}\n{remainder}", first_line.strip_suffix(PLACEHOLDER_TITLE)?);
    let expected_goal = Goal { title: title.to_owned(), ..Goal::parse(goal_text) };
    (!title.is_empty() && Goal::parse(&text) == expected_goal).then_some(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_neither_enables_nor_disables_a_reference() {
        for outcome in ["Ask @\u{200b}outsider about #\u{200b}9", "Ask @maintainer about #9"] {
            assert_eq!(derive_title(outcome), outcome);
        }
    }

    #[test]
    fn the_title_is_the_first_sentence_that_describes_the_work() {
        let cases = [
            ("Parse dates", "Parse dates"),
            ("# `loads` accepts a lone CR\r\n\r\nSee below.", "loads accepts a lone CR"),
            ("Steps to reproduce:\nThis usage string crashes the script:", "This usage string crashes the script"),
            ("A <b>tag</b> and <`/goal>", "A <b>tag</b> and <\\/goal>"),
            ("Hi,\n\nDates before 1970 are wrong. I use version 2.", "Dates before 1970 are wrong"),
            (
                "<!-- Thank you for\nthe bug report -->\n**Describe the bug**\n- [x] I searched the issues\n\
                 ### Steps to reproduce\n```sh\nrun the import\n```\nThe last row is lost.",
                "The last row is lost",
            ),
            (
                "$ python a.py --all\nTraceback (most recent call last):\n  File \"a.py\", line 1\nKeyError: no such row",
                "KeyError: no such row",
            ),
        ];
        for (outcome, expected) in cases {
            assert_eq!(derive_title(outcome), expected);
        }
        assert_eq!(derive_title(&"word ".repeat(100)).chars().count(), MAX_TITLE_CHARS);
    }

    #[test]
    fn a_title_that_changes_the_goal_is_not_inserted() {
        let goal_text = "# Goal — …\n\n## Done criteria\n- `make test` → exit 0\n<!-- note -->\n";
        assert_eq!(insert_title(goal_text, "Rows are lost"), Some(goal_text.replace('…', "Rows are lost")));
        for title in ["", "a <!-- b"] {
            assert_eq!(insert_title(goal_text, title), None, "{title}");
        }
    }
}
