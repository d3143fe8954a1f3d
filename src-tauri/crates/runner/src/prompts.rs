//! Collects the values of the prompts. Their text is in `templates/<lang>/prompts/`.

use std::collections::BTreeMap;

use longrun_goal::{Criterion, Verdict};
use longrun_model::format_path_list;
use longrun_model::machine::{
    RunnerState, list_prompt_criteria, list_undecided_criteria, needs_new_evidence, requires_user, select_proof_terms,
};
use longrun_model::time::MINUTE_MS;
use longrun_proof::FrozenEntry;
use longrun_text::{Message, Result};
use serde_json::{Value, json};

use crate::context::RunContext;
use crate::templates::render_template;

const MAX_FROZEN_LINE_COUNT: usize = 60;
/// How many failing checks have their output in a prompt.
const MAX_OUTPUT_COUNT: usize = 4;
/// How much of a cycle's diff the reviewer's prompt holds. The reviewer can read the rest in its copy.
const MAX_DIFF_BYTES: usize = 120_000;
const MAX_EARLIER_REVIEW_COUNT: usize = 8;

pub(crate) fn render_cycle_prompt(context: &RunContext, state: &RunnerState) -> Result<String> {
    let config = &context.config;
    let task = state.get_active_task();
    let values = json!({
        "folder": state.config.run_directory,
        "goal": config.files.goal.trim(),
        "instructions": config.files.instructions.as_deref().map(str::trim),
        "frozen": list_frozen_lines(context),
        "allowed": config.goal.allowed.paths(),
        "has_sealed_tests": context.seal.frozen.iter().any(FrozenEntry::is_editable_test),
        "needs_evidence": needs_new_evidence(state) && !select_proof_terms(state).is_about_tests,
        "is_queue": config.is_queue || task.is_some(),
        "cycle": state.get_cycle_number(),
        "cycles": config.caps.cycles,
        "minutes": config.caps.cycle_ms.div_ceil(MINUTE_MS),
        "marker": state.durable.open_cycle.as_ref().map(|cycle| &cycle.marker),
        "task": task.map(|task| json!({ "id": task.id, "text": task.text.trim() })),
        "results": list_results(state),
        "news": state.durable.pending_prompt_messages,
        "milestone": state.durable.evaluation.latest_review.as_ref().map(|review| &review.next),
        "issues": state.review_register.iter_open_issues().collect::<Vec<_>>(),
    });
    render_template(config.goal.lang, "prompts/cycle.md", values)
}

pub(crate) fn render_review_prompt(
    context: &RunContext,
    state: &RunnerState,
    violations: &[Message],
) -> Result<String> {
    let RunContext { ledger, run, config, .. } = context;
    let cycle = ledger.find_cycle(run.id, state.totals.cycles)?;
    let base = cycle.as_ref().map_or(&state.durable.initial_snapshot, |cycle| &cycle.before);
    let diff = context.snapshots.compute_diff(base, &state.durable.accepted_snapshot, MAX_DIFF_BYTES)?;
    let criteria = list_undecided_criteria(state).into_iter().filter(|criterion| !requires_user(criterion));
    let reviews = ledger.list_reviews(run.id)?;
    let earlier_reviews = &reviews[reviews.len().saturating_sub(MAX_EARLIER_REVIEW_COUNT)..];
    let register = json!({
        "claims": state.review_register.claims.iter().map(|entry| &entry.claim).collect::<Vec<_>>(),
        "issues": state.review_register.issues.iter().map(|entry| &entry.issue).collect::<Vec<_>>(),
    });
    let values = json!({
        "folder": state.config.run_directory,
        "goal": config.files.goal.trim(),
        "round": state.totals.cycles,
        "task": state.get_active_task().map(|task| &task.text),
        "results": list_results(state),
        "to_judge": criteria.map(|criterion| json!({ "id": criterion.id, "text": criterion.text })).collect::<Vec<_>>(),
        "register": format!("{register:#}"),
        "milestones": earlier_reviews.iter().map(|review| &review.answer).collect::<Vec<_>>(),
        // Quoted as a JSON string, so that the agent's text cannot pose as a part of the prompt.
        "account": json!(cycle.map(|cycle| cycle.final_message).unwrap_or_default()).to_string(),
        "diff": diff.patch,
        "diff_is_cut": diff.truncated,
        "faults": violations.iter().map(|violation| violation.render(config.goal.lang)).collect::<Vec<_>>(),
    });
    render_template(config.goal.lang, "prompts/review.md", values)
}

/// Groups the frozen paths by reason, since a reason can say that only a part of a file is frozen.
fn list_frozen_lines(context: &RunContext) -> Vec<String> {
    let mut paths_by_reason: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for entry in context.seal.frozen.iter().filter(|entry| !entry.is_editable_test()) {
        paths_by_reason.entry(entry.reason.render(context.config.goal.lang)).or_default().push(&entry.path);
    }
    let groups = paths_by_reason.iter().take(MAX_FROZEN_LINE_COUNT);
    groups.map(|(reason, paths)| format!("{}: {reason}", format_path_list(paths))).collect()
}

/// Lists each criterion with its latest result. An output that several failing checks share is shown once.
fn list_results(state: &RunnerState) -> Vec<Value> {
    let lang = state.config.goal.lang;
    let mut shown_outputs = Vec::new();
    let describe = |criterion: Criterion| {
        let result = state.durable.evaluation.latest_results.get(&criterion.id);
        let output = result.filter(|result| result.verdict != Verdict::Pass).map(|result| result.tail.trim_end());
        let output = output.filter(|output| {
            !output.is_empty() && !shown_outputs.contains(output) && shown_outputs.len() < MAX_OUTPUT_COUNT
        });
        shown_outputs.extend(output);
        let reasons = result.iter().flat_map(|result| &result.reasons);
        json!({
            "id": criterion.id,
            "text": criterion.text,
            "verdict": result.map(|result| result.verdict),
            "reasons": reasons.map(|reason| reason.render(lang)).collect::<Vec<_>>(),
            "tail": output,
        })
    };
    list_prompt_criteria(state).into_iter().map(describe).collect()
}
