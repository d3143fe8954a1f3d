queue-nothing-pasted = The list has no new open task.
    .remedy = Write one task per line, with its criteria indented below it. Checked items, paragraphs, code blocks and tasks that are already in the queue are skipped.
queue-unsupported-format = This list is in a format that Longrun does not read: { $format }.
    .remedy = Use a plain list, a Spec Kit, Kiro or OpenSpec tasks.md, or a ralph prd.json.
queue-invalid-json = The list is not valid JSON, or a story has a field of the wrong type: { $cause }
    .remedy = Fix the JSON, then add the list again.
queue-unknown-json = This JSON is not a ralph prd.json.
    .remedy = It needs a "userStories" array, with a "title" in each story.
queue-dependency-cycle = The task "{ $title }" can never start, because its dependencies form a cycle.
    .remedy = Remove one dependency of the cycle from the list.
queue-number-overflow = The highest task number is too large to add another.
    .remedy = Rename that task's file with a smaller number.
queue-empty-task = The task's text is empty.
    .remedy = Give it a title, or delete the task.
queue-invalid-dependency = The task depends on { $number }, which is not the number of another task in this run.
    .remedy = Use the number of another task, or remove the dependency.
queue-task-in-progress = The agent is working on task { $task }.
    .remedy = Stop the run first, or wait until the task is done.
queue-editor-failed = The editor could not be started: { $cause }
    .remedy = Set EDITOR, or give the task's new text with --file.
queue-too-many = A run holds at most { $most } tasks.
    .remedy = Split the backlog over several runs.
queue-directory-missing = { $path } is missing, and this run has tasks.
    .remedy = Move the directory back. To drop all the tasks, create it empty.
queue-no-task = This run has no task { $task }.
    .remedy = List its tasks with `longrun task list RUN`.
    .window-remedy = Choose a task on the run's Tasks tab.
queue-tampered = Longrun restored these tasks, because the agent must not delete a task or change its criteria: { $tasks }
queue-marked-done = Only Longrun marks a task as done, after its checks pass. The status that you set was reverted in: { $tasks }
queue-taken = Task { $task }: { $title }
queue-reviewed = reviewed by a model
queue-signed-off = confirmed manually
queue-closed = Task { $task } is done.
queue-blocked-once = Task { $task } is blocked. The agent gets one more attempt, and should try a different approach.
queue-put-aside = Task { $task } was blocked twice, so Longrun skips it. Its changes ({ $count ->
        [one] { $count } file
       *[other] { $count } files
    }) are saved in snapshot { $kept }.
queue-stuck = { $count ->
        [one] { $count } task needs
       *[other] { $count } tasks need
    } your attention: { $tasks }
    .remedy = Accept a proposed task, sign off a finished one, and retry or remove a blocked one. Then resume the run.
queue-unreachable = These tasks depend on each other, or on a task that does not exist: { $tasks }
    .remedy = Fix their `depends on` lines, then resume the run.
queue-lineup-going = The line-up is already running.
    .remedy = Runs that you add now start after those already in it.
