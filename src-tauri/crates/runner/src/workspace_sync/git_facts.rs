//! Asks the user's repository which files of the run directory belong to a branch or a stash.

use std::collections::BTreeSet;

use longrun_git::Repo;
use longrun_model::Run;
use longrun_text::Result;

/// What the user's repository says about the files of the run directory.
#[derive(Default)]
pub(super) struct GitFacts {
    /// The files that are in the latest stash, or whose version or absence is not the same in `HEAD` and every branch.
    pub branch_specific_names: BTreeSet<String>,
    /// The files that `git checkout` or `git stash` has replaced or deleted, which is no edit of the user's.
    pub replaced_names: BTreeSet<String>,
}

impl GitFacts {
    pub fn read<'a>(
        repo: &Repo,
        run: &Run,
        base_branch: Option<String>,
        names: impl Iterator<Item = &'a String>,
    ) -> Result<Self> {
        let branches = repo.list_refs()?.into_iter().filter(|reference| reference.name.starts_with("refs/heads/"));
        let branch_tips: BTreeSet<String> = branches.map(|branch| branch.target).collect();
        let fixed_revisions = ["refs/stash^3", "refs/stash", "refs/stash^", "HEAD"];
        let revisions: Vec<&str> = fixed_revisions.into_iter().chain(branch_tips.iter().map(String::as_str)).collect();
        let directory = run.get_relative_directory();
        let names: Vec<&String> = names.filter(|name| !name.contains('\n')).collect();
        let mut queries = String::new();
        for name in &names {
            queries.extend(revisions.iter().map(|revision| format!("{revision}:{}{directory}/{name}\n", repo.prefix)));
        }
        let output =
            repo.create_command().args(["cat-file", "--batch-check=%(objectname)"]).input(queries).read_text()?;
        let blobs: Vec<_> = output.lines().map(|line| Some(line).filter(|line| !line.ends_with(" missing"))).collect();

        let mut facts = Self::default();
        for (name, blobs) in names.into_iter().zip(blobs.chunks(revisions.len())) {
            let [stashed_untracked, stashed, stash_base, head, branch_blobs @ ..] = blobs else { continue };
            let is_stashed = stashed_untracked.is_some() || stashed != stash_base;
            if is_stashed {
                facts.replaced_names.insert(name.clone());
            }
            if is_stashed || branch_blobs.iter().any(|blob| blob != head) {
                facts.branch_specific_names.insert(name.clone());
            }
        }
        if facts.branch_specific_names.is_empty() {
            return Ok(facts);
        }
        if base_branch.is_some() && repo.get_current_branch()? != base_branch {
            facts.replaced_names.clone_from(&facts.branch_specific_names);
        }
        let git = repo.create_command().args(["ls-files", "-z", "--modified", "--others", "--", &directory]);
        for path in git.read_text()?.split_terminator('\0').filter(|path| run.project.join(path).exists()) {
            facts.replaced_names.remove(path.strip_prefix(&format!("{directory}/")).unwrap_or(path));
        }
        Ok(facts)
    }
}
