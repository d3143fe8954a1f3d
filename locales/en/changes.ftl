changes-title = Changes
changes-review = Review the changes
changes-see = See the changes
changes-none = The run has not changed any project file.
changes-files = { $count ->
        [one] { $count } changed file
       *[other] { $count } changed files
    }
changes-too-large = This file is too large to show.
changes-comment-hint = Click a line's number to comment on it.
changes-comment-on = Comment on { $path }:{ $line }
changes-comment-on-removed = Comment on the removed line { $path }:{ $line }
changes-comment = Comment for the agent
changes-add-comment = Add comment
changes-unsent = { $count ->
        [one] { $count } comment has not reached the agent yet
       *[other] { $count } comments have not reached the agent yet
    }
changes-send = Send to the agent
changes-proved = These changes passed the proof
changes-not-proved = These changes have not passed the proof
changes-applied = These changes are applied
changes-applied-hint = You can undo this until you make another commit.
changes-live = You can apply them after the run has ended.
changes-apply = Apply to { $branch }
changes-apply-hint = Applying makes one commit of the code and one of the run's notes. Your uncommitted work stays as it is.
changes-apply-unproved = Apply to { $branch } anyway
changes-apply-unproved-hint = The run is not done, so its checks may fail. The commit message will say so.
changes-undo = Undo the apply
changes-other-branch = The run started on { $base }, but { $branch } is checked out.
changes-include = Also commit my uncommitted files
changes-include-hint = The checks ran with these files, so the commit alone may not pass: { $paths }
changes-on-done = When the run is done
changes-choice-review = Review first
changes-choice-review-hint = The agent works in a copy. You read the diff, and apply it with one click.
changes-choice-apply = Apply to my branch
changes-choice-apply-hint = The agent works in a copy. When the final checks pass, its changes become a commit on your branch.
changes-choice-branch = Put it on a new branch
changes-choice-branch-hint = The agent works in a copy. You merge the new branch yourself.
changes-choice-in-place = Nothing: work in my checkout
changes-choice-in-place-hint = The agent edits your files directly, and each cycle is a commit on your branch.
