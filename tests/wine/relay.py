#!/usr/bin/env python3
"""Runs a command, and meanwhile runs Linux's git and bash on behalf of relay.c under Wine.

    relay.py RELAY_PROGRAM... -- COMMAND...

Each RELAY_PROGRAM gets a private file `RELAY_PROGRAM.address` with the loopback port and a random token.

A frame is a kind byte, a little-endian 32-bit length and that many bytes. The client sends `t` (token), `p` (its own
path), `a` (each argument), `e` (each variable), `d` (working directory), then `0` (standard input, empty at its end).
The server sends `1` and `2` (output), then `x` (exit code). Closing the connection kills the program's process group.
"""

import contextlib
import os
import queue
import re
import secrets
import signal
import socketserver
import struct
import subprocess
import sys
import threading
from collections import defaultdict
from pathlib import Path, PureWindowsPath
from typing import BinaryIO

BUFFER_SIZE = 65536
TOKEN = secrets.token_hex(16)
WINDOWS_PATH = re.compile(r"(?:\\\\\?\\)?\bZ:([\\/](?:(?! Z:)[^'\";\n])*)")


def to_unix_paths(text: str) -> str:
    """Convert each path on drive Z:, which is Wine's name for the Linux root."""
    # In a quoted path, as in an `alternates` file, each backslash is written as an octal escape.
    return WINDOWS_PATH.sub(lambda match: re.sub(r"\\134" if match[1][:4] == "\\134" else r"\\", "/", match[1]), text)


def convert_alternates(texts: list[str]) -> None:
    """Convert the `alternates` of each repository at or above a path in `texts`. The result is valid in Wine too."""
    paths = {Path(path) for text in texts for path in re.findall(r'(?:^|(?<=[=":]))/[^":]*', text)}
    for directory in paths.union(*(path.parents for path in paths)):
        for name in ("objects/info/alternates", ".git/objects/info/alternates"):
            with contextlib.suppress(OSError):
                text = (directory / name).read_text(encoding="utf-8")
                if WINDOWS_PATH.search(text):
                    temp_path = directory / f"{name}.{threading.get_ident()}"
                    temp_path.write_text(to_unix_paths(text), encoding="utf-8")
                    temp_path.replace(directory / name)


class RelayHandler(socketserver.StreamRequestHandler):
    """Runs one program for one connection."""

    disable_nagle_algorithm = True

    def handle(self) -> None:
        self._write_lock = threading.Lock()
        if self._read_frame() != (b"t", TOKEN.encode()):
            return
        fields = defaultdict(list)
        while b"d" not in fields and (frame := self._read_frame()):
            fields[frame[0]].append(to_unix_paths(frame[1].decode()))
        variables = dict(entry.split("=", 1) for entry in fields[b"e"] if not entry.startswith("="))
        variables["PATH"] = os.environ["PATH"]
        # Wine renames the HOME that a process inherits.
        variables.setdefault("HOME", variables.get("USERPROFILE", ""))
        if alternates := variables.get("GIT_ALTERNATE_OBJECT_DIRECTORIES"):
            variables["GIT_ALTERNATE_OBJECT_DIRECTORIES"] = alternates.replace(";", ":")
        command = [PureWindowsPath(fields[b"p"][0]).stem, *fields[b"a"]]
        git_values = [value for name, value in variables.items() if name.startswith("GIT_")]
        convert_alternates([*fields[b"d"], *command, *git_values])
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        process = subprocess.Popen(command, cwd=fields[b"d"][0], env=variables, start_new_session=True, **pipes)
        input_thread = threading.Thread(target=self._forward_input, args=(process,), daemon=True)
        input_thread.start()
        error_thread = threading.Thread(target=self._forward_output, args=(b"2", process.stderr, False), daemon=True)
        error_thread.start()
        self._forward_output(b"1", process.stdout, "rev-parse" in command)
        error_thread.join()
        self._write_frame(b"x", bytes([process.wait() % 256]))
        # The client closes first. Closing with its input unread would reset the connection, and discard the exit code.
        input_thread.join()

    def _read_frame(self) -> tuple[bytes, bytes] | None:
        with contextlib.suppress(OSError, ValueError, struct.error):
            kind, length = struct.unpack("<cI", self.rfile.read(5))
            return kind, self.rfile.read(length)
        return None

    def _write_frame(self, kind: bytes, data: bytes) -> None:
        with self._write_lock, contextlib.suppress(OSError):
            self.connection.sendall(struct.pack("<cI", kind, len(data)) + data)

    def _forward_input(self, process: subprocess.Popen) -> None:
        # A second thread writes, so that a program which does not read cannot hide the end of the connection.
        chunks: queue.SimpleQueue[bytes] = queue.SimpleQueue()

        def write_chunks() -> None:
            with contextlib.suppress(OSError), process.stdin:
                for chunk in iter(chunks.get, b""):
                    process.stdin.write(chunk)
                    process.stdin.flush()

        threading.Thread(target=write_chunks, daemon=True).start()
        while frame := self._read_frame():
            chunks.put(frame[1])
        chunks.put(b"")
        if process.poll() is None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)

    def _forward_output(self, kind: bytes, stream: BinaryIO, has_paths: bool) -> None:
        with stream:
            while data := stream.read1(BUFFER_SIZE // 2):
                self._write_frame(kind, re.sub(rb"(?m)^/", b"Z:/", data) if has_paths else data)


def main() -> int:
    separator_index = sys.argv.index("--")
    server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), RelayHandler)
    server.daemon_threads = True
    for program in sys.argv[1:separator_index]:
        address_path = Path(f"{program}.address")
        address_path.touch(mode=0o600)
        address_path.write_text(f"{server.server_address[1]} {TOKEN}", encoding="ascii")
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return subprocess.call(sys.argv[separator_index + 1 :])


if __name__ == "__main__":
    sys.exit(main())
