//! [`DeltaCache`] answers most comparisons of recent snapshots without starting git.
//!
//! A cycle compares its snapshot with several earlier ones. A tree never changes, so the deltas from A to C are those
//! from A to B followed by those from B to C.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Mutex, PoisonError};

use crate::changes::Delta;
use crate::paths::encode_path;

/// A cycle adds about five entries, and uses those of the previous cycle.
const MAX_ENTRY_COUNT: usize = 12;
/// Bounds the memory of an entry.
const MAX_DELTA_COUNT: usize = 2000;
/// Bounds the search, because trees can repeat.
const MAX_CHAIN_LENGTH: usize = 3;

struct Entry {
    from: String,
    to: String,
    deltas: Vec<Delta>,
}

/// The most recent entry is last.
#[derive(Default)]
pub(crate) struct DeltaCache(Mutex<VecDeque<Entry>>);

impl DeltaCache {
    /// `from` and `to` are object ids, and `deltas` are all of their differences.
    pub fn insert_deltas(&self, from: &str, to: &str, deltas: &[Delta]) {
        if from != to && deltas.len() <= MAX_DELTA_COUNT {
            let mut entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            entries.retain(|entry| entry.from != from || entry.to != to);
            if entries.len() == MAX_ENTRY_COUNT {
                entries.pop_front();
            }
            entries.push_back(Entry { from: from.to_owned(), to: to.to_owned(), deltas: deltas.to_vec() });
        }
    }

    /// Returns the deltas in the order of `git diff-tree`, or `None` if no chain of entries leads from `from` to `to`.
    pub fn find_deltas(&self, from: &str, to: &str) -> Option<Vec<Delta>> {
        let entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut deltas_by_path: BTreeMap<_, Delta> = BTreeMap::new();
        for delta in find_chain(&entries, from, to, MAX_CHAIN_LENGTH)?.into_iter().flat_map(|entry| &entry.deltas) {
            let combined = deltas_by_path.entry(encode_path(&delta.path)).or_insert_with(|| delta.clone());
            combined.mode = delta.mode;
            combined.blob.clone_from(&delta.blob);
        }
        Some(deltas_by_path.into_values().filter(Delta::is_change).collect())
    }
}

fn find_chain<'a>(entries: &'a VecDeque<Entry>, from: &str, to: &str, max_length: usize) -> Option<Vec<&'a Entry>> {
    if from == to {
        return Some(Vec::new());
    }
    let max_prefix_length = max_length.checked_sub(1)?;
    entries.iter().rev().filter(|entry| entry.to == to).find_map(|last_entry| {
        let mut chain = find_chain(entries, from, &last_entry.from, max_prefix_length)?;
        chain.push(last_entry);
        Some(chain)
    })
}
