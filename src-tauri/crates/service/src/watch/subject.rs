//! [`AlertSubject`]: the run that a scanner creates conditions for.

use std::fmt::Display;
use std::path::PathBuf;

use jiff::tz::TimeZone;
use longrun_model::time::format_local_time;
use longrun_model::{AlertCondition, AlertKind, AlertSource, RunId};
use longrun_text::{Message, msg};

#[derive(Debug, Clone)]
pub(super) struct AlertSubject {
    pub source: AlertSource,
    pub run_directory: PathBuf,
    pub run_id: Option<RunId>,
    pub title: String,
}

impl AlertSubject {
    /// `discriminator` distinguishes this condition from others of the same `kind` in the same run.
    pub fn create_condition(
        &self,
        kind: AlertKind,
        discriminator: impl Display,
        since: i64,
        headline: Message,
    ) -> AlertCondition {
        AlertCondition {
            key: format!("{} {discriminator} {}", kind.format_name(), self.run_directory.display()),
            kind,
            source: self.source,
            run: self.run_directory.clone(),
            run_id: self.run_id,
            title: self.title.clone(),
            since,
            headline,
            detail: Vec::new(),
            gate: None,
            backup_snapshot: None,
            actions: Vec::new(),
            is_informational: matches!(
                kind,
                AlertKind::Done | AlertKind::Green | AlertKind::Merged | AlertKind::Progress | AlertKind::Retracted
            ),
            is_acknowledged: false,
        }
    }

    pub fn create_idle_condition(&self, last_activity_at: i64, idle_since: i64) -> AlertCondition {
        self.create_condition(AlertKind::Idle, "", idle_since, msg!("alert-idle"))
            .with_detail([msg!("alert-idle-detail", time = format_local_time(last_activity_at, &TimeZone::system()))])
    }
}
