"""`quorumkit diff`."""

from pathlib import Path

import click

from quorumkit.cli._console import say


@click.command("diff")
@click.argument("old", type=click.Path(path_type=Path))
@click.argument("new", type=click.Path(path_type=Path))
def command(old: Path, new: Path) -> None:
    """Show what broke, was fixed or is new between two JSON reports.

    It exits 1 when a check broke.
    """
    from quorumkit.gating.changes import change_lines, changes
    from quorumkit.reporting.storage import read_report

    before, after = read_report(old), read_report(new)
    say(change_lines(before, after))
    raise click.exceptions.Exit(int("Broke" in changes(before, after)))
