//! The user's settings, which apply to every run.

use longrun_model::{Options, Run, Settings, Theme};
use longrun_runner::ResolvedConfig;
use longrun_text::{Lang, Message, Result, UserError};
use serde::{Deserialize, Serialize};

use crate::Service;

/// `None` follows the system.
#[derive(Serialize, Deserialize, specta::Type)]
pub struct Appearance {
    pub lang: Option<Lang>,
    pub theme: Option<Theme>,
}

impl Service {
    pub fn get_settings(&self) -> Result<Settings> {
        self.ledger.get_settings()
    }

    /// Returns the language that the user chose, or else the system's.
    pub fn get_language(&self) -> Result<Lang> {
        Ok(self.get_settings()?.lang.unwrap_or_else(Lang::from_system_locale))
    }
}

/// Returns `requested`, or else the user's language.
pub fn resolve_language(service: &Service, requested: Option<Lang>) -> Result<Lang> {
    requested.map_or_else(|| service.get_language(), Ok)
}

pub fn find_sandbox_failure(service: &Service, run: &Run, options: Options) -> Result<Option<Message>> {
    let config = ResolvedConfig::load(service, run, options)?;
    Ok(config.create_policy_builder(service, run).find_sandbox_error()?.map(|error| error.message()))
}

pub fn get_appearance(service: &Service) -> Result<Appearance> {
    Ok(Appearance { lang: service.get_settings()?.lang, theme: service.ledger.get_theme()? })
}

pub fn set_appearance(service: &Service, appearance: Appearance) -> Result<()> {
    service.ledger.with_transaction(|| {
        service.ledger.set_theme(appearance.theme)?;
        service.ledger.set_settings(&Settings { lang: appearance.lang, ..service.get_settings()? })
    })
}
