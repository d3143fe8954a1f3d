//! Finds the prerequisites that a task list states, and resolves them to task numbers.

use std::collections::{BTreeSet, HashMap};

use super::{Entry, ParsedList, SkipReason, SkippedLine, TaskListError};
use crate::outline::split_label;
use crate::phrase_set::PhraseSet;
use crate::task::DEPENDS;
use crate::tokenizer::{TokenKind, fold_text, tokenize, tokenize_flat};

/// `A blocks B`.
static PRECEDES: PhraseSet = PhraseSet::new("blocks, block, before, antes, bloqueia, bloquea");
/// `B depends on A`.
static FOLLOWS: PhraseSet =
    PhraseSet::new("depends, depend, blocked by, after, requires, needs, depende, dependem, dependen");
static NO_PREREQUISITE: PhraseSet = PhraseSet::new("none, no, n, nothing, nenhum*, ningun*");

/// Returns the value of a line such as `Depends on: T001, T002`.
pub(super) fn parse_prerequisite_line(line: &str) -> Option<&str> {
    let (name, value) = split_label(line.trim_matches(['_', '*']))?;
    DEPENDS.matches_exactly(&tokenize_flat(name)).then_some(value)
}

/// Returns the references of a remark in `title`, such as `(depends on T012, T013)`.
pub(super) fn find_inline_prerequisites(title: &str) -> Option<String> {
    let mut remarks = tokenize(title).into_iter().filter(|token| token.kind == TokenKind::Parenthetical);
    remarks.find_map(|remark| {
        let tokens = tokenize_flat(remark.text);
        let references = &remark.text[tokens[DEPENDS.find(&tokens)?.end - 1].span.end..];
        references.contains(|character: char| character.is_ascii_digit()).then(|| references.trim().to_owned())
    })
}

struct Resolver<'a> {
    entries: &'a [Entry],
    indexes_by_label: HashMap<&'a str, usize>,
    indexes_by_title: HashMap<String, usize>,
}

impl Resolver<'_> {
    /// Returns the entries that `text` names by title, by label or by a range such as `T004-T007`.
    fn find_entries(&self, text: &str) -> Vec<usize> {
        if let Some(&index) = self.indexes_by_title.get(&fold_text(text.trim())) {
            return vec![index];
        }
        let text = text.to_lowercase().replace(['–', '—'], "-").replace(" through ", "-").replace(" to ", "-");
        let find_label = |label: &str| self.indexes_by_label.get(label.trim_matches('.')).copied();
        let find_range = |word: &str| {
            let find_bounds = |(offset, _)| Some(find_label(&word[..offset])?..=find_label(&word[offset + 1..])?);
            find_label(word).map(|index| index..=index).or_else(|| word.match_indices('-').find_map(find_bounds))
        };
        let words = text.split(|character: char| !character.is_alphanumeric() && !".-_".contains(character));
        words.filter_map(find_range).flatten().collect()
    }

    /// Returns the pairs of prerequisites and dependents in a sentence such as `T008 blocks T009, T015`.
    fn parse_statement(&self, sentence: &str) -> Option<(Vec<usize>, Vec<usize>)> {
        let tokens = tokenize_flat(sentence);
        let find_verb = |start: usize| {
            (start..tokens.len())
                .find(|&index| [&PRECEDES, &FOLLOWS].iter().any(|verbs| verbs.match_prefix(&tokens[index..]).is_some()))
        };
        let verb_index = find_verb(0).filter(|&index| find_verb(index + 1).is_none())?;
        let (subject, object) = sentence.split_at(tokens[verb_index].span.start);
        let subjects = self.find_entries(subject);
        let objects = self.find_entries(object);
        Some(if FOLLOWS.match_prefix(&tokens[verb_index..]).is_some() {
            (objects, subjects)
        } else {
            (subjects, objects)
        })
    }

    fn is_within(&self, index: usize, ancestor: usize) -> bool {
        std::iter::successors(Some(index), |&index| self.entries[index].parent).any(|index| index == ancestor)
    }
}

/// Returns, for each entry of `list`, the numbers of the tasks that must be done before it.
///
/// `numbers` has the task number of each entry that is or will be in the queue. A prerequisite that names nothing is
/// added to `skipped`.
pub(super) fn resolve_dependencies(
    list: &ParsedList,
    numbers: &[Option<u32>],
    existing_tasks: &[(u32, &str)],
    skipped: &mut Vec<SkippedLine>,
) -> Result<Vec<BTreeSet<u32>>, TaskListError> {
    let entries = &list.entries;
    let resolver = Resolver {
        entries,
        indexes_by_label: (0..)
            .zip(entries)
            .filter_map(|(index, entry)| Some((entry.label.as_deref()?, index)))
            .collect(),
        indexes_by_title: (0..).zip(entries).map(|(index, entry)| (fold_text(&entry.title), index)).collect(),
    };
    let queue_numbers: BTreeSet<u32> =
        existing_tasks.iter().map(|&(number, _)| number).chain(numbers.iter().flatten().copied()).collect();
    let mut children = vec![Vec::new(); entries.len()];
    let mut prerequisites = vec![BTreeSet::new(); entries.len()];
    let mut dependencies = vec![BTreeSet::new(); entries.len()];
    for (index, entry) in entries.iter().enumerate() {
        if let Some(parent) = entry.parent {
            children[parent].push(index);
            prerequisites[index] = prerequisites[parent].clone();
        }
        for text in &entry.prerequisites {
            let named_entries = resolver.find_entries(text);
            // A list without labels can only refer to the numbers of the queue.
            let named_numbers = text
                .split(|character: char| !character.is_ascii_digit())
                .filter_map(|digits| digits.parse().ok())
                .filter(|number| named_entries.is_empty() && entry.label.is_none() && queue_numbers.contains(number));
            let named_numbers: Vec<u32> = named_numbers.collect();
            let is_none =
                !text.contains(char::is_alphanumeric) || NO_PREREQUISITE.match_prefix(&tokenize_flat(text)).is_some();
            if named_entries.is_empty() && named_numbers.is_empty() && !is_none && !entry.is_done {
                skipped.push(SkippedLine {
                    text: format!("{}: {text}", entry.title),
                    reason: SkipReason::UnknownDependency,
                });
            }
            dependencies[index].extend(named_numbers);
            prerequisites[index].extend(named_entries);
        }
    }
    let sentences = list.other_lines.iter().flat_map(|line| line.split(';')).flat_map(|line| line.split(". "));
    for (earlier, later) in sentences.filter_map(|sentence| resolver.parse_statement(sentence)) {
        // Prose is easily misread, so it never changes the order of the list.
        for index in later {
            prerequisites[index].extend(earlier.iter().filter(|&&prerequisite| prerequisite < index));
        }
    }
    for (index, entry) in entries.iter().enumerate() {
        let mut pending: Vec<usize> =
            prerequisites[index].iter().copied().filter(|&other| !resolver.is_within(index, other)).collect();
        // The criteria of a task with subtasks can pass only after those.
        pending.extend(children[index].iter().filter(|_| !entry.criteria.is_empty()));
        while let Some(other) = pending.pop() {
            dependencies[index].extend(numbers[other]);
            pending.extend(&children[other]);
        }
    }
    match find_cycle(numbers, &dependencies) {
        Some(index) => Err(TaskListError::DependencyCycle { title: entries[index].title.clone() }),
        None => Ok(dependencies),
    }
}

/// Returns the index of an entry that can never start, because its prerequisites form a cycle.
fn find_cycle(numbers: &[Option<u32>], dependencies: &[BTreeSet<u32>]) -> Option<usize> {
    let mut waiting: Vec<(usize, u32)> =
        (0..).zip(numbers).filter_map(|(index, number)| Some((index, (*number)?))).collect();
    let mut waiting_numbers: BTreeSet<u32> = waiting.iter().map(|&(_, number)| number).collect();
    loop {
        let old_count = waiting.len();
        waiting.retain(|(index, number)| {
            !(dependencies[*index].is_disjoint(&waiting_numbers) && waiting_numbers.remove(number))
        });
        if waiting.len() == old_count {
            return waiting.first().map(|&(index, _)| index);
        }
    }
}
