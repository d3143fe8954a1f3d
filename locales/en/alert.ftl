alert-approve = Approve
alert-always = Allow for this run
alert-deny = Deny
alert-raise-cap = Raise the cap
alert-resume = Resume
alert-restore = Restore the change
alert-dismiss = Dismiss
alert-open = Open

alert-died = The run crashed
alert-died-time = It last saved its state at { $time }.
alert-died-detail = Every finished cycle is saved. Resume the run to continue.
alert-stopped = Stopped
alert-stalled = Stalled
alert-capped = Reached a cap
alert-blocked = Needs you
alert-limit = Usage limit reached
alert-limit-detail = The run continues automatically at { $time }.
alert-done = Done
alert-idle = Idle
alert-idle-detail = The run is unfinished, and has had no activity since { $time }. Check whether the agent is stuck or waiting for input.
alert-reverted = Edits to frozen files were reverted
alert-reverted-detail = { $paths }{ $more ->
        [0] {""}
       *[other] {" "}and { $more } more
    }. The agent must not change these files. If the change was yours, restore it.
alert-permission = A session is waiting for you
alert-permission-detail = Claude Code is waiting for an answer in its terminal, in { $folder }.
alert-compactions = The agent's context was compacted three times
alert-repeating = The agent is repeating itself
alert-hand-off = Ask the agent to update state.md and plan.md, then start a new session.
alert-reopened = Finished work was reopened
alert-reopened-whole = state.md said that the run was done, and no longer does.
alert-progress = The reviewer confirmed progress
alert-progress-detail = Cycle { $round }.
alert-retracted = The reviewer retracted a claim
alert-retracted-detail = After cycle { $round }, the reviewer no longer finds evidence for: { $claims }.

alert-hint-gate = Read the full request with `longrun gates`, then run `longrun approve { $id }` or `longrun deny { $id }`.
alert-hint-act = { $label }: `longrun alerts { $action } { $id }`
alert-over = already resolved
alert-answer = Answer: { $choice }.
alert-too-late = This alert is closed ({ $outcome }), so nothing was changed.
alert-dismissed = Dismissed.
alert-resumed = The run was resumed.
alert-restored = The change was restored, and the run now uses that version.
alert-failed = The action failed
alert-unknown = There is no alert { $id }.
    .remedy = `longrun alerts` lists them.
    .window-remedy = Choose one from the list of alerts.
alert-not-offered = Alert { $id } has no action “{ $action }”.
    .remedy = `longrun alerts` shows the actions of each alert.
    .window-remedy = Use one of the alert's buttons.
alert-not-a-folder = { $path } is not a directory.
    .remedy = Give a directory that contains your projects.
alert-not-a-root = { $path } is not a watched directory.
    .remedy = `longrun alerts settings` lists the watched directories.
    .window-remedy = Settings → Alerts lists the watched directories.
