"""The command `run`: its baseline, its record of failures, its reports and its exit status."""

import dataclasses
import os
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from pathlib import Path

import click
from msgspec.structs import replace

from quorumkit._kit.cli.console import Stoppable, say
from quorumkit._kit.cli.options import Options
from quorumkit._kit.cli.outputs import each_in_turn
from quorumkit._kit.cli.running import (
    baseline_from,
    corpus_from,
    execute,
    publish,
    settings_from,
    while_loading,
)
from quorumkit._kit.corpus import Corpus, load_excerpt
from quorumkit._kit.editions import NEWEST
from quorumkit._kit.errors import BadUsage
from quorumkit._kit.gating.baseline_file import Baseline
from quorumkit._kit.gating.last_failed import Recalled, recall, remember
from quorumkit._kit.report import terminal, wording
from quorumkit._kit.report.display import as_unicode, printable
from quorumkit._kit.report.grading import exit_status
from quorumkit._kit.report.house import parts
from quorumkit._kit.report.model import Report
from quorumkit._kit.run import Excuse, Run, unexcused
from quorumkit._kit.run_generated import GeneratedJob
from quorumkit._kit.transports import Transport
from quorumkit._kit.transports.inprocess import reference_transport

_ALWAYS_UPDATED = (
    "The settings say `update-baseline = true`, so every run excuses its own failures and gates "
    "nothing. Remove that line, and give --update-baseline only when you mean to."
)


def run_and_report(options: Options, transport: Transport | None) -> int:
    """Runs the suite, against the kit's own reference engine if there is no transport."""
    baseline = baseline_from(options)
    with Stoppable() as stoppable:
        recalled = recall(transport) if options.last_failed else Recalled({})
        options = _at_the_effort_of(recalled, options)
        with (
            _early_workers(options, transport),
            _quickest_run(options, baseline, transport, recalled) as run,
        ):
            report = execute(run, stoppable, _excuse_for(run, options, baseline))
        if options.baseline:
            report = _under_baseline(report, options, options.baseline, baseline, run.corpus)
        report = _remembered(report, run, options, recalled)
        quiet, verbose = options.quiet, options.verbose
        writes: list[Callable[[], object]] = [
            partial(_print_excerpt, report, quiet=quiet, verbose=verbose)
            if run.corpus.is_excerpt
            else partial(publish, report, options.report, quiet=quiet, verbose=verbose)
        ]
        if folder := options.save_failures:
            from quorumkit._kit.authoring.saving import save_failures

            writes.append(lambda: say(save_failures(report, run.judges, folder)))
        each_in_turn(writes)
    return stoppable.exit_status or exit_status(report)


def _early_workers(options: Options, transport: Transport | None) -> AbstractContextManager[None]:
    """Starts the workers while the corpus loads, unless the run may well need none."""
    selects_few = options.check or options.match or options.last_failed
    may_have_none = options.no_builtin or (options.spec and not options.allow_python)
    generates = options.depth != "fixtures" and not may_have_none and not selects_few
    if not generates or options.processes == 1 or (transport and not transport.traits.parallel):
        return nullcontext()
    from quorumkit._kit.pool import workers_starting_early

    return workers_starting_early(GeneratedJob, options.processes)


def _quickest_run(
    options: Options, baseline: Baseline | None, transport: Transport | None, recalled: Recalled
) -> Run:
    """The run, on an excerpt of the corpus where that will do."""
    settings = dataclasses.replace(settings_from(options), failed=tuple(recalled.checks))

    def run_on(corpus: Corpus) -> Run:
        if transport is None:
            _require_references(corpus, options)
        return Run(corpus, transport or reference_transport(corpus), settings)

    if excerpt := _excerpt_for(options, [*options.check, *settings.failed]):
        run = run_on(excerpt)
        if options.check or run.plan.failed:
            return run
        run.session.close()  # No check that failed is claimed any more, so all are to run.
    return run_on(corpus_from(options, baseline))


def _require_references(corpus: Corpus, options: Options) -> None:
    """With no adapter the references are tested, and a profile from a folder may have none."""
    for suite in corpus.folder_suites:
        name = suite.profile.name
        if not suite.has_whole_reference and name in (options.profile or [name]):
            raise BadUsage(
                f"there is nothing to run: no adapter is named, and the profile {name} has no "
                "reference in Python to test instead. Give --exec, --python or --url."
            )


def _excerpt_for(options: Options, names: Sequence[str]) -> Corpus | None:
    """An excerpt will do if only these checks can run, and nothing needs to know the others."""
    selects = options.profile or options.requirement or options.match or options.exclude
    lists_all = options.report or options.baseline or os.environ.get("GITHUB_ACTIONS")
    names_a_spec = options.spec or options.reference or options.allow_python
    is_usual = options.edition in (None, NEWEST) and not (options.no_builtin or names_a_spec)
    if not names or selects or options.shard or lists_all or not is_usual:
        return None
    with while_loading():
        return load_excerpt(names, options.fixtures)


def _at_the_effort_of(recalled: Recalled, options: Options) -> Options:
    """The options with the depth and seed of the failures, unless the command line has others."""
    if effort := recalled.effort:
        source = click.get_current_context().get_parameter_source
        if source("depth") is not click.core.ParameterSource.COMMANDLINE:
            options = options._replace(depth=effort.depth)
        if source("seed") is not click.core.ParameterSource.COMMANDLINE:
            options = options._replace(seed=effort.seed)
    return options


def _excuse_for(run: Run, options: Options, baseline: Baseline | None) -> Excuse:
    """Applies the baseline to one check, so that --fail-fast goes on past a known failure."""
    if not (options.fail_fast and options.baseline):
        return unexcused
    from quorumkit._kit.gating.baseline import Excuser, as_if_recorded

    if options.update_baseline or baseline is None:
        return as_if_recorded
    return Excuser(baseline, run.report()).excused


def _print_excerpt(report: Report, *, quiet: bool, verbose: bool) -> None:
    """The usual summary counts the checks that were left out, which an excerpt does not know."""
    verdict = "fails" if report.verdict == "fails" else "partial"
    ran = (check for check in report.checks.values() if check.status != "skip")
    run = report.run
    own, *house = parts(report)
    scenarios = sum(part.totals.scenarios for part in (own, *house))
    say(
        [
            *terminal.render(report, quiet=quiet, verbose=verbose, summary=False),
            *(line for part in house for line in terminal.house_lines(part, own)),
            *map(printable, wording.caveats(own)),
            f"Only some checks were selected: {wording.tally(ran) or 'none ran'}.",
            *(terminal.wrapped(wording.why_verdict(own), indent=0) if verdict == "fails" else []),
            f"{printable(wording.subject(report))}: {terminal.painted(verdict)} "
            f"({wording.counted(scenarios, 'scenario')}, "
            f"edition {run.edition}, depth {run.depth}, seed {run.seed})",
        ]
    )


def _remembered(report: Report, run: Run, options: Options, recalled: Recalled) -> Report:
    """Records the failures. Only a run with --last-failed says anything about that."""
    notes = list(recalled.notes(report, run.plan.failed))
    try:
        remember(run, report, recalled)
    except BadUsage as error:
        notes.append(f"The failures of this run were not recorded: {error}")
    return replace(report, notes=notes + report.notes) if options.last_failed else report


def _under_baseline(
    report: Report, options: Options, file: Path, old: Baseline | None, corpus: Corpus
) -> Report:
    """The report under its baseline, which is first brought up to date if the user asks."""
    from quorumkit._kit.gating.baseline import applied, newer_edition
    from quorumkit._kit.gating.baseline_file import write_baseline
    from quorumkit._kit.gating.recording import account, updated

    path, baseline = as_unicode(str(file)), old or Baseline()
    notes = [] if options.edition else newer_edition(corpus, report)
    not_run = []
    if options.update_baseline and (report.interrupted or report.not_run):
        notes.append(f"{path} was not written, since the run is not whole.")
    elif options.update_baseline:
        new = updated(baseline, report)
        try:
            write_baseline(new, file)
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
