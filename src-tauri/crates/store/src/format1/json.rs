//! Converts the JSON values of format 1 to those of format 2.
//!
//! A value of an unexpected shape is left unchanged, so that it fails where it is read and not here.

use serde_json::{Value, json};

/// Pairs of a name in format 1 and its name in format 2.
type Renames<'a> = &'a [(&'a str, &'a str)];

/// Calls `convert` on each value at `path`. A segment is the name of a field, or `*` for every element or field.
fn visit(value: &mut Value, path: &[&str], convert: &dyn Fn(&mut Value)) {
    match (path, value) {
        ([], value) => convert(value),
        (["*", rest @ ..], Value::Array(elements)) => elements.iter_mut().for_each(|child| visit(child, rest, convert)),
        (["*", rest @ ..], Value::Object(fields)) => fields.values_mut().for_each(|child| visit(child, rest, convert)),
        ([name, rest @ ..], value) => value.get_mut(name).into_iter().for_each(|child| visit(child, rest, convert)),
    }
}

/// Renames the fields of each object at `path`.
fn rename_fields(value: &mut Value, path: &[&str], renames: Renames) {
    visit(value, path, &|object| {
        let Some(fields) = object.as_object_mut() else { return };
        for (old_name, new_name) in renames {
            if let Some(field) = fields.remove(*old_name) {
                fields.insert((*new_name).to_owned(), field);
            }
        }
    });
}

/// Renames each enum value at `path`.
fn rename_variants(value: &mut Value, path: &[&str], renames: Renames) {
    visit(value, path, &|variant| {
        if let Some((_, new_name)) = renames.iter().find(|(old_name, _)| variant == old_name) {
            *variant = json!(new_name);
        }
    });
}

pub fn convert_state_record(record: &mut Value) {
    rename_fields(record, &[], &[("why", "reason")]);
    rename_variants(record, &["cause", "kind"], &[("cadence", "scheduled"), ("trouble", "error")]);
}

pub fn convert_totals(totals: &mut Value) {
    let renames =
        [("idle_halves", "stall_half_cycle_count"), ("passing", "passing_count"), ("runnable", "runnable_count")];
    rename_fields(totals, &[], &renames);
}

pub fn convert_cycle(cycle: &mut Value) {
    let renames = [
        ("started", "started_at"),
        ("ended", "ended_at"),
        ("claim", "final_message"),
        ("changed", "changed_file_count"),
        ("outside", "disallowed_paths"),
        ("reverted", "reverted_paths"),
        ("advance", "progress"),
    ];
    rename_fields(cycle, &[], &renames);
    rename_fields(cycle, &["progress"], &[("how", "description")]);
}

pub fn convert_turn_usage(usage: &mut Value) {
    rename_fields(usage, &[], &[("delivered", "is_prompt_delivered"), ("steered", "undelivered_messages")]);
}

pub fn convert_event(event: &mut Value) {
    rename_fields(event, &[], &[("kept", "backup_snapshot"), ("tone", "severity")]);
    rename_variants(event, &["kind"], &[("said", "agent_message"), ("ran", "command_started")]);
    rename_variants(event, &["severity"], &[("plain", "info"), ("good", "success")]);
}

pub fn convert_gate_subject(subject: &mut Value) {
    rename_fields(subject, &[], &[("folder", "directory")]);
}

pub fn convert_alert_condition(condition: &mut Value) {
    let renames = [("kept", "backup_snapshot"), ("news", "is_informational"), ("settled", "is_acknowledged")];
    rename_fields(condition, &[], &renames);
    rename_variants(condition, &["source"], &[("folder", "run_directory")]);
}

pub fn convert_options(options: &mut Value) {
    if let Some(fields) = options.as_object_mut()
        && fields.remove("worktree") == Some(json!(true))
    {
        fields.insert("on_done".to_owned(), json!("branch"));
    }
}

pub fn convert_effective_config(config: &mut Value) {
    for readiness in ["readiness", "reviewer_readiness"] {
        let renames = [("payer", "credential_source"), ("withheld", "withheld_variables")];
        rename_fields(config, &[readiness, "account"], &renames);
    }
}

pub fn convert_seal(seal: &mut Value) {
    rename_fields(seal, &["rules"], &[("run_folder", "run_directory"), ("spared", "exempt")]);
    rename_fields(seal, &["packages", "*"], &[("home", "path"), ("witness", "version_marker_path")]);
}

pub fn convert_reverted_violation(violation: &mut Value) {
    rename_fields(violation, &[], &[("kept", "backup")]);
}

pub fn convert_receipt(receipt: &mut Value) {
    rename_fields(receipt, &[], &[("outside", "disallowed_paths")]);
    rename_fields(receipt, &["reverted", "*"], &[("kept", "backup_snapshot")]);
    rename_variants(receipt, &["lines", "*", "decided_by"], &[("person", "user")]);
    let renames = [
        ("holds", "passed"),
        ("checked", "results"),
        ("faults", "failures"),
        ("in_place", "in_place_reason"),
        ("carried", "copied_paths"),
        ("built_with", "build_command"),
    ];
    rename_fields(receipt, &["proof"], &renames);
}

/// Converts the record `memory`.
pub fn convert_runner_state(state: &mut Value) {
    let renames = [
        ("exposed", "edit_owner"),
        ("start", "initial_snapshot"),
        ("present", "latest_snapshot"),
        ("accepted", "accepted_snapshot"),
        ("held", "user_modified_paths"),
        ("open", "open_cycle"),
        ("unpublished", "pending_checkpoint"),
        ("task", "active_task"),
        ("found", "evaluation"),
        ("news", "pending_prompt_messages"),
        ("setbacks", "provider_error_count"),
        ("not_before", "next_cycle_at"),
    ];
    rename_fields(state, &[], &renames);
    visit(state, &["edit_owner"], &|owner| *owner = json!(if *owner == true { "agent" } else { "user" }));
    visit(state, &["evaluation"], &convert_evaluation);
    replace_unless_null(state, "conversation", |pair| json!({ "session": pair[0], "bands": pair[1] }));
    replace_unless_null(state, "open_cycle", |cycle| {
        let reverted_paths: Vec<&Value> =
            cycle["reverted"].as_array().into_iter().flatten().map(|edit| &edit["path"]).collect();
        json!({
            "started_at": cycle["started"],
            "marker": cycle["marker"],
            "sent_message_count": cycle["told"],
            "ending": cycle["ending"][0],
            "final_message": cycle["ending"][1].as_str().unwrap_or_default(),
            "reverted_paths": reverted_paths,
            "has_question": false,
            "is_delivery_warning_shown": cycle["doubted"],
        })
    });
    replace_unless_null(state, "pending_checkpoint", |checkpoint| {
        let number = &checkpoint["number"];
        json!({ "cycle": number, "paths": checkpoint["paths"], "subject": format!("cycle {number}"), "body": "" })
    });
    replace_unless_null(state, "active_task", |task| {
        json!({
            "id": task["id"],
            "base_snapshot": task["before"],
            "base_cycle_count": task["since_cycle"],
            "is_blocked_by_agent": task["given_up"],
            "is_rollback_pending": false,
        })
    });
}

fn replace_unless_null(object: &mut Value, name: &str, build: impl Fn(&Value) -> Value) {
    if let Some(field) = object.get_mut(name).filter(|field| !field.is_null()) {
        *field = build(field);
    }
}

fn convert_evaluation(evaluation: &mut Value) {
    let renames = [
        ("latest", "latest_results"),
        ("best", "best_results"),
        ("measured", "is_measured"),
        ("passing", "is_passing"),
        ("refused", "is_rejected"),
        ("signed_off", "is_signed_off"),
        ("owes_cycle", "has_unsent_input"),
        ("unchanged", "is_last_cycle_unchanged"),
        ("review_due", "is_review_due"),
        ("review", "latest_review"),
        ("had_good_round", "has_reviewed_progress"),
        ("done", "completion"),
    ];
    rename_fields(evaluation, &[], &renames);
    visit(evaluation, &["completion"], &convert_state_record);
    let renames = [
        ("passed", "has_passed"),
        ("doubted", "is_distrusted"),
        ("tests", "passed_test_count"),
        ("tests_while_failing", "passed_test_count_while_failing"),
        ("errors", "error_count"),
    ];
    rename_fields(evaluation, &["best_results", "*"], &renames);
}
