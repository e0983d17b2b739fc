"""`quorumkit merge`."""

from pathlib import Path

import click

from quorumkit.cli import _options


@click.command("merge")
@click.argument("shards", nargs=-1, required=True, type=click.Path(path_type=Path))
@_options.report_option
def command(shards: tuple[Path, ...], report: tuple[Path, ...]) -> None:
    """Join the JSON reports of a run's shards.

    It exits as the whole run would have.
    """
    from quorumkit.cli._outputs import prepare_reports
    from quorumkit.cli._running import publish
    from quorumkit.gating.shards import merged
    from quorumkit.reporting.grading import exit_status
    from quorumkit.reporting.storage import read_report

    prepare_reports(report, shards)
    whole = merged([(path, read_report(path)) for path in shards])
    publish(whole, report, quiet=True)
    raise click.exceptions.Exit(exit_status(whole) or int(whole.interrupted))
