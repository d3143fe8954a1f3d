//! The receipt's statements about the sandbox and the gates. They cover the whole run, not only its last start.

use longrun_model::RunId;
use longrun_store::{Ledger, Protection};
use longrun_text::{Message, Result, msg};

pub(crate) fn list_protection_labels(ledger: &Ledger, run_id: RunId) -> Result<Vec<Message>> {
    let find_record = |protection| ledger.find_protection_record(run_id, protection);
    let are_checks_sandboxed = find_record(Protection::CheckSandbox)? == Some(true);
    let mut labels = vec![match find_record(Protection::AgentSandbox)? {
        Some(true) if find_record(Protection::CommandSandbox)? == Some(false) => msg!("receipt-sandbox-left"),
        Some(true) => msg!("receipt-sandboxed"),
        Some(false) => msg!("receipt-unsandboxed"),
        None => msg!("receipt-no-agent-started"),
    }];
    labels.push(if are_checks_sandboxed {
        msg!("receipt-checks-sandboxed")
    } else {
        msg!("receipt-checks-unsandboxed")
    });
    labels.push(match find_record(Protection::Gates)? {
        Some(true) if are_checks_sandboxed => msg!("receipt-gates-enforced"),
        Some(true) => msg!("receipt-gates-partial"),
        Some(false) | None => msg!("receipt-gates-told"),
    });
    labels.extend(ledger.list_agent_limitations(run_id)?);
    Ok(labels)
}
