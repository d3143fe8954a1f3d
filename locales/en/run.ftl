run-no-folder = There is no run directory at { $path }.
    .remedy = Check the path, or create a run with `longrun new PROJECT SLUG`.
    .window-remedy = Check the path, or start a new run.
run-no-goal = { $path } has no goal.md.
    .remedy = Give a run directory, such as PROJECT/longrun/DATE-NAME, or create one with `longrun new`.
    .window-remedy = Restore that file, or start a new run.
run-no-project = { $path } is not inside a git repository.
    .remedy = Run `git init` in the project, and keep the run directory in PROJECT/longrun/.
run-already-running = A run is already running in { $path }.
    .remedy = Stop that run or wait for it to end. Two runs can share a project only if at most one works in place, on your own files.
run-snapshots-gone = This run cannot be resumed: it was interrupted, and the project's git repository has been replaced since.
    .remedy = If you recreated the project, check that its tests are intact. Then run `longrun remove { $path }` and start the run again.
    .window-remedy = If you recreated the project, check that its tests are intact. Then remove this run from its menu and open it again.
run-not-live = { $path } is not running.
    .remedy = Start it with `longrun run RUN`.
    .window-remedy = Resume it first.
run-did-not-start = The run did not start: { $cause }
run-nothing-runnable = No criterion of the goal has a command, so Longrun cannot tell when the work is done.
    .remedy = Add a line such as `cargo test` → exit 0 to goal.md, or let a second agent judge the work with --reviewer.
    .window-remedy = Edit the goal, and add a check such as `cargo test` → exit 0, or a reviewer.
run-level-too-low = The goal is at level { $level } of 4: an agent could pass its criteria without doing the work. A run needs level 3. { $raise }
    .remedy = `longrun score RUN` shows what is missing. To run it anyway, add --allow-level { $level }.
    .window-remedy = Edit the goal, or choose to run it anyway on the start screen.
run-bad-time = “{ $text }” is not a time of day.
    .remedy = Use 24-hour time, such as 07:00 or 19:30.
run-note-empty = The text is empty.
    .remedy = Type a note or a question, then send it.
run-note-too-long = The note is larger than the maximum of { $kilobytes } KB.
    .remedy = Put the text in a file of the project, and name that file in the note.
run-note = A note from the user: { $text }
run-aside-needs-agent = This run's agent is a custom command. Longrun cannot make it read-only, so it cannot ask it questions.
    .remedy = Read the run's report instead.
run-no-session = No session has the id { $session }.
    .remedy = `longrun measure` lists your sessions.
    .window-remedy = Choose one from the list of sessions.
run-adopt-too-late = This run has already started, so it cannot continue one of your own sessions.
    .remedy = Create a new run for that session.
run-consent = You allowed Longrun to continue session { $session }. After a first cycle with progress, it sends a prompt every { $minutes } min.
run-conversation-in-use = The session is busy or open in another program. Close it there, and the run continues.
run-next-cycle-at = The next cycle starts at { $time }.
run-on-battery = This machine is on battery. Plug it in and leave the lid open, or it may sleep and suspend the run.
run-frozen = Frozen files (Longrun reverts any edit that the agent makes to them): { $paths }
run-sealed-again = You edited these files, and the run now uses your version: { $paths }
run-reverted = Edits to frozen files, which the agent must not change, were reverted: { $paths }. Snapshot { $kept } has the edited versions.
run-reverted-advice = If a frozen file is wrong, say so in ask.md rather than changing it.
run-outside = These changes are outside the goal's allowed paths, so they are not committed, and the final checks do not see them: { $paths }
run-last-cycle = About the last cycle: { $how } Its work was kept.
run-recovering = Cycle { $cycle } was interrupted. Longrun is checking the work that it left.
run-delivery-uncertain = The run crashed, and the agent's log does not show whether it received the prompt of cycle { $cycle }.
    .remedy = Read the end of the session, then resume the run. The prompt will not be sent again.
run-cycle = cycle { $number }
run-files-changed = { $count } { $count ->
        [one] file
       *[other] files
    } changed
run-end-completed = The agent finished its turn.
run-end-failed = The agent exited with an error.
run-end-out-of-time = The agent was stopped at the time cap for one cycle.
run-end-out-of-memory = The agent was stopped at the memory cap.
run-end-handed-off = The session was ended, so that the next cycle starts with a fresh context.
run-end-capped = The cycle ended early because the run reached a cap.
run-end-stopped = The cycle ended early because the run was stopped.
run-end-interrupted = The cycle was interrupted by a crash.
run-end-provider = The cycle ended early because of a usage limit, an outage or an account error at the agent's provider.
run-advance-exploring = new changes, but no check has improved yet
run-advance-idle = no progress
run-advance-uncounted = ended early, so it does not count as a cycle without progress
run-progress-passing = { $id } passes for the first time
run-progress-tests = tests passing in { $id }: { $before } → { $now }
run-progress-errors = errors in { $id }: { $before } → { $now }
run-progress-nearer = { $id } is closer to its expected value
run-cap-cycles = The cap of { $cycles } { $cycles ->
        [one] cycle
       *[other] cycles
    } was reached.
run-cap-time = The time cap of { $minutes } min was reached.
run-cap-hours = The time cap of { $hours } h was reached.
run-cap-stop-by = The stop time that you set was reached.
run-cap-tokens = The cap of { $tokens } tokens was reached.
run-cap-money = The cost cap of US$ { $usd } was reached.
run-cap-quota = Only { $percent }% of the subscription's usage limit is left, which you asked to keep unused.
run-offer-lift = Remove this cap and continue?
# A gate that 0.1.0 stored has no arguments, and selects the default variant.
run-offer-as-much-again = { $unit ->
        [cycles] Raise the cap from { $current } to { $raised } cycles and continue?
        [time] Raise the cap from { $current } to { $raised } and continue?
        [tokens] Raise the cap from { $current } to { $raised } tokens and continue?
        [usd] Raise the cap from US$ { $current } to US$ { $raised } and continue?
       *[unknown] Raise the cap by the same amount and continue?
    }
run-needs-answer = The run is waiting for your answer.
run-needs-sign-off = Every check passes. { $count } { $count ->
        [one] criterion needs
       *[other] criteria need
    } your sign-off, because no command can decide { $count ->
        [one] it
       *[other] them
    }.
run-usage-limit = The subscription's usage limit was reached. The run continues at { $time }.
run-outage = The agent's provider is not responding. Retrying in { $seconds } s.
run-outage-lasting = The agent's provider has not responded for about 12 hours.
    .remedy = Check the network and the provider's status page, then resume the run.
run-login-lost = The agent is no longer signed in.
    .remedy = Sign in to the agent in a terminal, then resume the run.
run-model-missing = The chosen model is not available.
    .remedy = Choose another with `longrun run RUN --model MODEL`.
    .window-remedy = Change the agent or its model, then resume the run.
run-ungated = The agent was stopped, because Longrun could not confirm that risky commands would wait for your approval.
    .remedy = Run `longrun doctor` to find the cause.
    .window-remedy = Open Settings → This machine to find the cause.
run-compacted = The agent's context was compacted.
run-context-filled = The agent's context is { $percent }% full. Longrun asked it to save its notes.
run-context-compactions = After { $count } compactions, Longrun asked the agent to save its notes for a new session.
run-context-repeating = The agent is repeating the same tool calls. Longrun asked it to save its notes for a new session.
run-proof-failed = The checks pass where the agent works, but the proof (the final checks, in a clean copy) failed.
run-proved = Proved: every check passed in a clean copy of the project.
run-proved-signed-off = Every check passed, and you confirmed { $count } more { $count ->
        [one] criterion
       *[other] criteria
    }.
run-proved-unchecked = Every check passed. { $count } { $count ->
        [one] criterion was
       *[other] criteria were
    } left unchecked, because no command can decide { $count ->
        [one] it
       *[other] them
    }: { $lines }
run-reviewed = No check fails. { $count } { $count ->
        [one] criterion was
       *[other] criteria were
    } reviewed by a model, and not proved by a command.
run-stalled = No measurable progress in { $cycles } { $cycles ->
        [one] cycle
       *[other] cycles
    }.
    .remedy = Read failures.md in the run directory. Send the agent a note or edit the goal, then resume the run.
run-stalled-failing = { run-stalled } Still failing: { $checks }.
    .remedy = { run-stalled.remedy }
run-unpaid = The agent's account has no credit left.
    .remedy = Add credit or raise the spending limit with the provider, then resume the run.
run-aside-failed = The agent gave no answer: { $cause }
    .remedy = { $advice }
run-aside-capped = The agent was stopped before it answered. { $cause }
    .remedy = Try again with a smaller request.
run-aside-usage-limit = The subscription's usage limit was reached.
run-aside-outage = The agent's provider is not responding.
run-aside-context-full = The agent's context is full.
run-aside-advice-limit = Try again after the usage limit resets, or choose another agent.
run-aside-advice-login = Sign in to the agent in a terminal, then try again.
run-aside-advice-credit = Add credit or raise the spending limit with the provider, then try again.
run-aside-advice-model = Choose another model, then try again.
run-aside-advice-shorter = Try again with a smaller request.
run-aside-advice-retry = Try again later.
run-unsupported-protocol = The request has protocol version { $version }, and this Longrun has version { $expected }.
    .remedy = Install the same version of Longrun on both machines.
run-reviewer-account = Reviewer's account: { $account }
run-protected = The agent runs in its sandbox. Risky commands, such as a push, wait for your approval.
run-unsandboxed = The agent runs without its sandbox, with all your permissions. Risky commands, such as a push, still wait for your approval.
run-only-asked-gates = A custom agent command runs with all your permissions and no sandbox. Longrun cannot hold its risky commands, such as a push, for your approval.
run-permission = The goal allows this without your approval: { $text }
run-unknown-agent = The run's agent is “{ $agent }”, which Longrun does not know.
    .remedy = Choose --agent codex, claude, gemini, opencode or copilot, or give its command with --agent-acp or --agent-command.
    .window-remedy = Choose one of the listed agents, or a custom command.
run-check-result = { $check }: { $counts }
run-test-counts = { $passed } passed{ $failed ->
        [0] {""}
       *[other] , { $failed } failed
    }{ $skipped ->
        [0] {""}
       *[other] , { $skipped } skipped
    }
