"""Talks to a child process in lines, with no thread, and never blocks past a deadline."""

import contextlib
import os
import select
import subprocess
import time
from collections import deque
from collections.abc import Sequence

from quorumkit.adapters import wire
from quorumkit.adapters._interface import Breakdown, Broken
from quorumkit.adapters._process import STDERR_TAIL, describe_exit, spawn

_GRACE = 1.0
"""Seconds that a process has to exit once its input has ended."""
_POLL = 0.25
"""Seconds between looks at whether it died, since a child of its own may hold its pipes open."""
_CHUNK = 2**16


class Pipes:
    def __init__(self, command: Sequence[str]) -> None:
        self._child = spawn(command)
        self._process = process = self._child.process
        assert process.stdin and process.stdout and process.stderr
        self._input = process.stdin
        self._stdout, self._stderr = process.stdout.fileno(), process.stderr.fileno()
        self._open = [self._stdout, self._stderr]
        os.set_blocking(self._input.fileno(), False)
        self._unsent = memoryview(b"")
        self._lines: deque[bytes] = deque()
        self._partial = bytearray()
        self._tail = b""

    @property
    def stderr(self) -> str:
        return self._tail.decode(errors="replace").strip()

    def send(self, data: bytes) -> None:
        self._unsent = memoryview(data)
        self._write()

    def receive(self, timeout: float) -> bytes:
        """The next line that is not blank. Raises `Broken`."""
        if self._lines:
            return self._lines.popleft()
        deadline = time.monotonic() + timeout
        while not self._lines:
            if self._stdout not in self._open:
                raise self._crash()
            if (left := deadline - time.monotonic()) <= 0:
                raise self._hang(timeout)
            if not self._pump(min(left, _POLL)) and self._process.poll() is not None:
                raise self._crash()
        return self._lines.popleft()

    def close(self) -> None:
        try:
            if not self._input.closed:
                self._drain()
        finally:
            self._child.stop()

    def _pump(self, timeout: float) -> bool:
        writing = [self._input] if self._unsent else []
        readable, writable, _ = select.select(self._open, writing, [], timeout)
        if writable:
            self._write()
        for pipe in readable:
            if not (data := os.read(pipe, _CHUNK)):
                self._open.remove(pipe)
            elif pipe == self._stderr:
                self._tail = (self._tail + data)[-STDERR_TAIL:]
            else:
                self._split(data)
        return bool(readable or writable)

    def _write(self) -> None:
        try:
            self._unsent = self._unsent[os.write(self._input.fileno(), self._unsent) :]
        except BlockingIOError:
            pass
        except BrokenPipeError:
            self._unsent = memoryview(b"")

    def _split(self, data: bytes) -> None:
        *lines, rest = data.split(b"\n")
        if lines:
            lines[0] = bytes(self._partial) + lines[0]
            self._partial.clear()
            self._lines.extend(filter(bytes.strip, lines))
        self._partial += rest
        if len(self._partial) > wire.MAX_MESSAGE:
            self._partial.clear()
            raise wire.too_large()

    def _drain(self) -> None:
        """Ends the input, and reads on for a moment while the process exits."""
        self._unsent = memoryview(b"")
        self._input.close()
        deadline = time.monotonic() + _GRACE
        with contextlib.suppress(Broken, subprocess.TimeoutExpired):
            while self._open and len(self._lines) < _CHUNK and time.monotonic() < deadline:
                if not self._pump(0.02) and self._process.poll() is not None:
                    return
            self._process.wait(max(deadline - time.monotonic(), 0))

    def _crash(self) -> Broken:
        self._drain()
        status = self._process.poll()
        ending = "closed its standard output" if status is None else describe_exit(status)
        hint = "It must answer until its input ends. Catch an exception and reply with `fault`."
        return Broken(Breakdown("crash", f"the adapter {ending} before it answered", hint))

    def _hang(self, timeout: float) -> Broken:
        unfinished = bool(self._partial)
        self._drain()
        if unfinished:
            hint = "It wrote part of a line. End each reply with a newline, and flush."
        elif self._lines:
            hint = "It answered once its input ended. Flush after each reply, or raise --timeout."
        else:
            hint = "Read a line at a time and flush each reply. If it is slow, raise --timeout."
        message = f"the adapter gave no answer in {timeout:g} s"
        return Broken(Breakdown("hang", message, hint, waited=timeout))
