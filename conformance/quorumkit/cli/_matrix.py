"""`quorumkit matrix`."""

from pathlib import Path

import click

from quorumkit.cli._console import say

_FILE = click.Path(path_type=Path)


@click.command("matrix")
@click.argument("sources", metavar="REPORT.json...", nargs=-1, required=True, type=_FILE)
@click.option(
    "--report",
    "--output",
    "-o",
    "reports",
    multiple=True,
    type=_FILE,
    metavar="FILE",
    help="Write the matrix: .html or .md.  [default: Markdown on standard output]",
)
def command(sources: tuple[Path, ...], reports: tuple[Path, ...]) -> None:
    """Compare implementations, requirement by requirement."""
    from quorumkit.reporting import formats
    from quorumkit.reporting.matrix import compare, matrix_to_markdown
    from quorumkit.reporting.storage import read_report

    for path in reports:
        formats.check_destination(path, formats.MATRIX_RENDERERS)
    matrix = compare([(source.name, read_report(source)) for source in sources])
    for path in reports:
        formats.write(matrix, path, formats.MATRIX_RENDERERS)
    if not reports:
        say(matrix_to_markdown(matrix).splitlines())
