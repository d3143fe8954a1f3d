//! Gives a fork the base of its parent, so that its delivery includes the work that it started with.

use longrun_git::Repo;
use longrun_model::{Delivery, DeliveryBase, Run};
use longrun_text::Result;

use crate::installation::Installation;

pub fn inherit_delivery_base(installation: &Installation, parent: &Run, fork: &Run) -> Result<()> {
    let ledger = &installation.ledger;
    let Some(baseline) = ledger.find_cycle(parent.id, 0)? else { return Ok(()) };
    let repo = Repo::discover(&parent.project)?;
    let snapshots = installation.open_snapshots(parent)?;
    let head = snapshots.get_parent_commit(&baseline.before)?;
    let is_user_commit = head.as_ref().is_none_or(|head| repo.has_commit(head));
    let base = match ledger.find_delivery(parent.id)? {
        // The parent is a fork itself, and started from a checkpoint.
        Some(delivery) if !is_user_commit => delivery.base,
        _ => {
            let base_branch = ledger.find_workspace(parent.id)?.and_then(|workspace| workspace.base_branch);
            DeliveryBase { snapshot: baseline.before, head, branch: base_branch.or(repo.get_current_branch()?) }
        }
    };
    installation.open_snapshots(fork)?.copy_snapshots_from(&snapshots, &[&base.snapshot], None)?;
    ledger.set_delivery(fork.id, &Delivery::new(base))
}
