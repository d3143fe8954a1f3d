//! Decides which blocks of a Markdown or plain list are tasks, criteria, descriptions or none of these.

use std::collections::HashMap;

use super::blocks::{Block, BlockKind, parse_blocks};
use super::{Entry, ParsedList, TaskListError, TaskListFormat, dependencies};
use crate::Criterion;
use crate::outline::split_label;
use crate::phrase_set::PhraseSet;
use crate::tokenizer::{TokenKind, contains_arrow, tokenize_flat};

/// Under one of these headings, an item without a checkbox is not a task.
static NOTE_HEADINGS: PhraseSet = PhraseSet::new(
    "notes, notas, context, contexto, background, overview, rules, regras, reglas, guidelines, conventions, constraints,
     dependencies, dependencias, references, referencias, example, examples, exemplos, ejemplos, out of scope, non goals,
     legend, format, links",
);
static DONE_HEADINGS: PhraseSet = PhraseSet::new("done, completed, finished, feit*, concluid*, hech*, terminad*");
static CRITERIA_LABELS: PhraseSet = PhraseSet::new(
    "acceptance, acceptance criteria, criteria, done when, definition of done, success criteria, verify, verification,
     criterios, criterios de aceit*, criterios de acepta*",
);

struct ListReader {
    list: ParsedList,
    has_checkboxes: bool,
    /// Some root is a list item. Otherwise the list has one task a line.
    has_items: bool,
    has_headings: bool,
    indexes_by_label: HashMap<String, usize>,
}

pub(super) fn parse_list(text: &str) -> Result<ParsedList, TaskListError> {
    let blocks = parse_blocks(text);
    let mut reader = ListReader {
        list: ParsedList { format: detect_format(&blocks), entries: Vec::new(), other_lines: Vec::new() },
        has_checkboxes: blocks.iter().any(|block| block.contains(&Block::is_checkbox) && !has_check_below(block)),
        has_items: blocks.iter().any(Block::is_list_item),
        has_headings: blocks.iter().any(is_heading),
        indexes_by_label: HashMap::new(),
    };
    reader.has_checkboxes |= blocks.iter().any(Block::is_checkbox);
    if reader.list.format == TaskListFormat::Headings {
        reader.read_task_headings(&blocks);
    } else {
        blocks.chunk_by(|_, next| !is_heading(next)).for_each(|section| reader.read_section(section));
    }
    if !reader.list.entries.is_empty() {
        Ok(reader.list)
    } else if blocks.iter().any(|block| block.kind == BlockKind::Table) {
        Err(TaskListError::UnsupportedFormat { name: "Markdown table".to_owned() })
    } else {
        Err(TaskListError::Empty)
    }
}

fn is_heading(block: &Block) -> bool {
    matches!(block.kind, BlockKind::Heading(_))
}

fn detect_format(blocks: &[Block]) -> TaskListFormat {
    let has_checkbox = |is_label: fn(&str) -> bool| {
        let matches =
            |block: &Block| block.is_checkbox() && parse_label(&block.text).is_some_and(|label| is_label(&label));
        blocks.iter().any(|block| block.contains(&matches))
    };
    if has_checkbox(is_task_id) {
        TaskListFormat::SpecKit
    } else if has_checkbox(|label| label.starts_with(|character: char| character.is_ascii_digit())) {
        TaskListFormat::Numbered
    } else if blocks.iter().any(|block| parse_heading_label(block).is_some()) {
        TaskListFormat::Headings
    } else {
        TaskListFormat::Plain
    }
}

/// Whether the lowercase `label` is like `t001`, `t012a` or `t1.2`.
fn is_task_id(label: &str) -> bool {
    label.strip_prefix('t').is_some_and(|rest| rest.starts_with(|character: char| character.is_ascii_digit()))
}

/// Returns the leading id of `text` in lowercase: `T001`, `[T001]`, `US-002:`, `2.` or `2.1`.
fn parse_label(text: &str) -> Option<String> {
    let word = text.split_whitespace().next()?;
    let label = word.trim_matches(['[', ']', ':', '.', '`', ')']).to_lowercase();
    let is_number = |text: &str| text.split('.').all(|part| part.parse::<u32>().is_ok());
    let is_ticket = label.split_once('-').is_some_and(|(prefix, number)| {
        word.contains(&prefix.to_uppercase()) && prefix.chars().all(char::is_alphabetic) && is_number(number)
    });
    // A bare number starts a sentence, as in "404 page".
    let is_outline_number = is_number(&label) && word.contains(['.', ')']);
    (is_task_id(&label) || is_ticket || is_outline_number).then_some(label)
}

/// Returns the id of a heading such as `T001: …` or `Task 3: …`. A bare number is that of a section.
fn parse_heading_label(block: &Block) -> Option<String> {
    static TASK_NOUNS: PhraseSet = PhraseSet::new("task, story, tarefa, tarea");
    if !is_heading(block) {
        return None;
    }
    let (first_word, rest) = block.text.split_once(' ')?;
    if TASK_NOUNS.contains_word(&first_word.to_lowercase()) {
        return parse_label(&rest.replacen(' ', ". ", 1)).or_else(|| parse_label(&format!("{rest}.")));
    }
    parse_label(&block.text).filter(|label| label.starts_with(char::is_alphabetic))
}

/// Whether `text` is a criterion that a command decides.
fn has_check(text: &str) -> bool {
    contains_arrow(text) && {
        let criterion = Criterion::parse_text(text, None);
        criterion.checks.first().is_some_and(|check| check.expect.is_first_clause_parsed())
    }
}

fn has_check_below(block: &Block) -> bool {
    block.children.iter().any(|child| has_check(&child.text))
}

fn is_exactly(text: &str, phrases: &PhraseSet) -> bool {
    let mut tokens = tokenize_flat(text);
    tokens.retain(|token| token.kind == TokenKind::Word);
    phrases.matches_exactly(&tokens)
}

impl ListReader {
    /// `section` is a heading, if there is one, with the blocks before the next heading.
    fn read_section(&mut self, section: &[Block]) {
        let heading = section.first().filter(|block| is_heading(block));
        let heading_text = heading.map_or("", |block| &block.text);
        let is_notes = NOTE_HEADINGS.match_prefix(&tokenize_flat(heading_text)).is_some();
        let is_done = is_exactly(heading_text, &DONE_HEADINGS);
        let is_labelled = |block: &Block| block.is_checkbox() && parse_label(&block.text).is_some();
        // Spec Kit ends with checklists that review the file itself.
        let is_checklist = self.list.format == TaskListFormat::SpecKit
            && heading.is_some()
            && !section.iter().any(|block| block.contains(&is_labelled));
        let is_same_group =
            |left: &Block, right: &Block| right.is_adjacent && left.is_list_item() == right.is_list_item();
        for group in section[usize::from(heading.is_some())..].chunk_by(is_same_group) {
            let ends_sentence = group.iter().any(|block| block.text.ends_with(['.', ':']));
            let has_checkbox = group.iter().any(Block::is_checkbox);
            for block in group {
                let is_task = match block.kind {
                    _ if is_checklist => false,
                    BlockKind::Checkbox { .. } => true,
                    BlockKind::Item | BlockKind::Text if is_notes || self.list.format != TaskListFormat::Plain => false,
                    BlockKind::Item | BlockKind::Text if has_check_below(block) => true,
                    BlockKind::Item if self.has_checkboxes => has_checkbox && !block.contains(&Block::is_checkbox),
                    BlockKind::Item => true,
                    BlockKind::Text if block.text.ends_with(':') || self.has_items || self.has_checkboxes => false,
                    BlockKind::Text => !(self.has_headings && ends_sentence),
                    _ => false,
                };
                if is_task {
                    self.read_task(block, None, is_done && !block.is_checkbox());
                } else {
                    self.read_other_block(block, !is_checklist && !is_notes);
                }
            }
        }
    }

    /// Reads the tasks that are nested in a block that is no task itself, such as `Phase 1:`.
    fn read_other_block(&mut self, block: &Block, may_enclose_tasks: bool) {
        self.list.other_lines.extend(block.text.lines().next().map(str::to_owned));
        for child in &block.children {
            let is_listed = !self.has_checkboxes && !self.has_items && block.text.ends_with(':');
            if may_enclose_tasks && (child.is_checkbox() || is_listed) {
                self.read_task(child, None, false);
            } else {
                self.read_other_block(child, may_enclose_tasks);
            }
        }
    }

    fn read_task_headings(&mut self, blocks: &[Block]) {
        let mut rest = blocks;
        while let Some((block, after)) = rest.split_first() {
            rest = after;
            let (Some(label), BlockKind::Heading(level)) = (parse_heading_label(block), block.kind) else {
                if !is_heading(block) {
                    self.read_other_block(block, false);
                }
                continue;
            };
            let ends_task = |next: &Block| {
                matches!(next.kind, BlockKind::Heading(next_level) if next_level <= level)
                    || parse_heading_label(next).is_some()
            };
            let body;
            (body, rest) = after.split_at(after.iter().position(ends_task).unwrap_or(after.len()));
            let is_unchecked = |block: &Block| block.kind == BlockKind::Checkbox { is_checked: false };
            let has_block = |predicate: &dyn Fn(&Block) -> bool| body.iter().any(|block| block.contains(&predicate));
            let is_done = block.text.contains('✅') || has_block(&Block::is_checkbox) && !has_block(&is_unchecked);
            let index =
                self.add_entry(Entry { label: Some(label), title: block.text.clone(), is_done, ..Entry::default() });
            self.read_details(index, body, false, 0);
        }
    }

    fn read_task(&mut self, block: &Block, parent: Option<usize>, is_done: bool) {
        let is_plain = self.list.format == TaskListFormat::Plain;
        let is_wrapped = |line: &&Block| {
            line.kind == BlockKind::Text
                && line.is_adjacent
                && line.children.is_empty()
                && block.is_list_item()
                && !has_check(&line.text)
                && split_label(&line.text).is_none()
        };
        let wrapped_count = block.children.iter().take_while(is_wrapped).count();
        let (wrapped_lines, details) = block.children.split_at(wrapped_count);
        let title_parts: Vec<_> = [block].into_iter().chain(wrapped_lines).map(|line| line.text.as_str()).collect();
        let title = title_parts.join(" ");
        let label = parse_label(&title).or(block.ordinal.map(|number| number.to_string()));
        let numbered_parent = label.as_ref().and_then(|label| self.indexes_by_label.get(label.rsplit_once('.')?.0));
        let is_struck_out = title.starts_with("~~") && title.ends_with("~~");
        let index = self.add_entry(Entry {
            parent: parent.or(numbered_parent.copied()),
            is_done: is_done || is_struck_out || block.kind == BlockKind::Checkbox { is_checked: true },
            criteria: Vec::from_iter(has_check(&title).then(|| title.clone())),
            label,
            title,
            ..Entry::default()
        });
        self.read_details(index, details, is_plain, 0);
    }

    fn add_entry(&mut self, mut entry: Entry) -> usize {
        let index = self.list.entries.len();
        entry.prerequisites.extend(dependencies::find_inline_prerequisites(&entry.title));
        self.indexes_by_label.extend(entry.label.clone().map(|label| (label, index)));
        self.list.entries.push(entry);
        index
    }

    /// Adds `blocks` to the entry at `index`. With `are_criteria`, plain lines are criteria and not a description.
    fn read_details(&mut self, index: usize, blocks: &[Block], are_criteria: bool, depth: usize) {
        let mut follows_criteria_label = false;
        for block in blocks {
            let (name, value) = split_label(&block.text).unwrap_or((&block.text, ""));
            let is_verbatim = matches!(block.kind, BlockKind::Verbatim | BlockKind::Table);
            follows_criteria_label &= block.is_list_item();
            let is_criterion = are_criteria || follows_criteria_label;
            let is_subtask = block.is_checkbox()
                && self.list.format != TaskListFormat::Headings
                && !follows_criteria_label
                && (parse_label(&block.text).is_some() || has_check_below(block));
            if is_subtask {
                self.read_task(block, Some(index), false);
                continue;
            }
            let entry = &mut self.list.entries[index];
            let mut are_children_criteria = is_criterion;
            if is_verbatim {
                entry.description.push(block.text.clone());
            } else if let Some(prerequisites) = dependencies::parse_prerequisite_line(&block.text) {
                entry.prerequisites.push(prerequisites.to_owned());
            } else if is_exactly(name, &CRITERIA_LABELS) {
                entry.criteria.extend((!value.is_empty()).then(|| value.to_owned()));
                follows_criteria_label = value.is_empty() && block.children.is_empty();
                are_children_criteria = true;
            } else if block.kind == (BlockKind::Checkbox { is_checked: true }) && !has_check(&block.text) {
                entry.description.push(format!("Already done: {}", block.text));
            } else if is_criterion || block.is_checkbox() || has_check(&block.text) {
                entry.criteria.push(block.text.clone());
            } else {
                let marker = if block.is_list_item() { "- " } else { "" };
                entry.description.push(format!("{}{marker}{}", "  ".repeat(depth), block.text));
            }
            self.read_details(index, &block.children, are_children_criteria, depth + 1);
        }
    }
}
