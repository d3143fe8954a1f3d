//! Compatibility with stored format 1.
//!
//! `stored-1` is a home directory as the first release wrote it, and is never regenerated. `@HOME@` stands for its
//! path. Each project has one run:
//!
//! | Project | Run |
//! |---|---|
//! | `project` | A queue with a reviewer, blocked on a question |
//! | `finished` | Done and signed off, with a committed receipt and a released path |
//! | `worktree` | Capped, with its worktree present |
//! | `rewound` | Rewound, with permits, an open command gate, a restored edit and a draft |
//! | `queued` | A reordered queue with a proposed task and a review issue that the user closed |
//! | `followed` | Handed over to an interactive agent, after one failed proof |
//! | `killed` | Killed in cycle 2, after the agent edited a frozen file |
//! | `external` | Not in the ledger: only the watcher has seen it. The project has a draft of a new goal |

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use longrun_service::Client;
use longrun_service::operations::{OpenProjectDraft, OpenRunDraft};
use longrun_testkit::{Scratch, Value, get_repository_root, json};
use rusqlite::Connection;

use crate::step_project::RUN;

const DATA_DIRECTORY: &str = ".local/share/longrun";
const WORKTREE: &str = ".local/share/longrun-worktrees/3fa14353fb284444";
const PROJECTS: [&str; 8] = ["project", "finished", "worktree", "rewound", "queued", "followed", "killed", "external"];

/// A scratch home that holds a copy of `stored-1`.
struct StoredHome {
    scratch: Scratch,
}

impl StoredHome {
    fn install() -> Self {
        let home = Self { scratch: Scratch::new() };
        home.install_repositories();
        let files: BTreeMap<String, String> = serde_json::from_str(&home.read_fixture("files.json")).unwrap();
        for (path, contents) in files {
            home.scratch.write_file(home.scratch.home.join(path), contents);
        }
        home.open_database("ledger.sqlite").execute_batch(&home.read_fixture("ledger.sql")).unwrap();
        home.install_recall_index();
        let archived_log = std::fs::read(get_fixture_path("archived.jsonl.zst")).unwrap();
        home.scratch.write_file(home.get_data_path("archive/claude/projects/-shop/archived.jsonl.zst"), archived_log);
        home.install_draft("drafts/new-goal.json", &home.scratch.home.join("external"));
        home.install_draft("drafts/edited-goal.json", Path::new(&home.get_run_directory("rewound")));
        home
    }

    /// Imports the commits and refs, and fills each index. The working files are in `files.json`.
    fn install_repositories(&self) {
        for project in PROJECTS {
            let export = get_fixture_path(&format!("repositories/{project}.fast-export"));
            self.scratch.run_bash(&format!(
                "git init -qb main ~/{project}; cd ~/{project}; git fast-import --quiet <{export:?}; git reset -q"
            ));
        }
        self.scratch.run_bash(&format!(
            "git -C ~/worktree worktree add -q --no-checkout ~/{WORKTREE} longrun/worktree; git -C ~/{WORKTREE} reset -q"
        ));
    }

    /// The index is stored as a database file and not as SQL, because its page layout matters to `index --rebuild`.
    fn install_recall_index(&self) {
        let index = std::fs::read(get_fixture_path("recall-index.db")).unwrap();
        self.scratch.write_file(self.get_data_path("recall/index.db"), index);
        let sql = "UPDATE logs SET path = replace(path, '@HOME@', ?)";
        self.open_database("recall/index.db").execute(sql, [self.scratch.home.to_str().unwrap()]).unwrap();
    }

    /// A draft's file name is a hash of `owner_directory`, so it differs in each scratch home.
    fn install_draft(&self, fixture_name: &str, owner_directory: &Path) {
        let hash = blake3::hash(owner_directory.as_os_str().as_encoded_bytes()).to_hex();
        let path = self.get_data_path(&format!("drafts/{}.json", &hash[..32]));
        self.scratch.write_file(path, self.read_fixture(fixture_name));
    }

    fn read_fixture(&self, name: &str) -> String {
        self.scratch.read_file(get_fixture_path(name)).replace("@HOME@", self.scratch.home.to_str().unwrap())
    }

    fn get_data_path(&self, name: &str) -> PathBuf {
        self.scratch.home.join(DATA_DIRECTORY).join(name)
    }

    fn open_database(&self, name: &str) -> Connection {
        Connection::open(self.get_data_path(name)).unwrap()
    }

    fn get_run_directory(&self, project: &str) -> String {
        format!("{}/{project}/longrun/{project}", self.scratch.home.display())
    }

    /// Runs `longrun` with `args`, which must succeed and print each of `expected_texts`.
    #[track_caller]
    fn assert_prints(&self, args: &[&str], expected_texts: &[&str]) {
        let mut output = self.scratch.run_longrun(args).assert_exit_code(0);
        for text in expected_texts {
            output = output.assert_output_contains(text);
        }
    }

    #[track_caller]
    fn assert_status(&self, run: &str, state: &str, cycle_count: u32) {
        let status = self.scratch.run_longrun_json(&["status", run]);
        assert_eq!((&status["state"], &status["cycles"]), (&json!(state), &json!(cycle_count)), "{status}");
    }

    /// Runs `longrun … --json`, and returns `field` of each element of the array that it prints.
    fn list_field(&self, args: &[&str], field: &str) -> Value {
        self.scratch.run_longrun_json(args).as_array().unwrap().iter().map(|element| element[field].clone()).collect()
    }
}

fn get_fixture_path(name: &str) -> PathBuf {
    get_repository_root().join("tests/runs/stored-1").join(name)
}

/// Asserts that `actual` has every field of `expected`, at any depth. It may have more.
fn assert_has_fields(actual: &Value, expected: &Value, path: &str) {
    match expected {
        Value::Object(fields) => {
            fields.iter().for_each(|(name, field)| assert_has_fields(&actual[name], field, &format!("{path}/{name}")));
        }
        Value::Array(elements) => {
            for (index, element) in elements.iter().enumerate() {
                assert_has_fields(&actual[index], element, &format!("{path}/{index}"));
            }
        }
        _ => assert_eq!(actual, expected, "{path}"),
    }
}

#[test]
fn the_help_does_not_migrate() {
    let home = StoredHome::install();
    home.assert_prints(&["--help"], &["Usage"]);
    let format = home.open_database("ledger.sqlite").pragma_query_value(None, "user_version", |row| row.get(0));
    assert_eq!(format, Ok(1));
}

#[test]
fn drafts_load_with_every_field() {
    let home = StoredHome::install();
    let client = Client::new(longrun_host::Dirs::from_home(&home.scratch.home));
    let new_goal = client.call(OpenProjectDraft { project: home.scratch.home.join("external"), lang: None });
    let edited_goal = client.call(OpenRunDraft { run_directory: home.get_run_directory("rewound").into() });
    for (draft, name) in [(new_goal, "drafts/new-goal.json"), (edited_goal, "drafts/edited-goal.json")] {
        assert_has_fields(&json!(draft.unwrap()), &serde_json::from_str(&home.read_fixture(name)).unwrap(), name);
    }
}

#[test]
fn snapshots_move_out_of_every_repository_and_survive_garbage_collection() {
    let home = StoredHome::install();
    let count_refs = format!("for p in {}; do git -C ~/$p for-each-ref refs/longrun; done | wc -l", PROJECTS.join(" "));
    assert_ne!(home.scratch.run_bash(&count_refs).trim(), "0");
    home.assert_prints(&["status", RUN], &["Needs you"]);
    assert_eq!(home.scratch.run_bash(&count_refs).trim(), "0");
    home.scratch.run_bash("git reflog expire --expire=now --all; git gc -q --prune=now");
    home.assert_prints(&["history", RUN, "1"], &["src/step1"]);
    home.assert_prints(&["holdout", RUN], &["sh top.sh"]);
}

#[test]
fn a_blocked_run_loads_with_its_history_and_resumes_to_done() {
    let home = StoredHome::install();
    home.assert_prints(&["status", RUN], &["Needs you", "The run is waiting for your answer."]);
    home.assert_prints(&["report", RUN], &["were reverted (tests/climb.sh)", "The ladder holds", "It creaks"]);
    home.assert_prints(&["history", RUN, "1"], &["src/step1"]);
    home.assert_prints(&["task", "list", RUN], &["done", "001-step", "002-step"]);
    home.assert_prints(&["holdout", RUN], &["sh top.sh"]);
    home.assert_prints(&["alerts"], &["Edits to frozen files were reverted"]);
    home.assert_prints(&["gates"], &["Left or right?"]);
    home.assert_prints(&["settings"], &["agent-tasks         7"]);

    home.assert_prints(&["approve", "1"], &["approved"]);
    home.assert_prints(&["run", RUN], &["Mind the top", "Proved"]);
    home.assert_status(RUN, "done", 3);
    home.assert_prints(&["verify", RUN], &["Held-out checks passed: 1"]);
}

#[test]
fn settings_channels_gates_and_the_lineup_are_preserved() {
    let home = StoredHome::install();
    home.assert_prints(&["settings"], &["gate-hold           3m"]);
    home.assert_prints(&["alerts", "settings"], &["notifications: off", "/external"]);
    home.assert_prints(&["channel", "list"], &[">>~/alerts"]);
    let first_entry = format!("1. {}", home.get_run_directory("rewound"));
    let second_entry = format!("2. {}", home.get_run_directory("worktree"));
    home.assert_prints(&["lineup", "list"], &[&first_entry, &second_entry]);
    assert_eq!(home.list_field(&["gates"], "id"), json!([1, 3, 7, 8, 9, 10]));
    assert_eq!(home.list_field(&["gates"], "kind"), json!(["question", "cap", "cap", "command", "task", "cap"]));
    home.assert_prints(&["gates"], &["git push --tags", "It publishes the branch."]);
}

#[test]
fn the_finished_items_of_an_external_run_are_preserved() {
    let home = StoredHome::install();
    let run = home.get_run_directory("external");
    home.scratch.write_file(format!("{run}/state.md"), "# State\n\nWorking on it.\n\n- [ ] Lay the base\n");
    let alerts = home.scratch.run_longrun_json(&["watch", "--once"]);
    let is_reopened = |alert: &Value| alert["run"] == run && alert["kind"] == "reopened";
    assert!(alerts.as_array().unwrap().iter().any(is_reopened), "{alerts}");
}

#[test]
fn a_done_run_stays_done_and_verifies() {
    let home = StoredHome::install();
    let run = home.get_run_directory("finished");
    home.assert_prints(&["run", &run], &[": Done"]);
    home.assert_status(&run, "done", 2);
    home.assert_prints(&["report", &run], &["evenly spaced (confirmed by you)", "One up.", "in C1: 0 → 1"]);
    home.assert_prints(&["seal", &run], &["may change them:\n  tests/notes.txt"]);
    assert_eq!(home.scratch.run_longrun_json(&["seal", &run])["seal"], "c8c0341bfd219d5d");
    let preview = home.scratch.run_longrun_json(&["preview", &run]);
    assert_eq!((&preview["rehearsed"], &preview["permissions_confirmed"]), (&json!(true), &json!(true)));
    home.assert_prints(&["verify", &run], &["Held-out checks passed: 1", "The proof passed."]);
}

#[test]
fn a_receipt_verifies_in_another_clone_with_no_ledger() {
    let home = StoredHome::install();
    let clone = Scratch::new();
    clone.run_git(&["pull", "--quiet", home.scratch.home.join("finished").to_str().unwrap(), "main"]);
    let verify = || clone.run_longrun(&["verify", "longrun/finished"]);
    verify().assert_exit_code(0).assert_output_contains("The proof passed.");

    clone.write_file("tests/climb.sh", "echo 1..2; echo ok 1; echo ok 2\n");
    verify().assert_exit_code(1).assert_output_contains("tests/climb.sh");
}

#[test]
fn a_worktree_run_resumes_in_its_worktree() {
    let home = StoredHome::install();
    let run = home.get_run_directory("worktree");
    home.assert_status(&run, "capped", 1);
    home.assert_prints(&["approve", "3"], &["approved"]);
    home.assert_prints(&["run", &run], &["Proved"]);
    home.assert_status(&run, "done", 2);
    let list_files = |branch| home.scratch.run_bash(&format!("git -C ~/worktree ls-tree --name-only {branch}:src"));
    assert_eq!(list_files("longrun/worktree"), "base\nstep1\nstep2\n");
    assert_eq!(list_files("main"), "base\n");
    assert!(!home.scratch.home.join(WORKTREE).exists());
}

#[test]
fn a_rewind_can_be_undone_and_a_reverted_edit_restored() {
    let home = StoredHome::install();
    let run = home.get_run_directory("rewound");
    home.assert_prints(&["restore", &run, "--list"], &["reverted  tests/climb.sh", "restored  tests/notes.txt"]);
    home.assert_prints(&["rewind", &run, "--undo"], &["src/step2"]);
    assert!(home.scratch.home.join("rewound/src/step2").exists());
    home.assert_prints(&["restore", &run, "tests/extra.txt"], &["restored"]);
    assert_eq!(home.scratch.read_file("../rewound/tests/extra.txt"), "extra\n");
}

#[test]
fn a_rewound_run_resumes_from_the_rewound_files() {
    let home = StoredHome::install();
    let run = home.get_run_directory("rewound");
    home.assert_status(&run, "stopped", 2);
    home.assert_prints(&["deny", "8"], &["denied"]);
    home.assert_prints(&["run", &run], &["Proved"]);
    home.assert_status(&run, "done", 4);
}

#[test]
fn a_queue_keeps_its_order_and_reviews_and_resumes_to_done() {
    let home = StoredHome::install();
    let run = home.get_run_directory("queued");
    let list_tasks = |field| home.list_field(&["task", "list", &run], field);
    assert_eq!(list_tasks("id"), json!(["003-step", "001-step", "002-step", "004-paint", "005-step"]));
    assert_eq!(list_tasks("status"), json!(["doing", "open", "open", "proposed", "open"]));
    home.assert_prints(
        &["review", &run],
        &["Review 3, cycle 3", "K1 (supported in review 1)", "I1 (closed): No handrail"],
    );

    home.assert_prints(&["deny", "9"], &["denied"]);
    home.assert_prints(&["run", &run, "--max-cycles", "20", "--no-wait"], &["Proved"]);
    home.assert_status(&run, "done", 6);
    assert_eq!(list_tasks("status"), json!(["done", "done", "done", "done"]));
    home.assert_prints(&["review", &run], &["K1 (supported in review 1", "refuted in", "I1 (closed)"]);
}

#[test]
fn a_handed_over_run_is_proved_against_its_stored_seal() {
    let home = StoredHome::install();
    let run = home.get_run_directory("followed");
    home.scratch.write_file("../followed/tests/climb.sh", "echo 1..1; echo ok 1\n");
    home.scratch.run_longrun(&["follow", &run, "--now"]).assert_exit_code(1).assert_output_contains("tests/climb.sh");
    home.scratch.write_file("../followed/src/step1", "");
    home.scratch.run_longrun(&["follow", &run, "--now"]).assert_exit_code(0);
    home.assert_status(&run, "done", 0);
}

#[test]
fn a_run_killed_in_mid_cycle_reverts_the_agents_edit_and_resumes_to_done() {
    let home = StoredHome::install();
    let run = home.get_run_directory("killed");
    home.assert_status(&run, "interrupted", 1);
    home.assert_prints(&["run", &run], &["Reverted", "tests/climb.sh", "Keep the steps level", "Proved"]);
    home.assert_status(&run, "done", 3);
    // The agent created `tasks/`, so its files are notes and the run is no queue.
    assert_eq!(home.list_field(&["task", "list", &run], "id"), json!([]));
}

#[test]
fn recall_finds_deleted_and_archived_logs() {
    let home = StoredHome::install();
    let assert_recalled = || {
        home.assert_prints(&["recall", "heron"], &["The heron survives its log", "deleted.jsonl:1"]);
        home.assert_prints(&["recall", "egret"], &["The egret is in the archive"]);
        home.assert_prints(&["recall", "ibis"], &["The ibis is still here"]);
        assert_eq!(home.scratch.run_longrun_json(&["recall", "bittern"]), json!([]));
    };
    assert_recalled();
    home.scratch.run_longrun(&["index", "--rebuild"]).assert_exit_code(0);
    assert_recalled();
}

#[test]
fn an_archived_log_is_measured_and_restored() {
    let home = StoredHome::install();
    let archive_path = home.get_data_path("archive/claude/projects/-shop/archived.jsonl.zst");
    assert_eq!(home.scratch.run_longrun_json(&["measure", archive_path.to_str().unwrap()])["total"]["cache_read"], 200);
    home.scratch.run_longrun(&["archive", "--restore", "archived"]).assert_exit_code(0);
    let log = home.scratch.read_file("../.claude/projects/-shop/archived.jsonl");
    assert_eq!(log.len(), 576);
    assert!(log.contains("The egret is in the archive"));
}

#[test]
fn a_newer_ledger_is_refused_and_left_unchanged() {
    let home = StoredHome::install();
    let ledger = home.open_database("ledger.sqlite");
    ledger.pragma_update(None, "user_version", 1000).unwrap();
    home.scratch.run_longrun(&["run", RUN]).assert_exit_code(64).assert_output_contains("newer");
    assert_eq!(ledger.pragma_query_value(None, "user_version", |row| row.get(0)), Ok(1000));
}
