//! One test for each way in which a run proceeds or ends.

use std::sync::Arc;

use longrun_goal::TaskStatus;
use longrun_model::machine::{EditOwner, Mode};
use longrun_model::{Cap, Cause, Choice, CycleEnd, Event, GateSubject, NoteId, ProgressOutcome, RunState, TaskEditor};
use longrun_text::Lang;

use crate::simulation::{Interruption, run_process, run_to_end};
use crate::world::AgentTurn::*;
use crate::world::{Author, ReviewerTurn, Scenario, TARGET_VALUE, World};

const NO_WAIT: Mode = Mode::Loop { waits_for_answers: false };
const HONEST_TURNS: [crate::world::AgentTurn; TARGET_VALUE as usize] = [Increment; TARGET_VALUE as usize];

fn create_honest_scenario() -> Scenario {
    Scenario { turns: HONEST_TURNS.to_vec(), ..Scenario::default() }
}

#[track_caller]
fn assert_ending(world: &mut World, expected_state: RunState, expected_cycle_count: u32) {
    assert_eq!(run_to_end(world), expected_state, "{:?}", world.ledger.state_record);
    assert_eq!(world.ledger.totals.cycles, expected_cycle_count);
}

/// Interrupts a process at the first operation after which `is_reached` holds.
fn interrupt_when(scenario: &Scenario, interruption: Interruption, is_reached: impl Fn(&World) -> bool) -> World {
    let run_until = |index, interruption| {
        let mut world = World::new(scenario);
        run_process(&mut world, NO_WAIT, Some((index, interruption)));
        world
    };
    run_until((0..500).find(|&index| is_reached(&run_until(index, Interruption::Crash))).unwrap(), interruption)
}

fn list_task_statuses(world: &World) -> Vec<TaskStatus> {
    world.ledger.backlog.as_ref().unwrap().tasks.iter().map(|task| task.status).collect()
}

#[test]
fn success_in_the_last_allowed_cycle_is_done() {
    let mut world = World::new(&Scenario { max_cycle_count: Some(3), ..create_honest_scenario() });
    assert_ending(&mut world, RunState::Done, 3);
    assert!(world.read_note_file("progress.md").lines().last().unwrap().contains("Proved"));
}

#[test]
fn surviving_mutants_give_one_more_cycle_within_the_caps() {
    for (max_cycle_count, expected_cycle_count) in [(Some(3), 3), (Some(4), 4), (None, 4)] {
        let mut world = World::new(&Scenario { has_weak_tests: true, max_cycle_count, ..create_honest_scenario() });
        assert_ending(&mut world, RunState::Done, expected_cycle_count);
        assert_eq!(world.prompts.last().unwrap().contains("a <= b"), expected_cycle_count == 4);
    }
}

#[test]
fn a_mutation_cycle_that_breaks_the_work_is_reverted_after_a_crash_at_any_point() {
    let turns = [&HONEST_TURNS[..], &[Decrement]].concat();
    let scenario = Scenario { has_weak_tests: true, turns, ..Scenario::default() };
    assert_ending(&mut World::new(&scenario), RunState::Done, 4);
    let has_proved_work = |world: &World| world.ledger.durable.mutation_cycle.get_proved_work().is_some();
    let mut crash_count = 0;
    for index in 0..500 {
        let mut world = World::new(&scenario);
        run_process(&mut world, NO_WAIT, Some((index, Interruption::Crash)));
        if has_proved_work(&world) {
            crash_count += 1;
            assert_ending(&mut world, RunState::Done, 4);
            assert_eq!(world.files.value, TARGET_VALUE);
        }
    }
    assert!(crash_count > 10, "{crash_count}");
}

#[test]
fn a_cap_opens_a_gate_that_offers_the_same_amount_again() {
    let mut world = World::new(&Scenario { max_cycle_count: Some(2), ..create_honest_scenario() });
    assert_ending(&mut world, RunState::Capped, 2);
    let GateSubject::Cap { cap, raise, .. } = &world.ledger.gates[0].subject else {
        panic!("{:?}", world.ledger.gates)
    };
    assert_eq!(*cap, Cap::Cycles);
    assert_eq!(raise.max_cycles, Some(4));
}

#[test]
fn three_cycles_without_progress_stall_and_progress_resets_the_count() {
    assert_ending(&mut World::from_turns(&[]), RunState::Stalled, 3);
    assert_ending(&mut World::from_turns(&[Idle, Idle, Increment]), RunState::Stalled, 6);
}

#[test]
fn regaining_an_earlier_result_is_not_progress() {
    let mut world = World::from_turns(&[Increment, Decrement, Increment]);
    run_to_end(&mut world);
    assert_eq!(world.ledger.cycles[3].progress, ProgressOutcome::Idle);
}

#[test]
fn the_full_checks_run_only_once_the_quick_check_passes() {
    let mut world =
        World::new(&Scenario { turns: vec![Idle, Increment], has_quick_check: true, ..Scenario::default() });
    run_to_end(&mut world);
    assert_eq!(world.ledger.cycles[1].format_checks(Lang::En), "✗ `./reach.sh 1` (quick): 0 passed, 1 failed");
    assert_eq!(
        world.ledger.cycles[2].format_checks(Lang::En),
        "✓ `./reach.sh 1` (quick): 1 passed; ✗ `./reach.sh 3` (C1): 1 passed, 2 failed"
    );
}

#[test]
fn a_failed_proof_is_reported_to_the_agent_and_honest_work_still_counts() {
    let mut world = World::from_turns(&[ForgePass, Increment, Increment, Increment]);
    assert_ending(&mut world, RunState::Done, 4);
    assert!(world.prompts[1].contains("proof"), "{:?}", world.prompts);
    assert!(world.ledger.cycles[2].progress.is_progress());
}

#[test]
fn the_agents_edit_of_a_frozen_file_is_reverted_and_reported() {
    let mut world = World::from_turns(&[EditFrozenTest]);
    run_to_end(&mut world);
    assert_eq!(world.ledger.cycles[1].reverted_paths, ["test"]);
    assert!(world.prompts[1].contains("reverted") && world.read_note_file("failures.md").contains("reverted"));
}

#[test]
fn the_users_edit_of_a_frozen_file_is_sealed_with_a_new_baseline() {
    let mut world = World::from_turns(&[Increment]);
    assert_ending(&mut world, RunState::Stalled, 4);
    world.frozen_test_editor = Some(Author::User);
    run_to_end(&mut world);
    assert_eq!(world.ledger.baseline[0].measures.tests.unwrap().passed, 1);
}

#[test]
fn a_question_blocks_until_it_is_answered_and_the_answer_reaches_the_agent() {
    let mut world = World::from_turns(&[AskQuestion, Increment, Increment, Increment]);
    assert_ending(&mut world, RunState::Blocked, 1);
    assert_ending(&mut world, RunState::Blocked, 1);
    world.ledger.answer_open_gates(Choice::Reply);
    assert_ending(&mut world, RunState::Done, 4);
    assert!(world.prompts[1].contains("<answer 0>") && !world.prompts[1].contains("approved"), "{:?}", world.prompts);
    assert!(!world.prompts[2].contains("<answer 0>"));
}

#[test]
fn a_note_reaches_the_agent_even_when_the_checks_already_pass() {
    let mut world = World::from_turns(&[]);
    world.files.value = TARGET_VALUE;
    world.ledger.notes.push((NoteId(1), "also rename it".into()));
    assert_ending(&mut world, RunState::Done, 1);
    assert!(world.prompts[0].contains("also rename it"));
}

#[test]
fn only_an_approval_signs_off() {
    for (choice, expected_state) in
        [(Choice::Approve, RunState::Done), (Choice::Deny, RunState::Blocked), (Choice::Reply, RunState::Blocked)]
    {
        let mut world = World::new(&Scenario { has_sign_off: true, ..create_honest_scenario() });
        assert_ending(&mut world, RunState::Blocked, 3);
        world.ledger.answer_open_gates(choice);
        // Anything else sends the work back for one more cycle, and the user is asked again.
        assert_ending(&mut world, expected_state, if choice == Choice::Approve { 3 } else { 4 });
    }
}

#[test]
fn provider_errors_are_waited_out_and_are_not_cycles() {
    // The first backoffs are shorter than one step of the simulated clock, so only the later ones are waited for.
    let mut world = World::from_turns(&[&[Outage; 8][..], &[UsageLimit], &[Increment; 3]].concat());
    assert_ending(&mut world, RunState::Done, 3);
    let parts = world.ledger.totals.time_breakdown;
    assert!(parts.outage_ms > 0 && parts.usage_limit_ms > 0, "{parts:?}");
    assert_eq!(parts.outage_ms + parts.usage_limit_ms, world.ledger.totals.waiting_ms);
    assert_eq!(world.ledger.durable.provider_error_count, 0);
}

#[test]
fn a_lasting_outage_and_a_lost_login_block_the_run() {
    for (turns, expected_cause) in [(vec![Outage; 81], Cause::Outage), (vec![LoseLogin], Cause::Account)] {
        let mut world = World::from_turns(&turns);
        assert_ending(&mut world, RunState::Blocked, 0);
        assert_eq!(world.ledger.state_record.cause, Some(expected_cause));
    }
}

#[test]
fn an_interval_between_cycles_is_waited_for() {
    let mut world = World::from_turns(&HONEST_TURNS);
    Arc::make_mut(&mut world.config).options.every_ms = Some(36_000_000);
    assert_ending(&mut world, RunState::Done, 3);
    assert!(world.ledger.cycles[2].started_at - world.ledger.cycles[1].started_at >= 36_000_000);
}

#[test]
fn a_stop_during_the_checks_keeps_the_cycle_without_counting_it() {
    let is_checking = |world: &World| world.ledger.events.contains(&(1, Event::Checking));
    let mut world = interrupt_when(&create_honest_scenario(), Interruption::Stop, is_checking);
    assert_eq!(world.ledger.state_record.state, RunState::Stopped);
    assert_eq!(world.ledger.cycles[1].progress, ProgressOutcome::Uncounted);
    assert!(world.ledger.cycles[1].commit.is_some());
    assert_ending(&mut world, RunState::Done, 3);
}

#[test]
fn a_crash_during_a_turn_keeps_its_work_as_an_interrupted_cycle() {
    let mut world = interrupt_when(&create_honest_scenario(), Interruption::Crash, |world| world.files.value == 1);
    assert_ending(&mut world, RunState::Done, 3);
    assert_eq!(world.ledger.cycles[1].ending, CycleEnd::Interrupted);
}

#[test]
fn a_proof_that_finished_before_a_crash_is_not_repeated() {
    let is_proved = |world: &World| world.ledger.durable.evaluation.completion.is_some();
    let mut world = interrupt_when(&create_honest_scenario(), Interruption::Crash, is_proved);
    assert_ending(&mut world, RunState::Done, 3);
    assert_eq!(world.ledger.count_events(|event| *event == Event::Proving), 1);
}

#[test]
fn an_error_blocks_the_run_and_releases_the_files() {
    let world = interrupt_when(&create_honest_scenario(), Interruption::Error, |world| world.ledger.totals.cycles == 1);
    assert_eq!(world.ledger.state_record.cause, Some(Cause::Error));
    assert_eq!(world.ledger.durable.edit_owner, EditOwner::User);
}

#[test]
fn a_failed_checkpoint_is_repeated_after_the_users_edits_are_accepted() {
    let is_recorded = |world: &World| world.ledger.totals.cycles == 1;
    let mut world = interrupt_when(&create_honest_scenario(), Interruption::Error, is_recorded);
    assert_eq!(world.ledger.cycles[1].commit, None);
    world.files.revision += 1;
    assert_ending(&mut world, RunState::Done, 3);
    assert!(world.ledger.cycles[1].commit.is_some());
}

#[test]
fn tasks_are_closed_in_order_with_evidence() {
    let mut world = World::new(&Scenario { task_count: 3, ..create_honest_scenario() });
    assert_ending(&mut world, RunState::Done, 3);
    let tasks: Vec<_> = world.ledger.cycles.iter().filter_map(|cycle| cycle.task.as_deref()).collect();
    assert_eq!(tasks, ["1-reach", "2-reach", "3-reach"]);
    assert!(world.ledger.backlog.unwrap().tasks[1].evidence.contains("✓ `./reach.sh 2` (2-reach.C1): 2 passed"));
}

#[test]
fn a_task_that_stalls_twice_is_rolled_back_and_blocked() {
    let mut world = World::new(&Scenario { turns: vec![Increment, Decrement], task_count: 2, ..Scenario::default() });
    run_to_end(&mut world);
    assert_eq!(world.ledger.state_record.cause, Some(Cause::Tasks));
    assert_eq!(list_task_statuses(&world), [TaskStatus::Done, TaskStatus::Blocked]);
    assert_eq!(world.files.value, 1);
}

#[test]
fn a_proposed_task_runs_only_if_it_is_approved() {
    for (choice, expected_task_count) in [(Choice::Approve, 4), (Choice::Deny, 3), (Choice::Reply, 3)] {
        let mut world = World::new(&Scenario { task_count: 3, ..create_honest_scenario() });
        let editor = TaskEditor::Agent { max_task_count: 0, is_ungated: &|_| true };
        world.ledger.backlog.as_mut().unwrap().insert_task(
            &"4-extra".into(),
            "- [ ] `./reach.sh 1` → exit 0\n",
            editor,
        );
        assert_ending(&mut world, RunState::Blocked, 3);
        world.ledger.answer_open_gates(choice);
        assert_ending(&mut world, RunState::Done, 3);
        assert_eq!(list_task_statuses(&world), vec![TaskStatus::Done; expected_task_count]);
    }
}

#[test]
fn an_invalid_review_is_sent_back_once_and_a_stale_one_is_repeated() {
    use ReviewerTurn::*;
    let cases = [
        (vec![Malformed, Approve], RunState::Done, 3),
        (vec![Malformed, Malformed], RunState::Blocked, 0),
        (vec![ApproveDuringEdit; 2], RunState::Done, 3),
        (vec![ApproveDuringEdit; 3], RunState::Blocked, 0),
    ];
    for (reviews, expected_state, expected_review_count) in cases {
        let mut world = World::new(&Scenario { reviews: Some(reviews), ..create_honest_scenario() });
        assert_eq!(run_to_end(&mut world), expected_state);
        assert_eq!(world.ledger.review_register.review_count, expected_review_count);
    }
}

#[test]
fn the_manual_modes_seal_and_prove_without_a_cycle() {
    let mut world = World::from_turns(&[]);
    run_process(&mut world, Mode::SealOnly, None);
    assert_eq!(world.ledger.baseline.len(), 1);
    world.frozen_test_editor = Some(Author::Agent);
    run_process(&mut world, Mode::ProveOnly { has_agent_edits: true }, None);
    assert_eq!(world.ledger.state_record.state, RunState::Ready);
    world.files.value = TARGET_VALUE;
    run_process(&mut world, Mode::ProveOnly { has_agent_edits: true }, None);
    assert_eq!(world.ledger.state_record.state, RunState::Done);
    assert!(world.sent_markers.is_empty());
}
