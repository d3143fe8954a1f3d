#!/usr/bin/env python3
"""Times gates and alerts with the real app, dunst and both real agents, and measures the idle app.

    tests/bench/gates.py [DIRECTORY]    the directory with longrun and longrun-app; target/release by default

The agents talk to the scripted model, in a network namespace that has only loopback. Every push goes to a bare
repository in the scratch home. Notifications and clicks are timed as they pass over the session bus.
"""

import json
import re
import statistics
import sys
import threading
import time
from pathlib import Path

from desktop import TESTS, Desktop, start_model, wait_for

GATES, KILLS, KNOWN_RUNS, IDLE_SECONDS = 5, 4, 50, 31

GOAL = """# Goal — Bench
## Done criteria
- [ ] Function: `sh tests/run.sh` → 0 failed, ≥ 1 passed
- [ ] Regression: `sh -n tests/run.sh` → exit 0
- [ ] Limit: `git diff --stat -- tests/` → empty
"""
CHECK = 'echo 1..1; [ -e work ] || printf "not "; echo "ok 1 - work"; [ -e work ]\n'


class Bus:
    """The times at which notifications were sent and clicked."""

    def __init__(self, desktop):
        self.desktop, self.times = desktop, {"Notify": [], "ActionInvoked": []}
        pick = desktop.home / "pick"
        pick.write_text("#!/bin/sh\ngrep -F -m1 '#Approve '\n")
        pick.chmod(0o700)
        (desktop.home / "dunstrc").write_text(f"[global]\ndmenu = {pick}\n")
        desktop.spawn("dunst", "-config", desktop.home / "dunstrc")
        desktop.run("gdbus", "wait", "--session", "org.freedesktop.Notifications")
        monitor = desktop.spawn("dbus-monitor", "--profile", "interface=org.freedesktop.Notifications")
        threading.Thread(target=self.listen, args=[monitor.stdout], daemon=True).start()

    def listen(self, lines):
        for fields in map(str.split, lines):
            if fields[-1] in self.times:
                self.times[fields[-1]].append(float(fields[1]))

    def next(self, member):
        return wait_for(lambda: self.times[member]).pop(0)

    def forget(self):
        time.sleep(0.5)
        self.desktop.run("dunstctl", "close-all")
        self.times["Notify"].clear()


def new_run(desktop, name):
    project = desktop.home / name
    (project / "tests").mkdir(parents=True)
    (project / "tests/run.sh").write_text(CHECK)
    (project / "longrun/bench").mkdir(parents=True)
    (project / "longrun/bench/goal.md").write_text(GOAL)
    desktop.run("sh", "-c", "git init -qb main && git add . && git commit -qm Start", cwd=project)
    return project / "longrun/bench"


def time_gates(desktop, bus, agent):
    """Seconds from each gate's opening to its notification, and from each click to the command's first instruction."""
    run, remote = new_run(desktop, agent), desktop.home / f"{agent}.git"
    desktop.run("git", "init", "-q", "--bare", remote)
    pushes = [{"shell": f"echo $EPOCHREALTIME > began{n}; git push {remote} main:b{n}"} for n in range(GATES)]
    enter, env = start_model(desktop, [*pushes, {"shell": "touch work"}, {"say": "Done."}])
    runner = desktop.spawn(*enter, "longrun", "run", run, "--in-place", "--agent", agent, **env)
    notified, went_on = [], []
    for n in range(GATES):
        shown = bus.next("Notify")
        [gate] = json.loads(desktop.run("longrun", "gates", "--json"))
        notified.append(shown - gate["opened"] / 1000)
        desktop.run("dunstctl", "context")
        began = run.parents[1] / f"began{n}"
        went_on.append(float(wait_for(lambda: began.exists() and began.read_text())) - bus.next("ActionInvoked"))
    assert runner.wait() == 0 and len(desktop.run("git", "-C", remote, "branch").split()) == GATES
    bus.forget()
    return notified, went_on


def time_death(desktop, bus, number):
    run = new_run(desktop, f"killed{number}")
    runner = desktop.spawn("longrun", "run", run, "--in-place", "--agent-command", "touch started; sleep 60")
    wait_for((run.parents[1] / "started").exists)
    time.sleep(number / KILLS)
    killed = time.time()
    runner.kill()
    return bus.next("Notify") - killed


def cpu_seconds(process):
    threads = Path(f"/proc/{process.pid}/task").glob("*/schedstat")
    return sum(int(re.match(r"\d+", thread.read_text())[0]) for thread in threads) / 1e9


def idle_share(desktop, app):
    """Half of the further runs are finished ones of Longrun's, and half unfinished interactive ones."""
    for number in range(KNOWN_RUNS - KILLS - 2):
        run = new_run(desktop, f"known{number}")
        if number % 2:
            (run / "state.md").write_text("## Works\n- the parser\n")
            desktop.run("longrun", "status", run)
        else:
            (run.parents[1] / "work").touch()
            desktop.run("longrun", "run", run, "--agent-command", "true", check=False)
    time.sleep(2)
    before = cpu_seconds(app)
    time.sleep(IDLE_SECONDS)
    return (cpu_seconds(app) - before) / IDLE_SECONDS


def row(name, seconds, target):
    print(f"| {name} | {statistics.median(seconds) * 1000:.0f} ms | {max(seconds) * 1000:.0f} ms | {target} |", flush=True)


def main():
    with Desktop(sys.argv[1] if sys.argv[1:] else TESTS.parent / "target/release") as desktop:
        bus, app = Bus(desktop), desktop.spawn("longrun-app", "--tray")
        print("| | median | worst | target |\n|---|---|---|---|")
        for agent in ["codex", "claude"]:
            notified, went_on = time_gates(desktop, bus, agent)
            row(f"gate to notification, {agent} ({GATES} gates)", notified, "300 ms")
            row(f"click to the command running, {agent}", went_on, "300 ms")
        row(f"killed runner to notification ({KILLS} kills)", [time_death(desktop, bus, n) for n in range(KILLS)], "5 s")
        print(f"| idle app, {KNOWN_RUNS} runs known, {IDLE_SECONDS} s | {idle_share(desktop, app):.3%} of a core | | 0.2% |")


if __name__ == "__main__":
    main()
