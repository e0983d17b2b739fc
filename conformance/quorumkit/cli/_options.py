"""The options that several commands share."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

_Command = TypeVar("_Command", bound=Callable[..., Any])
_Option = Callable[[Any], Any]


def _together(*options: _Option) -> Callable[[_Command], _Command]:
    def decorate(command: _Command) -> _Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


adapter_options = _together(
    click.option("--exec", metavar="CMD", help="An adapter process, run without a shell."),
    click.option("--python", metavar="MODULE:NAME", help="An adapter that is a Python object."),
    click.option("--url", metavar="URL", help="An adapter behind HTTP."),
    click.option(
        "--header", multiple=True, metavar="'NAME: VALUE'", help="For --url. Never in a report."
    ),
    click.option("--gate-cli", metavar="CMD", help="An arbiter command: the part before --votes."),
    click.option(
        "--feature", multiple=True, metavar="[PROFILE:]NAME", help="Claim this feature too."
    ),
    click.option("--choice", multiple=True, metavar="[PROFILE:]K=V", help="Override a choice."),
    click.option(
        "--timeout",
        type=click.FloatRange(0, 86400, min_open=True),
        default=10.0,
        show_default=True,
        metavar="SECONDS",
        help="How long one reply may take.",
    ),
)

corpus_options = _together(
    click.option(
        "--fixtures",
        multiple=True,
        type=click.Path(path_type=Path),
        help="A file or folder of your own fixtures.",
    ),
    click.option("--no-builtin", is_flag=True, help="Use only your own fixtures."),
)

selection_options = _together(
    click.option("--profile", multiple=True, metavar="NAME", help="Only this profile."),
    click.option("--check", multiple=True, metavar="TEXT", help="Only this exact check string."),
    click.option("--requirement", multiple=True, metavar="ID", help="Only this requirement."),
)

effort_options = _together(
    click.option(
        "--depth",
        type=click.Choice(["fixtures", "standard", "deep"]),
        default="standard",
        show_default=True,
        help="How much is generated.",
    ),
    click.option(
        "--seed",
        type=click.IntRange(-(2**53), 2**53),
        default=0,
        metavar="N",
        help="For the random walks and the invariants.  [default: 0]",
    ),
    click.option(
        "--jobs",
        type=click.IntRange(1, 256),
        default=_cores,
        metavar="N",
        help="Adapters to run at once.  [default: the number of cores]",
    ),
)

report_option = click.option(
    "--report",
    multiple=True,
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Write a report: .json, .html, .md, .xml (JUnit) or .svg (a badge).",
)
