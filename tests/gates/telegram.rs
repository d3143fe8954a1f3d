//! Telegram: pairing, buttons, replies and commands.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use longrun_testkit::{BackgroundProcess, CommandOutput, json, wait_until};

use crate::channels::assert_in_no_file;
use crate::mock_server::{BOT_TOKEN, MockServer, USER_ID};
use crate::step_project::{ADD_STEP, RUN, StepProject, build_asking_agent};

const OTHER_USER_ID: i64 = 666;

fn build_telegram_command(fixture: &StepProject) -> Command {
    let mut command = fixture.build_longrun_command();
    command.env("LONGRUN_TELEGRAM_TOKEN", BOT_TOKEN);
    command
}

fn pair_bot(fixture: &StepProject) -> MockServer {
    let server = MockServer::start();
    let mut command = build_telegram_command(fixture);
    command.args(["channel", "telegram", "--server", &server.url]).stdout(Stdio::null()).stderr(Stdio::piped());
    let mut pairing = BackgroundProcess::spawn(&mut command);
    let invitation = BufReader::new(pairing.0.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    let code = invitation.strip_prefix("Open https://t.me/night_bot?start=").expect(&invitation);
    server.send_user_message(OTHER_USER_ID, "/start", None);
    server.send_user_message(USER_ID, &format!("/start {code}"), None);
    pairing.assert_exit_code(0);
    assert_eq!(server.wait_for_request(1, "sendMessage").body["chat_id"], USER_ID);
    server
}

#[test]
fn buttons_accept_only_the_first_press_of_the_paired_user() {
    let fixture = StepProject::new(1);
    let server = pair_bot(&fixture);
    let runner = BackgroundProcess::spawn_without_output(build_telegram_command(&fixture).args([
        "run",
        RUN,
        "--agent-command",
        &build_asking_agent("*Use* <b>this</b>?"),
    ]));
    let message = server.wait_for_request(2, "sendMessage");
    assert_eq!(message.body["text"], "The agent has a question · Climb\n\n*Use* <b>this</b>?");
    assert_eq!(
        (&message.body["parse_mode"], &message.body["link_preview_options"]),
        (&json!(null), &json!({ "is_disabled": true }))
    );

    server.press_button(OTHER_USER_ID, OTHER_USER_ID, &message, "Approve");
    server.press_button(OTHER_USER_ID, USER_ID, &message, "Approve");
    server.press_button(USER_ID, OTHER_USER_ID, &message, "Approve");
    server.send_user_message(OTHER_USER_ID, "yes", Some(&message));
    server.wait_for_confirmation();
    fixture.get_only_gate("question");

    server.press_button(USER_ID, USER_ID, &message, "Deny");
    server.press_button(USER_ID, USER_ID, &message, "Approve");
    runner.assert_exit_code(0);
    let decisions = fixture.read_run_file("decisions.md");
    assert!(decisions.contains("denied") && !decisions.contains("approved"), "{decisions}");
    let edited = server.wait_for_request(1, "editMessageText").body;
    assert!(edited["text"].as_str().unwrap().ends_with("denied") && edited["reply_markup"].is_null(), "{edited}");
    assert_in_no_file(&fixture, BOT_TOKEN);
}

#[test]
fn a_reply_answers_a_question_that_is_too_long_for_a_button() {
    let fixture = StepProject::new(1);
    let server = pair_bot(&fixture);
    let runner = BackgroundProcess::spawn_without_output(build_telegram_command(&fixture).args([
        "run",
        RUN,
        "--agent-command",
        &build_asking_agent(&"Which 🎨? ".repeat(600)),
    ]));
    let message = server.wait_for_request(2, "sendMessage");
    assert!(!message.body["reply_markup"].to_string().contains("Approve"));
    server.send_user_message(USER_ID, "The green one", Some(&message));
    runner.assert_exit_code(0);
    let decisions = fixture.read_run_file("decisions.md");
    assert!(decisions.contains("The green one") && !decisions.contains("approved"), "{decisions}");
}

#[test]
fn a_reply_with_a_buttons_command_acts_only_if_the_message_has_that_button() {
    for (question, expected_approval) in [("Ship it?".to_owned(), true), ("Which? ".repeat(900), false)] {
        let fixture = StepProject::new(1);
        let server = pair_bot(&fixture);
        let args = ["run", RUN, "--agent-command", &build_asking_agent(&question)];
        let runner = BackgroundProcess::spawn_without_output(build_telegram_command(&fixture).args(args));
        server.send_user_message(USER_ID, "/approve", Some(&server.wait_for_request(2, "sendMessage")));
        runner.assert_exit_code(0);
        let decisions = fixture.read_run_file("decisions.md");
        assert_eq!(decisions.contains("approved"), expected_approval, "{decisions}");
    }
}

#[test]
fn the_button_on_a_runs_last_message_works_after_its_runner_has_exited() {
    let fixture = StepProject::new(2);
    let server = pair_bot(&fixture);
    // The press ends the last alert, so the listener is due to exit while this request is pending.
    server.set_acknowledgement_delay(std::time::Duration::from_secs(3));
    CommandOutput::capture(build_telegram_command(&fixture).args([
        "run",
        RUN,
        "--max-cycles",
        "1",
        "--agent-command",
        ADD_STEP,
    ]))
    .assert_exit_code(1);
    server.press_button(USER_ID, USER_ID, &server.wait_for_request(2, "sendMessage"), "Raise the cap");
    fixture.wait_for_state("done");
    assert_eq!(server.wait_for_request(1, "answerCallbackQuery").body["text"], "approved");
    server.wait_for_confirmation();
    let listener = longrun_host::Dirs::from_home(&fixture.home).data.join("watch-watcher.lock");
    wait_until("the listener to exit", || (!longrun_host::Lock::is_held(&listener)).then_some(()));
}

#[test]
fn status_and_notes_are_served_only_to_the_paired_user_in_the_paired_chat() {
    let fixture = StepProject::new(1);
    let server = pair_bot(&fixture);
    let agent = format!(
        "cat >~/prompt; touch ~/started; until [ -e ~/continue ]; do sleep 0.05; done; grep -q 'Use UTC' ~/prompt && {{ {ADD_STEP}; }}"
    );
    let runner = BackgroundProcess::spawn_without_output(build_telegram_command(&fixture).args([
        "run",
        RUN,
        "--agent-command",
        &agent,
    ]));
    wait_until("the first cycle", || fixture.home.join("started").exists().then_some(()));

    for (user, chat) in [(OTHER_USER_ID, OTHER_USER_ID), (OTHER_USER_ID, USER_ID), (USER_ID, OTHER_USER_ID)] {
        for text in ["/status", "/note 1 Rejected text"] {
            server.add_update("message", server.build_user_message(user, chat, text));
        }
    }
    let mut forwarded_message = server.build_user_message(USER_ID, USER_ID, "/note 1 Rejected text");
    forwarded_message["forward_origin"] = json!({ "type": "user" });
    server.add_update("message", forwarded_message);
    server.send_user_message(USER_ID, "/status", None);
    server.send_user_message(USER_ID, "/note 99 Rejected text", None);
    let note = server.build_user_message(USER_ID, USER_ID, "/note 1 Use UTC");
    server.add_update("message", note.clone());
    server.add_update("message", note);
    server.wait_for_confirmation();

    let answers = server.list_requests("sendMessage");
    let expected_texts = ["#1 Climb: ", "\"99\" matches no run", "The agent of \"Climb\" gets your note"];
    assert_eq!(answers.len(), 1 + expected_texts.len(), "{answers:?}");
    for (answer, expected_text) in answers[1..].iter().zip(expected_texts) {
        assert_eq!(answer.body["chat_id"], USER_ID);
        assert!(answer.body["text"].as_str().unwrap().contains(expected_text), "{answer:?}");
    }
    fixture.write_file(fixture.home.join("continue"), "");
    runner.assert_exit_code(0);
    let prompt = fixture.read_file(fixture.home.join("prompt"));
    assert_eq!((prompt.matches("Use UTC").count(), prompt.matches("Rejected text").count()), (1, 0), "{prompt}");
}
