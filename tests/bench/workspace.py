#!/usr/bin/env python3
"""Times the creation of a run's workspace, against 0.5 x `cp -a` of the project. Linux only.

    tests/bench/workspace.py [--longrun PROGRAM] [--files 50000] [--megabytes 2048] [--repeat 3]

The workspace is ready when the goal's set-up command starts in it. The time includes the start of `longrun run`.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

SOURCE_FILE_COUNT = 500
DATA_FILE_MEGABYTES = 32
GOAL = """# Goal — count

**Setup:** `test -e ~/ready || echo $EPOCHREALTIME >~/ready`

## Done criteria

- [ ] `cat count` → ≥ 3
"""


def create_project(root, env, dependency_count, megabytes):
    contents = {f"src/{n // 50}/{n}.js": f"// {n}\n" * 50 for n in range(SOURCE_FILE_COUNT)}
    contents |= {f"node_modules/p{n // 50}/lib{n % 5}/{n}.js": f"// {n}\n" * 300 for n in range(dependency_count)}
    contents |= {"count": "0\n", ".gitignore": "node_modules/\ndata/\n", "longrun/count/goal.md": GOAL}
    for name, text in contents.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    (root / "data").mkdir()
    block = os.urandom(DATA_FILE_MEGABYTES << 20)
    for index in range(megabytes // DATA_FILE_MEGABYTES):
        (root / f"data/{index}.bin").write_bytes(block)
    script = "git init -q; git add .; git -c user.name=dev -c user.email=dev@example.com commit -qm first"
    subprocess.run(["bash", "-ec", script], cwd=root, env=env, check=True)


def measure_copy(root, destination):
    os.sync()
    started_at = time.time()
    subprocess.run(["cp", "-a", root, destination], check=True)
    return time.time() - started_at


def measure_run(longrun, root, env, home):
    """Returns the seconds until the workspace is ready, and until the agent starts."""
    home.mkdir()
    dependency_count = sum(len(files) for _, _, files in os.walk(root / "node_modules"))
    agent = "echo $EPOCHREALTIME >~/started; find node_modules -type f | wc -l >~/dependency-count"
    flags = ["--on-done", "review", "--allow-level", "0", "--max-cycles", "1", "--agent-command", agent]
    os.sync()
    started_at = time.time()
    result = subprocess.run(
        [longrun, "run", "longrun/count", *flags], cwd=root, env=env | {"HOME": str(home)}, capture_output=True
    )
    assert result.returncode == 1, result.stderr.decode()
    assert int((home / "dependency-count").read_text()) == dependency_count
    return [float((home / name).read_text()) - started_at for name in ["ready", "started"]]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--longrun", default="target/release/longrun")
    parser.add_argument("--files", type=int, default=50_000)
    parser.add_argument("--megabytes", type=int, default=2048)
    parser.add_argument("--repeat", type=int, default=3)
    arguments = parser.parse_args()
    longrun = Path(arguments.longrun).resolve()
    # `/tmp` is often in memory.
    with tempfile.TemporaryDirectory(dir="/var/tmp") as directory:
        base = Path(directory)
        root = base / "project"
        env = {"PATH": os.environ["PATH"], "HOME": directory, "LANG": "C.UTF-8", "GIT_CONFIG_NOSYSTEM": "1"}
        create_project(root, env, arguments.files, arguments.megabytes)
        samples = []
        for index in range(arguments.repeat):
            copy_seconds = measure_copy(root, base / f"copy-{index}")
            # The small files stay until the end, because ext4 is slow to reuse inodes that were just freed.
            shutil.rmtree(base / f"copy-{index}/data")
            samples.append([copy_seconds, *measure_run(longrun, root, env, base / f"home-{index}")])
    copy_seconds, ready_seconds, agent_seconds = map(statistics.median, zip(*samples, strict=True))
    print("| `cp -a` | Workspace ready | Ratio | Target | Agent started |\n|--:|--:|--:|--:|--:|")
    ratio = ready_seconds / copy_seconds
    print(f"| {copy_seconds:.2f} s | {ready_seconds:.2f} s | {ratio:.2f} | 0.5 | {agent_seconds:.2f} s |")


if __name__ == "__main__":
    main()
