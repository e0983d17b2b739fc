"""`quorumkit render`."""

from functools import partial
from pathlib import Path

import click

from quorumkit.cli._console import say

_FILE = click.Path(path_type=Path)


@click.command("render")
@click.argument("source", metavar="REPORT.json", type=_FILE)
@click.argument("files", metavar="[FILE]...", nargs=-1, type=_FILE)
@click.option(
    "--report",
    "--output",
    "-o",
    "reports",
    multiple=True,
    type=_FILE,
    metavar="FILE",
    help="Write a report: .json, .html, .md, .xml (JUnit) or .svg (a badge).",
)
@click.option(
    "--traceability",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Write a traceability document for each profile.",
)
def command(
    source: Path, files: tuple[Path, ...], reports: tuple[Path, ...], folder: Path | None
) -> None:
    """Turn a stored JSON report into other formats.

    With nothing to write, it prints the report as the run did. It exits 0 whatever the verdict.
    """
    from quorumkit.cli._outputs import each_in_turn, prepare_reports
    from quorumkit.errors import BadUsage
    from quorumkit.reporting import formats, terminal
    from quorumkit.reporting.storage import read_report
    from quorumkit.reporting.traceability import write_traceability

    for path in files:
        # `quorumkit render *.json` must not write the first report over the others.
        if path.suffix.lower() == ".json" and path.exists():
            raise BadUsage(f"{path}: render reads one report; to replace this file, use --report")
    prepare_reports((*files, *reports), [source])
    report = read_report(source)
    writes = [partial(formats.write_report, report, path) for path in (*files, *reports)]
    each_in_turn([*writes, partial(write_traceability, report, folder)] if folder else writes)
    if not (files or reports or folder):
        say(terminal.render(report))
