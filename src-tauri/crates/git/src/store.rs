//! [`ObjectStore`]: the bare repository, in a run's data directory, that holds its snapshots.
//!
//! A run's store has no `alternates`, so no object of a snapshot depends on another repository. It holds the parent
//! commit of each snapshot, but not that commit's ancestors. Git's garbage collection never runs in it.

use std::path::{Path, PathBuf};

use longrun_host::{Lock, fs};
use longrun_model::CommitId;
use longrun_text::{AtPath, Result};

use crate::{Git, Repo, paths};

const DIRECTORY_NAME: &str = "snapshots.git";
/// A ref is a file, and a label can contain a task's title.
const MAX_REF_NAME_LENGTH: usize = 100;

pub(crate) struct ObjectStore {
    pub directory: PathBuf,
    /// Whether the store reads the objects of other repositories instead of copying them.
    pub is_temporary: bool,
}

impl ObjectStore {
    /// Opens the store in `state_directory`, and creates it if it does not exist.
    pub fn open(state_directory: &Path, object_format: &str) -> Result<Self> {
        let directory = std::path::absolute(state_directory.join(DIRECTORY_NAME)).at(state_directory)?;
        // `HEAD` is written last, so an interrupted creation is repeated.
        if !directory.join("HEAD").exists() {
            for name in ["objects/pack", "refs/heads"] {
                fs::create_private_directory(&directory.join(name))?;
            }
            let config = format!(
                "[core]\nrepositoryformatversion = 1\nbare = true\n[gc]\nauto = 0\n\
                 [extensions]\nobjectformat = {object_format}\n"
            );
            fs::write(&directory.join("config"), config)?;
            fs::write(&directory.join("HEAD"), "ref: refs/heads/start\n")?;
        }
        Ok(Self { directory, is_temporary: false })
    }

    /// Returns the object directory of the store in `state_directory`, or `None` if there is no store.
    pub fn find_object_directory(state_directory: &Path) -> Option<PathBuf> {
        let directory = state_directory.join(DIRECTORY_NAME);
        directory.join("HEAD").exists().then(|| directory.join("objects"))
    }

    /// Makes the store temporary: it then reads the objects in `object_directories`.
    pub fn set_alternates(&mut self, object_directories: &[PathBuf]) -> Result<()> {
        self.is_temporary = true;
        let lines: String = object_directories.iter().map(|directory| quote_directory(directory) + "\n").collect();
        fs::write(&self.directory.join("objects/info/alternates"), lines)
    }

    pub fn get_object_directory(&self) -> PathBuf {
        self.directory.join("objects")
    }

    pub fn create_command(&self) -> Git {
        Git::new(&self.directory).env("GIT_DIR", &self.directory)
    }

    /// Serialises the writers of refs and of the store's own files, across processes.
    pub fn acquire_lock(&self) -> Result<Lock> {
        Lock::acquire(&self.directory.join("writer"))
    }

    /// Returns the first unused ref name for `label`, with its suffix, which is at least `first_suffix`. The suffix 1
    /// is omitted from the name. A name whose lock file was left by a killed git counts as used.
    pub fn find_unused_ref_name(&self, label: &str, first_suffix: u32) -> (String, u32) {
        let mut base_name = sanitize_ref_name(label);
        base_name.truncate(MAX_REF_NAME_LENGTH);
        let mut suffix = first_suffix;
        loop {
            let name =
                if suffix > 1 { format!("refs/heads/{base_name}.{suffix}") } else { format!("refs/heads/{base_name}") };
            if !self.directory.join(&name).exists() && !self.directory.join(format!("{name}.lock")).exists() {
                return (name, suffix);
            }
            suffix += 1;
        }
    }

    /// Returns the commit at the HEAD of `repo`. Unless that is `stored_head`, its commit object is copied to the
    /// store, where `git fast-import` needs it as a parent.
    pub fn copy_head_commit(&self, repo: &Repo, stored_head: Option<&CommitId>) -> Result<Option<CommitId>> {
        let output =
            repo.create_root_command().args(["cat-file", "--batch=%(objectname)"]).input("HEAD\n").read_bytes()?;
        let (header, rest) = output.split_at(output.iter().position(|&byte| byte == b'\n').unwrap_or(output.len()));
        if header.ends_with(b" missing") || rest.len() < 2 {
            return Ok(None);
        }
        let head = CommitId::from(String::from_utf8_lossy(header).into_owned());
        if !self.is_temporary && stored_head != Some(&head) {
            let git = self.create_command().args(["hash-object", "-w", "-t", "commit", "--literally", "--stdin"]);
            git.input(&rest[1..rest.len() - 1]).run()?;
        }
        Ok(Some(head))
    }

    /// Copies `objects` from the object directories `sources`, except for the contents of the trees `stored_trees`.
    /// A commit is copied with its tree and without its ancestors. Compressed data is reused as it is.
    pub fn copy_objects(
        &self,
        sources: &[PathBuf],
        commits: &[&str],
        other_objects: &[&str],
        stored_trees: &[String],
    ) -> Result<()> {
        if self.is_temporary || (commits.is_empty() && other_objects.is_empty()) {
            return Ok(());
        }
        let shallow_lines = commits.iter().map(|commit| format!("--shallow {commit}\n"));
        let included_lines = commits.iter().chain(other_objects).map(|object| format!("{object}\n"));
        let excluded_lines = stored_trees.iter().map(|tree| format!("^{tree}\n"));
        let revisions: String = shallow_lines.chain(included_lines).chain(excluded_lines).collect();
        write_pack(add_alternates(self.create_command(), sources), &self.get_object_directory(), revisions)
    }

    /// Reads a commit id that [`Self::write_commit_file`] stored.
    pub fn read_commit_file(&self, name: &str) -> Result<Option<String>> {
        let text = fs::read_optional(&self.directory.join(name))?;
        Ok(text.map(|text| text.trim().to_owned()).filter(|commit| !commit.is_empty()))
    }

    pub fn write_commit_file(&self, name: &str, commit: Option<&str>) -> Result<()> {
        fs::write(&self.directory.join(name), format!("{}\n", commit.unwrap_or_default()))
    }
}

/// Writes the objects that `revisions` select as one pack in `object_directory`. A blob that a partial clone has not
/// fetched, or that was pruned, is omitted.
pub(crate) fn write_pack(git: Git, object_directory: &Path, revisions: String) -> Result<()> {
    let options = ["--quiet", "--revs", "--non-empty", "--window=0", "--delta-base-offset", "--missing=allow-any"];
    let git = git.args(["-c", "pack.compression=1", "-c", "pack.useBitmaps=false", "pack-objects"]).args(options);
    git.arg(object_directory.join("pack").join("pack")).input(revisions).run()
}

/// Lets `git` read the objects in `object_directories`. Git does not write an object that it finds there.
pub(crate) fn add_alternates(git: Git, object_directories: &[PathBuf]) -> Git {
    let quoted: Vec<String> = object_directories.iter().map(|directory| quote_directory(directory)).collect();
    git.env("GIT_ALTERNATE_OBJECT_DIRECTORIES", quoted.join(if cfg!(windows) { ";" } else { ":" }))
}

fn quote_directory(directory: &Path) -> String {
    paths::quote_path(&paths::decode_path(directory.as_os_str().as_encoded_bytes()))
}

pub(crate) fn sanitize_ref_name(text: &str) -> String {
    text.replace(|character: char| !character.is_ascii_alphanumeric() && character != '_', "-")
}
