//! Selects the targets of a check script that uses no test runner.

use longrun_shell::Join;
use longrun_syntax::SourceFile;
use longrun_toolchain::tasks::is_task_file_name;

use super::error_locations::ErrorLocations;
use super::targets::{BaselineEvidence, Change, Target, TargetGroup, TargetSelector, select_assertion};
use crate::calls::Call;
use crate::paths;
use crate::source::contains_word;

/// Returns whether `code` may call a program's entry point, which can end the process with exit code 0.
pub fn may_call_main(code: &str) -> bool {
    [".main(", "import main", "runpy"].iter().any(|usage| code.contains(usage))
}

impl TargetSelector<'_> {
    /// Returns whether a frozen file that the script mentions can legitimately exit with 0.
    fn has_exiting_helper(&self, script_path: &str, script_text: &str) -> bool {
        let is_helper = |path: &&String| {
            *path != script_path && paths::is_code(path) && contains_word(script_text, paths::file_stem(path))
        };
        self.runner.checker.seal.files.keys().filter(is_helper).any(|path| {
            let text = self.runner.copy.tree.read_text(path).unwrap_or_default();
            SourceFile::parse(path, &text).is_some_and(|helper| helper.may_exit_successfully())
        })
    }

    /// Returns whether the check's failure at the baseline is that of the script that `call` runs.
    fn has_failed_at_baseline(&self, call: &Call) -> bool {
        let call_graph = self.call_graph;
        // Another script may call this one in a branch that is never taken.
        let is_called_directly = call.origin.as_ref().is_none_or(|origin| is_task_file_name(paths::file_name(origin)));
        let is_only_verdict = call_graph.checkers.len() == 1 && call_graph.list_tool_calls().next().is_none();
        let commands = longrun_shell::parse(&self.runner.check.command).commands;
        let propagates_exit_code = commands.iter().skip(1).all(|command| command.join == Join::And)
            && call_graph.calls.iter().all(|other| other.origin != call.origin || other.command.join != Join::Or);
        self.runner.failed_at_baseline && is_called_directly && is_only_verdict && propagates_exit_code
    }

    pub(super) fn select_script_group(&self, path: &str, call: &Call) -> Option<TargetGroup> {
        let text = self.runner.copy.tree.read_text(path).filter(|_| self.runner.proof_output.exit == 0)?;
        let file = SourceFile::parse(path, &text)?;
        let assertions = file.list_script_assertions();
        let checker = self.runner.checker;
        let is_sealed = checker
            .seal
            .files
            .get(path)
            .is_some_and(|entry| checker.workspace.open_blob_store().read_text(Some(entry)) == text);
        let error_locations = ErrorLocations::find(&self.baseline_failure, [path].into_iter());
        let has_linter = self.call_graph.list_tool_calls().any(|(_, tool)| !tool.is_test_runner);
        let has_error_in = |lines: &_| is_sealed && !has_linter && error_locations.has_error_in(path, lines);
        let has_failed = has_error_in(&(1..=usize::MAX)) || is_sealed && self.has_failed_at_baseline(call);
        let start_failure = file.inject_before_last_statement().as_ref().map(Change::from);
        let may_skip = may_call_main(&text) || self.has_exiting_helper(path, &text);
        let create_target = |change: Change, is_certain: bool| Target {
            path: path.to_owned(),
            test_index: 0,
            change,
            start_failure: start_failure.clone(),
            is_injected: assertions.is_empty(),
            is_certain,
            is_collected: false,
            may_skip,
            requires_control: self.may_disable_assertions(),
            is_sealed,
            baseline: if has_failed { BaselineEvidence::TestFailed } else { BaselineEvidence::None },
        };
        // A script stops at its first failure, so one certain assertion is all that can be reported.
        let targets = match select_assertion(&assertions, |index| has_error_in(&assertions[index].lines)) {
            Some((assertion, true)) if assertion.is_certain => {
                vec![Target { baseline: BaselineEvidence::AssertionFailed, ..create_target(assertion.into(), true) }]
            }
            Some((assertion, _)) if assertion.is_certain => vec![create_target(assertion.into(), true)],
            Some(_) => assertions.iter().map(|assertion| create_target(assertion.into(), false)).collect(),
            None => vec![create_target(start_failure.clone()?, true)],
        };
        let standalone_command = self.call_graph.format_standalone_command(call);
        Some(TargetGroup { tests: Vec::new(), targets, standalone_command, is_script: true })
    }
}
