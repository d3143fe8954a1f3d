//! "Add protections": the regression check, the sealed tests and the frozen scripts that raise a goal from level 2 to level 3.

use longrun_goal::{Criterion, FormRow, Goal, Layer, PathRules, Purpose, format_sealed_tests_line, score_goal};
use longrun_host::Cancel;
use longrun_proof::inventory::get_test_pattern;
use longrun_text::Result;
use serde::{Deserialize, Serialize};

use super::draft::Draft;
use super::error::WizardError;
use super::project_detection::{ProjectInfo, Role, detect_project};
use crate::Service;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct Locks {
    pub regression: Option<FormRow>,
    /// Tests that must still pass as they are now. The agent may add to them.
    pub sealed_tests: Vec<String>,
    /// Check scripts, which may not change at all.
    pub frozen: Vec<String>,
    /// Allows new test files, because a check runs one that does not exist yet and the goal's own lock forbids it.
    pub new_tests: bool,
}

impl Draft {
    pub fn find_missing_locks(&self, project_info: &ProjectInfo) -> Result<Locks> {
        let goal = self.document.parse_goal()?;
        let check_files = list_check_files(&goal);
        let test_paths = PathRules::new(&project_info.frozen);
        let is_unprotected = |path: &String| {
            let is_covered = |rules: &PathRules| rules.matches(path.trim_end_matches('/')) || rules.is_excepted(path);
            !is_covered(&goal.frozen) && !is_covered(&goal.sealed_tests)
        };
        let other_check_files =
            check_files.iter().filter(|path| self.project.join(path).is_file() && !test_paths.matches(path));
        let (other_tests, scripts): (Vec<String>, Vec<String>) =
            other_check_files.cloned().partition(|path| get_test_pattern(path).is_some());
        let is_forbidden = |path: &String| !self.project.join(path).exists() && goal.frozen.matches(path);
        Ok(Locks {
            regression: select_regression_command(&goal, project_info)
                .map(|command| self.build_regression_row(command)),
            sealed_tests: project_info.frozen.iter().cloned().chain(other_tests).filter(is_unprotected).collect(),
            frozen: scripts.into_iter().filter(is_unprotected).collect(),
            new_tests: !goal.new_tests_allowed && check_files.iter().any(is_forbidden),
        })
    }

    /// Runs the proposed regression check in a scratch copy first, and changes nothing if it is already broken.
    pub fn add_missing_locks(&mut self, service: &Service, cancel: &Cancel) -> Result<()> {
        let locks = self.find_missing_locks(&detect_project(&self.project)?)?;
        if locks == Locks::default() {
            return Err(WizardError::NoMissingLocks.into());
        }
        if let Some(row) = &locks.regression {
            self.verify_regression_check(service, &Criterion::parse("regression", &row.text), cancel)?;
        }
        self.copy_options_to_form();
        self.apply_locks(locks);
        Ok(())
    }

    pub(super) fn apply_locks(&mut self, locks: Locks) {
        if let Some(row) = locks.regression {
            self.add_row(row);
        }
        if !locks.sealed_tests.is_empty() {
            let line = format_sealed_tests_line(self.lang, &locks.sealed_tests);
            self.document.form.constraints.push(FormRow::new(Layer::Limit, line));
        }
        self.document.form.frozen.extend(locks.frozen);
        self.document.form.new_tests |= locks.new_tests;
    }
}

/// Selects a project command that `goal` does not run yet: the test suite, or a build or lint command if `goal` has
/// no regression check at all.
fn select_regression_command<'a>(goal: &Goal, project_info: &'a ProjectInfo) -> Option<&'a str> {
    let mut regression_checks =
        goal.criteria.iter().filter(|criterion| criterion.layer == Layer::Regression).flat_map(|row| &row.checks);
    let missing_layers = score_goal(goal).missing;
    // Without a function check, only the whole suite can run the new test that is the evidence of the work.
    let has_enough_tests = !missing_layers.contains(&Layer::Function)
        && regression_checks.any(|check| check.get_purpose() == Purpose::Tests);
    if goal.runs_whole_suite() || has_enough_tests {
        return None;
    }
    let lacks_regression = missing_layers.contains(&Layer::Regression);
    let roles: &[Role] = if lacks_regression { &[Role::Test, Role::Build, Role::Lint] } else { &[Role::Test] };
    let is_unused = |command: &&str| {
        goal.criteria.iter().flat_map(|criterion| &criterion.checks).all(|check| check.command != *command)
    };
    roles.iter().filter_map(|role| project_info.find_effective_command(*role)).find(is_unused)
}

/// Lists the test files and checker scripts that the commands of `goal` name, whether or not they exist.
fn list_check_files(goal: &Goal) -> Vec<String> {
    let checks = goal.criteria.iter().flat_map(|criterion| &criterion.checks);
    let mut paths = Vec::new();
    for check in checks.filter(|check| check.get_purpose() >= Purpose::Checker) {
        for command in longrun_shell::parse(&check.command).commands {
            let directory = command.directory.trim_matches('.').trim_matches('/');
            // pytest selects a test as `path::name`.
            let words = command.argv.iter().filter_map(|word| word.split("::").next());
            let files = words.map(|word| word.trim_start_matches("./")).filter(|word| is_relative_file_path(word));
            for (index, file) in files.enumerate() {
                let is_checker_script = index == 0 && check.get_purpose() == Purpose::Checker;
                if is_checker_script || get_test_pattern(file).is_some() {
                    paths.push([directory, file].join("/").trim_start_matches('/').to_owned());
                }
            }
        }
    }
    PathRules::new(paths).paths().to_vec()
}

fn is_relative_file_path(word: &str) -> bool {
    std::path::Path::new(word).extension().is_some()
        && !word.starts_with(['-', '/', '~', '.'])
        && !word.contains(['*', '$', '=', ' '])
}
