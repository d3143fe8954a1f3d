//! The index files contain no secrets, excluded projects or forgotten sessions.

use longrun_host::Dirs;
use longrun_testkit::Scratch;

use crate::logs::{AGENTS, LogBuilder};
use crate::search_snippets;

fn list_index_files(scratch: &Scratch) -> impl Iterator<Item = std::path::PathBuf> {
    std::fs::read_dir(Dirs::from_home(&scratch.home).data.join("recall")).unwrap().map(|file| file.unwrap().path())
}

fn is_on_disk(scratch: &Scratch, text: &str) -> bool {
    list_index_files(scratch).any(|file| String::from_utf8_lossy(&std::fs::read(file).unwrap()).contains(text))
}

#[test]
fn secrets_are_redacted_and_index_files_are_private() {
    let scratch = Scratch::new();
    let key = concat!("sk-", "ant-api03-hushhush0123456789abcdef");
    for agent in AGENTS {
        // The second command is truncated in the middle of its key.
        let early_key_command = format!("curl -H 'x: {key}' heron");
        let late_key_command = format!("{} {key}", "x".repeat(176));
        LogBuilder::new(&scratch, agent, "s")
            .add_user_message(&format!("heron {key}"))
            .add_command(&early_key_command, "")
            .add_command(&late_key_command, "")
            .write_file();
    }
    assert_eq!(search_snippets(&scratch, &["heron"])[1..3], ["heron [redacted]", "curl -H 'x: [redacted]' heron"]);
    assert!(is_on_disk(&scratch, "heron") && !is_on_disk(&scratch, "api03") && !is_on_disk(&scratch, "hushhush"));
    #[cfg(unix)]
    for file in list_index_files(&scratch) {
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&file.metadata().unwrap()) & 0o077, 0, "{}", file.display());
    }
}

#[test]
fn excluded_text_is_erased_until_the_exclusion_is_revoked() {
    for (exclude_command, undo_command, name) in [("exclude", "include", "diary"), ("forget", "remember", "private")] {
        let scratch = Scratch::new();
        LogBuilder::new(&scratch, "codex", "public").add_user_message("heron work").write_file();
        let mut log = LogBuilder::in_project(&scratch, "claude", "private", &scratch.home.join("diary"), "2026-03-02");
        log.add_user_message("heron zzquietly")
            .write_file()
            .create_subagent_log(&scratch, "a")
            .add_assistant_message("heron zzquietly too")
            .write_file();
        assert_eq!(search_snippets(&scratch, &["heron"]).len(), 3);

        scratch.run_longrun(&["sessions", exclude_command, name]).assert_exit_code(0).assert_output_contains(name);
        assert!(!is_on_disk(&scratch, "quietly"));
        log.add_user_message("heron zzquietly again").write_file();
        for arguments in [&["index"][..], &["index", "--rebuild"]] {
            scratch.run_longrun(arguments).assert_exit_code(0);
            assert_eq!(search_snippets(&scratch, &["heron"]), ["heron work"]);
            assert!(!is_on_disk(&scratch, "quietly"));
        }
        scratch
            .run_longrun(&["sessions", undo_command, name])
            .assert_exit_code(0)
            .assert_output_contains("Nothing is excluded");
        assert_eq!(search_snippets(&scratch, &["heron"]).len(), 4);
        scratch
            .run_longrun(&["sessions", exclude_command, "no-such"])
            .assert_exit_code(64)
            .assert_output_contains("no-such");
    }
}

#[test]
fn a_forgotten_sessions_text_stays_out_of_its_forks() {
    let scratch = Scratch::new();
    let mut base = LogBuilder::new(&scratch, "claude", "base");
    base.add_user_message("heron zzquietly").add_assistant_message("zzquietly done").write_file().set_age_days(2);
    let mut fork = base.create_fork_log(&scratch, "fork");
    fork.add_user_message("heron fork").write_file().set_age_days(1);
    let assert_forgotten = |expected_titles: &[&str]| {
        for arguments in [&["index"][..], &["index", "--rebuild"]] {
            scratch.run_longrun(arguments).assert_exit_code(0);
            let sessions = scratch.run_longrun_json(&["sessions"]);
            let titles: Vec<_> = sessions.as_array().unwrap().iter().map(|session| &session["title"]).collect();
            assert_eq!(titles, expected_titles);
            assert_eq!(search_snippets(&scratch, &["heron"]), expected_titles);
            assert!(!is_on_disk(&scratch, "quietly"));
        }
    };
    scratch.run_longrun(&["sessions", "forget", "base"]).assert_exit_code(0);
    assert_forgotten(&["heron fork"]);

    // This fork also copies a message that was written after the session was forgotten.
    base.add_user_message("heron zzquietly later").write_file().set_age_days(2);
    base.create_fork_log(&scratch, "late").add_user_message("heron late").write_file();
    assert_forgotten(&["heron late", "heron fork"]);
    scratch.run_longrun(&["sessions", "remember", "base"]).assert_exit_code(0);
    assert_eq!(search_snippets(&scratch, &["zzquietly"]).len(), 3);

    scratch.run_longrun(&["sessions", "forget", "base"]).assert_exit_code(0);
    std::fs::remove_file(&base.path).unwrap();
    assert_forgotten(&["heron late", "heron fork"]);
}

#[test]
fn forgetting_a_subagent_forgets_its_descendants_and_not_its_parent() {
    let scratch = Scratch::new();
    let mut log = LogBuilder::new(&scratch, "codex", "root");
    for name in ["child", "grandchild", "last", ""] {
        let text = format!("heron {}", log.id);
        log = log.add_user_message(&text).write_file().create_subagent_log(&scratch, name);
    }
    scratch.run_longrun(&["sessions", "forget", "child"]).assert_exit_code(0).assert_output_contains("sub-agent");
    assert_eq!(search_snippets(&scratch, &["heron"]), ["heron root"]);
}

#[test]
fn exclude_expands_the_home_directory_refuses_unknown_paths_and_asks_before_erasing_the_only_copy() {
    let scratch = Scratch::new();
    let mut log = LogBuilder::in_project(&scratch, "claude", "s", &scratch.home.join("src/x/ui"), "2026-03-02");
    log.add_user_message("heron").write_file();
    assert_eq!(search_snippets(&scratch, &["heron", "--project", "~/src/x"]).len(), 1);
    std::fs::remove_file(&log.path).unwrap();
    for (arguments, expected_output) in [
        (["exclude", "~/src/y"], "No project matches"),
        (["include", "~/src/x"], "No project matches"),
        (["exclude", "~/src/x"], "--yes"),
        (["forget", "s"], "only copy"),
    ] {
        scratch
            .run_longrun(&[&["sessions"], &arguments[..]].concat())
            .assert_exit_code(64)
            .assert_output_contains(expected_output);
    }
    assert_eq!(search_snippets(&scratch, &["heron"]).len(), 1);
    scratch.run_longrun(&["sessions", "exclude", "~/src/x", "--yes"]).assert_exit_code(0);
    assert!(search_snippets(&scratch, &["heron"]).is_empty());
    scratch.run_longrun(&["sessions", "include", "~/src/x"]).assert_exit_code(0);
}
