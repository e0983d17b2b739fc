"""The terminal: what the commands print there, and the signals that stop them."""

import os
import re
import signal
import sys
from collections.abc import Iterable
from contextlib import suppress
from io import TextIOWrapper
from typing import Self

import click

# GitHub Actions obeys a line that starts with `::`, and `##[` anywhere.
_RUNNER_COMMAND = r"(?m)^(?:[^\S\n]|\x1b\[\d*m)*::|##\["


def say(lines: Iterable[str]) -> None:
    """Prints lines that are already printable."""
    is_plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    colour = False if is_plain else bool(os.environ.get("FORCE_COLOR")) or None
    write_out(_harmless("".join(f"{line}\n" for line in lines)), colour=colour)


def write_out(text: str, *, colour: bool | None = None) -> None:
    """Prints the text as it is. Raises `BadUsage` when standard output is full."""
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        click.echo(text, nl=False, color=colour)
    except BrokenPipeError:
        raise
    except OSError as error:
        from quorumkit._kit.errors import BadUsage

        discard_output()
        raise BadUsage(f"standard output cannot be written: {error.strerror}") from None


def discard_output() -> None:
    """Keeps Python from trying again, as it exits, to write what is still in the buffer."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _harmless(text: str) -> str:
    if "::" not in text and "##[" not in text:
        return text
    return re.sub(_RUNNER_COMMAND, lambda found: f"{found[0][:-1]}\\u{ord(found[0][-1]):04x}", text)


def complain(message: str) -> None:
    """Prints an error message, whose text is not trusted."""
    from quorumkit._kit.report.display import printable

    first, *rest = map(printable, message.rstrip().split("\n"))
    text = "\n".join([f"quorumkit: {first}", *(f"  | {line}" for line in rest)])
    with suppress(OSError):  # The exit status is all that is left to say it with.
        click.echo(_harmless(text), err=True)


_STOPPING = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class Stoppable:
    """Inside a `with`, the first stopping signal raises `KeyboardInterrupt`, until `shield`."""

    def __init__(self) -> None:
        self.exit_status = 0
        """As a shell reports a process that the signal killed, or 0 while none has come."""
        self._shielded = False

    def __enter__(self) -> Self:
        numbers = [number for number in _STOPPING if signal.getsignal(number) != signal.SIG_IGN]
        self._previous = {number: signal.signal(number, self._stop) for number in numbers}
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self._previous.items():
            signal.signal(number, handler)

    def shield(self) -> None:
        self._shielded = True

    def _stop(self, number: int, _: object) -> None:
        if not self._shielded:
            self._shielded = True
            self.exit_status = 128 + number
            raise KeyboardInterrupt
