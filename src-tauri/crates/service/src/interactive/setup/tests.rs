use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use longrun_host::{Dirs, fs};
use longrun_testkit::{Value, json};
use longrun_text::{ErrorKind, Result};

use super::config_file::strip_byte_order_mark;
use super::error::SetupError;
use super::*;
use crate::log_capture::capture_log;

const PROGRAM: &str = "/opt/my tools/longrun";
const SETTINGS: &str = ".claude/settings.json";
const CODEX_CONFIG: &str = ".codex/config.toml";

struct TestHome {
    _directory: tempfile::TempDir,
    dirs: Dirs,
}

impl TestHome {
    fn with_files(files: &[(&str, &str)]) -> Self {
        let directory = tempfile::tempdir().unwrap();
        let home =
            Self { dirs: Dirs::from_home(dunce::canonicalize(directory.path()).unwrap()), _directory: directory };
        files.iter().for_each(|(name, text)| home.write_file(name, text));
        home
    }

    fn write_file(&self, name: &str, text: &str) {
        fs::write(&self.dirs.home.join(name), text).unwrap();
    }

    fn read_file(&self, name: &str) -> String {
        std::fs::read_to_string(self.dirs.home.join(name)).unwrap()
    }

    fn read_json(&self, name: &str) -> Value {
        serde_json::from_str(strip_byte_order_mark(&self.read_file(name))).unwrap()
    }

    fn read_all_files(&self) -> BTreeMap<PathBuf, String> {
        let paths = walkdir::WalkDir::new(&self.dirs.home).into_iter().map(|entry| entry.unwrap().into_path());
        let files = paths.filter(|path| path.is_file() && !path.starts_with(&self.dirs.data));
        files.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect()
    }

    fn run_setup(&self) -> Result<SetupPlan> {
        apply_setup(&self.dirs, Path::new(PROGRAM), &SetupRequest { mcp: true, ..SetupRequest::default() })
    }

    fn undo_setup(&self) -> SetupPlan {
        apply_setup(&self.dirs, Path::new(PROGRAM), &SetupRequest { undo: true, ..SetupRequest::default() }).unwrap()
    }
}

const EXISTING_FILES: [(&str, &str); 6] = [
    (
        SETTINGS,
        "\u{feff}{\r\n\t\"env\": {\"N\": 12345678901234567890123},\r\n\t\"cleanupPeriodDays\": 30,\r\n\t\"hooks\": \
         {\"PostToolUse\": [{\"matcher\": \"Edit\", \"hooks\": [{\"type\": \"command\", \"command\": \"fmt\"}]}]}\r\n}",
    ),
    (".claude/CLAUDE.md", "# Minhas regras\r\n\r\nSeja breve, por favor"),
    (".claude.json", r#"{"numStartups":3,"mcpServers":{"other":{"command":"x"}}}"#),
    (".codex/config.toml", "# mine\nmodel = \"m\"  # why\n\n[mcp_servers.other]\ncommand = \"x\"\n"),
    (".codex/hooks.json", ""),
    (".codex/AGENTS.md", "Be brief.\n"),
];

#[test]
fn setup_is_idempotent_and_undo_restores_the_same_bytes() {
    for files in [&[][..], &EXISTING_FILES] {
        let home = TestHome::with_files(files);
        let original_files = home.read_all_files();
        let preview = preview_setup(&home.dirs, Path::new(PROGRAM), &SetupRequest::default()).unwrap();
        assert_eq!((preview.changes.len(), home.read_all_files()), (8, original_files.clone()));

        assert_eq!(home.run_setup().unwrap().changes.len(), 10);
        assert!(get_setup_status(&home.dirs).iter().all(|agent| agent.hooks && agent.mcp));
        assert_eq!(home.read_json(SETTINGS)["cleanupPeriodDays"], 365);
        assert!(home.run_setup().unwrap().changes.is_empty());

        home.undo_setup();
        assert_eq!(home.read_all_files(), original_files);
        assert!(get_setup_status(&home.dirs).iter().all(|agent| !agent.hooks && !agent.mcp));
        assert!(home.undo_setup().changes.is_empty());
    }
}

#[test]
fn preserves_unrelated_entries_and_formatting() {
    let home = TestHome::with_files(&EXISTING_FILES);
    home.run_setup().unwrap();
    assert!(home.read_file(SETTINGS).starts_with("\u{feff}{\r\n\t\"env\": {\"N\": 12345678901234567890123},\r\n"));
    let groups = &home.read_json(SETTINGS)["hooks"]["PostToolUse"];
    assert_eq!(groups[0]["hooks"][0]["command"], "fmt");
    assert_eq!(shlex::split(groups[1]["hooks"][0]["command"].as_str().unwrap()).unwrap(), [PROGRAM, "hook"]);
    assert_eq!(home.read_json(".claude.json")["mcpServers"]["other"], json!({"command": "x"}));
    assert!(home.read_file(".codex/config.toml").starts_with(EXISTING_FILES[3].1));
    let rules = home.read_file(".claude/CLAUDE.md");
    assert!(rules.starts_with(EXISTING_FILES[1].1));
    assert_eq!(rules.matches('\n').count(), rules.matches("\r\n").count());
}

#[test]
fn undo_preserves_later_user_edits() {
    let home = TestHome::with_files(&EXISTING_FILES);
    home.run_setup().unwrap();
    home.write_file(SETTINGS, &home.read_file(SETTINGS).replace("\"env\"", "\"theme\": \"dark\", \"env\""));
    let edited_files = [".codex/AGENTS.md", ".codex/config.toml", ".claude/commands/prime.md"];
    edited_files.iter().for_each(|name| home.write_file(name, &format!("# Later\n{}", home.read_file(name))));
    assert!(home.run_setup().unwrap().changes.is_empty());
    home.undo_setup();

    let mut expected: Value = serde_json::from_str(strip_byte_order_mark(EXISTING_FILES[0].1)).unwrap();
    expected["theme"] = json!("dark");
    assert_eq!(home.read_json(SETTINGS), expected);
    assert_eq!(home.read_file(edited_files[0]), "# Later\nBe brief.\n");
    assert_eq!(home.read_file(edited_files[1]), format!("# Later\n{}", EXISTING_FILES[3].1));
    assert!(home.read_file(edited_files[2]).starts_with("# Later\n---"));
}

#[test]
fn undo_works_without_backups() {
    let home = TestHome::with_files(&[]);
    home.run_setup().unwrap();
    std::fs::remove_dir_all(&home.dirs.data).unwrap();
    home.undo_setup();
    // Without the backup, the user may have chosen this retention, and a shorter one would delete their logs.
    assert_eq!((home.read_all_files().len(), home.read_json(SETTINGS)), (1, json!({"cleanupPeriodDays": 365})));
}

#[test]
fn updates_the_program_path() {
    let home = TestHome::with_files(&EXISTING_FILES);
    let original_files = home.read_all_files();
    home.run_setup().unwrap();
    apply_setup(&home.dirs, Path::new("/usr/bin/longrun"), &SetupRequest { mcp: true, ..SetupRequest::default() })
        .unwrap();
    assert!(home.read_all_files().values().all(|text| !text.contains("my tools")));
    assert_eq!(home.read_json(SETTINGS)["hooks"]["SessionStart"].as_array().unwrap().len(), 1);
    home.undo_setup();
    assert_eq!(home.read_all_files(), original_files);
}

#[test]
fn preserves_a_user_command_and_a_longer_retention() {
    let home =
        TestHome::with_files(&[(".claude/commands/handoff.md", "Mine."), (SETTINGS, r#"{"cleanupPeriodDays": 9999}"#)]);
    let notes = home.run_setup().unwrap().notes;
    assert!(notes.iter().any(|note| note.key == "setup-note-own-command"));
    assert_eq!(home.read_json(SETTINGS)["cleanupPeriodDays"], 9999);
    home.undo_setup();
    assert_eq!(home.read_file(".claude/commands/handoff.md"), "Mine.");
}

#[test]
fn one_unparsable_file_leaves_all_files_unchanged() {
    let invalid_files =
        [(SETTINGS, "{\"a\": 1,}"), (SETTINGS, "[]"), (SETTINGS, r#"{"hooks": 3}"#), (".codex/config.toml", "a =")];
    for file in invalid_files {
        let home = TestHome::with_files(&[file]);
        let error = home.run_setup().unwrap_err();
        assert_eq!((error.kind, error.message.key.as_str()), (ErrorKind::Input, "setup-unreadable"), "{file:?}");
        assert!(matches!(error.downcast_ref(), Some(SetupError::InvalidConfig { .. })), "{error:?}");
        assert_eq!((home.read_all_files().len(), home.read_file(file.0).as_str()), (1, file.1));
    }
}

#[test]
fn logs_damaged_backups_and_unparsable_settings() {
    let home = TestHome::with_files(&[]);
    fs::write(&home.dirs.data.join("setup.json"), "{").unwrap();
    let log = capture_log(|| drop(home.run_setup().unwrap()));
    assert!(matches!(&log[..], [line] if line.contains("setup.json")), "{log:?}");

    home.write_file(SETTINGS, "{");
    let log = capture_log(|| assert!(!get_setup_status(&home.dirs)[1].hooks));
    assert!(matches!(&log[..], [line] if line.contains("settings.json")), "{log:?}");
}

#[test]
fn a_duplicate_key_or_a_retention_of_another_type_is_refused_by_name() {
    for (text, key) in [
        (r#"{"hooks": {}, "hooks": {}}"#, "hooks"),
        (r#"{"hooks": {"PreCompact": [], "PreCompact": []}}"#, "PreCompact"),
        (r#"{"cleanupPeriodDays": "30"}"#, "cleanupPeriodDays"),
    ] {
        let message = TestHome::with_files(&[(SETTINGS, text)]).run_setup().unwrap_err().message.to_string();
        assert!(message.contains(key), "{message}");
    }
}

#[test]
fn disabled_hooks_are_reported() {
    for file in [(SETTINGS, r#"{"disableAllHooks": true}"#), (CODEX_CONFIG, "[features]\nhooks = false\n")] {
        let notes = TestHome::with_files(&[file]).run_setup().unwrap().notes;
        assert_eq!(notes.iter().filter(|note| note.key == "setup-note-hooks-disabled").count(), 1, "{file:?}");
    }
}

#[test]
fn a_failed_write_restores_the_files_already_written() {
    let home = TestHome::with_files(&EXISTING_FILES);
    home.write_file(".claude/commands", "a file in place of the directory");
    let original_files = home.read_all_files();
    let error = home.run_setup().unwrap_err();
    assert!(matches!(error.downcast_ref(), Some(SetupError::WriteFailed { .. })), "{error:?}");
    assert_eq!(home.read_all_files(), original_files);
    assert!(home.undo_setup().changes.is_empty());
}

#[test]
fn a_read_only_file_is_unchanged_and_its_change_is_shown() {
    let home = TestHome::with_files(&[(SETTINGS, "{}")]);
    let path = home.dirs.home.join(SETTINGS);
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&path, permissions).unwrap();
    let plan = home.run_setup().unwrap();
    assert_eq!((home.read_file(SETTINGS).as_str(), plan.changes.len()), ("{}", 9));
    assert!(
        matches!(&plan.manual_changes[..], [change] if change.path == path && change.diff.contains("SessionStart"))
    );
    assert!(plan.notes.iter().any(|note| note.key == "setup-note-read-only"));
    home.undo_setup();
    assert_eq!(home.read_all_files().len(), 1);
}

#[test]
fn rules_are_added_to_a_codex_override_unless_it_is_blank() {
    const OVERRIDE: &str = ".codex/AGENTS.override.md";
    for (text, expects_rules) in [("Answer briefly.\n", true), (" \n", false)] {
        let home = TestHome::with_files(&[(OVERRIDE, text)]);
        home.run_setup().unwrap();
        assert_eq!(home.read_file(OVERRIDE).contains("## Long runs"), expects_rules);
        assert!(home.read_file(".codex/AGENTS.md").contains("## Long runs"));
        home.undo_setup();
        assert_eq!(home.read_file(OVERRIDE), text);
    }
}

#[test]
fn hooks_move_to_a_config_toml_that_has_the_users_hooks() {
    for config in [
        "# mine\n[[hooks.SessionStart]]\n[[hooks.SessionStart.hooks]]\ntype = \"command\"\ncommand = \"true\"\n\n[tui]\na = 1\n",
        "[hooks]\r\nSessionStart = [{ hooks = [{ type = \"command\", command = \"true\" }] }]\r\n",
        "hooks.Stop = [{ hooks = [{ type = \"command\", command = \"true\" }] }]\nmodel = \"m\"\n",
        "hooks = { Stop = [{ hooks = [{ type = \"command\", command = \"true\" }] }] }\n",
    ] {
        let home = TestHome::with_files(&[]);
        home.run_setup().unwrap();
        home.write_file(CODEX_CONFIG, config);
        home.run_setup().unwrap();
        let text = home.read_file(CODEX_CONFIG);
        assert_eq!(text.matches("longrun' hook").count(), 4, "{text}");
        assert!(!home.dirs.codex.join("hooks.json").exists() && get_setup_status(&home.dirs)[0].hooks);
        assert!(home.run_setup().unwrap().changes.is_empty());

        home.write_file(CODEX_CONFIG, &format!("later = 1\n{text}"));
        home.undo_setup();
        let compact = |text: &str| text.split_whitespace().collect::<String>();
        assert_eq!(compact(&home.read_file(CODEX_CONFIG)), compact(&format!("later = 1\n{config}")));
    }
}

#[test]
fn approvals_in_config_toml_are_not_hooks() {
    let home = TestHome::with_files(&[(CODEX_CONFIG, "[hooks.state.key]\ntrusted_hash = \"x\"\n")]);
    home.run_setup().unwrap();
    assert!(home.read_file(".codex/hooks.json").contains("SessionStart"));
}

#[test]
fn undo_lowers_the_retention_only_if_that_deletes_no_log() {
    for (age_days, expected_days, expected_note) in
        [(10, 30, "setup-note-retention-lowered"), (40, 365, "setup-note-retention-kept")]
    {
        let log = ".claude/projects/shop/s.jsonl";
        let home = TestHome::with_files(&[(SETTINGS, r#"{"cleanupPeriodDays": 30}"#), (log, "")]);
        let modified = std::time::SystemTime::now() - std::time::Duration::from_hours(24 * age_days);
        std::fs::File::options().write(true).open(home.dirs.home.join(log)).unwrap().set_modified(modified).unwrap();
        home.run_setup().unwrap();
        assert!(matches!(&home.undo_setup().notes[..], [note] if note.key == expected_note));
        assert_eq!(home.read_json(SETTINGS), json!({ "cleanupPeriodDays": expected_days }));
    }
}

#[cfg(unix)]
#[test]
fn writes_through_symlinks() {
    let home = TestHome::with_files(&[(".codex/AGENTS.md", "Shared.\n"), (SETTINGS, "{}")]);
    let link = home.dirs.claude.join("CLAUDE.md");
    std::os::unix::fs::symlink("../.codex/AGENTS.md", &link).unwrap();
    home.run_setup().unwrap();
    assert!(link.is_symlink());
    assert_eq!(home.read_file(".codex/AGENTS.md").matches("## Long runs").count(), 1);
    home.undo_setup();
    assert_eq!(home.read_file(".claude/CLAUDE.md"), "Shared.\n");
}
