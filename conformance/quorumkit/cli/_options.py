"""The options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

_Command = TypeVar("_Command", bound=Callable[..., Any])
_Option = Callable[[Any], Any]

TRANSPORTS = ("exec", "python", "url", "gate_cli")


class Configured(click.Command):
    """A command whose options take their defaults from the project's settings."""

    def __init__(self, *arguments: Any, **named: Any) -> None:
        super().__init__(*arguments, **named)
        help = "Do not read quorumkit.toml or pyproject.toml."
        self.params.append(click.Option(["--no-config"], is_flag=True, help=help))

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not ctx.resilient_parsing and not {"--no-config", "--help", "-h"} & set(args):
            from quorumkit.cli._config import read_config

            ctx.default_map = read_config(Path())
        rest = super().parse_args(ctx, args)
        if typed_a_transport(ctx):
            # Another adapter replaces the configured one, and is not sent its token.
            for name in (*TRANSPORTS, "header"):
                if ctx.get_parameter_source(name) is click.core.ParameterSource.DEFAULT_MAP:
                    del ctx.params[name]
        return rest


def typed_a_transport(ctx: click.Context) -> bool:
    typed = click.core.ParameterSource.COMMANDLINE
    return any(ctx.get_parameter_source(name) is typed for name in TRANSPORTS)


class _Lines(click.types.StringParamType):
    envvar_list_splitter = "\n"


def _together(*options: _Option) -> Callable[[_Command], _Command]:
    def decorate(command: _Command) -> _Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _not_nan(ctx: click.Context, _: click.Parameter, seconds: float) -> float:
    if seconds != seconds:
        raise click.BadParameter("must be a number")
    return seconds


adapter_options = _together(
    click.option("--exec", metavar="CMD", help="An adapter process, run without a shell."),
    click.option("--python", metavar="MODULE:NAME", help="An adapter that is a Python object."),
    click.option("--url", metavar="URL", help="An adapter behind HTTP."),
    click.option(
        "--header",
        multiple=True,
        type=_Lines(),
        envvar="QUORUMKIT_HEADER",
        metavar="'NAME: VALUE'",
        help="For --url; also read from QUORUMKIT_HEADER. Never in a report.",
    ),
    click.option("--gate-cli", metavar="CMD", help="An arbiter command: the part before --votes."),
    click.option(
        "--feature", multiple=True, metavar="[PROFILE:]NAME", help="Claim this feature too."
    ),
    click.option("--choice", multiple=True, metavar="[PROFILE:]K=V", help="Override a choice."),
    click.option(
        "--timeout",
        type=click.FloatRange(0, 86400, min_open=True),
        callback=_not_nan,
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

edition_option = click.option(
    "--edition",
    type=click.IntRange(min=1),
    metavar="N",
    help="The edition of the suite.  [default: the newest, unless a run's baseline pins one]",
)


def jobs_option(default: str) -> _Option:
    help = f"Adapters to run, or requests to send, at once.  [default: {default}]"
    return click.option("--jobs", type=click.IntRange(1, 256), metavar="N", help=help)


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
    jobs_option("the number of cores, or 1 for --url"),
)

report_option = click.option(
    "--report",
    multiple=True,
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Write a report: .json, .html, .md, .xml (JUnit) or .svg (a badge).",
)
