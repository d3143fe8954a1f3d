expect-status = The command exited with code { $code }.
expect-number = Expected { $expected }, found { $found }.
expect-no-number = Longrun could not tell which number in the output to compare with “{ $expected }”.
expect-could-not-look = The command reported an error, so its result may be incomplete: { $line }
expect-tests-failed = { $failed ->
        [one] One test failed.
       *[other] { $failed } tests failed.
    }
expect-not-empty = Expected no output, found { $lines ->
        [one] one line
       *[other] { $lines } lines
    }.
expect-empty = The command printed nothing.
expect-missing = The output does not contain “{ $text }”.
expect-present = The output contains “{ $text }”.
expect-no-tests = No test ran.
expect-no-summary = The test runner exited without reporting any results.
expect-uncounted = The test runner prints no test counts, so “{ $expected }” cannot be checked. Add its verbose option, as in `go test -v`.
expect-changed = The output or the exit code differs from that at the start of the run.
