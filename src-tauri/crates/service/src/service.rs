//! [`Service`], the open installation on which the modules of this crate work.

use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;

use longrun_host::Dirs;
use longrun_model::RunId;
use longrun_runner::Installation;
use longrun_store::{LEDGER_FILE_NAME, Ledger};
use longrun_text::Result;

use crate::dispatcher::Dispatcher;
use crate::launcher::Launcher;

/// It is not exported, so a front end cannot reach the ledger. Clones share one connection.
#[derive(Clone)]
pub struct Service {
    installation: Installation,
    /// `None` starts background processes as detached children of this one.
    pub(crate) launcher: Option<Arc<dyn Launcher>>,
    /// `None` outside a call of a client.
    pub(crate) dispatcher: Option<Arc<dyn Dispatcher>>,
}

impl Service {
    /// Opens the ledger, and creates it on first use. The `longrun` command is expected beside the running program.
    pub(crate) fn open(dirs: Dirs) -> Result<Self> {
        longrun_host::fs::create_private_directory(&dirs.data)?;
        let ledger_directory = dirs.data.clone();
        Self::open_with_ledger_in(dirs, &ledger_directory)
    }

    pub(crate) fn open_with_ledger_in(dirs: Dirs, ledger_directory: &Path) -> Result<Self> {
        let ledger = Ledger::open(&ledger_directory.join(LEDGER_FILE_NAME))?;
        let program = std::env::current_exe()?.with_file_name(format!("longrun{}", std::env::consts::EXE_SUFFIX));
        Ok(Self { installation: Installation { dirs, ledger, program }, launcher: None, dispatcher: None })
    }

    pub(crate) fn with_launcher(self, launcher: Option<Arc<dyn Launcher>>) -> Self {
        Self { launcher, ..self }
    }

    pub(crate) fn with_dispatcher(self, dispatcher: impl Dispatcher + 'static) -> Self {
        Self { dispatcher: Some(Arc::new(dispatcher)), ..self }
    }

    pub(crate) fn get_dispatcher(&self) -> Result<&dyn Dispatcher> {
        self.dispatcher.as_deref().ok_or_else(|| longrun_text::Error::internal("the service has no dispatcher"))
    }

    /// Returns the dispatcher if `run` is on a host, and `None` if it is on this machine.
    pub(crate) fn find_dispatcher(&self, run: RunId) -> Result<Option<&dyn Dispatcher>> {
        self.ledger.find_remote_run(run)?.map(|_| self.get_dispatcher()).transpose()
    }
}

impl Deref for Service {
    type Target = Installation;

    fn deref(&self) -> &Installation {
        &self.installation
    }
}
