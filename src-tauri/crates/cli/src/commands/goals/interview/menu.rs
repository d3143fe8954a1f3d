//! The wizard's menu of settings, and the questions of each entry.

use longrun_service::operations::{InferNetworkNeed, PreviewDraft, StoreDraft};
use longrun_service::types::{AgentId, AgentSpec, FormRow, GoalCaps, Layer};
use longrun_text::{Message, Result, msg};

use super::{Interview, Step, prompt_line};
use crate::commands::runs::status::format_caps;

impl Interview<'_> {
    pub(super) fn offer_settings(&mut self) -> Result<()> {
        let settings: [(Message, Step); 7] = [
            (msg!("wizard-menu-criteria"), Self::edit_criteria),
            (msg!("wizard-menu-agent"), Self::ask_agent),
            (msg!("wizard-menu-caps"), Self::ask_caps),
            (msg!("wizard-menu-gates"), Self::ask_gates),
            (msg!("wizard-menu-paths"), Self::ask_paths),
            (msg!("wizard-menu-schedule"), Self::ask_schedule),
            (msg!("wizard-go-rehearse"), Self::offer_rehearsal),
        ];
        let labels = settings.iter().map(|(label, _)| label.clone());
        let choices: Vec<_> = [msg!("wizard-review")].into_iter().chain(labels).collect();
        loop {
            self.print_score()?;
            let agent = self.draft.resolve_agent();
            let question =
                msg!("wizard-ask-next", agent = agent.command.as_deref().unwrap_or(agent.id.get_display_name()));
            let Some(index) = self.prompt_selection(question, choices.clone(), 0)?.checked_sub(1) else {
                return Ok(());
            };
            settings[index].1(self)?;
            self.client.call(StoreDraft { draft: self.draft.clone() })?;
        }
    }

    fn ask_paths(&mut self) -> Result<()> {
        let frozen = self.prompt_paths(msg!("wizard-frozen"), &self.draft.document.form.frozen)?;
        let allowed = self.prompt_paths(msg!("wizard-ask-allowed"), &self.draft.document.form.allowed)?;
        self.draft.document.form.frozen = frozen;
        self.draft.document.form.allowed = allowed;
        Ok(())
    }

    fn ask_caps(&mut self) -> Result<()> {
        self.terminal
            .print_progress(&format_caps(&self.client.call(PreviewDraft { draft: self.draft.clone() })?.default_caps));
        loop {
            let mut caps = GoalCaps::default();
            let unparsed = caps.parse_line(&prompt_line(&msg!("wizard-ask-caps"), "")?);
            let Some(text) = unparsed.first() else {
                self.draft.document.form.caps = caps.or(self.draft.document.form.caps.clone());
                return Ok(());
            };
            self.print_message(msg!("wizard-not-a-cap", text = text));
        }
    }

    fn ask_gates(&mut self) -> Result<()> {
        self.print_message(msg!("wizard-gates"));
        for gate in &self.draft.document.form.gates {
            self.terminal.print_progress(&format!("  {}", gate.text));
        }
        loop {
            let text = prompt_line(&msg!("wizard-ask-gate"), "")?;
            if text.is_empty() {
                return Ok(());
            }
            self.draft.document.form.gates.push(FormRow::new(Layer::Limit, text));
        }
    }

    fn ask_agent(&mut self) -> Result<()> {
        let names = AgentId::NAMED.map(|agent| Message::verbatim(agent.get_display_name()));
        let choices: Vec<_> = names.into_iter().chain([msg!("wizard-agent-command")]).collect();
        let default_agent = self.draft.resolve_agent().id;
        let default_index = AgentId::NAMED.iter().position(|agent| *agent == default_agent).unwrap_or(0);
        self.draft.options.agent = Some(loop {
            let index = self.prompt_selection(msg!("wizard-agent"), choices.clone(), default_index)?;
            if let Some(&agent) = AgentId::NAMED.get(index) {
                break agent.into();
            }
            let command = prompt_line(&msg!("wizard-command"), "")?;
            if !command.is_empty() {
                break AgentSpec::from_command(command);
            }
        });
        self.ask_network()
    }

    pub(super) fn ask_network(&mut self) -> Result<()> {
        let network_need = self.client.call(InferNetworkNeed { document: self.draft.document.clone() })?;
        let default_network = self.draft.document.form.network.unwrap_or(network_need.is_some());
        if let Some(need) = network_need {
            self.print_message(need);
        }
        let allows_network = self.prompt_confirmation(msg!("wizard-network"), default_network)?;
        self.draft.document.form.network = allows_network.then_some(true);
        Ok(())
    }

    fn ask_schedule(&mut self) -> Result<()> {
        let mut start_at = self.draft.options.start_at.clone().unwrap_or_default();
        loop {
            start_at = prompt_line(&msg!("schedule-ask-start"), &start_at)?;
            self.draft.options.start_at = Some(start_at.clone()).filter(|text| !text.is_empty());
            let Err(error) = self.draft.options.parse_start_at() else { break };
            self.draft.options.start_at = None;
            start_at.clear();
            self.terminal.print_error(&error.into());
        }
        let primary = self.draft.resolve_agent().id;
        let agents: Vec<_> = AgentId::NAMED.into_iter().filter(|agent| *agent != primary).collect();
        let names = agents.iter().map(|agent| Message::verbatim(agent.get_display_name()));
        let choices = [msg!("schedule-fallback-none")].into_iter().chain(names).collect();
        let index = match primary {
            AgentId::Command => 0,
            _ => self.prompt_selection(msg!("schedule-fallback"), choices, 0)?,
        };
        self.draft.options.fallback_agent = index.checked_sub(1).map(|index| agents[index]);
        Ok(())
    }
}
