"""The commands that read stored reports: `render`, `merge`, `diff` and `matrix`."""

from functools import partial
from pathlib import Path

import click

from quorumkit._kit.cli.console import say
from quorumkit._kit.cli.options import (
    report_option,
)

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
def render(
    source: Path, files: tuple[Path, ...], reports: tuple[Path, ...], folder: Path | None
) -> None:
    """Turn a stored JSON report into other formats.

    With nothing to write, it prints the report as the run did. It exits 0 whatever the verdict.
    """
    from quorumkit._kit.cli.outputs import each_in_turn, prepare_reports
    from quorumkit._kit.errors import BadUsage
    from quorumkit._kit.report import storage, terminal
    from quorumkit._kit.report.storage import read_report
    from quorumkit._kit.report.traceability import write_traceability

    for path in files:
        # `quorumkit render *.json` must not write the first report over the others.
        if path.suffix.lower() == ".json" and path.exists():
            raise BadUsage(f"{path}: render reads one report; to replace this file, use --report")
    prepare_reports((*files, *reports), [source])
    report = read_report(source)
    writes = [partial(storage.write_report, report, path) for path in (*files, *reports)]
    each_in_turn([*writes, partial(write_traceability, report, folder)] if folder else writes)
    if not (files or reports or folder):
        say(terminal.render(report))


@click.command("merge")
@click.argument("shards", nargs=-1, required=True, type=click.Path(path_type=Path))
@report_option
def merge(shards: tuple[Path, ...], report: tuple[Path, ...]) -> None:
    """Join the JSON reports of a run's shards.

    It exits as the whole run would have.
    """
    from quorumkit._kit.cli.outputs import prepare_reports
    from quorumkit._kit.cli.running import publish
    from quorumkit._kit.gating.shards import merged
    from quorumkit._kit.report.grading import exit_status
    from quorumkit._kit.report.storage import read_report

    prepare_reports(report, shards)
    whole = merged([(path, read_report(path)) for path in shards])
    publish(whole, report, quiet=True)
    raise click.exceptions.Exit(exit_status(whole) or int(whole.interrupted))


@click.command("diff")
@click.argument("old", type=click.Path(path_type=Path))
@click.argument("new", type=click.Path(path_type=Path))
def diff(old: Path, new: Path) -> None:
    """Show what broke, was fixed or is new between two JSON reports.

    It exits 1 when a check broke.
    """
    from quorumkit._kit.gating.changes import change_lines, changes
    from quorumkit._kit.report.storage import read_report

    before, after = read_report(old), read_report(new)
    say(change_lines(before, after))
    raise click.exceptions.Exit(int("Broke" in changes(before, after)))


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
def matrix(sources: tuple[Path, ...], reports: tuple[Path, ...]) -> None:
    """Compare implementations, requirement by requirement."""
    from quorumkit._kit.report import storage
    from quorumkit._kit.report.matrix import compare, matrix_to_markdown
    from quorumkit._kit.report.storage import read_report

    for path in reports:
        storage.check_destination(path, storage.MATRIX_RENDERERS)
    table = compare([(source.name, read_report(source)) for source in sources])
    for path in reports:
        storage.write(table, path, storage.MATRIX_RENDERERS)
    if not reports:
        say(matrix_to_markdown(table).splitlines())
