//! A side question about a run, answered by a separate read-only session that the working agent does not see.

use longrun_host::Cancel;
use longrun_model::{Options, Run};
use longrun_runner::{ResolvedConfig, templates};
use longrun_text::{Lang, Result};
use serde_json::json;

use super::ControlError;
use crate::Service;
use crate::one_shot::run_one_shot_prompt;

const PROMPT_CYCLE_COUNT: u32 = 10;

pub fn ask_read_only_question(service: &Service, run: &Run, question: &str, cancel: &Cancel) -> Result<String> {
    if question.trim().is_empty() {
        return Err(ControlError::EmptyText.into());
    }
    let config = ResolvedConfig::load(service, run, Options::default())?;
    if !longrun_agents::get_backend(config.agent.id).get_capabilities().supports_read_only {
        return Err(ControlError::NoReadOnlyAgent.into());
    }
    let cycles = service.ledger.list_cycles(run.id, run.totals.cycles.saturating_sub(PROMPT_CYCLE_COUNT))?;
    let cycle_lines = cycles.iter().map(|cycle| {
        format!("cycle {}: {}; {}", cycle.number, cycle.progress.describe(), cycle.format_checks(Lang::En))
    });
    let state_record = service.get_status(run).state_record;
    let context = json!({
        "folder": run.get_relative_directory(),
        "state": state_record.state,
        "why": state_record.reason.map(|reason| reason.to_string()),
        "cycles": cycle_lines.collect::<Vec<_>>(),
        "question": question,
    });
    let state_directory = tempfile::tempdir_in(&service.dirs.data)?;
    let mut launch = config.build_launch_config(service, run, &config.agent);
    launch.sandbox.is_read_only = true;
    launch.state_directory = state_directory.path().to_owned();
    launch.prompt = templates::render_template(config.goal.lang, "prompts/aside.md", context)?;
    launch.sandbox.writable_paths.clear();
    run_one_shot_prompt(service, launch, &config.options, cancel)
}
