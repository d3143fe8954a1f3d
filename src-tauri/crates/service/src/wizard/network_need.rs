//! Infers from a goal's text, without running anything, that the agent needs network access.

use longrun_goal::{Goal, fold_text};
use longrun_text::{Message, msg};

use crate::rehearsal::requires_network;

/// Stems in English, Portuguese and Spanish, folded to lower case without accents.
const UPGRADE_STEMS: [&str; 4] = ["upgrad", "bump", "atualiz", "actualiz"];
const PACKAGE_STEMS: [&str; 7] = ["dependenc", "version", "versao", "package", "pacote", "paquete", "librar"];

/// Returns the reason: a command that uses the network, or an outcome that describes a dependency upgrade.
pub fn infer_network_need(goal: &Goal) -> Option<Message> {
    let check_commands = goal.iter_criteria().flat_map(|criterion| &criterion.checks).map(|check| &check.command);
    if let Some(command) = check_commands.chain(&goal.setup).find(|command| requires_network(command)) {
        return Some(msg!("wizard-network-command", command = command));
    }
    let outcome = fold_text(&goal.outcome);
    let mentions_any = |stems: &[&str]| stems.iter().any(|stem| outcome.contains(stem));
    (mentions_any(&UPGRADE_STEMS) && mentions_any(&PACKAGE_STEMS)).then(|| msg!("wizard-network-upgrade"))
}
