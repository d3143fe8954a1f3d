//! Writes files from a snapshot to the working tree, byte for byte. It never follows a symlink or changes the index.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use longrun_host::inode;
use longrun_model::{ProjectPath, Snapshot};
use longrun_text::{AtPath, Result};

use crate::changes::Delta;
use crate::disk::{self, DIRECTORY, EXECUTABLE, FileStat, SYMLINK};
use crate::permissions::{PermissionMap, add_execute_bits};
use crate::{GitError, Repo, Snapshots, command, paths};

impl Snapshots {
    /// Restores `paths` from `snapshot`, deleting those that it lacks. Returns a snapshot of their previous contents.
    pub fn restore_files(&self, snapshot: &Snapshot, paths: &[ProjectPath]) -> Result<Snapshot> {
        let requested_paths: HashSet<String> = paths.iter().map(|path| self.repo.to_repository_path(path)).collect();
        let backup = self.take_snapshot_with_ignored("replaced", paths)?;
        let (snapshot, _) = self.replace_pruned_files(snapshot)?;
        let mut deltas = self.list_deltas(&backup.tree, &snapshot.tree)?;
        deltas.retain(|delta| requested_paths.contains(&delta.path));
        self.apply_deltas(&self.repo, &deltas)?;
        Ok(backup)
    }

    /// Applies deltas to the working tree of `target`.
    pub(crate) fn apply_deltas(&self, target: &Repo, deltas: &[Delta]) -> Result<()> {
        let (removed, written): (Vec<_>, Vec<_>) = deltas.iter().partition(|delta| delta.mode == disk::ABSENT);
        removed.iter().try_for_each(|delta| target.remove_file(&delta.path))?;
        let permissions = self.permissions.load()?;
        let blobs: String = written.iter().map(|delta| format!("{}\n", delta.blob)).collect();
        let mut child =
            self.create_plumbing_command().args(["cat-file", "--batch=%(objectsize)"]).input(blobs).spawn()?;
        let result = child.stdout.take().map(BufReader::new).map_or(Ok(()), |mut contents| {
            written.iter().try_for_each(|delta| target.write_next_blob(delta, &permissions, &mut contents))
        });
        let output = child.wait_with_output()?;
        result.and_then(|()| command::check_exit_status(output).map(drop))
    }
}

impl Repo {
    fn write_next_blob(&self, delta: &Delta, permissions: &PermissionMap, contents: &mut impl BufRead) -> Result<()> {
        let mut header = String::new();
        contents.read_line(&mut header)?;
        let size =
            header.trim().parse().map_err(|_| GitError::BlobMissing { path: self.to_project_path(&delta.path) })?;
        self.prepare_destination(&delta.path, permissions)?;
        let destination = self.resolve_path(&delta.path);
        replace_file(&destination, delta.mode, permissions.get(&delta.path).copied(), &mut contents.take(size))
            .at(&destination)?;
        contents.read_line(&mut header)?;
        Ok(())
    }

    /// Deletes the file at `path`, and the ancestor directories that become empty.
    fn remove_file(&self, path: &str) -> Result<()> {
        let destination = self.resolve_path(path);
        if FileStat::from_path(&destination).is_some_and(|stat| stat.mode != DIRECTORY) {
            fs::remove_file(&destination).at(&destination)?;
        }
        let project = self.get_project_directory();
        let mut ancestors = destination.ancestors().skip(1).take_while(|directory| !project.starts_with(directory));
        let _ = ancestors.try_for_each(fs::remove_dir);
        Ok(())
    }

    /// Creates the ancestors of `path`. A conflicting entry is renamed, not deleted, because it may be in no snapshot.
    fn prepare_destination(&self, path: &str, permissions: &PermissionMap) -> Result<()> {
        let is_directory = |destination: &Path| FileStat::from_path(destination).map(|stat| stat.mode == DIRECTORY);
        for ancestor in paths::list_ancestors(path) {
            let directory = self.resolve_path(ancestor);
            match is_directory(&directory) {
                Some(true) => continue,
                Some(false) => rename_to_backup(&directory).at(&directory)?,
                None => {}
            }
            fs::create_dir(&directory).at(&directory)?;
            if let Some(permissions) = permissions.get(ancestor) {
                inode::set_mode(&directory, permissions | 0o700).at(&directory)?;
            }
        }
        let destination = self.resolve_path(path);
        if is_directory(&destination) == Some(true) {
            fs::remove_dir(&destination).or_else(|_| rename_to_backup(&destination)).at(&destination)?;
        }
        Ok(())
    }
}

fn rename_to_backup(destination: &Path) -> io::Result<()> {
    let mut backup_path = destination.with_added_extension("kept");
    while backup_path.symlink_metadata().is_ok() {
        backup_path.add_extension("kept");
    }
    fs::rename(destination, backup_path)
}

/// Writes a temporary file and renames it to `destination`, so that a crash leaves the old or the new contents.
///
/// An existing file keeps its permissions, and a new one gets `recorded_permissions`. `mode` decides on execution.
fn replace_file(
    destination: &Path,
    mode: u32,
    recorded_permissions: Option<u32>,
    contents: &mut impl Read,
) -> io::Result<()> {
    let directory = destination.parent().unwrap_or(destination);
    let mut temporary_builder = tempfile::Builder::new();
    temporary_builder.prefix(longrun_host::fs::TEMP_FILE_PREFIX);
    if mode == SYMLINK {
        let mut target = Vec::new();
        contents.read_to_end(&mut target)?;
        let link = temporary_builder.make_in(directory, |name| inode::symlink(disk::to_os_string(&target), name))?;
        return longrun_host::fs::persist_file(link.into_temp_path(), destination);
    }
    let mut file = temporary_builder.make_in(directory, |name| File::create_new(name))?;
    let existing_metadata = destination.symlink_metadata().ok().filter(fs::Metadata::is_file);
    let permissions = match existing_metadata.as_ref().map(inode::get_mode).or(recorded_permissions) {
        Some(permissions) => permissions,
        None => inode::get_mode(&file.as_file().metadata()?),
    };
    let permissions = match (mode == EXECUTABLE, permissions & 0o100 != 0) {
        (true, false) => add_execute_bits(permissions),
        (false, true) => permissions & 0o666,
        _ => permissions,
    };
    inode::set_mode(file.path(), permissions)?;
    io::copy(contents, &mut file)?;
    longrun_host::fs::persist_file(file.into_temp_path(), destination)
}
