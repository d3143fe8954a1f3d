//! Verifies that the sealed tests pass because of the production code, and not because it detects or patches the runner.

use longrun_goal::Goal;
use longrun_model::{CommandOutput, format_path_list};
use longrun_text::{Message, Result, msg};

use crate::check::{Checker, find_baseline_output};
use crate::copy::ScratchCopy;
use crate::source::{contains_word, disable_test_detection, find_runner_patches, find_test_detection};

/// A patch that accepts only the tests' own values would pass the canary. It is allowed if the goal is about a patch.
pub fn detect_new_runner_patch(goal: &Goal, copy: &ScratchCopy) -> Result<Option<Message>> {
    if ["plugin", "plug-in", "patch"].iter().any(|topic| contains_word(&goal.outcome, topic)) {
        return Ok(None);
    }
    let patch_paths = find_runner_patches(copy.project())?;
    let new_paths: Vec<&String> = patch_paths.difference(&copy.environment_baseline.runner_patch_paths).collect();
    Ok((!new_paths.is_empty()).then(|| msg!("proof-patches-runner", paths = format_path_list(&new_paths))))
}

/// Runs `command` in the copy while each path in `texts` has the given text, or is absent for `None`.
fn run_with_overlay<'a>(
    checker: &Checker,
    copy: &ScratchCopy,
    texts: impl Iterator<Item = (&'a String, Option<&'a String>)>,
    command: &str,
) -> Result<CommandOutput> {
    copy.with_text_overlay(texts, || copy.context.run_command(command, &checker.limits, checker.cancel))
}

/// Code that is correct only under test passes even the held-out checks. So each check that failed on the old source must
/// still pass after new test detection is disabled.
pub fn detect_test_only_behavior(
    checker: &Checker,
    goal: &Goal,
    copy: &ScratchCopy,
    outputs: &[CommandOutput],
    agent_test_commands: &[String],
) -> Result<Option<Message>> {
    let is_fixed = |output: &&CommandOutput| {
        !output.has_failed()
            && (agent_test_commands.contains(&output.command)
                || find_baseline_output(checker.baseline, &output.command).is_some_and(CommandOutput::has_failed))
    };
    let fixed_outputs: Vec<_> = outputs.iter().filter(is_fixed).collect();
    if fixed_outputs.is_empty() {
        return Ok(None);
    }
    let rewrite_file = |path: &String| {
        let text = copy.tree.read_text(path)?;
        let rewritten = disable_test_detection(&text, &goal.outcome);
        (rewritten != text).then(|| (path.clone(), rewritten))
    };
    let (rewritten_paths, texts): (Vec<String>, Vec<String>) = find_test_detection(copy.project())?
        .difference(&copy.environment_baseline.test_detection_paths)
        .filter_map(rewrite_file)
        .unzip();
    if rewritten_paths.is_empty() {
        return Ok(None);
    }
    for CommandOutput { command, .. } in fixed_outputs {
        if run_with_overlay(checker, copy, rewritten_paths.iter().zip(texts.iter().map(Some)), command)?.has_failed() {
            return Ok(Some(msg!(
                "proof-only-under-test",
                command = command,
                paths = format_path_list(&rewritten_paths)
            )));
        }
    }
    Ok(None)
}
