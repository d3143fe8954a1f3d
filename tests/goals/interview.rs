//! `longrun new` at a terminal.
#![cfg(unix)]

use longrun_testkit::{CommandOutput, Scratch, get_binary_path, json};

use crate::importer::{self, BUG_REPORT, FUNCTION_CHECK, SOLVING_AGENT};

fn run_interview(scratch: &Scratch, answers: &[(&str, &str)]) -> CommandOutput {
    run_new_in_terminal(scratch, "C.UTF-8", &[], answers)
}

fn run_new_in_terminal(scratch: &Scratch, locale: &str, arguments: &[&str], answers: &[(&str, &str)]) -> CommandOutput {
    let mut driver = scratch.build_terminal_command(&json!(answers));
    driver.env("LANG", locale);
    CommandOutput::capture(driver.arg(get_binary_path("longrun")).arg("new").args(arguments))
}

fn get_only_run(scratch: &Scratch) -> String {
    let entry = scratch.project.join("longrun").read_dir().unwrap().next().unwrap().unwrap();
    entry.path().display().to_string()
}

const END_OF_INPUT: &str = "\n\u{4}";

#[test]
fn a_pasted_bug_report_becomes_a_finished_run() {
    let scratch = Scratch::new();
    importer::write_project(&scratch);
    let answers = [
        ("paste a bug report", &*format!("Quoted commas are split\n\n{BUG_REPORT}{END_OF_INPUT}")),
        ("Type my own criteria", "\r"),
        ("Rehearse the checks", "jj\r"),
        ("A command", "jjjjj\r"),
        ("Agent command", &format!("{SOLVING_AGENT}\r")),
        ("network access", "\r"),
        ("Rehearse the checks", "\r"),
        ("Start the run now?", "\r"),
    ];
    let output = run_interview(&scratch, &answers).assert_exit_code(0).assert_output_contains("Level 3 of 4");
    output.assert_output_contains("`npm test` (C1) already fails");
    let run = get_only_run(&scratch);
    assert!(run.ends_with("-quoted-commas-are-split"), "{run}");
    let goal = longrun_goal::Goal::parse(&scratch.read_file(format!("{run}/goal.md")));
    assert_eq!((goal.outcome, goal.criteria.len()), (format!("{}\n\n{BUG_REPORT}", goal.title), 1));
    assert_eq!(scratch.run_longrun_json(&["status", &run])["state"], "done");
    assert_eq!(scratch.run_git(&["rev-list", "--count", "HEAD", "--", "src"]), "1", "the result waits for `apply`");
}

#[test]
fn typed_criteria_are_protected_rehearsed_and_saved_with_their_settings() {
    let scratch = Scratch::new();
    importer::write_project(&scratch);
    let answers = [
        ("paste a bug report", &*format!("make the importer better{END_OF_INPUT}")),
        ("Type my own criteria", "k\r"),
        ("Add a check", &format!("{FUNCTION_CHECK}\r")),
        ("Level 2 of 4", "\r"),
        ("Add these protections?", "\r"),
        ("Rehearse the checks", "jjj\r"),
        ("New caps", "a while\r"),
        ("not a cap", "7 cycles, 3 h\r"),
        ("Rehearse the checks", "jjjj\r"),
        ("Another action", "changing the file format\r"),
        ("changing the file format", "\r"),
        ("Rehearse the checks", "k\r"),
        ("Run these commands", "\r"),
        ("Require at least 1", "y\r"),
        ("Require at least 3 tests", "y\r"),
        ("Run these commands", "n\r"),
        ("Rehearse the checks", "\r"),
    ];
    let output =
        run_interview(&scratch, &answers).assert_exit_code(0).assert_output_contains("Replace the test script");
    let run = get_only_run(&scratch);
    output.assert_output_contains("Level 3 of 4").assert_output_contains("To start: longrun run ");
    let goal = scratch.read_file(format!("{run}/goal.md"));
    for expected in ["at least 3 passed", "7 cycles · 3 h", "- changing the file format"] {
        assert!(goal.contains(expected), "{goal}");
    }
    scratch.run_longrun(&["run", &run, "--agent-command", SOLVING_AGENT]).assert_exit_code(0);
}

#[test]
fn an_interrupted_interview_resumes_from_its_draft() {
    let scratch = Scratch::new();
    importer::write_project(&scratch);
    let first_answers = [
        ("paste a bug report", &*format!("Quoted fields are read{END_OF_INPUT}")),
        ("Type my own criteria", "jj\r"),
        ("remove this check", "\u{3}"),
    ];
    run_interview(&scratch, &first_answers).assert_exit_code(5).assert_output_contains("draft is saved");
    assert!(!scratch.project.join("longrun").exists());
    let second_answers = [
        ("the draft “Quoted fields are read”", "\r"),
        ("remove this check", "tests/quoted.test.js\r"),
        ("Rehearse the checks", "j\r"),
        ("Add a check", "\r"),
        ("at least that many?", "y\r"),
        ("Rehearse the checks", "kkk\r"),
        ("Frozen files", "\r"),
        ("Allowed paths", "src/\r"),
        ("Rehearse the checks", "kk\r"),
        ("When to start", "tonight\r"),
        ("is not a start time", "5h\r"),
        ("Wait for the reset", "j\r"),
        ("Rehearse the checks", "\r"),
    ];
    run_interview(&scratch, &second_answers).assert_exit_code(0).assert_output_contains("Level 3 of 4");
    let run = get_only_run(&scratch);
    let goal = scratch.read_file(format!("{run}/goal.md"));
    assert!(goal.starts_with("# Goal — Quoted fields are read\n") && goal.contains("Only change: `src/`"), "{goal}");
    assert!(goal.contains("`node --test tests/quoted.test.js`") && goal.contains("at least 3 passed"), "{goal}");
    let preview = scratch.run_longrun_json(&["preview", &run]);
    assert!(preview["start_at"].is_i64() && preview["options"]["fallback_agent"].is_string(), "{preview}");
}

#[test]
fn a_project_without_a_test_command_gets_no_placeholder_in_any_language() {
    for (locale, [report_prompt, last_choice, placeholder_prompt, check_prompt, last_setting]) in [
        (
            "pt_BR.UTF-8",
            ["cole um relato", "próprios critérios", "remover esta", "Adicione uma verificação", "Ensaiar as"],
        ),
        (
            "es_ES.UTF-8",
            ["pega un reporte", "propios criterios", "quitar esta", "Añade una comprobación", "Ensayar las"],
        ),
    ] {
        let scratch = Scratch::new();
        let answers = [
            (report_prompt, &*format!("CSV{END_OF_INPUT}")),
            (last_choice, "\r"),
            (placeholder_prompt, "\r"),
            (check_prompt, "sh tests/<name>.sh -> exit 0\r"),
            (placeholder_prompt, "all\r"),
            (check_prompt, "\r"),
            (last_setting, "\r"),
        ];
        run_new_in_terminal(&scratch, locale, &[], &answers).assert_exit_code(0);
        let score = scratch.run_longrun_json(&["score", &get_only_run(&scratch)]);
        let commands: Vec<_> = score["criteria"].as_array().unwrap().iter().map(|row| &row["command"]).collect();
        assert_eq!(commands, ["sh tests/all.sh"]);
    }
}

#[test]
fn a_bug_report_without_a_detected_test_command_needs_a_flag_or_an_answer() {
    let scratch = Scratch::new();
    scratch.write_file("report.md", "The last row is lost.");
    scratch.write_file("tools/check_rows.sh", "");
    let list_commands = |run: &str| -> Vec<_> {
        let score = scratch.run_longrun_json(&["score", run]);
        score["criteria"].as_array().unwrap().iter().map(|row| row["command"].clone()).collect()
    };
    scratch.run_longrun(&["new", "--bug", "report.md"]).assert_exit_code(64).assert_output_contains("--test-command");
    assert!(!scratch.project.join("longrun").exists());

    let answers = [("Which command runs the tests?", "node --test\r")];
    run_new_in_terminal(&scratch, "C.UTF-8", &["--bug", "report.md"], &answers).assert_output_contains("Level 3 of 4");
    assert_eq!(list_commands(&get_only_run(&scratch)), ["node --test"]);

    let run = scratch.run_longrun_json(&["new", "--bug", "report.md", "--test-command", "sh tools/check_rows.sh"]);
    assert_eq!(
        list_commands(run["path"].as_str().unwrap()),
        ["sh tools/check_rows.sh", "git diff --stat HEAD -- tools/check_rows.sh"]
    );
}
