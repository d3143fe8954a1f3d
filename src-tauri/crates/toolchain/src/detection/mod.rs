//! Proposes a project's test, build, lint and setup commands from its files.
//!
//! A detector sees the project only through the yes-or-no [`Query`]s of a [`Probe`]. A test can therefore answer them
//! in every possible way, and so list every command that can be guessed. A test command that the project declares, in
//! its CI workflow or its tox configuration, then replaces the guess.

mod declarations;
mod declared_tests;
mod directory;
mod node;
mod python;
mod systems;

use serde::Serialize;

pub use declarations::{DeclaredCommand, list_declared_commands};
pub use directory::ProjectDirectory;

pub type Detector = fn(&dyn Probe) -> Option<Detection>;

pub const DETECTORS: [Detector; 12] = [
    systems::detect_cargo,
    node::detect_node,
    python::detect_python,
    systems::detect_go,
    systems::detect_maven,
    systems::detect_gradle,
    systems::detect_dotnet,
    systems::detect_ruby,
    systems::detect_php,
    systems::detect_cmake,
    systems::detect_bats,
    systems::detect_make,
];

/// The commands that one build system offers in one directory.
#[derive(Debug, Default)]
pub struct Detection {
    pub name: &'static str,
    /// The extensions of the files that contain its tests.
    pub test_extensions: &'static [&'static str],
    pub test: Option<String>,
    pub build: Option<String>,
    pub lint: Option<String>,
    pub setup: Option<String>,
    pub templates: CommandTemplates,
}

/// Commands for the starter goals, in which `%` stands for a value from the user.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct CommandTemplates {
    /// Runs the tests in one file, or with one name.
    pub some_tests: Option<String>,
    /// Prints the version of a dependency.
    pub version: Option<String>,
    /// Fails if line coverage is below a percentage.
    pub coverage: Option<String>,
}

/// A question about one directory. Paths are relative to it.
#[derive(Debug, Clone, Copy)]
pub enum Query<'a> {
    AnyPathExists(&'a [&'a str]),
    AnyFileContains {
        paths: &'a [&'a str],
        text: &'a str,
    },
    /// A Python test is directly in the directory, or in a subdirectory named `test*`.
    HasShallowPythonTest,
    PythonTestsContain(&'a str),
    /// A file's name starts with `prefix` and ends with `suffix`.
    HasFileNamed {
        prefix: &'a str,
        suffix: &'a str,
    },
    HasPythonSrcLayout,
    /// `program` is on `PATH`, in another directory than `interpreter`.
    IsInstalledApartFrom {
        program: &'a str,
        interpreter: &'a str,
    },
    HasJavaScriptTest,
    HasValidPackageJson,
    DeclaresPackageManager(&'a str),
    /// The script exists, and is not a placeholder that only prints a message.
    HasPackageScript(&'a str),
    PackageScriptContains {
        name: &'a str,
        text: &'a str,
    },
    HasPackageDependencies,
    HasDevDependency(&'a str),
    /// The target exists, and is not a placeholder that only prints a message.
    HasMakeTarget(&'a str),
}

pub trait Probe {
    fn answer(&self, query: Query) -> bool;

    /// Returns the top-level directories that contain product code, each with a trailing `/`.
    fn list_source_directories(&self) -> Vec<String>;

    /// Returns the top-level .NET solution files, then the project files.
    fn list_dotnet_projects(&self) -> Vec<String>;

    /// Returns the directory in which `unittest` must start, unless it discovers tests from the top level.
    fn find_unittest_start_directory(&self) -> Option<String>;

    fn has_path(&self, path: &str) -> bool {
        self.answer(Query::AnyPathExists(&[path]))
    }
}

/// Whether the shell `code` of a script or recipe only prints a message and exits.
fn is_placeholder(code: &str) -> bool {
    let words = shlex::split(code).unwrap_or_else(|| vec![code.to_owned()]);
    let mut commands = words.split(|word| matches!(word.as_str(), "&&" | "||" | ";"));
    let has_separator = words.iter().any(|word| word.len() > 1 && word.ends_with(';') || word == "|");
    !has_separator
        && commands
            .all(|argv| argv.first().is_none_or(|program| matches!(program.as_str(), "echo" | "exit" | "true" | ":")))
}

/// Whether a top-level directory's manifests describe something other than the project.
pub fn is_auxiliary_directory(name: &str) -> bool {
    #[rustfmt::skip]
    const AUXILIARY_DIRECTORIES: &[&str] = &[
        "docs", "doc", "examples", "example", "samples", "test", "tests", "vendor", "third_party", "node_modules",
        "longrun", "benches", "fuzz",
    ];
    AUXILIARY_DIRECTORIES.contains(&name)
}

/// Returns the pattern of the paths where the project's first tests would be created.
pub fn get_default_test_pattern(probe: &dyn Probe) -> &'static str {
    if probe.has_path("go.mod") { "*_test.go" } else { "tests/" }
}
