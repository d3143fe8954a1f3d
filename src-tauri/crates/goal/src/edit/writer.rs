//! Converts the difference between two forms into line edits.

use std::collections::{BTreeMap, HashMap, HashSet};

use longrun_text::{Lang, Message, format_code_span, msg};

use super::path_list::update_paths;
use super::{Document, FormRow, FreezeSource, GoalForm, Sources, phrases};
use crate::criterion::TableRow;
use crate::layout::{Line, LineKind};
use crate::outline::{Entry, Field, LineRole, Section};
use crate::tokenizer::{TokenKind, tokenize};
use crate::{Criterion, Layer, PathRules, constraints};

pub(super) struct Writer<'a> {
    pub(super) document: Document<'a>,
    pub(super) outline: &'a [Entry<'a>],
    pub(super) lang: Lang,
    /// New criteria by layer, buffered so that those of one layer are inserted together.
    criteria: BTreeMap<Layer, Vec<String>>,
    /// The sections to append to the file, as headings with their lines.
    new_sections: Vec<(Message, Vec<String>)>,
}

impl<'a> Writer<'a> {
    pub fn new(original: &'a str, outline: &'a [Entry<'a>], lang: Lang) -> Self {
        Self { document: Document::new(original), outline, lang, criteria: BTreeMap::new(), new_sections: Vec::new() }
    }

    pub fn write(mut self, before: &GoalForm, after: &GoalForm, sources: &Sources) -> String {
        self.write_settings(before, after);
        if before.outcome != after.outcome.trim() {
            self.write_outcome(&after.outcome);
        }
        for row in self.update_rows(&before.criteria, &after.criteria) {
            self.criteria.entry(row.layer).or_default().push(row.to_single_line());
        }
        if (&before.frozen, &before.except) != (&after.frozen, &after.except) {
            self.write_freezes(&sources.freezes, &PathRules::new(&after.frozen).with_exceptions(&after.except));
        }
        self.insert_criteria();
        self.write_checks(before, after);
        self.write_constraints(before, after, sources);
        for row in self.update_rows(&before.gates, &after.gates) {
            self.add_to_section(Section::Gates, msg!("goal-write-gates"), &format!("- {}", row.to_single_line()));
        }
        let end = self.document.get_line_count();
        for (heading, lines) in &self.new_sections {
            let heading_lines = [String::new(), format!("## {}", heading.render(self.lang)), String::new()];
            heading_lines.iter().chain(lines).for_each(|line| self.document.add_after(end, line));
        }
        self.document.to_string()
    }

    fn find_last_entry(&self, predicate: impl Fn(&Entry) -> bool) -> Option<&'a Entry<'a>> {
        self.outline.iter().rfind(|entry| predicate(entry))
    }

    /// Replaces the text of `line`. In a table row, only the cells that differ change.
    pub(super) fn replace_text(&mut self, line: &Line, text: &str) {
        if line.kind != LineKind::TableRow {
            return self.document.set_text(line, text);
        }
        let source = self.document.get_original_line(line.number);
        if text.starts_with('|') {
            // Outside the criteria, a row's text includes its delimiters.
            return self.document.replace(line.number, text);
        }
        let header =
            self.find_last_entry(|entry| entry.line.kind == LineKind::TableHead && entry.line.number < line.number);
        let row = TableRow::parse(header.map(|entry| entry.line.text.as_str()), &line.text);
        self.document.replace(line.number, &row.apply_edit(source, text));
    }

    /// Removes from every freeze what `expected` lacks, and adds the new paths to the first freeze that remains.
    fn write_freezes(&mut self, freezes: &[FreezeSource], expected: &PathRules) {
        let select = |paths: &[String], listed: &[String], is_listed: bool| -> Vec<String> {
            paths.iter().filter(|path| listed.contains(path) == is_listed).cloned().collect()
        };
        let retain_expected = |freeze: &FreezeSource| match select(freeze.rules.paths(), expected.paths(), true) {
            paths if paths.is_empty() => PathRules::default(),
            paths => {
                PathRules::new(paths).with_exceptions(select(freeze.rules.exceptions(), expected.exceptions(), true))
            }
        };
        let mut rules_by_freeze: Vec<PathRules> = freezes.iter().map(retain_expected).collect();
        let mut retained = PathRules::default();
        rules_by_freeze.iter().for_each(|rules| retained.extend(rules));
        let mut unwritten = PathRules::new(select(expected.paths(), retained.paths(), false)).with_exceptions(select(
            expected.exceptions(),
            retained.exceptions(),
            false,
        ));
        let target_index = rules_by_freeze.iter().position(|rules| !rules.is_empty()).unwrap_or(0);
        if let Some(rules) = rules_by_freeze.get_mut(target_index) {
            rules.extend(&std::mem::take(&mut unwritten));
        }
        for (freeze, rules) in freezes.iter().zip(rules_by_freeze).filter(|(freeze, rules)| freeze.rules != *rules) {
            match update_paths(self.lang, &freeze.line.text, &rules, freeze.parse).filter(|_| !rules.is_empty()) {
                Some(text) => self.replace_text(freeze.line, &text),
                None => {
                    self.document.remove(freeze.line);
                    unwritten.extend(&rules);
                }
            }
        }
        if !unwritten.is_empty() {
            self.criteria.entry(Layer::Limit).or_default().push(phrases::format_freeze_check(self.lang, &unwritten));
        }
    }

    /// Updates or removes the rows in `before`, and returns the rows in `after` that need a new line.
    fn update_rows<'r>(&mut self, before: &[FormRow], after: &'r [FormRow]) -> Vec<&'r FormRow> {
        let old: HashMap<_, _> = before.iter().filter_map(|row| Some((row.line?, row))).collect();
        let lines: HashMap<_, _> = self.outline.iter().map(|entry| (entry.line.number, entry.line)).collect();
        let mut retained = HashSet::new();
        let mut new = Vec::new();
        for row in after {
            match row.line.and_then(|number| Some((*old.get(&number)?, *lines.get(&number)?))) {
                Some((old_row, line)) if old_row == row && retained.insert(line.number) => {}
                _ if row.to_single_line().is_empty() => {}
                Some((old_row, line)) if old_row.layer == row.layer && retained.insert(line.number) => {
                    // The layer label may be the only thing that assigns the row to its layer, so it is preserved.
                    let [had_name, has_name] = [old_row, row].map(|row| Criterion::parse("", &row.text).labelled);
                    let name =
                        (had_name && !has_name).then(|| phrases::get_layer_name(row.layer).render(self.lang) + ": ");
                    self.replace_text(line, &(name.unwrap_or_default() + &row.to_single_line()))
                }
                _ => new.push(row),
            }
        }
        old.keys().filter(|number| !retained.contains(number)).for_each(|number| self.document.remove(lines[number]));
        new
    }

    /// Replaces `source` with `text` and its trailing remark, or removes it if `text` is `None`.
    /// Returns `text` if `source` is `None`.
    fn update_field_line(&mut self, source: Option<&Line>, text: Option<String>) -> Option<String> {
        match (source, text) {
            (Some(line), Some(text)) => {
                let remark = tokenize(&line.text).pop().filter(|token| token.kind == TokenKind::Parenthetical);
                let remark = remark.map(|token| format!(" {}", &line.text[token.span]));
                self.replace_text(line, &(text + &remark.unwrap_or_default()));
            }
            (Some(line), None) => self.document.remove(line),
            (None, text) => return text,
        }
        None
    }

    fn add_below(&mut self, entry: &Entry, text: &str) {
        let needs_blank_line = !matches!(entry.role, LineRole::In(_))
            || matches!(entry.line.kind, LineKind::TableRow | LineKind::Fenced(_));
        // The closing fence is on the line after the block's last line.
        let number = self
            .document
            .get_line_count()
            .min(entry.line.last + usize::from(matches!(entry.line.kind, LineKind::Fenced(_))));
        if needs_blank_line && !self.document.has_added_after(number) {
            self.document.add_after(number, "");
        }
        self.document.add_after(number, text);
    }

    pub(super) fn add_to_section(&mut self, section: Section, heading: Message, text: &str) {
        if let Some(entry) =
            self.find_last_entry(|entry| [LineRole::In(section), LineRole::Heading(section)].contains(&entry.role))
        {
            return self.add_below(entry, text);
        }
        match self.new_sections.last_mut().filter(|(last, _)| *last == heading) {
            Some((_, lines)) => lines.push(text.to_owned()),
            None => self.new_sections.push((heading, vec![text.to_owned()])),
        }
    }

    fn insert_criteria(&mut self) {
        let is_listed =
            |entry: &Entry| matches!(entry.role, LineRole::In(Section::Criteria) | LineRole::Group) && !entry.is_manual;
        let mut ungrouped = Vec::new();
        for (layer, rows) in std::mem::take(&mut self.criteria) {
            match self.find_last_entry(|entry| {
                is_listed(entry)
                    && entry.layer == Some(layer)
                    && (entry.role == LineRole::Group || entry.line.kind != LineKind::Text)
            }) {
                Some(entry) => rows.iter().for_each(|row| self.add_below(entry, &format!("- [ ] {row}"))),
                None => ungrouped.extend(rows.into_iter().map(|row| (layer, row))),
            }
        }
        let end = self.find_last_entry(|entry| is_listed(entry) || entry.role == LineRole::Heading(Section::Criteria));
        for (layer, row) in ungrouped {
            let line = format!("- [ ] {}: {row}", phrases::get_layer_name(layer).render(self.lang));
            match end {
                Some(entry) => self.add_below(entry, &line),
                None => self.add_to_section(Section::Criteria, msg!("goal-write-criteria"), &line),
            }
        }
    }

    fn write_field(&mut self, field: Field, name: Message, value: &str) {
        match self.find_last_entry(|entry| entry.role == LineRole::Field(field)) {
            Some(entry) => self.document.set_value(entry.line, value),
            None => self.add_field(name, value),
        }
    }

    /// Adds a field after those under the title, unless `value` is empty.
    pub(super) fn add_field(&mut self, name: Message, value: &str) {
        let header = self.outline.iter().take_while(|entry| matches!(entry.role, LineRole::Title | LineRole::Field(_)));
        if !value.is_empty() {
            let line = format!("- **{}:** {value}", name.render(self.lang));
            self.document.add_after(header.last().map_or(0, |entry| entry.line.last), &line);
        }
    }

    fn write_checks(&mut self, before: &GoalForm, after: &GoalForm) {
        let fields = [
            (Field::Quick, msg!("goal-write-quick"), &before.quick, &after.quick),
            (Field::Full, msg!("goal-write-full"), &before.full, &after.full),
            (Field::Setup, msg!("goal-write-setup"), &before.setup, &after.setup),
        ];
        for (field, name, _, value) in fields.into_iter().filter(|(.., old, new)| old != new) {
            let value = value.replace(['\r', '\n'], " ");
            let is_bare = !value.trim().is_empty() && !value.contains(['`', '→']);
            self.write_field(field, name, &if is_bare { format_code_span(value.trim()) } else { value });
        }
    }

    fn write_constraints(&mut self, before: &GoalForm, after: &GoalForm, sources: &Sources) {
        let lang = self.lang;
        let mut new: Vec<_> = self
            .update_rows(&before.constraints, &after.constraints)
            .into_iter()
            .map(FormRow::to_single_line)
            .collect();
        if before.allowed != after.allowed {
            let paths = phrases::format_paths(&after.allowed);
            let parse = |text: &str| constraints::parse_rules(text).allowed;
            let edited_line = sources
                .allowed
                .filter(|_| !paths.is_empty())
                .and_then(|line| Some((line, update_paths(lang, &line.text, &PathRules::new(&after.allowed), parse)?)));
            match edited_line {
                Some((line, text)) => self.replace_text(line, &text),
                None => new.extend(self.update_field_line(
                    sources.allowed,
                    (!paths.is_empty()).then(|| msg!("goal-write-allowed", paths = paths).render(lang)),
                )),
            }
        }
        if before.new_tests != after.new_tests {
            new.extend(self.update_field_line(
                sources.new_tests,
                after.new_tests.then(|| msg!("goal-write-new-tests").render(lang)),
            ));
        }
        if before.network != after.network {
            let message = after
                .network
                .map(|is_enabled| if is_enabled { msg!("goal-write-network") } else { msg!("goal-write-no-network") });
            new.extend(self.update_field_line(sources.network, message.map(|message| message.render(lang))));
        }
        new.iter().for_each(|line| {
            self.add_to_section(Section::Constraints, msg!("goal-write-constraints"), &format!("- {line}"))
        });
    }
}
