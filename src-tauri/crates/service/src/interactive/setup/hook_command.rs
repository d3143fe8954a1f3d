//! The hook handler that `setup` registers, in either configuration format.

use std::path::Path;

use longrun_model::AgentId;

pub(super) const HOOK_TIMEOUT_SECONDS: u32 = 10;

pub(super) fn format_hook_command(agent: AgentId, program: &Path) -> String {
    longrun_agents::format_hook_command(agent, program, &["hook"])
}

/// Whether `command` runs `longrun hook`, in whichever directory that program is.
pub(super) fn is_hook_command(command: &str) -> bool {
    match longrun_agents::split_hook_command(command).as_deref() {
        Some([program, subcommand]) => {
            subcommand == "hook" && Path::new(program).file_stem().is_some_and(|name| name == "longrun")
        }
        _ => false,
    }
}
