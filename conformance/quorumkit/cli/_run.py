"""`quorumkit run`."""

from pathlib import Path
from typing import Any

import click

from quorumkit.cli import _options
from quorumkit.cli._console import progress, say


def _shard(ctx: click.Context, _: click.Parameter, written: str | None) -> tuple[int, int] | None:
    if written is None:
        return None
    index, _slash, count = written.partition("/")
    if not (index.isdecimal() and count.isdecimal() and 1 <= int(index) <= int(count) <= 10**6):
        raise click.BadParameter("write I/N with I from 1 to N, such as 2/4")
    return int(index), int(count)


@click.command("run")
@_options.adapter_options
@_options.selection_options
@_options.corpus_options
@_options.effort_options
@click.option("--shard", callback=_shard, metavar="I/N", help="Run one of N parts, counted from 1.")
@click.option("--strict", is_flag=True, help="Exit 1 when a SHOULD is not met.")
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

    With no adapter option, it runs against the reference engine.
    """
    from quorumkit.cli._setup import corpus_from, run_from
    from quorumkit.cli._signals import Stoppable
    from quorumkit.reporting import formats, terminal
    from quorumkit.reporting.grading import exit_status

    for path in options["report"]:
        formats.check_destination(path)
    corpus = corpus_from(options)
    with Stoppable() as stoppable:
        with run_from(options, corpus) as run, progress("checks") as update:
            report = run.execute(update)
            stoppable.shield()
        for path in options["report"]:
            formats.write_report(report, path)
    say(terminal.render(report, quiet=options["quiet"], verbose=options["verbose"]))
    if options["save_failures"]:
        from quorumkit.authoring.saving import save_failures

        say(save_failures(report, run.judges, options["save_failures"]))
    raise click.exceptions.Exit(stoppable.exit_status or exit_status(report))
