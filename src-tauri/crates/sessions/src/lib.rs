//! Reads agents' logs: measuring, recall and the archive.
//!
//! All of them use the streaming readers in `log`, one per agent. Only the archive and `claude_mem` modify
//! an agent's files.

pub mod archive;
mod block;
mod chart;
pub mod claude_mem;
mod error;
mod json;
mod live;
mod locate;
mod log;
mod measure;
mod opencode_database;
mod progress;
#[cfg(test)]
mod properties;
mod quotas;
mod recall;
mod redact;
mod role;
mod session_usage;
mod sqlite;
mod tail;

pub use chart::{ChartSeries, ChartUnit, DailyBarChart, LineChart};
pub use error::SessionError;
pub use live::{LiveSession, LiveStatus, is_session_open, list_live_claude_sessions};
pub use locate::{LogFile, SessionLog, find_log, list_all_logs, list_project_logs, list_recent_logs};

pub use measure::{
    CacheLoss, CacheLossCause, CostItem, CurvePoint, Detail, Measurement, Pricing, SessionCharts, SessionMeasure,
    measure_all, measure_paths, measure_session,
};
pub use progress::{ByteProgress, ProgressContext};
pub use quotas::find_logged_codex_quotas;
pub use recall::{
    ConversationMessage, ConversationPage, ExclusionChange, ExclusionPreview, ForgottenSession, IndexReport,
    IndexedSession, LogLocation, PageAnchor, Recall, RecallExclusions, RecallHit, RecallQuery, TextPart,
};
pub use redact::{redact_secrets, redact_tokens};
pub use role::{Role, parse_agent_name};
pub use session_usage::read_session_usage;
pub use tail::{CompactionCounter, Tail, TailMessage, find_latest_prompt_time, was_prompt_delivered};
