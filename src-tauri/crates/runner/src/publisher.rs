//! [`Publisher`], by which the service supplies the forge.

use longrun_host::Cancel;
use longrun_model::{DeliveryReport, Run};
use longrun_text::Result;

/// The part of a delivery that needs a forge, which the runner does not know.
pub trait Publisher: Sync {
    /// With the status `Rebasing`, it has stored a pending rebase.
    fn publish_run(&self, run: &Run, cancel: &Cancel) -> Result<DeliveryReport>;

    /// Called for a run that is delivered in another way. It may open a gate, and publishes nothing.
    fn offer_publishing(&self, run: &Run) -> Result<()>;
}
