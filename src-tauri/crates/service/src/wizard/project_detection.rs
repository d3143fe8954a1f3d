//! Detects how a project is tested, built and linted. It reads the project's files and runs none of its code.

use std::collections::BTreeSet;
use std::path::Path;

use longrun_git::Repo;
use longrun_host::{fs, which};
use longrun_proof::inventory::{count_tests, get_test_pattern};
use longrun_text::Result;
use longrun_toolchain::ProjectReader;
use longrun_toolchain::arguments::quote_word;
use longrun_toolchain::detection::{
    CommandTemplates, DETECTORS, DeclaredCommand, Detection, Probe, ProjectDirectory, get_default_test_pattern,
    is_auxiliary_directory, list_declared_commands,
};
use serde::{Deserialize, Serialize};

/// A longer list would be unreadable in a goal. The seal still infers the other tests that a runner runs.
const MAX_FROZEN_PATTERN_COUNT: usize = 12;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct ProjectInfo {
    /// In descending order of test count.
    pub toolchains: Vec<Toolchain>,
    /// The patterns of the existing tests, or the conventional one if there are none.
    pub frozen: Vec<String>,
    /// The top-level directories that contain product code.
    pub sources: Vec<String>,
    /// A command that runs a subset of the tests, shown as the placeholder of a function check.
    pub example: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct Toolchain {
    pub name: String,
    pub proposals: Vec<Proposal>,
    /// The number of tests in the source. Only a count from a test run is safe as a minimum.
    pub tests: usize,
    #[serde(skip)]
    pub(super) patterns: CommandTemplates,
    /// Its test command calls a runner, and the project has no test for it yet.
    #[serde(skip)]
    lacks_tests: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct Proposal {
    pub role: Role,
    pub command: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Test,
    Build,
    Lint,
    Setup,
}

impl ProjectInfo {
    /// Returns the command for `role` of the first toolchain that has one.
    pub fn find_command(&self, role: Role) -> Option<&str> {
        let mut proposals = self.toolchains.iter().flat_map(|toolchain| &toolchain.proposals);
        proposals.find(|proposal| proposal.role == role).map(|proposal| proposal.command.as_str())
    }

    /// Returns this project as it will be once it has tests, which a starter's goal is written for.
    pub(super) fn assume_tests_exist(&self) -> Self {
        let mut project_info = self.clone();
        project_info.toolchains.iter_mut().for_each(|toolchain| toolchain.lacks_tests = false);
        project_info
    }

    /// Like [`Self::find_command`], but omits a test command that has no test to run yet.
    pub fn find_effective_command(&self, role: Role) -> Option<&str> {
        let toolchains = self.toolchains.iter().filter(|toolchain| role != Role::Test || !toolchain.lacks_tests);
        let mut proposals = toolchains.flat_map(|toolchain| &toolchain.proposals);
        proposals.find(|proposal| proposal.role == role).map(|proposal| proposal.command.as_str())
    }
}

pub fn detect_project(project: &Path) -> Result<ProjectInfo> {
    let args = ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--deduplicate"];
    let listing = Repo::discover(project)?.create_command().args(args).read_text()?;
    let files: Vec<&str> = listing.split_terminator('\0').filter(|path| !path.starts_with("longrun/")).collect();

    let declared_commands = list_declared_commands(&DirectoryReader(project), &files);
    let mut toolchains = detect_toolchains(project, &files, None, &declared_commands, |_| true);
    let root_names: Vec<String> = toolchains.iter().map(|toolchain| toolchain.name.clone()).collect();
    let subdirectories: BTreeSet<&str> = files.iter().filter_map(|path| Some(path.split_once('/')?.0)).collect();
    for name in subdirectories.into_iter().filter(|name| !name.starts_with('.') && !is_auxiliary_directory(name)) {
        let files: Vec<&str> = files.iter().filter_map(|path| path.strip_prefix(name)?.strip_prefix('/')).collect();
        let is_additional =
            |detection: &Detection| detection.test.is_some() && !root_names.contains(&detection.name.into());
        toolchains.extend(detect_toolchains(
            &project.join(name),
            &files,
            Some(name),
            &declared_commands,
            is_additional,
        ));
    }
    toolchains.sort_by_key(|toolchain| std::cmp::Reverse(toolchain.tests));

    let mut frozen = Vec::from_iter(files.iter().filter_map(|path| get_test_pattern(path)).collect::<BTreeSet<_>>());
    frozen.sort_by_key(|path| path.trim_end_matches('/').matches('/').count());
    frozen.truncate(MAX_FROZEN_PATTERN_COUNT);
    if frozen.is_empty() {
        frozen.push(with_probe(project, &files, |probe| get_default_test_pattern(probe)).to_owned());
    }
    let sources = with_probe(project, &files, |probe| probe.list_source_directories());
    let example =
        toolchains.first().and_then(|toolchain| Some(toolchain.patterns.some_tests.as_ref()?.replace('%', "…")));
    Ok(ProjectInfo { toolchains, frozen, sources, example })
}

/// Runs the detectors on `directory`, which contains `files`. `subdirectory` is its name, unless it is the root.
fn detect_toolchains(
    directory: &Path,
    files: &[&str],
    subdirectory: Option<&str>,
    declared_commands: &[DeclaredCommand],
    is_included: impl Fn(&Detection) -> bool,
) -> Vec<Toolchain> {
    let is_in_directory = |command: &&DeclaredCommand| command.directory == subdirectory.unwrap_or_default();
    let declared_commands: Vec<DeclaredCommand> = declared_commands.iter().filter(is_in_directory).cloned().collect();
    let detections = with_probe(directory, files, |probe| {
        let mut detections: Vec<Detection> = DETECTORS.iter().filter_map(|detect| detect(probe)).collect();
        probe.apply_declared_commands(&mut detections, &declared_commands);
        detections
    });
    let prepend_cd = |command: String| match subdirectory {
        Some(name) => format!("cd {} && {command}", quote_word(name)),
        None => command,
    };
    let build_toolchain = |detection: Detection| {
        let Detection { name, test_extensions, test, build, lint, setup, templates } = detection;
        // A script or a target can run tests that no parser finds, and CMake lists its tests itself.
        let calls_runner = name != "CMake"
            && test
                .iter()
                .flat_map(|command| longrun_shell::parse(command).commands)
                .any(|command| command.resolve_launchers().command.as_invocation().find_tool().is_some());
        let commands = [(Role::Test, test), (Role::Build, build), (Role::Lint, lint), (Role::Setup, setup)];
        let has_test_extension =
            |path: &&str| path.rsplit_once('.').is_some_and(|(_, extension)| test_extensions.contains(&extension));
        let own_files: Vec<&str> = files.iter().copied().filter(has_test_extension).collect();
        let test_count = count_tests(directory, &own_files);
        Toolchain {
            lacks_tests: calls_runner
                && test_count == 0
                && own_files.iter().all(|path| path.ends_with("__init__.py") || get_test_pattern(path).is_none()),
            name: name.to_owned(),
            proposals: commands
                .into_iter()
                .filter_map(|(role, command)| Some(Proposal { role, command: prepend_cd(command?) }))
                .collect(),
            tests: test_count,
            patterns: CommandTemplates {
                some_tests: templates.some_tests.map(prepend_cd),
                version: templates.version.map(prepend_cd),
                coverage: templates.coverage.map(prepend_cd),
            },
        }
    };
    detections.into_iter().filter(is_included).map(build_toolchain).collect()
}

fn with_probe<T>(directory: &Path, files: &[&str], use_probe: impl FnOnce(&ProjectDirectory) -> T) -> T {
    use_probe(&ProjectDirectory {
        reader: &DirectoryReader(directory),
        files,
        path_exists: &|path| directory.join(path).exists(),
        is_test_path: &|path| get_test_pattern(path).is_some(),
        find_program: &|program| which(program),
    })
}

/// Reads paths that are relative to one directory.
struct DirectoryReader<'a>(&'a Path);

impl ProjectReader for DirectoryReader<'_> {
    fn resolve_path(&self, directory: &str, path: &str) -> Option<String> {
        Some(Path::new(directory).join(path).to_str()?.to_owned())
    }

    fn read_file(&self, path: &str) -> Option<String> {
        fs::read_optional(&self.0.join(path)).ok().flatten()
    }
}
