//! The start time and the fallback agent. A simulated operation takes a minute, and a usage limit lasts an hour.

use std::sync::Arc;

use longrun_model::AgentId::{self, Claude, Codex};
use longrun_model::machine::Mode;
use longrun_model::{Cap, Cause, RunState};

use crate::simulation::{Interruption, run_process, run_to_end};
use crate::world::AgentTurn::{self, *};
use crate::world::World;

const HOUR_MS: i64 = 3_600_000;

fn create_world(turns: &[AgentTurn]) -> World {
    let mut world = World::from_turns(turns);
    let config = Arc::make_mut(&mut world.config);
    config.options.fallback_agent = Some(Claude);
    config.caps.quota_reserve = 0.2;
    config.caps.stall = 30;
    world
}

#[track_caller]
fn assert_agents(turns: &[AgentTurn], expected_agents: &[AgentId]) -> World {
    let mut world = create_world(turns);
    assert_eq!(run_to_end(&mut world), RunState::Done, "{:?}", world.ledger.state_record);
    assert_eq!(Vec::from_iter(world.turn_starts.iter().map(|(agent, _)| *agent)), expected_agents);
    world
}

#[test]
fn no_turn_precedes_the_start_time_after_a_crash_at_any_point() {
    for index in 0..60 {
        let mut world = World::from_turns(&[Increment; 3]);
        Arc::make_mut(&mut world.config).start_at = Some(10 * HOUR_MS);
        run_process(&mut world, Mode::Loop { waits_for_answers: false }, Some((index, Interruption::Crash)));
        assert_eq!(run_to_end(&mut world), RunState::Done);
        assert!(world.turn_starts[0].1 >= 10 * HOUR_MS, "{index}");
        assert!(world.ledger.cycles[0].ended_at < 10 * HOUR_MS, "the baseline waited for the start time");
    }
}

#[test]
fn the_fallback_agent_works_exactly_until_the_reset() {
    let mut world = create_world(&[&[UsageLimit][..], &[Idle; 8], &[Increment; 3]].concat());
    assert_eq!(run_to_end(&mut world), RunState::Done);
    let [(Codex, limit_time), later_turns @ ..] = &world.turn_starts[..] else { panic!("{:?}", world.turn_starts) };
    for (agent, time) in later_turns {
        // The agent is selected two operations before its turn starts.
        assert_eq!(*agent == Claude, time - limit_time <= HOUR_MS + 120_000, "{:?}", world.turn_starts);
    }
    assert_eq!((later_turns[0].0, later_turns[10].0), (Claude, Codex));
    assert_eq!(world.ledger.totals.waiting_ms, 0);
    assert!(world.read_note_file("progress.md").contains("Codex takes over again"));
}

#[test]
fn with_both_agents_unavailable_the_run_waits_for_the_earlier_reset() {
    for failure in [UsageLimit, LoseLogin] {
        let turns = [UsageLimit, failure, Increment, Increment, Increment];
        let world = assert_agents(&turns, &[Codex, Claude, Codex, Codex, Codex]);
        assert!(world.turn_starts[2].1 > world.turn_starts[0].1 + HOUR_MS);
    }
}

#[test]
fn only_a_usage_limit_selects_the_fallback_agent() {
    assert_agents(&[Outage, Increment, Increment, Increment], &[Codex; 4]);
    assert_eq!(run_to_end(&mut create_world(&[LoseLogin])), RunState::Blocked);
}

#[test]
fn the_quota_reserve_is_a_cap_only_without_a_fallback_agent() {
    assert_agents(&[Increment, ReachReserve, Increment], &[Codex, Codex, Claude]);
    let mut world = create_world(&[ReachReserve]);
    Arc::make_mut(&mut world.config).options.fallback_agent = None;
    run_to_end(&mut world);
    assert_eq!(world.ledger.state_record.cause, Some(Cause::Cap { cap: Cap::Quota }));
}

#[test]
fn endless_usage_limits_block_the_run() {
    assert_eq!(run_to_end(&mut create_world(&[UsageLimit; 200])), RunState::Blocked);
}
