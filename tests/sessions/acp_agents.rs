//! Measures, searches and archives the logs of Gemini CLI, OpenCode and Copilot CLI.
//!
//! The real agents wrote `acp_samples/`, each for one prompt that starts a sub-agent. Strings of over 700
//! characters are shortened. The mock model reported 600 uncached, 400 cached and 50 output tokens for every call.

use std::fs;
use std::path::{Path, PathBuf};

use longrun_host::Dirs;
use longrun_model::AgentId;
use longrun_sessions::read_session_usage;
use longrun_testkit::{Scratch, Value, get_repository_root, json};
use rusqlite::Connection;

use crate::{build_usage, get_total_usage, measure_total, search_snippets};

const AGENTS: [AgentId; 3] = [AgentId::Gemini, AgentId::Opencode, AgentId::Copilot];
const ARCHIVE_ALL: [&str; 4] = ["archive", "--days", "0", "--apply"];

fn list_files(directory: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = paths.flat_map(|path| if path.is_dir() { list_files(&path) } else { vec![path] }).collect();
    files.sort();
    files
}

fn get_root(scratch: &Scratch, agent: AgentId) -> PathBuf {
    let dirs = Dirs::from_home(&scratch.home);
    match agent {
        AgentId::Gemini => dirs.gemini,
        AgentId::Opencode => dirs.opencode,
        _ => dirs.copilot,
    }
}

fn open_database(scratch: &Scratch) -> Connection {
    Connection::open(get_root(scratch, AgentId::Opencode).join("opencode.db")).unwrap()
}

fn create_home(agent: AgentId) -> Scratch {
    let scratch = Scratch::new();
    let samples = get_repository_root().join("tests/sessions/acp_samples").join(agent.as_str());
    let root = get_root(&scratch, agent);
    fs::create_dir_all(&root).unwrap();
    for file in list_files(&samples) {
        if agent == AgentId::Opencode {
            let sql = format!("PRAGMA journal_mode = WAL; PRAGMA foreign_keys = OFF; {}", scratch.read_file(file));
            open_database(&scratch).execute_batch(&sql).unwrap();
        } else {
            scratch.write_file(root.join(file.strip_prefix(&samples).unwrap()), fs::read(&file).unwrap());
        }
    }
    scratch
}

/// Returns every row of OpenCode's database, or every file of another agent, in sorted order.
fn dump_state(scratch: &Scratch, agent: AgentId) -> Vec<String> {
    if agent != AgentId::Opencode {
        let files = list_files(&get_root(scratch, agent)).into_iter();
        return files.map(|file| format!("{} {}", file.display(), scratch.read_file(&file))).collect();
    }
    let database = open_database(scratch);
    let query_rows = |sql: &str| -> Vec<Vec<rusqlite::types::Value>> {
        let mut statement = database.prepare(sql).unwrap();
        let column_count = statement.column_count();
        let rows = statement.query_map([], |row| (0..column_count).map(|index| row.get(index)).collect());
        rows.unwrap().map(Result::unwrap).collect()
    };
    let mut rows = Vec::new();
    for table in query_rows("SELECT name FROM sqlite_master WHERE type = 'table'") {
        let rusqlite::types::Value::Text(name) = &table[0] else { panic!("{table:?} is not a table name") };
        rows.extend(query_rows(&format!("SELECT * FROM \"{name}\"")).iter().map(|row| format!("{name} {row:?}")));
    }
    rows.sort();
    rows
}

/// OpenCode and Copilot CLI also compacted once. OpenCode does not record the call that titles a session.
fn build_expected_usage(agent: AgentId) -> Value {
    let compaction_count = u64::from(agent != AgentId::Gemini);
    let call_count = if agent == AgentId::Gemini { 6 } else { 5 };
    build_usage(call_count, [600, 400, 0, 50].map(|token_count| token_count * call_count), compaction_count)
}

fn get_main_session(scratch: &Scratch) -> Value {
    let measured = scratch.run_longrun_json(&["measure"]);
    measured["sessions"].as_array().unwrap().iter().find(|session| session["turns"] != 0).unwrap().clone()
}

#[test]
fn real_logs_are_measured_with_their_subagents_and_searched() {
    for agent in AGENTS {
        let scratch = create_home(agent);
        let measured = scratch.run_longrun_json(&["measure"]);
        assert_eq!(get_total_usage(&measured), build_expected_usage(agent), "{agent}");
        assert_eq!([&measured["lower_bound"], &measured["unreadable_lines"]], [&json!(false), &json!(0)], "{agent}");
        let session = get_main_session(&scratch);
        assert_eq!([&session["agent"], &session["project"]], [agent.as_str(), "/home/dev/project"]);
        assert_eq!([&session["usage"], &session["turns"]], [&build_expected_usage(agent), &json!(1)], "{agent}");
        assert!(session["tool_output_bytes"].as_u64().unwrap() > 0, "{agent}");
        assert_eq!(measured["total"]["usd"].is_null(), agent == AgentId::Opencode, "only its model is unknown");

        let calls = read_session_usage(agent, &get_root(&scratch, agent), session["id"].as_str().unwrap());
        let own_call_count = [2, 3, 5][AGENTS.iter().position(|candidate| *candidate == agent).unwrap()];
        assert_eq!(calls.unwrap().unwrap().len(), own_call_count, "{agent}");
        assert_eq!(read_session_usage(agent, &get_root(&scratch, agent), "absent").unwrap(), None);

        for (role, expected) in [
            ("user", "Fix the importer for quetzal rows"),
            ("assistant", "The importer now handles quetzal rows."),
            ("tool", "echo quetzal-output"),
        ] {
            let arguments = ["quetzal", "--role", role, "--agent", agent.as_str(), "--project", "project"];
            assert_eq!(search_snippets(&scratch, &arguments), [expected], "{agent}");
        }
        assert_eq!(search_snippets(&scratch, &["quetzal", "--agent", "codex"]), [""; 0]);
        assert_eq!(search_snippets(&scratch, &["Workspace Directories"]), [""; 0], "{agent} has injected context");
        assert_eq!(scratch.run_longrun_json(&["index"])["logs_read"], 0, "{agent}");
    }
}

#[test]
fn archived_sessions_stay_measurable_and_searchable_and_are_restored_unchanged() {
    for agent in AGENTS {
        let scratch = create_home(agent);
        let initial_state = dump_state(&scratch, agent);
        // The second round archives over an existing archive.
        for _ in 0..2 {
            let report = scratch.run_longrun_json(&ARCHIVE_ALL);
            assert_eq!([&report["problems"], &report["due"], &report["spared"]], [&json!([]); 3], "{agent}");
            assert!(!dump_state(&scratch, agent).concat().contains("quetzal"), "{agent}");
            assert_eq!(measure_total(&scratch), build_expected_usage(agent), "{agent}");
            assert_eq!(search_snippets(&scratch, &["quetzal", "--project", "project"]).len(), 3, "{agent}");

            // Gemini CLI also leaves an empty session at each start.
            for session in report["archived"].as_array().unwrap() {
                let restored = scratch.run_longrun_json(&["archive", "--restore", session["id"].as_str().unwrap()]);
                assert_eq!(restored["problems"], json!([]), "{agent}");
            }
            assert_eq!(dump_state(&scratch, agent), initial_state, "{agent}");
            assert_eq!(measure_total(&scratch), build_expected_usage(agent), "{agent}");
            assert_eq!(search_snippets(&scratch, &["quetzal"]).len(), 3, "{agent}");
        }
    }
}

#[test]
fn opencode_rows_of_any_type_are_restored_and_an_unknown_dependent_row_prevents_the_deletion() {
    let scratch = create_home(AgentId::Opencode);
    let execute = |sql: &str| open_database(&scratch).execute_batch(sql).unwrap();
    execute(
        "CREATE TABLE extra (session_id, data, amount);
         INSERT INTO extra SELECT id, value, 0.1 + 0.2 FROM session, (SELECT x'00ff' AS value
             UNION ALL SELECT '{' || char(10) || '}'
             UNION ALL SELECT 1e300 UNION ALL SELECT 2.0 UNION ALL SELECT -9223372036854775807);
         CREATE TABLE reaction (message_id REFERENCES message ON DELETE CASCADE);
         INSERT INTO reaction SELECT id FROM message;",
    );
    let initial_state = dump_state(&scratch, AgentId::Opencode);
    let output = scratch.run_longrun(&ARCHIVE_ALL);
    assert!(output.stderr.contains("could not be changed"), "{}", output.stderr);
    assert_eq!(dump_state(&scratch, AgentId::Opencode), initial_state);

    execute("DELETE FROM reaction");
    let initial_state = dump_state(&scratch, AgentId::Opencode);
    let report = scratch.run_longrun_json(&ARCHIVE_ALL);
    assert_eq!(report["newly_archived"], 1);
    scratch.run_longrun_json(&["archive", "--restore", report["archived"][0]["file"].as_str().unwrap()]);
    assert_eq!(dump_state(&scratch, AgentId::Opencode), initial_state);
}

#[test]
fn an_opencode_fork_counts_once_a_changed_session_is_indexed_again_and_a_damaged_database_is_reported() {
    let scratch = create_home(AgentId::Opencode);
    assert_eq!(search_snippets(&scratch, &["quetzal"]).len(), 3);
    let sql = "
        INSERT INTO session (id, project_id, slug, directory, title, version, time_created, time_updated)
            SELECT 'ses_fork', project_id, slug, directory, title, version, time_updated + 9000, time_updated + 9000
            FROM session WHERE parent_id IS NULL;
        INSERT INTO message SELECT id || 'f', 'ses_fork', time_created, time_updated, data FROM message
            WHERE session_id = (SELECT parent_id FROM session WHERE parent_id IS NOT NULL);
        INSERT INTO part SELECT id || 'f', message_id || 'f', 'ses_fork', time_created, time_updated, data FROM part
            WHERE message_id || 'f' IN (SELECT id FROM message);
        UPDATE part SET data = replace(data, 'handles quetzal', 'handles ocelot');
        UPDATE message SET time_updated = time_updated + 60000;";
    open_database(&scratch).execute_batch(sql).unwrap();
    assert_eq!(measure_total(&scratch), build_expected_usage(AgentId::Opencode));
    assert_eq!(search_snippets(&scratch, &["ocelot"]), ["The importer now handles ocelot rows."]);
    assert_eq!(search_snippets(&scratch, &["quetzal"]).len(), 2);

    scratch.write_file(get_root(&scratch, AgentId::Opencode).join("opencode.db"), "not a database".repeat(99));
    let measured = scratch.run_longrun_json(&["measure"]);
    assert_eq!(
        [&measured["problems"][0]["key"], &measured["lower_bound"]],
        [&json!("sessions-unreadable"), &json!(true)]
    );
}
