//! [`ReportCollector`] reads the JUnit files that a command writes, which name every test and its outcome.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use longrun_model::CommandOutput;
use longrun_shell::Command;
use longrun_toolchain::arguments::quote_word;
use longrun_toolchain::reports::report_files::{
    JVM_REPORT_DIRECTORIES, PYTEST_CONFIG_FILES, find_requested_report_path, is_jvm_build, list_up_to_date_directories,
    parse_report_files,
};
use tempfile::TempDir;
use walkdir::WalkDir;

/// The kernel takes modification times from a clock that lags by up to one tick.
const CLOCK_TOLERANCE: Duration = Duration::from_millis(20);
const MAX_MODULE_DEPTH: usize = 5;
const MAX_REPORT_BYTES: u64 = 64 << 20;
const PYTEST_REPORT_NAME: &str = "report.xml";

pub struct ReportCollector<'a> {
    project: &'a Path,
    /// The commands of the check, without their launchers.
    commands: Vec<Command>,
    started_at: SystemTime,
    /// Where pytest is asked to write its report.
    pytest_directory: Option<TempDir>,
}

impl<'a> ReportCollector<'a> {
    /// Must be called before `script` starts in `project`.
    pub fn new(project: &'a Path, script: &str) -> Self {
        let commands: Vec<Command> =
            longrun_shell::parse(script).commands.iter().map(|command| command.resolve_launchers().command).collect();
        // An option can be appended only to a simple command, and must not replace the project's own report.
        let is_configured =
            |name: &&str| std::fs::read_to_string(project.join(name)).is_ok_and(|text| text.contains("junit"));
        let requests_report = matches!(&commands[..], [command] if is_pytest(command))
            && !script.contains(['#', ';', '&', '|', '\n', '\\', '{', '}'])
            && !script.trim_end().ends_with(')')
            && !script.contains("junit")
            && !script.contains(" -- ")
            && !PYTEST_CONFIG_FILES.iter().any(is_configured);
        let pytest_directory = requests_report.then(|| tempfile::tempdir().ok()).flatten();
        Self { project, commands, started_at: SystemTime::now() - CLOCK_TOLERANCE, pytest_directory }
    }

    /// The command must be allowed to write in this directory.
    pub fn get_output_directory(&self) -> Option<&Path> {
        self.pytest_directory.as_ref().map(TempDir::path)
    }

    /// Returns `script`, with the option that requests a report if its runner writes none by default.
    pub fn add_report_option(&self, script: String) -> String {
        match self.get_output_directory() {
            Some(directory) => {
                format!("{script} --junitxml={}", quote_word(&directory.join(PYTEST_REPORT_NAME).to_string_lossy()))
            }
            None => script,
        }
    }

    /// Sets `output.file_cases`, and removes the line that the added option made the runner print.
    pub fn collect_reports(self, mut output: CommandOutput) -> CommandOutput {
        let mut paths = Vec::new();
        if let Some(directory) = self.get_output_directory() {
            paths.push(directory.join(PYTEST_REPORT_NAME));
            output.stdout =
                output.stdout.split_inclusive('\n').filter(|line| !line.contains("- generated xml file: ")).collect();
        }
        for command in &self.commands {
            let path = find_requested_report_path(command.as_invocation());
            let path = path.map(|path| self.project.join(&command.directory).join(path));
            paths.extend(path.filter(|path| self.is_fresh(path)));
        }
        if self.commands.iter().any(|command| is_jvm_build(command.program(), &output.stdout)) {
            paths.extend(self.list_jvm_reports(&output.stdout));
        }
        paths.sort();
        paths.dedup();
        let texts = paths.iter().filter_map(|path| read_report(path));
        output.file_cases = parse_report_files(texts, self.commands.iter().any(is_pytest)).unwrap_or_default();
        output
    }

    fn is_fresh(&self, path: &Path) -> bool {
        path.symlink_metadata().and_then(|metadata| metadata.modified()).is_ok_and(|time| time >= self.started_at)
    }

    fn list_jvm_reports(&self, stdout: &str) -> Vec<PathBuf> {
        let is_possible_module = |entry: &walkdir::DirEntry| {
            let name = entry.file_name().to_string_lossy();
            let is_excluded = name.starts_with('.') || matches!(&*name, "src" | "target" | "build" | "node_modules");
            entry.depth() == 0 || entry.file_type().is_dir() && !is_excluded
        };
        let modules =
            WalkDir::new(self.project).max_depth(MAX_MODULE_DEPTH).into_iter().filter_entry(is_possible_module);
        let directories =
            modules.flatten().flat_map(|module| JVM_REPORT_DIRECTORIES.map(|name| module.path().join(name)));
        let build_roots = self.commands.iter().map(|command| self.project.join(&command.directory));
        let up_to_date_names = list_up_to_date_directories(stdout);
        let up_to_date_directories: Vec<PathBuf> =
            build_roots.flat_map(|root| up_to_date_names.iter().map(move |name| root.join(name))).collect();
        let is_current_report = |path: &PathBuf| {
            path.file_name().is_some_and(|name| name.to_string_lossy().starts_with("TEST-"))
                && (self.is_fresh(path) || up_to_date_directories.iter().any(|directory| path.starts_with(directory)))
        };
        let entries = directories.flat_map(|directory| WalkDir::new(directory).max_depth(2)).flatten();
        entries.map(walkdir::DirEntry::into_path).filter(is_current_report).collect()
    }
}

fn is_pytest(command: &Command) -> bool {
    command.as_invocation().find_tool().is_some_and(|tool| tool.name == "pytest")
}

/// The command can have left a link or a pipe at `path`, and neither is read.
fn read_report(path: &Path) -> Option<String> {
    path.symlink_metadata().ok().filter(|metadata| metadata.is_file() && metadata.len() <= MAX_REPORT_BYTES)?;
    Some(String::from_utf8_lossy(&std::fs::read(path).ok()?).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn jvm_reports_are_read_only_if_fresh_or_up_to_date() {
        let project = tempfile::tempdir().unwrap();
        let write_report = |path: &str, name: &str, age: Duration| {
            let path = project.path().join(path);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(&path, format!("<testsuite><testcase name='{name}'/></testsuite>")).unwrap();
            std::fs::File::options().write(true).open(path).unwrap().set_modified(SystemTime::now() - age).unwrap();
        };
        let collector = ReportCollector::new(project.path(), "./gradlew test");
        write_report("app/build/test-results/test/TEST-A.xml", "unchanged", Duration::from_hours(1));
        write_report("build/test-results/test/TEST-B.xml", "fresh", Duration::ZERO);
        write_report("build/test-results/slowTest/TEST-C.xml", "stale", Duration::from_hours(1));
        let stdout = "> Task :app:test UP-TO-DATE\n> Task :test\n".to_owned();
        let report =
            collector.collect_reports(CommandOutput { stdout, ..CommandOutput::default() }).parse_report().unwrap();
        assert_eq!(report.cases.iter().map(|case| case.name.as_str()).collect::<Vec<_>>(), ["unchanged", "fresh"]);
    }

    #[test]
    fn report_is_requested_only_from_a_simple_pytest_command_without_its_own() {
        let project = tempfile::tempdir().unwrap();
        let is_requested = |script: &str| ReportCollector::new(project.path(), script).get_output_directory().is_some();
        assert!(is_requested("PYTHONPATH=src uv run python -m pytest -q tests"));
        for script in
            ["pytest | tail -1", "pytest # all", "pytest --junitxml=a.xml", "(pytest)", "pytest -- a.py", "tox"]
        {
            assert!(!is_requested(script), "{script}");
        }
        std::fs::write(project.path().join("pytest.ini"), "[pytest]\naddopts = --junitxml=a.xml\n").unwrap();
        assert!(!is_requested("pytest"));
    }
}
