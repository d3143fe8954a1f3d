setup-title = Agent hooks
setup-heading = Hooks for your own sessions
setup-hint = When you work on a run in Codex’s or Claude Code’s own terminal, these hooks remind the agent to save its notes as the context fills, and to reread them after a compaction. They do nothing in a project with no unfinished run.
setup-installed = Set up
setup-absent = Not set up
setup-searches = Searches past sessions
setup-mcp = Let the agents search past sessions
setup-mcp-hint = Registers Longrun as an MCP server. An agent sees only the sessions of the project that it works in.
setup-review = Review the change…
setup-review-undo = Remove from the agents…
setup-change = What will change
setup-change-hint = Everything else in these files stays as it is.
setup-apply = Make this change
setup-undo-title = Remove Longrun from the agents’ settings
setup-undo-hint = Longrun’s hooks, rules and commands are removed from these files. Your own settings stay.
setup-undo-apply = Remove
setup-removes = Removes: { $parts }
setup-manual = Read-only files: make these changes yourself
setup-nothing = There is nothing to change.
setup-changed = { $count ->
    [one] One file was changed.
   *[other] { $count } files were changed.
}
setup-part-hooks = hooks that call Longrun
setup-part-retention = session logs kept for at least { $days } days
setup-part-rules = rules for long runs
setup-part-command = a slash command that hands work over to a new session
setup-part-mcp = Longrun’s MCP server
setup-note-trust = Codex runs new hooks only once you trust them: open Codex, type /hooks and approve Longrun’s.
setup-note-own-command = { $path } is your own slash command, so it is left unchanged.
setup-note-retention-kept = cleanupPeriodDays is not lowered to { $days }, because Claude Code would then delete { $count } older session { $count ->
        [one] log
       *[other] logs
    }. Archive old sessions before you lower it.
setup-note-retention-lowered = Claude Code will again delete its logs after { $days } days. None is that old now.
setup-note-hooks-disabled = { $path } turns all hooks off, so Longrun’s will not run until you turn them on there.
setup-note-read-only = { $path } is read-only, so it is not changed. Make the change shown for it wherever you manage that file.
setup-unreadable = { $path } cannot be read: { $cause }.
    .remedy = Fix that file, then try again. Nothing was changed.
setup-write-failed = Nothing was changed, because one file could not be written. { $cause }
    .remedy = Check the permissions of that file’s directory and the free disk space, then try again.
