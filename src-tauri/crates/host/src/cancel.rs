//! [`Cancel`]: a cancellation token. Clones share one flag.

use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use longrun_text::{Error, Result};

#[derive(Clone, Default)]
pub struct Cancel {
    flag: Arc<AtomicBool>,
    is_terminated: Arc<AtomicBool>,
    condition: Option<Arc<dyn Fn() -> bool + Send + Sync + RefUnwindSafe>>,
}

impl fmt::Debug for Cancel {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Cancel").field(&self.is_cancelled()).finish()
    }
}

impl From<Arc<AtomicBool>> for Cancel {
    fn from(flag: Arc<AtomicBool>) -> Self {
        Self { flag, ..Self::default() }
    }
}

impl Cancel {
    /// Returns a token that is cancelled if this one is, or while `condition` holds. It never cancels this one.
    #[must_use]
    pub fn with_condition(&self, condition: impl Fn() -> bool + Send + Sync + RefUnwindSafe + 'static) -> Self {
        let parent = self.clone();
        Self { condition: Some(Arc::new(move || parent.is_cancelled() || condition())), ..Self::default() }
    }

    /// The caller sets `flag` before it cancels this token on behalf of the system, as at a shutdown.
    #[must_use]
    pub fn with_termination_flag(self, flag: Arc<AtomicBool>) -> Self {
        Self { is_terminated: flag, ..self }
    }

    /// Whether the system, and not the user, has asked this process to exit.
    pub fn is_terminated(&self) -> bool {
        self.is_terminated.load(Ordering::SeqCst)
    }

    pub fn cancel(&self) {
        self.flag.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.flag.load(Ordering::Relaxed) || self.condition.as_ref().is_some_and(|condition| condition())
    }

    /// Returns an error of kind `Cancelled` after [`Self::cancel`], for use with `?` between steps.
    pub fn check(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::cancelled()) } else { Ok(()) }
    }
}
