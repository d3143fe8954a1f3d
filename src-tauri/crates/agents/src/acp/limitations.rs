//! What an ACP agent cannot give a run, for the start's notices and the receipt.

use longrun_text::{Message, msg};

use super::profiles::AgentProfile;
use crate::{AgentCapabilities, LaunchConfig};

pub fn list_limitations(
    capabilities: AgentCapabilities,
    profile: &dyn AgentProfile,
    config: &LaunchConfig,
) -> Vec<Message> {
    let agent = config.agent.id.get_display_name();
    let is_network_denied = config.sandbox.is_enabled && !config.sandbox.allows_network;
    let limitations = [
        (!capabilities.enforces_gates, msg!("acp-limit-gates", agent = agent)),
        (capabilities.shares_network && is_network_denied, msg!("acp-limit-network", agent = agent)),
        (!capabilities.reports_usage, msg!("acp-limit-usage", agent = agent)),
        (!capabilities.supports_steering, msg!("acp-limit-notes", agent = agent)),
        (!capabilities.supports_compaction, msg!("acp-limit-compaction", agent = agent)),
        (true, msg!("acp-limit-quota", agent = agent)),
    ];
    let applicable = limitations.into_iter().filter_map(|(applies, message)| applies.then_some(message));
    applicable.chain(profile.list_limitations()).collect()
}
