"""Runs a command in a pseudo-terminal and answers its prompts.

    terminal_driver.py '[["text to wait for", "keys to send"], ...]' COMMAND...

Prints the terminal's output, and exits with the command's exit code.
"""

import json
import os
import pty
import select
import signal
import sys
import termios
import time

TIMEOUT_SECONDS = 60
LOCAL_FLAGS_INDEX = 3
END_OF_INPUT = "\x04"


def wait_for_raw_mode(terminal: int) -> None:
    """The prompt enables raw mode for each key it reads. In between, the line discipline would edit the input."""
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while termios.tcgetattr(terminal)[LOCAL_FLAGS_INDEX] & termios.ICANON and time.monotonic() < deadline:
        time.sleep(0.002)


answers = json.loads(sys.argv[1])
child_pid, terminal = pty.fork()
if child_pid == 0:
    os.execvpe(sys.argv[2], sys.argv[2:], os.environ | {"TERM": "xterm"})

output = b""
search_offset = 0
while True:
    if not select.select([terminal], [], [], TIMEOUT_SECONDS)[0]:
        os.kill(child_pid, signal.SIGKILL)
    try:
        chunk = os.read(terminal, 65536)
    except OSError:
        break
    if not chunk:
        break
    output += chunk
    if answers and answers[0][0].encode() in output[search_offset:]:
        keys = answers.pop(0)[1]
        for key in keys:
            # Text that ends with Ctrl-D is read line by line, not in raw mode.
            if not keys.endswith(END_OF_INPUT):
                wait_for_raw_mode(terminal)
            os.write(terminal, key.encode())
        search_offset = len(output)

print(output.decode(errors="replace"))
exit_code = os.waitstatus_to_exitcode(os.waitpid(child_pid, 0)[1])
if answers:
    sys.exit(f"prompts that did not appear: {answers}")
sys.exit(exit_code if exit_code >= 0 else 128 - exit_code)
