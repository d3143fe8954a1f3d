//! Completes a parsed goal with what its criteria imply: frozen paths, layers and minimum test counts.

use crate::command::{CommandAnalysis, find_placeholder};
use crate::phrase_set::NEGATIONS;
use crate::score::ProseAnalysis;
use crate::tokenizer::{TokenKind, tokenize};
use crate::{Criterion, Goal, Layer, OpenReason, PathRules, Purpose};

pub(crate) fn apply_inferred_values(goal: &mut Goal) {
    let mut has_function_check = false;
    for criterion in &goal.criteria {
        for check in &criterion.checks {
            let analysis = CommandAnalysis::from_command(&check.command);
            if let Some(paths) = &check.unchanged {
                goal.frozen.extend(paths);
            } else if check.expect.expects_no_findings() || !analysis.is_freeze_only {
                goal.frozen.extend(&analysis.frozen_paths);
            }
            goal.new_tests_allowed |= analysis.allows_new_files && !analysis.frozen_paths.is_empty();
            has_function_check |= match analysis.purpose {
                Purpose::Tests => analysis.is_filtered,
                purpose => purpose >= Purpose::Program,
            };
        }
        if matches!(criterion.open, Some(OpenReason::NeedsAnswer(_))) {
            goal.frozen.extend(&find_frozen_paths_with_placeholder(&criterion.text));
        }
    }
    for criterion in goal.criteria.iter_mut().filter(|criterion| !criterion.labelled) {
        criterion.layer = infer_layer(criterion, has_function_check);
    }
    if goal.new_tests_allowed || !goal.sealed_tests.is_empty() {
        let criteria = goal.criteria.iter_mut().chain(&mut goal.quick).chain(&mut goal.full);
        criteria.flat_map(|criterion| &mut criterion.checks).for_each(|check| check.expect.allow_more_tests());
    }
}

/// Returns the paths that a command with a placeholder would freeze, as `git diff <base> -- tests/` does.
fn find_frozen_paths_with_placeholder(text: &str) -> PathRules {
    let code = tokenize(text).into_iter().find(|token| token.kind == TokenKind::Code && !text.starts_with('<'));
    let substituted = code.and_then(|code| Some(code.text.replace(find_placeholder(code.text)?, "$PLACEHOLDER")));
    substituted.map(|command| CommandAnalysis::from_command(&command).frozen_paths.clone()).unwrap_or_default()
}

/// A build or a whole suite is a regression check only if the goal `has_function_check` besides.
fn infer_layer(criterion: &Criterion, has_function_check: bool) -> Layer {
    if ProseAnalysis::from_criterion(criterion).describes_independent_check {
        return Layer::Independent;
    }
    let checks = criterion.checks.iter().map(|check| (check, CommandAnalysis::from_command(&check.command)));
    let Some((check, analysis)) = checks.max_by_key(|(_, analysis)| analysis.purpose) else {
        let is_prohibition = NEGATIONS.match_prefix(&tokenize(&criterion.text)).is_some();
        return if is_prohibition { Layer::Limit } else { Layer::Function };
    };
    match check.get_purpose() {
        Purpose::Freeze => Layer::Limit,
        Purpose::Build if has_function_check => Layer::Regression,
        Purpose::Tests if has_function_check && !analysis.is_filtered => Layer::Regression,
        _ => Layer::Function,
    }
}
