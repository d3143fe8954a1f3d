//! `new`, `score` and `preview`, with no terminal.

use longrun_testkit::{Scratch, json};

use crate::importer::{self, FUNCTION_CHECK, SOLVING_AGENT, write_goal};

#[test]
fn protections_and_a_fix_change_only_their_own_lines() {
    let scratch = Scratch::new();
    importer::write_project(&scratch);
    let original_goal = format!(
        "\u{feff}# Quotes\r\n\r\nSome   notes.\r\n\r\n## Done criteria\r\n\r\n* Function: {FUNCTION_CHECK}\r\n"
    );
    let run = write_goal(&scratch, &original_goal);
    assert_eq!(scratch.run_longrun_json(&["score", run])["level"], 2);
    scratch
        .run_longrun(&["run", run, "--agent-command", SOLVING_AGENT])
        .assert_exit_code(64)
        .assert_output_contains("Add protections");

    assert_eq!(scratch.run_longrun_json(&["score", run, "--add-locks"])["level"], 3);
    let protections = "- [ ] Regression: `npm test` → exit 0\r\n\r\n## Constraints\r\n\r\n- Sealed tests: `tests/`\r\n";
    assert_eq!(scratch.read_file(format!("{run}/goal.md")), original_goal + protections);
    scratch
        .run_longrun(&["score", run, "--add-locks"])
        .assert_exit_code(64)
        .assert_output_contains("no further protection");

    let output = scratch
        .run_longrun(&["score", run, "--rehearse", "--fix", "--json"])
        .assert_exit_code(0)
        .assert_output_contains("at least 3 tests");
    assert_eq!((&output.parse_json()["level"], &output.parse_json()["rehearsal"]["findings"]), (&json!(3), &json!([])));
    assert!(scratch.read_file(format!("{run}/goal.md")).contains("`npm test` → exit 0, at least 3 passed\r\n"));
    assert_eq!(scratch.run_git(&["status", "--porcelain", "--", ":!longrun"]), "");
}

#[test]
fn a_passing_shortcut_lowers_the_level_until_the_checks_change() {
    let scratch = Scratch::new();
    importer::write_project(&scratch);
    let run = write_goal(
        &scratch,
        &format!("## Done criteria\n- Function: {FUNCTION_CHECK}\n- `git diff -- tests/` → empty\n"),
    );
    let score = scratch.run_longrun_json(&["score", run, "--add-locks", "--rehearse"]);
    assert_eq!((&score["level"], &score["rehearsal"]["findings"][0]["is_hole"]), (&json!(2), &json!(true)));
    assert_eq!(scratch.run_longrun(&["preview", run, "--json"]).assert_exit_code(64).parse_json()["below_floor"], true);
    scratch.run_longrun(&["run", run, "--agent-command", SOLVING_AGENT]).assert_exit_code(64);
    write_goal(&scratch, &scratch.read_file(format!("{run}/goal.md")).replace("→ exit 0", "→ at least 3 passed"));
    assert_eq!(scratch.run_longrun_json(&["preview", run])["below_floor"], false);
}

#[test]
fn protections_add_the_suite_to_a_bug_report_that_runs_one_test_file() {
    let scratch = Scratch::new();
    importer::write_project(&scratch);
    let goal =
        "## Outcome\nQuotes are lost.\n## Done criteria\n- Regression: `node --test tests/quoted.test.js` → exit 0\n";
    let run = write_goal(&scratch, goal);
    assert_eq!(scratch.run_longrun_json(&["score", run, "--add-locks"])["level"], 3);
    assert!(scratch.read_file(format!("{run}/goal.md")).contains("`npm test` → exit 0"));
}

#[test]
fn protections_add_no_suite_that_is_already_broken() {
    let scratch = Scratch::new();
    importer::write_project(&scratch);
    let goal = format!("## Done criteria\n- Function: {FUNCTION_CHECK}\n");
    let run = write_goal(&scratch, &goal);
    let unrelated_failure = "require('node:test')('old', () => { throw new Error(); });\n";
    for broken_test in ["require('no-such-module');\n", unrelated_failure] {
        scratch.write_file("tests/old.test.js", broken_test);
        scratch
            .run_longrun(&["score", run, "--add-locks"])
            .assert_exit_code(64)
            .assert_output_contains("`npm test` already fails");
        assert_eq!(scratch.read_file(format!("{run}/goal.md")), goal);
    }
}

#[test]
fn protections_add_a_suite_that_does_not_load_only_if_the_function_check_is_the_cause() {
    let scratch = Scratch::new();
    scratch.write_file("calc.py", "");
    scratch.write_file("tests/test_new.py", "from calc import add\ndef test_add():\n    assert add(2, 2) == 4\n");
    let broken_file = scratch.write_file("legacy/conftest.py", "from calc import removed\n");
    scratch.commit_all();
    let survey = scratch.run_longrun_json(&["survey"]);
    let suite = survey["toolchains"][0]["proposals"][0]["command"].as_str().unwrap();
    let run = write_goal(&scratch, &format!("## Done criteria\n- Function: `{suite} tests/test_new.py` → exit 0\n"));
    scratch.run_longrun(&["score", run, "--add-locks"]).assert_exit_code(64).assert_output_contains("already fails");
    std::fs::remove_file(broken_file).unwrap();
    assert_eq!(scratch.run_longrun_json(&["score", run, "--add-locks"])["level"], 3);
}

#[test]
fn protections_freeze_a_checker_and_seal_the_tests() {
    let scratch = Scratch::new();
    importer::write_project(&scratch);
    scratch.write_file("tools/check_rows.sh", "exit 1\n");
    scratch.run_bash(importer::SOLVING_AGENT);
    scratch.write_file(
        "goal.md",
        "- `sh tools/check_rows.sh rows.csv` → exit 0\n- `node --test tests/new.test.js` → 0 failed\n",
    );
    assert_eq!(scratch.run_longrun_json(&["score", "goal.md", "--add-locks"])["level"], 3);
    let goal = scratch.read_file("goal.md");
    assert!(goal.contains("-- tools/check_rows.sh`") && goal.contains("Sealed tests: `tests/`"), "{goal}");
}

#[test]
fn a_preview_shows_a_parsed_kit_directory_and_runs_nothing() {
    let scratch = Scratch::new();
    importer::write_project(&scratch);
    let run = write_goal(
        &scratch,
        "- **Tetos:** 8 ciclos × 15 min\n## Resultado\nAtualizar a dependência csv.\n## Critérios de pronto\n\
         - [ ] `touch ran` → exit 0\n- [ ] `PYTHONPATH=. python3 -m pytest` → 0 falhas\n## Portões humanos\n- deploy\n- mudar o preço\n- (deploy de teste: liberado em 03/02)\n",
    );
    scratch.write_file(format!("{run}/loop.env"), "TESTE_FINAL=\"npm test\"\nPROTEGIDOS=\"tests/\"\nMAX_CICLOS=6\n");
    scratch.write_file("sitecustomize.py", "open('ran', 'w')\n");
    scratch.run_longrun(&["score", run]).assert_exit_code(0);
    let preview = scratch.run_longrun_json(&["preview", run]);
    assert_eq!((&preview["caps"]["cycles"], &preview["caps"]["cycle_ms"]), (&json!(6), &json!(900_000)));
    assert_eq!((&preview["below_floor"], &preview["permissions_confirmed"]), (&json!(false), &json!(false)));
    let output = scratch
        .run_longrun(&["preview", run])
        .assert_exit_code(0)
        .assert_output_contains("enforced          deploy")
        .assert_output_contains("instruction only  mudar o preço");
    output
        .assert_output_contains("deploy de teste")
        .assert_output_contains("tests/")
        .assert_output_contains("network access to download it");
    assert!(!scratch.project.join("ran").exists());
}

#[test]
fn a_new_run_inherits_nothing_from_a_deleted_one_at_its_path() {
    let scratch = Scratch::new();
    importer::write_project(&scratch);
    let run = scratch.run_longrun_json(&["new", ".", "again"])["path"].as_str().unwrap().to_owned();
    scratch.write_file(format!("{run}/goal.md"), "- `test -e done` → exit 0\n");
    scratch
        .run_longrun(&["run", &run, "--agent-command", "true", "--allow-level", "2", "--max-cycles", "1"])
        .assert_exit_code(1);
    std::fs::remove_dir_all(&run).unwrap();

    scratch.run_longrun(&["new", ".", "again"]).assert_exit_code(0).assert_output_contains(&run);
    let status = scratch.run_longrun_json(&["status", &run]);
    assert_eq!((&status["state"], &status["cycles"]), (&json!("ready"), &json!(0)));
    scratch.run_longrun(&["new", "."]).assert_exit_code(64).assert_output_contains("needs a name");
}

#[test]
fn preview_refuses_what_run_refuses() {
    const PROTECTED_GOAL: &str = "- Function: `npm test` → exit 0\n## Constraints\n- Sealed tests: `tests/`\n";
    let scratch = Scratch::new();
    importer::write_project(&scratch);
    let with_unknown_agent = format!("**Agent:** gemeni\n{PROTECTED_GOAL}");
    let with_missing_tool = format!("- `no-such-tool --all` → exit 0\n{PROTECTED_GOAL}");
    let cases = [
        (PROTECTED_GOAL, "AGENTE=codx", "“codx”"),
        (PROTECTED_GOAL, "MAX_CICLOS=many", "“many”"),
        (&with_unknown_agent, "", "“gemeni”"),
        (&with_missing_tool, "", "no-such-tool"),
        ("- the importer is better\n", "", "No criterion of the goal has a command"),
        ("- `npm test` → exit 0\n", "", "level 2"),
    ];
    for (goal, loop_env, expected) in cases {
        let run = write_goal(&scratch, goal);
        scratch.write_file(format!("{run}/loop.env"), loop_env);
        for subcommand in ["preview", "run"] {
            let output = scratch.run_longrun(&[subcommand, run]).assert_exit_code(64);
            assert!(output.stderr.contains(expected), "{subcommand} with {goal} and {loop_env}: {}", output.stderr);
        }
    }
    let run = write_goal(&scratch, "**Caps:** 50 credits\n- `npm test` → exit 0\n");
    let output = scratch.run_longrun(&["preview", run, "--allow-level", "2"]).assert_exit_code(0);
    output.assert_output_contains("Warning: “50 credits” is not a cap");
}

#[test]
fn a_rehearsal_runs_held_out_checks_and_rejects_a_function_check_that_already_passes() {
    let scratch = Scratch::new();
    importer::write_project(&scratch);
    let run = write_goal(
        &scratch,
        "- Function: `node --test tests/plain.test.js` → 2 passed\n- Regression: `npm test` → 3 passed\n\
         - `git diff -- tests/ package.json` → empty\n",
    );
    scratch.write_file(scratch.home.join("hidden/hidden.sh"), "exit 7\n");
    let files = scratch.home.join("hidden");
    scratch
        .run_longrun(&["holdout", run, "--files", files.to_str().unwrap(), "--check", "`sh hidden.sh` → exit 0"])
        .assert_exit_code(0);
    assert_eq!(scratch.run_longrun_json(&["score", run])["level"], 4);

    let score = scratch.run_longrun_json(&["score", run, "--rehearse"]);
    let finding = &score["rehearsal"]["findings"][0];
    assert_eq!(json!([score["level"], finding["kind"], finding["is_hole"]]), json!([2, "already_passes", true]));
    let held_out = score["rehearsal"]["checks"].as_array().unwrap().last().unwrap();
    assert_eq!(json!([held_out["id"], held_out["summary"]["args"]["why"]["args"]["code"]]), json!(["H1", 7.0]));
}
