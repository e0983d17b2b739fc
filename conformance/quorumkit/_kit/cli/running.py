"""Turns the options into a run, and the run into its reports, for each command that has one."""

import os
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from pathlib import Path

import click

from quorumkit._kit.cli.console import Stoppable, complain, say, write_out
from quorumkit._kit.cli.options import DEFAULT_TIMEOUT, Options, project_settings
from quorumkit._kit.cli.outputs import each_in_turn
from quorumkit._kit.cli.progress import ProgressLine
from quorumkit._kit.cli.starting import starting_early
from quorumkit._kit.cli.starting import transport_from as transport_from
from quorumkit._kit.collector import tuned_for_loading
from quorumkit._kit.corpus import Corpus, has_house_rules, load_corpus
from quorumkit._kit.editions import NEWEST
from quorumkit._kit.errors import AdapterDidNotStart, BadUsage
from quorumkit._kit.gating.baseline_file import Baseline, read_baseline
from quorumkit._kit.plan import Settings
from quorumkit._kit.report import storage, terminal
from quorumkit._kit.report.grading import exit_status
from quorumkit._kit.report.model import Report
from quorumkit._kit.run import Excuse, Run, unexcused
from quorumkit._kit.spec_code import SpecCode
from quorumkit._kit.spec_folder import PYTHON_FILE


def baseline_from(options: Options) -> Baseline | None:
    """Reads the baseline. It is `None` if none is named, or if this run is to create it."""
    path = options.baseline
    if path is None or (options.update_baseline and not (path.exists() and path.stat().st_size)):
        return None
    return read_baseline(path)


def corpus_from(options: Options, baseline: Baseline | None = None) -> Corpus:
    if options.no_builtin and not (options.fixtures or options.spec):
        raise BadUsage("--no-builtin leaves no check; name your own with --fixtures or --spec")
    edition = options.edition or (baseline.edition if baseline else NEWEST)
    corpus = loaded(options, edition)
    for why in corpus.broken.values():
        complain(f"going on without a profile: {why}")
    return corpus


def loaded(options: Options, edition: int = NEWEST, *, tolerant: bool = False) -> Corpus:
    """The corpus, with the code that the options name. It says what they leave unused or unrun."""
    code = SpecCode(settings_from(options))
    with while_loading():
        corpus = load_corpus(
            options.fixtures,
            specs=options.spec,
            complete=code.completed,
            edition=edition,
            built_in=not options.no_builtin,
            tolerant=tolerant,
        )
    suites = corpus.folder_suites
    if suites and not corpus.problems:
        code.require_references_used([suite.profile.name for suite in suites])
    elif options.reference and not corpus.problems:
        complain("--reference is not used, since no --spec names a profile of its own")
    with_code = {s.profile.folder.resolve() for s in suites if s.folder and s.folder.code_digest}
    for folder in () if corpus.problems else options.allow_python:
        if folder.resolve() not in with_code:
            complain(f"--allow-python {folder} is not used: it is no --spec with a {PYTHON_FILE}")
    for suite in suites:
        if suite.folder and suite.folder.unread:
            complain(f"going on without {suite.folder.unread_checks}")
    return corpus


def while_loading() -> AbstractContextManager[None]:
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
        specs=tuple(map(str, options.spec)),
        references=tuple(options.reference),
        allowed=tuple(map(str, options.allow_python)),
        shard=options.shard,
        strict=options.strict,
        jobs=options.processes,
        fail_fast=options.fail_fast,
        timeout=None if options.timeout == DEFAULT_TIMEOUT else options.timeout,
    )


def run_from(options: Options, baseline: Baseline | None = None) -> Run:
    transport = transport_from(options)
    with starting_early(transport):
        return Run(corpus_from(options, baseline), transport, settings_from(options))


def run_to_certify(options: Options) -> Run:
    """Of the user's fixtures, it has just those of house rules."""
    named = map(Path, () if options.no_config else project_settings().get("fixtures", ()))
    options = options._replace(fixtures=[p for p in named if has_house_rules(p, options.spec)])
    transport = transport_from(options)
    with starting_early(transport):
        return Run(corpus_from(options).without_own_fixtures(), transport, settings_from(options))


def run_tapped(options: Options, corpus: Corpus) -> int:
    """Runs a small selection, and shows the messages before the outcome."""
    from quorumkit._kit.authoring.wiretap import Wiretap

    tap = Wiretap(transport_from(options))
    try:
        with Stoppable() as stoppable, Run(corpus, tap, settings_from(options)) as run:
            report = execute(run, stoppable)
    except AdapterDidNotStart:
        say(["", *tap.lines()])
        raise
    failures = [failure for check in report.checks.values() for failure in check.failures]
    say(["", *tap.lines(failures), "", *terminal.render(report, summary=False)])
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
