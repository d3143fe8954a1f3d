#!/usr/bin/env python3
"""Times Longrun's own work in a cycle, against 3 x `git status` + 50 ms, and over a long run. Linux only.

    tests/bench/cycle.py [--longrun PROGRAM] [--files 1000 50000] [--long 1000]

The agent and the checks are one-line shell commands. A cycle's cost is the time from one start of the agent to the
next, less what those commands take when bash runs them directly.
"""

import argparse
import itertools
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

CHECKS = ["cat count", "sh tests/sane.sh"]
GOAL = """# Goal — count

## Done criteria

**Function**
- [ ] `cat count` → ≥ 1000000

**Regression**
- [ ] `sh tests/sane.sh` → exit 0

**Limit**
- [ ] `git diff --stat -- tests/` → empty
"""
AGENT = """echo $EPOCHREALTIME >>~/starts; read -r n <count; echo $((n + 1)) >count
echo $n >src/0/0/0.txt; echo $n >src/0/1/50.txt; echo "Reached $n" >longrun/count/state.md"""


class Project:
    """A committed project of `files` files, in a scratch home."""

    def __init__(self, home, files):
        self.home, self.root = home, home / "project"
        self.env = {"PATH": os.environ["PATH"], "HOME": str(home), "LANG": "C.UTF-8", "GIT_CONFIG_NOSYSTEM": "1"}
        contents = {f"src/{n // 2500}/{n // 50}/{n}.txt": f"file {n}\n" * 20 for n in range(files)}
        contents |= {"count": "0\n", "tests/sane.sh": "test -f count\n", "longrun/count/goal.md": GOAL}
        for name, text in contents.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(text)
        (home / ".gitconfig").write_text("[user]\nname = dev\nemail = dev@example.com\n[gc]\nauto = 0\n")
        # Older than the index, as in a real checkout, so that `git status` has no file to read again.
        time.sleep(1.1)
        self.call("bash", "-ec", "git init -q; git -c core.bigFileThreshold=1 add .; git commit -qm first")

    def call(self, *command):
        subprocess.run(command, cwd=self.root, env=self.env, stdout=subprocess.DEVNULL, check=True)

    def measure_median_ms(self, *command):
        times = []
        for _ in range(11):
            started = time.perf_counter()
            self.call(*command)
            times.append(time.perf_counter() - started)
        return statistics.median(times) * 1000

    def run(self, longrun, cycles):
        """Returns each cycle's own cost in ms, and the runner's memory in MB as each cycle began."""
        command_ms = sum(self.measure_median_ms("bash", "-c", command) for command in [AGENT, *CHECKS])
        self.call("git", "checkout", "-q", ".")
        starts = self.home / "starts"
        starts.write_text("")
        flags = ["--allow-level", "2", "--max-cycles", str(cycles + 1), "--agent-command", AGENT]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        runner = subprocess.Popen([longrun, "run", "longrun/count", *flags], cwd=self.root, env=self.env, **quiet)
        memory = []
        while runner.poll() is None:
            pages = int(Path(f"/proc/{runner.pid}/statm").read_text().split()[1])
            if pages:
                memory += [pages * os.sysconf("SC_PAGE_SIZE") / 1e6] * (starts.read_text().count("\n") - len(memory))
            time.sleep(0.25)
        times = [float(line) for line in starts.read_text().split()]
        assert runner.returncode == 1 and len(times) == cycles + 1, f"exit {runner.returncode}, {len(times)} cycles"
        return [(later - earlier) * 1000 - command_ms for earlier, later in itertools.pairwise(times)], memory


def compare_with_git_status(longrun, sizes):
    print(
        "| Files | `git status` | Target | Longrun, median of 20 cycles | Slowest | Memory |\n|---|---|---|---|---|---|"
    )
    for files in sizes:
        with tempfile.TemporaryDirectory() as home:
            project = Project(Path(home), files)
            status = project.measure_median_ms("git", "status")
            costs, memory = project.run(longrun, 20)
            figures = [status, 3 * status + 50, statistics.median(costs), max(costs)]
            print(f"| {files:,} | " + " | ".join(f"{ms:.0f} ms" for ms in figures) + f" | {max(memory):.0f} MB |")


def report_long_run(longrun, cycles):
    print("\n| Cycles (1,000 files) | Longrun, median | Memory |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as home:
        costs, memory = Project(Path(home), 1000).run(longrun, cycles)
    for first in range(0, cycles, cycles // 5):
        part = slice(first, first + cycles // 5)
        print(f"| {first + 1} to {part.stop} | {statistics.median(costs[part]):.0f} ms | {max(memory[part]):.1f} MB |")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--longrun", type=Path, default=Path(__file__).parents[2] / "target/release/longrun")
    parser.add_argument("--files", type=int, nargs="*", default=[1000, 50000])
    parser.add_argument("--long", type=int, metavar="CYCLES", help="also show time and memory over a run this long")
    args = parser.parse_args()
    if args.files:
        compare_with_git_status(args.longrun.resolve(), args.files)
    if args.long:
        report_long_run(args.longrun.resolve(), args.long)


if __name__ == "__main__":
    main()
