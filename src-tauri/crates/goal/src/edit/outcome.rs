//! Writes a goal's outcome. Text that would parse as anything else, such as a pasted bug report, becomes a verbatim block.

use longrun_text::msg;

use super::writer::Writer;
use crate::Goal;
use crate::layout::{Line, LineKind, find_fence_delimiter, format_verbatim_block};
use crate::outline::{Field, LineRole, Section};

/// A non-blank line of the outcome.
struct OutcomeLine<'a> {
    text: &'a str,
    starts_paragraph: bool,
}

fn split_lines(outcome: &str) -> Vec<OutcomeLine<'_>> {
    let lines: Vec<_> = outcome.lines().map(str::trim_end).collect();
    let indexed_lines = lines.iter().enumerate().filter(|(_, text)| !text.is_empty());
    indexed_lines
        .map(|(index, text)| OutcomeLine { text, starts_paragraph: index > 0 && lines[index - 1].is_empty() })
        .collect()
}

/// Whether `lines` parse back as the same outcome, and leave the parsing of later lines unaffected.
fn is_plain_text(lines: &[OutcomeLine]) -> bool {
    let text = lines.iter().map(|line| line.text).collect::<Vec<_>>().join("\n");
    let goal = Goal::parse(&format!("## Outcome\n{text}\n<!-- -->\n"));
    goal == Goal { outcome: text, lang: goal.lang, ..Goal::default() }
}

impl Writer<'_> {
    pub(super) fn write_outcome(&mut self, outcome: &str) {
        let outcome = outcome.trim().replace("\r\n", "\n").replace('\r', "\n");
        let new_lines = split_lines(&outcome);
        let outline = self.outline;
        let field = outline.iter().rfind(|entry| entry.role == LineRole::Field(Field::Outcome));
        let old_lines: Vec<&Line> = outline
            .iter()
            .filter(|entry| entry.role == LineRole::In(Section::Outcome) && entry.line.kind != LineKind::Checkbox)
            .map(|entry| entry.line)
            .collect();
        match field {
            Some(field) if old_lines.is_empty() && new_lines.len() <= 1 && is_plain_text(&new_lines) => {
                return self.document.set_value(field.line, &outcome);
            }
            Some(field) => self.document.remove(field.line),
            None => {}
        }
        if !self.update_outcome_lines(&old_lines, &new_lines) {
            self.remove_outcome_lines(&old_lines);
            let lines = match is_plain_text(&new_lines) {
                true => format_plain_lines(&new_lines),
                false => format_verbatim_block(&outcome),
            };
            lines.iter().for_each(|line| self.add_to_section(Section::Outcome, msg!("goal-write-outcome"), line));
        }
    }

    /// Edits only the lines that differ. Returns `false`, without an edit, if the outcome must be written anew.
    fn update_outcome_lines(&mut self, old_lines: &[&Line], new_lines: &[OutcomeLine]) -> bool {
        let is_equal = |(old, new): &(&&Line, &OutcomeLine)| old.text == new.text;
        let start = old_lines.iter().zip(new_lines).take_while(is_equal).count();
        let suffix_length =
            old_lines[start..].iter().rev().zip(new_lines[start..].iter().rev()).take_while(is_equal).count();
        let removed = &old_lines[start..old_lines.len() - suffix_length];
        let inserted = &new_lines[start..new_lines.len() - suffix_length];
        let is_verbatim = old_lines.iter().any(|line| line.kind == LineKind::Verbatim);
        if old_lines.is_empty() || is_verbatim || !is_plain_text(inserted) {
            return false;
        }
        for (index, line) in removed.iter().enumerate() {
            match inserted.get(index) {
                Some(new_line) => self.document.set_text(line, new_line.text),
                None => self.document.remove(line),
            }
        }
        let previous_number =
            old_lines[..start + removed.len()].last().map_or(old_lines[0].number - 1, |line| line.last);
        for line in format_plain_lines(inserted.get(removed.len()..).unwrap_or_default()) {
            self.document.add_after(previous_number, &line);
        }
        true
    }

    fn remove_outcome_lines(&mut self, lines: &[&Line]) {
        for line in lines {
            self.document.remove(line);
            let LineKind::Fenced(opening_number) = line.kind else { continue };
            let is_fence =
                |number: &usize| find_fence_delimiter(self.document.get_original_line(*number).trim()).is_some();
            let closing_number = (line.last + 1..=self.document.get_line_count()).find(is_fence);
            [opening_number]
                .into_iter()
                .chain(closing_number)
                .for_each(|number| self.document.remove_physical_line(number));
        }
    }
}

fn format_plain_lines(lines: &[OutcomeLine]) -> Vec<String> {
    lines
        .iter()
        .flat_map(|line| line.starts_paragraph.then(String::new).into_iter().chain([line.text.to_owned()]))
        .collect()
}
