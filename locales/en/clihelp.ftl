# The help of the command line. An attribute has the id of an argument, and `.footer` follows the options.
# An argument without an attribute of its own uses that of `clihelp-shared`.

clihelp-root = Leave a coding agent working for hours, and come back to a proved result or a clear question.
    .login_environment = Take PATH and any unset variables from your login shell. For a start by systemd or cron
    .footer =
        New here? `longrun demo` is a practice run that needs no account.
        A run is one goal and the agent's work on it. Inside a project, give RUN as its short name, or leave it out.
        `longrun help COMMAND` explains a command and its options.

clihelp-default = {"["}default: { $value }]
clihelp-values = {"["}values: { $values }]

clihelp-heading-usage = Usage
clihelp-heading-commands = Commands
clihelp-heading-arguments = Arguments
clihelp-heading-options = Options
clihelp-heading-agent = Agent
clihelp-heading-schedule = Schedule
clihelp-heading-caps = Caps
clihelp-heading-protections = Protections
clihelp-heading-workspace = Workspace

clihelp-group-main = From a goal to a commit
clihelp-group-goals = Improve a goal
clihelp-group-control = Control a run
clihelp-group-results = Examine the result
clihelp-group-history = Go back and clean up
clihelp-group-scale = Queues, issue trackers and other machines
clihelp-group-alerts = Alerts
clihelp-group-sessions = Agents' sessions and costs
clihelp-group-interactive = Work in the agent's own terminal
clihelp-group-setup = Set up

clihelp-shared =
    .help = Show this help
    .version = Show the version
    .json = Print the result as one JSON value
    .run = The run's short name or directory. Inside a project it can be left out
    .yes = Do not ask for confirmation
    .task = The task's number or id
    .id = The gate's number, from `longrun gates`
    .note = A message for the agent
    .resume = Restart the run in the background, if it ended while it waited for this answer
    .lang = The language: en, pt or es. The default is that of `longrun settings`
    .agent = The agent that does the work
    .agent_command = Use a shell command as the agent. It runs in the project and reads the prompt on standard input
    .agent_acp = Use an Agent Client Protocol agent, which this shell command starts
    .model = The agent's model
    .reviewer = A second agent that reviews the work after each cycle. `none` removes it
    .reviewer_command = Use a shell command as the reviewer. It prints its review as JSON
    .reviewer_acp = Use an Agent Client Protocol agent as the reviewer
    .api_key = Pay with an API key, even if the agent is signed in to a subscription
    .extra_usage = At the subscription's usage limit, continue with paid extra usage or credits instead of waiting for the reset
    .keep_conversation = Continue one session until its context is full, instead of starting a new one in each cycle
    .every = The pause between cycles, such as 20m
    .start_at = When to start: 23:00, "2027-01-09 23:00", a delay such as 2h, `reset` (when the usage limit resets) or `now`
    .fallback_agent = The agent that takes over while the first is at its usage limit. `none` removes it
    .max_cycles = The maximum number of cycles, including those of earlier starts. A cycle is one prompt, then the checks
    .cycle_timeout = The timeout of one cycle, such as 90s or 30m
    .check_timeout = The timeout of one check
    .mutation_time = The time for mutation testing of the tests that the agent wrote, or `off`
    .max_time = The maximum total time, such as 8h. Waiting and system sleep do not count
    .stop_by = Stop at this local time, such as 07:00
    .max_tokens = The maximum number of tokens: input, cached and output together
    .max_usd = The maximum cost in US dollars at API prices. On a subscription, cost is capped only if you set this
    .quota_reserve = The percentage of the subscription's usage limit to leave unused
    .max_memory = The maximum memory of all the processes of a cycle or a check, such as 2G
    .stall = Stop after this many cycles in a row without progress
    .allow_level = Accept a goal of this level or above. The usual minimum is 3 (see `longrun score`)
    .no_sandbox = Run the agent without its sandbox
    .network = Let commands in the sandbox use the network
    .in_place = Work in your checkout, instead of in a separate copy of the project
    .on_done = When the run is done: commit on your branch, create a branch, open a pull request, or wait for your review
    .worktree = The same as --on-done branch
    .host = Run on a machine from `longrun host`, or on this one with `local`
    .send_ignored = Also send this git-ignored file or directory to the host. Can be repeated
    .parallel = How many issues from `task import` to work on at once, each in its own workspace

clihelp-command-help = Show the help of a command

clihelp-command-new = Create a run: describe the goal, or give a bug report or an issue
    .project = The project's directory
    .slug = The run's short name, such as csv-import. In a terminal it can be left out
    .lang = The language of the run's files: en, pt or es. The default is that of `longrun settings`
    .blank = Ask no questions, and create a goal.md for you to fill in
    .bug = Create a goal to fix the bug that FILE reports. `-` is standard input
    .issue = Create a goal from an issue. Add its tracker first, with `longrun forge add`
    .test_command = The command that runs the tests, for --bug or --issue. By default it is detected, and a terminal asks if none is found

clihelp-command-score = Rate a goal from level 0 to 4 by how hard it is to fake, and say how to raise it
    .path = The run's short name or directory, or a goal file. Inside a project it can be left out
    .rehearse = Run the checks in a temporary copy, and test whether a shortcut passes them
    .fix = Write a fix for each problem that the rehearsal finds into the goal, then rehearse again
    .add_locks = First add the usual protections: the project's test suite, sealed tests and frozen test configuration

clihelp-command-survey = Show a project's test, build and lint commands, without running them
    .project = The project's directory

clihelp-command-draft = Ask your agent to propose criteria, or to write failing tests, for a goal
    .agent = The agent to ask. The default is the run's agent
    .tests = Write failing tests in a temporary copy, instead of proposing criteria
    .accept = Add the result of the last `longrun draft` to the goal
    .hold_out = Hide exactly these test files from the agent, instead of those that the draft marked

clihelp-command-preview = Show the checks, caps, frozen files and gates that a run would start with
    .footer = It exits 64 if `longrun run` would refuse the goal.

clihelp-command-run = Start or resume a run
    .no_wait = Exit with code 4 instead of waiting for your answer
    .detach = Run in the background
    .adopt = Continue this Codex or Claude Code session, and allow Longrun to send it a prompt in each cycle
    .footer =
        Options override loop.env, which overrides goal.md. A resumed run keeps its options.
        Exit codes: 0 done, 1 cap reached, 2 stalled, 3 already running, 4 needs you, 5 stopped.

clihelp-command-status = List all runs, or show the state of one
    .run = The run's short name or directory. Without it, all runs are listed

clihelp-command-pause = Suspend a run's agent

clihelp-command-resume = Continue a paused run, or restart an ended one in the background

clihelp-command-stop = Stop a run and keep its work

clihelp-command-set = Change a run's caps or other options, from its next cycle

clihelp-command-note = Send a message to a run's agent. This reopens a run that is done
    .text = The message, in quotes

clihelp-command-ask = Ask a separate, read-only agent a question about a run
    .question = The question, in quotes

clihelp-command-gates = List the gates: decisions and questions that wait for you

clihelp-command-approve = Approve what a gate asks for
    .always = Also allow the same command for the rest of the run

clihelp-command-deny = Deny what a gate asks for

clihelp-command-answer = Reply to an agent's question, without approving anything
    .text = Your reply, in quotes

clihelp-command-task = List and change a run's queue of tasks

clihelp-command-task-list = Show the tasks, in the order in which they are worked on

clihelp-command-task-add = Add the open tasks of a plain list, a Spec Kit, Kiro or OpenSpec tasks.md, or a ralph prd.json
    .list = The tasks as text, one on each line
    .file = Read the list from a file. In a terminal, you confirm the tasks first
    .dry_run = Only show what would be added

clihelp-command-task-import = Add a tracker's open issues that have a label. Each gets its own run and pull request
    .label = The label that selects the issues
    .repository = owner/name, a Linear team's key, or the URL of either. The default is the project's git remote
    .keep_polling = When no issue is left, wait for new ones instead of ending
    .poll_interval = The time between requests to the tracker, such as 30s
    .claim_timeout = How long an issue stays reserved for a machine that has stopped responding, such as 10m

clihelp-command-task-edit = Change a task's title, criteria or dependencies in your editor
    .file = Read the task's new text from a file

clihelp-command-task-remove = Delete a task and its file
    .run = The run's short name or directory

clihelp-command-task-first = Move tasks to the front of the queue, in the order given
    .tasks = The tasks' numbers or ids

clihelp-command-task-open = Accept a proposed task, or retry a blocked one

clihelp-command-lineup = Start several runs one after another

clihelp-command-lineup-list = Show the runs of the line-up

clihelp-command-lineup-add = Add a run to the end of the line-up

clihelp-command-lineup-remove = Remove a run from the line-up

clihelp-command-lineup-hosts = Set the hosts of the line-up. Each run starts on the first one that is free
    .hosts = Names from `longrun host`. `local` is this machine

clihelp-command-lineup-run = Start the line-up
    .detach = Run in the background
    .hosts = Set the hosts first, as `lineup hosts` does. Can be repeated

clihelp-command-review = Show what the reviewer, a second agent, found in a run
    .close = Close this issue, even if the reviewer keeps it open

clihelp-command-settings = Show or change the language and the settings of all runs
    .lang = The language of the window, the command line, alerts and reports
    .gate_hold = How long an agent waits at an unanswered gate before it continues with other work
    .agent_tasks = How many tasks an agent may add to a run without your approval
    .unsandboxed_checks = Whether checks may run the agent's code with all your permissions, if this system has no sandbox

clihelp-command-diff = Show the changes that a run made to the project
    .paths = Show only these files and directories, relative to the project
    .stat = List the files, with their numbers of added and removed lines
    .color = When to number and highlight the lines. Otherwise the output is a patch

clihelp-command-comment = Send the agent a comment on a line of the diff. This reopens a run that is done
    .location = The file, relative to the project, and the line, such as src/main.py:12
    .text = The comment, in quotes
    .removed = The run removed this line, and LINE is its number in the old file

clihelp-command-apply = Put a run's changes on your branch, as one commit
    .include_uncommitted = First commit your uncommitted source and test files that the proof used
    .unproved = Apply a run that is not done. The commit message says that it is not proved
    .current_branch = Apply to the current branch, although the run started on another
    .undo = Return your branch, index and files to their state before the last apply
    .footer = Exit codes: 0 applied, 4 not applied (the work stays on a branch). After a rebase, those of `longrun run`.

clihelp-command-publish = Open or update a pull request for a run that is done
    .status = Only show the last known state of the pull request
    .unfollow = Stop following and fixing the pull request, until the next `publish`
    .footer = Exit codes: 0 published, 4 not published (the server refused it or is down, or a gate waits for you).

clihelp-command-forge = Add, list and remove issue trackers: GitHub, Gitea, Forgejo and Linear

clihelp-command-forge-list = Show the trackers that you added, without contacting them

clihelp-command-forge-add = Add a tracker, or replace its token
    .url = The server, such as https://github.com, or the URL of a repository
    .kind = The kind of server. Required if it is self-hosted. For Forgejo, use gitea
    .prompt = Ask for a token, or read it from standard input, even if one is available
    .allow_http = Accept an http:// URL on another machine. The token is then sent unencrypted
    .footer = The token comes from LONGRUN_FORGE_TOKEN, the keyring, gh or a prompt.

clihelp-command-forge-test = Check that a tracker accepts its token
    .url = The tracker's URL

clihelp-command-forge-remove = Remove a tracker, and delete its token from the keyring
    .url = The tracker's URL

clihelp-command-seal = List the frozen files, which the agent must not change, or unfreeze one
    .release = Let the agent change this frozen path, or this path inside a frozen directory
    .freeze = Freeze a path again after --release
    .now = Freeze the files and measure the baseline now, accepting ignored files and installed packages as they are

clihelp-command-holdout = Add or list held-out checks, which the agent never sees
    .files = A directory whose files are copied into the project's clean copy while the check runs
    .check = A criterion, as in goal.md: '`pytest hidden/` → 0 failed'
    .remove = Remove the held-out check with this id

clihelp-command-verify = Repeat a run's proof: the final checks, in a clean copy of the project
    .footer = Exit codes: 0 the proof passes, 1 it fails.

clihelp-command-restore = Restore your edit of a frozen file, which Longrun reverted
    .paths = The files to restore, relative to the project. The default is all files of the last revert
    .from = Restore the edit that this snapshot saved
    .list = Only list the reverted edits

clihelp-command-host = Add, list and remove hosts: other machines that do runs over SSH

clihelp-command-host-add = Add a host, and check that it can do runs
    .name = A name for the host
    .destination = Any destination that `ssh` accepts. Quote it if it has options
    .install = Install this version of Longrun in ~/.local/bin on the host if necessary, without asking. Also --yes
    .footer =
        Examples:
          longrun host add box dev@box.example
          longrun host add lab '-p 2222 -J gateway dev@lab'

clihelp-command-host-list = List the hosts, and whether each is reachable

clihelp-command-host-check = Run the checks of `longrun doctor` on a host
    .name = The host's name

clihelp-command-host-install = Install this version of Longrun in ~/.local/bin on a host
    .name = The host's name

clihelp-command-host-remove = Remove a host from the list. Nothing on it is deleted
    .name = The host's name

clihelp-command-watch = Watch all runs, and send an alert when one needs you
    .once = Print the current problems, send the alerts that are due, and exit
    .root = Also look for runs in the projects under this directory. With --once, print only their problems
    .until_answered = Exit when no Telegram message waits for an answer

clihelp-command-alerts = List the alerts, or act on one
    .limit = How many recent alerts to show, in addition to the open ones

clihelp-command-alerts-resume = Resume the run that an alert is about
    .id = The alert's number

clihelp-command-alerts-restore = Restore the reverted edit that an alert reports, and freeze the new version
    .id = The alert's number

clihelp-command-alerts-dismiss = Dismiss an alert, without changing its run
    .id = The alert's number

clihelp-command-alerts-settings = Show or change the watched directories and desktop notifications
    .desktop = Show alerts as desktop notifications
    .add_root = Always look for runs in the projects under this directory
    .remove_root = Stop looking for runs under this directory

clihelp-command-channel = Send alerts to Telegram, ntfy, a webhook or your own command

clihelp-command-channel-list = Show the channels, and any that is failing

clihelp-command-channel-telegram = Connect a Telegram bot. Its token comes from LONGRUN_TELEGRAM_TOKEN, standard input or a prompt
    .server = The URL of your own Bot API server

clihelp-command-channel-ntfy = Send to an ntfy topic. Its URL comes from LONGRUN_NTFY_TOKEN, standard input or a prompt

clihelp-command-channel-webhook = POST JSON to a URL, which comes from LONGRUN_WEBHOOK_TOKEN, standard input or a prompt

clihelp-command-channel-command = Run a bash command for each alert
    .command = The command. It gets LONGRUN_ALERT_TITLE, LONGRUN_ALERT_BODY, LONGRUN_ALERT_KIND and LONGRUN_ALERT_RUN

clihelp-command-channel-test = Send a test message through a channel
    .kind = The channel

clihelp-command-channel-remove = Remove a channel, and delete its secret from the keyring
    .kind = The channel

clihelp-command-report = Show what a run achieved, what is left, what it cost and what to do next
    .html = Also write the report, with its charts, as one HTML file

clihelp-command-history = List a run's cycles, or show the diff of one
    .cycle = Show the diff of the cycle with this number
    .paths = Show only these files and directories, relative to the project

clihelp-command-rewind = Undo what a run changed after a cycle, and keep your own changes
    .run = The run's short name or directory
    .cycle = The cycle to go back to. 0 is the start
    .dry_run = Only list what would change
    .undo = Undo the last rewind. Repeat it to undo earlier ones

clihelp-command-fork = Create a new run from the files of a cycle
    .cycle = The cycle to start from. 0 is the start

clihelp-command-snapshot = List the saved copies of a run's files, or print a file from one
    .snapshot = List the files of the snapshot with this name or id
    .path = Print this file, relative to the project

clihelp-command-remove = Delete a run's snapshots, logs and history. Its commits and its directory stay
    .runs = The runs' short names or directories
    .older_than = Remove every run that has been done for at least this many days
    .force = Remove a run even if its work cannot be saved first

clihelp-command-demo = Watch a practice run on a sample project. It needs no account
    .yes = Approve the agent's question and apply the result, without asking

clihelp-command-measure = Count the tokens, model calls and cost in the agents' logs
    .paths = Log files, or directories of them. The default is all of your logs
    .per_turn = Also show the context size and cache use of each model call
    .by = Group the cost, instead of listing the sessions

clihelp-command-prices = Show the price of each model, and where to override it
    .model = Show only the price of this model
    .license = Print the licence of the bundled price table

clihelp-command-recall = Search your past sessions with all agents
    .terms = Words that must all match. Quote a phrase, end a prefix with *, and put -- before a word that starts with -
    .project = Search only this project, by its path or directory name
    .agent = Search only this agent: codex, claude, gemini, opencode or copilot
    .role = Search only this role: user, assistant or tool
    .since = Search from this date, such as 2026-03-01, or in the last period, such as 7d
    .until = Search up to and including this date
    .limit = How many messages to show
    .no_refresh = Do not index new messages first

clihelp-command-index = Update the search index of `longrun recall`
    .rebuild = Rebuild the index. The text of deleted logs is kept

clihelp-command-sessions = List sessions, read one, or exclude some from the search index
    .project = List only this project, by its path or directory name
    .limit = How many sessions to list

clihelp-command-sessions-show = Print a session, and the command that resumes it
    .session = The start of the session's id, or its log file

clihelp-command-sessions-forget = Erase a session from the index, and never index it again. Its log is not changed
    .session = The start of the session's id, or its log file
    .yes = Do not ask, even if the index has the only copy of the text

clihelp-command-sessions-remember = Undo `forget`
    .session = The session's id, from `longrun sessions hidden`

clihelp-command-sessions-exclude = Erase a project from the index, and never index it again. Its logs are not changed
    .project = The project's path
    .yes = Do not ask, even if the index has the only copy of some of the text

clihelp-command-sessions-include = Undo `exclude`
    .project = The project's path

clihelp-command-sessions-hidden = List the projects and sessions that are excluded from the index

clihelp-command-archive = Show the disk space that sessions use, compress old ones, or restore one
    .days = A session is old if it has not changed for this many days
    .apply = Compress the old sessions, and clean up claude-mem if it is installed. Without this, nothing changes
    .restore = Restore a session, by its archived file, its original path or its id
    .list = List the old sessions and the archived ones
    .skip_claude_mem = Do not report on claude-mem or clean it up

clihelp-command-mcp = Serve session search and run status to an agent, as an MCP server
    .all_projects = Let the agent search every project, not only the one that it works in

clihelp-command-doctor = Check that git, the agents, the sandbox and notifications work on this machine
    .recover_ledger = Replace a damaged run database with its automatic backup. The damaged file is kept

clihelp-command-quota = Show each agent's last known usage limit, and when it resets

clihelp-command-key = List, store or remove the agents' API keys in the keyring

clihelp-command-key-set = Store a key, from a hidden prompt or standard input
    .agent = The agent that uses the key

clihelp-command-key-remove = Remove a stored key
    .agent = The agent that uses the key

clihelp-command-goal-text = Print the `/goal` text that starts a run in an agent's own terminal

clihelp-command-follow = Follow a run that `/goal` started, and run the proof when the agent is done
    .now = Run the proof now, without waiting for the agent. Exits 1 if it fails

clihelp-command-setup = Add Longrun's hooks, rules and commands to Codex and Claude Code
    .undo = Remove everything that `setup` added
    .mcp = Also let the agents search past sessions, through `longrun mcp`
    .agent = Set up only this agent
    .dry_run = Only show what would change

clihelp-command-hook = Answer an agent's hook. Agents call this, with the payload on standard input

clihelp-command-completions = Print a shell's completion script
    .shell = The shell
