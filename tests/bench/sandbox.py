#!/usr/bin/env python3
"""Times what the sandbox adds to one check. The target is 50 ms. Linux only.

tests/bench/sandbox.py [--longrun PROGRAM] [--checks 100] [--rounds 5]
"""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

RUN_DIRECTORY = "longrun/2027-01-01-bench"


def time_baseline(longrun, check_count, is_sandboxed):
    """Returns the seconds that `longrun goal-text` takes to measure a baseline of `check_count` trivial checks."""
    with tempfile.TemporaryDirectory() as directory:
        home = Path(directory)
        project = home / "project"
        for name in (".ssh", ".aws", ".cache", ".npm", ".cargo/registry", f"project/{RUN_DIRECTORY}"):
            (home / name).mkdir(parents=True)
        criteria = "".join(f"- Function: `test {index} -ge 0` → exit 0\n" for index in range(check_count))
        (project / RUN_DIRECTORY / "goal.md").write_text(f"# Benchmark\n\n## Done criteria\n\n{criteria}")
        environment = {"HOME": directory, "PATH": os.environ["PATH"], "LANG": "C.UTF-8"}

        def run_command(*arguments):
            subprocess.run(arguments, cwd=project, env=environment, check=True, stdout=subprocess.DEVNULL)

        run_command("git", "init", "--quiet")
        run_command(longrun, "set", RUN_DIRECTORY, "--allow-level", "0", *([] if is_sandboxed else ["--no-sandbox"]))
        start_time = time.perf_counter()
        run_command(longrun, "goal-text", RUN_DIRECTORY, "--agent", "codex")
        seconds = time.perf_counter() - start_time
        log = (home / ".local/share/longrun/diagnostics.log").read_text()
        assert log.count("bwrap" if is_sandboxed else "bash") >= check_count, "the checks did not run"
        return seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--longrun", default="target/release/longrun")
    parser.add_argument("--checks", type=int, default=100)
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    longrun = str(Path(args.longrun).resolve())
    rounds = [[time_baseline(longrun, args.checks, mode) for mode in (False, True)] for _ in range(args.rounds)]
    unsandboxed_ms, sandboxed_ms = (
        statistics.median(times) * 1000 / args.checks for times in zip(*rounds, strict=True)
    )
    print("| Without the sandbox | With it | Added (target 50 ms) |\n|--:|--:|--:|")
    print(f"| {unsandboxed_ms:.1f} ms | {sandboxed_ms:.1f} ms | {sandboxed_ms - unsandboxed_ms:.1f} ms |")


if __name__ == "__main__":
    main()
