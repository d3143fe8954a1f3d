//! Checks the costs that `longrun measure` computes, and `longrun prices`.

use std::path::{Path, PathBuf};

use longrun_host::Dirs;
use longrun_testkit::{CommandOutput, Scratch, Value, get_repository_root, json};

use crate::logs::{LogBuilder, build_claude_usage};

fn write_overrides(scratch: &Scratch, text: &str) -> PathBuf {
    let path = Dirs::from_home(&scratch.home).data.join("prices.json");
    scratch.write_file(&path, text);
    path
}

fn add_claude_call(log: &mut LogBuilder, id: &str, model: &str, usage: Value) {
    log.add_record("assistant", json!({"message": {"id": id, "model": model, "usage": usage, "content": []}}));
}

fn list_costs(measurement: &Value, grouping: &str) -> Value {
    measurement[grouping].as_array().unwrap().iter().map(|group| json!([group["key"], group["usd"]])).collect()
}

/// Claude Code writes its own cost on exit, which includes sub-agents, compactions and the calls of the goal judge.
#[test]
fn the_cost_of_real_claude_logs_equals_claude_codes_own() {
    let scratch = Scratch::new();
    for name in ["basic", "compaction", "goal", "interactive", "subagent"] {
        let directory = get_repository_root().join("tests/sessions/samples/claude").join(name);
        let measured = scratch.run_longrun_json(&["measure", directory.to_str().unwrap()]);
        for session in measured["sessions"].as_array().unwrap() {
            let log = scratch.read_file(session["file"].as_str().unwrap());
            let cost_state: Value = log.lines().rfind(|line| line.contains("\"cost-state\"")).unwrap().parse().unwrap();
            let [actual, expected] =
                [&session["cost"]["usd"], &cost_state["totalCostUSD"]].map(|usd| usd.as_f64().unwrap());
            assert!(expected > 0.0 && (actual - expected).abs() < 1e-9, "{name}: {actual} != {expected}");
        }
    }
}

#[test]
fn cost_is_grouped_by_local_day_project_and_model_and_an_unknown_model_is_unpriced() {
    let scratch = Scratch::new();
    let overrides_path = write_overrides(
        &scratch,
        r#"{"big": {"input": 2, "output": 8, "cache_write": 3, "cache_write_1h": 4, "fast": {"input": 16, "output": 0}}}"#,
    );
    let mut shop = LogBuilder::in_project(&scratch, "claude", "a", Path::new("/srv/shop"), "2026-03-02");
    let mut usage = build_claude_usage([1_000_000, 0, 2_000_000, 500_000]);
    usage["cache_creation"] = json!({"ephemeral_1h_input_tokens": 1_000_000});
    add_claude_call(&mut shop, "1", "big-20260101", usage);
    shop.write_file();
    let mut blog = LogBuilder::in_project(&scratch, "claude", "b", Path::new("/srv/blog"), "2026-03-05");
    add_claude_call(&mut blog, "2", "big-20260101", json!({"input_tokens": 1_000_000, "speed": "fast"}));
    add_claude_call(&mut blog, "3", "homemade", build_claude_usage([70, 0, 0, 7]));
    blog.write_file();
    let measure_in = |time_zone: &str| -> Value {
        let mut command = scratch.build_longrun_command();
        CommandOutput::capture(command.env("TZ", time_zone).args(["measure", "--json"])).stdout.parse().unwrap()
    };

    let measured = measure_in("UTC0");
    assert_eq!([&measured["total"]["usd"], &measured["total"]["unpriced_tokens"]], [&json!(29.0), &json!(77)]);
    assert_eq!(list_costs(&measured, "by_day"), json!([["2026-03-02", 13.0], ["2026-03-05", 16.0]]));
    assert_eq!(list_costs(&measured, "by_project"), json!([["/srv/blog", 16.0], ["/srv/shop", 13.0]]));
    assert_eq!(list_costs(&measured, "by_model"), json!([["big-20260101", 29.0], ["homemade", null]]));
    assert_eq!(list_costs(&measure_in("WEST23"), "by_day"), json!([["2026-03-01", 13.0], ["2026-03-04", 16.0]]));

    let text = scratch.run_longrun(&["measure", "--by", "model"]).stdout;
    let remedy = format!("77 tokens are unpriced. Add the prices of homemade to {}", overrides_path.display());
    for expected in ["unpriced       1         77  homemade", "at least US$ 29.00", "API equivalent", &remedy] {
        assert!(text.contains(expected), "{expected:?} is not in:\n{text}");
    }
    assert!(!overrides_path.with_file_name("ledger.sqlite").exists(), "measuring created a ledger");
}

#[test]
fn codexs_priority_tier_has_the_fast_rates() {
    let scratch = Scratch::new();
    write_overrides(&scratch, r#"{"m": {"input": 1, "output": 0, "fast": {"input": 4, "output": 0}}}"#);
    let mut log = LogBuilder::new(&scratch, "codex", "s");
    log.add_record("turn_context", json!({"model": "m"}));
    for tier in [json!("priority"), json!(null)] {
        log.add_event("thread_settings_applied", json!({"thread_settings": {"service_tier": tier}}));
        log.add_model_call([1_000_000, 0, 0, 0]);
    }
    log.write_file();
    assert_eq!(scratch.run_longrun_json(&["measure"])["total"]["usd"], 5.0);
}

#[test]
fn prices_shows_the_entry_of_a_model_and_an_invalid_override_is_refused() {
    let scratch = Scratch::new();
    let listing = scratch.run_longrun_json(&["prices", "claude-opus-4-5-20251101"]);
    assert_eq!(
        [&listing["models"][0]["model"], &listing["models"][0]["output"]],
        [&json!("claude-opus-4-5"), &json!(25.0)]
    );
    assert!(scratch.run_longrun(&["prices", "--license"]).stdout.contains("MIT License"));
    assert!(scratch.run_longrun(&["prices", "homemade"]).stdout.contains("homemade has no price"));

    write_overrides(&scratch, r#"{"m": {"input": "1"}}"#);
    for command in ["measure", "prices"] {
        let output = scratch.run_longrun(&[command]).assert_exit_code(64);
        assert!(
            output.stderr.contains("prices.json") && output.stderr.contains("per million tokens"),
            "{}",
            output.stderr
        );
    }
}
