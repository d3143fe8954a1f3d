## Usage errors

cli-usage-unknown-command = There is no command `{ $name }`.
cli-usage-unknown-argument = Unexpected argument `{ $name }`.
cli-usage-missing-command = A command is missing.
cli-usage-missing-argument = A required argument is missing: { $names }.
    .remedy = Add --help to see the arguments.
cli-usage-missing-value = `{ $name }` needs a value.
cli-usage-invalid-value = `{ $value }` is not a valid value for `{ $name }`.
cli-usage-repeated = `{ $name }` can be given only once.
cli-usage-conflict = `{ $name }` cannot be used with `{ $others }`.
cli-usage-not-utf8 = An argument is not valid UTF-8.
cli-usage-invalid = The arguments are not valid.
cli-usage-values = The valid values are: { $values }.
cli-usage-suggestion = Did you mean `{ $name }`?
cli-usage-escape = To pass `{ $name }` as a value, write `-- { $name }`.
cli-usage-see-help = Add --help for more information.
cli-expected-integer = Give a whole number, such as 3.
cli-expected-cycle = Give the number of a cycle, such as 3.
cli-expected-duration = Give a time such as 90s, 30m or 8h.
cli-expected-optional-duration = Give a time such as 10m, or `off`.
cli-expected-size = Give a size such as 512M or 2G.
cli-expected-usd = Give an amount such as 20 or 7.50.
cli-expected-percent = Give a whole percentage such as 20.
cli-expected-lang = Give en, pt or es.
cli-expected-location = Give a file and a line number, such as src/main.py:12.
cli-invalid-operand = `{ $value }` is not a valid value for `{ $name }`. { $expected }

## Selecting a run

cli-run-selected = Using the run { $name }.
cli-run-none = No run was named, and there is none in a project at { $path }.
    .remedy = Give the run's directory, which `longrun status` lists, or create a run with `longrun new`.
cli-run-ambiguous =
    More than one run matches:
    { $names }
    .remedy = Repeat the command with one of these names. `longrun status` shows their states.
cli-run-name-required =
    This command deletes or overwrites data, so it needs the name of the run. This project has:
    { $names }
    .remedy = Repeat the command with one of these names as its first argument.
cli-run-unknown =
    There is no run named { $name }. This project has:
    { $names }
    .remedy = Give one of these names, or the directory of a run.

## Prompts

cli-confirm = { $question } [y/N]
cli-confirm-default-yes = { $question } [Y/n]
cli-words-yes = y yes
cli-words-no = n no
cli-words-always = a always

## Tables

cli-column-state = State
cli-column-cycles = Cycles
cli-column-cycle = Cycle
cli-column-checkpoint = Checkpoint
cli-column-files-changed = Files changed
cli-column-result = Result
cli-column-checks-passing = Checks passing
cli-column-name = Name
cli-column-directory = Directory
cli-column-agent = Agent
cli-column-project = Project
cli-column-title = Title
cli-column-file = File
cli-column-size = Size
cli-column-session = Session
cli-column-sessions = Sessions
cli-column-last-changed = Last changed
cli-column-last-active = Last active
cli-column-started = Started
cli-column-duration = Duration
cli-column-time = Time
cli-column-day = Day
cli-column-run = Run
cli-column-model = Model
cli-column-models = Models
cli-column-turn = Turn
cli-column-turns = Turns
cli-column-call = Call
cli-column-calls = Calls
cli-column-model-calls = Model calls
cli-column-subagents = Sub-agents
cli-column-tool-output = Tool output
cli-column-peak-context = Peak context
cli-column-context = Context
cli-column-compactions = Compactions
cli-column-tokens = Tokens
cli-column-input = Input
cli-column-output = Output
cli-column-cache = Cache
cli-column-cache-read = Cache read
cli-column-cache-write = Cache write
cli-column-cache-ratio = Cache ratio
cli-column-cost = Cost
cli-column-usd = US$

## Runs

cli-status-empty = No runs yet. Try `longrun demo`, or create a run with `longrun new` in your project.
cli-status-host = Host: { $host }
cli-status-unreachable = { $host } (unreachable; last known state, as of { $time })
cli-status-remaining = { $time } to go.
cli-status-cycles = { $count ->
    [one] 1 cycle
    *[other] { $count } cycles
    }
cli-status-checks = { $passing } of { $total } checks passing
cli-status-fraction = { $passing } of { $total }
cli-status-time = { $time } of work
cli-status-tokens = { $count } tokens
cli-next-run = To start it: longrun run { $run }
cli-next-status = To check on it: longrun status { $run }
cli-next-resume = To continue: longrun resume { $run }
cli-next-report = To read its report: longrun report { $run }
cli-caps = Caps: { $cycles } cycles, { $cycle_time } per cycle, { $total_time } in total, { $tokens } tokens, US$ { $usd }, { $memory } MB of memory.
cli-caps-stop-by = The run stops by { $time }.
cli-note-live = The agent gets your note in this cycle or the next.
cli-note-stored = The agent gets your note in its next cycle. To start that: longrun run { $run }
cli-event-cycle = Cycle { $number }
cli-event-note = Your note: { $text }
cli-event-baseline = Baseline: the checks before the agent starts
cli-event-proving = Proof: the final checks, in a clean copy of the project
cli-event-reviewing = The reviewer is reading the work
cli-event-reverted = Reverted edits to frozen files, which the agent must not change: { $paths }
cli-lineup-empty = The line-up is empty. Add a run with `longrun lineup add`.
cli-lineup-hosts = Hosts: { $hosts }
cli-review-empty = No review yet. With `longrun run --reviewer`, a second agent reviews each cycle.
cli-review-progress = Review { $number }, cycle { $cycle }: progress. Next: { $next }
cli-review-no-progress = Review { $number }, cycle { $cycle }: no progress. Next: { $next }
cli-review-claim = Claim { $id } ({ $history }): { $text }
cli-review-claim-status = { $status } in review { $number }
cli-review-issue-blocking = Issue { $id } (open, blocking): { $text }
cli-review-issue-open = Issue { $id } (open): { $text }
cli-review-issue-closed = Issue { $id } (closed): { $text }

## Gates

cli-gate-empty = No gate is open: nothing waits for your decision.
cli-gate-heading = Gate { $id }
cli-gate-commands = To decide: longrun approve { $id }, or longrun deny { $id } --note TEXT
cli-gate-reply-command = To reply: longrun answer { $id } TEXT
cli-gate-keys = Or type here: y approves, a approves for the whole run, n denies. Text after n is your note to the agent.
cli-gate-question-keys = Or type your reply here. y alone approves, and n alone denies.
cli-gate-still-open = Gate { $id } is still open.
cli-gate-answered = Gate { $id }: { $choice }.
cli-gate-already-answered = Gate { $id } was already answered: { $choice }. Nothing changed.
cli-gate-next = To continue: longrun run { $run }

## Tasks

cli-task-empty = This run has no tasks. Add some with `longrun task add`.
cli-task-no-issues = No open issue has the label { $label }.
cli-task-ask-add = Add these tasks?
cli-task-ask-remove = Delete this task and its file?
cli-task-status-open = open
cli-task-status-doing = doing
cli-task-status-done = done
cli-task-status-blocked = blocked
cli-task-status-proposed = proposed
cli-task-to-add = Tasks to add: { $count }
cli-task-depends-on = depends on: { $numbers }
cli-task-unchecked = Tasks with no command to check them, which you or a reviewer confirm: { $count }
cli-task-skipped-dependency = Dependencies that name no task
cli-task-skipped-done = Left out, already done
cli-task-skipped-duplicate = Left out, already in the queue
cli-task-skipped-group = Left out, replaced by their subtasks
cli-task-skipped-other = Lines not read as tasks

## Goals

cli-score-level = Level { $level } of 4: { $name }
cli-score-criterion-level = level { $level }
cli-score-warning = Warning: { $text }
cli-score-next = Next: { $text }
cli-score-yes = yes
cli-score-no = no
cli-survey-frozen = Existing tests, which a goal protects
cli-protections = Protections
cli-protections-regression = must still pass: { $check }
cli-protections-sealed = sealed tests, whose current versions must pass too: { $paths }
cli-protections-frozen = frozen, so the agent cannot change them: { $paths }
cli-rehearsal-checks = The checks, before any work
cli-rehearsal-shortcuts = Shortcuts: attempts to pass the checks without doing the work
cli-rehearsal-passes = PASSES
cli-rehearsal-stopped = stopped
cli-rehearsal-findings = Problems (add --fix to write the fixes into the goal)
cli-rehearsal-fix = Fix: { $text }
cli-rehearsal-fixed = Fixed: { $text }
cli-draft-held-out = { $path } (held out: the agent will not see it)
cli-draft-run-by = { $test }, run by `{ $command }`
cli-draft-discarded = Other changes, which were discarded
cli-draft-next = Nothing has changed yet. To add this to the goal: `longrun draft RUN --accept`
cli-preview-commands = Other commands
cli-preview-quick = after each cycle
cli-preview-full = in the proof
cli-preview-setup = set-up
cli-preview-evidence = How the proof shows that the work was done
cli-preview-frozen = Frozen files, which the agent must not change
cli-preview-allowed = Allowed paths: only changes here are committed
cli-preview-constraints = Constraints, which the agent receives in every cycle
cli-preview-gates = Gates: actions that need your approval
cli-preview-enforced = enforced
cli-preview-not-enforced = instruction only
cli-preview-permissions = Already permitted by the goal
cli-preview-agent = Agent
cli-preview-unknown-agent = { $name } (unknown)
cli-preview-fallback-agent = Fallback agent
cli-preview-start = Starts
cli-preview-network = Network
cli-preview-network-on = on
cli-preview-network-off = off
cli-preview-network-needed = off. { $need } To allow it, add --network.
cli-preview-warnings = Before you start

## Changes and history

cli-diff-empty = The run has changed no file outside its directory.
cli-diff-binary = binary
cli-diff-files = { $count ->
    [one] 1 file changed
    *[other] { $count } files changed
    }
cli-diff-added = (added)
cli-diff-deleted = (deleted)
cli-diff-not-shown = The file is binary, or too large to show.
cli-publish-not-followed = (no longer followed)
cli-report-written = Wrote { $path }
cli-history-empty = This run has not started.
cli-history-truncated = The diff of { $count } files is too large, and was truncated. Name a file to see all of its changes.
cli-history-reverted = (an edit to a frozen file was reverted)
cli-rewind-undo = The previous files are saved. To get them back: `longrun rewind RUN --undo`
cli-rewind-unchanged = The files are already in that state.
cli-rewind-restore = restore
cli-rewind-change = change
cli-rewind-delete = delete
cli-rewind-keep = keep
cli-rewind-reopen = reopen
cli-rewind-task = task { $task }
cli-fork-created = The new run's files are in { $path }. To start it: longrun run { $run }
cli-snapshot-empty = This run has no snapshots.
cli-remove-none = No run has been done for that long.
cli-remove-done = Removed { $path } ({ $size } freed)

## The proof

cli-holdout-empty = No held-out checks. Add one with --files and --check.
cli-holdout-stored = Stored { $check }
cli-holdout-files = (files: { $count })
cli-holdout-passed = passed in the last proof
cli-holdout-failed = failed in the last proof:
cli-restore-empty = Nothing was reverted.
cli-restore-restored = cycle { $cycle }  { $snapshot }  restored  { $edit }
cli-restore-reverted = cycle { $cycle }  { $snapshot }  reverted  { $edit }
cli-seal-pending = Frozen when the run starts
cli-seal-absent = Absent, and the agent must not create them
cli-seal-released = Unfrozen, so the agent may change them
cli-verify-undecided = No command decides: { $parts }
cli-verify-evidence = Evidence: { $text }
cli-verify-canary = Canary: { $text }
cli-verify-held-out = Held-out checks passed: { $count }
cli-verify-note = Note: { $text }
cli-verify-failure = Failure: { $text }
cli-verify-passed = The proof passed.
cli-verify-failed = The proof failed.

## Trackers, hosts and keys

cli-forge-empty = No issue tracker has been added. `longrun forge add --help` says how to add one.
cli-forge-ask-token = An access token, which will be stored in the keyring:
cli-forge-login = { $url } as { $login }
cli-host-empty = No hosts. Add one with `longrun host add NAME DESTINATION`.
cli-host-ask-install = Install this Longrun as ~/.local/bin/longrun on { $host }?
cli-host-next-install = To install this Longrun there: longrun host install { $host }
cli-host-reachable = reachable
cli-host-unreachable = unreachable, last seen { $time }: { $error }
cli-key-ask = Paste the key, then press Enter. It will not be shown.
cli-key-stored = { $agent }: a key ending in { $suffix }
cli-key-none = { $agent }: no key
cli-key-use = It pays only for runs started with --api-key.
cli-quota-line = { $name }: { $description } (as of { $time })
cli-doctor-good = ok
cli-doctor-limited = note
cli-doctor-broken = FAIL

## Alerts

cli-alerts-empty = No alerts so far.
cli-alerts-ended = (resolved)
cli-alerts-desktop-on = Desktop notifications: on
cli-alerts-desktop-off = Desktop notifications: off
cli-alerts-root = Also watching: { $path }
cli-watch-empty = Nothing needs you.
cli-watch-started = Watching all runs. Ctrl-C stops watching, and the runs continue.
cli-watch-ended = resolved: { $path }
cli-channel-empty = No channel is set up. `longrun channel --help` says how to add one.
cli-channel-ask-telegram = The bot's token, from @BotFather:
cli-channel-ask-ntfy = The topic's URL:
cli-channel-ask-webhook = The webhook's URL:
cli-channel-pairing =
    Open { $link }
    or send { $code } to @{ $bot }. Waiting…
cli-channel-tested = The test message was sent.
cli-channel-needs = (needs { $variable })
cli-channel-failing = failing: { $error }

## Interactive runs

cli-goal-text-preparing = Freezing the protected files, and running the checks for the baseline.
cli-goal-text-paste = Paste this into { $agent }, in { $path }. Longrun runs the proof in the background, and `longrun follow RUN` shows it.
cli-follow-waiting = Waiting for the agent. Ctrl-C ends only this view.
cli-follow-done = Done. { $reason }
cli-follow-blocked = { $reason } See `longrun gates`.
cli-follow-ended = The run is no longer followed. Its state: { $state }.
cli-setup-ask-mcp = Let the agents search a project's past sessions (`longrun mcp`)?
cli-setup-ask = Make this change?
cli-setup-unchanged = There is nothing to change.
cli-setup-read-only = (read-only: make this change yourself)
cli-setup-changed = { $count ->
    [one] Changed 1 file.
    *[other] Changed { $count } files.
    }
cli-setup-next-undo = `longrun setup --undo` reverts this.
cli-setup-next-mcp = `longrun setup --mcp` also lets the agents search past sessions.

## Sessions

cli-index-progress = Indexing
cli-index-busy = Another process is still indexing, so some messages may be missing.
cli-index-report = Logs: { $logs } ({ $read } read now). Messages: { $messages } ({ $added } new).
cli-index-unreadable = Lines that could not be read: { $count }.
cli-index-rebuilt = The index was rebuilt.
cli-recall-empty = Nothing found.
cli-recall-no-index = There is no index yet. Run `longrun index`, or leave out --no-refresh.
cli-recall-no-phrase = No message has that exact phrase. These have all of its words.
cli-sessions-empty = No sessions of any agent were found.
cli-sessions-resume = To resume: { $command }
cli-sessions-ask-erase = Erase it?
cli-sessions-none-excluded = Nothing is excluded from the index.
cli-sessions-excluded = Excluded project: { $project }
cli-sessions-forgotten = Forgotten session: { $id }
cli-sessions-forgotten-subagent = Forgotten sub-agent: { $id }
cli-measure-sessions = { $count } sessions
cli-measure-context-ratio = ({ $ratio } of the context window)
cli-measure-lower-bound = These are lower bounds: the logs leave out some model calls, such as those that compact the context.
cli-measure-subagents = Sub-agents made { $calls } more calls ({ $tokens } tokens). To count them, also give the log's directory.
cli-measure-cache-miss = { $tokens } tokens missed the cache. { $cause }
cli-measure-after-compaction = After a compaction.
cli-cost-unpriced = unpriced
cli-cost-unknown-group = (unknown)
cli-cost-no-runs = None of these sessions belongs to a run.
cli-cost-total = US$ { $usd } at API prices of { $date }. On a subscription this is the API equivalent, not a charge.
cli-cost-at-least = at least { $cost }
cli-cost-no-model = { $tokens } tokens are unpriced: their logs name no model.
cli-cost-no-price = { $tokens } tokens are unpriced. Add the prices of { $models } to { $path }.
cli-prices-unknown = { $model } has no price. Add it to { $path }.
cli-prices-override = override
cli-prices-source =
    US$ per million tokens, from { $source } on { $date }.
    Your overrides: { $path }
cli-archive-progress = Archiving
cli-archive-restored = Restored { $path }
cli-archive-skipped = Not archived: { $path }
cli-archive-due = Old enough to archive
cli-archive-archived = In the archive
cli-archive-age-archived = in the archive
cli-archive-age-range = { $from } to { $to } days ago
cli-archive-age-over = over { $from } days ago
cli-archive-applied = Sessions archived: { $count }. Space freed: { $size }.
cli-archive-none = No session that can be archived is older than { $days } days.
cli-archive-next = Sessions older than { $days } days: { $count } ({ $size }). Add --apply to compress them.
cli-claude-mem-heading = claude-mem, in { $path }
cli-claude-mem-planned =
    Pending messages older than { $row_days } days to delete: { $messages }
    Active sessions older than { $row_days } days to mark as completed: { $sessions }
    Logs older than { $log_days } days to compress: { $logs } ({ $size })
cli-claude-mem-applied =
    Pending messages older than { $row_days } days deleted: { $messages }
    Active sessions older than { $row_days } days marked as completed: { $sessions }
    Logs older than { $log_days } days compressed: { $logs } ({ $size })
cli-claude-mem-backup = Backup: { $path }
cli-claude-mem-next = Add --apply to back up its database and do this.
