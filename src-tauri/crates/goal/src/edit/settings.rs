//! Writes a goal's agent and caps, leaving the wording of every unchanged part as it is.

use longrun_text::{Lang, msg};

use super::GoalForm;
use super::phrases::format_caps;
use super::writer::Writer;
use crate::GoalCaps;
use crate::caps::list_part_ranges;
use crate::outline::{Entry, LineRole, Setting};
use crate::tokenizer::{Token, TokenKind, tokenize_flat};

const PART_SEPARATOR: &str = " · ";

impl<'a> Writer<'a> {
    /// Writes the agent and the caps, which may share a line.
    pub(super) fn write_settings(&mut self, before: &GoalForm, after: &GoalForm) {
        if (&before.agent, &before.caps) == (&after.agent, &after.caps) {
            return;
        }
        let is_agent_changed = before.agent != after.agent;
        let agent = after.agent.as_deref().unwrap_or_default();
        let list_values = |entry: &'a Entry| {
            entry.list_settings().into_iter().map(|(setting, range)| (setting, &entry.line.text[range]))
        };
        let values: Vec<_> = self.outline.iter().flat_map(list_values).collect();
        let mut listed_caps = GoalCaps::default();
        values
            .iter()
            .filter(|(setting, _)| *setting == Setting::Caps)
            .for_each(|(_, text)| drop(listed_caps.parse_line(text)));
        let mut new_caps = after.caps.select(&listed_caps, false);
        // A stall count may come from a gate.
        new_caps.stall = new_caps.stall.filter(|_| after.caps.stall != before.caps.stall);
        let mut new_parts = format_caps(self.lang, &new_caps);

        for entry in self.outline {
            let mut text = entry.line.text.clone();
            for (setting, range) in entry.list_settings().into_iter().rev() {
                let old_value = &entry.line.text[range.clone()];
                let mut parts = match setting {
                    Setting::Agent if is_agent_changed => vec![replace_agent_name(old_value.trim(), agent)],
                    Setting::Caps => vec![update_caps(self.lang, old_value.trim(), &before.caps, &after.caps)],
                    _ => continue,
                };
                if setting == Setting::Caps && matches!(entry.role, LineRole::Field(_)) {
                    parts.append(&mut new_parts);
                }
                parts.retain(|part| !part.is_empty());
                let value = parts.join(PART_SEPARATOR);
                if value != old_value.trim() {
                    let padding = &old_value[old_value.trim_end().len()..];
                    text.replace_range(range, &format!(" {value}{padding}"));
                }
            }
            match text.trim() {
                text if text == entry.line.text => {}
                "" => self.document.remove(entry.line),
                text => self.replace_text(entry.line, text),
            }
        }
        if is_agent_changed && values.iter().all(|(setting, _)| *setting != Setting::Agent) {
            self.add_field(msg!("goal-write-agent"), agent);
        }
        self.add_field(msg!("goal-write-caps"), &new_parts.join(PART_SEPARATOR));
    }
}

/// Replaces the name at the start of `value`, keeping the remark or the other parts that follow it.
fn replace_agent_name(value: &str, agent: &str) -> String {
    let name = value.split(['(', ',', '·', ';']).next().unwrap_or_default().trim_end();
    format!("{agent}{}", &value[name.len()..])
}

/// Returns `line` with each cap that it has set to its value in `caps`, or removed if `caps` lacks it.
fn update_caps(lang: Lang, line: &str, before: &GoalCaps, caps: &GoalCaps) -> String {
    let ranges = list_part_ranges(line);
    let (Some(first), Some(last)) = (ranges.first(), ranges.last()) else { return line.to_owned() };
    let mut edited = String::new();
    for (index, range) in ranges.iter().enumerate() {
        let part = &line[range.clone()];
        let part_caps = GoalCaps::from_line(part);
        let expected = caps.select(&part_caps, true);
        let is_unchanged = expected == before.select(&part_caps, true);
        let part = if is_unchanged { part.to_owned() } else { update_part(lang, part, &expected) };
        if !part.is_empty() && !edited.is_empty() {
            edited.push_str(&line[ranges[index - 1].end..range.start]);
        }
        edited.push_str(&part);
    }
    [&line[..first.start], &edited, &line[last.end..]].concat()
}

/// Replaces one number of `part`, with its unit if necessary. If that cannot give `expected`, formats the part anew.
fn update_part(lang: Lang, part: &str, expected: &GoalCaps) -> String {
    let formatted = format_caps(lang, expected).join(PART_SEPARATOR);
    let [old_tokens, new_tokens] = [part, &formatted].map(tokenize_flat);
    let starts_with_number = |tokens: &&[Token]| tokens[0].kind == TokenKind::Number;
    // A value is a number, a number and its unit, or a time such as `07:00`.
    for token_count in 1..=3 {
        for old in old_tokens.windows(token_count).filter(starts_with_number) {
            for new in new_tokens.windows(token_count).filter(starts_with_number) {
                let value = &formatted[new[0].span.start..new[token_count - 1].span.end];
                let candidate = [&part[..old[0].span.start], value, &part[old[token_count - 1].span.end..]].concat();
                if GoalCaps::from_line(&candidate) == *expected {
                    return candidate;
                }
            }
        }
    }
    formatted
}
