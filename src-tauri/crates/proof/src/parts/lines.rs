//! Compares and restores named groups of lines: INI sections, `key=value` settings and Makefile rules.

use std::ops::Range;

use longrun_toolchain::tasks::{DEFAULT_GOAL, Makefile};

use longrun_syntax::apply_edits;

/// Returns the byte ranges of the lines of `text` that belong to the group `name`.
type LineFinder = fn(name: &str, text: &str) -> Vec<Range<usize>>;

pub fn find_section(name: &str, text: &str) -> Vec<Range<usize>> {
    select_lines(text, |line, is_in_section| {
        line.strip_prefix('[').map_or(is_in_section, |header| header.split(']').next().map(str::trim) == Some(name))
    })
}

pub fn find_setting(name: &str, text: &str) -> Vec<Range<usize>> {
    select_lines(text, |line, _| line.split('=').next().is_some_and(|key| key.trim().replace('_', "-") == name))
}

pub fn find_rule(name: &str, text: &str) -> Vec<Range<usize>> {
    Makefile::parse(text).get_line_ranges(name).to_vec()
}

/// `predicate` receives a line, and its own result for the previous line. Blank and comment lines are omitted.
fn select_lines(text: &str, predicate: impl Fn(&str, bool) -> bool) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    let mut offset = 0;
    let mut is_selected = false;
    for line in text.split_inclusive('\n') {
        is_selected = predicate(line, is_selected);
        if is_selected && !line.trim().is_empty() && !line.trim_start().starts_with(['#', ';']) {
            ranges.push(offset..offset + line.len());
        }
        offset += line.len();
    }
    ranges
}

pub fn find_changes(names: &[String], find_ranges: LineFinder, sealed: &str, current: &str) -> Vec<String> {
    let get_lines = |name: &str, text: &str| -> Vec<String> {
        find_ranges(name, text).into_iter().map(|range| text[range].trim_end().to_owned()).collect()
    };
    names.iter().filter(|name| get_lines(name, sealed) != get_lines(name, current)).cloned().collect()
}

/// Returns the `names` whose rule differs. `DEFAULT_GOAL` differs if `make` with no operand would build another target.
pub fn find_changed_recipes(names: &[String], sealed: &str, current: &str) -> Vec<String> {
    let get_default_goal = |text| Makefile::parse(text).get_default_goal();
    let has_new_default =
        |name: &&String| *name == DEFAULT_GOAL && get_default_goal(sealed) != get_default_goal(current);
    names.iter().filter(has_new_default).cloned().chain(find_changes(names, find_rule, sealed, current)).collect()
}

pub fn restore_lines(names: &[String], find_ranges: LineFinder, sealed: &str, current: &str) -> String {
    names.iter().fold(current.to_owned(), |text, name| {
        let sealed_lines: String = find_ranges(name, sealed)
            .into_iter()
            .flat_map(|range| [sealed[range].trim_end_matches(['\r', '\n']), "\n"])
            .collect();
        let mut edits: Vec<_> = find_ranges(name, &text).into_iter().map(|range| (range, String::new())).collect();
        match edits.first_mut() {
            Some((_, replacement)) => *replacement = sealed_lines,
            None => edits.push((text.len()..text.len(), format!("\n{sealed_lines}"))),
        }
        apply_edits(&text, edits)
    })
}
