#!/usr/bin/env python3
"""Measures runs on hosts with the real app, dunst, ssh and one real sshd on loopback for each host.

    tests/bench/hosts.py [DIRECTORY]    the directory with longrun and longrun-app; target/release by default

Each host has a scratch home and a password file of its own, and ssh has its own configuration. `scripts/test` unpacks
sshd in .tools. Both ends share one clock, and the round trip on loopback is negligible.
"""

import contextlib
import json
import socket
import sqlite3
import subprocess
import sys
import threading
import time
from pathlib import Path

from desktop import TESTS, Desktop, wait_for
from gates import Bus, cpu_seconds, new_run, row

HOST_COUNT = 10
GATE_COUNT = 10
IDLE_SECONDS = 65
SSHD = TESTS.parent / ".tools/sshd/usr/sbin/sshd"


class Host:
    """Starts `sshd -i` for each connection, and counts them."""

    def __init__(self, desktop, name):
        self.desktop = desktop
        self.home = desktop.home / "hosts" / name
        self.sessions = []
        self.listener = socket.create_server(("127.0.0.1", 0))
        port = self.listener.getsockname()[1]
        (self.home / ".local/bin").mkdir(parents=True)
        (self.home / ".local/bin/longrun").symlink_to(desktop.programs / "longrun")
        (self.home / ".bash_profile").write_text("export PATH=/usr/bin:/bin\n")
        key = self.home / "key"
        desktop.run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key)
        (self.home / "known_hosts").write_text(f"[127.0.0.1]:{port} {key.with_suffix('.pub').read_text()}")
        (self.home / "passwd").write_text(f"dev:x:1000:1000::{self.home}:/bin/bash\n")
        (self.home / "sshd_config").write_text(
            f"HostKey {key}\nAuthorizedKeysFile {key}.pub\nStrictModes no\nUsePAM no\nPermitUserRC no\n"
        )
        (self.home / "ssh_config").write_text(
            f"HostName 127.0.0.1\nPort {port}\nUser dev\nIdentityFile {key}\nIdentitiesOnly yes\nIdentityAgent none\n"
            f"UserKnownHostsFile {self.home}/known_hosts\nGlobalKnownHostsFile /dev/null\nUpdateHostKeys no\n"
        )
        threading.Thread(target=self.accept_connections, daemon=True).start()
        desktop.run("longrun", "host", "add", name, f"-F {self.home}/ssh_config {name}")

    def accept_connections(self):
        command = ["bwrap", "--dev-bind", "/", "/", "--unshare-user", "--uid", "1000", "--gid", "1000"]
        command += ["--ro-bind", self.home / "passwd", "/etc/passwd", SSHD, "-i", "-f", self.home / "sshd_config"]
        while True:
            connection, _ = self.listener.accept()
            with connection:
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                streams = {"stdin": connection, "stdout": connection, "stderr": subprocess.DEVNULL}
                self.sessions.append(subprocess.Popen(command, env={"PATH": "/usr/bin:/bin"}, **streams))

    def count_open_connections(self):
        return sum(session.poll() is None for session in self.sessions)

    def find_gate_opening_time(self):
        with contextlib.closing(sqlite3.connect(self.home / ".local/share/longrun/ledger.sqlite")) as ledger:
            return ledger.execute("SELECT max(opened_at) FROM gates").fetchone()[0] / 1000


def measure_gate_latencies(desktop, bus, host):
    """Returns the seconds from each gate's opening on the host to its notification here."""
    run = new_run(desktop, "gates")
    agent = (
        f"sleep 1; if [ $LONGRUN_CYCLE -le {GATE_COUNT} ]; then echo Go? > longrun/bench/ask.md; else touch work; fi"
    )
    desktop.run("longrun", "run", run, "--host", host.home.name, "--detach", "--stall", "99", "--agent-command", agent)
    latencies = []
    for _ in range(GATE_COUNT):
        latencies.append(bus.next("Notify") - host.find_gate_opening_time())
        desktop.run("dunstctl", "context")
    wait_for((run.parents[1] / "work").exists)
    return latencies


def sum_cpu_seconds(app):
    """Includes the app's `ssh` processes."""
    children_files = Path(f"/proc/{app.pid}/task").glob("*/children")
    pids = [pid for path in children_files for pid in path.read_text().split()]
    return cpu_seconds(app) + sum(int(Path(f"/proc/{pid}/schedstat").read_text().split()[0]) for pid in pids) / 1e9


def main():
    with Desktop(sys.argv[1] if sys.argv[1:] else TESTS.parent / "target/release") as desktop:
        bus = Bus(desktop)
        hosts = [Host(desktop, f"host{index}") for index in range(HOST_COUNT)]
        app = desktop.spawn("longrun-app", "--tray")
        wait_for(lambda: all(len(host.sessions) == 2 for host in hosts))
        print("| | median | worst | target |\n|---|---|---|---|")
        row(
            f"remote gate to notification ({GATE_COUNT} gates)",
            measure_gate_latencies(desktop, bus, hosts[0]),
            "300 ms",
        )
        time.sleep(3)
        start_seconds = sum_cpu_seconds(app)
        time.sleep(IDLE_SECONDS)
        share = (sum_cpu_seconds(app) - start_seconds) / IDLE_SECONDS
        print(
            f"| idle app and its ssh processes, {HOST_COUNT} hosts, {IDLE_SECONDS} s | {share:.3%} of a core | | 0.3% |"
        )
        open_counts = [host.count_open_connections() for host in hosts]
        # Each host had one connection from `host add`, and the first one more from `run`.
        app_count = sum(len(host.sessions) for host in hosts) - HOST_COUNT - 1
        print(
            f"| connections of the app to each host | {app_count / HOST_COUNT:g} opened | {max(open_counts)} open | 1 |"
        )
        assert all(host["reachable"] for host in json.loads(desktop.run("longrun", "host", "list", "--json")))


if __name__ == "__main__":
    main()
