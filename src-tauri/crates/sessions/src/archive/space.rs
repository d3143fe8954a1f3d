//! Summarises the disk usage of each agent's sessions by age.

use longrun_model::AgentId;
use serde::{Deserialize, Serialize};

use super::groups::LogGroup;
use super::{DAY_MS, describe_group};

/// The inclusive lower bound of each age bucket, in days.
const AGE_BUCKET_DAYS: [u32; 5] = [0, 7, 30, 90, 180];

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct ArchiveSpace {
    pub agent: AgentId,
    pub ages: Vec<SpaceByAge>,
    pub archived_sessions: u64,
    pub archived_bytes: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct SpaceByAge {
    pub from_days: u32,
    pub to_days: Option<u32>,
    pub sessions: u64,
    pub bytes: u64,
}

pub fn summarize_by_agent(unarchived: &[LogGroup], archived: &[LogGroup], now_ms: i64) -> Vec<ArchiveSpace> {
    let summarize_agent = |agent: AgentId| {
        let list_agent_sessions = |groups: &[LogGroup]| {
            groups.iter().map(describe_group).filter(|session| session.agent == agent).collect::<Vec<_>>()
        };
        let create_bucket = |(index, days): (usize, &u32)| SpaceByAge {
            from_days: *days,
            to_days: AGE_BUCKET_DAYS.get(index + 1).copied(),
            sessions: 0,
            bytes: 0,
        };
        let mut ages: Vec<_> = AGE_BUCKET_DAYS.iter().enumerate().map(create_bucket).collect();
        for session in list_agent_sessions(unarchived) {
            let days = (now_ms - session.modified) / DAY_MS;
            let bucket =
                &mut ages[AGE_BUCKET_DAYS.iter().rposition(|from_days| i64::from(*from_days) <= days).unwrap_or(0)];
            bucket.sessions += 1;
            bucket.bytes += session.bytes;
        }
        let archived = list_agent_sessions(archived);
        let archived_bytes = archived.iter().map(|session| session.bytes).sum();
        ArchiveSpace { agent, ages, archived_sessions: archived.len() as u64, archived_bytes }
    };
    let has_sessions = |agent: &AgentId| unarchived.iter().chain(archived).any(|group| group[0].file.agent == *agent);
    let agents = AgentId::NAMED.into_iter().filter(|agent| AgentId::NATIVE.contains(agent) || has_sessions(agent));
    agents.map(summarize_agent).collect()
}
