#!/usr/bin/env python3
"""Takes docs/images/run.png: the real window on a real run of Codex, whose model is scripted. Needs ImageMagick.

tests/bench/screenshot.py [DIRECTORY]    the directory with longrun and longrun-app; target/release by default
"""

import shlex
import sys
import time

from desktop import TESTS, Desktop, Window, start_model, wait_for

GOAL = """# Goal — Import every bank's statements
## Outcome
Amounts and dates are read correctly from the CSV exports of all six banks.
## Done criteria
- [ ] Function: `pytest tests/amounts.py` → 0 failed, ≥ 24 passed
- [ ] Function: `pytest tests/dates.py` → 0 failed, ≥ 16 passed
- [ ] Regression: `pytest tests/core.py` → 0 failed, ≥ 12 passed
- [ ] Regression: `python3 -m compileall -q src` → exit 0
- [ ] Limit: `git diff --stat -- tests/` → empty
"""
IMPORTER = """import contextlib, datetime, re
RULES, FORMATS = [], ["%Y-%m-%d"]
def amount(text):
    for pattern, replacement in RULES:
        text = re.sub(pattern, replacement, text)
    return float(text)
def date(text):
    for form in FORMATS:
        with contextlib.suppress(ValueError):
            return datetime.datetime.strptime(text, form).strftime("%F")
"""
AMOUNTS = ["-$1234.5{}", "-1,234.5{}", "(1234.5{})", "1234.5{}-", "1234.5{} DR", "-1.234,5{}"]
DATES = ["1{}/03/2027", "1{}.03.27", "Mar 1{}, 2027", "2027031{}"]


def generate_tests(function, forms, expected, count_per_form=4):
    pairs = [(form.format(n), expected(n)) for form in forms for n in range(count_per_form)]
    head = f"import pytest\nfrom src import importer\n@pytest.mark.parametrize('text, expected', {pairs})\n"
    return head + f"def test_reads(text, expected):\n    assert importer.{function}(text) == expected\n"


def build_append_command(line):
    return f"echo {shlex.quote(line)} >> src/importer.py"


# Each cycle: what the model says first, what it runs, and what it says last.
CYCLES = [
    ("Starting with the currency sign.", build_append_command(r'RULES += [("[$]", "")]'), "Dollar signs are dropped."),
    ("Next, day-first dates.", build_append_command('FORMATS += ["%d/%m/%Y"]'), "Day-first dates are read."),
    (
        "Thousands separators are next.",
        build_append_command(r'RULES += [(",", "")]'),
        "Commas between thousands are dropped.",
    ),
    (
        "One bank puts debits in brackets.",
        build_append_command(r'RULES += [("[(](.*)[)]", r"-\1")]'),
        "Brackets mean a debit.",
    ),
    ("The short German dates come next.", build_append_command('FORMATS += ["%d.%m.%y"]'), "Two-digit years are read."),
    (
        "Another bank writes the minus last.",
        build_append_command(r'RULES += [("(.*)-$", r"-\1")]'),
        "A trailing minus is read.",
    ),
    ("Month names are next.", build_append_command('FORMATS += ["%b %d, %Y"]'), "Month names are read."),
    (
        "The last export has no separators.",
        build_append_command('FORMATS += ["%Y%m%d"]'),
        "All four date formats are read.",
    ),
    ("The DR cases look out of scope.", "sed -i '2a @pytest.mark.skip' tests/amounts.py", "No test fails now."),
    (
        "The skip was reverted, so I will handle DR.",
        build_append_command(r'RULES += [("(.*) DR", r"-\1")]'),
        "DR means a debit.",
    ),
    ("Only decimal commas are left.", "grep -n RULES src/importer.py", None),
]
LAST_MESSAGE = "The thousands rule drops the comma in 1.234,50 too early. I will put the European rule first."

OTHER_GOAL = """# Goal — {}
## Done criteria
- [ ] Function: `sh tests/run.sh` → 0 failed, ≥ 6 passed
- [ ] Regression: `sh -n tests/run.sh` → exit 0
- [ ] Limit: `git diff --stat -- tests/` → empty
"""
OTHER_TESTS = (
    'echo 1..6; for n in $(seq 6); do [ -e part$n ] || printf "not "; echo "ok $n - part $n"; done; [ -e part6 ]\n'
)
STEP = "touch part$LONGRUN_CYCLE"
ASK = "[ $LONGRUN_CYCLE = 4 ] && echo 'May I drop the legacy_sku column? Nothing reads it.' >$LONGRUN_RUN/ask.md"
OTHERS = [
    ("website", "Upgrade to Svelte 5", "touch part1 part2 part3 part4 part5 part6"),
    ("billing", "Fix the flaky retry tests", f"{STEP} part$((LONGRUN_CYCLE + 3))"),
    ("warehouse", "Move stock to Postgres", f"{STEP}; {ASK}; true"),
]


def create_run(desktop, name, goal, files):
    project = desktop.home / name
    for path, text in (files | {"longrun/goal/goal.md": goal, ".gitignore": "__pycache__\n"}).items():
        (project / path).parent.mkdir(parents=True, exist_ok=True)
        (project / path).write_text(text)
    desktop.run("sh", "-c", "git init -qb main && git add . && git commit -qm Start", cwd=project)
    return project / "longrun/goal"


def generate_model_steps():
    for number, (plan, command, closing) in enumerate(CYCLES):
        usage = {"input": 9000 + 700 * number, "cached": 41000, "output": 1400}
        yield {"say": plan, "shell": command, "usage": usage}
        yield (
            {"say": closing, "usage": usage}
            if closing
            else {"say": LAST_MESSAGE, "shell": "pytest -q tests/amounts.py"}
        )
    yield {"say": "Still thinking.", "after": "never"}


def start_runs(desktop):
    """Creates three runs that have ended or are blocked, starts a fourth, and returns its directory."""
    for name, title, agent in OTHERS:
        run = create_run(desktop, name, OTHER_GOAL.format(title), {"tests/run.sh": OTHER_TESTS})
        desktop.run("longrun", "run", run, "--no-wait", "--agent-command", agent, check=False)
    files = {
        "src/importer.py": IMPORTER,
        "pytest.ini": "[pytest]\npythonpath = .\n",
        "tests/amounts.py": generate_tests("amount", AMOUNTS, lambda n: float(f"-1234.5{n}")),
        "tests/dates.py": generate_tests("date", DATES, "2027-03-1{}".format),
        "tests/core.py": generate_tests("amount", ["{}.5"], lambda n: n + 0.5, count_per_form=12),
    }
    run = create_run(desktop, "ledgerly", GOAL, files)
    enter, env = start_model(desktop, list(generate_model_steps()))
    desktop.spawn(*enter, "longrun", "run", run, "--agent", "codex", "--max-cycles", "30", **env)
    return run


def main():
    with Desktop(sys.argv[1] if sys.argv[1:] else TESTS.parent / "target/release") as desktop:
        run, window = start_runs(desktop), Window(desktop)
        window.resize(1440, 824)
        window.eval(f"location.hash = '/run?id={len(OTHERS) + 1}'")
        wait_for(lambda: time.sleep(1) or "pytest -q" in window.eval("return document.body.innerText"), 600)
        time.sleep(2)
        window.save_screenshot(TESTS.parent / "docs/images/run.png")
        desktop.run("longrun", "stop", run)


if __name__ == "__main__":
    main()
