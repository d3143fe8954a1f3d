//! End-to-end tests: the watcher, the alert log and the channels.

mod channels;
mod external_runs;
mod managed_runs;
mod mock_server;
#[allow(dead_code, reason = "each suite uses a part")]
#[path = "../runs/step_project.rs"]
mod step_project;
mod telegram;

use longrun_testkit::{Scratch, Value};

fn list_problems(scratch: &Scratch) -> Vec<Value> {
    scratch.run_longrun_json(&["watch", "--once"]).as_array().unwrap().clone()
}

fn list_kinds(alerts: &[Value]) -> Vec<&str> {
    alerts.iter().map(|alert| alert["kind"].as_str().unwrap()).collect()
}

/// Lists all alerts, oldest first.
fn list_alert_log(scratch: &Scratch) -> Vec<Value> {
    scratch.run_longrun_json(&["alerts"]).as_array().unwrap().iter().rev().cloned().collect()
}

#[track_caller]
fn assert_no_problems(scratch: &Scratch) {
    assert_eq!(list_problems(scratch), Vec::<Value>::new());
}
