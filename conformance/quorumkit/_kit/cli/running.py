"""Turns the options into a run, and the run into its reports and an exit status."""

import dataclasses
import os
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from pathlib import Path
from pkgutil import resolve_name

import click
from msgspec.structs import replace

from quorumkit._kit.cli.config import find_settings
from quorumkit._kit.cli.console import Stoppable, complain, say, write_out
from quorumkit._kit.cli.options import ADAPTER_FLAGS, DEFAULT_TIMEOUT, Options
from quorumkit._kit.cli.outputs import each_in_turn, prepare_reports, refuse_overwriting
from quorumkit._kit.cli.progress import ProgressLine
from quorumkit._kit.collector import tuned_for_loading
from quorumkit._kit.corpus import Corpus, load_corpus, load_excerpt
from quorumkit._kit.editions import NEWEST
from quorumkit._kit.errors import BadUsage
from quorumkit._kit.gating.baseline_file import Baseline, read_baseline
from quorumkit._kit.gating.last_failed import Recalled, recall, remember
from quorumkit._kit.plan import Settings
from quorumkit._kit.report import storage, terminal, wording
from quorumkit._kit.report.display import as_unicode, printable
from quorumkit._kit.report.grading import exit_status
from quorumkit._kit.report.model import Report
from quorumkit._kit.report.storage import require_writable
from quorumkit._kit.run import Excuse, Run, unexcused
from quorumkit._kit.transports import Traits, Transport
from quorumkit._kit.transports.executable import Executable
from quorumkit._kit.transports.inprocess import reference_transport
from quorumkit._kit.transports.process import split_command
from quorumkit._kit.transports.secrets import shown_command
from quorumkit.profiles import COMMAND_OPTIONS

_NO_ADAPTER = (
    "no adapter is named, so there is nothing to test. "
    f"Give --{', --'.join(ADAPTER_FLAGS[:-1])} or --{ADAPTER_FLAGS[-1]}, here or in quorumkit.toml."
)


def baseline_from(options: Options) -> Baseline | None:
    """Reads the baseline. It is `None` if none is named, or if this run is to create it."""
    path = options.baseline
    if path is None or (options.update_baseline and not (path.exists() and path.stat().st_size)):
        return None
    return read_baseline(path)


def corpus_from(options: Options, baseline: Baseline | None = None) -> Corpus:
    if options.no_builtin and not options.fixtures:
        raise BadUsage("--no-builtin leaves no check; name your own with --fixtures")
    edition = options.edition or (baseline.edition if baseline else NEWEST)
    with _while_loading():
        corpus = load_corpus(options.fixtures, edition=edition, built_in=not options.no_builtin)
    for why in corpus.broken.values():
        complain(f"going on without a profile: {why}")
    return corpus


def _while_loading() -> AbstractContextManager[None]:
    """Tunes the garbage collector under `quorumkit`, but not under pytest, which owns its own."""
    return tuned_for_loading() if click.get_current_context(silent=True) else nullcontext()


def settings_from(options: Options) -> Settings:
    return Settings(
        depth=options.depth,
        seed=options.seed,
        profiles=tuple(options.profile),
        checks=tuple(options.check),
        requirements=tuple(options.requirement),
        matches=tuple(options.match),
        excludes=tuple(options.exclude),
        features=tuple(options.feature),
        choices=tuple(options.choice),
        fixtures=tuple(map(str, options.fixtures)),
        shard=options.shard,
        strict=options.strict,
        jobs=options.processes,
        fail_fast=options.fail_fast,
        timeout=None if options.timeout == DEFAULT_TIMEOUT else options.timeout,
    )


def transport_from(options: Options) -> Transport:
    """Raises `BadUsage` unless the options name exactly one adapter."""
    if not options.adapters:
        raise BadUsage(_NO_ADAPTER)
    if len(options.adapters) > 1:
        raise BadUsage(f"--{' and --'.join(options.adapters)} each name an adapter; give one")
    ((flag, target),) = options.adapters.items()
    if flag == "url":
        from quorumkit._kit.transports.http import HttpTransport

        return HttpTransport(target, options.header, options.timeout, options.jobs or 1)
    if options.header:
        complain("only --url sends headers, so those given are not used")
    if flag == "python":
        from quorumkit._kit.transports.python import host_command

        traits = Traits(name=flag, arguments=("--python", target))
        return Executable(host_command(target), traits, options.timeout)
    command = split_command(target)
    traits = Traits(name=flag, arguments=(f"--{flag}", shown_command(command)))
    if flag == "exec":
        return Executable(command, traits, options.timeout)
    make: Callable[..., Transport] = resolve_name(COMMAND_OPTIONS[flag].transport)
    return make(command, traits, timeout=options.timeout, jobs=options.processes)


def run_from(options: Options, baseline: Baseline | None = None) -> Run:
    transport = transport_from(options)
    with _starting_early(transport):
        return Run(corpus_from(options, baseline), transport, settings_from(options))


def _starting_early(transport: Transport | None) -> AbstractContextManager[None]:
    return transport.starting_early() if isinstance(transport, Executable) else nullcontext()


def _quickest_run(
    options: Options, baseline: Baseline | None, transport: Transport | None, recalled: Recalled
) -> Run:
    """The run, on an excerpt of the corpus where that will do. `None` is the reference."""
    settings = dataclasses.replace(settings_from(options), failed=tuple(recalled.checks))

    def run_on(corpus: Corpus) -> Run:
        return Run(corpus, transport or reference_transport(corpus), settings)

    with _starting_early(transport):
        if excerpt := _excerpt_for(options, [*options.check, *settings.failed]):
            run = run_on(excerpt)
            if options.check or run.plan.failed:
                return run
            run.session.close()  # No check that failed is claimed any more, so all are to run.
        return run_on(corpus_from(options, baseline))


def _excerpt_for(options: Options, names: Sequence[str]) -> Corpus | None:
    """An excerpt will do if only these checks can run, and nothing needs to know the others."""
    selects = options.profile or options.requirement or options.match or options.exclude
    lists_all = options.report or options.baseline or os.environ.get("GITHUB_ACTIONS")
    is_usual = options.edition in (None, NEWEST) and not options.no_builtin
    if not names or selects or options.shard or lists_all or not is_usual:
        return None
    with _while_loading():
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


_ALWAYS_UPDATED = (
    "The settings say `update-baseline = true`, so every run excuses its own failures and gates "
    "nothing. Remove that line, and give --update-baseline only when you mean to."
)


def run_and_report(options: Options) -> int:
    _prepare_outputs(options)
    if not options.adapters:
        _check_that_the_reference_is_meant(options)
    baseline = baseline_from(options)
    transport = transport_from(options) if options.adapters else None
    with Stoppable() as stoppable:
        recalled = recall(transport) if options.last_failed else Recalled({})
        options = _at_the_effort_of(recalled, options)
        with _quickest_run(options, baseline, transport, recalled) as run:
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


def run_tapped(options: Options, corpus: Corpus) -> int:
    """Runs a small selection, and shows the messages before the outcome."""
    from quorumkit._kit.authoring.wiretap import Wiretap

    tap = Wiretap(transport_from(options))
    with Stoppable() as stoppable, Run(corpus, tap, settings_from(options)) as run:
        report = execute(run, stoppable)
    say(["", *tap.lines, "", *terminal.render(report, summary=False)])
    return stoppable.exit_status or exit_status(report)


def execute(run: Run, stoppable: Stoppable, excuse: Excuse = unexcused) -> Report:
    with ProgressLine() as progress:
        report = run.execute(progress, excuse)
        stoppable.shield()
    return report


def publish(report: Report, paths: Sequence[Path], *, quiet: bool, verbose: bool = False) -> None:
    """Writes the report's files and then prints it, since a closed pager ends the printing."""
    annotations: list[str] = []

    def summarise() -> None:
        if os.environ.get("GITHUB_ACTIONS"):
            from quorumkit._kit.report import github

            annotations.extend(github.publish(report, os.environ))

    each_in_turn(
        [
            *(partial(storage.write_report, report, path) for path in paths),
            summarise,
            lambda: say(terminal.render(report, quiet=quiet, verbose=verbose)),
            lambda: write_out("".join(f"{line}\n" for line in annotations)),
        ]
    )


def _print_excerpt(report: Report, *, quiet: bool, verbose: bool) -> None:
    """The usual summary counts the checks that were left out, which an excerpt does not know."""
    verdict = "fails" if report.verdict == "fails" else "partial"
    ran = (check for check in report.checks.values() if check.status != "skip")
    run = report.run
    say(
        [
            *terminal.render(report, quiet=quiet, verbose=verbose, summary=False),
            *map(printable, wording.caveats(report)),
            f"Only some checks were selected: {wording.tally(ran) or 'none ran'}.",
            f"{printable(wording.subject(report))}: {terminal.painted(verdict)} "
            f"({wording.counted(report.totals.scenarios, 'scenario')}, "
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


def _prepare_outputs(options: Options) -> None:
    baseline = options.baseline
    files = [path for path in (baseline, *options.fixtures) if path and not path.is_dir()]
    refuse_overwriting(options.report, files)
    prepare_reports(options.report)
    if options.update_baseline:
        if not baseline:
            raise BadUsage("--update-baseline needs --baseline FILE")
        require_writable(baseline)
    if options.save_failures:
        require_writable(options.save_failures / "failure.yaml")


def _check_that_the_reference_is_meant(options: Options) -> None:
    """Refuses a run with no adapter where that looks like a slip, since it would pass."""
    if options.need_adapter:
        raise BadUsage(_NO_ADAPTER)
    for folder in () if options.no_config else Path.cwd().parents:
        if found := find_settings(folder):
            raise BadUsage(
                f"no adapter is named, and settings are read only from the working folder, not "
                f"from {found.path}.\nRun it in {folder}, or name an adapter. To test the kit's "
                "own reference engine, add --no-config."
            )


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
