//! Alerts about runs that have no Longrun runner: kit loops and interactive runs.

use std::path::{Path, PathBuf};

use longrun_testkit::{Scratch, Value, json};

use crate::{assert_no_problems, list_alert_log, list_kinds, list_problems};

const STATE_IN_PROGRESS: &str = "# Estado\n\n## Funciona\n- leitura do CSV\n\n## Falta\n- exportar\n";

/// Creates a run directory whose files were last modified 60 minutes ago.
fn create_old_run(scratch: &Scratch, name: &str, files: &[(&str, &[u8])]) -> PathBuf {
    scratch.write_file(format!("longrun/{name}/goal.md"), format!("# Goal — {name}\n"));
    for (file, text) in files {
        scratch.write_file(format!("longrun/{name}/{file}"), text);
    }
    let directory = scratch.project.join("longrun").join(name);
    std::fs::read_dir(&directory).unwrap().for_each(|file| set_age_minutes(&file.unwrap().path(), 60));
    directory
}

fn set_age_minutes(file: &Path, minutes: u64) {
    let modified_at = std::time::SystemTime::now() - std::time::Duration::from_secs(60 * minutes);
    std::fs::File::options().append(true).open(file).unwrap().set_modified(modified_at).unwrap();
}

/// Lists each problem under `root` as `run name: kind`, sorted.
fn list_problems_under(scratch: &Scratch, root: &Path) -> Vec<String> {
    let problems = scratch.run_longrun_json(&["watch", "--once", "--root", root.to_str().unwrap()]);
    let get_run_name = |alert: &Value| alert["run"].as_str().unwrap().rsplit(['/', '\\']).next().unwrap().to_owned();
    let mut problems: Vec<_> = problems
        .as_array()
        .unwrap()
        .iter()
        .map(|alert| format!("{}: {}", get_run_name(alert), alert["kind"].as_str().unwrap()))
        .collect();
    problems.sort();
    problems
}

/// Writes a Claude Code log with `compaction_count` compactions, then one turn per element of `final_messages`.
fn write_claude_log(scratch: &Scratch, project: &Path, compaction_count: usize, final_messages: &[&str]) -> PathBuf {
    let mut records: Vec<_> =
        (0..compaction_count).map(|_| json!({ "type": "system", "subtype": "compact_boundary" })).collect();
    for (turn, text) in final_messages.iter().enumerate() {
        records.push(json!({ "type": "user", "message": { "role": "user", "content": "go on" } }));
        let content = [json!({ "type": "text", "text": text })];
        let message = json!({ "id": format!("m{turn}"), "role": "assistant", "model": "m", "stop_reason": "end_turn", "content": content });
        records.push(json!({ "type": "assistant", "message": message }));
    }
    let format_line = |(index, mut record): (usize, Value)| {
        let common_fields = json!({ "sessionId": "s1", "uuid": format!("u{index}"), "cwd": project, "timestamp": format!("2027-01-01T10:00:{index:02}Z") });
        record.as_object_mut().unwrap().extend(common_fields.as_object().unwrap().clone());
        format!("{record}\n")
    };
    let directory_name = project.to_str().unwrap().replace(|c: char| !c.is_alphanumeric(), "-");
    scratch.write_file(
        scratch.home.join(format!(".claude/projects/{directory_name}/s1.jsonl")),
        records.into_iter().enumerate().map(format_line).collect::<String>(),
    )
}

#[test]
fn detects_conditions_from_the_state_file_and_the_kit_log() {
    let scratch = Scratch::new();
    let new_run = scratch.run_longrun(&["new", ".", "untouched"]).assert_exit_code(0).stdout;
    std::fs::read_dir(scratch.project.join(new_run.trim()))
        .unwrap()
        .for_each(|file| set_age_minutes(&file.unwrap().path(), 60));
    let states: [(&str, &[u8]); 6] = [
        ("working", STATE_IN_PROGRESS.as_bytes()),
        ("negated", "## Funciona\nainda não está concluído\n".as_bytes()),
        ("done", "## Funciona\nconcluído\n".as_bytes()),
        ("done-bold", "\u{feff}**Concluída** em 03/02.\r\n".as_bytes()),
        ("latin1", b"## Funciona\nimporta\xe7\xe3o pela metade\n"),
        ("latin1-done", b"## Funciona\nconclu\xeddo\n"),
    ];
    for (name, state) in states {
        create_old_run(&scratch, name, &[("state.md", state)]);
    }
    let kit_logs = [
        ("kit-stalled", "PARADO: 3 ciclos sem avanço"),
        ("kit-done", "CONCLUÍDO no ciclo 2"),
        ("kit-dead", "ciclo 2: começa"),
        ("kit-live", "ciclo 2: começa"),
    ];
    for (name, last_line) in kit_logs {
        create_old_run(
            &scratch,
            name,
            &[("loop.log", format!("2027-01-01 09:00:00 PARADO: teto\n2027-01-01 10:00:00 {last_line}\n").as_bytes())],
        );
    }
    let _kit_loop = longrun_host::Lock::acquire(&scratch.project.join("longrun/kit-live/.loop.lock")).unwrap();
    set_age_minutes(
        &create_old_run(&scratch, "recent", &[("state.md", STATE_IN_PROGRESS.as_bytes())]).join("state.md"),
        29,
    );

    let expected = ["kit-dead: died", "kit-stalled: stopped", "latin1: idle", "negated: idle", "working: idle"];
    assert_eq!(list_problems_under(&scratch, &scratch.root), expected);
    assert_eq!(list_problems_under(&scratch, &scratch.project), expected);
    assert_eq!(list_problems_under(&scratch, &scratch.project.join("longrun/working")), ["working: idle"]);
    assert_eq!(list_alert_log(&scratch).len(), expected.len());
    scratch
        .run_longrun(&["watch", "--once", "--root", "missing"])
        .assert_exit_code(64)
        .assert_output_contains("missing does not exist");
}

#[test]
fn only_sessions_of_the_same_project_count_as_activity() {
    let scratch = Scratch::new();
    create_old_run(&scratch, "a", &[("state.md", STATE_IN_PROGRESS.as_bytes())]);
    write_claude_log(&scratch, &scratch.home.join("project-two"), 0, &["Hello."]);
    assert_eq!(list_problems_under(&scratch, &scratch.home), ["a: idle"]);
    let own_log = write_claude_log(&scratch, &scratch.project, 0, &["Hello."]);
    assert_no_problems(&scratch);
    set_age_minutes(&own_log, 31);
    assert_eq!(list_problems_under(&scratch, &scratch.home), ["a: idle"]);
    assert_eq!(list_kinds(&list_alert_log(&scratch)), ["idle", "idle"]);
}

#[test]
fn detects_compactions_repeated_messages_and_permission_prompts() {
    let scratch = Scratch::new();
    create_old_run(&scratch, "a", &[("state.md", STATE_IN_PROGRESS.as_bytes())]);
    let cases: [(usize, &[&str], &[&str]); 3] = [
        (2, &["Parser done.", "All done!", "All done!"], &[]),
        (3, &["Parser done."], &["a: compactions"]),
        (0, &["All done!", "All done!", "all done!"], &["a: repeating"]),
    ];
    for (compaction_count, final_messages, expected) in cases {
        write_claude_log(&scratch, &scratch.project, compaction_count, final_messages);
        assert_eq!(list_problems_under(&scratch, &scratch.home), expected);
    }

    set_age_minutes(&write_claude_log(&scratch, &scratch.project, 0, &["Hello."]), 40);
    for (status, expected) in [("waiting", "a: permission"), ("idle", "a: idle")] {
        let session = json!({ "pid": std::process::id(), "sessionId": "s1", "cwd": scratch.project, "status": status, "waitingFor": "permission prompt" });
        scratch.write_file(scratch.home.join(".claude/sessions/1.json"), session.to_string());
        assert_eq!(list_problems_under(&scratch, &scratch.home), [expected]);
    }
}

#[test]
fn detects_reopened_work_under_a_configured_root() {
    let scratch = Scratch::new();
    scratch.run_longrun(&["alerts", "settings", "--add-root", ".."]).assert_exit_code(0);
    let states: [(&str, &[&str]); 5] = [
        ("## Works\n- [x] parser\n- [ ] export\n", &[]),
        ("## Works\n- [ ] parser\n- [ ] export\n", &["reopened"]),
        ("## Works\n- [x] parser\n- [ ] export\n", &[]),
        ("## Works\nDone.\n", &[]),
        ("## Works\nReworking the parser\n", &["reopened"]),
    ];
    for (state, expected) in states {
        scratch.write_file("longrun/a/state.md", state);
        assert_eq!(list_kinds(&list_problems(&scratch)), expected, "{state}");
    }
    assert_eq!(scratch.run_longrun_json(&["alerts", "settings", "--remove-root", ".."])["roots"], json!([]));
    assert_eq!(
        scratch.run_longrun_json(&["alerts", "settings", "--add-root", "~/project"])["roots"],
        json!([scratch.project])
    );
    assert_eq!(scratch.run_longrun_json(&["alerts", "settings", "--remove-root", "~/project"])["roots"], json!([]));
}
