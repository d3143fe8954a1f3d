"""A private desktop with a scratch home, and the app's window on it, driven through WebKit's WebDriver."""

import contextlib
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
CODEX_CONFIG = """model_provider = "scripted"
[model_providers.scripted]
name = "scripted"
base_url = "{url}/v1"
wire_api = "responses"
env_key = "SCRIPTED_KEY"
"""
BUS_CONFIG = """<busconfig><type>session</type><listen>unix:tmpdir=/tmp</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>"""


def wait_for(poll, timeout_seconds=60):
    deadline = time.monotonic() + timeout_seconds
    while not (result := poll()):
        if time.monotonic() > deadline:
            raise TimeoutError(poll)
        time.sleep(0.01)
    return result


class Desktop:
    """A context manager that terminates every process that it spawned."""

    def __init__(self, programs):
        self.programs = Path(programs).resolve()
        self.temporary_directory = tempfile.TemporaryDirectory(prefix="longrun-bench-")
        self.home = Path(self.temporary_directory.name)
        self.children = []
        (self.home / "run").mkdir(mode=0o700)
        (self.home / "bus.conf").write_text(BUS_CONFIG)
        (self.home / ".gitconfig").write_text("[user]\nname = dev\nemail = dev@example.com\n")
        self.env = {
            "PATH": f"{self.programs}:/usr/bin:/bin",
            "HOME": str(self.home),
            "LANG": "C.UTF-8",
            "XDG_RUNTIME_DIR": str(self.home / "run"),
            "NO_AT_BRIDGE": "1",
            "GSETTINGS_BACKEND": "memory",
        }

    def __enter__(self):
        screen = self.spawn("Xvfb", "-displayfd", "1", "-screen", "0", "1920x1200x24", "-nolisten", "tcp", "-noreset")
        self.env["DISPLAY"] = ":" + screen.stdout.readline().strip()
        bus = self.spawn("dbus-daemon", "--print-address", "--config-file", self.home / "bus.conf")
        self.env["DBUS_SESSION_BUS_ADDRESS"] = bus.stdout.readline().strip()
        self.spawn("openbox")
        return self

    def __exit__(self, *_):
        while self.children:
            self.terminate(self.children[-1])
        self.temporary_directory.cleanup()

    def spawn(self, *command, **env):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
        self.children.append(subprocess.Popen(command, env=self.env | env, start_new_session=True, **streams))
        return self.children[-1]

    def terminate(self, child):
        self.children.remove(child)
        with contextlib.suppress(ProcessLookupError):
            os.killpg(child.pid, signal.SIGTERM)
        child.wait()

    def run(self, *command, cwd=None, check=True):
        process = subprocess.run(command, env=self.env, cwd=cwd or self.home, capture_output=True, text=True)
        if check and process.returncode:
            raise RuntimeError(f"{command}: {process.stdout}{process.stderr}")
        return process.stdout.strip()

    def find_window_id(self):
        return self.run("xdotool", "search", "--onlyvisible", "--name", "^Longrun$", check=False)


def start_model(desktop, steps):
    """Returns the command prefix that enters the model's network namespace, and the agents' environment."""
    (desktop.home / "script.json").write_text(json.dumps(steps))
    root = os.geteuid() == 0
    command = ["unshare", "--net", *([] if root else ["--map-current-user", "--keep-caps"])]
    command += [sys.executable, TESTS / "agents/scripted_model.py", "script.json", "--ledger", "model.jsonl"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    model = subprocess.Popen(command, env=desktop.env, cwd=desktop.home, start_new_session=True, **pipes)
    desktop.children.append(model)
    url = f"http://127.0.0.1:{model.stdout.readline().strip()}"
    (desktop.home / ".codex").mkdir(exist_ok=True)
    (desktop.home / ".codex/config.toml").write_text(CODEX_CONFIG.format(url=url))
    env = {"SHELL": "/bin/bash", "SCRIPTED_KEY": "dummy", "ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "dummy"}
    env["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"] = "1"
    env["PATH"] = f"{TESTS}/agents/node_modules/.bin:{desktop.env['PATH']}:{Path(shutil.which('node')).parent}"
    return [
        "nsenter",
        "--target",
        str(model.pid),
        "--net",
        *([] if root else ["--user", "--preserve-credentials"]),
    ], env


class Window:
    """Launches the app. `launched` is the time just before WebDriver starts its process."""

    def __init__(self, desktop):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            port = listener.getsockname()[1]
        self.desktop = desktop
        self.driver = desktop.spawn("WebKitWebDriver", f"--port={port}", TAURI_WEBVIEW_AUTOMATION="true")
        wait_for(lambda: is_listening(port))
        self.url = f"http://127.0.0.1:{port}/session"
        options = {"webkitgtk:browserOptions": {"binary": str(desktop.programs / "longrun-app")}}
        self.launched = time.time()
        self.url += "/" + self.post("", {"capabilities": {"alwaysMatch": options}})["sessionId"]

    def post(self, path, body):
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(self.url + path, json.dumps(body).encode(), timeout=60) as response:
            return json.load(response)["value"]

    def eval(self, script):
        return self.post("/execute/sync", {"script": script, "args": []})

    def resize(self, width, height):
        frame = self.eval("return [outerWidth - innerWidth, outerHeight - innerHeight]")
        self.post("/window/rect", {"x": 0, "y": 0, "width": width + frame[0], "height": height + frame[1]})

    def save_screenshot(self, path):
        self.desktop.run("import", "-silent", "-window", self.desktop.find_window_id(), path)

    def quit(self):
        self.desktop.terminate(self.driver)


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
