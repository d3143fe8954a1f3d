//! Separates the user's uncommitted lines from the run's change. This module performs no I/O.
//!
//! `git merge-file` reports a conflict for changes on adjacent lines, which would refuse a line that the user appended
//! below a function that the run edited. Here only changes to the same lines conflict.

use std::collections::HashMap;
use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::disk::{EXECUTABLE, FILE, SYMLINK};

/// A file or a symlink as it is in a working tree.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FileContent {
    pub(crate) mode: u32,
    pub bytes: Vec<u8>,
}

/// One version of a path. `None` if the path is absent.
pub(crate) type Version = Option<FileContent>;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum OnConflict {
    Fail,
    KeepOurs,
}

/// Replaces the lines `range` of the base.
#[derive(PartialEq)]
struct Hunk<'a> {
    range: Range<usize>,
    lines: &'a [&'a [u8]],
}

impl FileContent {
    pub fn is_symlink(&self) -> bool {
        self.mode == SYMLINK
    }

    pub(super) fn is_text(&self) -> bool {
        matches!(self.mode, FILE | EXECUTABLE) && !self.bytes.contains(&0)
    }
}

impl Hunk<'_> {
    fn overlaps(&self, other: &Self) -> bool {
        self.range == other.range || (self.range.start < other.range.end && other.range.start < self.range.end)
    }
}

/// Returns the side that differs from `base`, or `None` if the sides differ from it and from each other.
pub(super) fn select_changed_side<'a, T: PartialEq>(base: &T, ours: &'a T, theirs: &'a T) -> Option<&'a T> {
    if ours == base { Some(theirs) } else { (theirs == base || theirs == ours).then_some(ours) }
}

/// Returns `None` for a conflict.
pub(crate) fn merge_versions(
    base: &Version,
    ours: &Version,
    theirs: &Version,
    on_conflict: OnConflict,
) -> Option<Version> {
    if let Some(version) = select_changed_side(base, ours, theirs) {
        return Some(version.clone());
    }
    let (base, ours, theirs) = (base.as_ref()?, ours.as_ref()?, theirs.as_ref()?);
    if !(base.is_text() && ours.is_text() && theirs.is_text()) {
        return None;
    }
    let mode = *select_changed_side(&base.mode, &ours.mode, &theirs.mode)?;
    Some(Some(FileContent { mode, bytes: merge_lines(&base.bytes, &ours.bytes, &theirs.bytes, on_conflict)? }))
}

fn merge_lines(base: &[u8], ours: &[u8], theirs: &[u8], on_conflict: OnConflict) -> Option<Vec<u8>> {
    let [base, ours, theirs] = [base, ours, theirs].map(split_lines);
    let mut hunks = list_hunks(&base, &ours);
    let mut their_hunks = list_hunks(&base, &theirs);
    their_hunks.retain(|hunk| !hunks.contains(hunk));
    let conflict_count =
        their_hunks.extract_if(.., |hunk| hunks.iter().any(|our_hunk| our_hunk.overlaps(hunk))).count();
    if conflict_count > 0 && on_conflict == OnConflict::Fail {
        return None;
    }
    hunks.extend(their_hunks);
    hunks.sort_by_key(|hunk| (hunk.range.start, hunk.range.end));
    let mut lines = Vec::new();
    let mut base_index = 0;
    for hunk in hunks {
        lines.extend_from_slice(&base[base_index..hunk.range.start]);
        lines.extend_from_slice(hunk.lines);
        base_index = hunk.range.end;
    }
    lines.extend_from_slice(&base[base_index..]);
    // A line that was the last on one side may have no terminator, and would absorb the next line.
    lines.iter().rev().skip(1).all(|line| line.ends_with(b"\n")).then(|| lines.concat())
}

fn split_lines(bytes: &[u8]) -> Vec<&[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n').collect()
}

fn list_hunks<'a>(base: &[&'a [u8]], changed: &'a [&'a [u8]]) -> Vec<Hunk<'a>> {
    let mut hunks: Vec<Hunk> = Vec::new();
    let mut base_index = 0;
    let mut changed_index = 0;
    for operation in capture_diff_slices(Algorithm::Myers, base, changed) {
        let (tag, old_range, new_range) = operation.as_tag_tuple();
        let range = base_index..base_index + old_range.len();
        let lines = &changed[changed_index..changed_index + new_range.len()];
        base_index = range.end;
        changed_index += lines.len();
        if tag != DiffTag::Equal {
            hunks.push(Hunk { range, lines });
        }
    }
    hunks
}

/// Whether replacing `current` with `updated` removes a file or a non-blank line that `committed` does not have.
pub(super) fn drops_uncommitted_lines(committed: &Version, current: &Version, updated: &Version) -> bool {
    let Some(current) = current else { return false };
    match updated {
        None if committed.is_none() => return true,
        Some(updated) if updated.bytes.starts_with(&current.bytes) => return false,
        _ => {}
    }
    let committed_counts = count_lines(committed.as_ref());
    let updated_counts = count_lines(updated.as_ref());
    count_lines(Some(current)).into_iter().any(|(line, count)| {
        let get_count = |counts: &HashMap<&[u8], usize>| counts.get(line).copied().unwrap_or(0);
        !line.is_empty() && get_count(&updated_counts) < count.saturating_sub(get_count(&committed_counts))
    })
}

fn count_lines(content: Option<&FileContent>) -> HashMap<&[u8], usize> {
    let mut counts = HashMap::new();
    for line in content.into_iter().flat_map(|content| split_lines(&content.bytes)) {
        *counts.entry(line.trim_ascii()).or_default() += 1;
    }
    counts
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each character of `text` is a line, and `-` is an absent file.
    fn create_version(text: &str) -> Version {
        (text != "-").then(|| FileContent { mode: FILE, bytes: text.bytes().flat_map(|byte| [byte, b'\n']).collect() })
    }

    #[test]
    fn only_changes_to_the_same_lines_conflict() {
        for (base, ours, theirs, expected) in [
            ("abc", "abX", "abcU", Some("abXU")),
            ("abc", "aXc", "Ubc", Some("UXc")),
            ("abc", "aXc", "aUbc", Some("aUXc")),
            ("abcd", "Xbcd", "XbcU", Some("XbcU")),
            ("abc", "aXc", "aUc", None),
            ("abc", "abcX", "abcU", None),
            ("abcd", "ad", "abUcd", None),
            ("abc", "-", "abcU", None),
            ("-", "X", "U", None),
            ("abc", "-", "abc", Some("-")),
        ] {
            let [base, ours, theirs] = [base, ours, theirs].map(create_version);
            assert_eq!(merge_versions(&base, &ours, &theirs, OnConflict::Fail), expected.map(create_version));
        }
    }

    #[test]
    fn a_last_line_without_a_terminator_is_not_joined_to_an_appended_line() {
        assert_eq!(merge_lines(b"a\nb\n", b"a\nX", b"a\nb\nU\n", OnConflict::Fail), None);
    }

    #[test]
    fn dropped_lines_are_detected_only_if_uncommitted() {
        for (committed, current, updated, expected) in [
            ("ab", "ab", "X", false),
            ("ab", "ab", "-", false),
            ("ab", "abU", "XU", false),
            ("ab", "abU", "abX", true),
            ("ab", "abU", "-", true),
            ("-", "U", "UX", false),
            ("-", "", "-", true),
            ("-", "-", "X", false),
        ] {
            let versions = [committed, current, updated].map(create_version);
            assert_eq!(drops_uncommitted_lines(&versions[0], &versions[1], &versions[2]), expected, "{versions:?}");
        }
    }
}
