//! Answers [`Query`]s from the files of a directory.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde_json::Value;

use super::{Probe, Query, is_auxiliary_directory, is_placeholder};
use crate::ProjectReader;
use crate::reader::{get_parent, list_ancestors, read_file_in};
use crate::tasks::{get_script_code, parse_manifest, resolve_make_run};

#[rustfmt::skip]
const SOURCE_DIRECTORIES: &[&str] = &["src", "lib", "app", "pkg", "internal", "cmd", "crates", "packages", "source"];
/// Enough test files to determine which runner they were written for.
const SAMPLE_FILE_COUNT: usize = 20;

/// The project root, or one of its subdirectories. All paths are relative to that directory.
pub struct ProjectDirectory<'a> {
    pub reader: &'a dyn ProjectReader,
    /// The files that git does not ignore.
    pub files: &'a [&'a str],
    /// Whether a file or directory exists, ignored or not.
    pub path_exists: &'a dyn Fn(&str) -> bool,
    pub is_test_path: &'a dyn Fn(&str) -> bool,
    /// Returns the location of a program on `PATH`.
    pub find_program: &'a dyn Fn(&str) -> Option<PathBuf>,
}

impl ProjectDirectory<'_> {
    fn file_contains(&self, path: &str, text: &str) -> bool {
        read_file_in(self.reader, "", path).is_some_and(|(_, content)| content.contains(text))
    }

    fn list_python_tests(&self) -> impl Iterator<Item = &str> {
        let is_python_test = |path: &&str| path.ends_with(".py") && path.contains("test") && (self.is_test_path)(path);
        self.files.iter().copied().filter(is_python_test)
    }

    /// Returns `Value::Null` if the file is missing or invalid.
    fn read_package_json(&self) -> Value {
        read_file_in(self.reader, "", "package.json").and_then(|(_, text)| parse_manifest(&text)).unwrap_or_default()
    }
}

impl Probe for ProjectDirectory<'_> {
    fn answer(&self, query: Query) -> bool {
        match query {
            Query::AnyPathExists(paths) => paths.iter().any(|path| (self.path_exists)(path)),
            Query::AnyFileContains { paths, text } => paths.iter().any(|path| self.file_contains(path, text)),
            Query::HasShallowPythonTest => {
                self.list_python_tests().any(|path| !path.contains('/') || path.starts_with("test"))
            }
            Query::PythonTestsContain(text) => {
                self.list_python_tests().take(SAMPLE_FILE_COUNT).any(|path| self.file_contains(path, text))
            }
            Query::HasFileNamed { prefix, suffix } => self.files.iter().any(|path| {
                path.ends_with(suffix) && path.rsplit('/').next().is_some_and(|name| name.starts_with(prefix))
            }),
            Query::HasPythonSrcLayout => {
                self.files.iter().any(|path| path.starts_with("src/") && path.ends_with(".py"))
            }
            Query::IsInstalledApartFrom { program, interpreter } => (self.find_program)(program).is_some_and(|path| {
                path.parent() != (self.find_program)(interpreter).as_deref().and_then(|path| path.parent())
            }),
            Query::HasJavaScriptTest => {
                // Node runs TypeScript tests only through another runner.
                let has_typescript_runner = ["bun.lock", "bun.lockb"].iter().any(|path| self.has_path(path))
                    || self.file_contains("package.json", "\"vitest\"");
                self.files.iter().any(|path| {
                    (path.ends_with("js") || has_typescript_runner && path.ends_with("ts")) && (self.is_test_path)(path)
                })
            }
            Query::HasValidPackageJson => !self.read_package_json().is_null(),
            Query::DeclaresPackageManager(name) => {
                self.read_package_json()["packageManager"].as_str().is_some_and(|declared| declared.starts_with(name))
            }
            Query::HasPackageScript(name) => {
                get_script_code(&self.read_package_json()["scripts"], name).is_some_and(|code| !is_placeholder(&code))
            }
            Query::PackageScriptContains { name, text } => {
                get_script_code(&self.read_package_json()["scripts"], name).is_some_and(|code| code.contains(text))
            }
            Query::HasPackageDependencies => {
                let manifest = self.read_package_json();
                let has_entries = |key: &&str| manifest[key].as_object().is_some_and(|packages| !packages.is_empty());
                ["dependencies", "devDependencies"].iter().any(has_entries)
            }
            Query::HasDevDependency(name) => self.read_package_json()["devDependencies"].get(name).is_some(),
            Query::HasMakeTarget(name) => {
                let run = resolve_make_run(crate::Invocation::new(&["make".to_owned()]), "", self.reader);
                run.is_some_and(|run| {
                    let rules = run.makefile.list_required_rules(name);
                    // A prerequisite without a rule is a file that an implicit rule can build.
                    let has_file_prerequisite = rules
                        .iter()
                        .flat_map(|rule| &rule.prerequisites)
                        .any(|name| run.makefile.find_rule(name).is_none());
                    has_file_prerequisite
                        || rules
                            .iter()
                            .flat_map(|rule| run.makefile.list_commands(rule))
                            .any(|code| !is_placeholder(&code))
                })
            }
        }
    }

    fn list_source_directories(&self) -> Vec<String> {
        let is_source = |(top_directory, rest): &(&str, &str)| {
            (SOURCE_DIRECTORIES.contains(top_directory) || *rest == "__init__.py")
                && !is_auxiliary_directory(top_directory)
        };
        let sources = self.files.iter().filter_map(|path| path.split_once('/')).filter(is_source);
        Vec::from_iter(sources.map(|(top_directory, _)| format!("{top_directory}/")).collect::<BTreeSet<_>>())
    }

    fn find_unittest_start_directory(&self) -> Option<String> {
        // Discovery enters only packages.
        let is_package = |directory: &&str| !directory.is_empty() && self.has_path(&format!("{directory}/__init__.py"));
        let test_paths = self.list_python_tests().filter(|path| !path.ends_with("__init__.py"));
        let start_directories =
            test_paths.filter_map(|path| list_ancestors(get_parent(path)).find(|directory| !is_package(directory)));
        start_directories
            .min_by_key(|directory| directory.len())
            .filter(|directory| !directory.is_empty())
            .map(str::to_owned)
    }

    fn list_dotnet_projects(&self) -> Vec<String> {
        let list_top_level = |extensions: [&'static str; 2]| {
            let has_extension = move |path: &str| extensions.iter().any(|extension| path.ends_with(extension));
            self.files.iter().filter(move |path| !path.contains('/') && has_extension(path))
        };
        let projects = list_top_level([".sln", ".slnx"]).chain(list_top_level([".csproj", ".fsproj"]));
        projects.map(|path| (*path).to_owned()).collect()
    }
}
