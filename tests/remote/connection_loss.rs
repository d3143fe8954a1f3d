//! Gates, answers and notes while the connection is cut at random moments.

use std::process::Stdio;
use std::time::Duration;

use longrun_testkit::{BackgroundProcess, CommandOutput, wait_until};

use crate::query_ledger;
use crate::sshd::SshHost;
use crate::step_project::{RUN, StepProject};

const GATE_COUNT: usize = 10;
const CUT_COUNT_PER_GATE: usize = 5;
/// Longer than a command takes to connect and to get its response, so that a cut can hit any step of it.
const MAX_CUT_DELAY_MS: u64 = 250;

/// What a command has reported about its request.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Outcome {
    Delivered,
    NotDelivered,
    NotConfirmed,
}

fn classify_outcome(output: &CommandOutput) -> Outcome {
    match output.exit_code {
        0 => Outcome::Delivered,
        4 if output.stderr.contains("was not delivered") => Outcome::NotDelivered,
        4 if output.stderr.contains("did not confirm") => Outcome::NotConfirmed,
        _ => panic!("{output:?}"),
    }
}

fn cut_at_random_moments(host: &SshHost, random: &mut fastrand::Rng) {
    for _ in 0..CUT_COUNT_PER_GATE {
        wait_until("a connection to cut", || {
            std::thread::sleep(Duration::from_millis(random.u64(0..MAX_CUT_DELAY_MS)));
            (host.cut_connections() > 0).then_some(())
        });
    }
}

#[test]
fn a_foreground_run_survives_an_outage_and_is_stopped_by_an_interrupt() {
    let client = StepProject::new(1);
    let host = SshHost::new();
    host.add_to(&client, "box");
    let log_path = client.root.join("run.log");
    let agent = "if [ $LONGRUN_CYCLE = 1 ]; then until [ -e ~/release ]; do sleep 0.05; done; else touch ~/second; sleep 600; fi";
    let mut command = client.build_longrun_command();
    command.args(["run", RUN, "--host", "box", "--agent-command", agent]);
    let log = std::fs::File::create(&log_path).unwrap();
    let runner = BackgroundProcess::spawn(command.stdout(Stdio::null()).stderr(log));
    let wait_for_output = |text| wait_until(text, || client.read_file(&log_path).contains(text).then_some(()));
    wait_for_output("Cycle 1");

    host.set_reachable(false);
    wait_for_output("box is unreachable");
    host.write_file("../release", "");
    wait_until("the second cycle", || host.home.join("second").exists().then_some(()));
    host.set_reachable(true);
    wait_for_output("Cycle 2");
    client.run_longrun(&["run", RUN]).assert_exit_code(3);

    client.run_bash(&format!("kill -INT {}", runner.0.id()));
    runner.assert_exit_code(5);
    assert_eq!(host.list_runs()[0]["state"], "stopped");
    assert_eq!(client.read_file(&log_path).matches("Cycle 1").count(), 1);
}

#[test]
fn fifty_cuts_lose_no_gate_and_repeat_no_answer() {
    let client = StepProject::new(1);
    let host = SshHost::new();
    host.add_to(&client, "box");
    let agent = format!(
        "if [ $LONGRUN_CYCLE -le {GATE_COUNT} ]; then echo \"Question $LONGRUN_CYCLE?\" > {RUN}/ask.md; else touch src/step1; fi"
    );
    client.run_agent(&agent, &["--host", "box", "--stall", "99", "--detach"]).assert_exit_code(0);
    let _watcher = BackgroundProcess::spawn_without_output(client.build_longrun_command().arg("watch"));
    let seed = fastrand::u64(..);
    eprintln!("seed {seed}");
    let mut random = fastrand::Rng::with_seed(seed);
    let list_alerted_gates = || -> Vec<i64> {
        query_ledger(&client, "SELECT condition ->> 'gate' FROM alerts WHERE condition ->> 'kind' = 'gate' ORDER BY id")
    };

    let mut answers = Vec::new();
    let mut notes = Vec::new();
    for index in 0..GATE_COUNT {
        std::thread::scope(|scope| {
            scope.spawn(|| cut_at_random_moments(&host, &mut random));
            let gate_id = wait_until("the next gate's alert", || list_alerted_gates().get(index).copied()).to_string();
            let note = format!("Note {index}.");
            notes.push((classify_outcome(&client.run_longrun(&["note", RUN, &note])), note));
            wait_until("a confirmed answer", || {
                let text = format!("Answer {}.", answers.len());
                let output = client.run_longrun(&["answer", &gate_id, &text]);
                let outcome = classify_outcome(&output);
                // After an unconfirmed attempt that took effect, the next one reports that it changed nothing.
                let is_late = output.stdout.contains("was already answered");
                answers.push((if is_late { Outcome::NotDelivered } else { outcome }, text));
                (outcome == Outcome::Delivered).then_some(())
            });
        });
    }
    wait_until("the watcher's apply", || client.run_git(&["log", "--format=%s"]).contains("Climb").then_some(()));

    let expected_questions: Vec<_> = (1..=GATE_COUNT).map(|number| format!("Question {number}?")).collect();
    for ledger_owner in [&*client, &*host] {
        let sql = "SELECT trim(subject ->> 'text', char(10)) FROM gates ORDER BY id";
        assert_eq!(query_ledger::<String>(ledger_owner, sql), expected_questions);
    }
    assert_eq!(list_alerted_gates(), Vec::from_iter(1..=GATE_COUNT as i64));
    let answer_sql = "SELECT event ->> '$.message.args.note' FROM events WHERE event ->> '$.message.key' = 'gate-answered-with-note'";
    let received_answers: Vec<String> = query_ledger(&host, answer_sql);
    assert_eq!((received_answers.len(), &received_answers), (GATE_COUNT, &query_ledger(&client, answer_sql)));
    let received_notes: Vec<String> =
        query_ledger(&host, "SELECT event ->> 'text' FROM events WHERE event ->> 'kind' = 'note'");
    for (requests, received) in [(answers, received_answers), (notes, received_notes)] {
        for (outcome, text) in requests {
            let count = received.iter().filter(|received_text| **received_text == text).count();
            let allowed_counts = match outcome {
                Outcome::Delivered => 1..=1,
                Outcome::NotDelivered => 0..=0,
                Outcome::NotConfirmed => 0..=1,
            };
            assert!(allowed_counts.contains(&count), "{text} was {outcome:?}, and was received {count} times");
        }
    }
    assert_eq!(query_ledger::<i64>(&client, "SELECT count(*) FROM alerts WHERE condition ->> 'kind' = 'died'"), [0]);
}
