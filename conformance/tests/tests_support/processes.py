"""Watches the processes whose numbers a test's adapters wrote to the file `pids`."""

import subprocess
import time
from pathlib import Path


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def survivors():
    pids = ",".join(Path("pids").read_text().split())
    states = subprocess.run(["ps", "-o", "stat=", "-p", pids], capture_output=True, text=True)
    return [state for state in states.stdout.split() if not state.startswith("Z")]
