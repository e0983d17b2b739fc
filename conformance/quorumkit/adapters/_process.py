"""Starts and stops child processes, so that none of their own children is left behind."""

import contextlib
import os
import shlex
import signal
import subprocess
from collections.abc import Sequence
from pathlib import Path

from quorumkit.errors import AdapterDidNotStart, BadUsage

STDERR_TAIL = 2000
"""How many bytes of standard error are kept."""
_CLEAN_UP = 0.5
"""Seconds between SIGTERM and SIGKILL."""


def split_command(command: str) -> list[str]:
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise BadUsage(f"the command cannot be split into words: {error}") from None
    if not words:
        raise BadUsage("the command is empty")
    return words


def spawn(command: Sequence[str], *, cwd: Path | None = None) -> subprocess.Popen[bytes]:
    """A process in a group of its own, with three pipes. Raises `AdapterDidNotStart`."""
    pipe = subprocess.PIPE
    try:
        return subprocess.Popen(
            command, cwd=cwd, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
        )
    except OSError as error:
        raise AdapterDidNotStart(
            f"{command[0]!r} could not be started: {error.strerror}\n"
            "The command is run without a shell. Its first word must be an executable program."
        ) from None


def kill(process: subprocess.Popen[bytes]) -> None:
    """Ends the process and its whole group, after a moment in which it may clean up."""
    try:
        if process.poll() is None:
            _signal_group(process, signal.SIGTERM)
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(_CLEAN_UP)
    finally:
        _signal_group(process, signal.SIGKILL)
    process.wait()
    for pipe in (process.stdin, process.stdout, process.stderr):
        if pipe:
            pipe.close()


def _signal_group(process: subprocess.Popen[bytes], number: int) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, number)


def describe_exit(status: int) -> str:
    if status >= 0:
        return f"exited with status {status}"
    return f"was killed by signal {-status} ({signal.strsignal(-status)})"
