//! The app's [`Client`]. Commands call it on a blocking thread, so that slow work never stalls the window.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::sync::{Mutex, MutexGuard, PoisonError};

use longrun_service::types::Cancel;
use longrun_service::{CallContext, Client, LaunchOutput, Launcher, Operation, Progress};
use longrun_text::{Error, Result};
use tauri::{AppHandle, Manager};
use tauri_plugin_shell::ShellExt;

/// The name of the `longrun` command, which is bundled beside the app.
const SIDECAR_NAME: &str = "longrun";

/// Starts the sidecar from Rust. The web view has no permission of the shell plugin.
struct SidecarLauncher(AppHandle);

impl Launcher for SidecarLauncher {
    fn run_command(&self, arguments: Vec<OsString>, environment: Vec<(OsString, OsString)>) -> Result<LaunchOutput> {
        let convert_error = |error: tauri_plugin_shell::Error| Error::internal(&error).with_source(error);
        let command = self.0.shell().sidecar(SIDECAR_NAME).map_err(convert_error)?.args(arguments).envs(environment);
        let output = tauri::async_runtime::block_on(command.output()).map_err(convert_error)?;
        Ok(LaunchOutput {
            exit_code: output.status.code(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        })
    }
}

/// Creates the client that [`get_client`] returns. Call it once, before any window opens.
pub fn install_client(app: &AppHandle) {
    app.manage(Client::from_environment().with_launcher(SidecarLauncher(app.clone())));
}

pub fn get_client(app: &AppHandle) -> Client {
    app.state::<Client>().inner().clone()
}

pub async fn run_blocking<T: Send + 'static>(
    app: &AppHandle,
    body: impl FnOnce(&Client) -> Result<T> + Send + 'static,
) -> Result<T> {
    let client = get_client(app);
    tauri::async_runtime::spawn_blocking(move || body(&client)).await.map_err(Error::internal)?
}

/// Calls `operation`. With a `job` id, which the window chooses, [`cancel_job`] can cancel it.
pub async fn call_operation<O>(
    app: &AppHandle,
    operation: O,
    job: Option<String>,
    on_progress: impl Fn(Progress) + Send + Sync + 'static,
) -> Result<O::Output>
where
    O: Operation<Output: Send> + Send + 'static,
{
    let cancel = Cancel::default();
    lock_jobs().extend(job.clone().map(|id| (id, cancel.clone())));
    let call = move |client: &Client| client.call_with(operation, &CallContext { cancel, on_progress: &on_progress });
    let result = run_blocking(app, call).await;
    if let Some(id) = job {
        lock_jobs().remove(&id);
    }
    result
}

pub fn cancel_job(id: &str) {
    if let Some(cancel) = lock_jobs().get(id) {
        cancel.cancel();
    }
}

fn lock_jobs() -> MutexGuard<'static, BTreeMap<String, Cancel>> {
    static JOBS: Mutex<BTreeMap<String, Cancel>> = Mutex::new(BTreeMap::new());
    JOBS.lock().unwrap_or_else(PoisonError::into_inner)
}
