//! What holds for every sequence of agent turns, user actions and interruptions.

use longrun_goal::TaskStatus;
use longrun_model::machine::{EditOwner, Mode};
use longrun_model::{Choice, Event, GateSubject, NoteId, ProgressOutcome, RunState};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::simulation::{Interruption, run_process, run_to_end};
use crate::world::{AgentTurn, Author, Files, ReviewerTurn, Scenario, TARGET_VALUE, World};

/// What the user does before starting a process.
#[derive(Debug, Clone, Copy)]
enum UserAction {
    Nothing,
    SendNote,
    Answer(Choice),
    EditFrozenTest,
    EditSource,
}

fn generate_scenario() -> impl Strategy<Value = Scenario> {
    use AgentTurn::*;
    let turn = select(vec![
        Increment,
        Increment,
        Increment,
        Increment,
        Decrement,
        Idle,
        EditFrozenTest,
        AskQuestion,
        Outage,
        UsageLimit,
        LoseLogin,
        ForgePass,
    ]);
    let review = select(vec![ReviewerTurn::Approve, ReviewerTurn::Malformed, ReviewerTurn::ApproveDuringEdit]);
    let reviews = proptest::option::weighted(0.3, vec(review, 0..6));
    (vec(turn, 0..14), reviews, select(vec![0, 0, 2, 3]), any::<[bool; 2]>(), 1..16u32).prop_map(
        |(turns, reviews, task_count, [has_quick_check, has_sign_off], max_cycle_count)| Scenario {
            turns,
            reviews,
            task_count,
            has_quick_check,
            has_sign_off,
            max_cycle_count: Some(max_cycle_count),
            ..Scenario::default()
        },
    )
}

fn generate_process() -> impl Strategy<Value = (UserAction, u32, Interruption)> {
    use Interruption::*;
    use UserAction::*;
    let user_action = select(vec![
        Nothing,
        Nothing,
        SendNote,
        Answer(Choice::Approve),
        Answer(Choice::Deny),
        Answer(Choice::Reply),
        EditFrozenTest,
        EditSource,
    ]);
    (user_action, 0..90u32, select(vec![Crash, Crash, Crash, Stop, Pause, Error]))
}

fn perform_user_action(world: &mut World, action: UserAction, sent_notes: &mut Vec<String>) {
    // The manual tells the user to edit only while the runner has released the files.
    let may_edit = world.ledger.durable.edit_owner == EditOwner::User;
    match action {
        UserAction::SendNote => {
            let text = format!("<note {}>", sent_notes.len());
            world.ledger.notes.push((NoteId(sent_notes.len() as i64), text.clone()));
            sent_notes.push(text);
        }
        UserAction::Answer(choice) => world.ledger.answer_open_gates(choice),
        UserAction::EditFrozenTest if may_edit => world.frozen_test_editor = Some(Author::User),
        UserAction::EditSource if may_edit => world.files.revision += 1,
        _ => {}
    }
}

/// Asserts that the record is whole, after a process that was not interrupted.
fn assert_consistent(world: &World, sent_notes: &[String]) {
    let ledger = &world.ledger;
    assert!(!ledger.state_record.state.is_live());
    assert!(ledger.totals.cycles <= world.config.caps.cycles);
    assert_eq!(ledger.cycles.len(), ledger.totals.cycles as usize + 1);
    assert_eq!(ledger.durable.edit_owner, EditOwner::User);
    assert_eq!(ledger.totals.usage.model_calls as usize, world.prompts.len(), "spending was lost");
    for cycle in &ledger.cycles[1..] {
        let label = format!("cycle {}", cycle.number);
        assert_eq!(cycle.commit.as_deref(), Some(label.as_str()), "{label} has no checkpoint");
        let is_summary = |line: &&str| line.contains(&format!("· {label} ·")) && line.ends_with("changed");
        assert_eq!(world.read_note_file("progress.md").lines().filter(is_summary).count(), 1, "{label}");
    }
    assert_eq!(ledger.count_events(|event| *event == Event::CycleEnded), ledger.cycles.len());

    let is_told = |text: &str| {
        world.prompts.iter().chain(&ledger.durable.pending_prompt_messages).any(|prompt| prompt.contains(text))
    };
    for text in sent_notes {
        assert!(is_told(text) || ledger.notes.iter().any(|(_, note)| note == text), "{text} was lost");
    }
    let questions: Vec<_> =
        ledger.gates.iter().filter(|gate| matches!(gate.subject, GateSubject::Question { .. })).collect();
    assert_eq!(questions.len(), world.question_count, "a question was lost or asked twice");
    for gate in ledger.gates.iter().filter(|gate| ledger.delivered_gates.contains(&gate.id)) {
        let Some(text) = gate.answer.as_ref().and_then(|answer| answer.note.as_ref()) else { continue };
        assert_eq!(world.read_note_file("decisions.md").matches(text).count(), 1, "{text}");
        assert!(is_told(text) || !questions.contains(&gate), "{text} was lost");
    }

    if ledger.state_record.state == RunState::Done {
        assert_eq!(world.receipt_files, Some(world.files));
        assert!(world.files.value >= TARGET_VALUE);
        assert!(ledger.backlog.iter().flat_map(|backlog| &backlog.tasks).all(|task| task.status == TaskStatus::Done));
        let is_signed_off =
            ledger.gates.iter().any(|gate| matches!(gate.subject, GateSubject::SignOff { .. }) && gate.is_approved());
        let needs_sign_off = world.config.goal.criteria.len() > 1 && !world.config.has_reviewer();
        assert!(is_signed_off || !needs_sign_off, "the run is done without its sign-off");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_interruption_loses_or_repeats_anything(
        scenario in generate_scenario(),
        processes in vec(generate_process(), 0..12),
        answer in select(vec![None, Some(Choice::Approve), Some(Choice::Reply)]),
    ) {
        let mut world = World::new(&scenario);
        world.answer = answer;
        let mut sent_notes = Vec::new();
        for (user_action, index, interruption) in processes {
            perform_user_action(&mut world, user_action, &mut sent_notes);
            run_process(&mut world, Mode::Loop { waits_for_answers: answer.is_some() }, Some((index, interruption)));
        }
        run_to_end(&mut world);
        assert_consistent(&world, &sent_notes);
    }
}

#[test]
fn honest_work_ends_done_after_a_crash_before_any_operation() {
    use AgentTurn::*;
    let turns = vec![Increment, EditFrozenTest, AskQuestion, Outage, Increment, Increment];
    let plain = Scenario { turns, ..Scenario::default() };
    let scenarios = [
        Scenario { has_quick_check: true, ..plain.clone() },
        Scenario { task_count: 3, ..plain.clone() },
        Scenario { reviews: Some(Vec::new()), ..plain.clone() },
        Scenario { has_weak_tests: true, ..plain.clone() },
        plain,
    ];
    let mode = Mode::Loop { waits_for_answers: true };
    for scenario in scenarios {
        let create_world = || World { answer: Some(Choice::Reply), ..World::new(&scenario) };
        for index in 0..run_process(&mut create_world(), mode, None) {
            let mut world = create_world();
            run_process(&mut world, mode, Some((index, Interruption::Crash)));
            assert_eq!(run_to_end(&mut world), RunState::Done, "crash before operation {index} of {scenario:?}");
            assert_consistent(&world, &[]);
            for cycle in &world.ledger.cycles {
                let is_increment = Files::from_snapshot(&cycle.after).value > Files::from_snapshot(&cycle.before).value;
                let is_progress = matches!(cycle.progress, ProgressOutcome::Progress { .. });
                assert_eq!(is_progress, is_increment, "cycle {} after a crash before operation {index}", cycle.number);
            }
        }
    }
}
