"""Child processes: starting them, talking to them through pipes, and leaving none behind."""

import contextlib
import os
import select
import shlex
import signal
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from quorumkit._kit.errors import AdapterDidNotStart, BadUsage
from quorumkit._kit.transports import ConnectionLost, Crash, wire
from quorumkit._kit.transports.transcripts import Streams

STDERR_TAIL = 2000
"""How many bytes of standard error are kept."""
_CLEAN_UP = 0.5
"""Seconds between SIGTERM and SIGKILL."""

# The guard's input ends when the kit does, even by SIGKILL. It then ends the process group $1.
_GUARD = 'read line; kill -s TERM -- "-$1" && sleep 1 && kill -s KILL -- "-$1"'


class Child:
    """A process in a group of its own, which does not outlive the kit."""

    def __init__(self, command: Sequence[str], **options: Any) -> None:
        """`options` are those of `Popen`."""
        self.process: subprocess.Popen[bytes] = subprocess.Popen(
            command, start_new_session=True, **options
        )
        self._guard = subprocess.Popen(
            ["/bin/sh", "-c", _GUARD, "quorumkit-guard", str(self.process.pid)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env={"PATH": os.defpath},
            start_new_session=True,
        )

    def stop(self) -> None:
        """Ends the process and its whole group, after a moment in which it may clean up."""
        process = self.process
        if self._guard.returncode is not None:
            return  # It was stopped before, and its number may be another process's by now.
        try:
            if process.poll() is None:
                self._signal_group(signal.SIGTERM)
                with contextlib.suppress(subprocess.TimeoutExpired):
                    process.wait(_CLEAN_UP)
        finally:
            self._signal_group(signal.SIGKILL)
            self._guard.kill()
        for each in (process, self._guard):
            each.wait()
            for pipe in filter(None, (each.stdin, each.stdout, each.stderr)):
                pipe.close()

    def _signal_group(self, number: int) -> None:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, number)


def split_command(command: str) -> list[str]:
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise BadUsage(f"the command cannot be split into words: {error}") from None
    if not words:
        raise BadUsage("the command is empty")
    return words


def _spawn(command: Sequence[str], cwd: Path | None) -> Child:
    """An implementation's process, with three pipes. Raises `AdapterDidNotStart`."""
    pipe = subprocess.PIPE
    try:
        return Child(command, cwd=cwd, stdin=pipe, stdout=pipe, stderr=pipe)
    except OSError as error:
        raise AdapterDidNotStart(
            f"{command[0]!r} could not be started: {error.strerror}\n"
            "The command is run without a shell. Its first word must be an executable program."
        ) from None


def describe_exit(status: int) -> str:
    if status >= 0:
        return f"exited with status {status}"
    return f"was killed by signal {-status} ({signal.strsignal(-status)})"


_GRACE = 1.0
"""Seconds that a process has to exit once its input has ended."""
_POLL = 0.25
"""Seconds between looks at whether it died, since a child of its own may hold its pipes open."""
_CHUNK = 2**16


class Pipes:
    """Talks to a child process with no thread, and never blocks past a deadline."""

    def __init__(
        self,
        command: Sequence[str],
        *,
        cwd: Path | None = None,
        stderr_kept: int = STDERR_TAIL,
        transcript: Streams | None = None,
    ) -> None:
        """Raises `AdapterDidNotStart`."""
        self._child = _spawn(command, cwd)
        self._process = process = self._child.process
        assert process.stdin and process.stdout and process.stderr
        self._input = process.stdin
        self._stdout, self._stderr = process.stdout.fileno(), process.stderr.fileno()
        self._open = [self._stdout, self._stderr]
        os.set_blocking(self._input.fileno(), False)
        self._unsent = memoryview(b"")
        self._lines: list[bytes] = []
        self._stderr_kept = stderr_kept
        self._tail = b""
        self._transcript = transcript
        self.output = bytearray()
        """Standard output that has been read, and not yet split into lines."""

    @property
    def stderr(self) -> str:
        return self._tail.decode(errors="replace").strip()

    def exit_status(self, timeout: float) -> int | None:
        """Ends the input, and reads once. It is `None` until the process has exited and is read."""
        self._unsent = memoryview(b"")
        self._input.close()
        status = self._process.poll()
        # Once both pipes have closed, the exit is usually a moment away.
        wait = 0 if status is not None else timeout if self._open else timeout / 25
        return None if self._pump(wait) else status

    def send(self, data: bytes) -> None:
        self._unsent = memoryview(data)
        self._write()

    def receive(self, timeout: float) -> bytes:
        """The next line that is not blank. Raises `ConnectionLost`."""
        return self.receive_some(timeout, most=1)[0]

    def receive_some(self, timeout: float, *, most: int) -> list[bytes]:
        """Waits for one such line, and takes those that came with it too."""
        deadline = time.monotonic() + timeout
        while not self._lines:
            if self._stdout not in self._open:
                raise self._crash()
            if (left := deadline - time.monotonic()) <= 0:
                raise self._hang(timeout)
            start = len(self.output)
            if not self._pump(min(left, _POLL)) and self._process.poll() is not None:
                raise self._crash()
            self._split_lines(start)
        lines = self._lines[:most]
        del self._lines[:most]
        return lines

    def close(self) -> None:
        try:
            if not self._input.closed:
                self._drain()
        finally:
            self._child.stop()
            if self._transcript:
                self._transcript.stderr = self.stderr

    def _pump(self, timeout: float) -> bool:
        writing = [self._input] if self._unsent else []
        readable, writable, _ = select.select(self._open, writing, [], timeout)
        if writable:
            self._write()
        for pipe in readable:
            if not (data := os.read(pipe, _CHUNK)):
                self._open.remove(pipe)
            elif pipe == self._stderr:
                self._tail = (self._tail + data)[-self._stderr_kept :]
            else:
                self.output += data
                if self._transcript:
                    self._transcript.add_output(data)
        return bool(readable or writable)

    def _write(self) -> None:
        try:
            count = os.write(self._input.fileno(), self._unsent)
        except BlockingIOError:
            pass
        except BrokenPipeError:
            self._unsent = memoryview(b"")
        else:
            if self._transcript:
                self._transcript.written += self._unsent[:count]
            self._unsent = self._unsent[count:]

    def _split_lines(self, start: int) -> None:
        """No line ends before `start`, so a long line is not searched again and again."""
        if end := self.output.rfind(b"\n", start) + 1:
            self._lines.extend(filter(bytes.strip, bytes(self.output[:end]).split(b"\n")))
            del self.output[:end]
        if len(self.output) > wire.MAX_MESSAGE:
            self.output.clear()
            raise wire.too_large()

    def _drain(self) -> None:
        """Ends the input, and reads on for a moment while the process exits."""
        deadline = time.monotonic() + _GRACE
        while self.exit_status(0.02) is None and time.monotonic() < deadline:
            del self.output[wire.MAX_MESSAGE :]

    def _crash(self) -> ConnectionLost:
        self._drain()
        status = self._process.poll()
        ending = "closed its standard output" if status is None else describe_exit(status)
        hint = "It must answer until its input ends. Catch an exception and reply with `fault`."
        return ConnectionLost(Crash("crash", f"the adapter {ending} before it answered", hint))

    def _hang(self, timeout: float) -> ConnectionLost:
        unfinished = bool(self.output)
        self._drain()
        if unfinished:
            hint = "It wrote part of a line. End each reply with a newline, and flush."
        elif b"\n" in self.output.lstrip():
            hint = "It answered once its input ended. Flush after each reply, or raise --timeout."
        else:
            hint = "Read a line at a time and flush each reply. If it is slow, raise --timeout."
        message = f"the adapter gave no answer in {timeout:g} s"
        return ConnectionLost(Crash("hang", message, hint, waited=timeout))
