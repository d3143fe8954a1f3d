//! [`Checkout`]: the files and the repository of a run's workspace, which start as the user's are.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use longrun_git::{Git, GitRef, Repo};
use longrun_host::{Cancel, inode};
use longrun_text::{AtPath, Error, ErrorKind, Result, msg};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use crate::copier::{Copier, is_inaccessible, set_modified_time};
use crate::directories::remove_directory;
use crate::error::WorkspaceError;
use crate::ignored_entries::{is_dependency_directory, list_ignored_entries, select_uncopied_entries};
use crate::path_mapping::{may_contain_project_path, to_slash_path};
use crate::redirection::{Attachment, CopyLocation, MountSupport, Redirection};
use crate::repository::{copy_repository, refresh_index};

const LAYOUT_FILE_NAME: &str = ".layout.json";
const OBJECTS_DIRECTORY: &str = ".objects";

pub struct CheckoutRequest<'a> {
    /// The user's repository.
    pub repo: &'a Repo,
    /// Receives the checkout and the files that support it. Its contents are replaced.
    pub directory: &'a Path,
    /// It is copied even if it is large and ignored.
    pub run_directory: &'a Path,
    /// The goal's commands. A large ignored file or directory that they name is copied.
    pub commands: &'a [&'a str],
    /// A symlink to one of these gets no mirror, which a sandboxed command could read.
    pub hidden_paths: Vec<PathBuf>,
    pub mount_support: MountSupport,
    pub cancel: &'a Cancel,
}

/// What is stored about a checkout. It is written last, outside the paths that an agent may write to.
#[derive(Serialize, Deserialize)]
pub(crate) struct Layout {
    root: PathBuf,
    is_mounted: bool,
    pub attachments: Vec<Attachment>,
    /// The `ctime` after which a change is the run's.
    pub created_at: SystemTime,
    pub initial_refs: Vec<GitRef>,
}

pub struct Checkout {
    pub location: CopyLocation,
    /// The user's paths that were too large to copy or mount. Only [`Checkout::create`] sets it.
    pub omitted_paths: Vec<PathBuf>,
    pub(crate) layout: Layout,
}

/// Refuses a workspace at `directory` that would be a part of the checkout that it copies.
pub fn check_location(repo: &Repo, directory: &Path) -> Result<()> {
    let existing_ancestor = directory.ancestors().find_map(|path| dunce::canonicalize(path).ok());
    if existing_ancestor.is_some_and(|path| path.starts_with(&repo.root)) {
        let cause = msg!("workspace-inside-project", path = directory.parent().unwrap_or(directory));
        return Err(WorkspaceError::CannotCopy { project: repo.root.clone(), cause }.into());
    }
    Ok(())
}

impl Checkout {
    /// Copies the user's checkout. After an error, nothing is left in `request.directory`.
    pub fn create(request: &CheckoutRequest) -> Result<Self> {
        check_location(request.repo, request.directory)?;
        Self::copy_checkout(request).map_err(|error| {
            let _ = remove_directory(request.directory);
            match error.kind {
                ErrorKind::Cancelled => error,
                _ => WorkspaceError::CannotCopy { project: request.repo.root.clone(), cause: error.message }.into(),
            }
        })
    }

    fn copy_checkout(request: &CheckoutRequest) -> Result<Self> {
        let user_root = &request.repo.root;
        remove_directory(request.directory)?;
        longrun_host::fs::create_private_directory(request.directory)?;
        let directory = dunce::canonicalize(request.directory).at(request.directory)?;
        let location = CopyLocation::new(user_root, user_root, &directory, request.mount_support);
        let root = location.root.clone();
        fs::create_dir_all(root.with_file_name("")).at(&root)?;
        let copier = Copier::new(location, request.hidden_paths.clone())?;

        let ignored_entries = list_ignored_entries(user_root)?;
        let uncopied_entries =
            select_uncopied_entries(&copier, request.repo, request.run_directory, request.commands, &ignored_entries)?;
        let mut skipped_paths: HashSet<_> = uncopied_entries.iter().map(|(entry, _)| user_root.join(entry)).collect();
        skipped_paths.insert(user_root.join(".git"));
        let tree_copy = TreeCopy { copier: &copier, skipped_paths, cancel: request.cancel, findings: Mutex::default() };
        tree_copy.copy_directory(user_root, &root, &user_root.metadata().at(user_root)?)?;
        let Findings { symlinks, nested_repos } =
            tree_copy.findings.into_inner().unwrap_or_else(PoisonError::into_inner);
        for (entry, kind) in &uncopied_entries {
            match kind {
                Some(kind) => copier.attach_path(entry, entry, *kind)?,
                None => copier.omit_path(entry),
            }
        }
        for (repo, copy_root) in nested_repos.iter().chain([&(request.repo.clone(), root.clone())]) {
            copy_repository(&copier, repo, &copy_root.join(".git"), &directory.join(OBJECTS_DIRECTORY))?;
            refresh_index(copy_root);
        }
        if copier.location.is_mounted {
            symlinks
                .iter()
                .try_for_each(|(link, target)| copier.cover_path(&link.with_file_name("").join(target), false))?;
        } else {
            redirect_symlinks(&copier, &symlinks, &ignored_entries)?;
            rewrite_ignored_files(&copier.location, &ignored_entries)?;
            copier.copy_sibling_directories(
                &request.repo.prefix,
                &list_tracked_files(request.repo)?,
                request.commands,
            )?;
        }
        let initial_refs = request.repo.list_refs()?;
        Self::save_layout(&copier, initial_refs, SystemTime::now())
    }

    /// Turns the linked worktree at `root`, of a run of format 1, into a checkout. Its files stay where they are.
    pub fn convert_worktree(user_repo: &Repo, root: &Path, directory: &Path) -> Result<Self> {
        longrun_host::fs::create_private_directory(directory)?;
        let directory = dunce::canonicalize(directory).at(directory)?;
        let root = dunce::canonicalize(root).at(root)?;
        // Its dependencies were installed for its own path, so it is not mounted.
        let location = CopyLocation::new(&user_repo.root, &user_repo.root, &directory, MountSupport::Unavailable);
        let copier = Copier::new(CopyLocation { root: root.clone(), ..location }, Vec::new())?;
        let git_path = root.join(".git");
        let staged_path = directory.join(".git-staged");
        if git_path.is_file() {
            let worktree = Repo::discover(&root)?;
            remove_directory(&staged_path)?;
            copy_repository(&copier, &worktree, &staged_path, &directory.join(OBJECTS_DIRECTORY))?;
            fs::remove_file(&git_path).at(&git_path)?;
            // While the worktree is registered, the user cannot check out its branch.
            if worktree.git_dir.parent() == Some(&user_repo.common_dir.join("worktrees")) {
                remove_directory(&worktree.git_dir)?;
            }
        }
        if staged_path.exists() {
            fs::rename(&staged_path, &git_path).at(&git_path)?;
        }
        Self::save_layout(&copier, Repo::discover(&root)?.list_refs()?, SystemTime::UNIX_EPOCH)
    }

    fn save_layout(copier: &Copier, initial_refs: Vec<GitRef>, created_at: SystemTime) -> Result<Self> {
        let location = copier.location.clone();
        let layout = Layout {
            root: location.root.clone(),
            is_mounted: location.is_mounted,
            attachments: copier.list_attachments(),
            created_at,
            initial_refs,
        };
        let json = serde_json::to_vec(&layout).map_err(Error::internal)?;
        longrun_host::fs::write(&location.directory.join(LAYOUT_FILE_NAME), json)?;
        Ok(Self { location, omitted_paths: copier.list_omitted_paths(), layout })
    }

    /// Opens the checkout in `directory`. Returns `None` if there is none, or its creation did not finish.
    ///
    /// `get_user_root` receives the root of the checkout.
    pub fn open(directory: &Path, get_user_root: impl FnOnce(&Path) -> PathBuf) -> Result<Option<Self>> {
        let path = directory.join(LAYOUT_FILE_NAME);
        let Ok(json) = fs::read(&path) else { return Ok(None) };
        let layout: Layout =
            serde_json::from_slice(&json).map_err(|source| WorkspaceError::InvalidLayout { path, source })?;
        let user_root = get_user_root(&layout.root);
        let location = CopyLocation {
            source_root: user_root.clone(),
            directory: dunce::canonicalize(directory).at(directory)?,
            root: layout.root.clone(),
            is_mounted: layout.is_mounted && user_root.is_dir() && longrun_host::can_mount(),
            user_root,
        };
        Ok(Some(Self { location, omitted_paths: Vec::new(), layout }))
    }

    pub fn build_redirection(&self) -> Redirection {
        let mut redirection = self.location.build_redirection(&self.layout.attachments);
        redirection.share_read_only(&self.location.directory.join(OBJECTS_DIRECTORY));
        redirection
    }
}

struct TreeCopy<'a> {
    copier: &'a Copier,
    skipped_paths: HashSet<PathBuf>,
    cancel: &'a Cancel,
    findings: Mutex<Findings>,
}

#[derive(Default)]
struct Findings {
    /// Each of the user's symlinks that is absolute or leaves the repository, with its target.
    symlinks: Vec<(PathBuf, PathBuf)>,
    /// Each submodule and nested repository, with the root of its copy.
    nested_repos: Vec<(Repo, PathBuf)>,
}

impl TreeCopy<'_> {
    fn record(&self, update: impl FnOnce(&mut Findings)) {
        update(&mut self.findings.lock().unwrap_or_else(PoisonError::into_inner));
    }

    fn copy_directory(&self, source: &Path, destination: &Path, metadata: &fs::Metadata) -> Result<()> {
        self.cancel.check()?;
        fs::create_dir(destination).at(destination)?;
        let children: Vec<_> = match fs::read_dir(source) {
            Err(error) if is_inaccessible(&error) => return Ok(()),
            children => children.at(source)?.flatten().collect(),
        };
        children.into_par_iter().try_for_each(|child| self.copy_entry(&child, destination))?;
        // A Makefile can have a directory as its target.
        set_modified_time(destination, metadata.modified().at(source)?);
        fs::set_permissions(destination, metadata.permissions()).at(destination)
    }

    fn copy_entry(&self, entry: &fs::DirEntry, destination_directory: &Path) -> Result<()> {
        let source = entry.path();
        let Some(metadata) = entry.metadata().ok().filter(|_| !self.skipped_paths.contains(&source)) else {
            return Ok(());
        };
        let directory = source.parent().unwrap_or(&source);
        let destination = destination_directory.join(entry.file_name());
        if entry.file_name() == ".git"
            && let Some(repo) = Repo::discover(directory).ok().filter(|repo| repo.root == directory)
        {
            self.record(|findings| findings.nested_repos.push((repo, destination_directory.to_owned())));
            Ok(())
        } else if metadata.is_dir() {
            self.copy_directory(&source, &destination, &metadata)
        } else if metadata.is_symlink() {
            let target = fs::read_link(&source).at(&source)?;
            create_symlink(&source, &target, &destination).at(&destination)?;
            if !self.copier.is_internal_link(directory, &target) {
                self.record(|findings| findings.symlinks.push((source.clone(), target)));
            }
            Ok(())
        } else if metadata.is_file() {
            self.copier.copy_file(&source, &destination, &metadata, true)
        } else {
            Ok(())
        }
    }
}

/// Creates `link` as a copy of the symlink `source`. On Windows its type is that of `source`, as `target` may not exist yet.
#[cfg_attr(unix, expect(unused_variables))]
fn create_symlink(source: &Path, target: &Path, link: &Path) -> std::io::Result<()> {
    #[cfg(windows)]
    if source.is_dir() {
        return std::os::windows::fs::symlink_dir(target, link);
    }
    inode::symlink(target, link)
}

/// Points `symlinks` at the copy or at mirrors, and hides that from `git status`.
fn redirect_symlinks(copier: &Copier, symlinks: &[(PathBuf, PathBuf)], ignored_entries: &[PathBuf]) -> Result<()> {
    let CopyLocation { user_root, root, .. } = &copier.location;
    for (user_link, target) in symlinks {
        let Ok(path) = user_link.strip_prefix(user_root) else { continue };
        let is_ignored = ignored_entries.iter().any(|entry| path.starts_with(entry));
        // A tracked symlink without a target is usually a test's fixture.
        if !is_ignored && !user_link.exists() {
            continue;
        }
        let new_target = copier.redirect_target(user_link, target, false)?;
        if new_target != *target {
            let link = root.join(path);
            fs::remove_file(&link).and_then(|()| create_symlink(user_link, &new_target, &link)).at(&link)?;
            if !is_ignored {
                // This fails for an untracked symlink, which has no entry in the index.
                let _ =
                    Git::new(root).args(["update-index", "--assume-unchanged", "--"]).arg(to_slash_path(path)).run();
            }
        }
    }
    Ok(())
}

/// Rewrites the project's path in virtual environments, build directories and local configuration.
fn rewrite_ignored_files(location: &CopyLocation, ignored_entries: &[PathBuf]) -> Result<()> {
    let Some(mapping) = location.get_path_mapping() else { return Ok(()) };
    ignored_entries.par_iter().try_for_each(|entry| {
        let path = location.root.join(entry);
        let is_dependency = is_dependency_directory(&path);
        let files =
            WalkDir::new(path).follow_root_links(false).into_iter().filter_entry(|file| file.file_name() != ".git");
        let candidates = files.flatten().filter(|file| !is_dependency || may_contain_project_path(file.path()));
        candidates.par_bridge().try_for_each(|file| mapping.rewrite_file(file.path()))
    })
}

/// Lists the repository's tracked files, relative to the project.
fn list_tracked_files(repo: &Repo) -> Result<Vec<String>> {
    let git = repo.create_command().args(["ls-files", "-z", "--"]).arg(&repo.root);
    Ok(git.read_text()?.split_terminator('\0').map(str::to_owned).collect())
}
