//! Adopting a conversation that the user began.

use longrun_model::machine::DEFAULT_ADOPTED_INTERVAL_MS;
use longrun_model::time::MINUTE_MS;
use longrun_model::{Adoption, Options, Run};
use longrun_runner::find_session_log;
use longrun_text::{Result, msg};

use super::ControlError;
use crate::Service;

/// Makes a session cycle 0 of the run. This is the user's consent to a prompt in it every `every_ms`, so it is
/// recorded in the ledger, where no file of the run can grant it.
pub fn adopt_session(service: &Service, run: &Run, session: &str, every_ms: Option<u64>) -> Result<()> {
    let (agent, _) =
        find_session_log(&service.dirs, session).ok_or(ControlError::UnknownSession { session: session.to_owned() })?;
    let ledger = &service.ledger;
    let stored_options = ledger.get_options(run.id)?;
    let every_ms = every_ms.unwrap_or(DEFAULT_ADOPTED_INTERVAL_MS);
    let adopt = Some(Adoption { agent: agent.into(), session: session.to_owned() });
    if stored_options.adopt != adopt && ledger.find_cycle(run.id, 0)?.is_some() {
        return Err(ControlError::AdoptionAfterStart.into());
    }
    ledger.with_transaction(|| {
        ledger.set_options(run.id, &Options { adopt, every_ms: Some(every_ms), ..stored_options })?;
        let message = msg!("run-consent", session = session, minutes = every_ms.div_ceil(MINUTE_MS));
        service.add_notice(run, message)
    })
}
