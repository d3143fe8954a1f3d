#!/usr/bin/env python3
"""Measures what supervising processes costs: a flood of output, and many trivial checks. Linux only.

    tests/bench/processes.py [--longrun PROGRAM] [--gigabytes 5] [--checks 300]
"""

import argparse
import os
import subprocess
import tempfile
import time
from pathlib import Path

RUN = "longrun/2027-01-01-bench"


def measure(command, home):
    """Gives the seconds that the command took, and the peak resident megabytes."""
    environment = {"HOME": str(home), "PATH": "/usr/bin:/bin", "LANG": "C.UTF-8"}
    started = time.perf_counter()
    child = subprocess.Popen(
        command, cwd=home / "project", env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    # Read from /proc, since a child's rusage starts from this interpreter's own size.
    peak = 0
    while child.poll() is None:
        status = Path(f"/proc/{child.pid}/status").read_text()
        peak = max([peak] + [int(line.split()[1]) for line in status.splitlines() if line.startswith("VmHWM")])
        time.sleep(0.005)
    assert child.returncode == 0, f"{command[:3]} exited {child.returncode}"
    return time.perf_counter() - started, peak / 1024


def run(longrun, home, checks, agent):
    (home / "project" / RUN).mkdir(parents=True)
    criteria = ["`test -f done` → exit 0"] + [f"`test {number} -ge 0` → exit 0" for number in range(checks)]
    (home / "project" / RUN / "goal.md").write_text("# Bench\n\n## Criteria\n" + "".join(f"- {it}\n" for it in criteria))
    measure(["git", "init", "--quiet"], home)
    return measure([longrun, "run", RUN, "--allow-level", "0", "--agent-command", f"{agent}; touch done"], home)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--longrun", default=Path(__file__).parents[2] / "target/release/longrun")
    parser.add_argument("--gigabytes", type=int, default=5)
    parser.add_argument("--checks", type=int, default=300)
    args = parser.parse_args()
    longrun = os.path.abspath(args.longrun)

    with tempfile.TemporaryDirectory() as folder:
        flooded, few, many = (Path(folder) / name for name in ("flooded", "few", "many"))
        flood = f"yes 'a line of output' | head -c {args.gigabytes}000000000"
        seconds, peak = run(longrun, flooded, 0, flood)
        stored = sum(path.stat().st_size for path in flooded.rglob("*") if path.is_file()) / 2**20
        alone, _ = measure(["bash", "-c", f"{flood} | cat >/dev/null"], flooded)

        without, _ = run(longrun, few, 0, "true")
        with_checks, _ = run(longrun, many, args.checks, "true")
        bare, _ = measure(["bash", "-c", f"for n in $(seq {args.checks}); do bash -c 'test 1 -ge 0'; done"], few)

    print("| Measure | Longrun | Without it |\n|---|---|---|")
    print(f"| An agent prints {args.gigabytes} GB: time | {seconds:.1f} s | {alone:.1f} s, piped to `cat` |")
    print(f"| The runner's peak memory (target 50 MB) | {peak:.0f} MB | |")
    print(f"| Left on disk | {stored:.0f} MB | |")
    each = 1000 / args.checks
    print(f"| One more trivial check, over a whole one-cycle run | {(with_checks - without) * each:.1f} ms |", end=" ")
    print(f"{bare * each:.1f} ms for one `bash -c` |")


if __name__ == "__main__":
    main()
