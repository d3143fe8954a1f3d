//! Creates a commit with one `git fast-import`, which converts no contents and needs no index, hook or identity.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;
use std::process::Stdio;

use longrun_model::Snapshot;
use longrun_text::Result;

use crate::changes::Delta;
use crate::disk::{self, ABSENT, DIRECTORY, SYMLINK};
use crate::paths::{list_ancestors, quote_path};
use crate::store::ObjectStore;
use crate::{Git, Repo, command};

pub(crate) const LONGRUN_IDENTITY: &str = "Longrun <longrun@localhost>";

/// Git stores an import of at most this many objects as loose objects, and a larger one as a pack.
const MAX_UNPACKED_OBJECT_COUNT: usize = 100;

pub(crate) struct Commit<'a> {
    pub author: &'a str,
    pub message: &'a str,
    pub parent: Option<&'a str>,
    /// The tree that the edits apply to, if it is not the parent's tree.
    pub base: Option<&'a str>,
}

pub(crate) enum Edit<'a> {
    /// Sets `path` to a stored blob. The mode [`ABSENT`] deletes it.
    Set { path: &'a str, mode: u32, blob: &'a str },
    /// Sets `path` to its contents in the working tree.
    ReadFromDisk { path: &'a str, mode: u32 },
}

impl<'a> Edit<'a> {
    pub fn remove(path: &'a str) -> Self {
        Self::Set { path, mode: ABSENT, blob: "" }
    }

    fn get_path(&self) -> &'a str {
        let (Self::Set { path, .. } | Self::ReadFromDisk { path, .. }) = self;
        path
    }

    fn is_removal(&self) -> bool {
        matches!(self, Self::Set { mode: ABSENT, .. })
    }
}

impl ObjectStore {
    /// Writes a commit to the store as `reference`. Files are read from the working tree of `repo`.
    ///
    /// For a small import it also returns the old and the new entry of each path of `edits`.
    pub(crate) fn import_commit(
        &self,
        repo: &Repo,
        reference: &str,
        commit: &Commit,
        edits: &[Edit],
    ) -> Result<(Snapshot, Option<Vec<Delta>>)> {
        let is_small = is_unpacked(edits);
        // Git would flush the pack to disk, and then unpack and delete it.
        let fsync_setting = is_small.then_some(["-c", "core.fsync=-pack"]);
        let git = self.create_command().args(["-c", "core.ignoreCase=false"]).args(fsync_setting.iter().flatten());
        let base = commit.base.filter(|base| is_small && *base != repo.get_empty_tree_id());
        let write_stream = |stream: &mut dyn Write| {
            repo.write_commit(reference, commit, edits, stream)?;
            let Some(base) = base else { return Ok(()) };
            let mut quoted_paths = edits.iter().map(|edit| quote_path(edit.get_path()));
            quoted_paths.try_for_each(|path| writeln!(stream, "ls {base} {path}\nls :1 {path}"))
        };
        let (snapshot, responses) = run_import(git, &self.directory, write_stream)?;
        let deltas = base.and_then(|base| parse_deltas(edits, &responses, &"0".repeat(base.len())));
        Ok((snapshot, deltas))
    }
}

/// Whether the commit, trees and blobs of `edits` are certain to be stored as loose objects.
fn is_unpacked(edits: &[Edit]) -> bool {
    const COMMIT_AND_ROOT_TREE_COUNT: usize = 2;
    let count_trees = || edits.iter().flat_map(|edit| list_ancestors(edit.get_path())).collect::<HashSet<_>>().len();
    edits.len() < MAX_UNPACKED_OBJECT_COUNT
        && edits.len() + count_trees() + COMMIT_AND_ROOT_TREE_COUNT <= MAX_UNPACKED_OBJECT_COUNT
}

/// Parses two responses to `ls` for each of `edits`: its old and its new entry. Returns `None` if a path is a
/// directory on either side, because its files have then changed too.
fn parse_deltas(edits: &[Edit], responses: &[String], null_id: &str) -> Option<Vec<Delta>> {
    let mut responses = responses.iter();
    let mut parse_entry = || match responses.next()?.split([' ', '\t']).collect::<Vec<_>>()[..] {
        ["missing", ..] => Some((ABSENT, null_id.to_owned())),
        [mode, _, id, ..] => Some((u32::from_str_radix(mode, 8).ok().filter(|mode| *mode != DIRECTORY)?, id.into())),
        _ => None,
    };
    let parse_delta = |edit: &Edit| {
        let (old_mode, old_blob) = parse_entry()?;
        let (mode, blob) = parse_entry()?;
        Some(Delta { path: edit.get_path().to_owned(), old_mode, old_blob, mode, blob })
    };
    edits.iter().map(parse_delta).collect()
}

/// Runs `git fast-import` on a stream that starts with [`Repo::write_commit`]. Returns that commit, and the responses
/// to the later commands.
fn run_import(
    git: Git,
    git_directory: &Path,
    write_stream: impl FnOnce(&mut dyn Write) -> io::Result<()> + Send,
) -> Result<(Snapshot, Vec<String>)> {
    // Git nearly always unpacks the pack immediately, so stronger compression would be wasted.
    let git =
        git.args(["-c", "pack.compression=1", "-c"]).arg(format!("fastimport.unpackLimit={MAX_UNPACKED_OBJECT_COUNT}"));
    let git =
        git.args(["fast-import", "--quiet", "--force", "--done", "--date-format=now", "--big-file-threshold=16m"]);
    let mut child = git.stdin(Stdio::piped()).spawn()?;
    let pid = child.id();
    let mut stream = BufWriter::new(child.stdin.take().expect("standard input is piped"));
    let mut write_result = Ok(());
    // The responses are read meanwhile, because they can fill their pipe.
    let output = std::thread::scope(|scope| {
        let write_result = &mut write_result;
        scope.spawn(move || {
            *write_result =
                write_stream(&mut stream).and_then(|()| writeln!(stream, "done")).and_then(|()| stream.flush());
        });
        child.wait_with_output()
    })?;
    let output = command::check_exit_status(output).inspect_err(|_| {
        let _ = std::fs::remove_file(git_directory.join(format!("fast_import_crash_{pid}")));
    })?;
    write_result?;
    let output = String::from_utf8_lossy(&output);
    // The responses to `get-mark` and `ls` are "COMMIT" and "040000 tree TREE".
    let get_field = |index| output.split_whitespace().nth(index).unwrap_or_default().to_owned();
    let snapshot = Snapshot { commit: get_field(0).into(), tree: get_field(3) };
    Ok((snapshot, output.lines().skip(2).map(str::to_owned).collect()))
}

impl Repo {
    /// Writes a commit to this repository, which must have the blobs of `edits`. No ref is created.
    pub(crate) fn import_commit(&self, commit: &Commit, edits: &[Edit]) -> Result<Snapshot> {
        const BRANCH: &str = "refs/longrun-import";
        let write_stream = |stream: &mut dyn Write| {
            self.write_commit(BRANCH, commit, edits, stream)?;
            // Git writes no ref for a branch that was reset to nothing.
            writeln!(stream, "reset {BRANCH}\n")
        };
        Ok(run_import(self.create_root_command(), &self.git_dir, write_stream)?.0)
    }

    /// Writes `commit` as the mark `:1`, and asks for its id and its tree.
    fn write_commit(&self, branch: &str, commit: &Commit, edits: &[Edit], stream: &mut dyn Write) -> io::Result<()> {
        let Commit { author, message, parent, base } = commit;
        writeln!(stream, "commit {branch}\nmark :1\ncommitter {author} now\ndata {}\n{message}", message.len())?;
        if let Some(parent) = parent {
            // Unlike `from`, `merge` does not load the parent's tree, which a store may lack.
            writeln!(stream, "{} {parent}", if base.is_some() { "merge" } else { "from" })?;
        }
        match base {
            Some(tree) if *tree == self.get_empty_tree_id() => writeln!(stream, "deleteall")?,
            Some(tree) => writeln!(stream, "M 040000 {tree} \"\"")?,
            None => {}
        }
        // Removals are written first, because a directory may replace a file of the same name.
        for edit in edits.iter().filter(|edit| edit.is_removal()).chain(edits.iter().filter(|edit| !edit.is_removal()))
        {
            match *edit {
                Edit::Set { path, mode: ABSENT, .. } => writeln!(stream, "D {}", quote_path(path))?,
                Edit::Set { path, mode, blob } => writeln!(stream, "M {mode:o} {blob} {}", quote_path(path))?,
                Edit::ReadFromDisk { path, mode } => self.write_inline_file(path, mode, stream)?,
            }
        }
        writeln!(stream, "\nget-mark :1\nls :1 \"\"")
    }

    /// A missing or unreadable file is omitted. If the size changes during the read, the contents are truncated or
    /// padded to the declared size; the metadata has then changed too, so the next snapshot reads the file again.
    fn write_inline_file(&self, path: &str, mode: u32, stream: &mut dyn Write) -> io::Result<()> {
        let absolute_path = self.resolve_path(path);
        let opened: io::Result<(u64, Box<dyn Read>)> = match mode {
            SYMLINK => disk::read_link_target(&absolute_path)
                .map(|target| (target.len() as u64, Box::new(io::Cursor::new(target)) as _)),
            _ => File::open(&absolute_path).and_then(|file| Ok((file.metadata()?.len(), Box::new(file) as _))),
        };
        let Ok((size, source)) = opened else { return writeln!(stream, "D {}", quote_path(path)) };
        writeln!(stream, "M {mode:o} inline {}\ndata {size}", quote_path(path))?;
        io::copy(&mut source.chain(io::repeat(0)).take(size), stream)?;
        writeln!(stream)
    }
}
