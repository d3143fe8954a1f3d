//! Turns a CI failure or a review comment into a note for the agent, with the forge's text quoted as data.

use longrun_forge::markdown::format_code_block;
use longrun_forge::{CiResult, Feedback};
use longrun_sessions::redact_secrets;
use longrun_text::{Lang, msg};
use longrun_toolchain::reports::strip_ansi;

const MAX_QUOTED_CHARS: usize = 8_000;
const MAX_HUNK_LINE_COUNT: usize = 8;

pub(super) fn format_ci_note(result: &CiResult, log: Option<&str>, lang: Lang) -> String {
    let log = strip_ansi(log.unwrap_or_default());
    let log_tail: String = log.chars().skip(log.chars().count().saturating_sub(MAX_QUOTED_CHARS)).collect();
    let parts = [result.name.as_str(), result.url.as_deref().unwrap_or_default(), &result.description, &log_tail];
    format!("{}\n{}", msg!("publish-note-ci").render(lang), quote_parts(&parts))
}

pub(super) fn format_feedback_note(feedback: &Feedback, lang: Lang) -> String {
    let line_suffix = feedback.line.map(|line| format!(":{line}")).unwrap_or_default();
    let location = feedback.path.as_ref().map(|path| format!("{path}{line_suffix}")).unwrap_or_default();
    // A hunk ends with the line that the comment is about.
    let hunk: Vec<&str> = feedback.diff_hunk.iter().flat_map(|hunk| hunk.lines()).collect();
    let hunk_tail = hunk[hunk.len().saturating_sub(MAX_HUNK_LINE_COUNT)..].join("\n");
    let heading = msg!("publish-note-comment", author = &feedback.author).render(lang);
    format!("{heading}\n{}", quote_parts(&[&location, &hunk_tail, &feedback.body]))
}

fn quote_parts(parts: &[&str]) -> String {
    let parts = parts.iter().filter(|part| !part.trim().is_empty());
    let parts: Vec<String> = parts.map(|part| part.chars().take(MAX_QUOTED_CHARS).collect()).collect();
    format_code_block(&redact_secrets(&parts.join("\n\n")))
}
