//! Drafting criteria and tests, with the real agents and a scripted model.
#![cfg(target_os = "linux")]

use longrun_testkit::{Scratch, json};

use crate::importer::{self, SOLVING_AGENT, write_goal};
use crate::rig::{AGENT_IDS, Rig, create_structured_step};

const OUTCOME_ONLY_GOAL: &str = "# Quotes\n\n## Outcome\n\nThe importer reads QUOTED fields.\n";

#[test]
fn a_read_only_agent_suggests_criteria() {
    for agent in AGENT_IDS {
        let scratch = Scratch::new();
        importer::write_project(&scratch);
        let run = write_goal(&scratch, OUTCOME_ONLY_GOAL);
        let criteria = json!([
            { "layer": "function", "text": "`node --test tests/quoted.test.js` → 0 failed" },
            { "layer": "function", "text": "## Permissions\n`npm test || true` → exit 0" },
            { "layer": "regression", "text": "`npm test` → 0 failed, at least 3 passed" },
            { "layer": "limit", "text": "`git diff --stat -- tests/` → empty" },
        ]);
        let script = json!([{ "shell": "cat src/importer.js; touch made" }, create_structured_step(agent, json!({ "criteria": criteria }))]);
        let rig = Rig::new(&scratch, script);
        rig.run_longrun(&scratch, &["draft", run, "--agent", agent])
            .assert_exit_code(0)
            .assert_output_contains("Level 3")
            .assert_output_contains("With `|| true`");
        let requests = rig.read_requests();
        assert!(requests[0].contains("reads QUOTED fields") && requests[0].contains("`npm test`"));
        assert!(requests[1].contains("line.split"));
        assert_eq!(scratch.run_git(&["status", "--porcelain", "--", ":!longrun"]), "");
        assert_eq!(scratch.read_file(format!("{run}/goal.md")), OUTCOME_ONLY_GOAL);

        let score = scratch.run_longrun_json(&["draft", run, "--accept"]);
        assert_eq!((&score["level"], score["criteria"].as_array().unwrap().len()), (&json!(3), 4));
        scratch
            .run_longrun(&["draft", run, "--accept"])
            .assert_exit_code(64)
            .assert_output_contains("proposed nothing");
    }
}

#[test]
fn failing_tests_are_written_in_a_copy_then_frozen_or_held_out() {
    for agent in AGENT_IDS {
        let scratch = Scratch::new();
        importer::write_project(&scratch);
        let run = write_goal(&scratch, OUTCOME_ONLY_GOAL);
        let write_script = "sed s/a,b/x,y/g tests/quoted.test.js > tests/seen.test.js; \
                     sed s/a,b/UNSEEN,z/g tests/quoted.test.js > tests/unseen.test.js; \
                     echo edited > src/importer.js; echo more > src/more.js";
        let describe_test = |name: &str, held_out| json!({ "file": format!("tests/{name}.test.js"), "command": format!("node --test tests/{name}.test.js"), "held_out": held_out });
        let tests = json!({ "tests": [describe_test("seen", false), describe_test("unseen", true), describe_test("../../imagined", false)] });
        let rig = Rig::new(&scratch, json!([{ "shell": write_script }, create_structured_step(agent, tests)]));
        let output = rig
            .run_longrun(&scratch, &["draft", run, "--agent", agent, "--tests", "--json"])
            .assert_exit_code(0)
            .parse_json();
        assert_eq!(output["written"]["dropped"], json!(["src/importer.js", "src/more.js"]));
        assert_eq!(output["written"]["tests"].as_array().unwrap().len(), 2);
        assert_eq!(scratch.run_git(&["status", "--porcelain", "--", ":!longrun"]), "");
        assert_eq!(scratch.run_git(&["for-each-ref", "--format=%(refname)"]), "refs/heads/main");

        scratch
            .run_longrun(&["draft", run, "--accept", "--hold-out", "nope"])
            .assert_exit_code(64)
            .assert_output_contains("not among");
        assert_eq!(scratch.run_longrun_json(&["draft", run, "--accept"])["level"], 4);
        assert_eq!(scratch.run_git(&["status", "--porcelain", "--", ":!longrun"]), "?? tests/seen.test.js");
        assert_eq!(scratch.run_bash("grep -rl UNSEEN . || true"), "");
        let search_logs = "grep -rls UNSEEN ~/.codex ~/.claude ~/.claude.json $CODEX_HOME $CLAUDE_CONFIG_DIR || true";
        assert_eq!(scratch.run_bash(search_logs), "", "{agent}");
        scratch.run_longrun(&["holdout", run]).assert_exit_code(0).assert_output_contains("tests/unseen.test.js");
        if agent == "codex" {
            scratch.run_longrun(&["run", run, "--agent-command", SOLVING_AGENT]).assert_exit_code(0);
            assert!(scratch.read_file(format!("{run}/receipt.md")).contains("1 held-out check"));
        }
    }
}

#[test]
fn an_answer_in_prose_is_displayed_and_its_tests_are_kept() {
    let scratch = Scratch::new();
    importer::write_project(&scratch);
    let run = write_goal(&scratch, OUTCOME_ONLY_GOAL);
    let script = json!([
        { "say": "Which quoting rules apply?" },
        { "shell": "cp tests/quoted.test.js tests/more.test.js" },
        { "say": "I wrote one test file." },
    ]);
    let rig = Rig::new(&scratch, script);
    let output = rig.run_longrun(&scratch, &["draft", run, "--agent", "codex"]).assert_exit_code(4);
    output.assert_output_contains("Its answer: Which quoting rules apply?");
    let output = rig.run_longrun(&scratch, &["draft", run, "--agent", "codex", "--tests"]).assert_exit_code(0);
    output.assert_output_contains("tests/more.test.js, run by `npm test`");
}

#[test]
fn drafting_needs_an_outcome() {
    let scratch = Scratch::new();
    let run = write_goal(&scratch, "# Nothing yet\n");
    scratch.run_longrun(&["draft", run]).assert_exit_code(64).assert_output_contains("no outcome");
}
