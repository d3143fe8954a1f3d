//! The captured output of one command of a check.

use std::collections::BTreeSet;

use longrun_goal::Output;
use longrun_text::Message;
use longrun_toolchain::reports::report_files::merge_reports;
use longrun_toolchain::reports::{self, TestCase, TestReport};
use serde::{Deserialize, Serialize};

const MAX_TAIL_LINE_COUNT: usize = 40;
const MAX_TAIL_BYTES: usize = 3000;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct CommandOutput {
    pub command: String,
    pub exit: i32,
    pub stdout: String,
    pub stderr: String,
    pub ms: u64,
    /// Set if the command was killed for exceeding its timeout or its memory limit.
    pub cut: Option<Message>,
    /// The results in the JUnit files that the command wrote.
    #[serde(default)]
    pub file_cases: Vec<TestCase>,
}

impl CommandOutput {
    /// Returns `stdout` followed by `stderr`, which starts on a new line.
    pub fn join_streams(&self) -> String {
        let separator = if self.stdout.is_empty() || self.stdout.ends_with('\n') { "" } else { "\n" };
        format!("{}{separator}{}", self.stdout, self.stderr)
    }

    pub fn parse_report(&self) -> Option<TestReport> {
        merge_reports(reports::parse_test_report(&self.join_streams()), &self.file_cases)
    }

    pub fn count_failures(&self) -> u32 {
        self.parse_report().map_or(0, |report| report.counts.failed)
    }

    /// Whether `exit` is nonzero or the report counts a failed test.
    pub fn has_failed(&self) -> bool {
        self.exit != 0 || self.count_failures() > 0
    }

    /// See [`TestReport::list_failing_tests`].
    pub fn list_failing_tests(&self) -> BTreeSet<String> {
        self.parse_report().unwrap_or_default().list_failing_tests()
    }

    /// See [`TestReport::count_executed_tests`].
    pub fn count_executed_tests(&self) -> Option<u32> {
        self.parse_report()?.count_executed_tests()
    }

    /// Whether [`Self::count_executed_tests`] covers the whole suite: every file loaded, and the runner did not stop
    /// at a failure.
    pub fn is_suite_complete(&self) -> bool {
        !self.has_failed() || !self.has_load_failure() && !reports::has_early_stop(&self.join_streams())
    }

    pub fn has_load_failure(&self) -> bool {
        reports::has_load_failure(&self.join_streams())
    }

    pub fn to_output(&self) -> Output {
        Output {
            exit: self.exit,
            stdout: self.stdout.clone(),
            stderr: self.stderr.clone(),
            file_cases: self.file_cases.clone(),
        }
    }

    /// Returns the last lines of `stdout`, then those of `stderr`.
    pub fn format_tail(&self) -> String {
        let tails = [&self.stdout, &self.stderr].map(|stream| get_tail(stream.trim_end()));
        tails.into_iter().filter(|tail| !tail.is_empty()).collect::<Vec<_>>().join("\n")
    }
}

fn get_tail(text: &str) -> &str {
    let line_limit_offset = text.rmatch_indices('\n').nth(MAX_TAIL_LINE_COUNT - 1).map_or(0, |(offset, _)| offset + 1);
    &text[line_limit_offset.max(text.ceil_char_boundary(text.len().saturating_sub(MAX_TAIL_BYTES)))..]
}
