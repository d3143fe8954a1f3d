board-title = Tasks
board-rule = A task is done only when Longrun has run its criteria and they pass.
board-needs-you = Needs you
board-open = To do
board-doing = In progress
board-done = Done
board-empty = This run is one goal, with no tasks
board-empty-hint = Add tasks to make it a queue. The agent works on one task at a time, and each must pass its own criteria.
board-add = Add tasks
board-add-submit = { $count ->
        [one] Add { $count } task
       *[other] Add { $count } tasks
    }
board-list = A list of tasks
board-list-hint = A plain list with criteria indented under each task, a Spec Kit, Kiro or OpenSpec tasks.md, or a ralph prd.json.
board-file = File
board-choose-file = Choose a file…
board-paste-instead = Paste a list instead
board-no-check = no command: you confirm it
board-skipped-dependencies = Dependencies on unknown tasks, ignored: { $count }
board-skipped-done = Skipped, already done: { $count }
board-skipped-duplicates = Skipped, already in the queue: { $count }
board-skipped-groups = Skipped, replaced by their subtasks: { $count }
board-skipped-lines = Lines not read as tasks: { $count }
board-edit = Edit
board-edit-hint = Each checkbox is a criterion. Changing the criteria of a done task opens it again.
board-delete = Delete
board-delete-submit = Delete the task
board-delete-hint = This deletes the task and its file. Code that the agent wrote for it stays, and other tasks stop depending on it.
board-example = Export the table as CSV
board-evidence = Evidence
board-after = After { $tasks }
board-by-agent = added by the agent
board-sign-off = needs your sign-off
board-blocked = blocked
board-earlier = Move { $name } earlier
board-later = Move { $name } later
board-needs-you-count = { $count ->
        [one] { $count } task needs you.
       *[other] { $count } tasks need you.
    }
board-see = See the board
board-line-up = Line-up
board-line-up-hint = These runs start one after another. If one needs your decision, it stops and the next one starts.
board-line-up-start = Start the line-up
board-line-up-going = Running
board-line-up-add = Add to the line-up
board-line-up-remove = Remove { $name } from the line-up
board-lined-up = Added to the line-up: the runs that start one after another. It is on the Runs screen.
