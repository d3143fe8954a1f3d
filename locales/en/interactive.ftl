## The /goal text

interactive-goal-reach = Reach the goal in { $folder }/goal.md.
interactive-goal-checks = It is met only when every command in its criteria gives the expected result.
interactive-goal-proof-run = Run each after your last edit.
interactive-goal-proof-print = Run each after your last edit, and print its output.
interactive-goal-method = First and after each compaction, read goal.md, state.md, plan.md and canal.md there; keep the last three current. Never edit goal.md or weaken a check.
interactive-goal-stop = Also stop, saying why, after { $stall } attempts without progress, after { $minutes } minutes, or before spending, production, anything irreversible or a gate.
interactive-goal-finish = When it is met, write `Status: done` in state.md.

## Handing a run over, and following it

interactive-title = Run it in your own agent session
interactive-agent = Agent
interactive-steps = Open { $agent } in the project directory and paste this text. Longrun first saves the goal and your tests as they are now. It then follows the session and runs the final checks.
interactive-unguarded = In your own session, Longrun cannot hold risky commands for approval or enforce caps.
interactive-low-level = This goal is at level { $level } of 4: an agent could pass its criteria without doing the work. A run needs level 3.
interactive-allow-level = Use it at level { $level } anyway
interactive-copy-follow = Copy, and follow the run
interactive-sealing = Saving the goal and tests, and running the checks for a baseline…
interactive-not-handed-over = This run has not been set up for your own agent session.
    .remedy = Run `longrun goal-text RUN`, and paste its /goal text into the agent.
    .window-remedy = Copy its /goal text from the run's menu, and paste it into the agent.
interactive-has-workspace = This run already has a workspace, a separate copy of the project. An agent in your own session would work in the project itself.
    .remedy = Resume this run, or create a new run with the same goal for your session.
interactive-following = Following the session in your terminal
interactive-followed = The agent works in your own terminal. When it reports that it is done, Longrun runs the final checks, even with no window open.
interactive-back = Back to the run
interactive-text = /goal text
interactive-prove = Run the proof now
interactive-proving = Running the final checks in a clean copy…
interactive-not-proved = The proof failed
interactive-reverted = Edits to frozen files, which the agent must not change, were reverted: { $paths }
interactive-copy-failures = Copy for the agent
interactive-see-run = See the run
interactive-waiting = No session yet
interactive-waiting-hint = Paste the /goal text into the agent, in the project directory. Its session appears here.
interactive-working = Working
interactive-command-pending = Running a command, or waiting for your approval
interactive-awaiting-answer = Waiting for your answer in the terminal
interactive-idle = Waiting for you
interactive-context = Context: { $tokens } tokens
interactive-context-share = Context: { $share } full
interactive-notes = The agent’s notes
interactive-notes-hint = From state.md. When its status is done, Longrun runs the final checks.
