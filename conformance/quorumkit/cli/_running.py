"""What the commands that run the suite do around it: stop cleanly, gate, and publish."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import click
from msgspec.structs import replace

from quorumkit.cli._config import settings_file
from quorumkit.cli._console import progress, say, write_out
from quorumkit.cli._outputs import each_in_turn, prepare_reports, refuse_overwriting
from quorumkit.cli._setup import (
    NO_ADAPTER,
    Options,
    baseline_from,
    run_from,
    settings_from,
    transport_from,
    transports_in,
)
from quorumkit.cli._signals import Stoppable
from quorumkit.corpus import Corpus
from quorumkit.errors import BadUsage
from quorumkit.gating.baseline_file import Baseline
from quorumkit.reporting import formats, terminal
from quorumkit.reporting.grading import exit_status
from quorumkit.reporting.model import Report
from quorumkit.reporting.storage import require_writable
from quorumkit.reporting.values import as_unicode
from quorumkit.running import Run

_ALWAYS_UPDATED = (
    "The settings say `update-baseline = true`, so every run excuses its own failures and gates "
    "nothing. Remove that line, and give --update-baseline only when you mean to."
)


def run_and_report(options: Options) -> int:
    _prepare_outputs(options)
    if not transports_in(options):
        _require_leave_to_test_the_reference(options)
    baseline = baseline_from(options)
    with Stoppable() as stoppable:
        with run_from(options, baseline, or_the_reference=True) as run:
            report = execute(run, stoppable)
        if options["baseline"]:
            report = _gated(report, options, baseline, run.corpus)
        quiet, verbose = options["quiet"], options["verbose"]
        writes: list[Callable[[], object]] = [
            partial(publish, report, options["report"], quiet=quiet, verbose=verbose)
        ]
        if options["save_failures"]:
            from quorumkit.authoring.saving import save_failures

            writes.append(lambda: say(save_failures(report, run.judges, options["save_failures"])))
        each_in_turn(writes)
    return stoppable.exit_status or exit_status(report)


def run_tapped(options: Options, corpus: Corpus) -> int:
    """Runs a small selection, and shows the messages before the outcome."""
    from quorumkit.authoring.wiretap import Wiretap

    tap = Wiretap(transport_from(options))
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
    annotations: list[str] = []

    def summarise() -> None:
        if os.environ.get("GITHUB_ACTIONS"):
            from quorumkit.reporting import github

            annotations.extend(github.publish(report, os.environ))

    each_in_turn(
        [
            *(partial(formats.write_report, report, path) for path in paths),
            summarise,
            lambda: say(terminal.render(report, quiet=quiet, verbose=verbose)),
            lambda: write_out("".join(f"{line}\n" for line in annotations)),
        ]
    )


def _prepare_outputs(options: Options) -> None:
    baseline = options["baseline"]
    files = [path for path in (baseline, *options["fixtures"]) if path and not path.is_dir()]
    refuse_overwriting(options["report"], files)
    prepare_reports(options["report"])
    if options["update_baseline"]:
        if not baseline:
            raise BadUsage("--update-baseline needs --baseline FILE")
        require_writable(baseline)
    if options["save_failures"]:
        require_writable(options["save_failures"] / "failure.yaml")


def _require_leave_to_test_the_reference(options: Options) -> None:
    """A run of the reference is green whatever the user's code does, so it must be meant."""
    if options["need_adapter"]:
        raise BadUsage(NO_ADAPTER)
    for folder in () if options["no_config"] else Path.cwd().parents:
        if path := settings_file(folder):
            raise BadUsage(
                f"no adapter is named, and settings are read only from the working folder, not "
                f"from {path}.\nRun it in {folder}, or name an adapter. To test the kit's own "
                "reference engine, add --no-config."
            )


def _gated(report: Report, options: Options, old: Baseline | None, corpus: Corpus) -> Report:
    """The report under its baseline, which is first brought up to date if the user asks."""
    from quorumkit.gating.baseline import applied, newer_edition
    from quorumkit.gating.baseline_file import write_baseline
    from quorumkit.gating.recording import account, updated

    path, baseline = as_unicode(str(options["baseline"])), old or Baseline()
    notes = [] if options["edition"] else newer_edition(corpus, report)
    not_run = []
    if options["update_baseline"] and (report.interrupted or report.not_run):
        notes.append(f"{path} was not written, since the run is not whole.")
    elif options["update_baseline"]:
        new = updated(baseline, report)
        try:
            write_baseline(new, options["baseline"])
        except BadUsage as error:
            not_run.append(as_unicode(f"the update of the baseline: {error}"))
        else:
            first, *rest = account(baseline, new, report)
            notes += [f"Wrote the baseline {path}. {first}", *rest]
            notes += [_ALWAYS_UPDATED] if _is_from_the_settings("update_baseline") else []
            baseline = new
    report = replace(report, notes=report.notes + notes, not_run=report.not_run + not_run)
    return applied(baseline, report)


def _is_from_the_settings(option: str) -> bool:
    source = click.get_current_context().get_parameter_source(option)
    return source is click.core.ParameterSource.DEFAULT_MAP
