"""`quorumkit run`."""

from pathlib import Path
from typing import Any

import click

from quorumkit.cli import _options


def _shard(ctx: click.Context, _: click.Parameter, written: str | None) -> tuple[int, int] | None:
    if written is None:
        return None
    index, _slash, count = written.partition("/")
    if not (index.isdecimal() and count.isdecimal() and 1 <= int(index) <= int(count) <= 10**6):
        raise click.BadParameter("write I/N with I from 1 to N, such as 2/4")
    return int(index), int(count)


@click.command("run", cls=_options.Configured)
@_options.adapter_options
@click.option(
    "--need-adapter",
    is_flag=True,
    envvar="QUORUMKIT_NEED_ADAPTER",
    help="Exit 2 if no adapter is named; also read from QUORUMKIT_NEED_ADAPTER.",
)
@_options.selection_options
@_options.corpus_options
@_options.edition_option
@_options.effort_options
@click.option("--shard", callback=_shard, metavar="I/N", help="Run one of N parts, counted from 1.")
@click.option("--strict", is_flag=True, help="Exit 1 when a SHOULD is not met.")
@click.option(
    "--baseline",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Known failures, which do not block.",
)
@click.option("--update-baseline", is_flag=True, help="Write this run's failures to the baseline.")
@_options.report_option
@click.option(
    "--save-failures",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Write each generated failure as a fixture.",
)
@click.option("--quiet", "-q", is_flag=True, help="Leave out the line for each check.")
@click.option("--verbose", "-v", is_flag=True, help="Show every failure in full.")
def command(**options: Any) -> None:
    """Run the suite against an implementation.

    With no adapter, here or in the settings, it tests the kit's own reference engine and says so.
    """
    from quorumkit.cli._running import run_and_report

    raise click.exceptions.Exit(run_and_report(options))
