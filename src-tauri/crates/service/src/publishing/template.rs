//! Inserts a [`Description`] into the repository's pull request template. This module performs no I/O.

use longrun_forge::markdown::{neutralize_references, truncate_body};
use longrun_text::track_fence;

use super::description::Description;

/// Only the text between these markers is ever rewritten, so the edits that people make elsewhere stay.
const PROOF_START: &str = "<!-- longrun:proof -->";
const PROOF_END: &str = "<!-- /longrun:proof -->";
const MAX_TEMPLATE_CHARS: usize = 16_000;

/// Prefixes of the words of a heading, in English, Portuguese and Spanish, with the most specific first.
const OUTCOME_WORDS: [&str; 9] =
    ["summary", "descri", "resum", "overview", "what", "purpose", "motiva", "why", "changes"];
const PROOF_WORDS: [&str; 7] = ["test", "verif", "valid", "proof", "evid", "prueba", "prova"];
const ISSUE_WORDS: [&str; 5] = ["issue", "ticket", "related", "relacion", "incidencia"];
const CLOSING_WORDS: [&str; 3] = ["closes", "fixes", "resolves"];

/// Every line of `template` stays, and no box is ticked. A part that has no heading there goes to an end.
pub(super) fn fill_template(template: &str, description: &Description) -> String {
    let template = truncate_body(template.trim(), MAX_TEMPLATE_CHARS);
    let mut lines: Vec<String> = template.lines().map(neutralize_references).collect();
    let visible_lines = list_visible_lines(&template);
    let headings: Vec<_> =
        visible_lines.iter().filter_map(|&(index, line)| Some((index, parse_heading(line)?))).collect();
    let find_heading = |prefixes: &[&str], taken: &[Option<usize>]| {
        prefixes.iter().find_map(|prefix| {
            let mut free_headings = headings.iter().filter(|(index, _)| !taken.contains(&Some(*index)));
            free_headings.find(|(_, words)| words.iter().any(|word| word.starts_with(prefix))).map(|heading| heading.0)
        })
    };
    let proof_index = find_heading(&PROOF_WORDS, &[]);
    let outcome_index = find_heading(&OUTCOME_WORDS, &[proof_index]);
    let issue_index = find_heading(&ISSUE_WORDS, &[proof_index, outcome_index]);

    let mut closing_line = description.closing_line.clone();
    if let Some((index, _)) = visible_lines.iter().find(|(_, line)| is_closing_placeholder(line))
        && let Some(line) = closing_line.take()
    {
        lines[*index] = line;
    }
    let mut insert_part = |index: Option<usize>, part: Option<String>| match (index, part) {
        (Some(index), Some(part)) => {
            lines[index] = format!("{}\n\n{part}\n", lines[index]);
            None
        }
        (_, part) => part,
    };
    let outcome = insert_part(outcome_index, Some(description.outcome.clone()));
    let closing_line = insert_part(issue_index, closing_line);
    let proof = insert_part(proof_index, Some(format_proof_block(&description.proof)));
    let parts = [outcome, closing_line, Some(lines.join("\n")), proof];
    parts.into_iter().flatten().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
}

/// Returns `body` unchanged if someone has removed the markers.
pub(super) fn replace_proof(body: &str, proof: &str) -> String {
    let parts = body.split_once(PROOF_START).and_then(|(before, rest)| Some((before, rest.split_once(PROOF_END)?.1)));
    parts.map_or_else(|| body.to_owned(), |(before, after)| format!("{before}{}{after}", format_proof_block(proof)))
}

fn format_proof_block(proof: &str) -> String {
    format!("{PROOF_START}\n\n{}\n\n{PROOF_END}", proof.trim_end())
}

/// Lists the lines that are wholly outside comments and code blocks, with their indices.
fn list_visible_lines(template: &str) -> Vec<(usize, &str)> {
    let mut is_in_comment = false;
    let mut open_fence = "";
    let mut visible_lines = Vec::new();
    for (index, line) in template.lines().enumerate() {
        let was_hidden = is_in_comment || !open_fence.is_empty();
        if !is_in_comment {
            open_fence = track_fence(open_fence, line);
        }
        if open_fence.is_empty() && (line.contains("<!--") || line.contains("-->")) {
            is_in_comment = line.rfind("<!--") > line.rfind("-->");
        }
        if !was_hidden && !is_in_comment && open_fence.is_empty() {
            visible_lines.push((index, line));
        }
    }
    visible_lines
}

/// Returns the lowercase words of a `#` heading, or of a line in bold.
fn parse_heading(line: &str) -> Option<Vec<String>> {
    let line = line.trim();
    let is_heading = (line.starts_with('#') && line.trim_start_matches('#').starts_with(' '))
        || (line.starts_with("**") && line.trim_end_matches(':').ends_with("**"));
    is_heading.then(|| line.split(|character: char| !character.is_alphabetic()).map(str::to_lowercase).collect())
}

/// Whether `line` is like `Fixes #` or `Closes # (issue)`, which the author is to complete.
fn is_closing_placeholder(line: &str) -> bool {
    let line = line.trim().to_lowercase();
    let rest = CLOSING_WORDS.iter().find_map(|word| line.strip_prefix(word));
    let number = rest.and_then(|rest| rest.trim_start_matches([':', ' ']).strip_prefix('#'));
    number.is_some_and(|number| !number.starts_with(|character: char| character.is_ascii_digit()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fill(template: &str) -> String {
        let description = Description {
            title: String::new(),
            outcome: "OUTCOME".into(),
            proof: "PROOF".into(),
            closing_line: Some("Closes #7".into()),
            status: String::new(),
        };
        let body = fill_template(template, &description).replace(&format_proof_block("PROOF"), "PROOF");
        body.lines().filter(|line| !line.is_empty()).collect::<Vec<_>>().join("|")
    }

    #[test]
    fn each_part_goes_under_its_heading_or_to_an_end() {
        let cases = [
            ("", "OUTCOME|Closes #7|PROOF"),
            ("- [ ] Docs", "OUTCOME|Closes #7|- [ ] Docs|PROOF"),
            (
                "## Summary\nFixes # (issue)\n## How was it tested?",
                "## Summary|OUTCOME|Closes #7|## How was it tested?|PROOF",
            ),
            ("**Related issues**\r\n# Descrição\r\n", "**Related issues**|Closes #7|# Descrição|OUTCOME|PROOF"),
            ("## What was tested\n## What", "Closes #7|## What was tested|PROOF|## What|OUTCOME"),
            ("<!--\n## Tests\n-->\n```\n# Summary\n```", "OUTCOME|Closes #7|<!--|## Tests|-->|```|# Summary|```|PROOF"),
        ];
        for (template, expected) in cases {
            assert_eq!(fill(template), expected, "{template:?}");
        }
    }

    #[test]
    fn an_update_changes_only_the_proof() {
        let body = format!("Edited.\r\n{}\r\n- [x] Docs", format_proof_block("old"));
        assert_eq!(replace_proof(&body, "new"), body.replace("old", "new"));
        assert_eq!(replace_proof("Rewritten.", "new"), "Rewritten.");
    }
}
