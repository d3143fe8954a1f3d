//! Compares totals with known values, and checks the output of `longrun measure`.

use longrun_testkit::{CommandOutput, Scratch, Value, get_repository_root, json};

use crate::logs::{AGENTS, LogBuilder};
use crate::{build_usage, get_total_usage, measure_total, search_snippets};

/// `samples/` contains logs of the real agents, and `sent.json` the usage that the mock model reported to each.
#[test]
fn real_agent_logs_match_the_reported_usage_separately_and_together() {
    let scratch = Scratch::new();
    let samples = get_repository_root().join("tests/sessions/samples");
    let expected: Value = scratch.read_file(samples.join("sent.json")).parse().unwrap();
    let measure_sample = |path: &str| scratch.run_longrun_json(&["measure", samples.join(path).to_str().unwrap()]);
    let mut sum = build_usage(0, [0; 4], 0);
    for (log, expected) in expected.as_object().unwrap() {
        let measured = measure_sample(log);
        assert_eq!((&get_total_usage(&measured), &measured["unreadable_lines"]), (expected, &json!(0)), "{log}");
        for (name, count) in sum.as_object_mut().unwrap() {
            *count = json!(count.as_u64().unwrap() + expected[name].as_u64().unwrap());
        }
    }
    let together = measure_sample("");
    assert_eq!((&get_total_usage(&together), &together["lower_bound"]), (&sum, &json!(false)));
}

#[test]
fn a_generated_corpus_is_totalled_and_searched_exactly() {
    let mut scratch = Scratch::new();
    scratch.home = scratch.root.join("corpus");
    let mut generate = scratch.build_command("python3");
    generate.current_dir(get_repository_root()).arg("tests/bench/corpus.py").arg(&scratch.home);
    CommandOutput::capture(generate.args(["--mb", "12", "--files", "8", "--seed", "7"])).assert_exit_code(0);
    let ground_truth: Value = scratch.read_file(scratch.home.join("truth.json")).parse().unwrap();
    for (name, count) in measure_total(&scratch).as_object().unwrap() {
        let parts = ["claude", "codex", "codex_compaction_requests"].map(|part| ground_truth[part][name].as_u64());
        assert_eq!(count, parts.iter().flatten().sum::<u64>(), "{name}");
    }
    for (word, planted) in ground_truth["planted"].as_object().unwrap() {
        assert_eq!(planted["said_messages"], search_snippets(&scratch, &[word, "-n", "9999"]).len(), "{word}");
    }
}

#[test]
fn session_has_metrics_and_a_curve_with_cache_loss_causes() {
    for agent in AGENTS {
        let scratch = Scratch::new();
        let mut log = LogBuilder::new(&scratch, agent, "s");
        log.add_user_message("One")
            .add_model_call([0, 0, 40_000, 1])
            .add_command("ls", "é\n😀")
            .add_model_call([0, 40_000, 10_000, 1]);
        log.second += 3600;
        log.add_user_message("Two")
            .add_model_call([0, 0, 50_000, 1])
            .add_compaction()
            .add_model_call([10_000, 0, 0, 1])
            .write_file();

        let session = &scratch.run_longrun_json(&["measure", log.get_path_text(), "--por-turno"])["sessions"][0];
        assert_eq!([&session["turns"], &session["tool_output_bytes"], &session["peak_context"]], [2, 7, 50_000]);
        assert_eq!(session["duration_ms"], (log.second - 36_001) * 1000);
        assert_eq!(session["cache_ratio"], 40_000.0 / 150_000.0);
        assert_eq!(session["models"], json!([if agent == "codex" { "gpt-test" } else { "claude-test" }]));
        let summarize_point = |point: &Value| json!([point["turn"], point["context"], point["cache_loss"]["cause"]]);
        let curve: Value = session["per_turn"].as_array().unwrap().iter().map(summarize_point).collect();
        let expected = json!([[1, 40_000, null], [1, 50_000, null], [2, 50_000, "expired"], [2, 10_000, "compaction"]]);
        assert_eq!(curve, expected);
        scratch
            .run_longrun(&["measure", "--per-turn"])
            .assert_exit_code(0)
            .assert_output_contains("26.7%")
            .assert_output_contains("a pause of 60 minutes");
    }
}

#[test]
fn invalid_path_is_rejected_and_no_logs_total_zero() {
    let scratch = Scratch::new();
    assert_eq!(measure_total(&scratch), build_usage(0, [0; 4], 0));
    scratch.write_file("notes.jsonl", "{\"a\": 1}\nplain text\n");
    scratch.run_longrun(&["measure", "notes.jsonl"]).assert_exit_code(64).assert_output_contains("not a session log");
    scratch.run_longrun(&["measure", "missing.jsonl"]).assert_exit_code(64).assert_output_contains("missing.jsonl");
}

#[test]
fn reencoded_or_repeated_log_has_the_same_total() {
    for agent in AGENTS {
        let scratch = Scratch::new();
        let mut log = LogBuilder::new(&scratch, agent, "s");
        log.add_user_message("Go").add_model_call([1, 2, 3, 4]).add_model_call([1, 2, 3, 4]).write_file();
        scratch
            .write_file("my cópy.txt", format!("\u{feff}{}", log.to_json_lines().replace('\n', "\r\n\r\n").trim_end()));
        for paths in [&["my cópy.txt"][..], &["my cópy.txt", log.get_path_text(), log.get_path_text(), ".."]] {
            let measured = scratch.run_longrun_json(&[&["measure"], paths].concat());
            assert_eq!(
                (&get_total_usage(&measured), &measured["unreadable_lines"]),
                (&build_usage(2, [2, 4, 6, 8], 0), &json!(0))
            );
        }
    }
}
