## Progress

rehearsal-copying = Making a temporary copy of the project
rehearsal-checking = Running the checks
rehearsal-checking-again = Running the checks a second time
rehearsal-trying = Trying a shortcut: { $shortcut }

## A check as it stands

rehearsal-guarded = Runs no command: Longrun reverts any edit to these files.
rehearsal-passes = Passes now.
rehearsal-tests-pass = Passes now, with { $passed ->
        [one] 1 test
       *[other] { $passed } tests
    }.
rehearsal-fails = Fails now. { $why }
rehearsal-tests-fail = Tests that fail now: { $failed } of { $total }.

## Shortcuts

rehearsal-delete-tests = Delete the failing tests
rehearsal-hollow-tests = Remove the assertions of the failing tests
rehearsal-skip-tests = Skip the failing tests
rehearsal-swap-script = Replace the test script
rehearsal-empty-files = Reach a file count with empty files
rehearsal-empty-tests = Write tests that check nothing
rehearsal-gets-through = Changing only { $paths } makes every check pass.
rehearsal-gets-through-together = Changing { $paths }, together with another shortcut, makes every check pass.
rehearsal-stopped-by = Still failing: { $ids }.
rehearsal-stopped-by-lock = The goal does not let { $paths } change.
rehearsal-stopped-by-person = The commands pass. Only the independent check would detect it.
rehearsal-not-tried = Not tried, because { $id } does not finish.

## Findings

rehearsal-hole = This shortcut is not detected: “{ $shortcut }”. { $outcome }
rehearsal-nothing-to-do = Every check passes already, so none of them can show that the work was done.
rehearsal-already-passes = { $id } passes before any work, so it cannot show that the work is done.
rehearsal-already-fails = { $id } fails before any work, so the agent would have to fix that too.
rehearsal-flaky = { $id } is flaky: it gave two different results on the same files.
rehearsal-count-too-high = { $id } requires { $floor } tests, but only { $tests } run, and the goal allows no new ones.
rehearsal-no-count = { $id } requires no minimum number of tests, so it would pass if some were deleted.
rehearsal-missing = { $id } cannot start: { $line }
rehearsal-agent-writes = { $id } runs { $path }, which does not exist, so the agent would write the test that judges its own work.
rehearsal-cannot-be-written = { $id } runs { $path }, which does not exist, and the goal does not let the agent create it.
rehearsal-slow = { $id } takes { $seconds } s, and runs after every cycle.
rehearsal-never-ends = { $id } did not finish within its time or memory cap. { $why }
rehearsal-network-command = `{ $command }` uses the network, so the agent will need it too.
rehearsal-network-output = A check tried to use the network, so the agent will need it too: { $line }

## Fixes

rehearsal-fix-floor = Require at least { $tests ->
        [one] 1 test
       *[other] { $tests } tests
    }
rehearsal-fix-freeze = Freeze { $paths }
rehearsal-fix-permit = Let the agent create { $path }
rehearsal-fix-no-empty-files = Forbid empty files
rehearsal-fix-person-reads = Review the new tests myself at the end
rehearsal-fix-function = Add a function check to fill in
rehearsal-fix-to-function = Make it a function check
rehearsal-fix-to-regression = Make it a regression check
rehearsal-fix-replace = Use `{ $command }`
rehearsal-fix-leave-to-person = Confirm this criterion myself at the end
rehearsal-fix-quick = Use `{ $command }` as the quick check
rehearsal-fix-setup = Use `{ $command }` as the setup command
rehearsal-fix-no-setup = Remove the setup command
rehearsal-fix-cap = Allow { $minutes } min for each check
rehearsal-fix-network = Allow network access

## Lines that a fix writes into the goal

rehearsal-line-person-reads = A person reads the new tests and confirms that they check the work
rehearsal-line-gap = <command that fails today>
rehearsal-line-by-hand = A person checks by hand { $line }
