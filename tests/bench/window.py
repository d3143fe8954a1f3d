#!/usr/bin/env python3
"""Times the real window on a large ledger: launch, each screen, and memory with no window.

    tests/bench/window.py [DIRECTORY]    the directory with longrun and longrun-app; target/release by default

One real run makes a 10 MB diff. Its rows are then copied, to give 200 runs and a run of 1,000 cycles and 20,000 events.
"""

import contextlib
import json
import os
import re
import sqlite3
import statistics
import sys
import time
from pathlib import Path

from desktop import Desktop, Window, wait_for

RUN_COUNT = 200
CYCLE_COUNT = 1000
EVENTS_PER_CYCLE = 20
LAUNCH_COUNT = 5
# The idle time between two screens.
PAUSE_SECONDS = 0.5

GOAL = """# Goal — Large run
## Done criteria
- [ ] Function: `sh tests/run.sh` → 0 failed, ≥ 40 passed
- [ ] Regression: `sh -n tests/run.sh` → exit 0
- [ ] Limit: `git diff --stat -- tests/` → empty
"""
TESTS = 'echo 1..40; for n in $(seq 40); do [ -e data ] || printf "not "; echo "ok $n - case $n"; done; [ -e data ]\n'
AGENT = "if [ $LONGRUN_CYCLE = 1 ]; then echo started >notes; else seq -f '%099g' 100000 >data; fi; echo Did a step."

# The name, route and expected selector of each screen. The diff is opened from the screen before it.
SCREENS = [
    (f"runs ({RUN_COUNT})", "/", "main a[href^='#/run']"),
    (f"one run ({CYCLE_COUNT:,} cycles)", "/run?id=1", "main .tile"),
    ("its cycles", "/run?id=1&tab=cycles&cycle=1", "main .line.added"),
    ("a cycle with a 10 MB diff", "/run?id=1&tab=cycles&cycle=2", "main summary .tone-danger"),
    ("that diff, opened", None, "main .line.added"),
    ("state files", "/run?id=1&tab=files", "main pre"),
    ("proof", "/run?id=1&tab=proof", "main section"),
    ("report", "/run?id=1&tab=report", "main [role=img] svg text"),
    ("inbox", "/inbox", "main section"),
    ("alerts", "/alerts", "main section"),
    ("new run", "/new", "main input"),
    ("sessions", "/sessions", "main h1"),
    ("settings", "/settings", "main select"),
]

# Resolves to the time at which a frame that shows the selector, with nothing loading, has been drawn.
PAINT_SCRIPT = """const waitForPaint = (selector) => new Promise(function poll(done) {
  const ready = document.querySelector(selector) && !document.querySelector("[data-loading]");
  if (ready) requestAnimationFrame(() => setTimeout(() => done(performance.now())));
  else setTimeout(() => poll(done), 1);
});"""
OPEN_DIFF = "[...document.querySelectorAll('summary')].find((row) => row.innerText.startsWith('data')).click()"


def create_ledger(desktop):
    project = desktop.home / "project"
    (project / "tests").mkdir(parents=True)
    (project / "tests/run.sh").write_text(TESTS)
    desktop.run("git", "init", "--quiet", cwd=project)
    run = Path(desktop.run("longrun", "new", project, "large", "--lang", "en"))
    (run / "goal.md").write_text(GOAL)
    desktop.run("sh", "-c", "git add --all && git commit --quiet --message Start", cwd=project)
    desktop.run("longrun", "run", run, "--agent-command", AGENT)

    with sqlite3.connect(desktop.home / ".local/share/longrun/ledger.sqlite") as db:
        cycle = json.loads(db.execute("SELECT cycle FROM cycles WHERE number = 1").fetchone()[0])
        message_event = json.dumps({"kind": "agent_message", "text": "I will look at the failing case next. " * 4})
        for number in range(3, CYCLE_COUNT + 1):
            db.execute("INSERT INTO cycles VALUES (1, ?, ?)", (number, json.dumps(cycle | {"number": number})))
            event = (cycle["ended_at"], number, message_event)
            insert = "INSERT INTO events (run_id, created_at, cycle_number, event) VALUES (1, ?, ?, ?)"
            db.executemany(insert, [event] * EVENTS_PER_CYCLE)
        db.execute("UPDATE runs SET totals = json_set(totals, '$.cycles', ?)", (CYCLE_COUNT,))
        copied = "project, title, created_at, updated_at, state_record, totals, requested_state"
        select = f"SELECT directory || ?1, key || ?1, {copied} FROM runs WHERE id = 1"
        copy = f"INSERT INTO runs (directory, key, {copied}) {select}"
        db.executemany(copy, [(f"-{number}",) for number in range(2, RUN_COUNT + 1)])


def time_launch(desktop):
    window = Window(desktop)
    painted = f"waitForPaint({json.dumps(SCREENS[0][2])})"
    time_ms = window.eval(f"{PAINT_SCRIPT} return {painted}.then((time) => performance.timeOrigin + time)")
    return window, time_ms - window.launched * 1000


def time_screen(window, screen, selector):
    if screen:
        window.eval(f"{PAINT_SCRIPT} location.hash = '/none'; return waitForPaint('main .empty a')")
    action = f"location.hash = {json.dumps(screen)}" if screen else OPEN_DIFF
    script = f"""{PAINT_SCRIPT} const start = performance.now(); {action};
        return new Promise((next) => setTimeout(next))
            .then(() => waitForPaint({json.dumps(selector)}))
            .then((time) => time - start)"""
    return window.eval(script)


def measure_pss_mb(group):
    """Sums over the process `group`: the app and WebKit's processes."""
    total = 0
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if os.getpgid(int(process.name)) == group:
                total += sum(map(int, re.findall(r"^Pss: +(\d+)", (process / "smaps_rollup").read_text(), re.M)))
    return total * 1024 / 1e6


def measure_memory(desktop):
    def measure_when_idle():
        time.sleep(3)
        return measure_pss_mb(app.pid)

    app = desktop.spawn("longrun-app", "--tray")
    yield "tray, no window opened", measure_when_idle(), "120"
    desktop.run("longrun-app")
    wait_for(desktop.find_window_id)
    yield "window open", measure_when_idle(), ""
    desktop.run("xdotool", "windowactivate", "--sync", desktop.find_window_id(), "key", "alt+F4")
    wait_for(lambda: not desktop.find_window_id())
    yield "tray, 3 s after the window closed", measure_when_idle(), ""


def main():
    with Desktop(sys.argv[1] if sys.argv[1:] else Path(__file__).parents[2] / "target/release") as desktop:
        create_ledger(desktop)
        times = {}
        for _ in range(LAUNCH_COUNT):
            window, ms = time_launch(desktop)
            times.setdefault("launch to the list of runs", []).append(ms)
            for name, screen, selector in SCREENS:
                time.sleep(PAUSE_SECONDS)
                times.setdefault(name, []).append(time_screen(window, screen, selector))
            window.quit()

        print(f"| First visit after each of {LAUNCH_COUNT} launches | Median, ms | Worst, ms | Target, ms |")
        print("|---|--:|--:|--:|")
        for name, samples in times.items():
            target = 1000 if name.startswith("launch") else 100
            print(f"| {name} | {statistics.median(samples):.0f} | {max(samples):.0f} | {target} |")
        print("\n| Memory | PSS, MB | Target, MB |\n|---|--:|--:|")
        for name, size, target in measure_memory(desktop):
            print(f"| {name} | {size:.0f} | {target} |")


if __name__ == "__main__":
    main()
