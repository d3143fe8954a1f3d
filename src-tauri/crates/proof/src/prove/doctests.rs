//! Verifies that the doctests that failed at the baseline are unchanged. The guard does not revert doctests, because
//! they are in production files.

use longrun_model::format_path_list;
use longrun_text::{Message, msg};

use crate::check::{Checker, find_baseline_output};
use crate::copy::ScratchCopy;
use crate::parts::extract_doctests;
use crate::paths;
use crate::source::contains_word;

pub fn detect_changed_doctests(checker: &Checker, copy: &ScratchCopy, command: &str) -> Option<Message> {
    let baseline = find_baseline_output(checker.baseline, command)?;
    let baseline_text = baseline.join_streams();
    let failing_tests = baseline.list_failing_tests();
    let has_failed_doctest = |path: &str| match paths::extension(path) {
        "rs" => failing_tests.iter().any(|test| test.split_once(" - ").is_some_and(|(file, _)| path.ends_with(file))),
        _ => {
            (baseline_text.contains("Failed example") || baseline_text.contains("[doctest]"))
                && contains_word(&baseline_text, paths::file_name(path))
        }
    };
    // A doctest can move to another file with its function.
    let is_present = |path: &str, doctest: &String| {
        let other_paths = copy.files.iter().filter(|other| paths::extension(other) == paths::extension(path));
        let mut candidates = [path].into_iter().chain(other_paths.map(String::as_str));
        candidates.any(|file| extract_doctests(file, &copy.tree.read_text(file).unwrap_or_default()).contains(doctest))
    };
    let blob_store = checker.workspace.open_blob_store();
    let changed_files = checker.seal.files.iter().filter(|(path, entry)| {
        has_failed_doctest(path)
            && !extract_doctests(path, &blob_store.read_text(Some(entry)))
                .iter()
                .all(|doctest| is_present(path, doctest))
    });
    let changed_paths: Vec<&String> = changed_files.map(|(path, _)| path).collect();
    (!changed_paths.is_empty())
        .then(|| msg!("proof-examples-altered", command = command, paths = format_path_list(&changed_paths)))
}
