//! Has the agent write failing tests in a scratch copy. Only the files that the user accepts reach the project.

use std::path::Path;

use longrun_git::Git;
use longrun_goal::{FormRow, Goal, Layer, PathRules};
use longrun_host::{Cancel, fs};
use longrun_proof::inventory::get_test_pattern;
use longrun_text::{ErrorKind, Result};
use serde::Deserialize;
use serde_json::json;

use super::agent_request::{build_list_schema, request_json};
use super::draft::Draft;
use super::error::WizardError;
use super::project_detection::{ProjectInfo, Role, detect_project};
use super::written_tests::{WrittenTest, WrittenTests};
use crate::Service;

#[derive(Deserialize)]
struct TestsResponse {
    tests: Vec<ReportedTest>,
}

#[derive(Deserialize)]
struct ReportedTest {
    file: String,
    command: String,
    held_out: bool,
}

impl Draft {
    /// Sets [`Self::written_tests`], without changing the project.
    pub fn write_tests(&mut self, service: &Service, cancel: &Cancel) -> Result<()> {
        let string = json!({ "type": "string" });
        let properties = json!({ "file": string, "command": string, "held_out": { "type": "boolean" } });
        let mut config =
            self.build_launch_config(service, "prompts/tests.md", build_list_schema("tests", properties))?;
        // The agent's log would show the held-out tests to the working agent, directly or through recall.
        config.is_ephemeral = true;
        let project_info = detect_project(&self.project)?;
        let written_tests = self.with_scratch_copy(service, &Goal::default(), cancel, |copy| {
            config.working_directory = copy.project().to_owned();
            config.env = copy.env().to_vec();
            config.sandbox.writable_paths = longrun_host::list_build_caches(&service.dirs.home, copy.project());
            config.sandbox = copy.redirect_policy(&config.sandbox);
            match request_json(service, config, &self.options, cancel) {
                Ok(response) => collect_written_tests(copy.project(), &response),
                Err(error) if error.kind == ErrorKind::Cancelled => Err(error),
                Err(error) => recover_written_tests(copy.project(), &project_info)?.ok_or(error),
            }
        })?;
        if written_tests.tests.iter().all(|test| test.command.is_none()) {
            return Err(WizardError::NoTestsWritten.into());
        }
        self.written_tests = Some(written_tests);
        self.update_stored_draft(service, |stored| stored.written_tests.clone_from(&self.written_tests))
    }

    /// Writes the visible tests to the project, freezes them and adds a function check for each. The others move to
    /// [`Self::held_out_tests`].
    pub(super) fn accept_tests(&mut self) -> Result<()> {
        let tests = self.written_tests.as_ref().map(|written| written.tests.clone()).unwrap_or_default();
        let (held_out_tests, visible_tests): (Vec<_>, Vec<_>) =
            tests.into_iter().partition(|test| test.held_out && test.command.is_some());
        // Every path is validated before any file is written.
        for test in &visible_tests {
            let path = test.resolve_path(&self.project)?;
            if path.symlink_metadata().is_ok() && fs::read_text(&path).ok().as_ref() != Some(&test.text) {
                return Err(WizardError::TestFileExists { path: test.path.clone() }.into());
            }
        }
        for test in &visible_tests {
            fs::write(&test.resolve_path(&self.project)?, &test.text)?;
            if test.command.is_some() {
                self.add_row(FormRow::new(Layer::Function, test.format_check(self.lang)));
            }
        }
        self.apply_locks(self.find_missing_locks(&detect_project(&self.project)?)?);
        let frozen = PathRules::new(&self.document.form.frozen);
        let unfrozen_paths = visible_tests.into_iter().map(|test| test.path).filter(|path| !frozen.matches(path));
        self.document.form.frozen.extend(unfrozen_paths);
        self.document.held_out_checks.extend(held_out_tests.iter().map(|test| test.format_check(self.lang)));
        self.held_out_tests.extend(held_out_tests);
        self.has_agent_tests |= self.written_tests.take().is_some();
        Ok(())
    }
}

/// Collects the tests of an agent that gave no usable response. They are paid for, and the project's suite runs them.
fn recover_written_tests(directory: &Path, project_info: &ProjectInfo) -> Result<Option<WrittenTests>> {
    let Some(suite_command) = project_info.find_command(Role::Test) else { return Ok(None) };
    let mut written = collect_written_tests(directory, &TestsResponse { tests: Vec::new() })?;
    written.tests.iter_mut().for_each(|test| test.command = Some(suite_command.to_owned()));
    Ok(Some(written).filter(|written| !written.tests.is_empty()))
}

/// Collects the new text files at test paths in `directory`. `response` supplies only their commands and flags.
fn collect_written_tests(directory: &Path, response: &TestsResponse) -> Result<WrittenTests> {
    let list_files = |flags: &[&str]| -> Result<Vec<String>> {
        let output = Git::new(directory).args(["ls-files", "-z"]).args(flags).read_text()?;
        Ok(output.split_terminator('\0').map(str::to_owned).collect())
    };
    let mut written = WrittenTests { tests: Vec::new(), dropped: list_files(&["--modified"])? };
    for path in list_files(&["--others", "--exclude-standard", "--exclude=__pycache__"])? {
        let file = directory.join(&path);
        let is_test_file = get_test_pattern(&path).is_some() && !file.is_symlink();
        let Some(Ok(text)) = is_test_file.then(|| fs::read_text(&file)) else {
            written.dropped.push(path);
            continue;
        };
        let reported = response.tests.iter().find(|test| test.file.trim_start_matches("./") == path);
        let command = reported.map(|test| test.command.trim().to_owned()).filter(|command| !command.is_empty());
        let held_out = command.is_some() && reported.is_some_and(|test| test.held_out);
        written.tests.push(WrittenTest { path, text, command, held_out });
    }
    Ok(written)
}
