//! The types that operations take and return, and the pure functions that a front end needs to parse or show them.

#[cfg(unix)]
pub use longrun_agents::run_shell_client_if_requested;
pub use longrun_agents::{GATE_HOOK_SUBCOMMAND, HookResponse, Readiness};
pub use longrun_forge::ForgeKind;
pub use longrun_git::{Change, ChangeKind, Diff, FileDiff, NamedSnapshot};
pub use longrun_goal::{
    Criterion, CriterionScore, FormRow, GoalCaps, Layer, MIN_LONG_RUN_LEVEL, Missing, OpenReason, QuestionResult,
    Score, SkipReason, TaskImport, Verdict, Weakness, parse_bytes, parse_duration,
};
pub use longrun_host::fs::read_text;
#[cfg(target_os = "linux")]
pub use longrun_host::run_sandbox_init_if_requested;
pub use longrun_host::{Cancel, Dirs, get_unix_time_ms, import_login_environment};
pub use longrun_model::summary::format_cost;
pub use longrun_model::time::{format_duration, format_local_time};
pub use longrun_model::{
    AgentId, AgentSpec, AlertId, ApplyOptions, Caps, Cause, CheckResult, Choice, Cycle, DeliveryReport, DeliveryStatus,
    Event, Gate, GateId, GateSubject, Host, LOCAL_HOST_NAME, LoggedEvent, OnDone, Options, PublicationStatus,
    QueuedTask, Review, ReviewRegister, Run, RunId, RunState, RunStatus, Settings, Severity, TaskId, Usage,
};
pub use longrun_prices::{Cost, PriceListing, PriceRow};
pub use longrun_proof::holdout::HeldOutCheck;
pub use longrun_proof::{CanaryOutcome, FrozenEntry};
pub use longrun_runner::delivery::WATCHDOG_SUBCOMMAND;
pub use longrun_sessions::archive::{
    ArchiveReport, ArchiveSession, ArchiveSpace, DEFAULT_MIN_AGE_DAYS, RestoreReport, SpaceByAge,
};
pub use longrun_sessions::claude_mem::ClaudeMemReport;
pub use longrun_sessions::{
    ByteProgress, ConversationMessage, ConversationPage, CurvePoint, Detail, ExclusionChange, ExclusionPreview,
    ForgottenSession, IndexReport, IndexedSession, Measurement, PageAnchor, RecallExclusions, RecallHit, RecallQuery,
    Role, SessionMeasure, TextPart, parse_agent_name,
};
pub use longrun_shell::Enforcement;
pub use longrun_ssh::SERVE_SUBCOMMAND;
pub use longrun_store::{LedgerDamage, LedgerRecovery, Receipt};
pub use longrun_syntax::TokenKind;
pub use longrun_text::{Lang, Message};
pub use longrun_toolchain::reports::strip_ansi;

pub use crate::control::{AnswerOutcome, Consent, StartParameters};
pub use crate::costs::{CostBreakdown, CostGroup, CostReport, PricedMeasurement};
pub use crate::delivery::{ChangesView, DiffLine, DiffLineKind, DiffSpan, FileChanges, LineComment};
pub use crate::doctor::keys::StoredKey;
pub use crate::doctor::{Diagnosis, Health};
pub use crate::forges::{ForgeSetupError, ForgeView, IssueChoice, IssueChoices, NewForge};
pub use crate::goal_tools::{GoalProposal, GradedGoal, ImprovementSteps};
pub use crate::history::{Removal, Rewind, RewindPreview};
pub use crate::interactive::follow::{
    FailedCheck, FollowState, FollowedMessage, Handover, HandoverPreview, ProofTrigger,
};
pub use crate::interactive::setup::{SetupChange, SetupPlan, SetupRequest, SetupStatus};
pub use crate::lineup::Lineup;
pub use crate::locate::{RunLookup, RunRef};
pub use crate::proving::{AddedHeldOut, FrozenList, RevertedEdit, Verification};
pub use crate::publishing::{FOLLOWER_SUBCOMMAND, PublicationView};
pub use crate::queue::TaskListSource;
pub use crate::quotas::QuotaView;
pub use crate::rehearsal::{
    FindingKind, Rehearsal, RehearsalFinding, RehearsalFix, RehearsalProgress, RehearsedCheck, Shortcut, ShortcutResult,
};
pub use crate::remote::hosts::HostReport;
pub use crate::report::{CriterionStatus, NextStep, Report, ReportChart, ReportCriterion, ReportCycle};
pub use crate::run_names::{DefaultRun, NamedRun};
pub use crate::sessions::{Scope, SessionFigures};
pub use crate::settings::Appearance;
pub use crate::tracker_queue::{IssueImport, IssueLink, TrackerQueueView};
pub use crate::views::{
    CycleRow, CycleView, Defaults, EffectiveOptions, InvalidOption, RunAction, RunSummary, RunView, StateFile,
};
pub use crate::watch::channels::{ChannelState, PairingInvitation};
pub use crate::watch::{
    Alert, AlertAction, AlertChannel, AlertCondition, AlertKind, AlertSource, ChannelKind, WatchSettings,
    WatchSnapshot, build_notice, format_error, format_single_line,
};
pub use crate::wizard::{
    CriterionGrade, Draft, DraftEdit, DraftPreview, GatePreview, GoalAssessment, GoalDocument, Locks, ProjectInfo,
    Proposal, Role as CommandRole, StartPreview, Starter, WizardStartOptions, WrittenTest, WrittenTests,
};
