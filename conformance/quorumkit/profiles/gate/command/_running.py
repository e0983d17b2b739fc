"""Runs a command once, in bounded time and memory."""

import os
import selectors
import subprocess
import threading
import time
from collections.abc import Sequence
from concurrent.futures import CancelledError
from pathlib import Path

from quorumkit.adapters import Breakdown, Broken
from quorumkit.adapters._process import STDERR_TAIL, describe_exit, spawn
from quorumkit.profiles.gate.command._outcome import Outcome

MAX_OUTPUT = 2**18
"""Bytes of standard output. A verdict takes about 300."""
_POLL = 0.05
"""Seconds between looks at whether it has exited, since a child may hold its pipes open."""


def run_once(command: Sequence[str], cwd: Path, timeout: float, stop: threading.Event) -> Outcome:
    """Raises `Broken` for a crash, and `CancelledError` soon after `stop` is set."""
    child = spawn(command, cwd=cwd)
    try:
        return _Watch(child.process, timeout, stop).outcome()
    finally:
        child.stop()


def tail(stderr: str) -> str:
    return stderr[-STDERR_TAIL:].strip()


class _Watch:
    def __init__(
        self, process: subprocess.Popen[bytes], timeout: float, stop: threading.Event
    ) -> None:
        self._process = process
        self._timeout = timeout
        self._deadline = time.monotonic() + timeout
        self._stop = stop
        self._stdout, self._stderr = bytearray(), bytearray()

    def outcome(self) -> Outcome:
        status = self._follow()
        stderr = self._stderr.decode(errors="replace")
        if status < 0:
            message = f"the command {describe_exit(status)}"
            raise Broken(Breakdown("fault", message, "A crash is no refusal.", tail(stderr)))
        return Outcome(status, bytes(self._stdout), stderr)

    def _follow(self) -> int:
        process = self._process
        assert process.stdin and process.stdout and process.stderr
        process.stdin.close()
        with selectors.DefaultSelector() as pipes:
            pipes.register(process.stdout, selectors.EVENT_READ, self._stdout)
            pipes.register(process.stderr, selectors.EVENT_READ, self._stderr)
            while True:
                status = process.poll()
                was_busy = self._read(pipes, _POLL if status is None else 0)
                self._enforce_limits()
                if status is not None and not was_busy:
                    return status

    def _read(self, pipes: selectors.BaseSelector, wait: float) -> bool:
        # Once both pipes have closed, the exit is usually a moment away.
        ready = pipes.select(wait if pipes.get_map() else wait / 25)
        for pipe, _ in ready:
            if data := os.read(pipe.fd, 2**16):
                pipe.data.extend(data)
            else:
                pipes.unregister(pipe.fileobj)
        del self._stderr[:-MAX_OUTPUT]
        return bool(ready)

    def _enforce_limits(self) -> None:
        if self._stop.is_set():
            raise CancelledError
        if len(self._stdout) > MAX_OUTPUT:
            message = f"the command printed more than the limit of {MAX_OUTPUT:,} bytes"
            raise Broken(Breakdown("protocol", message, "Print only the result.", self._tail()))
        if time.monotonic() > self._deadline:
            message = f"the command did not end in {self._timeout:g} s"
            hint = "If it is only slow, raise --timeout or lower --jobs."
            raise Broken(Breakdown("hang", message, hint, self._tail()))

    def _tail(self) -> str:
        return tail(self._stderr.decode(errors="replace"))
