"""What the commands that run the suite do around it: stop cleanly, gate, and publish."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

import click

from quorumkit.cli._console import progress, say
from quorumkit.cli._setup import Options, run_from, settings_from, transport_from
from quorumkit.cli._signals import Stoppable
from quorumkit.corpus import Corpus
from quorumkit.errors import BadUsage
from quorumkit.reporting import formats, terminal
from quorumkit.reporting.grading import exit_status
from quorumkit.reporting.model import Report
from quorumkit.running import Run


def run_and_report(options: Options) -> int:
    for path in options["report"]:
        formats.check_destination(path)
    gate = _gate(options["baseline"], update=options["update_baseline"])
    with Stoppable() as stoppable:
        with run_from(options) as run:
            report = execute(run, stoppable)
        report = gate(report)
        publish(report, options["report"], quiet=options["quiet"], verbose=options["verbose"])
    if options["save_failures"]:
        from quorumkit.authoring.saving import save_failures

        say(save_failures(report, run.judges, options["save_failures"]))
    return stoppable.exit_status or exit_status(report)


def run_tapped(options: Options, corpus: Corpus) -> int:
    """Runs a small selection, and shows the messages before the outcome."""
    from quorumkit.authoring.wiretap import Wiretap

    tap = Wiretap(transport_from(options, corpus))
    with Stoppable() as stoppable, Run(corpus, tap, settings_from(options)) as run:
        report = execute(run, stoppable)
    say(["", *tap.lines, "", *terminal.render(report, summary=False)])
    return stoppable.exit_status or exit_status(report)


def execute(run: Run, stoppable: Stoppable) -> Report:
    with progress("checks") as update:
        report = run.execute(update)
        stoppable.shield()
    return report


def publish(report: Report, paths: Sequence[Path], *, quiet: bool, verbose: bool = False) -> None:
    """The files come first, since a pager that is closed ends the printing."""
    try:
        for path in paths:
            formats.write_report(report, path)
    finally:
        say(terminal.render(report, quiet=quiet, verbose=verbose))
    if os.environ.get("GITHUB_ACTIONS"):
        from quorumkit.reporting import github

        for annotation in github.publish(report, os.environ):
            click.echo(annotation.encode(errors="backslashreplace"))


def _gate(path: Path | None, *, update: bool) -> Callable[[Report], Report]:
    """Reads the baseline now, so that a bad one is found before a long run."""
    if path is None:
        if update:
            raise BadUsage("--update-baseline needs --baseline FILE")
        return lambda report: report
    from quorumkit.gating.baseline import applied, updated
    from quorumkit.gating.baseline_file import Baseline, read_baseline, write_baseline

    is_new = update and not (path.exists() and path.stat().st_size)
    old = Baseline() if is_new else read_baseline(path)

    def gate(report: Report) -> Report:
        if not update or report.interrupted:
            return applied(old, report)
        new = updated(old, report)
        write_baseline(new, path)
        return applied(new, report)

    return gate
