#!/usr/bin/env python3
"""Times measuring and recall beside ccusage and fast-resume, and prints a Markdown table. Linux only.

    tests/bench/sessions.py [--longrun PROGRAM] [--large] [--seed N] [--corpora DIRECTORY]

It installs the peers under .tools, generates the logs, and checks Longrun's answers against the truth before it times
anything. Every program runs with the generated home, an empty environment, no network and a warm cache.
"""

import argparse
import json
import os
import random
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
CCUSAGE, FAST_RESUME = "20.0.24", "2.14.0"
RARE, COMMON = "zephyrquill", "the"
SEARCHES = [
    [RARE],
    [COMMON],
    ["the", "test", "error"],
    ["the to"],
    ["the to a and of in"],
    ["co*"],
    ["c*"],
    ["zeph*"],
    ["src/main.rs"],
    ["灯塔"],
    [COMMON, "--project", "project3", "--agent", "codex", "--role", "user"],
    [COMMON, "--until", "2026-06-10"],
]


def install_peers():
    subprocess.run(
        ["bash", "-c", "source scripts/common.sh; ensure_apt_packages hyperfine time"], cwd=CHECKOUT, check=True
    )
    npm, pip = CHECKOUT / f".tools/ccusage-{CCUSAGE}", CHECKOUT / f".tools/fast-resume-{FAST_RESUME}"
    native, fast_resume = "node_modules/@ccusage/*/bin/ccusage", pip / "bin/fr"
    if not any(npm.glob(native)):
        install = ["npm", "install", "--no-audit", "--no-fund", "--prefix", npm, f"ccusage@{CCUSAGE}"]
        subprocess.run(install, stdout=sys.stderr, check=True)
    if not fast_resume.exists():
        install = [sys.executable, "-m", "pip", "install", "--quiet", "--target", pip, f"fast-resume=={FAST_RESUME}"]
        subprocess.run(install, stdout=sys.stderr, check=True)
    ccusage = next(npm.glob(native))
    ccusage.chmod(0o755)
    return ccusage, fast_resume


class Home:
    """A generated home directory, and the commands that run in it."""

    def __init__(self, args, megabytes, giant=None):
        self.longrun, self.runs = args.longrun, args.runs
        self.path = args.corpora / f"{giant or 'mixed'}-{megabytes}mb-seed{args.seed}"
        if not (self.path / "truth.json").exists():
            print(f"Generating {self.path}", file=sys.stderr)
            shutil.rmtree(self.path, ignore_errors=True)
            shape = ["--giant", giant] if giant else ["--files", megabytes]
            generate = [CHECKOUT / "tests/bench/corpus.py", self.path, "--mb", megabytes, "--seed", args.seed, *shape]
            subprocess.run([sys.executable, *map(str, generate)], check=True)
            os.sync()
        self.truth = json.loads((self.path / "truth.json").read_text())
        self.drop_indexes = ["/bin/rm", "-rf", self.path / ".local", self.path / ".cache"]
        self.run(*self.drop_indexes)

    def run(self, *command):
        offline = ["unshare", "--net"] + ([] if os.geteuid() == 0 else ["--map-current-user"])
        emptied = ["env", "-i", f"HOME={self.path}", *map(str, command)]
        result = subprocess.run(offline + emptied, stdin=subprocess.DEVNULL, capture_output=True, text=True)
        if result.returncode:
            sys.exit(f"{shlex.join(emptied)} failed:\n{result.stderr}")
        return result

    def read_json(self, *arguments):
        return json.loads(self.run(self.longrun, "--json", *arguments).stdout)

    def check_answers(self):
        total = self.read_json("measure")["total"]
        assert total.pop("usd") > 0 and total.pop("unpriced_tokens") == 0, "the corpus has a model without a price"
        for name, counted in total.items():
            expected = sum(
                self.truth.get(part, {}).get(name, 0) for part in ("claude", "codex", "codex_compaction_requests")
            )
            assert counted == expected, f"{name}: counted {counted}, and the truth is {expected}"
        for word, expected in self.truth["planted"].items():
            found = len(self.read_json("recall", word, "--limit", 1_000_000))
            assert found == expected["said_messages"], f"{word}: found {found}, and the truth is {expected}"

    def time_commands(self, *commands, runs=None, prepare=None):
        """The median seconds of each command, from one call of hyperfine."""
        options = ["--shell=none", "--style=none", "--warmup=2", f"--runs={runs or self.runs}"]
        options += [f"--prepare={format_command(prepare)}"] if prepare else []
        with tempfile.NamedTemporaryFile() as report:
            self.run(
                shutil.which("hyperfine"), *options, f"--export-json={report.name}", *map(format_command, commands)
            )
            return [result["median"] for result in json.loads(Path(report.name).read_text())["results"]]

    def measure_peak_megabytes(self, *command):
        return int(self.run("/usr/bin/time", "--format=%M", *command).stderr.split()[-1]) * 1024 / 1e6

    def build_search_command(self, *terms):
        return [self.longrun, "recall", "--json", "--no-refresh", "--limit", 10, *terms]


def format_command(command: list[object]) -> str:
    return shlex.join(map(str, command))


def format_duration(seconds):
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def print_row(*cells, met=None):
    verdict = {None: "", True: ": met", False: ": **missed**"}[met]
    print("| " + " | ".join(cells) + verdict + " |", flush=True)


def print_heading(*titles):
    print(f"\n| {' | '.join(titles)} |\n{'|---' * len(titles)}|")


def compare_with_peers(args, home, ccusage, fast_resume):
    """Returns Longrun's times for the totals and the first index."""

    def compare(job, peer, target, times):
        own, theirs = times
        print_row(
            job,
            format_duration(own),
            f"{format_duration(theirs)} ({peer})",
            f"{own / theirs:.2f}×",
            f"{target}×",
            met=own <= theirs * target,
        )
        return own

    home.check_answers()
    print_heading(
        f"{args.megabytes} MB in {args.megabytes} files, seed {args.seed}", "Longrun", "Peer", "Ratio", "Target"
    )
    totals = home.time_commands([args.longrun, "measure", "--json"], [ccusage, "daily", "--offline", "--json"])
    totals = compare("Totals of all logs", f"ccusage {CCUSAGE}", 0.15, totals)
    peer = f"fast-resume {FAST_RESUME}"
    index = home.time_commands([args.longrun, "index"], [fast_resume, "--rebuild"], prepare=home.drop_indexes)
    index = compare("First index", peer, 0.5, index)
    home.read_json("index")
    for kind, word in ("rare", RARE), ("common", COMMON):
        theirs = [fast_resume, "--json", "--no-refresh", "--limit", 10, word]
        compare(
            f"Search for a {kind} word",
            peer,
            0.5,
            home.time_commands(home.build_search_command(word), theirs, runs=20 * args.runs),
        )
    return totals, index


def report_peak_memory(args, megabytes, ccusage):
    print_heading("Peak memory on one log", "`measure`", "`index`", f"ccusage {CCUSAGE}", "Target")
    for agent in "claude", "codex":
        home = Home(args, megabytes, giant=agent)
        own = [home.measure_peak_megabytes(args.longrun, command) for command in ("measure", "index")]
        theirs = home.measure_peak_megabytes(ccusage, "daily", "--offline", "--json")
        home.check_answers()
        print_row(
            f"{agent}, {megabytes} MB", *(f"{peak:.0f} MB" for peak in [*own, theirs]), "64 MB", met=max(own) <= 64
        )


def report_large_corpus(args, small_totals, small_index):
    home = Home(args, 10 * args.megabytes)
    print_heading(f"{10 * args.megabytes} MB in {10 * args.megabytes} files", "Longrun", "Target")
    (totals,) = home.time_commands([args.longrun, "measure", "--json"], runs=3)
    (index,) = home.time_commands([args.longrun, "index"], runs=3, prepare=home.drop_indexes)
    home.check_answers()
    for job, large, small in ("Totals of all logs", totals, small_totals), ("First index", index, small_index):
        print_row(job, f"{format_duration(large)}, {large / small:.1f}× as long", "10×", met=large <= 10 * small)
    (idle,) = home.time_commands([args.longrun, "index"])
    print_row("An index pass with nothing new", format_duration(idle), "100 ms", met=idle < 0.1)
    search_times = home.time_commands(*(home.build_search_command(*terms) for terms in SEARCHES))
    for terms, seconds in zip(SEARCHES, search_times, strict=True):
        print_row(f"`recall {shlex.join(terms)}`", format_duration(seconds), "50 ms", met=seconds < 0.05)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--longrun", type=os.path.abspath, default=CHECKOUT / "target/release/longrun")
    parser.add_argument("--large", action="store_true", help="also run on ten times the logs")
    parser.add_argument("--megabytes", type=int, default=500, help="of the logs together")
    parser.add_argument("--giant", type=int, default=500, help="megabytes of the single logs; 0 leaves them out")
    parser.add_argument("--seed", type=int, default=random.randrange(1000, 10_000), help="a new one by default")
    parser.add_argument("--runs", type=int, default=10)
    parser.add_argument("--corpora", type=Path, help="keep the generated logs here, and reuse them")
    args = parser.parse_args()
    ccusage, fast_resume = install_peers()
    with tempfile.TemporaryDirectory() as scratch:
        args.corpora = (args.corpora or Path(scratch)).resolve()
        home = Home(args, args.megabytes)
        times = compare_with_peers(args, home, ccusage, fast_resume)
        if args.giant:
            report_peak_memory(args, args.giant, ccusage)
        if args.large:
            report_large_corpus(args, *times)


if __name__ == "__main__":
    main()
