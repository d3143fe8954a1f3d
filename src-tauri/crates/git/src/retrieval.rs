//! Lists a run's snapshots by name, and copies files out of them.

use std::collections::HashSet;
use std::path::Path;

use longrun_model::{ProjectPath, Snapshot};
use longrun_text::Result;
use serde::{Deserialize, Serialize};

use crate::changes::Delta;
use crate::disk::{self, SYMLINK};
use crate::{Repo, Snapshots};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct NamedSnapshot {
    pub name: String,
    pub time: i64,
    #[serde(flatten)]
    pub snapshot: Snapshot,
}

impl Snapshots {
    /// Lists the snapshots, oldest first.
    pub fn list_snapshots(&self) -> Result<Vec<NamedSnapshot>> {
        let format = "--format=%(objectname) %(tree) %(committerdate:unix) %(refname:lstrip=2)";
        let git =
            self.store.create_command().args(["for-each-ref", "--sort=v:refname", "--sort=committerdate", format]);
        let parse_line = |line: &str| {
            let mut fields = line.splitn(4, ' ');
            let snapshot = Snapshot { commit: fields.next()?.into(), tree: fields.next()?.to_owned() };
            let time = fields.next()?.parse::<i64>().ok()? * 1000;
            Some(NamedSnapshot { name: fields.next()?.to_owned(), time, snapshot })
        };
        Ok(git.read_text()?.lines().filter_map(parse_line).collect())
    }

    /// Writes those of `paths` that `snapshot` has, and whose contents neither the object database nor the working tree
    /// of `repo` has, below `directory`. Returns their paths.
    pub fn save_unique_files(
        &self,
        snapshot: &Snapshot,
        paths: &[ProjectPath],
        repo: &Repo,
        directory: &Path,
    ) -> Result<Vec<ProjectPath>> {
        if paths.is_empty() {
            return Ok(Vec::new());
        }
        let paths: HashSet<String> = paths.iter().map(|path| self.repo.to_repository_path(path)).collect();
        let pruned_blobs = self.list_pruned_blobs()?;
        let mut files = self.list_deltas(self.repo.get_empty_tree_id(), &snapshot.tree)?;
        files.retain(|file| paths.contains(&file.path) && !pruned_blobs.contains(&file.blob));
        let blobs: String = files.iter().map(|file| format!("{}\n", file.blob)).collect();
        let git = repo.create_root_command().args(["cat-file", "--batch-check=%(objectname)"]);
        let output = git.input(blobs).read_text()?;
        let committed_blobs: HashSet<&str> = output.lines().collect();
        let is_on_disk = |file: &Delta| {
            let path = repo.resolve_path(&file.path);
            let bytes = if file.mode == SYMLINK { disk::read_link_target(&path) } else { std::fs::read(&path) };
            let git = repo.create_root_command().args(["hash-object", "--no-filters", "--stdin"]);
            bytes.is_ok_and(|bytes| git.input(bytes).read_text().is_ok_and(|blob| blob == file.blob))
        };
        files.retain(|file| !committed_blobs.contains(file.blob.as_str()) && !is_on_disk(file));
        if !files.is_empty() {
            longrun_host::fs::create_private_directory(directory)?;
            self.apply_deltas(&Repo { root: directory.to_owned(), ..self.repo.clone() }, &files)?;
        }
        Ok(files.iter().map(|file| self.repo.to_project_path(&file.path)).collect())
    }
}
