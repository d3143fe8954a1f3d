//! Separates model calls that share a response id, which some gateways return for every call.
//!
//! Entries with one id are normally one call: its content blocks, and their copies in forks. An id counts as reused only
//! if two of its entries cannot be the same call.

use rustc_hash::FxHashMap;

use super::entries::{Entry, EntryKind};

/// Calls `visit` once per event in `entries`, which share a key, with the entries of that event.
pub fn for_each_event(entries: &mut [Entry], mut visit: impl FnMut(&mut [Entry])) {
    if entries.len() == 1 || !matches!(entries[0].kind, EntryKind::Call(_)) {
        return visit(entries);
    }
    entries.sort_unstable_by_key(|entry| (entry.log, entry.line));
    if !entries.windows(2).any(|pair| are_different_calls(&pair[0], &pair[1])) {
        return visit(entries);
    }
    // Each call is now identified by the key of its first record, which its copies share.
    let mut calls_by_record = FxHashMap::default();
    let mut previous_entry: Option<Entry> = None;
    for entry in entries.iter_mut() {
        let continued_entry =
            previous_entry.filter(|previous| previous.log == entry.log && !are_different_calls(previous, entry));
        let call_key = continued_entry.map_or(entry.record_key, |previous| previous.key);
        entry.key = *calls_by_record.entry(entry.record_key).or_insert(call_key);
        previous_entry = Some(*entry);
    }
    entries.sort_unstable_by_key(|entry| entry.key);
    entries.chunk_by_mut(|left, right| left.key == right.key).for_each(visit);
}

fn are_different_calls(left: &Entry, right: &Entry) -> bool {
    let is_same_log = left.log == right.log;
    let has_request_keys = left.request_key != 0 && right.request_key != 0;
    // The first content blocks of a streamed response can report no input.
    let [left_input, right_input] = [left, right].map(|entry| entry.to_usage().get_total_input());
    let has_different_input = left_input != right_input && left_input.min(right_input) > 0;
    if left.record_key == right.record_key {
        false
    } else if is_same_log && !left.is_sidechain && !right.is_sidechain {
        left.turn != right.turn
            || if has_request_keys { left.request_key != right.request_key } else { has_different_input }
    } else {
        has_different_input && !(has_request_keys && left.request_key == right.request_key)
    }
}
