//! Exports a snapshot as a separate repository, in which the proof runs.

use std::fs;
use std::path::{Path, PathBuf};

use longrun_model::Snapshot;
use longrun_text::{AtPath, Result};

use crate::store::{add_alternates, write_pack};
use crate::{Git, GitRef, Snapshots, disk};

/// Overrides every `.gitattributes`, so that the checkout has the snapshot's exact bytes and a clean status.
pub(crate) const NO_CONVERSION_ATTRIBUTES: &str = "* -text -eol -filter -ident -working-tree-encoding\n";

impl Snapshots {
    /// Checks out `snapshot` in `destination`, and returns the project directory inside it.
    ///
    /// The copy has `snapshot` as its detached HEAD and `refs` as its other refs. It reads the original's objects
    /// through `alternates`, and has none of its configuration, hooks or remotes. It does not read the run's store.
    ///
    /// The files in `omitted_directory` are not checked out, and git does not report them as deleted.
    pub fn export_snapshot(
        &self,
        snapshot: &Snapshot,
        destination: &Path,
        refs: &[GitRef],
        omitted_directory: Option<&str>,
    ) -> Result<PathBuf> {
        fs::create_dir_all(destination).at(destination)?;
        let init_arguments = ["-c", "init.defaultRefFormat=files", "init", "--quiet", "--template=", "--object-format"];
        Git::new(destination).args(init_arguments).arg(&self.repo.object_format).run()?;

        let write_git_file = |name: &str, contents: &[u8]| {
            let path = destination.join(".git").join(name);
            path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, contents)).at(&path)
        };
        let common_directory = &self.repo.common_dir;
        write_git_file("objects/info/alternates", self.repo.get_object_directory().as_os_str().as_encoded_bytes())?;
        self.copy_snapshot_objects(snapshot, destination)?;
        write_git_file("info/attributes", NO_CONVERSION_ATTRIBUTES.as_bytes())?;
        write_git_file("HEAD", format!("{}\n", snapshot.commit).as_bytes())?;
        let packed_refs: String =
            refs.iter().map(|reference| format!("{} {}\n", reference.target, reference.name)).collect();
        write_git_file("packed-refs", packed_refs.as_bytes())?;
        for name in ["shallow", "info/exclude"] {
            fs::read(common_directory.join(name)).map_or(Ok(()), |contents| write_git_file(name, &contents))?;
        }

        if let Some(directory) = omitted_directory {
            let pattern = self.repo.to_repository_path(directory).replace(['*', '?', '[', '\\', '\n'], "?");
            write_git_file("info/sparse-checkout", format!("/*\n!/{pattern}/\n").as_bytes())?;
        }
        let sparse_setting = format!("core.sparseCheckout={}", omitted_directory.is_some());
        let settings = ["checkout.workers=0", "core.sparseCheckoutCone=false", &sparse_setting];
        let checkout_arguments =
            settings.into_iter().flat_map(|setting| ["-c", setting]).chain(["read-tree", "--reset", "-u"]);
        Git::new(destination).args(checkout_arguments).arg(&snapshot.commit).run()?;
        let project: PathBuf = disk::resolve_path(destination, &self.repo.prefix).components().collect();
        fs::create_dir_all(&project).at(&project)?;
        Ok(project)
    }

    /// Gives the new repository at `root` the objects of `snapshot` that the original lacks.
    fn copy_snapshot_objects(&self, snapshot: &Snapshot, root: &Path) -> Result<()> {
        let commit = &snapshot.commit;
        let copy_objects = |revisions: String| {
            write_pack(
                add_alternates(Git::new(root), &self.list_object_directories()),
                &root.join(".git/objects"),
                revisions,
            )
        };
        let exclusion = self.repo.get_head_commit()?.map(|head| format!("^{head}\n")).unwrap_or_default();
        // The snapshot's ancestors are gone if the user has rewritten the history and collected garbage since.
        copy_objects(format!("{commit}\n{exclusion}"))
            .or_else(|_| copy_objects(format!("--shallow {commit}\n{commit}\n")))
    }
}
