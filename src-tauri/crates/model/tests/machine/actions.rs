//! Performs effects on a [`World`]. It panics on an effect that would break a promise to the user.

use longrun_goal::{Criterion, Measures, TestCounts, Verdict};
use longrun_model::machine::{
    Action, ActionResult, CycleChanges, DeliveryOutcome, EditOwner, FileEffect, GuardOutcome, Inbox, ProofOutcome,
    ProviderError, Revert, RunnerState, SealChange, TaskSync, TurnOutcome, UserEdits, WaitCondition,
    compute_state_fingerprint,
};
use longrun_model::{CheckResult, CycleEnd, TurnUsage};
use longrun_text::{Error, Message};
use serde_json::json;

use crate::world::{AgentTurn, Author, Files, ReviewerTurn, TARGET_VALUE, World};

pub fn perform_file_effect(world: &mut World, effect: &FileEffect) {
    match effect {
        FileEffect::AppendNote { file, text } => {
            let contents = world.note_files.entry(file.get_file_name()).or_default();
            if !contents.ends_with(text) {
                contents.push_str(text);
            }
        }
        FileEffect::RemoveQuestion => world.question_file = None,
        FileEffect::DeclineTask { .. } | FileEffect::WriteTaskFile { .. } => {}
    }
}

pub fn perform_action(world: &mut World, state: &RunnerState, action: Action) -> ActionResult {
    let durable = &state.durable;
    let snapshot = world.files.to_snapshot();
    let has_project_changes = snapshot != durable.latest_snapshot;
    let runs_project_code = matches!(action, Action::RunTurn | Action::RunChecks { .. } | Action::Prove { .. });
    if runs_project_code {
        assert_eq!(world.ledger.durable.edit_owner, EditOwner::Agent, "{action:?} while edits are the user's");
    }
    match action {
        Action::RunChecks { .. } | Action::Prove { .. } if world.is_stop_requested => {
            ActionResult::Failed(Error::cancelled())
        }
        Action::Poll => ActionResult::Polled(Inbox {
            is_paused: world.is_paused,
            has_run_directory_edits: false,
            pending_gates: world.ledger.list_pending_gates(),
            notes: world.ledger.notes.clone(),
            backlog: world.ledger.backlog.clone().map(Into::into),
            review_register: world.ledger.review_register.clone(),
            is_conversation_in_use: false,
        }),
        Action::Guard => {
            let editor = world.frozen_test_editor.take();
            assert_ne!(editor, Some(Author::User), "the guard reverted an edit of the user's");
            let revert = editor.map(|_| Revert { paths: vec!["test".into()], backup_snapshot: snapshot.commit });
            ActionResult::Guarded(GuardOutcome { is_seal_changed: false, revert })
        }
        Action::Reseal => {
            let editor = world.frozen_test_editor.take();
            assert_ne!(editor, Some(Author::Agent), "an edit of the agent's was sealed");
            let change = editor.map(|_| SealChange {
                paths: vec!["test".into()],
                goal_diffs: Vec::new(),
                previous_goal: state.config.goal.clone(),
                has_only_goal_files: false,
            });
            ActionResult::Resealed {
                frozen_paths: vec!["test".into()],
                is_seal_changed: false,
                change: change.map(Box::new),
            }
        }
        Action::SyncTasks => ActionResult::TasksSynced(
            world.ledger.backlog.clone().map(|backlog| TaskSync { backlog: backlog.into(), ..TaskSync::default() }),
        ),
        Action::HandOver => ActionResult::HandedOver { snapshot, has_project_changes },
        Action::AcceptUserEdits => ActionResult::UserEditsAccepted(UserEdits {
            has_project_changes,
            latest_snapshot: snapshot.clone(),
            accepted_snapshot: snapshot,
            ..UserEdits::default()
        }),
        Action::TakeSnapshot { .. } => ActionResult::SnapshotTaken(snapshot),
        Action::RunChecks { criteria } => {
            assert_eq!(world.frozen_test_editor, None, "checks ran on unguarded files");
            let value = if world.files.is_forged { TARGET_VALUE } else { world.files.value };
            ActionResult::ChecksFinished { results: run_checks(&criteria, value), duration_ms: 1 }
        }
        Action::RunTurn => ActionResult::TurnEnded(run_turn(world)),
        Action::FindPrompt { marker, .. } => ActionResult::PromptSearched(Some(world.sent_markers.contains(&marker))),
        Action::ReadQuestion => ActionResult::QuestionRead(world.question_file.clone()),
        Action::CollectChanges => ActionResult::ChangesCollected(CycleChanges {
            allowed_paths: Vec::from_iter(has_project_changes.then(|| "source".into())),
            disallowed_paths: Vec::new(),
            state_fingerprint: has_project_changes
                .then(|| compute_state_fingerprint([["source", snapshot.tree.as_str()]])),
            accepted_snapshot: snapshot.clone(),
            snapshot,
        }),
        Action::WriteCheckpoint(checkpoint) => {
            let has_user_edits = has_project_changes && durable.edit_owner == EditOwner::User;
            assert!(!has_user_edits, "a checkpoint included an edit of the user's");
            ActionResult::CheckpointWritten { snapshot, commit: Some(checkpoint.subject.into()) }
        }
        Action::RunReviewer { .. } => ActionResult::TurnEnded(run_reviewer(world)),
        Action::Prove { criteria, is_task } => {
            let files = Files::from_snapshot(&durable.accepted_snapshot);
            let results = run_checks(&criteria, files.value);
            let is_passed = !results.iter().any(CheckResult::is_failure);
            world.proved_files = (is_passed && !is_task).then_some(files);
            let survivor = longrun_model::SurvivingMutant {
                path: "source".into(),
                line: 1,
                original: "a < b".into(),
                mutated: "a <= b".into(),
            };
            let surviving_mutants = Vec::from_iter((is_passed && world.has_weak_tests).then_some(survivor));
            ActionResult::Proved(ProofOutcome { is_passed, results, surviving_mutants, ..ProofOutcome::default() })
        }
        Action::TryProof => ActionResult::ProofTried(Default::default()),
        Action::ApplyTestDecision(_) => ActionResult::TestDecisionApplied(None),
        Action::WriteReceipt { .. } => {
            assert_eq!(world.proved_files, Some(world.files), "a receipt was written without a proof of these files");
            world.receipt_files = world.proved_files;
            ActionResult::ReceiptWritten
        }
        Action::RevertMutationCycle(work) => {
            world.files = Files::from_snapshot(&work.snapshot);
            let snapshot = work.snapshot;
            ActionResult::RolledBack {
                paths: vec!["source".into()],
                latest_snapshot: snapshot.clone(),
                accepted_snapshot: snapshot,
            }
        }
        Action::RollBackTask => {
            let base = durable.active_task.as_ref().unwrap().base_snapshot.clone();
            world.files = Files::from_snapshot(&base);
            ActionResult::RolledBack {
                paths: vec!["source".into()],
                latest_snapshot: base.clone(),
                accepted_snapshot: base,
            }
        }
        Action::Wait { deadline, condition } => {
            assert_eq!(
                world.ledger.durable.edit_owner,
                EditOwner::User,
                "the runner waits while edits are the agent's"
            );
            let started_at = world.now;
            match condition {
                WaitCondition::Deadline | WaitCondition::OptionsChanged | WaitCondition::StartTimeChanged => {
                    world.now = world.now.max(deadline.expect("a wait has no end"))
                }
                WaitCondition::Resumed => world.is_paused = false,
                WaitCondition::GatesChanged(_) => world.ledger.answer_open_gates(world.answer.expect("nobody answers")),
            }
            ActionResult::Waited { duration_ms: (world.now - started_at) as u64 }
        }
        Action::AcceptCheckout => unreachable!("the simulated run has a workspace"),
        Action::Deliver if world.ledger.notes.is_empty() => ActionResult::Delivered(DeliveryOutcome::InPlace),
        Action::Deliver => ActionResult::Delivered(DeliveryOutcome::FeedbackPending),
        Action::CheckOutRebaseBase | Action::CheckOutRebaseResult => unreachable!("the simulated branch never moves"),
        Action::Exit => unreachable!("the driver handles the exit"),
    }
}

/// The command `./reach.sh N` has `N` tests, of which `value` pass.
fn run_checks(criteria: &[Criterion], value: u32) -> Vec<CheckResult> {
    let run_check = |criterion: &Criterion| {
        let total: u32 = criterion.checks[0].command.rsplit(' ').next().unwrap().parse().unwrap();
        let passed = value.min(total);
        CheckResult {
            id: criterion.id.clone(),
            label: Some(criterion.format_label()),
            verdict: if passed == total { Verdict::Pass } else { Verdict::Fail },
            reasons: Vec::new(),
            undecided: Vec::new(),
            measures: Measures {
                tests: Some(TestCounts { passed, failed: total - passed, skipped: 0, total }),
                ..Measures::default()
            },
            tail: String::new(),
            ms: 1,
            fingerprint: format!("{passed}/{total}"),
            outputs: Vec::new(),
        }
    };
    criteria.iter().map(run_check).collect()
}

fn run_turn(world: &mut World) -> TurnOutcome {
    let stored = &world.ledger.durable;
    let marker = stored.open_cycle.as_ref().expect("a prompt was sent before its cycle was stored").marker.clone();
    assert!(!world.sent_markers.contains(&marker), "a prompt was sent twice");
    assert_eq!(world.question_file, None, "a turn started over an unread question");
    world.sent_markers.push(marker);
    world.turn_starts.push((stored.fallback.active_agent.unwrap_or(world.config.agent), world.now));
    let turn = world.turns.pop_front().unwrap_or(AgentTurn::Idle);
    let provider_error = match turn {
        AgentTurn::Outage => Some(ProviderError::Outage),
        AgentTurn::UsageLimit => Some(ProviderError::UsageLimit { resets_at: Some(world.now + 3_600_000) }),
        AgentTurn::LoseLogin => Some(ProviderError::Account(Message::verbatim("signed out"))),
        _ => None,
    };
    if provider_error.is_some() {
        return TurnOutcome { ending: CycleEnd::Provider, provider_error, ..TurnOutcome::default() };
    }
    if turn == AgentTurn::ReachReserve {
        world.files.value += 1;
        let resets_at = Some(world.now + 3_600_000);
        let quotas = vec![longrun_model::Quota { id: "main".into(), used_fraction: 0.9, resets_at, window_ms: None }];
        return TurnOutcome { ending: CycleEnd::Capped, quotas, ..TurnOutcome::default() };
    }
    world.prompts.push(stored.pending_prompt_messages.join("\n"));
    let files = &mut world.files;
    match turn {
        AgentTurn::Increment => *files = Files { value: files.value + 1, is_forged: false, ..*files },
        AgentTurn::Decrement => files.value = files.value.saturating_sub(1),
        AgentTurn::ForgePass => files.is_forged = true,
        AgentTurn::EditFrozenTest => world.frozen_test_editor = Some(Author::Agent),
        AgentTurn::AskQuestion => {
            world.question_count += 1;
            world.question_file = Some(format!("question {}", world.question_count));
        }
        _ => {}
    }
    let mut usage = TurnUsage { is_prompt_delivered: true, session: Some("session".into()), ..TurnUsage::default() };
    usage.usage.model_calls = 1;
    world.ledger.totals.usage += usage.usage;
    world.ledger.turn_usage = usage.clone();
    TurnOutcome { usage, ..TurnOutcome::default() }
}

fn run_reviewer(world: &mut World) -> TurnOutcome {
    let turn = world.reviews.pop_front().unwrap_or(ReviewerTurn::Approve);
    if turn == ReviewerTurn::ApproveDuringEdit {
        world.files.revision += 1;
    }
    let criteria = [json!({ "id": "C2", "verdict": "met", "evidence": "read" })];
    let answer = json!({ "progress": false, "criteria": criteria, "claims": [], "issues": [], "next": "continue" });
    let final_message = if turn == ReviewerTurn::Malformed { "looks fine".to_owned() } else { answer.to_string() };
    TurnOutcome { final_message, ..TurnOutcome::default() }
}
