//! [`EntryStore`] collects one fixed-size [`Entry`] per countable event, and returns them grouped by key.
//!
//! Entries are partitioned into buckets by key, and a full bucket is spilled to a temporary file. Memory use while
//! reading is therefore independent of log size, and only one bucket at a time is sorted.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

use longrun_model::Usage;

use crate::log::{Billing, Origin, Purpose};

const BUCKET_COUNT: usize = 64;
const MAX_BUCKET_ENTRY_COUNT: usize = 4096;
const ENTRY_BYTES: usize = 80;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EntryKind {
    Call(Purpose),
    Prompt,
    ToolOutput,
    Compaction,
    Judgement,
}

const KINDS: [EntryKind; 7] = [
    EntryKind::Call(Purpose::Conversation),
    EntryKind::Call(Purpose::Auxiliary),
    EntryKind::Call(Purpose::Advisor),
    EntryKind::Prompt,
    EntryKind::ToolOutput,
    EntryKind::Compaction,
    EntryKind::Judgement,
];
const ORIGINS: [Origin; 3] = [Origin::Own, Origin::Copied, Origin::Inherited];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Entry {
    pub key: u64,
    /// For a call, the key of its first record.
    pub record_key: u64,
    /// For a call, a hash of its request id, or 0.
    pub request_key: u16,
    /// The number of earlier prompts of the log's main conversation, modulo 256.
    pub turn: u8,
    pub time: i64,
    /// For a call: input, cache read, cache write and output tokens. For a tool output: its byte count, at index 0.
    pub counts: [u64; 4],
    pub billing: Billing,
    pub log: u32,
    pub line: u32,
    /// An index into the log's `models`.
    pub model: u16,
    pub kind: EntryKind,
    pub origin: Origin,
    pub is_sidechain: bool,
}

impl Entry {
    pub fn to_usage(self) -> Usage {
        let [input, cache_read, cache_write, output] = self.counts;
        match self.kind {
            EntryKind::Call(_) => Usage { model_calls: 1, input, cache_read, cache_write, output, compactions: 0 },
            EntryKind::Compaction => Usage { compactions: 1, ..Usage::default() },
            _ => Usage::default(),
        }
    }

    /// Takes the maximum of each count, because the first records of a call can contain placeholder counts.
    pub fn merge_max(&mut self, duplicate: &Self) {
        self.counts = std::array::from_fn(|index| self.counts[index].max(duplicate.counts[index]));
        self.billing.cache_write_1h = self.billing.cache_write_1h.max(duplicate.billing.cache_write_1h);
        self.billing.is_fast |= duplicate.billing.is_fast;
    }

    fn encode(self) -> [u64; ENTRY_BYTES / 8] {
        let [input, cache_read, cache_write, output] = self.counts;
        let kind = KINDS.iter().take_while(|kind| **kind != self.kind).count() as u64;
        let flags = u64::from(self.model) << 24 | kind << 16 | (self.origin as u64) << 8 | u64::from(self.is_sidechain);
        let flags = u64::from(self.request_key) << 48
            | u64::from(self.turn) << 40
            | u64::from(self.billing.is_fast) << 1
            | flags;
        [
            self.key,
            self.record_key,
            self.time as u64,
            input,
            cache_read,
            cache_write,
            output,
            self.billing.cache_write_1h,
            u64::from(self.log) << 32 | u64::from(self.line),
            flags,
        ]
    }

    fn decode(fields: [u64; ENTRY_BYTES / 8]) -> Self {
        let [key, record_key, time, input, cache_read, cache_write, output, cache_write_1h, position, flags] = fields;
        Self {
            key,
            record_key,
            request_key: (flags >> 48) as u16,
            turn: (flags >> 40) as u8,
            time: time as i64,
            counts: [input, cache_read, cache_write, output],
            billing: Billing { cache_write_1h, is_fast: flags & 2 == 2 },
            log: (position >> 32) as u32,
            line: position as u32,
            model: (flags >> 24) as u16,
            kind: KINDS[usize::from((flags >> 16) as u8)],
            origin: ORIGINS[usize::from((flags >> 8) as u8)],
            is_sidechain: flags & 1 == 1,
        }
    }
}

#[derive(Default)]
struct Bucket {
    buffered: Vec<Entry>,
    /// The offset of each spilled chunk in the temporary file.
    spill_offsets: Vec<u64>,
}

pub struct EntryStore {
    buckets: [Bucket; BUCKET_COUNT],
    file: Option<File>,
}

impl Default for EntryStore {
    fn default() -> Self {
        Self { buckets: std::array::from_fn(|_| Bucket::default()), file: None }
    }
}

impl EntryStore {
    pub fn add_entries(&mut self, entries: impl Iterator<Item = Entry>) -> io::Result<()> {
        for entry in entries {
            let bucket = &mut self.buckets[entry.key as usize % BUCKET_COUNT];
            bucket.buffered.push(entry);
            if bucket.buffered.len() == MAX_BUCKET_ENTRY_COUNT {
                let file = match &mut self.file {
                    Some(file) => file,
                    none => none.insert(tempfile::tempfile()?),
                };
                let fields: Vec<_> = bucket.buffered.drain(..).flat_map(Entry::encode).map(u64::to_le_bytes).collect();
                bucket.spill_offsets.push(file.stream_position()?);
                file.write_all(fields.as_flattened())?;
            }
        }
        Ok(())
    }

    /// Calls `visit` once per key, with all entries that have that key.
    pub fn for_each_key(mut self, mut visit: impl FnMut(&mut [Entry])) -> io::Result<()> {
        for Bucket { mut buffered, spill_offsets } in self.buckets {
            if let Some(file) = &mut self.file {
                for start in spill_offsets {
                    let mut chunk = vec![[[0; 8]; ENTRY_BYTES / 8]; MAX_BUCKET_ENTRY_COUNT];
                    file.seek(SeekFrom::Start(start))?;
                    file.read_exact(chunk.as_flattened_mut().as_flattened_mut())?;
                    buffered.extend(chunk.into_iter().map(|fields| Entry::decode(fields.map(u64::from_le_bytes))));
                }
            }
            buffered.sort_unstable_by_key(|entry| entry.key);
            buffered.chunk_by_mut(|left, right| left.key == right.key).for_each(&mut visit);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spilled_entries_round_trip_and_are_grouped_by_key() {
        let create_entry = |key: u64, log| Entry {
            key: key * BUCKET_COUNT as u64,
            record_key: !key,
            request_key: !key as u16,
            turn: key as u8,
            time: -(key as i64),
            counts: [key, 2, 3, u64::MAX],
            billing: Billing { cache_write_1h: key + 1, is_fast: key.is_multiple_of(3) },
            log,
            line: key as u32,
            model: key as u16,
            kind: KINDS[key as usize % KINDS.len()],
            origin: ORIGINS[key as usize % ORIGINS.len()],
            is_sidechain: key.is_multiple_of(2),
        };
        let mut store = EntryStore::default();
        let mut visited_count = 0;
        (0..2).for_each(|log| store.add_entries((0..5000).map(|key| create_entry(key, log))).unwrap());
        assert_eq!(store.buckets[0].spill_offsets.len(), 2);
        let visit = |duplicates: &mut [Entry]| {
            duplicates.sort_by_key(|duplicate| duplicate.log);
            assert_eq!(duplicates, [create_entry(visited_count, 0), create_entry(visited_count, 1)]);
            visited_count += 1;
        };
        store.for_each_key(visit).unwrap();
        assert_eq!(visited_count, 5000);
    }
}
