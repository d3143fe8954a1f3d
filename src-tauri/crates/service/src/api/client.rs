//! [`Client`]: typed calls, and the dispatch with the one authorisation check.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use longrun_host::{Cancel, Dirs, inode, process};
use longrun_model::Run;
use longrun_store::LEDGER_FILE_NAME;
use longrun_text::{Error, Result};
use parking_lot::Mutex;

use super::operations::{AnyOperation, AnyOutput};
use super::remote::{self, HostLinks};
use super::{Access, ApiError, CallContext, Operation, PROTOCOL_VERSION, Progress, Request, Response};
use crate::launcher::Launcher;
use crate::locate::{self, RunRef};
use crate::{Service, diagnostics, history};

/// A runner backs up the ledger more often. This covers what changes between runs, such as settings.
const MAX_BACKUP_AGE: Duration = Duration::from_secs(24 * 60 * 60);

/// A connection to one user's installation. Clones share it.
///
/// The ledger is opened by the first operation that needs it, so hooks and searches never pay for that.
#[derive(Clone)]
pub struct Client {
    dirs: Result<Dirs>,
    launcher: Option<Arc<dyn Launcher>>,
    service: Arc<Mutex<Option<OpenService>>>,
    links: HostLinks,
}

/// A service, and the identity of the ledger file that it has open.
type OpenService = (Service, Option<String>);

impl Client {
    pub fn new(dirs: Dirs) -> Self {
        Self { dirs: Ok(dirs), launcher: None, service: Arc::default(), links: HostLinks::default() }
    }

    /// Uses the directories that the environment names. If there are none, only operations that need them fail.
    pub fn from_environment() -> Self {
        Self { dirs: Dirs::discover(), launcher: None, service: Arc::default(), links: HostLinks::default() }
    }

    /// Starts background processes through `launcher`, and not as children of this process.
    #[must_use]
    pub fn with_launcher(self, launcher: impl Launcher + 'static) -> Self {
        Self { launcher: Some(Arc::new(launcher)), service: Arc::default(), ..self }
    }

    pub fn call<O: Operation>(&self, operation: O) -> Result<O::Output> {
        self.call_with(operation, &CallContext::default())
    }

    pub fn call_with<O: Operation>(&self, operation: O, context: &CallContext) -> Result<O::Output> {
        let request = Request::from(operation);
        let operation = request.operation.get_name();
        let output = self.dispatch(request, context).result?;
        Ok(O::extract_output(output).ok_or(ApiError::MismatchedResponse { operation })?)
    }

    pub fn dispatch(&self, request: Request, context: &CallContext) -> Response {
        let result = self.execute_request(request, context).inspect_err(diagnostics::log_error);
        Response { version: PROTOCOL_VERSION, result }
    }

    /// Answers another machine's requests until `input` ends.
    pub fn serve_requests(&self, input: impl std::io::BufRead, output: impl std::io::Write + Send) -> Result<()> {
        remote::serve_client(self, input, output)
    }

    pub(super) fn get_dirs(&self) -> Result<&Dirs> {
        self.dirs.as_ref().map_err(Error::clone)
    }

    pub(super) fn get_links(&self) -> &HostLinks {
        &self.links
    }

    /// Returns the open service, unless its ledger has been replaced by a recovery. A failure to open is not cached.
    fn open_service(&self, dirs: &Dirs) -> Result<Service> {
        let read_identity = || dirs.data.join(LEDGER_FILE_NAME).metadata().ok().as_ref().map(inode::get_identity);
        let mut cached = self.service.lock();
        if let Some((service, _)) = cached.as_ref().filter(|(_, identity)| *identity == read_identity()) {
            return Ok(service.clone());
        }
        *cached = None;
        let service = Service::open(dirs.clone())?.with_launcher(self.launcher.clone());
        history::migrate_snapshots(&service)?;
        if !process::is_started_by_run() {
            service.ledger.refresh_backup(MAX_BACKUP_AGE);
        }
        *cached = Some((service.clone(), read_identity()));
        Ok(service)
    }

    fn execute_request(&self, request: Request, context: &CallContext) -> Result<AnyOutput> {
        if request.version != PROTOCOL_VERSION {
            return Err(ApiError::UnsupportedVersion { version: request.version }.into());
        }
        let call = Call::new(self, context);
        call.authorize(&request.operation)?;
        remote::route_operation(&call, request.operation)
    }
}

/// What the body of an operation can reach.
pub(super) struct Call<'a> {
    client: &'a Client,
    context: &'a CallContext<'a>,
    service: OnceLock<Result<Service>>,
}

impl<'a> Call<'a> {
    pub fn new(client: &'a Client, context: &'a CallContext<'a>) -> Self {
        Self { client, context, service: OnceLock::new() }
    }

    pub fn get_client(&self) -> &Client {
        self.client
    }

    pub fn get_links(&self) -> &HostLinks {
        self.client.get_links()
    }

    fn authorize(&self, operation: &AnyOperation) -> Result<(), ApiError> {
        if operation.get_access() == Access::User && !self.is_from_user() {
            tracing::warn!(operation = operation.get_name(), "refused to a child process of a run");
            return Err(ApiError::PermissionDenied { operation: operation.get_name() });
        }
        Ok(())
    }

    pub fn is_from_user(&self) -> bool {
        !process::is_started_by_run()
    }

    pub fn get_dirs(&self) -> Result<&Dirs> {
        self.client.get_dirs()
    }

    pub fn get_cancel(&self) -> &Cancel {
        &self.context.cancel
    }

    pub fn emit_progress(&self, progress: Progress) {
        (self.context.on_progress)(progress);
    }

    pub fn open_service(&self) -> Result<&Service> {
        // The client's own copy has no dispatcher, which would be a reference cycle.
        let open_service = || Ok(self.client.open_service(self.get_dirs()?)?.with_dispatcher(self.client.clone()));
        self.service.get_or_init(open_service).as_ref().map_err(Error::clone)
    }

    /// Drops the client's connection to the ledger.
    pub fn close_service(&self) {
        *self.client.service.lock() = None;
    }

    /// Calls `body` with the run that `run` names, which is registered if it is new.
    pub fn with_run<T>(&self, run: RunRef, body: impl FnOnce(&Service, &Run) -> Result<T>) -> Result<T> {
        let service = self.open_service()?;
        body(service, &locate::resolve_run(service, &run)?)
    }

    /// Like [`Self::with_run`], and also accepts a run whose directory was deleted.
    pub fn with_past_run<T>(&self, run: RunRef, body: impl FnOnce(&Service, &Run) -> Result<T>) -> Result<T> {
        let service = self.open_service()?;
        let resolved = locate::resolve_run(service, &run);
        body(service, &resolved.or_else(|error| locate::get_known_run(service, &run).map_err(|_| error))?)
    }
}
