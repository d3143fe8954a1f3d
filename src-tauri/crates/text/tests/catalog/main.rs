//! Checks that the three catalogs are consistent with each other and with the keys that the code references.

mod entries;
mod uses;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use longrun_text::Lang;

fn get_repository_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(3).unwrap()
}

fn list_files_recursively(directory: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(directory).into_iter().flatten().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { list_files_recursively(&path) } else { vec![path] }).collect()
}

#[track_caller]
fn assert_no_failures(failures: impl IntoIterator<Item = String>) {
    let failures = Vec::from_iter(failures);
    assert!(failures.is_empty(), "\n{}\n", failures.join("\n"));
}

#[test]
fn every_language_has_the_same_keys_attributes_and_variables() {
    let english = entries::read_catalog(Lang::En);
    assert_no_failures([Lang::Pt, Lang::Es].into_iter().flat_map(|lang| {
        let other = entries::read_catalog(lang);
        let keys: BTreeSet<_> = english.keys().chain(other.keys()).collect();
        let differing = keys.into_iter().filter(|key| english.get(*key) != other.get(*key));
        let describe_mismatch =
            |key| format!("{key}: en has {:?}, {} has {:?}", english.get(key), lang.code(), other.get(key));
        differing.map(describe_mismatch).collect::<Vec<_>>()
    }));
}

#[test]
fn every_referenced_message_exists_and_receives_its_variables() {
    let english = entries::read_catalog(Lang::En);
    let calls = uses::find_calls();
    assert!(calls.iter().any(|call| call.key == "common-too-large"), "the sources were not read");
    assert_no_failures(calls.iter().filter_map(|call| {
        let Some(entry) = english.get(&call.key) else {
            return Some(format!("{}: {} is in no catalog", call.location, call.key));
        };
        let missing = entry.variables.difference(call.arguments.as_ref()?).next()?;
        Some(format!("{}: {} is not given ${missing}", call.location, call.key))
    }));
}

#[test]
fn every_key_is_used() {
    let english = entries::read_catalog(Lang::En);
    let literals = uses::KeyLiterals::from_sources();
    let referenced_keys: BTreeSet<_> = english.values().flat_map(|entry| &entry.references).collect();
    // Events that a release has stored keep their keys.
    let stored_ledger = std::fs::read_to_string(get_repository_root().join("tests/runs/stored-1/ledger.sql")).unwrap();
    let is_stored = |key: &str| stored_ledger.contains(&format!("\"{key}\""));
    let unused =
        english.keys().filter(|key| !literals.matches_key(key) && !referenced_keys.contains(key) && !is_stored(key));
    assert_no_failures(unused.map(|key| format!("{key} is never used")));
}
