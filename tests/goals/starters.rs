//! Every starter, in every language, is a level-3 goal once its placeholders are filled.

use longrun_goal::{Criterion, Missing, OpenReason};
use longrun_service::Client;
use longrun_service::operations::OpenProjectDraft;
use longrun_service::types::{Draft, DraftEdit, Starter};
use longrun_testkit::Scratch;
use longrun_text::Lang;

use crate::importer::{self, BUG_REPORT};

fn create_empty_draft(scratch: &Scratch, lang: Lang) -> Draft {
    let client = Client::new(longrun_host::Dirs::from_home(&scratch.home));
    client.call(OpenProjectDraft { project: scratch.project.clone(), lang: Some(lang) }).unwrap()
}

fn fill_placeholders(text: &mut String) {
    while let Some(OpenReason::NeedsAnswer(Missing::Placeholder(placeholder))) = Criterion::parse("", text).open {
        let is_command = text.contains(&format!("`{placeholder}`"));
        *text = text.replace(&placeholder, if is_command { "sh tests/check.sh" } else { "rows" });
    }
}

#[test]
fn each_starter_reaches_level_three() {
    let scratch = Scratch::new();
    scratch.write_file("Cargo.toml", "");
    scratch.write_file("src/lib.rs", "");
    for (lang, starter) in
        [Lang::En, Lang::Pt, Lang::Es].into_iter().flat_map(|lang| Starter::ALL.map(|starter| (lang, starter)))
    {
        let mut draft = create_empty_draft(&scratch, lang);
        draft.apply_edit(DraftEdit::ApplyStarter { starter }).unwrap();
        draft.document.form.criteria.iter_mut().for_each(|row| fill_placeholders(&mut row.text));
        let goal = draft.document.parse_goal().unwrap();
        let text = draft.document.to_text();
        let assessment = draft.document.assess().unwrap();
        assert_eq!(assessment.level, if starter == Starter::Content { 4 } else { 3 }, "{text}");
        assert!(
            assessment.rows.iter().all(|row| row.as_ref().is_some_and(|row| row.note.is_none() || row.level == 4)),
            "{text}{assessment:?}"
        );
        assert_eq!((goal.lang, goal.sealed_tests.paths()), (lang, &["tests/".to_owned()][..]), "{text}");
        assert_eq!(goal.requests_reproduction(), starter == Starter::Bug, "{text}");
        assert_eq!(goal.network, (starter == Starter::Upgrade).then_some(true), "{text}");
        assert_eq!(goal.new_tests_allowed, matches!(starter, Starter::Feature | Starter::Coverage), "{text}");
    }
}

#[test]
fn a_starter_installs_missing_packages_but_does_not_allow_the_network() {
    let scratch = Scratch::new();
    scratch.write_file("package.json", r#"{"scripts": {"test": "mocha"}, "devDependencies": {"mocha": "10"}}"#);
    let mut draft = create_empty_draft(&scratch, Lang::En);
    draft.apply_edit(DraftEdit::ApplyStarter { starter: Starter::Bug }).unwrap();
    let goal = draft.document.parse_goal().unwrap();
    assert_eq!((goal.setup.as_deref(), goal.network), (Some("npm install"), None));
    assert!(draft.build_preview().unwrap().network_need.is_some());
}

#[test]
fn another_starter_replaces_the_first() {
    let scratch = Scratch::new();
    scratch.write_file("Cargo.toml", "");
    let mut changed = create_empty_draft(&scratch, Lang::En);
    let mut direct = create_empty_draft(&scratch, Lang::En);
    changed.apply_edit(DraftEdit::ApplyStarter { starter: Starter::Upgrade }).unwrap();
    [&mut changed, &mut direct]
        .into_iter()
        .for_each(|draft| draft.apply_edit(DraftEdit::ApplyStarter { starter: Starter::Fix }).unwrap());
    assert_eq!(changed.document.to_text(), direct.document.to_text());
}

#[test]
fn a_starter_that_is_applied_again_keeps_its_edited_row() {
    let scratch = Scratch::new();
    scratch.write_file("Cargo.toml", "");
    let mut draft = create_empty_draft(&scratch, Lang::En);
    draft.apply_edit(DraftEdit::ApplyStarter { starter: Starter::Refactor }).unwrap();
    assert_eq!(draft.document.assess().unwrap().level, 2);
    draft.document.form.criteria.iter_mut().for_each(|row| fill_placeholders(&mut row.text));
    let expected_text = draft.document.to_text();
    draft.apply_edit(DraftEdit::ApplyStarter { starter: Starter::Refactor }).unwrap();
    assert_eq!(draft.document.to_text(), expected_text);
}

#[test]
fn a_bug_report_and_the_suite_give_level_three() {
    let scratch = Scratch::new();
    importer::write_project(&scratch);
    let report_path = scratch.home.join("report.md");
    let arguments = ["new", ".", "--bug", report_path.to_str().unwrap()];
    scratch.write_file(&report_path, " \n");
    scratch.run_longrun(&arguments).assert_exit_code(64).assert_output_contains("no outcome");
    assert!(!scratch.project.join("longrun").exists());

    scratch.write_file(&report_path, format!("\u{feff}{}\r\n", BUG_REPORT.replace('\n', "\r\n")));
    let run = scratch.run_longrun_json(&arguments)["path"].as_str().unwrap().to_owned();
    let preview = scratch.run_longrun_json(&["preview", &run]);
    let commands: Vec<_> = preview["score"]["criteria"].as_array().unwrap().iter().map(|row| &row["command"]).collect();
    assert_eq!(commands, ["npm test"]);
    assert_eq!(preview["title"], "Result: three fields");
    assert_eq!((preview["outcome"].as_str(), preview["score"]["level"].as_u64()), (Some(BUG_REPORT), Some(3)));
}

#[test]
fn a_bug_run_does_not_start_its_agent_on_a_suite_that_does_not_load() {
    let scratch = Scratch::new();
    scratch.write_file("calc.py", "def add(a, b):\n    return a - b\n");
    scratch.write_file("tests/test_zero.py", "import calc\ndef test_zero():\n    assert calc.add(1, 0) == 1\n");
    scratch.write_file("tests/test_legacy.py", "from calc import removed\n");
    scratch.write_file("report.md", "The sum of 2 and 2 is 0.");
    scratch.write_file(".gitignore", "__pycache__\n");
    scratch.commit_all();
    let run = scratch.run_longrun_json(&["new", "--bug", "report.md"])["path"].as_str().unwrap().to_owned();
    let agent = "sed -i 's/a - b/a + b/' calc.py
        printf 'import calc\\ndef test_add():\\n    assert calc.add(2, 2) == 4\\n' > tests/test_add.py";
    let arguments = ["run", &run, "--agent-command", agent, "--mutation-time", "off"];
    let output = scratch.run_longrun(&arguments).assert_exit_code(64);
    output.assert_output_contains("does not load").assert_output_contains("tests/test_legacy.py");
    assert_eq!(scratch.run_longrun_json(&["status", &run])["cycles"], 0);

    let goal_path = format!("{run}/goal.md");
    let goal = scratch.read_file(&goal_path);
    scratch.write_file(goal_path, goal.replacen("pytest` → exit", "pytest --ignore tests/test_legacy.py` → exit", 1));
    scratch.run_longrun(&arguments).assert_exit_code(0);
    assert!(scratch.read_file(format!("{run}/receipt.md")).contains("pass with it: tests/test_add.py::test_add"));
}
