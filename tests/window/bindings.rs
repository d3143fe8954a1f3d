//! Checks that `ui/src/bindings` matches the Rust commands and types.

use std::collections::BTreeSet;
use std::fs;

use longrun_testkit::{CommandOutput, Scratch, get_repository_root};

use crate::harness::APP_PATH;

/// Also rewrites stale files, so it fails only once after a change.
#[test]
fn bindings_are_current() {
    let scratch = Scratch::new();
    let generated_directory = scratch.root.join("bindings");
    CommandOutput::capture(scratch.build_command(APP_PATH).arg("--write-bindings").arg(&generated_directory))
        .assert_exit_code(0);

    let mut stale_paths = Vec::new();
    let mut command_names = BTreeSet::new();
    for file in fs::read_dir(generated_directory).unwrap().map(Result::unwrap) {
        let committed_path = get_repository_root().join("ui/src/bindings").join(file.file_name());
        let text = fs::read_to_string(file.path()).unwrap();
        for call in text.split("__TAURI_INVOKE<").skip(1) {
            let name = call.split_once(">(\"").and_then(|(_, rest)| rest.split('"').next()).unwrap();
            assert!(command_names.insert(name.to_owned()), "two areas have a command named {name}");
        }
        if fs::read_to_string(&committed_path).ok().as_ref() != Some(&text) {
            fs::write(&committed_path, text).unwrap();
            stale_paths.push(committed_path);
        }
    }
    assert!(stale_paths.is_empty(), "these were out of date and have been rewritten: {stale_paths:?}");
}
