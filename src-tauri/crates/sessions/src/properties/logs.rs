//! Tests the readers on real agents' logs that are reordered, truncated and corrupted.

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::Value as Json;

use super::build_config;
use super::json::{arbitrary_json, escape_non_ascii};
use crate::log::{Event, LogReader, MessageFilter, ReaderState, count_output_bytes};
use crate::{Detail, Pricing, ProgressContext, Recall, Tail, locate, measure_paths};

static SAMPLES: LazyLock<Vec<(PathBuf, Vec<Json>)>> = LazyLock::new(|| {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../tests/sessions/samples");
    let mut paths: Vec<_> = locate::walk_log_files(&directory).map(walkdir::DirEntry::into_path).collect();
    paths.sort();
    let records = |path: &Path| std::fs::read_to_string(path).unwrap().lines().flat_map(str::parse).collect();
    paths.iter().map(|path| (path.clone(), records(path))).collect()
});

fn to_json_lines(records: &[Json]) -> String {
    records.iter().map(|record| format!("{record}\n")).collect()
}

/// Returns the events in `bytes` from `state` onwards, and the final state.
fn read_events(bytes: &[u8], state: ReaderState) -> (Vec<String>, ReaderState) {
    let source = Cursor::new(bytes[state.offset as usize..].to_vec());
    let mut log = LogReader::from_reader(Box::new(source), state, MessageFilter::All);
    let mut events = Vec::new();
    let result = log.read_to_end(&mut |_, position, event| {
        let description = match event {
            Event::Call { key, usage, model, .. } => format!("{key} {usage:?} {model}"),
            Event::Message { key, role, text } => format!("{key} {role} {text}"),
            Event::ToolOutput { key, content } => format!("{key} {}", count_output_bytes(content)),
            Event::Compaction { key } | Event::Judgement { key } => key.to_string(),
            Event::RunningTotal(usage) => format!("{usage:?}"),
            Event::ContextSize(tokens) | Event::ContextWindow(tokens) => tokens.to_string(),
            Event::AuxiliaryModel(model) => model.into_owned(),
            Event::CallBoundary => "boundary".to_owned(),
            Event::TurnActive(is_active) => is_active.to_string(),
        };
        events.push(format!("{position:?} {description}"));
    });
    result.unwrap();
    (events, log.state)
}

/// Rotates the members of each object by `rotation`. A `decoy` record is added under an unknown member name.
fn rotate_members(value: &Json, rotation: usize, decoy: Option<&Json>) -> Json {
    match value {
        Json::Array(items) => items.iter().map(|item| rotate_members(item, rotation, None)).collect(),
        Json::Object(members) => {
            let mut members: Vec<_> = members.iter().map(|(name, value)| (name.as_str(), value)).collect();
            members.extend(decoy.map(|decoy| ("new_field", decoy)));
            let shift = rotation % members.len().max(1);
            members.rotate_left(shift);
            members.into_iter().map(|(name, value)| (name, rotate_members(value, rotation, None))).collect()
        }
        scalar => scalar.clone(),
    }
}

/// Replaces the descendant of `value` at `value_path`.
fn replace_value(value: &mut Json, value_path: &[Index], replacement: Json) {
    match (value, value_path) {
        (Json::Array(items), [step, value_path @ ..]) if !items.is_empty() => {
            replace_value(step.get_mut(items), value_path, replacement)
        }
        (Json::Object(members), [step, value_path @ ..]) if !members.is_empty() => {
            let member = step.index(members.len());
            replace_value(members.values_mut().nth(member).unwrap(), value_path, replacement);
        }
        (value, _) => *value = replacement,
    }
}

proptest! {
    #![proptest_config(build_config(48))]

    #[test]
    fn events_are_independent_of_member_order(sample: Index, rotation in 0..50_usize, decoy: Index) {
        let (path, records) = sample.get(&SAMPLES);
        let rewrite_record = |record| escape_non_ascii(&format!("{:#}", rotate_members(record, rotation, Some(decoy.get(records)))).replace('\n', ""));
        let rewritten: String = records.iter().map(|record| rewrite_record(record) + "\r\n").collect();
        let [before, after] = [to_json_lines(records), rewritten].map(|log| read_events(log.as_bytes(), ReaderState::from_path(path)).0);
        prop_assert!(!before.is_empty());
        prop_assert_eq!(before, after);
    }

    #[test]
    fn resumed_read_equals_single_read(sample: Index, split_index: Index) {
        let (path, records) = sample.get(&SAMPLES);
        let log = to_json_lines(records).into_bytes();
        let (first, state) = read_events(&log[..split_index.index(log.len())], ReaderState::from_path(path));
        let (rest, state) = read_events(&log, serde_json::from_value(serde_json::to_value(state).unwrap()).unwrap());
        prop_assert_eq!([first, rest].concat(), read_events(&log, ReaderState::from_path(path)).0);
        prop_assert_eq!((state.offset, state.unreadable_lines), (log.len() as u64, 0));
    }

    #[test]
    fn corrupted_log_is_measured_and_indexed_and_its_copy_adds_nothing(
        sample: Index,
        fields in prop::collection::vec((prop::collection::vec(any::<Index>(), 2..6), arbitrary_json()), 0..60),
        bytes in prop::collection::vec((any::<Index>(), any::<u8>()), 0..4),
    ) {
        let (path, records) = sample.get(&SAMPLES);
        let mut records = Json::from(records.clone());
        fields.into_iter().for_each(|(value_path, replacement)| replace_value(&mut records, &value_path, replacement));
        let mut log = to_json_lines(records.as_array().unwrap()).into_bytes();
        bytes.into_iter().for_each(|(position, byte)| *position.get_mut(&mut log) = byte);

        let home = tempfile::tempdir().unwrap();
        let dirs = longrun_host::Dirs::from_home(home.path());
        let measure_copy_in = |directory: &str| {
            let file = dirs.claude.join("projects").join(directory).join(path.file_name().unwrap());
            std::fs::create_dir_all(file.parent().unwrap()).and_then(|()| std::fs::write(&file, &log)).unwrap();
            Tail::read(&file).unwrap();
            let report = ProgressContext::run_unobserved(|context| Recall::new(&dirs).update_index(context)).unwrap();
            (measure_paths(std::slice::from_ref(&dirs.claude), &Pricing::default(), Detail::PerTurn).unwrap().total, report.rebuilt)
        };
        let first_result = measure_copy_in("a");
        prop_assert_eq!(measure_copy_in("b"), (first_result.0, false));
    }
}
