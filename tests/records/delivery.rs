//! `diff`, `apply`, feedback and secrets.

use std::process::Stdio;

use longrun_testkit::{CommandOutput, wait_until};

use crate::{CounterProject, GOAL};

const FINISH: &str = "echo 3 >count";
const REVIEW: [&str; 2] = ["--on-done", "review"];
const APPLY: [&str; 2] = ["--on-done", "apply"];
/// Edits the second of the five lines of `list`.
const EDIT_LIST: &str = "echo 3 >count; sed -i s/b/B/ list";

impl CounterProject {
    /// Commits the file `list`, and then whatever `script` creates.
    fn with_files(script: &str) -> Self {
        let counter = Self::new_uncommitted("");
        counter.scratch.run_bash(&format!("printf 'a\\nb\\nc\\nd\\ne\\n' >list; {script}"));
        counter.scratch.commit_all();
        counter.with_goal(GOAL)
    }

    fn run_command(&self, subcommand: &str, args: &[&str]) -> CommandOutput {
        self.scratch.run_longrun(&[&[subcommand, &self.run], args].concat())
    }

    /// Returns the lines of the output of `script`, joined by spaces.
    fn read_output(&self, script: &str) -> String {
        self.scratch.run_bash(script).lines().collect::<Vec<_>>().join(" ")
    }

    /// Describes `HEAD`, the index and every file outside the run directory.
    fn capture_checkout(&self) -> String {
        let files = "find . -path ./.git -prune -o -path ./longrun -prune -o -type f -exec cksum {} + | sort";
        self.scratch.run_bash(&format!("git rev-parse HEAD; git ls-files --stage; {files}"))
    }
}

#[test]
fn a_reviewed_run_is_applied_as_one_signed_commit_and_undone() {
    let counter = CounterProject::with_files("echo old >removed");
    let scratch = &counter.scratch;
    scratch.run_bash(
        "ssh-keygen -qt ed25519 -N '' -f ~/key; git config gpg.format ssh; git config user.signingKey ~/key
         git config commit.gpgSign true; sed -i s/d/staged/ list; git add list; echo private >notes.txt",
    );
    let agent = format!("{EDIT_LIST}; rm removed; echo 'if true; then :; fi' >new.sh; chmod +x new.sh");
    counter.run_agent(&agent, &REVIEW).assert_exit_code(0).assert_output_contains("ready for you to review");
    scratch.run_bash("sed -i s/c/unstaged/ list");
    let before = counter.capture_checkout();

    let statistics =
        " count   | +1 -1\n list    | +1 -1\n new.sh  | +1 -0\n removed | +0 -1\n 4 files changed, +3 -3\n";
    assert_eq!(counter.run_command("diff", &["--stat"]).stdout, statistics);
    assert_eq!(counter.run_subcommand("diff", &["list"])["files"][0]["path"], "list");
    scratch.write_file("../patch", counter.run_command("diff", &["count", "new.sh"]).stdout);
    scratch.run_git(&["apply", "--check", "../patch"]);
    counter.run_command("diff", &["--color", "always"]).assert_output_contains("\x1b[35mif\x1b[0m");

    let get_next_step = || counter.run_subcommand("report", &[])["next"]["advice"]["key"].clone();
    assert_eq!(counter.run_subcommand("apply", &[])["status"], "applied");
    assert_eq!(get_next_step(), "report-next-applied");
    assert_eq!(counter.read_output("git log -2 --format=%s/%an"), "Add the notes of count/dev Count/dev");
    assert_eq!(counter.read_output("git show --format= --name-only HEAD~"), "count list new.sh removed");
    assert_eq!(counter.read_output("git cat-file commit HEAD~ | grep -c ^gpgsig; test -x new.sh"), "1");
    assert_eq!(
        counter.read_output("git show HEAD:list :list; cat list"),
        "a B c d e a B c staged e a B unstaged staged e"
    );
    assert_eq!(counter.get_git_status(), "MM list\n?? notes.txt");
    counter.run_command("verify", &[]).assert_exit_code(0);
    counter.run_command("apply", &[]).assert_exit_code(0).assert_output_contains("no changes left to apply");

    counter.run_command("apply", &["--undo"]).assert_exit_code(0);
    assert_eq!(counter.capture_checkout(), before);
    assert_eq!(get_next_step(), "report-next-read");
    counter.run_command("apply", &[]).assert_exit_code(0);
    scratch.run_bash("git commit -qm Mine");
    counter.run_command("apply", &["--undo"]).assert_exit_code(4).assert_output_contains("git revert");
}

#[test]
fn work_stays_on_its_branch_while_the_checkout_cannot_take_it() {
    let counter = CounterProject::with_files("");
    let scratch = &counter.scratch;
    counter.run_agent(&format!("{EDIT_LIST}; mkdir docs; echo agent >docs/new"), &REVIEW).assert_exit_code(0);
    for (set_up, expected, clean_up) in [
        ("sed -i s/b/mine/ list", "untracked files: list", "git checkout list"),
        ("sed -i s/b/mine/ list; git add list; sed -i s/mine/b/ list", "untracked files: list", "git reset -q"),
        ("mkdir docs; echo mine >docs/new; echo new >.git/info/exclude", "files: docs/new", "rm -r docs"),
        ("ln -s ~ docs", "untracked files: docs", "rm docs"),
        ("git checkout -qb other", "started on the branch main", "git checkout -q main"),
        (
            "GIT_SEQUENCE_EDITOR='sed -i s/pick/edit/' git rebase -qi --root",
            "is in progress in your checkout",
            "git rebase --abort",
        ),
        ("git config commit.gpgSign true; git config gpg.program false", "sign", "git config commit.gpgSign false"),
        // The files are written before the ref is locked, so this one needs a rollback.
        ("touch .git/refs/heads/main.lock", "main.lock", "rm .git/refs/heads/main.lock"),
    ] {
        scratch.run_bash(set_up);
        let before = counter.capture_checkout();
        counter.run_command("apply", &[]).assert_exit_code(4).assert_output_contains(expected);
        assert_eq!(counter.capture_checkout(), before, "{set_up}");
        assert_eq!(counter.read_output("git show longrun/count:count"), "3");
        scratch.run_bash(clean_up);
    }
    counter.run_command("apply", &[]).assert_exit_code(0);
    assert_eq!(counter.read_output("cat count docs/new; git branch --list 'longrun/*'"), "3 agent");
}

#[test]
fn uncommitted_inputs_of_the_proof_are_named_and_can_be_included() {
    let counter = CounterProject::with_files("");
    counter
        .scratch
        .run_bash("echo true >tests/new.sh; sed -i s/b/bee/ list; echo private >notes.txt; echo A=1 >tests/.env");
    let output = counter.run_agent(EDIT_LIST, &APPLY).assert_exit_code(4);
    output.assert_output_contains("untracked files: list").assert_output_contains("branch longrun/count");
    assert_eq!(counter.read_count(), "0");
    counter.run_command("apply", &["--include-uncommitted"]).assert_exit_code(0);
    assert_eq!(counter.read_output("git show --format= --name-only HEAD~2"), "list tests/new.sh");
    assert_eq!(counter.read_output("git show HEAD~2:list HEAD:list"), "a bee c d e a Bee c d e");
    assert_eq!(counter.get_git_status(), "?? notes.txt\n?? tests/.env");
}

#[test]
fn a_moved_branch_is_rebased_and_proved_and_a_conflict_is_a_cycle() {
    let counter = CounterProject::with_files("");
    let scratch = &counter.scratch;
    // The second cycle leaves the markers, so a third is needed.
    let agent = format!(
        "cat >~/prompt-$LONGRUN_CYCLE; case $LONGRUN_CYCLE in 1) {EDIT_LIST};; 2) cp list ~/conflict;; \
         *) printf 'both\\n' >list;; esac"
    );
    counter.run_agent(&agent, &REVIEW).assert_exit_code(0);
    scratch.run_bash("sed -i s/b/mine/ list; echo 'touch ~/new-test-ran' >>tests/sane.sh; git commit -qam Mine");
    counter.run_command("apply", &[]).assert_exit_code(0).assert_output_contains("Proof: the final checks");
    assert!(scratch.read_file("../prompt-2").contains("conflicts in: list"));
    assert!(scratch.read_file("../conflict").contains("<<<<<<< this run\nB\n"));
    assert!(scratch.home.join("new-test-ran").exists());
    assert_eq!(counter.run_subcommand("status", &[])["cycles"], 3);
    assert_eq!(counter.read_output("git log --format=%s; cat list"), "Add the notes of count Count Mine Work both");
    assert_eq!(counter.read_output("git show --format= --name-only HEAD~; git status --short"), "count list");
    assert_eq!(counter.run_subcommand("diff", &[])["files"].as_array().unwrap().len(), 2);
}

#[test]
fn a_commit_that_breaks_the_result_prevents_the_apply() {
    let counter = CounterProject::with_files("");
    counter.run_agent(FINISH, &["--on-done", "review", "--max-cycles", "1"]).assert_exit_code(0);
    counter.scratch.run_bash("echo 'test $(cat count) != 3' >tests/sane.sh; git commit -qam Mine");
    counter.run_command("apply", &[]).assert_exit_code(1);
    counter.run_command("apply", &[]).assert_exit_code(64).assert_output_contains("--unproved");
    assert_eq!(counter.read_count(), "0");
    counter.run_command("apply", &["--unproved"]).assert_exit_code(0);
    assert_eq!(counter.read_output("git log -1 --format=%s HEAD~; cat count"), "Not proved: Count 3");
}

#[test]
fn filters_and_line_endings_apply_to_the_commit() {
    let counter = CounterProject::with_files(
        "git config filter.rot.clean 'tr a-z n-za-m'; git config filter.rot.smudge 'tr a-z n-za-m'
         printf '*.rot filter=rot\\n*.txt text eol=crlf\\n' >.gitattributes; echo abc >a.rot; printf 'a\\r\\n' >a.txt",
    );
    let agent = format!("{FINISH}; echo def >>a.rot; echo ghi >b.rot; printf 'b\\r\\n' >>a.txt");
    counter.run_agent(&agent, &APPLY).assert_exit_code(0);
    let committed = "for name in a.rot b.rot a.txt; do git cat-file blob HEAD:$name; done";
    assert_eq!(counter.scratch.run_bash(committed), "nop\nqrs\ntuv\na\nb\n");
    assert_eq!(counter.scratch.run_bash("cat a.rot a.txt; git status --short"), "abc\ndef\na\r\nb\r\n");
}

#[test]
fn an_unborn_branch_receives_only_the_new_files() {
    let counter = CounterProject::new_uncommitted("app").with_goal(GOAL);
    let output = counter.run_agent(&format!("{FINISH}; echo new >new"), &APPLY).assert_exit_code(0);
    output.assert_output_contains("--include-uncommitted");
    assert_eq!(counter.read_output("git ls-tree -r --name-only HEAD~; cat app/count"), "app/new 3");
    counter.run_command("apply", &["--undo"]).assert_exit_code(0);
    assert_eq!(counter.read_output("git branch; git ls-files; cat app/count; test ! -e app/new"), "0");
}

#[cfg(target_os = "linux")]
#[test]
fn a_killed_apply_is_completed_by_its_watchdog_or_by_the_next_apply() {
    const APPLIED: &str = "Add the notes of count Count Work";
    const KILL_WATCHDOG: &str =
        r#"for pid in $(cat /proc/$PPID/task/*/children); do [ $pid = $$ ] || kill -9 $pid; done"#;
    let counter = CounterProject::with_files("");
    counter.run_agent(EDIT_LIST, &REVIEW).assert_exit_code(0);
    // A wrapper of git runs `script` once, at the command that contains `arguments`.
    for (arguments, script, has_watchdog) in [
        ("ls-files -z -v", "[ $(cat count) = 3 ] || exec $git \"$@\"".to_owned(), true),
        ("longrun: deliver", "true".to_owned(), true),
        ("longrun: deliver", KILL_WATCHDOG.to_owned(), false),
        ("longrun: deliver", format!("{KILL_WATCHDOG}; $git \"$@\""), false),
    ] {
        let wrapper = format!(
            "#!/bin/sh\nPATH=${{PATH#*:}} git=git\ncase \"$*\" in *'{arguments}'*) {script}; rm \"$0\"; kill -9 $PPID; exit 1;; \
             esac\nexec $git \"$@\"\n"
        );
        counter.scratch.write_file("../wrapper", wrapper);
        counter.scratch.run_bash("install -D ~/wrapper ~/bin/git");
        let path = format!("{}/bin:{}", counter.scratch.home.display(), std::env::var("PATH").unwrap());
        let mut command = counter.scratch.build_longrun_command();
        CommandOutput::capture(command.args(["apply", &counter.run]).env("PATH", path)).assert_exit_code(-1);
        if has_watchdog {
            wait_until("the watchdog", || (counter.read_output("git log --format=%s") == APPLIED).then_some(()));
        }
        counter.run_command("apply", &[]).assert_exit_code(0);
        assert_eq!(counter.read_output("git log --format=%s; git status --short"), APPLIED);
        counter.run_command("apply", &["--undo"]).assert_exit_code(0);
        assert_eq!(counter.read_output("git log --format=%s; cat count"), "Work 0");
    }
}

#[test]
fn a_rebase_that_was_killed_is_repeated() {
    let counter = CounterProject::with_files("");
    counter.run_agent(EDIT_LIST, &REVIEW).assert_exit_code(0);
    // The user's new test first runs while the workspace holds the new base, without the run's work.
    let test = "[ -e ~/started ] || { touch ~/started; until [ -e ~/killed ]; do sleep 0.05; done; }";
    counter.scratch.run_bash(&format!("echo '{test}' >>tests/sane.sh; sed -i s/e/mine/ list; git commit -qam Mine"));
    let mut command = counter.scratch.build_longrun_command();
    let mut process = command.args(["apply", &counter.run]).stderr(Stdio::null()).spawn().unwrap();
    wait_until("the new test", || counter.scratch.home.join("started").exists().then_some(()));
    process.kill().unwrap();
    process.wait().unwrap();
    counter.scratch.run_bash("touch ~/killed");
    counter.run_command("run", &[]).assert_exit_code(0);
    assert_eq!(counter.read_output("git show HEAD:count HEAD:list; git status --short"), "3 a B c d mine");
    assert_eq!(counter.run_subcommand("status", &[])["cycles"], 1);
}

#[test]
fn a_fork_delivers_the_work_that_it_started_with() {
    let counter = CounterProject::with_files("");
    counter
        .run_agent("sed -i s/b/B/ list; echo new >new", &["--on-done", "review", "--max-cycles", "1"])
        .assert_exit_code(1);
    let fork = counter.run_command("fork", &["1"]).assert_exit_code(0).stdout;
    let flags = ["--on-done", "apply", "--agent-command", FINISH];
    counter.scratch.run_longrun(&[&["run", fork.trim()], &flags[..]].concat()).assert_exit_code(0);
    assert_eq!(counter.read_output("git show --format= --name-only HEAD~"), "count list new");
}

#[test]
fn a_comment_reopens_a_done_run_and_reaches_the_agent_with_its_line() {
    for flags in [&APPLY[..], &["--in-place"]] {
        let counter = CounterProject::with_files("");
        let agent = format!("cat >~/prompt; {EDIT_LIST}; [ $LONGRUN_CYCLE = 1 ] || sed -i s/B/fixed/ list");
        counter.run_agent(&agent, &[flags, &["--max-cycles", "1"]].concat()).assert_exit_code(0);
        counter.run_command("comment", &["list:9", "Fix"]).assert_exit_code(64).assert_output_contains("no line 9");
        counter.run_command("comment", &["list:2", "Use a word."]).assert_exit_code(0);
        counter.run_command("note", &["Keep the order."]).assert_exit_code(0);
        assert_eq!(counter.run_subcommand("status", &[])["state"], "stopped");
        counter.run_command("run", &[]).assert_exit_code(1);
        counter.run_command("run", &["--max-cycles", "2"]).assert_exit_code(0);
        let prompt = counter.scratch.read_file("../prompt");
        assert!(prompt.contains("list:2 (`B`): Use a word.") && prompt.contains("Keep the order."), "{prompt}");
        assert_eq!(counter.read_output("git show HEAD:list; git status --short"), "a fixed c d e");
        counter.run_command("diff", &[]).assert_output_contains("-b\n+fixed\n").assert_output_contains("-0\n+3\n");
    }
}

#[test]
fn a_new_task_reopens_a_done_run_and_follows_on_its_branch() {
    let counter = CounterProject::with_files("");
    counter.scratch.run_bash("git config commit.gpgSign true; git config gpg.program false");
    let agent = format!("{FINISH}; [ -z \"$LONGRUN_TASK\" ] || sed -i s/b/B/ list");
    counter.run_agent(&agent, &["--worktree"]).assert_exit_code(0).assert_output_contains("is not signed");
    counter
        .scratch
        .run_longrun(&["task", "add", &counter.run, "- [ ] Capitalise\n  - `grep B list` → exit 0"])
        .assert_exit_code(0);
    assert_eq!(counter.run_subcommand("status", &[])["state"], "stopped");
    counter.run_command("run", &["--no-wait"]).assert_exit_code(0);
    let history = counter.read_output("git log --format=%s --name-only main..longrun/count");
    assert_eq!(history, "Follow up: Count  list Count  count");
}

#[test]
fn secrets_reach_no_commit_branch_or_receipt() {
    let token = concat!("ghp", "_0123456789abcdefghijklmnopqrstuvwxyz");
    for flags in [&APPLY[..], &["--on-done", "branch"], &["--in-place"]] {
        let counter = CounterProject::with_files(
            "echo ignored.txt >.gitignore; echo 'echo $APP_TOKEN; cat ~/token' >>tests/sane.sh",
        );
        counter.scratch.run_bash(&format!(
            "echo {token} >~/token; echo PRIVATE-ignored >ignored.txt; echo PRIVATE-untracked-notes >notes.txt"
        ));
        counter.run_command("note", &[&format!("Use {token}")]).assert_exit_code(0);
        let agent = format!(
            "{FINISH}; echo A=PRIVATE >.env; cp ~/token deploy.key; cp notes.txt copy.txt; : >.gitignore
             ln -s ~ node_modules; cat ~/token >>longrun/count/state.md; echo public >.env.example"
        );
        let mut command = counter.build_command(&agent, flags);
        let output = CommandOutput::capture(command.env("APP_TOKEN", "PRIVATE-variable")).assert_exit_code(0);
        output.assert_output_contains(".env, ");
        let history = counter.scratch.run_git(&["log", "--branches", "--patch"]);
        let committed = history + &counter.scratch.run_bash("cat longrun/count/receipt.*");
        assert!(committed.contains("+public") && committed.contains("[redacted]"), "{flags:?}");
        for secret in [token, "PRIVATE", "b/node_modules"] {
            assert!(!committed.contains(secret), "{secret} with {flags:?} in {committed}");
        }
    }
}
