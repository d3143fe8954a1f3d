//! Detects code that was written outside the repository during the run, and is therefore in no snapshot.

use std::path::{Path, PathBuf};

use longrun_git::Git;
use longrun_model::format_path_list;
use longrun_text::{Message, Result, msg};

use crate::copy::ScratchCopy;
use crate::paths;
use crate::source::{compile_pattern, contains_word, pattern};
use crate::tree::read_source_file;
use crate::workspace::{RunWorkspace, expand_home, to_slash_path};

/// A statement that loads code from an absolute path.
const ABSOLUTE_IMPORT_PATTERN: &str = r#"(sys\.path|import|require|exec|include!|#\[path|source|^\. ).*["' ]~?/[^/ ]+"#;

pub fn detect_new_external_code(workspace: &RunWorkspace, copy: &ScratchCopy) -> Result<Option<Message>> {
    let baseline = &copy.environment_baseline;
    let is_new = |file: &PathBuf| {
        file.metadata().is_ok_and(|metadata| metadata.is_file() && baseline.is_changed_since_capture(&metadata))
    };
    let is_external = |file: &PathBuf| {
        ![&workspace.data_directory, &workspace.repo.root, &workspace.user_root]
            .iter()
            .any(|root| file.starts_with(root))
    };
    let mut new_paths: Vec<String> = find_absolute_imports(copy, &is_new)?
        .into_iter()
        .chain(find_python_startup_hooks())
        .chain(list_ancestor_modules(copy))
        .filter(|file| is_external(file) && is_new(file))
        .map(|file| to_slash_path(&file))
        .collect();
    new_paths.dedup();
    Ok((!new_paths.is_empty()).then(|| msg!("proof-outside-code", paths = format_path_list(&new_paths))))
}

fn list_children(directory: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    directory.read_dir().into_iter().flatten().flatten().map(|child| child.path())
}

/// Lists the files that the project's code loads by absolute path. A manifest's path dependencies are not included.
fn find_absolute_imports(copy: &ScratchCopy, is_new: &dyn Fn(&PathBuf) -> bool) -> Result<Vec<PathBuf>> {
    let grep_arguments = ["grep", "-I", "-l", "-z", "-E", "-e", ABSOLUTE_IMPORT_PATTERN];
    let matching_paths = Git::new(copy.project()).args(grep_arguments).read_optional_text()?.unwrap_or_default();
    let mut imports = Vec::new();
    for path in matching_paths.split_terminator('\0').filter(|path| paths::is_code(path) && !paths::is_vendored(path)) {
        let text = copy.tree.read_text(path).unwrap_or_default();
        for statement in compile_pattern(&format!("(?m){ABSOLUTE_IMPORT_PATTERN}[^\\s\"']*")).find_iter(&text) {
            let Some(argument) = pattern!(r#"~?/[^\s"']+$"#).find(statement.as_str()) else { continue };
            let target = expand_home(argument.as_str());
            let is_imported_module = |file: &PathBuf| {
                let path = to_slash_path(file);
                path.ends_with(".py") && is_new(file) && contains_word(&text, paths::file_stem(&path))
            };
            let candidates =
                list_children(&target).filter(is_imported_module).chain([target.with_extension("js"), target]);
            imports.extend(candidates.filter(|file| paths::is_code(&to_slash_path(file))));
        }
    }
    Ok(imports)
}

/// Lists what pytest and Node would load from the copy's ancestors, which usually include the home directory.
fn list_ancestor_modules(copy: &ScratchCopy) -> impl Iterator<Item = PathBuf> {
    copy.get_visible_project().ancestors().skip(1).flat_map(|directory| {
        let node_modules = directory.join("node_modules");
        let is_unmanaged = !node_modules.join(".package-lock.json").exists();
        list_children(&node_modules)
            .filter(move |_| is_unmanaged)
            .flat_map(|package| [package.join("index.js"), package])
            .chain([directory.join("conftest.py")])
    })
}

/// Lists the files in the user's site-packages that Python runs at startup and that belong to no installed package.
fn find_python_startup_hooks() -> impl Iterator<Item = PathBuf> {
    list_children(&expand_home("~/.local/lib")).map(|version| version.join("site-packages")).flat_map(|site_packages| {
        let records: String =
            list_children(&site_packages).filter_map(|package| read_source_file(&package.join("RECORD"))).collect();
        list_children(&site_packages).filter(move |file| {
            let path = to_slash_path(file);
            let name = paths::file_name(&path);
            let has_import =
                || read_source_file(file).unwrap_or_default().lines().any(|line| line.starts_with("import"));
            let runs_at_startup =
                matches!(name, "usercustomize.py" | "sitecustomize.py") || name.ends_with(".pth") && has_import();
            runs_at_startup && !records.contains(name) && name != "easy-install.pth"
        })
    })
}
