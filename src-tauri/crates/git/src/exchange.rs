//! Moves a checkout to another machine as a pack of the objects that it lacks, and stores the files that come back.

use std::fs::File;
use std::path::{Path, PathBuf};

use longrun_host::fs;
use longrun_model::{CommitId, ProjectPath, Snapshot};
use longrun_text::{AtPath, Result};
use serde::{Deserialize, Serialize};

use crate::command::check_exit_status;
use crate::disk::{EXECUTABLE, FILE, SYMLINK};
use crate::export::NO_CONVERSION_ATTRIBUTES;
use crate::stat_cache::StatCache;
use crate::store::{ObjectStore, add_alternates};
use crate::{FileContent, Git, GitError, GitRef, Snapshots, disk, paths};

/// The only settings that leave this machine. None of them names a program or a credential helper.
const SENT_SETTINGS_PATTERN: &str =
    r"^(user\.(name|email)|remote\..*\.(url|pushurl|fetch)|branch\..*\.(remote|merge))$";
const KNOWN_OBJECTS_FILE: &str = "known-objects";
/// Excluding a tree reads all of it, so only those of the latest sends are excluded.
const MAX_EXCLUDED_TREE_COUNT: usize = 20;

/// What another machine needs, besides the objects, to rebuild a checkout.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CheckoutDescription {
    pub object_format: String,
    /// The project's path in the repository.
    pub prefix: String,
    pub snapshot: Snapshot,
    pub head: Option<CommitId>,
    pub branch: Option<String>,
    pub refs: Vec<GitRef>,
    /// The contents of `shallow` and `info/exclude` in the git directory.
    pub shallow_commits: String,
    pub excludes: String,
    pub settings: Vec<(String, String)>,
}

/// On a host, the objects of one project that have been received.
pub struct ObjectCache(ObjectStore);

impl CheckoutDescription {
    /// Lists the objects from which everything in the checkout is reachable, the snapshot last.
    pub fn list_tips(&self) -> Vec<String> {
        let commits = self.head.iter().chain([&self.snapshot.commit]).map(CommitId::to_string);
        self.refs.iter().map(|reference| reference.target.clone()).chain(commits).collect()
    }
}

impl Snapshots {
    /// Takes a snapshot that has no ignored file but those in `ignored_paths`. It must be this instance's first.
    pub fn describe_checkout(&self, ignored_paths: &[ProjectPath]) -> Result<CheckoutDescription> {
        let repo = &self.repo;
        // The cache would bring back the ignored files of an earlier snapshot.
        fs::ignore_not_found(std::fs::remove_file(StatCache::get_path(&self.state_directory, &repo.root)))?;
        let snapshot = self.take_snapshot_with_ignored("sent", ignored_paths)?;
        let git = repo.create_root_command().args(["config", "--null", "--get-regexp", SENT_SETTINGS_PATTERN]);
        let settings = git.read_optional_text()?.unwrap_or_default();
        let settings = settings.split('\0').filter_map(|record| record.split_once('\n'));
        let read_git_file = |name: &str| {
            String::from_utf8_lossy(&std::fs::read(repo.common_dir.join(name)).unwrap_or_default()).into_owned()
        };
        Ok(CheckoutDescription {
            object_format: repo.object_format.clone(),
            prefix: repo.prefix.clone(),
            head: self.get_parent_commit(&snapshot)?,
            snapshot,
            branch: repo.get_current_branch()?,
            refs: repo.list_refs()?,
            shallow_commits: read_git_file("shallow"),
            excludes: read_git_file("info/exclude"),
            settings: settings.map(|(name, value)| (name.to_owned(), value.to_owned())).collect(),
        })
    }

    /// Writes to `output` a thin pack of what `tips` reach and `known_objects` do not. The stores in
    /// `other_state_directories` resolve the known snapshots of other runs. `known_objects` is untrusted.
    pub fn write_thin_pack(
        &self,
        tips: &[String],
        known_objects: &[String],
        other_state_directories: &[PathBuf],
        output: &mut File,
    ) -> Result<()> {
        let mut directories = vec![self.repo.get_object_directory()];
        directories.extend(other_state_directories.iter().filter_map(|path| ObjectStore::find_object_directory(path)));
        let create_command = || add_alternates(self.create_plumbing_command(), &directories);
        let is_object_id = |text: &&str| text.len() >= 40 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        let known_ids: Vec<&str> = known_objects.iter().map(String::as_str).filter(is_object_id).collect();
        let trees = known_ids.iter().rev().take(MAX_EXCLUDED_TREE_COUNT).map(|id| format!("{id}^{{tree}}\n"));
        let queries: String = known_ids.iter().map(|id| format!("{id}\n")).chain(trees).collect();
        let present_ids =
            create_command().args(["cat-file", "--batch-check=%(objectname)"]).input(queries).read_text()?;
        let exclusions = present_ids.lines().filter(is_object_id).map(|id| format!("^{id}\n"));
        let revisions: String = tips.iter().map(|tip| format!("{tip}\n")).chain(exclusions).collect();
        let options = ["--quiet", "--revs", "--thin", "--stdout", "--delta-base-offset", "--missing=allow-any"];
        let git = create_command().args(["-c", "pack.useBitmaps=false", "pack-objects"]).args(options);
        let mut child = git.input(revisions).spawn()?;
        let copy_result = child.stdout.take().map_or(Ok(0), |mut pack| std::io::copy(&mut pack, output));
        let status = child.wait_with_output()?;
        copy_result?;
        check_exit_status(status).map(drop)
    }

    /// Copies the snapshots `commits` from `cache` to this store.
    pub fn copy_cached_snapshots(&self, cache: &ObjectCache, commits: &[&str]) -> Result<()> {
        self.store.copy_objects(&[cache.0.get_object_directory()], commits, &[], &[])
    }

    /// Stores `base` with the untrusted `files` replaced, or deleted where the content is `None`. It refuses a path
    /// that leaves the repository or enters a git directory. The working tree does not change.
    pub fn store_received_files(
        &self,
        base: &Snapshot,
        files: Vec<(ProjectPath, Option<FileContent>)>,
    ) -> Result<Snapshot> {
        let to_version = |(path, content): (ProjectPath, Option<FileContent>)| {
            let is_symlink = content.as_ref().is_some_and(FileContent::is_symlink);
            let has_valid_mode =
                content.as_ref().is_none_or(|content| [FILE, EXECUTABLE, SYMLINK].contains(&content.mode));
            if !has_valid_mode || !is_safe_path(&self.repo.prefix, &path, is_symlink) {
                return Err(GitError::UnsafePath { path });
            }
            Ok((self.repo.to_repository_path(&path), content))
        };
        let versions: Vec<_> = files.into_iter().map(to_version).collect::<Result<_, _>>()?;
        self.store_versions("received", Some(base), &versions)
    }
}

impl FileContent {
    /// `mode` is git's.
    pub fn new(mode: u32, bytes: Vec<u8>) -> Self {
        Self { mode, bytes }
    }

    pub fn get_mode(&self) -> u32 {
        self.mode
    }
}

/// Whether the project path `path` is in its canonical form, and names a file that git would track.
fn is_safe_path(prefix: &str, path: &str, is_symlink: bool) -> bool {
    let repository_path = paths::to_repository_path(prefix, path);
    let is_canonical = paths::to_project_path(prefix, &repository_path) == path
        // An escaped byte could otherwise become a separator or a period.
        && paths::decode_path(&paths::encode_path(path)) == path;
    let has_reserved_character = path.contains('\0') || cfg!(windows) && path.contains(['\\', ':']);
    is_canonical
        && !has_reserved_character
        && !repository_path.is_empty()
        && !paths::is_refused_by_git(&repository_path, is_symlink)
}

impl ObjectCache {
    pub fn open(directory: &Path, object_format: &str) -> Result<Self> {
        ObjectStore::open(directory, object_format).map(Self)
    }

    /// Lists objects of which the cache has everything that they reach, the latest last.
    pub fn list_known_objects(&self) -> Result<Vec<String>> {
        let text = std::fs::read_to_string(self.0.directory.join(KNOWN_OBJECTS_FILE));
        Ok(fs::ignore_not_found(text)?.lines().map(str::to_owned).collect())
    }

    /// Adds the thin pack at `pack_path`, which completes `tips`.
    pub fn add_pack(&self, pack_path: &Path, tips: &[String]) -> Result<()> {
        let _lock = self.0.acquire_lock()?;
        let pack = File::open(pack_path).at(pack_path)?;
        self.0.create_command().args(["index-pack", "--stdin", "--fix-thin"]).stdin(pack).run()?;
        let new_ids: std::collections::HashSet<&String> = tips.iter().collect();
        let old_ids = self.list_known_objects()?;
        let ids = old_ids.iter().filter(|id| !new_ids.contains(id)).chain(tips);
        fs::write(&self.0.directory.join(KNOWN_OBJECTS_FILE), ids.map(|id| format!("{id}\n")).collect::<String>())
    }

    /// Creates the checkout in the new directory `root`, and returns its project directory. Its index is that of `HEAD`.
    pub fn create_checkout(&self, description: &CheckoutDescription, root: &Path) -> Result<PathBuf> {
        let CheckoutDescription { object_format, snapshot, head, branch, .. } = description;
        fs::create_private_directory(root)?;
        let init_arguments = ["-c", "init.defaultRefFormat=files", "init", "--quiet", "--template=", "--object-format"];
        Git::new(root).args(init_arguments).arg(object_format).run()?;
        let git_directory = root.join(".git");
        let lock = self.0.acquire_lock()?;
        for entry in self.0.get_object_directory().join("pack").read_dir()? {
            let entry = entry?;
            let link = git_directory.join("objects/pack").join(entry.file_name());
            std::fs::hard_link(entry.path(), &link)
                .or_else(|_| std::fs::copy(entry.path(), &link).map(drop))
                .at(&link)?;
        }
        drop(lock);
        let head_text = match branch {
            Some(branch) => format!("ref: refs/heads/{branch}\n"),
            None => format!("{}\n", head.as_ref().unwrap_or(&snapshot.commit)),
        };
        let format_ref = |reference: &GitRef| format!("{} {}\n", reference.target, reference.name);
        let packed_refs: String = description.refs.iter().map(format_ref).collect();
        let files = [
            ("HEAD", head_text.as_str()),
            ("packed-refs", &packed_refs),
            ("shallow", &description.shallow_commits),
            ("info/exclude", &description.excludes),
            ("info/attributes", NO_CONVERSION_ATTRIBUTES),
        ];
        for (name, contents) in files.into_iter().filter(|(_, contents)| !contents.is_empty()) {
            fs::write(&git_directory.join(name), contents)?;
        }
        for (name, value) in &description.settings {
            Git::new(root).args(["config", "--add", "--", name, value]).run()?;
        }
        Git::new(root).args(["-c", "checkout.workers=0", "read-tree", "--reset", "-u", &snapshot.commit]).run()?;
        let index_arguments = head.as_ref().map_or(vec!["--empty"], |head| vec!["--reset", head]);
        Git::new(root).arg("read-tree").args(index_arguments).run()?;
        Ok(disk::resolve_path(root, &description.prefix).components().collect())
    }
}

#[cfg(test)]
mod tests {
    use super::is_safe_path;

    #[test]
    fn a_received_path_must_stay_in_the_working_tree() {
        for (prefix, path) in [("", "src/a.rs"), ("", "caf\u{10ffe9}"), ("app/", "../lib/b"), ("", ".gitignore")] {
            assert!(is_safe_path(prefix, path, false), "{path:?} in {prefix:?}");
        }
        let escaped_parent = "\u{10ff2e}\u{10ff2e}/a";
        for path in ["", "../a", "/etc/a", "a/../../b", "a//b", ".git/config", "a/.GIT/b", "a\0b", escaped_parent] {
            assert!(!is_safe_path("", path, false), "{path:?}");
        }
        assert!(!is_safe_path("app/", "../../a", false));
    }
}
