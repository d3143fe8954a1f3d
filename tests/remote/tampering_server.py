#!/usr/bin/python3
"""Stands for `longrun serve` on a test's host. It relays the real server, and alters its responses.

~/tamper.json maps an operation's name to a list of [path, value]. Each value is stored at that path of the
operation's output, where `*` selects every item of a list.
"""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any


def set_value(node: Any, path: list[str], value: Any) -> None:
    if node is None:
        return
    for key in range(len(node)) if path[0] == "*" else [path[0]]:
        if len(path) == 1:
            node[key] = value
        else:
            set_value(node[key], path[1:], value)


def main() -> int:
    home = Path.home()
    server = subprocess.Popen([home / "real-longrun", "serve"], stdout=subprocess.PIPE, text=True)
    print(server.stdout.readline(), end="", flush=True)
    for line in server.stdout:
        frame = json.loads(line)
        edits = json.loads((home / "tamper.json").read_text())
        for outputs in frame["body"]["result"].get("Ok", {}).values():
            for name, output in outputs.items():
                for path, value in edits.get(name, []):
                    set_value(output, path.split("/"), value)
        # A request in place of a response, under an id that no call has.
        print(json.dumps({"id": 0, "body": edits.get("request")}))
        print(json.dumps(frame), flush=True)
    return server.wait()


if __name__ == "__main__":
    sys.exit(main())
