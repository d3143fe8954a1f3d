//! [`Role`], and the parsing of the agent and role filters.

use std::fmt;
use std::str::FromStr;

use longrun_model::AgentId;
use longrun_text::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::SessionError;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// The user, or the parent agent of a sub-agent.
    User,
    Assistant,
    /// The prefix of a command or of another tool call.
    Tool,
}

impl Role {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::User => "user",
            Self::Assistant => "assistant",
            Self::Tool => "tool",
        }
    }
}

/// Parses the name of an agent that writes session logs.
pub fn parse_agent_name(name: &str) -> Result<AgentId> {
    AgentId::from_name(name).ok_or_else(|| SessionError::UnknownAgent { name: name.to_owned() }.into())
}

impl FromStr for Role {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name.to_ascii_lowercase().as_str() {
            "user" => Ok(Self::User),
            "assistant" => Ok(Self::Assistant),
            "tool" | "ferramenta" => Ok(Self::Tool),
            _ => Err(SessionError::UnknownRole { name: name.to_owned() }.into()),
        }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.as_str())
    }
}
