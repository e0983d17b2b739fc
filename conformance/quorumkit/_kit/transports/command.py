"""For a transport that runs a command for each step, each time in a directory of its own."""

import os
import shutil
import threading
import time
from collections.abc import Collection, Sequence
from concurrent.futures import CancelledError
from contextlib import closing
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from quorumkit._kit.transports import ConnectionLost, Crash
from quorumkit._kit.transports.process import STDERR_TAIL, Pipes, describe_exit

_MAX_OUTPUT = 2**18
"""The limit on standard output, in bytes."""
_POLL = 0.05
"""Seconds between looks at whether it has exited, since a child may hold its pipes open."""


class CommandRun(NamedTuple):
    status: int
    stdout: bytes
    stderr: str


def run_once(
    command: Sequence[str], cwd: Path, timeout: float, stop: threading.Event
) -> CommandRun:
    """Raises `ConnectionLost` for a crash, and `CancelledError` soon after `stop` is set."""
    deadline = time.monotonic() + timeout
    with closing(Pipes(command, cwd=cwd, stderr_kept=_MAX_OUTPUT)) as pipes:
        while (status := pipes.exit_status(_POLL)) is None:
            if stop.is_set():
                raise CancelledError
            if len(pipes.output) > _MAX_OUTPUT:
                message = f"the command printed more than the limit of {_MAX_OUTPUT:,} bytes"
                hint = "Print only the result."
                raise ConnectionLost(Crash("protocol", message, hint, tail(pipes.stderr)))
            if time.monotonic() > deadline:
                message = f"the command did not end in {timeout:g} s"
                hint = "If it is only slow, raise --timeout or lower --jobs."
                raise ConnectionLost(Crash("hang", message, hint, tail(pipes.stderr)))
    if status < 0:
        message = f"the command {describe_exit(status)}"
        raise ConnectionLost(Crash("fault", message, "A crash is no refusal.", tail(pipes.stderr)))
    return CommandRun(status, bytes(pipes.output), pipes.stderr)


def tail(stderr: str) -> str:
    return stderr[-STDERR_TAIL:].strip()


def anchored(command: Sequence[str], subcommands: Collection[str]) -> list[str]:
    """The command with its relative paths made absolute. Links stay, as a virtualenv needs."""
    program, *arguments = command
    found = shutil.which(program)
    words = [str(Path(found).absolute()) if found else program]
    words += [word if word in subcommands else _argument(word) for word in arguments]
    search_path = _python_path(arguments)
    return ["env", f"PYTHONPATH={search_path}", *words] if found and search_path else words


def _argument(word: str) -> str:
    option, equals, value = word.partition("=")
    if word.startswith("-"):
        return option + equals + _path(value)
    return _path(word)


def _path(word: str) -> str:
    """A bare word that names a folder, such as `run` or `test`, is more likely no path."""
    looks_like_path = "/" in word or word in (".", "..")
    # Unlike the methods of `Path`, these take any text, such as a long inline script.
    exists = os.path.exists if looks_like_path else os.path.isfile
    return str(Path(word).absolute()) if exists(word) else word


def _python_path(arguments: Sequence[str]) -> str | None:
    """`PYTHONPATH`, where `python -m` or a relative entry needs this directory."""
    entries = [entry for entry in os.environ.get("PYTHONPATH", "").split(os.pathsep) if entry]
    modules = [name.partition(".")[0] for option, name in pairwise(arguments) if option == "-m"]
    if any(Path(name).is_dir() or Path(f"{name}.py").is_file() for name in modules):
        entries.insert(0, ".")
    if all(Path(entry).is_absolute() for entry in entries):
        return None
    return os.pathsep.join(str(Path(entry).absolute()) for entry in entries)
