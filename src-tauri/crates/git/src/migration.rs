//! Moves the snapshots that version 0.1 kept under `refs/longrun/KEY/` in the user's repository to the run's store.

use std::collections::BTreeSet;

use longrun_host::fs;
use longrun_text::Result;

use crate::Snapshots;
use crate::store::sanitize_ref_name;
use crate::transfer::BASE_COMMIT_FILE;

const LEGACY_REF_PREFIX: &str = "refs/longrun/";

impl Snapshots {
    /// The refs are deleted last, when the store has their objects on disk. An interrupted call is repeated in full.
    pub(crate) fn migrate_legacy_refs(&self, run_key: &str) -> Result<()> {
        let namespace = format!("{LEGACY_REF_PREFIX}{}/", sanitize_ref_name(run_key));
        let refs = self.repo.list_refs_under(&[&namespace])?;
        if refs.is_empty() {
            return Ok(());
        }
        let _lock = self.store.acquire_lock()?;
        // A commit that no branch has, such as one that the agent amended, was kept alive by these refs alone.
        let tips: String = refs.iter().map(|reference| format!("{}\n", reference.target)).collect();
        let arguments = ["rev-list", "--boundary", "--stdin", "--not", "--branches", "--tags", "--remotes"];
        let unreachable = self.repo.create_root_command().args(arguments).input(tips.clone()).read_text()?;
        let commits: BTreeSet<&str> =
            unreachable.lines().map(|line| line.trim_start_matches('-')).chain(tips.lines()).collect();
        self.store.copy_objects(&[self.repo.get_object_directory()], &Vec::from_iter(commits), &[], &[])?;
        // Without alternates, this fails if the store lacks the commit or the tree of a snapshot.
        let verification = self.store.create_command().args(["rev-list", "--quiet", "--objects", "--no-walk"]);
        verification.args(["--missing=allow-any", "--stdin"]).input(tips).run()?;

        for reference in &refs {
            let path = self.store.directory.join("refs/heads").join(&reference.name[namespace.len()..]);
            if !path.exists() {
                fs::write(&path, format!("{}\n", reference.target))?;
            }
        }
        if !self.store.directory.join(BASE_COMMIT_FILE).exists() {
            let base_commit = self.repo.resolve_revision(&format!("{namespace}start^"))?;
            self.store.write_commit_file(BASE_COMMIT_FILE, base_commit.as_deref())?;
        }

        let namespace_directory = self.repo.common_dir.join(&namespace);
        for entry in namespace_directory.read_dir().into_iter().flatten().flatten() {
            if entry.path().extension().is_some_and(|extension| extension == "lock") {
                let _ = std::fs::remove_file(entry.path());
            }
        }
        // If the repository is read-only or locked, the refs stay until the next call. The store is already complete.
        let commands: String =
            refs.iter().map(|reference| format!("delete {} {}\n", reference.name, reference.target)).collect();
        let _ = self.repo.create_root_command().args(["update-ref", "--stdin"]).input(commands).run();
        let _ = std::fs::remove_dir(namespace_directory);
        let _ = std::fs::remove_dir(self.repo.common_dir.join(LEGACY_REF_PREFIX));
        Ok(())
    }
}
