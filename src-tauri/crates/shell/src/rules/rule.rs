//! The kinds of action that are gated.

use longrun_text::{Message, msg};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Rule {
    Push,
    Publish,
    Deploy,
    Infrastructure,
    Database,
    DeleteOutside,
    DeleteUntracked,
    Discard,
    Sudo,
    Message,
    PaidApi,
    ExternalWrite,
    Remote,
    Sandbox,
    UninspectableCode,
    /// Gated only if the goal names it.
    Dependency,
    /// Gated only if the goal names it.
    Migration,
    /// A rewrite that the reflog can undo. Gated only if the goal names it.
    History,
}

impl Rule {
    pub fn name(self) -> &'static str {
        &self.get_message_key()["rule-".len()..]
    }

    pub fn to_reason(self) -> Message {
        msg!(self.get_message_key())
    }

    pub fn is_default(self) -> bool {
        !matches!(self, Self::Dependency | Self::Migration | Self::History)
    }

    fn get_message_key(self) -> &'static str {
        match self {
            Self::Push => "rule-push",
            Self::Publish => "rule-publish",
            Self::Deploy => "rule-deploy",
            Self::Infrastructure => "rule-infrastructure",
            Self::Database => "rule-database",
            Self::DeleteOutside => "rule-delete-outside",
            Self::DeleteUntracked => "rule-delete-untracked",
            Self::History => "rule-history",
            Self::Discard => "rule-discard",
            Self::Sudo => "rule-sudo",
            Self::Message => "rule-message",
            Self::PaidApi => "rule-paid-api",
            Self::ExternalWrite => "rule-outward",
            Self::Remote => "rule-remote",
            Self::Sandbox => "rule-sandbox",
            Self::UninspectableCode => "rule-unseen",
            Self::Dependency => "rule-dependency",
            Self::Migration => "rule-migration",
        }
    }
}
