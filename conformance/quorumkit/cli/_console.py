"""What the commands print, with colour only where it is wanted."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from typing import Protocol

import click

# GitHub Actions obeys a line that starts with `::`, and `##[` anywhere.
_RUNNER_COMMAND = re.compile(r"^(?:[^\S\n]|\x1b\[\d*m)*::|##\[", re.MULTILINE)


def say(lines: Iterable[str]) -> None:
    """Prints lines that are already printable."""
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    is_plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    colour = False if is_plain else bool(os.environ.get("FORCE_COLOR")) or None
    click.echo(_harmless("".join(f"{line}\n" for line in lines)), nl=False, color=colour)


def _harmless(text: str) -> str:
    if "::" not in text and "##[" not in text:
        return text
    return _RUNNER_COMMAND.sub(lambda found: f"{found[0][:-1]}\\u{ord(found[0][-1]):04x}", text)


def complain(message: str) -> None:
    """Prints an error, whose text may come from anywhere."""
    from quorumkit.reporting.values import printable

    first, *rest = map(printable, message.rstrip().split("\n"))
    text = "\n".join([f"quorumkit: {first}", *(f"  | {line}" for line in rest)])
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
