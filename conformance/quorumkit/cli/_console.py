"""What the commands print, with colour only where it is wanted."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from io import TextIOWrapper
from typing import Protocol

import click

# GitHub Actions obeys a line that starts with `::`, and `##[` anywhere.
_RUNNER_COMMAND = re.compile(r"^(?:[^\S\n]|\x1b\[\d*m)*::|##\[", re.MULTILINE)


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
        from quorumkit.errors import BadUsage

        discard_output()
        raise BadUsage(f"standard output cannot be written: {error.strerror}") from None


def discard_output() -> None:
    """Keeps Python from trying again, as it exits, to write what is still in the buffer."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _harmless(text: str) -> str:
    if "::" not in text and "##[" not in text:
        return text
    return _RUNNER_COMMAND.sub(lambda found: f"{found[0][:-1]}\\u{ord(found[0][-1]):04x}", text)


def complain(message: str) -> None:
    """Prints an error, whose text may come from anywhere."""
    from quorumkit.reporting.values import printable

    first, *rest = map(printable, message.rstrip().split("\n"))
    text = "\n".join([f"quorumkit: {first}", *(f"  | {line}" for line in rest)])
    with suppress(OSError):  # The exit status is all that is left to say it with.
        click.echo(_harmless(text), err=True)


class Progress(Protocol):
    def __call__(self, done: int, total: int, /) -> None: ...


@contextmanager
def progress(what: str) -> Iterator[Progress]:
    """A line on standard error that counts up and is then wiped. A pipe gets none."""
    shown = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
    width = 0

    def update(done: int, total: int) -> None:
        nonlocal width
        if shown:
            width = len(line := f"{done:,} of {total:,} {what}")
            click.echo(f"\r{line}", nl=False, err=True)

    try:
        yield update
    finally:
        if width:
            click.echo(f"\r{' ' * width}\r", nl=False, err=True)
