#!/usr/bin/env python3
"""Times four issues from a real Gitea to their pull requests, one at a time and all at once. Linux only.

    tests/bench/tracker_queue.py [--longrun PROGRAM] [--agent-seconds 60]

The agent waits, as for a model, and then writes a fix and its test. The target is a ratio of at most 0.35.
"""

import argparse
import json
import os
import socket
import subprocess
import tempfile
import time
import urllib.request
from pathlib import Path

ROOT = Path(__file__).parents[2]
ISSUE_COUNT = 4
PROJECT_FILES = {
    "features.py": "RESOLVED = [0]\n",
    "tests/__init__.py": "",
    "tests/test_0.py": "import unittest\nimport features\n\n\nclass FeatureTest(unittest.TestCase):\n"
    "    def test_0(self):\n        self.assertIn(0, features.RESOLVED)\n",
    "Makefile": "test:\n\tpython3 -m unittest\n",
    ".gitignore": "__pycache__\n",
}
AGENT = """number=${LONGRUN_RUN##*-issue-}; echo "RESOLVED = [0, $number]" >features.py
sed "s/0/$number/g" tests/test_0.py >tests/test_$number.py"""


def run_command(command, directory, environment):
    result = subprocess.run(command, cwd=directory, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, f"{command} exited with {result.returncode}: {result.stdout}{result.stderr}"
    return result.stdout.strip()


class Gitea:
    """A server on loopback, with its files in `directory`."""

    def __init__(self, directory):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            port = listener.getsockname()[1]
        config = (ROOT / "tests/forge/gitea.ini").read_text()
        (directory / "app.ini").write_text(config.replace("{directory}", str(directory)).replace("{port}", str(port)))
        command = [ROOT / ".tools/gitea/bin/gitea", "--config", directory / "app.ini"]
        environment = {"PATH": os.environ["PATH"], "HOME": str(directory), "GITEA_WORK_DIR": str(directory)}
        environment |= {"USER": "gitea", "GITEA_I_AM_BEING_UNSAFE_RUNNING_AS_ROOT": "true"}
        run_command([*command, "migrate"], directory, environment)
        arguments = "admin user create --admin --username owner --email owner@example.com --random-password"
        arguments += " --must-change-password=false --access-token --access-token-scopes all"
        output = run_command([*command, *arguments.split()], directory, environment)
        self.token = next(word for word in output.split() if len(word) == 40)
        self.url = f"http://127.0.0.1:{port}"
        streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen([*command, "web"], cwd=directory, env=environment, **streams)

    def wait_until_ready(self):
        while self.process.poll() is None:
            try:
                return self.call_api("/user")
            except OSError:
                time.sleep(0.2)
        raise RuntimeError(f"Gitea exited with {self.process.returncode}")

    def call_api(self, path, body=None):
        headers = {"Authorization": f"token {self.token}", "Content-Type": "application/json"}
        request = urllib.request.Request(f"{self.url}/api/v1{path}", body and json.dumps(body).encode(), headers)
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
            return json.load(response)


def measure_queue_seconds(longrun, gitea, home, parallel_count, agent_seconds):
    name = f"parallel-{parallel_count}"
    gitea.call_api("/user/repos", {"name": name})
    label = gitea.call_api(f"/repos/owner/{name}/labels", {"name": "agent", "color": "#336699"})
    for number in range(1, ISSUE_COUNT + 1):
        gitea.call_api(f"/repos/owner/{name}/issues", {"title": f"Resolve {number}", "labels": [label["id"]]})
    project = home / "project"
    for path, text in PROJECT_FILES.items():
        (project / path).parent.mkdir(parents=True, exist_ok=True)
        (project / path).write_text(text)
    (home / ".gitconfig").write_text("[user]\nname = dev\nemail = dev@example.com\n[credential]\nhelper = store\n")
    (home / ".git-credentials").write_text(gitea.url.replace("://", f"://owner:{gitea.token}@") + "\n")
    environment = {"PATH": os.environ["PATH"], "HOME": str(home), "LANG": "C.UTF-8", "GIT_CONFIG_NOSYSTEM": "1"}
    environment["LONGRUN_FORGE_TOKEN"] = gitea.token
    script = f"git init -qb main; git add .; git commit -qm first; git remote add origin {gitea.url}/owner/{name}.git"
    run_command(["bash", "-ec", f"{script}; git push -qu origin main"], project, environment)

    def run_longrun(*arguments):
        return run_command([longrun, *arguments], project, environment)

    run_longrun("forge", "add", gitea.url, "--kind", "gitea")
    run = run_longrun("new", ".", "backlog")
    run_longrun("task", "import", run, "--label", "agent", "--parallel", str(parallel_count))
    started_at = time.perf_counter()
    run_longrun("run", run, "--agent-command", f"sleep {agent_seconds}; {AGENT}")
    seconds = time.perf_counter() - started_at
    assert len(gitea.call_api(f"/repos/owner/{name}/pulls")) == ISSUE_COUNT
    return seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--longrun", type=Path, default=ROOT / "target/release/longrun")
    parser.add_argument("--agent-seconds", type=int, default=60)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as directory:
        gitea = Gitea(Path(directory))
        try:
            gitea.wait_until_ready()
            serial_seconds, parallel_seconds = (
                measure_queue_seconds(
                    args.longrun.resolve(), gitea, Path(directory, f"home-{count}"), count, args.agent_seconds
                )
                for count in (1, ISSUE_COUNT)
            )
        finally:
            gitea.process.kill()
            gitea.process.wait()
    print("| Serial | Parallel | Ratio |\n|--:|--:|--:|")
    print(f"| {serial_seconds:.1f} s | {parallel_seconds:.1f} s | {parallel_seconds / serial_seconds:.2f} |")


if __name__ == "__main__":
    main()
