//! A run's cycles, diffs and report, and rewinding, forking and removing it.

use std::path::PathBuf;

use longrun_host::fs;
use longrun_model::ProjectPath;

use crate::api::types::*;
use crate::settings::resolve_language;
use crate::{history, locate, report, views};

declare_operations! {
    History, call;

    /// Lists the last `count` cycles whose number is at most `last`.
    ListCycleRows { run: RunId, last: u32, count: u32 } -> Vec<CycleRow>
    where Anyone, route Query => views::list_cycle_rows(call.open_service()?, run, last, count);

    /// Lists every cycle as the report shows it.
    ListReportCycles { run: RunRef, lang: Lang } -> Vec<ReportCycle>
    where Anyone, route Query => call.with_past_run(run, |service, run| report::list_cycles(service, run, lang));

    GetCycle { run: RunRef, number: u32 } -> CycleView
    where Anyone, route Query => call.with_past_run(run, |service, run| views::build_cycle_view(service, run, number));

    ListCycleEvents { run: RunId, number: u32 } -> Vec<LoggedEvent>
    where Anyone, route Custom => call.open_service()?.ledger.list_cycle_events(run, number);

    /// Lists the files that the cycles `first` to `last` changed.
    ListChangedFiles { run: RunRef, first: u32, last: u32 } -> Vec<FileDiff>
    where Anyone, route Query => {
        call.with_past_run(run, |service, run| history::list_changed_files(service, run, first..=last))
    };

    /// Returns the patch of the cycles `first` to `last`, limited to `paths` unless that is empty.
    GetDiff { run: RunRef, first: u32, last: u32, paths: Vec<String> } -> Diff
    where Anyone, route Query => {
        call.with_past_run(run, |service, run| history::compute_diff(service, run, first..=last, &paths))
    };

    GetRevertedDiff { run: RunRef, snapshot: String, path: String } -> Diff
    where Anyone, route Query => {
        call.with_past_run(run, |service, run| views::compute_reverted_diff(service, run, &snapshot, &path))
    };

    BuildReport { run: RunRef, lang: Option<Lang> } -> Report
    where Anyone, route Custom => call.with_past_run(run, |service, run| {
        report::build_report(service, run, resolve_language(service, lang)?)
    });

    /// Returns the report with its plain text. With `html_path`, also writes it there as one page.
    RenderReport { run: RunRef, lang: Option<Lang>, html_path: Option<PathBuf> } -> (Report, String)
    where Anyone, route Custom => call.with_past_run(run, |service, run| {
        let lang = resolve_language(service, lang)?;
        let report = report::build_report(service, run, lang)?;
        if let Some(path) = html_path {
            fs::write(&path, report::render_html(&report, lang)?)?;
        }
        let text = report::render_text(&report, lang)?;
        Ok((report, text))
    });

    /// Lists what [`RewindRun`] would change, or with no `number` [`UndoRewind`]. It takes the run's lock and a snapshot.
    PreviewRewind { run: RunRef, number: Option<u32> } -> RewindPreview
    where User, route Query => call.with_past_run(run, |service, run| history::preview_rewind(service, run, number));

    RewindRun { run: RunRef, number: u32 } -> Rewind
    where User, route Action => call.with_past_run(run, |service, run| history::rewind_run(service, run, Some(number)));

    UndoRewind { run: RunRef } -> Rewind
    where User, route Action => call.with_past_run(run, |service, run| history::rewind_run(service, run, None));

    ListSnapshots { run: RunRef } -> Vec<NamedSnapshot>
    where Anyone, route Query => call.with_past_run(run, history::list_snapshots);

    /// `snapshot` is a name, or the beginning of an id.
    ListSnapshotFiles { run: RunRef, snapshot: String } -> Vec<ProjectPath>
    where Anyone, route Query => {
        call.with_past_run(run, |service, run| history::list_snapshot_files(service, run, &snapshot))
    };

    ReadSnapshotFile { run: RunRef, snapshot: String, path: String } -> Vec<u8>
    where Anyone, route Query => {
        call.with_past_run(run, |service, run| history::read_snapshot_file(service, run, &snapshot, &path))
    };

    /// Records that the run's project is now at `project`. It refuses any other project.
    RelocateRun { run: RunId, project: PathBuf } -> ()
    where User, route Project => locate::relocate_run(call.open_service()?, run, &project);

    ForkRun { run: RunRef, number: u32 } -> Run
    where User => call.with_past_run(run, |service, run| history::fork_run(service, run, number));

    /// Lists the runs that have been done for at least `days`.
    ListOldRuns { days: u32 } -> Vec<RunSummary>
    where Anyone => {
        let service = call.open_service()?;
        Ok(views::summarize_runs(service, &history::list_old_runs(service, days)?))
    };

    /// With `is_forced`, it also removes a run whose work cannot be saved.
    RemoveRuns { runs: Vec<RunRef>, is_forced: bool } -> Vec<Removal>
    where User, route Custom => history::remove_runs(call.open_service()?, &runs, is_forced, call.get_cancel());
}
