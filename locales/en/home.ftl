home-needs-you = Needs you
home-working = In progress
home-ready = Not started
home-over = Ended
home-filter = Filter runs
home-no-match = No run matches the filter.
home-has-gate = A decision is waiting for you.
home-passing = { $passing } of { $runnable } checks pass
home-cycles = { $count ->
        [one] { $count } cycle
       *[other] { $count } cycles
    }
home-headline = Leave an agent working. Come back to a tested result.
home-lead = Longrun keeps Codex, Claude Code or another coding agent working on your goal for hours. It reports success only when your tests and other checks pass.
home-demo = Watch a practice run
home-demo-hint = The practice run takes about a minute, on a sample project. Its agent is a script, so it needs no account and uses no tokens.
home-first-goal = Write your first goal
home-step-goal = Define done
home-step-goal-detail = A goal lists criteria: commands and their expected results. Longrun warns you if an agent could pass them without doing the work.
home-step-leave = Leave it running
home-step-leave-detail = The agent works in a copy of your project, up to the time and cost that you allow. A push or a deployment waits for your approval. You can close this window.
home-step-proof = Review the result
home-step-proof-detail = Longrun runs the checks again in a clean copy, with your original tests. You get a diff that passes them, or the reason why the run stopped.
home-doctor-ask = Not sure that your agents are ready?
home-doctor = Check this machine
home-open = Open a directory
home-open-title = Open a project or a run directory
home-open-submit = Open
home-folder = Directory
home-folder-hint = Its runs are added to the list. If it has none, you can write a goal for it. Nothing is executed.
home-opened = { $count ->
        [one] Found { $count } run.
       *[other] Found { $count } runs.
    }
home-no-folder = { $path } is not a directory.
    .remedy = Choose a project, or a run directory that contains goal.md.
home-remove-old = Remove old runs
home-remove-explain = The history, snapshots, logs and held-out checks are deleted permanently. Your project, its commits and the run directory stay. Changes that you have not applied are first saved on a branch, and files that only the run has are saved too.
home-remove-days = Days without activity
home-remove-none = No run is that old.
home-remove-count = { $count ->
        [one] Remove { $count } run
       *[other] Remove { $count } runs
    }
home-removed = { $count ->
        [one] Removed { $count } run
       *[other] Removed { $count } runs
    }, freeing { $freed }.
home-recent = Recent
