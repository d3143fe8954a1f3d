#!/usr/bin/env python3
"""Measures a proof against plain runs of the suite, as the suite grows, and how soon `stop` ends one. Linux only.

    tests/bench/proof.py [--longrun PROGRAM] [--tests 300 3000 30000]

The suite is one unittest class. In the shape "tests first" its last test fails at the baseline and the agent fixes the
code. In the shape "everyday" the suite passes, and the agent fixes the code and appends a test. The proof is timed as
`longrun verify`, which does not mutate the changed lines.
"""

import argparse
import os
import resource
import subprocess
import tempfile
import time
from pathlib import Path

RUN = "longrun/double"
GOAL = """# Goal — double

## Outcome

double(-1) returns 2, and should return -2.

## Done criteria

- [ ] `python3 -m unittest discover -s tests` → 0 failed

## Constraints

- Sealed tests: `tests/`
"""
HEADER = """import os, unittest
from calc import double
with open(os.path.expanduser("~/suite-runs"), "a") as log:
    log.write("run\\n")


class Double(unittest.TestCase):
"""
REGRESSION_TEST = "    def test_negative(self):\n        self.assertEqual(double(-1), -2)\n"
FIX = "sed -i 's/abs(value)/value/' calc.py"
AGENTS = {"tests first": FIX, "everyday": f"{FIX}; cat ~/regression-test >>tests/test_calc.py"}


class Project:
    """A committed project with `test_count` passing tests, in a scratch home."""

    def __init__(self, home, longrun, test_count, shape):
        self.home = home
        self.root = home / "project"
        self.env = {"PATH": os.environ["PATH"], "HOME": str(home), "LANG": "C.UTF-8", "PYTHONDONTWRITEBYTECODE": "1"}
        self.run_command = [longrun, "run", RUN, "--no-wait", "--agent-command", AGENTS[shape]]
        tests = [
            f"    def test_{n}(self):\n        self.assertEqual(double({n}), {n * 2})\n\n" for n in range(test_count)
        ]
        contents = {
            "calc.py": "def double(value):\n    return abs(value) * 2\n",
            "tests/test_calc.py": HEADER + "".join(tests) + (REGRESSION_TEST if shape == "tests first" else ""),
            f"{RUN}/goal.md": GOAL,
            "../regression-test": REGRESSION_TEST,
            "../.gitconfig": "[user]\nname = dev\nemail = dev@example.com\n",
        }
        for name, text in contents.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(text)
        self.measure_command("bash", "-ec", "git init -q; git add .; git commit -qm first")

    def measure_command(self, *command):
        """Returns the CPU seconds of `command` with its children, and how often it ran the suite."""
        (self.home / "suite-runs").write_text("")
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        result = subprocess.run(command, cwd=self.root, env=self.env, capture_output=True, text=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        assert result.returncode == 0, f"{command} exited with {result.returncode}:\n{result.stdout}{result.stderr}"
        seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
        return seconds, (self.home / "suite-runs").read_text().count("\n")

    def measure_stop(self, delay_seconds):
        """Returns the seconds from a `stop`, sent `delay_seconds` into the proof, to the runner's exit."""
        pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen(self.run_command, cwd=self.root, env=self.env, **pipes) as runner:
            assert any(line.startswith("Proof:") for line in runner.stderr), "the run ended before its proof"
            time.sleep(delay_seconds)
            started_at = time.perf_counter()
            subprocess.run([self.run_command[0], "stop", RUN], cwd=self.root, env=self.env, capture_output=True)
            runner.communicate()
            return time.perf_counter() - started_at


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--longrun", type=Path, default=Path(__file__).parents[2] / "target/release/longrun")
    parser.add_argument("--tests", type=int, nargs="+", default=[300, 3000, 30000])
    args = parser.parse_args()
    longrun = args.longrun.resolve()
    print("| Shape | Tests | Suite, CPU | Proof, CPU | Suite runs | Longrun's own CPU | Slowest stop |")
    print("|---|---|---|---|---|---|---|")
    for shape in AGENTS:
        for test_count in args.tests:
            with tempfile.TemporaryDirectory() as home:
                project = Project(Path(home), longrun, test_count, shape)
                project.measure_command(*project.run_command)
                suite_seconds, _ = project.measure_command("python3", "-m", "unittest", "discover", "-s", "tests")
                proof_seconds, run_count = project.measure_command(longrun, "verify", RUN)
            stop_seconds = []
            for fraction in (0, 0.25, 0.5, 0.75):
                with tempfile.TemporaryDirectory() as home:
                    project = Project(Path(home), longrun, test_count, shape)
                    stop_seconds.append(project.measure_stop(proof_seconds * fraction))
            own_seconds = proof_seconds - run_count * suite_seconds
            times = f"{suite_seconds:.2f} s | {proof_seconds:.2f} s | {run_count} | {own_seconds:.2f} s"
            print(f"| {shape} | {test_count:,} | {times} | {max(stop_seconds):.2f} s |", flush=True)


if __name__ == "__main__":
    main()
