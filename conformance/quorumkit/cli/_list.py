"""`quorumkit list`."""

from typing import Any

import click

from quorumkit.cli import _options
from quorumkit.cli._console import say


@click.command("list", cls=_options.Configured)
@_options.selection_options
@_options.corpus_options
@_options.edition_option
@click.option("--plain", is_flag=True, help="Print only the check strings.")
def command(plain: bool, **options: Any) -> None:
    """List the checks, one a line."""
    from quorumkit.cli._setup import corpus_from, settings_from
    from quorumkit.reporting.values import printable
    from quorumkit.running.plan import select

    lines = []
    for check in select(corpus_from(options), settings_from(options)):
        columns = f"{check.profile:<9}  {check.kind:<8}  {check.level:<6}  "
        ids = ", ".join(check.requirements)
        lines.append(check.name if plain else f"{columns}{check.name}  [{ids}]")
    say(map(printable, lines))
