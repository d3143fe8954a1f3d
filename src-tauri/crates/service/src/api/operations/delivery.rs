//! The whole run's change: reading it, commenting on it, applying it and publishing it.

use crate::api::types::*;
use crate::{delivery, follow_through, publishing};

declare_operations! {
    Delivery, call;

    /// Returns the run's change without its run directory, limited to `paths` unless that is empty.
    GetRunDiff { run: RunRef, paths: Vec<String>, has_patch: bool } -> Diff
    where Anyone, route Changes => {
        call.with_past_run(run, |service, run| delivery::compute_run_diff(service, run, &paths, has_patch))
    };

    /// Like [`GetRunDiff`], as numbered lines with highlighted syntax.
    ListFileChanges { run: RunRef, paths: Vec<String> } -> Vec<FileChanges>
    where Anyone, route Changes => {
        call.with_past_run(run, |service, run| delivery::list_file_changes(service, run, &paths))
    };

    /// Returns the changed files, and what [`ApplyRun`] would find.
    GetChangesView { run: RunRef } -> ChangesView
    where Anyone, route Changes => call.with_past_run(run, delivery::build_changes_view);

    /// If the user's branch has moved, the run must prove the work again. With `resume` it is started in the background
    /// for that, and otherwise the caller starts it.
    ApplyRun { run: RunRef, options: ApplyOptions, resume: Option<Consent> } -> DeliveryReport
    where User, route Custom => {
        call.with_past_run(run, |service, run| delivery::apply_run(service, run, options, resume))
    };

    UndoApply { run: RunRef } -> DeliveryReport
    where User, route Custom => {
        call.with_past_run(run, |service, run| longrun_runner::delivery::undo_apply(service, run))
    };

    /// Completes an apply or an undo whose process was killed.
    CompleteApply { run: RunRef } -> ()
    where User, route Project => {
        call.with_past_run(run, |service, run| longrun_runner::delivery::complete_apply(service, run))
    };

    /// Pushes a done run's change, and opens or updates its pull request.
    PublishRun { run: RunRef } -> DeliveryReport
    where User, route Custom => {
        call.with_past_run(run, |service, run| publishing::publish_run(service, run, call.get_cancel()))
    };

    /// Returns the state of the run's pull request, as of its last poll.
    GetPublication { run: RunRef } -> PublicationView
    where Anyone, route Mirror => call.with_past_run(run, publishing::build_publication_view);

    /// Returns the repository in which [`PublishRun`] would open the pull request. It reads the forge's token.
    FindPublishRepository { run: RunRef } -> Option<String>
    where User, route Absent => call.with_past_run(run, publishing::find_publish_repository);

    StopFollowing { run: RunRef } -> ()
    where User => call.with_past_run(run, publishing::stop_following);

    /// Polls and repairs the pull requests of all runs, and returns when none is open.
    FollowPullRequests {} -> ()
    where User => follow_through::follow_pull_requests(call.open_service()?, call.get_cancel());

    /// Queues a note that names the file and quotes the line. It reopens a done run.
    AddLineComment { run: RunRef, comment: LineComment } -> ()
    where User, route Action => call.with_run(run, |service, run| delivery::add_line_comment(service, run, &comment));
}
