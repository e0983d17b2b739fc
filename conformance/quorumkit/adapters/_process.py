"""Starts and stops child processes, so that none of them or of their own children is left."""

import contextlib
import os
import shlex
import signal
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from quorumkit.errors import AdapterDidNotStart, BadUsage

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


def spawn(command: Sequence[str], *, cwd: Path | None = None) -> Child:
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
