//! Frozen files, reverted edits, held-out checks, the receipt and `verify`.

use std::path::PathBuf;

use crate::api::types::*;
use crate::proving;

declare_operations! {
    Proof, call;

    ListFrozenPaths { run: RunRef } -> FrozenList
    where Anyone, route Query => call.with_run(run, proving::list_frozen_paths);

    /// Lets the agent change an entry of the frozen list, or a path inside one.
    ReleasePath { run: RunRef, path: String } -> FrozenList
    where User, route Action => call.with_run(run, |service, run| proving::release_path(service, run, &path));

    /// Reverses [`ReleasePath`].
    RefreezePath { run: RunRef, path: String } -> FrozenList
    where User, route Action => call.with_run(run, |service, run| proving::refreeze_path(service, run, &path));

    /// Seals an inactive run and measures its baseline.
    SealRun { run: RunRef } -> FrozenList
    where User, route Action => call.with_run(run, |service, run| proving::seal_run(service, run, call.get_cancel()));

    ListRevertedEdits { run: RunRef } -> Vec<RevertedEdit>
    where Anyone, route Query => call.with_run(run, proving::list_reverted_edits);

    /// `snapshot` selects a revert, and `paths` some of its files. With neither, restores all of the last revert.
    RestoreEdits { run: RunRef, snapshot: Option<String>, paths: Vec<String> } -> Vec<RevertedEdit>
    where User, route Action => {
        call.with_run(run, |service, run| proving::restore_edits(service, run, snapshot.as_deref(), &paths))
    };

    ListHeldOutChecks { run: RunRef } -> Vec<HeldOutCheck>
    where User, route Query => call.with_run(run, proving::list_held_out_checks);

    AddHeldOutCheck { run: RunRef, files: Option<PathBuf>, check: String } -> AddedHeldOut
    where User, route Custom => {
        call.with_run(run, |service, run| proving::add_held_out_check(service, run, files.as_deref(), &check))
    };

    RemoveHeldOutCheck { run: RunRef, check: String } -> ()
    where User, route Custom => call.with_run(run, |service, run| proving::remove_held_out_check(service, run, &check));

    GetReceipt { run: RunRef } -> Option<Receipt>
    where Anyone, route Query => call.with_run(run, |service, run| service.ledger.find_receipt(run.id));

    /// Repeats the proof. Held-out checks run only for the user: an agent could otherwise query them without limit.
    VerifyRun { run: RunRef } -> Verification
    where Anyone, route Action => call.with_run(run, |service, run| {
        proving::verify_run(service, run, call.is_from_user(), call.get_cancel())
    });
}
