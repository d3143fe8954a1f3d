//! [`DraftPreview`]: values derived from a draft that, unlike its assessment, are not needed on every keystroke.

use longrun_goal::{Goal, LoopEnv};
use longrun_model::{AgentSpec, Caps, Options, StartTime};
use longrun_text::{Message, Result};
use serde::{Deserialize, Serialize};

use super::document::CriterionGrade;
use super::draft::Draft;
use super::network_need::infer_network_need;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct DraftPreview {
    /// The full text of `goal.md`.
    pub text: String,
    /// The commands that a rehearsal would run.
    pub commands: Vec<String>,
    pub agent: AgentSpec,
    /// Whether `agent` lets Longrun hold a command at a gate.
    pub enforces_gates: bool,
    /// The options in force, without defaults.
    pub options: Options,
    /// The caps that apply where neither the options nor `goal.md` set one.
    pub default_caps: Caps,
    /// `None` if the run would start at once, or at a reset, which only the start preview resolves.
    pub start_at: Option<i64>,
    pub network_need: Option<Message>,
    /// The grade of each suggested criterion, if all of them were accepted.
    pub suggested: Vec<Option<CriterionGrade>>,
    pub level_with_suggested: u8,
}

impl Draft {
    pub fn build_preview(&self) -> Result<DraftPreview> {
        let mut with_suggestions = self.document.clone();
        with_suggestions.form.criteria.extend(self.suggested_criteria.iter().cloned());
        let mut assessment = with_suggestions.assess()?;
        let observed_need = self.document.rehearsal_record.as_ref().and_then(|record| record.network.clone());
        let agent = self.resolve_agent();
        let mut with_options = self.clone();
        with_options.copy_options_to_form();
        let resolve_start = |time: StartTime| time.resolve(&jiff::ZonedDateTime::now(), agent.id, None).ok();
        Ok(DraftPreview {
            start_at: self.options.parse_start_at().ok().and_then(resolve_start).flatten(),
            text: with_options.document.to_text(),
            commands: self.document.list_commands()?,
            enforces_gates: longrun_agents::get_backend(agent.id).get_capabilities().enforces_gates,
            agent,
            options: self.resolve_options()?,
            default_caps: self.resolve_default_caps()?,
            network_need: observed_need.or(infer_network_need(&self.document.parse_goal()?)),
            suggested: assessment.rows.split_off(self.document.form.criteria.len()),
            level_with_suggested: assessment.level,
        })
    }

    fn resolve_default_caps(&self) -> Result<Caps> {
        let loop_env = LoopEnv::parse(self.document.loop_env.as_deref().unwrap_or_default())?;
        let options = Options::from_goal(&Goal::default().with_loop_env(loop_env));
        let defaults = if self.is_queue { Caps::for_queue() } else { Caps::default() };
        Ok(Caps::resolve(&options, defaults, &jiff::ZonedDateTime::now())?)
    }
}
