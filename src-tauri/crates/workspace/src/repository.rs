//! Gives a copy a git repository of its own, with the refs, index and configuration of the original.
//!
//! The history is not copied. The object files, which git never modifies, are hard-linked into a directory outside the
//! copy, where they survive a `git gc` of the original.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use longrun_git::{Git, Repo, remove_url_credentials};
use longrun_text::{AtPath, Result};
use rayon::prelude::*;
use walkdir::WalkDir;

use crate::copier::Copier;

/// The files of the git directory that the copy gets. It gets no reflog, and no state of an unfinished merge or rebase.
const SHARED_GIT_FILES: [&str; 4] = ["shallow", "info", "hooks", "git-crypt"];
const WORKING_TREE_GIT_FILES: [&str; 2] = ["index", "info/sparse-checkout"];
const PRIVATE_REF_PREFIXES: [&str; 5] =
    ["refs/stash", "refs/longrun/", "refs/bisect/", "refs/worktree/", "refs/rewritten/"];
/// Settings that describe the location or the format of the original, or that hold credentials.
const OMITTED_KEY_PREFIXES: [&str; 9] = [
    "core.worktree",
    "core.bare",
    "core.fsmonitor",
    "extensions.refstorage",
    "extensions.worktreeconfig",
    "extensions.relativeworktrees",
    "include.",
    "includeif.",
    "credential.",
];
/// How often the object files are listed, if a concurrent `git gc` deletes some of them.
const MAX_LINK_ATTEMPT_COUNT: usize = 3;

/// Creates `git_directory` as a copy of `repo`'s. The objects are linked into a subdirectory of `objects_parent`.
pub(crate) fn copy_repository(copier: &Copier, repo: &Repo, git_directory: &Path, objects_parent: &Path) -> Result<()> {
    let write_file = |name: &str, contents: &str| {
        let path = git_directory.join(name);
        path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, contents)).at(&path)
    };
    let (config, refs) = rayon::join(|| format_config(repo), || list_refs(repo));
    write_file("config", &config?)?;
    let mut packed_refs = String::new();
    for line in refs?.lines() {
        match line.split(' ').collect::<Vec<_>>()[..] {
            [_, name, _] if PRIVATE_REF_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) => {}
            [object_id, name, ""] => packed_refs.extend([object_id, " ", name, "\n"]),
            [_, name, target] => write_file(name, &format!("ref: {target}\n"))?,
            _ => {}
        }
    }
    write_file("packed-refs", &packed_refs)?;
    let head = match repo.create_command().args(["symbolic-ref", "--quiet", "HEAD"]).read_optional_text()? {
        Some(name) => format!("ref: {name}"),
        None => repo.resolve_revision("HEAD")?.unwrap_or_default(),
    };
    write_file("HEAD", &format!("{head}\n"))?;
    for name in ["refs/heads", "refs/tags", "objects/pack"] {
        fs::create_dir_all(git_directory.join(name)).at(git_directory)?;
    }

    let children = fs::read_dir(&repo.git_dir).at(&repo.git_dir)?.flatten();
    let names = children.filter_map(|child| child.file_name().into_string().ok());
    let shared_indexes = names.filter(|name| name.starts_with("sharedindex."));
    for name in shared_indexes.chain(WORKING_TREE_GIT_FILES.map(str::to_owned)) {
        copy_git_files(copier, &repo.git_dir, &name, git_directory)?;
    }
    SHARED_GIT_FILES.iter().try_for_each(|name| copy_git_files(copier, &repo.common_dir, name, git_directory))?;

    // The objects are linked last, so that they include everything that the refs and the index name.
    let objects_name = blake3::hash(repo.common_dir.as_os_str().as_encoded_bytes()).to_hex();
    let objects_directory = objects_parent.join(&objects_name[..12]);
    link_objects(&repo.common_dir, &objects_directory)?;
    write_file("objects/info/alternates", &format!("{}\n", objects_directory.display()))
}

/// Updates the index of the copy at `root` with the metadata of its new inodes. Otherwise `git diff-index` lists them.
pub(crate) fn refresh_index(root: &Path) {
    let git = Git::new(root).args(["update-index", "-q", "--unmerged", "--ignore-submodules", "--refresh"]);
    if let Err(error) = git.run() {
        tracing::debug!(%error, "refreshing the index of {} failed", root.display());
    }
}

/// Makes the repository in `git_directory` independent of its alternates.
pub(crate) fn absorb_alternates(git_directory: &Path) -> Result<()> {
    let alternates = git_directory.join("objects/info/alternates");
    if !alternates.exists() {
        return Ok(());
    }
    link_objects(git_directory, &git_directory.join("objects"))?;
    fs::remove_file(&alternates).at(&alternates)
}

/// Lists the object directory of `git_directory`, and those that it reads through `alternates`.
pub(crate) fn list_object_directories(git_directory: &Path) -> Vec<PathBuf> {
    let mut directories = Vec::from_iter(dunce::canonicalize(git_directory.join("objects")));
    let mut index = 0;
    while let Some(directory) = directories.get(index).cloned() {
        let text = fs::read_to_string(directory.join("info/alternates")).unwrap_or_default();
        let lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
        for alternate in lines.filter_map(|line| dunce::canonicalize(directory.join(line)).ok()) {
            // An agent can write `alternates`, and must not get another directory shared with its commands that way.
            if !directories.contains(&alternate) && alternate.join("pack").is_dir() {
                directories.push(alternate);
            }
        }
        index += 1;
    }
    directories
}

fn list_refs(repo: &Repo) -> Result<String> {
    repo.create_command().args(["for-each-ref", "--format=%(objectname) %(refname) %(symref)"]).read_text()
}

/// Copies the file or directory `name`, except the files that `destination` already has. Symlinks are followed.
fn copy_git_files(copier: &Copier, source: &Path, name: &str, destination: &Path) -> Result<()> {
    let entries = WalkDir::new(source.join(name)).follow_links(true).into_iter().flatten();
    for entry in entries.filter(|entry| entry.file_type().is_file()) {
        let path = destination.join(entry.path().strip_prefix(source).unwrap_or(Path::new(name)));
        let is_sample = entry.path().extension().is_some_and(|extension| extension == "sample");
        if let Some(metadata) = entry.path().metadata().ok().filter(|_| !is_sample && !path.exists()) {
            path.parent().map_or(Ok(()), fs::create_dir_all).at(&path)?;
            copier.copy_file(entry.path(), &path, &metadata, true)?;
        }
    }
    Ok(())
}

fn link_objects(git_directory: &Path, destination: &Path) -> Result<()> {
    fs::create_dir_all(destination.join("pack")).at(destination)?;
    for _ in 0..MAX_LINK_ATTEMPT_COUNT {
        let mut subdirectories = Vec::new();
        for directory in list_object_directories(git_directory).iter().filter(|directory| *directory != destination) {
            let children = fs::read_dir(directory).at(directory)?.flatten();
            subdirectories.extend(children.filter(|child| child.file_name().len() == 2 || child.file_name() == "pack"));
        }
        let link_subdirectory = |child: &fs::DirEntry| link_files(&child.path(), &destination.join(child.file_name()));
        if subdirectories.par_iter().map(link_subdirectory).try_reduce(|| true, |left, right| Ok(left && right))? {
            break;
        }
    }
    Ok(())
}

/// Links each object file of `source` into `destination`. Returns `false` if one was deleted in the meantime.
fn link_files(source: &Path, destination: &Path) -> Result<bool> {
    let Ok(children) = fs::read_dir(source) else { return Ok(false) };
    fs::create_dir_all(destination).at(destination)?;
    let mut is_complete = true;
    for child in children.flatten() {
        let name = child.file_name();
        let is_transient =
            ["tmp", ".tmp", "multi-pack-index"].iter().any(|prefix| name.to_string_lossy().starts_with(prefix));
        if is_transient || !child.file_type().is_ok_and(|file_type| file_type.is_file()) {
            continue;
        }
        let path = destination.join(name);
        let result = fs::hard_link(child.path(), &path).or_else(|error| match error.kind() {
            ErrorKind::AlreadyExists => Ok(()),
            // A link cannot cross file systems.
            _ => reflink_copy::reflink_or_copy(child.path(), &path).map(drop),
        });
        match result {
            Err(_) if !child.path().exists() => is_complete = false,
            result => result.at(&path)?,
        }
    }
    Ok(is_complete)
}

/// Returns the repository's own settings as one file, with those that the user's configuration applies only at its path.
fn format_config(repo: &Repo) -> Result<String> {
    let output = repo.create_command().args(["config", "--list", "--show-scope", "--includes", "-z"]).read_text()?;
    let fields: Vec<&str> = output.split_terminator('\0').collect();
    let mut unconditional_settings = None;
    if fields.iter().any(|field| field.starts_with("includeif.")) {
        let git = Git::new(&repo.root).env("GIT_DIR", repo.git_dir.join("absent"));
        unconditional_settings = git.args(["config", "--list", "--includes", "-z"]).read_optional_text()?;
    }
    let is_conditional = |setting: &str| {
        unconditional_settings.as_ref().is_some_and(|all| all.split('\0').all(|other| other != setting))
    };
    let settings = fields.chunks_exact(2).filter(|pair| match pair[0] {
        "local" | "worktree" => true,
        "global" | "system" => is_conditional(pair[1]),
        _ => false,
    });
    Ok(settings.filter_map(|pair| format_setting(pair[1])).collect())
}

/// Converts `KEY\nVALUE` to a section of a configuration file. Returns `None` for a setting that the copy must not have.
fn format_setting(setting: &str) -> Option<String> {
    let (key, value) = setting.split_once('\n').unwrap_or((setting, "true"));
    if OMITTED_KEY_PREFIXES.iter().any(|prefix| key.starts_with(prefix)) || key.ends_with(".extraheader") {
        return None;
    }
    let quote = |text: &str| format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"));
    let value = if key.ends_with("url") { remove_url_credentials(value) } else { value.to_owned() };
    let (section, name) = key.rsplit_once('.')?;
    let header = match section.split_once('.') {
        Some((section, subsection)) => format!("{section} {}", quote(subsection)),
        None => section.to_owned(),
    };
    Some(format!("[{header}]\n\t{name} = {}\n", quote(&value)))
}
