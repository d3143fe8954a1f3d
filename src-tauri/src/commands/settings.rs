//! Commands for the global settings, the diagnosis of this machine, forges and API keys.

use longrun_service::operations::*;
use longrun_service::types::*;
use longrun_text::{Error, Result};
use tauri::AppHandle;

use crate::backend::run_blocking;

forward_commands! {
    custom: [recover_ledger];

    get_settings() => GetSettings {};
    set_settings(settings: Settings) => SetSettings { settings };
    diagnose_machine() => DiagnoseMachine {};
    find_ledger_damage() => FindLedgerDamage {};
    list_hosts() => ListHosts {};
    add_host(name: String, destination: String) => AddHost { name, destination };
    check_host(name: String) => CheckHost { name };
    install_on_host(name: String) => InstallOnHost { name };
    remove_host(name: String) => RemoveHost { name };
    list_forges() => ListForges {};
    add_forge(forge: NewForge) => AddForge { forge };
    test_forge(url: String) => TestForge { url };
    remove_forge(url: String) => RemoveForge { url };
    list_api_keys() => ListApiKeys {};
    set_api_key(agent: AgentId, key: String) => SetApiKey { agent, key };
    remove_api_key(agent: AgentId) => RemoveApiKey { agent };
}

#[tauri::command]
#[specta::specta]
async fn recover_ledger(app: AppHandle) -> Result<LedgerRecovery> {
    let recovery = run_blocking(&app, |client| client.call(RecoverLedger {})).await?;
    if !crate::start_background_services(&app).map_err(Error::internal)? {
        // The running watcher has the damaged file open.
        app.request_restart();
    }
    Ok(recovery)
}
