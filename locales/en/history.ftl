history-no-cycle = This run has no cycle { $cycle }.
    .remedy = Choose a cycle from 0 (the start of the run) to { $last }.
history-live = “{ $run }” is still running.
    .remedy = Stop it first.
history-rewound = The run was rewound to cycle { $cycle }.
history-rewind-unfinished = A rewind is restoring the files. If it was interrupted, resume the run or rewind again to finish it.
history-rewind-undone = The rewind was undone, and the files are as they were before it.
history-nothing-to-undo = This run has no rewind left to undo.
    .remedy = Choose a cycle to rewind to.
history-forked = Forked from cycle { $cycle } of “{ $run }”.
history-worktree-made = Working on the branch { $branch }, in { $path }.
history-setting-up = Setting up the workspace: { $command }
history-setup-failed = The setup command failed in the workspace: { $command }
    { $output }
    .remedy = Fix that command in goal.md, then start the run again.
history-on-branch = The work is on the branch { $branch }. To merge it, run `git merge { $branch }`.
history-leftover-branch = The run's uncommitted changes were saved on the branch { $branch }.
history-leftover-folder = The git-ignored files and nested repositories that the run created were saved in { $path }.
history-unknown-run = Longrun has no record of a run at { $path }.
    .remedy = Give the directory of a run that has been opened or started.
history-other-branch = This run worked on the branch { $branch }, which is not checked out. Nothing was changed.
    .remedy = Switch to { $branch } and try again, or fork the run.
history-other-commit = The checked-out branch does not have this run's last commit, { $commit }. Nothing was changed.
    .remedy = Switch to the branch on which the run worked and try again, or fork the run.
history-operation-in-progress = A merge, rebase or bisect is in progress in the project. Nothing was changed.
    .remedy = Finish or abort it, then try again.
history-kept-explain = These files are left as they are, because the same lines were edited later, or because the older version of a large file is no longer stored.
history-kept-title = Files that cannot be restored
history-reopened-tasks = These tasks will be reopened, because their work is reverted: { $tasks }
history-undo = Undo the rewind
history-undo-title = Restore the files as they were before the rewind?
history-undo-explain = { $count ->
        [one] { $count } file will change
       *[other] { $count } files will change
    }. Your own edits are kept, and you can still rewind to any cycle afterwards.
history-unknown-snapshot = This run has no snapshot { $name }.
    .remedy = Run `longrun snapshot RUN` to list its snapshots.
    .window-remedy = Choose another snapshot.
history-not-in-snapshot = The snapshot { $name } has no file { $path }.
    .remedy = Give a path relative to the project, or omit the path to list the snapshot's files.
history-edited-since-revert = Nothing was restored, because the same lines of { $path } have changed since the edit was reverted.
    .remedy = Copy the lines that you want from `longrun snapshot "{ $run }" { $snapshot } "{ $path }"`.
    .window-remedy = Copy the lines that you want from the reverted change, on the run's Proof tab.
history-restored-unproved = Restored { $paths }. Resume the run to repeat the proof with this change.
history-unsaved-work = “{ $run }” has the only copy of some files, and they cannot be saved because its project is no longer at { $project }. Nothing was removed.
    .remedy = If the project was moved, remove the run by its new path. To delete those files permanently, add `--force`.
    .window-remedy = If the project was moved, locate it first. “Remove anyway” deletes those files permanently.
history-remove-anyway = Remove anyway
history-not-saved = The run's work was not saved: { $cause }
history-files-saved = Only this run had these versions of { $paths }, so they were saved in { $directory }.
history-demo-deleted = The practice project { $path } was deleted too.
history-remove-demo-explain = This permanently deletes the practice project in { $path } with all of its files, and the run's history, snapshots and logs.
history-fork-label = { $index ->
        [1] fork from cycle { $cycle }
       *[other] fork { $index } from cycle { $cycle }
    }
history-open-parent = Open the original run
history-fork-pruned = The versions of { $paths } from that cycle are no longer stored, so the fork has newer versions.
history-fork-incomplete = This fork was interrupted before its files were copied.
    .remedy = Remove it with `longrun remove { $path }`, then fork again.
    .window-remedy = Remove this run, then fork again.
history-moved = The project moved from { $from } to { $to }.
history-project-missing = Project not found
history-project-missing-title = The project is no longer at { $path }.
history-project-missing-hint = If you moved or renamed it, choose its new location. The run keeps its history, frozen files and held-out checks.
history-locate = Locate the project
history-locate-submit = Use this directory
history-locate-folder = Project directory
history-other-project = { $path } is not the project in which “{ $run }” started.
    .remedy = Choose the directory that the project was moved to.
