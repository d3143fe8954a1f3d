//! Sends a drafting prompt to the draft's agent, and parses its structured response.

use longrun_agents::{CredentialSource, LaunchConfig, get_backend};
use longrun_host::{Cancel, SandboxPolicy};
use longrun_model::{AgentSpec, Options};
use longrun_runner::{select_default_agent, templates};
use longrun_text::Result;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::draft::Draft;
use super::error::WizardError;
use super::project_detection::detect_project;
use crate::Service;
use crate::one_shot::run_one_shot_prompt;

impl Draft {
    /// Returns the agent that the run would use.
    pub fn resolve_agent(&self) -> AgentSpec {
        // An invalid `loop.env` is reported where the goal is graded.
        let options = self.resolve_options().unwrap_or_else(|_| self.options.clone());
        options.agent.unwrap_or_else(|| select_default_agent(options.reviewer.is_some()))
    }

    /// Configures a session for the prompt in `template_name`. It has no network access, whatever the run's options.
    pub(super) fn build_launch_config(
        &self,
        service: &Service,
        template_name: &str,
        output_schema: Value,
    ) -> Result<LaunchConfig> {
        let form = &self.document.form;
        if form.outcome.trim().is_empty() {
            return Err(WizardError::MissingOutcome.into());
        }
        let agent = self.resolve_agent();
        let capabilities = get_backend(agent.id).get_capabilities();
        if !(capabilities.supports_read_only && capabilities.has_sandbox) {
            return Err(WizardError::UnsupportedAgent.into());
        }
        let project_info = detect_project(&self.project)?;
        let context = json!({ "outcome": form.outcome, "criteria": form.criteria, "survey": project_info, "issue": self.find_issue_section() });
        let uses_api_key = self.options.api_key == Some(true);
        Ok(LaunchConfig {
            agent,
            model: self.options.model.clone(),
            working_directory: self.project.clone(),
            prompt: templates::render_template(self.lang, template_name, context)?,
            sandbox: SandboxPolicy {
                is_enabled: self.options.is_sandbox_enabled(),
                allows_network: false,
                hidden_paths: longrun_runner::list_private_directories(&service.dirs),
                ..SandboxPolicy::default()
            },
            output_schema: Some(output_schema),
            hook_program: service.program.clone(),
            credential_source: if uses_api_key { CredentialSource::Keyring } else { CredentialSource::Login },
            allows_extra_usage: self.options.extra_usage == Some(true),
            ..LaunchConfig::default()
        })
    }
}

pub(super) fn request_json<T: DeserializeOwned>(
    service: &Service,
    config: LaunchConfig,
    options: &Options,
    cancel: &Cancel,
) -> Result<T> {
    let state_directory = tempfile::tempdir_in(&service.dirs.data)?;
    let config = LaunchConfig { state_directory: state_directory.path().to_owned(), ..config };
    let response = run_one_shot_prompt(service, config, options, cancel)?;
    // A model may wrap the object in prose or in a code fence.
    let object = response.find('{').zip(response.rfind('}')).and_then(|(start, end)| response.get(start..=end));
    let parsed = serde_json::from_str(object.unwrap_or(&response));
    Ok(parsed.map_err(|source| WizardError::InvalidAgentResponse { response: response.clone(), source })?)
}

/// Builds the JSON schema of `{name: [{item_properties}]}`, in the strict form that both model providers accept.
pub(super) fn build_list_schema(name: &str, item_properties: Value) -> Value {
    let build_object_schema = |properties: Value| {
        let required: Vec<_> = properties.as_object().into_iter().flat_map(|fields| fields.keys()).collect();
        json!({ "type": "object", "required": required, "properties": properties, "additionalProperties": false })
    };
    build_object_schema(json!({ name: { "type": "array", "items": build_object_schema(item_properties) } }))
}
