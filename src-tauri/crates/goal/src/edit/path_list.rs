//! Adds and removes the paths that a line lists, leaving its other words, options and remarks as they are.
//!
//! Each step tries the usual ways to write a list, and keeps the first that parses as intended.

use std::collections::BTreeSet;

use longrun_text::{Lang, format_code_span, msg};

use super::phrases::quote_pathspec;
use crate::PathRules;

const WORD_SEPARATORS: [&str; 6] = [", and ", ", ", " and ", " or ", " e ", " y "];
const EXCEPTION_PREFIXES: [&str; 4] = [", except ", " except ", ", exceto ", ", excepto "];

/// A path, and whether it is an exception.
type Item = (String, bool);

fn list_items(rules: &PathRules) -> Vec<Item> {
    let paths = rules.paths().iter().map(|path| (path.clone(), false));
    paths.chain(rules.exceptions().iter().map(|path| (path.clone(), true))).collect()
}

/// Returns `text` edited so that `parse` gives `expected`, or `None` if no such edit was found.
pub(super) fn update_paths(
    lang: Lang,
    text: &str,
    expected: &PathRules,
    parse: fn(&str) -> PathRules,
) -> Option<String> {
    let old_items = list_items(&parse(text));
    let new_items = list_items(expected);
    let mut items = BTreeSet::from_iter(old_items.clone());
    let mut text = text.to_owned();
    let select_candidate = |candidates: Vec<String>, items: &BTreeSet<Item>| {
        candidates.into_iter().find(|candidate| BTreeSet::from_iter(list_items(&parse(candidate))) == *items)
    };
    // Additions come first, so that the list always has a path to insert after.
    for item in new_items.iter().filter(|item| !old_items.contains(item)) {
        items.insert(item.clone());
        text = select_candidate(list_insertions(lang, &text, &list_items(&parse(&text)), item), &items)?;
    }
    for item in old_items.iter().filter(|item| !new_items.contains(item)) {
        items.remove(item);
        text = select_candidate(list_removals(&text, item), &items)?;
    }
    Some(text)
}

/// Lists the ways in which a line can spell `item`, the quoted ones first.
fn list_spellings((path, is_exception): &Item) -> Vec<String> {
    let magic_prefixes: &[&str] = if *is_exception { &[":!", ":^", ":(exclude)", ""] } else { &[""] };
    let pathspecs = magic_prefixes.iter().map(|prefix| format!("{prefix}{path}"));
    pathspecs.flat_map(|spec| [format!("`{spec}`"), format!("'{spec}'"), format!("\"{spec}\""), spec]).collect()
}

fn list_insertions(lang: Lang, text: &str, listed_items: &[Item], (path, is_exception): &Item) -> Vec<String> {
    let pathspec = format!(" {}", quote_pathspec(&format!("{}{path}", if *is_exception { ":!" } else { "" })));
    let code_span = format_code_span(path);
    let exception_clause = format!(", {}", msg!("goal-write-except", paths = &code_span).render(lang));
    let prose_additions = [format!(", {code_span}"), exception_clause];
    let mut candidates = Vec::new();
    for spelling in listed_items.iter().rev().flat_map(list_spellings) {
        let additions = if spelling.starts_with('`') { None } else { Some(&pathspec) };
        for end in text.rmatch_indices(&spelling).map(|(offset, _)| offset + spelling.len()) {
            let additions = additions.into_iter().chain(&prose_additions);
            candidates.extend(additions.map(|addition| [&text[..end], addition, &text[end..]].concat()));
        }
    }
    candidates
}

fn list_removals(text: &str, item: &Item) -> Vec<String> {
    let mut candidates = Vec::new();
    for spelling in list_spellings(item) {
        let with_leading = WORD_SEPARATORS.iter().map(|separator| format!("{separator}{spelling}"));
        let with_trailing = WORD_SEPARATORS.iter().map(|separator| format!("{spelling}{separator}"));
        let with_prefix = EXCEPTION_PREFIXES.iter().chain(&[" "]).map(|prefix| format!("{prefix}{spelling}"));
        for fragment in with_leading.chain(with_trailing).chain(with_prefix) {
            let offsets = text.match_indices(&fragment).map(|(offset, _)| offset);
            candidates.extend(offsets.map(|offset| [&text[..offset], &text[offset + fragment.len()..]].concat()));
        }
    }
    candidates
}
