//! Determines which layers the checks of a goal cover in combination.

use super::strength::{ScoredCheck, Weakness};
use crate::command::OutputKind;
use crate::{Goal, Layer, Purpose};

#[derive(Debug)]
pub(super) struct Coverage {
    pub function: bool,
    pub regression: bool,
    /// Some path is frozen or some limit is checked.
    pub limit: bool,
    /// The frozen paths include files that the checks depend on.
    pub protected: bool,
}

impl Coverage {
    /// Whether the goal meets the conditions of level 3.
    pub fn is_complete(&self) -> bool {
        self.function && self.regression && self.protected
    }
}

pub(super) fn compute_coverage(goal: &Goal, all_checks: &[&ScoredCheck]) -> Coverage {
    let mut conclusive: Vec<_> = all_checks.iter().copied().filter(|check| check.is_conclusive()).collect();
    conclusive.sort_by_key(|check| (&check.check.command, check.named_layer));
    conclusive.dedup_by_key(|check| (&check.check.command, check.named_layer));
    let has_opaque_freeze = all_checks.iter().any(|check| check.is_opaque_freeze());
    let mut protected_paths = goal.frozen.clone();
    protected_paths.extend(&goal.sealed_tests);
    let limit = has_opaque_freeze || !protected_paths.is_empty();
    let mut test_dependent = conclusive.iter().filter(|check| check.depends_on_test_files()).peekable();
    let protected = has_opaque_freeze
        || limit
            && (test_dependent.peek().is_none() || test_dependent.any(|check| check.is_covered_by(&protected_paths)));
    let is_suite_with_min_count = |check: &&ScoredCheck| {
        let at_least = check.check.expect.text.contains(['≥', '>']) || !check.analysis.is_filtered;
        check.analysis.purpose == Purpose::Tests && check.has_min_count() && at_least
    };
    let has_layer = |layer| conclusive.iter().any(|check| check.named_layer == Some(layer));
    let has_multiple_checks = conclusive.len() > 1
        && (has_layer(Layer::Regression)
            || conclusive
                .iter()
                .any(|check| check.named_layer != Some(Layer::Function) || check.analysis.purpose == Purpose::Tests));
    let has_additional_count = !conclusive.is_empty()
        && all_checks.iter().any(|check| check.weakness == Some(Weakness::CountOnly) && check.has_min_count());
    // The proof runs such a suite as it was sealed, and requires a new test in it that fails on the old source.
    let has_sealed_suite =
        goal.accepts_new_tests_as_evidence() && conclusive.iter().any(|check| check.check.is_whole_suite());
    let has_function_line = goal.criteria.iter().any(|criterion| criterion.layer == Layer::Function);
    let function = has_function(goal, all_checks, &conclusive)
        || has_sealed_suite && !has_function_line && !goal.outcome.trim().is_empty();
    let regression = has_layer(Layer::Regression)
        || has_sealed_suite
        || has_multiple_checks
        || conclusive.iter().any(is_suite_with_min_count)
        || has_additional_count;
    Coverage { function, regression, limit, protected }
}

fn has_function(goal: &Goal, all_checks: &[&ScoredCheck], conclusive: &[&ScoredCheck]) -> bool {
    let is_named = goal.criteria.iter().any(|criterion| criterion.labelled && criterion.layer == Layer::Function);
    let candidates: Vec<_> = conclusive
        .iter()
        .filter(|check| check.named_layer == Some(Layer::Function) || check.named_layer.is_none() && !is_named)
        .collect();
    let build_count = conclusive.iter().filter(|check| check.analysis.purpose == Purpose::Build).count();
    // Build checks alone prove the function only if labelled so or if their configuration is frozen, as in a migration
    // to strict types.
    let freezes_config = goal.frozen.paths().iter().any(|path| path.contains('.') && !path.contains('*'));
    let executes_implementation = conclusive.iter().any(|check| check.executes_implementation())
        || build_count > 1 && (is_named || freezes_config);
    // If a vacuous check represents the new behaviour, an already passing suite does not prove the function.
    let is_vacuous =
        |check: &&&ScoredCheck| check.weakness.is_some() && check.named_layer.is_none() && !check.counts_tests();
    let has_vacuous_check = all_checks.iter().filter(is_vacuous).any(|check| {
        check.weakness != Some(Weakness::CountOnly)
            || check.has_min_count()
            || check.analysis.output_kind == OutputKind::Status
    });
    let has_ineffective_tests = all_checks.iter().any(|check| {
        check.named_layer.is_none() && check.analysis.purpose == Purpose::Tests && check.weakness.is_some()
    });
    let is_specific = |check: &&&ScoredCheck| {
        check.analysis.purpose != Purpose::Build
            && (check.analysis.is_filtered || check.analysis.purpose != Purpose::Tests)
    };
    let has_conclusive_final_check = goal.has_kit_final_check
        && goal
            .full
            .as_ref()
            .is_some_and(|full| conclusive.iter().any(|check| std::ptr::eq(check.check, &full.checks[0])));
    has_conclusive_final_check
        || executes_implementation
            && !candidates.is_empty()
            && (is_named || !(has_vacuous_check || has_ineffective_tests) || candidates.iter().any(is_specific))
}
