//! Writes the message of a run's commit. This module performs no I/O.

use longrun_goal::Goal;
use longrun_sessions::redact_secrets;
use longrun_text::{collapse_whitespace, msg, track_fence};

/// The key of the trailer that each commit of Longrun's has.
pub const RUN_TRAILER: &str = "Longrun-Run";
const MAX_LINE_WIDTH: usize = 72;
const MAX_LISTED_TASK_COUNT: usize = 30;

pub(super) struct MessageFacts<'a> {
    pub goal: &'a Goal,
    pub run_name: &'a str,
    pub done_task_ids: Vec<String>,
    pub is_proved: bool,
    /// An earlier commit holds a part of the run's work.
    pub is_follow_up: bool,
}

pub(super) fn format_commit_message(facts: &MessageFacts) -> String {
    let MessageFacts { goal, run_name, .. } = facts;
    let mut subject = select_subject(goal, run_name);
    if facts.is_follow_up {
        subject = msg!("delivery-subject-follow-up", subject = subject).render(goal.lang);
    }
    if !facts.is_proved {
        subject = msg!("delivery-subject-not-proved", subject = subject).render(goal.lang);
    }
    let subject = truncate_subject(&subject);
    let (first_paragraph, remainder) = goal.outcome.split_once("\n\n").unwrap_or((&goal.outcome, ""));
    let repeats_subject = first_paragraph.trim().trim_end_matches('.') == subject;
    let mut paragraphs = vec![subject, wrap_prose(if repeats_subject { remainder } else { &goal.outcome })];
    let task_ids = facts.done_task_ids.iter().take(MAX_LISTED_TASK_COUNT);
    paragraphs.push(task_ids.map(|id| format!("- {id}")).collect::<Vec<_>>().join("\n"));
    if facts.is_proved {
        let criteria = goal.criteria.iter().filter(|criterion| criterion.is_runnable());
        let lines: String = criteria.map(|criterion| format!("\n- {}", criterion.text)).collect();
        paragraphs.extend((!lines.is_empty()).then(|| msg!("delivery-body-proved").render(goal.lang) + &lines));
    } else {
        paragraphs.push(wrap_prose(&msg!("delivery-body-not-proved").render(goal.lang)));
    }
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    let text = paragraphs
        .join("\n\n")
        .replace(|character: char| character.is_control() && !matches!(character, '\n' | '\t'), " ");
    append_trailer(&redact_secrets(&text), run_name)
}

pub(super) fn append_trailer(text: &str, run_name: &str) -> String {
    format!("{text}\n\n{RUN_TRAILER}: {run_name}\n")
}

/// A title of one word is usually the run's slug, so the outcome's first sentence describes the change better.
pub fn select_subject(goal: &Goal, run_name: &str) -> String {
    let first_paragraph = goal.outcome.trim().split("\n\n").next().unwrap_or_default();
    let outcome = collapse_whitespace(first_paragraph);
    let sentence = outcome.split(". ").next().unwrap_or_default().trim_end_matches('.');
    let title = goal.title.trim().trim_end_matches('.');
    if !title.contains(' ') && !sentence.is_empty() {
        return sentence.to_owned();
    }
    let mut characters = if title.is_empty() { run_name } else { title }.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

fn truncate_subject(subject: &str) -> String {
    if subject.chars().count() <= MAX_LINE_WIDTH {
        return subject.to_owned();
    }
    let prefix: String = subject.chars().take(MAX_LINE_WIDTH - 1).collect();
    format!("{}…", prefix.rsplit_once(' ').map_or(prefix.as_str(), |(words, _)| words))
}

/// Breaks each long line of `text` at spaces. Existing line breaks stay, since they can be those of a list. Fenced and
/// indented lines are code or output, and stay as they are.
fn wrap_prose(text: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    let mut open_fence = "";
    for source_line in text.trim_end().trim_start_matches('\n').lines().map(str::trim_end) {
        let is_code = !open_fence.is_empty() || source_line.starts_with([' ', '\t']);
        open_fence = track_fence(open_fence, source_line);
        if is_code || source_line.chars().count() <= MAX_LINE_WIDTH {
            lines.push(source_line.to_owned());
            continue;
        }
        for (index, word) in source_line.split_whitespace().enumerate() {
            match lines.last_mut() {
                Some(line) if index > 0 && line.chars().count() + word.chars().count() < MAX_LINE_WIDTH => {
                    line.extend([" ", word]);
                }
                _ => lines.push(word.to_owned()),
            }
        }
    }
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn format_message(title: &str, is_proved: bool) -> String {
        let goal = Goal::parse(&format!(
            "# Goal — {title}\n\n## Outcome\n\nThe importer reads quoted fields. A quote inside a field is doubled, as \
             in RFC 4180.\n\n## Done criteria\n\n- [ ] `pytest` → 0 failed\n"
        ));
        let facts =
            MessageFacts { goal: &goal, run_name: "csv", done_task_ids: vec![], is_proved, is_follow_up: false };
        format_commit_message(&facts)
    }

    #[test]
    fn a_proved_commit_lists_its_checks() {
        let expected = "Read quoted fields\n\nThe importer reads quoted fields. A quote inside a field is doubled, as\n\
                        in RFC 4180.\n\nThese checks passed in a clean copy of the project:\n\
                        - `pytest` → 0 failed\n\nLongrun-Run: csv\n";
        assert_eq!(format_message("read quoted fields", true), expected);
    }

    #[test]
    fn code_in_the_outcome_keeps_its_indentation_and_its_long_lines() {
        let long_line = "row = parse(line)  # ".repeat(5) + "end";
        let body = format!("```py\nif quoted:\n\n\tprint(row)\n{long_line}\n```\n\nTraceback:\n  {long_line}");
        let outcome = format!("Rows are lost.\n\n{body}");
        let goal = Goal { title: "Rows are lost".to_owned(), outcome, ..Goal::default() };
        let facts =
            MessageFacts { goal: &goal, run_name: "csv", done_task_ids: vec![], is_proved: true, is_follow_up: false };
        assert_eq!(format_commit_message(&facts), format!("Rows are lost\n\n{body}\n\nLongrun-Run: csv\n"));
    }

    #[test]
    fn an_unproved_commit_says_so_in_its_subject() {
        let message = format_message("csv", false);
        assert!(message.starts_with("Not proved: The importer reads quoted fields\n\n"), "{message}");
        assert!(!message.contains("pytest"), "{message}");
    }
}
