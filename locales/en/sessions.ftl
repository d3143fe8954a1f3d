sessions-unknown-agent = “{ $name }” is not an agent whose logs Longrun reads.
    .remedy = Use codex, claude, gemini, opencode or copilot.
sessions-unknown-role = “{ $name }” is not a role.
    .remedy = Use user, assistant or tool.
sessions-not-a-log = { $path } is not a session log of Codex, Claude Code, Gemini CLI, OpenCode or Copilot CLI.
    .remedy = Give a .jsonl log in UTF-8, as the agent wrote it, or a directory of them.
sessions-unreadable = { $path } could not be read to its end: { $cause }.
    .remedy = Check the file and its permissions.

sessions-context = Context
sessions-cache-read = Read from the cache
sessions-chart-call = Model call
sessions-chart-context = Context, in tokens
sessions-chart-cache = Share of the input read from the cache
sessions-loss-compaction = A compaction rewrote the conversation.
sessions-loss-model = The model changed, and each model has its own cache.
sessions-loss-expired = The cache expired during a pause of { $minutes } minutes.
sessions-loss-unknown = The log shows no cause. The instructions or tools may have changed, or the provider had a cache miss.

sessions-unknown = No indexed session is called “{ $session }”.
    .remedy = Pick one from the list of sessions.
sessions-ambiguous = Several sessions have an id that starts with “{ $session }”.
    .remedy = Give more characters of the id.
sessions-unknown-project = No project matches “{ $project }”.
    .remedy = Give the path of a directory that exists or has sessions. To index a project again, write it as it is listed.
sessions-bad-date = “{ $date }” is not a date.
    .remedy = Write it as 2026-03-01, or as a time ago such as 7d.
sessions-query-too-long = The search is longer than the limit of { $limit } bytes.
    .remedy = Search for a part of it.
sessions-index-unusable = The search index cannot be used: { $cause }.
    .remedy = Check the free space and the permissions of Longrun's data directory, then try again.
sessions-choices-unreadable = Nothing was indexed, because the list of excluded projects in { $path } cannot be read: { $cause }.
    .remedy = Fix the file, or delete it to exclude nothing.

sessions-changed = { $path } changed while it was being archived, so it was not archived.
sessions-archive-damaged = { $path } is damaged: { $cause }.
    .remedy = Nothing was removed. Replace it from a backup.
sessions-archive-taken = The archive already has a different log at { $path }, so both are kept.
    .remedy = Move one of them away, then archive again.
sessions-restore-taken = A different file is already at { $path }, so it was not restored.
    .remedy = Move that file away, then restore again.
sessions-opencode-database = OpenCode's database { $path } could not be changed: { $cause }.
    .remedy = No session was lost. Close OpenCode and try again. If the file is missing, start OpenCode once.
sessions-not-archived = { $path } is not in the archive.
    .remedy = Name an archived file, its original path or its session's id.
sessions-spared-in-use = It is in use.
sessions-spared-run = Its project has an unfinished run.
sessions-spared-compressed = Codex has already compressed it, or a log that belongs with it.
sessions-spared-link = Its log is a link to another file.
sessions-mcp-no-client = No MCP client began a session: { $cause }.
    .remedy = This command is for agents. Run `longrun setup` to register it with them.

sessions-title = Sessions
sessions-subtitle = Your conversations with coding agents on this computer, read from the agents' own logs.
sessions-search = Search
sessions-search-hint = Search for words, a path or a "whole phrase"
sessions-project = Project
sessions-agent = Agent
sessions-when = Period
sessions-role = Kind of message
sessions-role-user = Prompt
sessions-role-assistant = Reply
sessions-role-tool = Command
sessions-all = All
sessions-any-time = Any time
sessions-last-days = { $n ->
        [one] Last 24 hours
       *[other] Last { $n } days
    }
sessions-indexing = Indexing your sessions. You can already search.
sessions-messages = { $n ->
        [one] { $n } message
       *[other] { $n } messages
    }
sessions-more = Show more
sessions-none = No sessions
sessions-none-hint = Conversations with your coding agents appear here as you have them.
sessions-widen = Try wider filters.
sessions-no-match = Nothing found
sessions-no-match-hint = Try fewer words or wider filters. The output of commands is not searched.
sessions-archived = Archived
sessions-deleted = Log deleted
sessions-deleted-detail = The log has been deleted, so its tokens cannot be counted. Only its text is kept.
sessions-subagent = Sub-agent
sessions-conversation = Conversation
sessions-earlier = Show earlier messages
sessions-later = Show later messages
sessions-copy-resume = Copy resume command
sessions-adopt = Continue as a run
sessions-adopt-detail = Longrun continues this conversation as a run. A second agent first reviews the work so far. Each cycle then sends a new prompt to the same conversation.
sessions-adopt-goal = Goal
sessions-adopt-no-goal = This project has no goal that is waiting to start.
sessions-adopt-write = Write a new goal
sessions-adopt-reviewer = Reviewer
sessions-adopt-every = Time between cycles
sessions-adopt-consent = By starting, you allow Longrun to send prompts to this conversation until the run ends. Once the reviewer has found progress, it sends one every { $every }. It waits while the conversation is busy or open elsewhere.
sessions-adopt-confirm = Allow and start

sessions-count = Count the tokens
sessions-tokens-cached = { $tokens } tokens, { $share } cached
sessions-figures = Tokens and cache
sessions-duration = Duration
sessions-turns = Turns
sessions-calls = Model calls
sessions-compactions = Compactions
sessions-cache-ratio = Cache hit rate
sessions-input = Uncached input
sessions-cache-write = Written to the cache
sessions-output = Output
sessions-tool-output = Tool output
sessions-peak = Largest context: { $tokens } tokens
sessions-peak-of-window = Largest context: { $tokens } tokens, { $share } of the context window
sessions-with-subagents = { $n ->
        [one] Includes { $n } sub-agent
       *[other] Includes { $n } sub-agents
    }
sessions-lower-bound = The true figures may be higher: the log omits some model calls, such as those for compaction.
sessions-deleted-uncounted = { $count ->
        [one] One session is not counted, because its log has been deleted.
       *[other] { $count } sessions are not counted, because their logs have been deleted.
    }
sessions-unreadable-lines = { $n ->
        [one] { $n } line of the log could not be read.
       *[other] { $n } lines of the log could not be read.
    }
sessions-chart-context-hint = A vertical line marks each compaction.
sessions-chart-cache-hint = A circle marks each cache miss.
sessions-losses = Cache misses
sessions-losses-hint = Calls that paid the uncached price for earlier context, largest first.
sessions-tokens = Tokens
sessions-why = Cause

sessions-recall = Session search
sessions-exclude = Exclude this project
sessions-exclude-confirm = Exclude
sessions-forget = Forget this session
sessions-forget-subagent = Forget this sub-agent
sessions-forget-confirm = Forget
sessions-hide-detail = Its text is erased from Longrun's search index and is not indexed again. The agents' own logs are not changed. You can index them again in Settings.
sessions-affected-logs = { $count ->
        [one] This affects one conversation.
       *[other] This affects { $count } conversations, including any of sub-agents.
    }
sessions-only-copy = { $count ->
        [one] One log has been deleted, so the index holds the only copy of its text. Erasing it cannot be undone.
       *[other] { $count } logs have been deleted, so the index holds the only copy of their text. Erasing it cannot be undone.
    }
    .remedy = Add --yes to erase it.
    .window-remedy = Close this dialog and open it again to confirm.
sessions-excluded = Excluded projects
sessions-excluded-hint = Sessions in these directories are erased from the search index and are not indexed again.
sessions-forgotten = Forgotten sessions
sessions-untitled = Session in { $project }
sessions-index-again = Index again

sessions-archive = Archive
sessions-archive-subtitle = Compress your agents' old session logs to free disk space. They stay searchable.
sessions-age = Age
sessions-size = Size
sessions-age-between = { $from } to { $to } days
sessions-age-over = Over { $from } days
sessions-in-archive = In the archive
sessions-compress = Compress old sessions
sessions-compress-hint = Each compressed copy is verified before its original is deleted. An agent cannot resume an archived session until you restore it.
sessions-older-than = Older than
sessions-days = { $n } days
sessions-archive-now = { $n ->
        [0] Nothing to archive
        [one] Archive { $n } session ({ $size })
       *[other] Archive { $n } sessions ({ $size })
    }
sessions-archiving = Compressing and checking…
sessions-freed = { $n ->
        [one] Archived { $n } session and freed { $size }.
       *[other] Archived { $n } sessions and freed { $size }.
    }
sessions-spared = Old sessions that are skipped
sessions-restore = Restore
sessions-restored = Restored. The archive keeps its copy.
sessions-time = Time
