//! Global settings, the diagnosis of this machine, and API keys.

use longrun_store::{LEDGER_FILE_NAME, Ledger};
use longrun_text::Message;

use crate::api::types::*;
use crate::doctor::{self, keys};

declare_operations! {
    Settings, call;

    GetSettings {} -> Settings
    where Anyone => call.open_service()?.get_settings();

    SetSettings { settings: Settings } -> ()
    where User => call.open_service()?.ledger.set_settings(&settings);

    /// Returns why the checks of `run` would have no sandbox, unless they need none or the user has accepted that.
    FindSandboxFailure { run: RunRef, options: Options } -> Option<Message>
    where Anyone, route Absent => {
        call.with_run(run, |service, run| crate::settings::find_sandbox_failure(service, run, options))
    };

    /// Returns the language that the user chose, or else the system's. It never creates or migrates a ledger.
    GetLanguage {} -> Lang
    where Anyone => {
        let lang = call.get_dirs().ok().and_then(|dirs| Ledger::peek_language(&dirs.data.join(LEDGER_FILE_NAME)));
        Ok(lang.unwrap_or_else(Lang::from_system_locale))
    };

    GetAppearance {} -> Appearance
    where Anyone => crate::settings::get_appearance(call.open_service()?);

    SetAppearance { appearance: Appearance } -> ()
    where User => crate::settings::set_appearance(call.open_service()?, appearance);

    DiagnoseMachine {} -> Vec<Diagnosis>
    where Anyone => doctor::diagnose(call.get_dirs()?, call.open_service());

    /// Reads the whole ledger, and returns `None` if it is intact.
    FindLedgerDamage {} -> Option<LedgerDamage>
    where Anyone => doctor::find_ledger_damage(call.get_dirs()?);

    /// Replaces a damaged ledger with its backup.
    RecoverLedger {} -> LedgerRecovery
    where User => {
        call.close_service();
        doctor::recover_ledger(call.get_dirs()?)
    };

    /// Lists the last known quotas. `reads_logs` first imports those in the agents' logs, as each watcher does.
    ListQuotas { reads_logs: bool } -> Vec<QuotaView>
    where Anyone => {
        let service = call.open_service()?;
        if reads_logs {
            longrun_runner::import_logged_quotas(service)?;
        }
        crate::quotas::list_quotas(service)
    };

    ListApiKeys {} -> Vec<StoredKey>
    where Anyone => keys::list_keys();

    SetApiKey { agent: AgentId, key: String } -> StoredKey
    where User => keys::set_key(agent.as_str(), &key);

    RemoveApiKey { agent: AgentId } -> StoredKey
    where User => keys::remove_key(agent.as_str());
}
