//! Tests the crate against real repositories.

mod checkpoints;
mod copies;
mod snapshots;
mod store;

use std::path::Path;

use longrun_git::{Repo, Snapshots};
use longrun_model::Snapshot;
use longrun_testkit::Scratch;

/// Runs `script` as a cycle, and commits the paths that it changed.
fn set_up_repository(script: &str) -> (Scratch, Snapshots) {
    let scratch = Scratch::new();
    scratch.run_bash(script);
    let snapshots = open_snapshots(&scratch, &scratch.project);
    (scratch, snapshots)
}

fn open_snapshots(scratch: &Scratch, project: &Path) -> Snapshots {
    Snapshots::open(&Repo::discover(project).unwrap(), &scratch.root.join("store"), "run").unwrap()
}

fn run_store_git(scratch: &Scratch, arguments: &[&str]) -> String {
    let git_directory = format!("--git-dir={}", scratch.root.join("store/snapshots.git").display());
    scratch.run_git(&[&[git_directory.as_str()], arguments].concat())
}

fn list_changed_paths(snapshots: &Snapshots, from: &Snapshot, to: &Snapshot) -> Vec<longrun_model::ProjectPath> {
    snapshots.list_changes(from, to).unwrap().into_iter().map(|change| change.path).collect()
}

const ONE_COMMIT: &str = "echo one >a; echo one >b; git add .; git commit -qm first";

const SUBMODULE: &str = "git init -q ../lib; echo lib >../lib/l; git -C ../lib add .; git -C ../lib commit -qm lib
    git -c protocol.file.allow=always submodule --quiet add ../lib lib; echo one >a; git add .; git commit -qm first";
