//! A run's options with every default filled in, for a form that edits them.

use longrun_model::{AgentSpec, Caps, DEFAULT_MUTATION_MS, OnDone, Options, OptionsError, Run};
use longrun_runner::ResolvedConfig;
use longrun_text::{Message, Result, UserError};
use serde::{Deserialize, Serialize};

use crate::Service;

/// The options that are not caps, each with its effective value.
#[derive(Debug, Serialize, Deserialize, specta::Type)]
pub struct AgentSettings {
    pub sandbox: bool,
    pub network: bool,
    pub keep_conversation: bool,
    pub api_key: bool,
    pub extra_usage: bool,
    pub on_done: OnDone,
    pub every_ms: u64,
    pub mutation_ms: u64,
}

impl From<&Options> for AgentSettings {
    fn from(options: &Options) -> Self {
        Self {
            sandbox: options.is_sandbox_enabled(),
            network: options.is_network_enabled(),
            keep_conversation: options.keep_conversation.unwrap_or_default(),
            api_key: options.api_key.unwrap_or_default(),
            extra_usage: options.extra_usage.unwrap_or_default(),
            on_done: options.on_done.unwrap_or(OnDone::PRESELECTED),
            every_ms: options.every_ms.unwrap_or_default(),
            mutation_ms: options.mutation_ms.unwrap_or(DEFAULT_MUTATION_MS),
        }
    }
}

#[derive(Debug, Serialize, Deserialize, specta::Type)]
pub struct Defaults {
    pub caps: Caps,
    pub settings: AgentSettings,
}

#[derive(Debug, Serialize, Deserialize, specta::Type)]
pub struct EffectiveOptions {
    pub agent: AgentSpec,
    pub caps: Caps,
    pub settings: AgentSettings,
    /// The user's options merged over the goal's.
    pub options: Options,
}

#[derive(Debug, Serialize, Deserialize, specta::Type)]
pub struct InvalidOption {
    /// Names the field of [`Options`].
    pub error: OptionsError,
    pub message: Message,
}

impl From<OptionsError> for InvalidOption {
    fn from(error: OptionsError) -> Self {
        Self { message: error.message(), error }
    }
}

pub fn get_defaults() -> Defaults {
    Defaults { caps: Caps::default(), settings: (&Options::default()).into() }
}

pub fn get_effective_options(service: &Service, run: &Run) -> Result<EffectiveOptions> {
    let ResolvedConfig { agent, caps, options, .. } = ResolvedConfig::load(service, run, Options::default())?;
    Ok(EffectiveOptions { agent, caps, settings: (&options).into(), options })
}
