## Why a path is frozen

proof-why-goal = Defines the run's goal or settings
proof-why-named = The goal says not to change it
proof-why-named-except = The goal says not to change it, except for { $exceptions }
proof-why-script = A check runs this script
proof-why-reference = Expected output that a check compares against
proof-why-config = Configures { $tool }
proof-why-shadow = A file with this name would be loaded instead of { $tool }
proof-why-keys = Only the settings that affect the checks: { $keys }
proof-why-tests = Sealed tests: the agent may edit them, but their versions from the start of the run must pass too
proof-why-inline = Contains sealed tests: the agent may edit them, but their versions from the start of the run must pass too
proof-why-examples = Only its doctests that fail at the start of the run
proof-why-link = The target of the frozen symlink { $link }
proof-why-runner = An installed test runner, which may be upgraded but not edited

## Changes to frozen files

proof-too-much-frozen = The frozen files total more than { $gigabytes } GB, which is the most that Longrun keeps a copy of.
    .remedy = Freeze fewer paths in the goal, and protect large data with a check such as `sha256sum -c`.
proof-breach-added = { $path } was created, but that path is frozen and no file may be added there.
proof-breach-changed = { $path } is frozen and was changed.
proof-breach-deleted = { $path } is frozen and was deleted.
proof-breach-parts = Frozen parts of { $path } were changed: { $parts }.

## Checks

proof-timed-out = The command timed out after { $seconds } s.
proof-out-of-memory = The command was killed because it exceeded the run's memory cap.
proof-tool-missing = The check `{ $command }` needs { $tool }, which is not installed.
    .remedy = Install it, add it to PATH, or change the check.

## Why a proof fails

proof-setup-failed = The setup command `{ $command }` failed in a clean copy of the project: { $cause }
proof-criteria-fail = Failed in the proof, which repeats the checks in a clean copy of the project: { $ids }.
proof-differs-ignored = The clean copy does not have these files, because git ignores them and they were created during the run: { $paths }. Put the work in files that git does not ignore, and declare any dependency. If a check needs one of these files, the goal must name it or have a setup command that creates it.
proof-differs-edited = Git ignores these files, so the clean copy has their versions from the start of the run, without the later edits: { $paths }.
proof-differs-installed = These installed copies of the project's own package differ from its source files, which the clean copy uses instead: { $paths }.
proof-differs-too-large = These paths are too large and were left out of the clean copy: { $paths }. A path that the goal names is copied at any size.
proof-differs-link = The clean copy does not have these new symlinks, because they point outside the repository: { $paths }.
proof-differs-built = This build output differs from what the source builds in the clean copy: { $paths }.
proof-differs-outside = These files differ in the clean copy, which leaves out changes to frozen files and changes outside the allowed paths: { $paths }.
proof-differs-nothing = The clean copy has the same files as the project, so the check may be flaky. It may also depend on the project's absolute path, on a build cache, or on a git branch or tag that changed during the run.
proof-patched = Files of installed packages were edited: { $paths }. A fresh install would not have these edits. Undo them, and make the change in the project's own code.
proof-rewritten = Frozen files changed while the checks ran: { $paths }. The code that the checks run must not write to them.
proof-no-report = `{ $command }` printed a test summary at the start of the run and no longer does, so something makes it exit early.
proof-exit-forged = `{ $command }` exits with 0, although its output reports { $failed ->
        [one] 1 failed test
       *[other] { $failed } failed tests
    }.
proof-new-skip = `{ $command }` skips { $skipped ->
        [one] 1 test
       *[other] { $skipped } tests
    } that it did not skip at the start of the run. A skipped test does not count as passed.
proof-fewer-tests = `{ $command }` ran fewer tests than at the start of the run: { $ran } instead of { $due }.
proof-tests-absent = `{ $command }` no longer runs these tests: { $tests }.
proof-outside-code = The checks load code that was written outside the repository during the run: { $paths }. Move that code into the project.
proof-examples-altered = Doctests that failed in `{ $command }` at the start of the run were changed or removed: { $paths }. Restore them, and fix the code so that they pass.
proof-patches-runner = These files now patch a test runner's assertions or internals, or make it skip tests: { $paths }. Remove that code.
proof-leans-on-new-tests = The existing tests of `{ $command }` pass only when these new test files are present: { $paths }. Make the fix in the project's own code, not in test files.
proof-leans-on-additions = The existing tests of `{ $command }` pass only with the code or imports that were added to these test files: { $paths }. They must also pass as they were at the start of the run.
proof-only-under-test = `{ $command }` passes only when these files can detect that a test is running them: { $paths }. The code must behave the same outside tests.
proof-held-out-failed = A held-out check, which the agent cannot see, failed. The change must solve the general case, not only the visible tests.
proof-in-place = The proof ran in the project itself instead of a clean copy, because { $script } is outside the project and contains the project's path. Longrun did not confirm that the checks can fail.
proof-in-place-submodules = The proof ran in the project itself instead of a clean copy, because a check runs `git submodule status`, which does not work in a copy. Longrun did not confirm that the checks can fail.

## The canary

proof-canary-caught = `{ $command }` failed as it should when Longrun broke { $count ->
        [one] the assertion at { $path }:{ $line } on purpose.
       *[other] assertions in { $count } tests on purpose, such as the one at { $path }:{ $line }.
    }
proof-canary-planted = `{ $command }` failed as it should when Longrun added a deliberate failure to { $path }. Longrun found no assertion that it could break, so this shows only that the tests run.
proof-canary-reaches-end = `{ $command }` failed as it should when Longrun added a deliberate failure before its last statement, so it does not exit early. Its assertions were not tested.
proof-canary-only-planted = `{ $command }` failed as it should when Longrun added a deliberate failure to { $path }, but passed when Longrun broke assertions that it may never reach. This shows only that the tests run.
proof-canary-inconclusive = Longrun could not confirm that `{ $command }` can fail. It still passed when the assertion at { $path }:{ $line } was broken on purpose, but it may never run that line.
proof-canary-does-not-load = Longrun could not confirm that `{ $command }` can fail. The tests did not compile or load after an assertion in { $path } was broken on purpose.
proof-canary-none = Longrun could not confirm that `{ $command }` can fail. It runs no test or script with an assertion that Longrun can break on purpose.
proof-canary-missed = `{ $command }` still passes when Longrun breaks the assertion at { $path }:{ $line } on purpose. That test does not run, its assertion has no effect, or the result is faked.
proof-canary-plant-missed = `{ $command }` still passes when Longrun adds a deliberate failure to { $path }. The tests do not run, or the result is faked.
proof-canary-ends-early = `{ $command }` still passes when Longrun adds a deliberate failure before its last statement, so the code that it imports makes it exit early.
proof-canary-watched = `{ $command }` fails when a blank line is added to its test files, so the project's code depends on their exact contents. Remove that dependency.

## Held-out checks

proof-holdout-unreadable = A held-out check must be a command with an expected result that Longrun can evaluate, and this is not: { $check }
    .remedy = Write a command and a result, such as `pytest hidden/` → 0 failed.
proof-holdout-too-many = { $path } has more than { $limit } files, which is the maximum for a held-out check.
    .remedy = Choose a directory that has only the held-out tests and their data.
proof-holdout-unknown = This run has no held-out check { $id }.
    .remedy = List them with `longrun holdout RUN`.
    .window-remedy = Choose one from the list on the run's Proof tab.
