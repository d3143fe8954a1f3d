#!/usr/bin/env python3
"""Times `longrun hook`, from its start to its exit, on 2 GB logs. The target is 5 ms. Linux only.

    tests/bench/hook.py [--longrun PROGRAM] [--gigabytes 2] [--calls 300]
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

WINDOW = 200_000
OUTPUT = "a line of a tool's output, with \"quotes\"\n" * 100
TIME = "2027-01-02T10:00:00.000Z"


def claude_step(output):
    usage = {"input_tokens": 5, "cache_read_input_tokens": 120_000, "output_tokens": 50}
    call = {"type": "tool_use", "id": "t", "name": "Bash", "input": {"command": "make test"}}
    said = {"id": "m", "role": "assistant", "model": "claude", "content": [call], "usage": usage}
    result = {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "t", "content": output}]}
    return [{"type": message["role"], "sessionId": "s", "timestamp": TIME, "message": message} for message in (said, result)]


def codex_step(output):
    usage = {"input_tokens": 120_000, "cached_input_tokens": 119_000, "output_tokens": 50, "total_tokens": 120_050}
    info = {"last_token_usage": usage, "total_token_usage": usage, "model_context_window": WINDOW}
    payloads = [
        ("event_msg", {"type": "token_count", "info": info}),
        ("response_item", {"type": "function_call_output", "call_id": "t", "output": output}),
    ]
    return [{"timestamp": TIME, "type": kind, "payload": payload} for kind, payload in payloads]


def lines(records):
    return "".join(json.dumps(record, separators=(",", ":")) + "\n" for record in records).encode()


def write_log(path, step, size):
    block = lines(step(OUTPUT)) * 2000
    with path.open("wb") as log:
        while log.tell() < size:
            log.write(block)


class Bench:
    def __init__(self, longrun, home, calls):
        self.longrun, self.home, self.calls, self.sessions = longrun, home, calls, 0
        self.env = {"PATH": os.environ["PATH"], "HOME": str(home)}

    def project(self, name, finished, open_runs):
        project = self.home / name
        subprocess.run(["git", "init", "-q", project], env=self.env, check=True)
        # The open run is the oldest, so that every finished one is looked at first.
        for number in range(open_runs + finished):
            run = project / f"longrun/run-{number}"
            run.mkdir(parents=True)
            (run / "goal.md").write_text("# Goal\n")
            (run / "state.md").write_text("# State\n" if number < open_runs else "Status: done\n")
            subprocess.run([self.longrun, "status", run], env=self.env, check=True, stdout=subprocess.DEVNULL)
        return project

    def row(self, label, project, log, speaks=True):
        self.sessions += 1
        times, replies = [], []
        for number in range(self.calls):
            payload = {
                "hook_event_name": "PostToolUse", "session_id": str(self.sessions), "cwd": str(project),
                "transcript_path": str(log), "context_window": {"context_window_size": WINDOW},
                "tool_name": "Bash", "tool_input": {"command": f"make {number}"}, "tool_response": OUTPUT,
            }
            text = json.dumps(payload).encode()
            started = time.perf_counter()
            replies.append(subprocess.run([self.longrun, "hook"], input=text, env=self.env, capture_output=True).stdout)
            times.append((time.perf_counter() - started) * 1000)
        assert (b"60% full" in replies[0]) == speaks and not any(replies[1:]), f"{label}: wrong reply {replies[0]}"
        print(f"| {label} | {statistics.median(times):.1f} | {statistics.quantiles(times, n=20)[-1]:.1f} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--longrun", default=Path(__file__).resolve().parents[2] / "target/release/longrun")
    parser.add_argument("--gigabytes", type=float, default=2)
    parser.add_argument("--calls", type=int, default=300)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(os.path.abspath(shutil.which(args.longrun)), Path(folder), args.calls)
        empty, one, many = bench.project("empty", 0, 0), bench.project("one", 0, 1), bench.project("many", 200, 1)
        log = bench.home / "log.jsonl"
        print("| `longrun hook` | median, ms | 95th percentile, ms |\n|---|---|---|")
        bench.row("no open run", empty, log, speaks=False)
        for agent, step in ("Codex", codex_step), ("Claude Code", claude_step):
            write_log(log, step, args.gigabytes * 2**30)
            bench.row(f"{agent}, {args.gigabytes:g} GB log", one, log)
        bench.row("the same, in a project with 200 finished runs", many, log)
        with log.open("ab") as end:
            end.write(lines(claude_step(OUTPUT * 250)))
        bench.row("the log ends in 1 MB of tool output", one, log)


main()
