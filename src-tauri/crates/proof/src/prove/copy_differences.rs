//! Describes how the copy differs from the project, for a check that passes in the project and fails in the copy.

use std::collections::BTreeSet;

use longrun_model::{format_path_list, is_within};
use longrun_text::{Message, msg};
use rayon::prelude::*;

use crate::copy::ScratchCopy;
use crate::paths;
use crate::tree::FileTree;
use crate::workspace::{RunWorkspace, to_slash_path};

pub fn describe_differences(workspace: &RunWorkspace, copy: &ScratchCopy) -> Vec<Message> {
    let files = &copy.copied_files;
    let root_prefix = "../".repeat(workspace.get_project_depth());
    let repository_files = FileTree::new(&workspace.repo.root).list_all().files.into_iter();
    let outside_project = repository_files
        .filter(|path| !path.starts_with(&workspace.repo.prefix))
        .map(|path| format!("{root_prefix}{path}"));
    let original_paths: Vec<String> = workspace.tree.list_all().files.into_iter().chain(outside_project).collect();
    let explained_paths: BTreeSet<&String> =
        files.omitted.iter().chain(&files.restored).chain(&files.external_symlinks).chain(&files.copied).collect();
    let run_directory = workspace.get_relative_run_directory();
    let is_candidate = |path: &&String| {
        !explained_paths.contains(path)
            && !is_within(path, &run_directory)
            && !paths::is_tool_artifact(path)
            && !paths::is_compiled_cache(path)
    };
    let candidates: BTreeSet<&String> =
        original_paths.iter().chain(&copy.files).chain(&files.rebuilt).filter(is_candidate).collect();
    let is_different = |path: &&String| match (workspace.tree.read_entry(path), copy.tree.read_entry(path)) {
        (Some(original), Some(copied)) if original.is_equivalent(&copied) => false,
        (Some(_), Some(_)) => {
            workspace.tree.read_text(path).map(|text| copy.rewrite_paths(&text)) != copy.tree.read_text(path)
        }
        (original, copied) => original != copied,
    };
    let is_build_output = |path: &String| {
        files.rebuilt.contains(path) || paths::find_build_directory(path).is_some() && !copy.files.contains(path)
    };
    let (build_outputs, changed_paths): (Vec<String>, Vec<String>) =
        candidates.into_par_iter().filter(is_different).cloned().partition(is_build_output);

    let mut omitted_paths = files.omitted.clone();
    // Source code is the most likely cause, so it must survive the truncation of the list.
    omitted_paths.sort_by_key(|path| (paths::is_temporary_output(path), !paths::is_code(path)));
    let oversized_paths: Vec<String> =
        copy.copier.list_omitted_paths().iter().map(|path| to_slash_path(path)).collect();
    let format_paths = |paths: &[String]| (!paths.is_empty()).then(|| format_path_list(paths));
    let messages = [
        format_paths(&oversized_paths).map(|paths| msg!("proof-differs-too-large", paths = paths)),
        format_paths(&omitted_paths).map(|paths| msg!("proof-differs-ignored", paths = paths)),
        format_paths(&files.restored).map(|paths| msg!("proof-differs-edited", paths = paths)),
        format_paths(&files.refreshed).map(|paths| msg!("proof-differs-installed", paths = paths)),
        format_paths(&files.external_symlinks).map(|paths| msg!("proof-differs-link", paths = paths)),
        format_paths(&build_outputs).map(|paths| msg!("proof-differs-built", paths = paths)),
        format_paths(&changed_paths).map(|paths| msg!("proof-differs-outside", paths = paths)),
    ];
    let messages: Vec<Message> = messages.into_iter().flatten().collect();
    if messages.is_empty() { vec![msg!("proof-differs-nothing")] } else { messages }
}
