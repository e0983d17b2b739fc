"""The commands for those who read or write checks."""

import shlex
import sys
from collections.abc import Mapping, Sequence
from io import TextIOWrapper
from pathlib import Path
from typing import TYPE_CHECKING

import click

from quorumkit._kit.cli.console import complain, say, write_out
from quorumkit._kit.cli.options import (
    Configured,
    Options,
    adapter_options,
    corpus_options,
    edition_option,
    is_adapter_on_command_line,
    pass_options,
    selection_options,
    spec_options,
)

if TYPE_CHECKING:
    from quorumkit._kit.corpus import Corpus
    from quorumkit._kit.suites import Suite


@click.command("list", cls=Configured)
@selection_options
@corpus_options
@edition_option
@click.option("--plain", is_flag=True, help="Print only the check strings.")
@pass_options
def list_checks(options: Options, plain: bool) -> None:
    """List the checks, one a line."""
    from quorumkit._kit.cli.running import corpus_from, settings_from
    from quorumkit._kit.plan import select
    from quorumkit._kit.report.display import printable

    lines = []
    for check in select(corpus_from(options), settings_from(options)):
        columns = f"{check.profile:<9}  {check.kind:<8}  {check.level:<6}  "
        ids = ", ".join(check.requirements)
        lines.append(check.name if plain else f"{columns}{check.name}  [{ids}]")
    say(map(printable, lines))


@click.command("explain", cls=Configured)
@click.argument("text")
@corpus_options
@edition_option
@adapter_options
@pass_options
def explain(options: Options, text: str) -> None:
    """Show a check or a requirement in full.

    If TEXT is only part of a check string, it lists the checks that match. With an adapter option,
    it also runs the check and shows the messages.
    """
    from quorumkit._kit.authoring.explanation import candidates, explanation
    from quorumkit._kit.cli.running import corpus_from
    from quorumkit._kit.report.display import printable

    corpus = corpus_from(options)
    name, *others = candidates(text, corpus)
    if others:
        found = [f"{len(others) + 1} candidates:", *(f"  {each}" for each in (name, *others))]
        say(map(printable, found))
        return
    say(explanation(name, corpus))
    if is_adapter_on_command_line(click.get_current_context()):
        from quorumkit._kit.cli.running import run_tapped

        is_check = name in corpus.checks
        options = (
            options._replace(check=[name]) if is_check else options._replace(requirement=[name])
        )
        raise click.exceptions.Exit(run_tapped(options, corpus))


@click.command("export", cls=Configured)
@selection_options
@corpus_options
@edition_option
@click.option("--feature", multiple=True, metavar="[PROFILE:]NAME", help="Assume this feature.")
@click.option("--choice", multiple=True, metavar="[PROFILE:]K=V", help="Assume this choice.")
@click.option(
    "--depth",
    type=click.Choice(["fixtures", "standard", "deep"]),
    help="How many scenarios to generate, beyond the fixtures.  "
    "[default: fixtures, unless --check names a generated check]",
)
@click.option(
    "--seed",
    type=click.IntRange(-(2**53), 2**53),
    default=0,
    metavar="N",
    help="The seed for generated scenarios.  [default: 0]",
)
@click.option(
    "--failures",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="REPORT",
    help="Export the failures of this JSON report instead, with its features and choices.",
)
@pass_options
def export(options: Options, failures: Path | None) -> None:
    """Print scenarios as `run` requests, one a line, with their expected results.

    Pipe them into an adapter to replay them, or save them as vectors for your own test runner.
    They assume the default choices and no feature, unless you give --choice or --feature, or name
    a check or requirement that needs one. Standard error says what was left out.
    """
    from quorumkit._kit.authoring.exporting import Export
    from quorumkit._kit.authoring.vectors import as_line
    from quorumkit._kit.cli.running import corpus_from, settings_from
    from quorumkit._kit.report.storage import read_report

    if failures:
        _refuse_beside_failures("feature", "choice", "depth", "seed", "edition")
    corpus = corpus_from(options)
    if not options.depth:
        named = filter(None, map(corpus.checks.get, options.check))
        is_generated = any(check.generator for check in named)
        options = options._replace(depth="standard" if is_generated else "fixtures")
    job = Export(corpus, settings_from(options))
    vectors = job.of_failures(read_report(failures), failures) if failures else job.of_checks()
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # The protocol's, whatever the locale says.
    for vector in vectors:
        say([as_line(vector)])
    for note in job.notes:
        complain(note)


def _refuse_beside_failures(*names: str) -> None:
    source_of = click.get_current_context().get_parameter_source
    for name in names:
        if source_of(name) is click.core.ParameterSource.COMMANDLINE:
            raise click.UsageError(f"--{name} does not go with --failures: the report settles it")


@click.command("lint", cls=Configured)
@click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path))
@spec_options
@click.option(
    "--changed",
    is_flag=True,
    help="For a commit hook: skip files that are not fixtures, and report a check string that "
    "another of the project's fixture files already uses.",
)
@pass_options
def lint_files(options: Options, paths: tuple[Path, ...], changed: bool) -> None:
    """Find the mistakes in fixture files, and exit 1 if there is any. Warnings alone exit 0.

    With no path and no --spec, it reads those that the project's settings name, or else the
    built-in ones.
    """
    from quorumkit._kit.authoring.hook import remarks_on_changed
    from quorumkit._kit.authoring.lint import remarks
    from quorumkit._kit.authoring.lint_folders import folder_notes, folder_remarks
    from quorumkit._kit.cli.running import loaded
    from quorumkit._kit.report.display import printable
    from quorumkit._kit.report.wording import counted

    def load(fixtures: Sequence[Path], specs: Sequence[Path]) -> "Corpus":
        given = options._replace(fixtures=fixtures, spec=specs, no_builtin=bool(fixtures or specs))
        return loaded(given, tolerant=True)

    context = click.get_current_context()
    named = tuple(map(Path, (context.default_map or {}).get("fixtures", ())))
    if changed:
        found = remarks_on_changed(paths, named, options.spec, load)
        say(printable(str(remark)) for remark in found)
        raise click.exceptions.Exit(int(not all(remark.is_warning for remark in found)))
    is_spec_typed = context.get_parameter_source("spec") is click.core.ParameterSource.COMMANDLINE
    corpus = load(paths if paths or is_spec_typed else named, options.spec)
    found = [*remarks(corpus), *folder_remarks(corpus)]
    lines = [*folder_notes(corpus), *map(str, found)]
    lines += "\n".join(corpus.broken.values()).splitlines()
    is_right = not corpus.broken and all(remark.is_warning for remark in found)
    if is_right:
        checks = counted(sum(each.kind == "fixture" for each in corpus.checks.values()), "check")
        warnings = f", and {counted(len(found), 'warning')}" if found else ""
        lines.append(f"No problem in {checks}{warnings}.")
    say(map(printable, lines))
    raise click.exceptions.Exit(int(not is_right))


_PATH = click.Path(path_type=Path)


@click.group("new")
def new() -> None:
    """Start a fixture, an adapter or a profile that runs as it is."""


@new.command(cls=Configured)
@click.argument("path", type=_PATH, required=False)
@click.option("--profile", "name", metavar="NAME", help="[default: that of --spec, or threshold]")
@spec_options
@pass_options
def fixture(options: Options, path: Path | None, name: str | None) -> None:
    """Write a fixture file, by default `fixture.yaml` here or in the folder of --spec."""
    from quorumkit._kit.authoring.scaffolds import fixture_files

    suite = _suite(name, options, may_be_empty=True) or _installed("threshold")
    path = path or (suite.profile.folder if suite.folder else Path()) / "fixture.yaml"
    if path.suffix not in (".yaml", ".yml"):
        path = path / "fixture.yaml" if path.is_dir() else path.with_name(f"{path.name}.yaml")
    if suite.folder:
        is_inside = path.resolve().is_relative_to(suite.profile.folder.resolve())
        lint = ["quorumkit", "lint", *_spec_words(suite)]
        _create(fixture_files(path, suite), lint if is_inside else [*lint, str(path)])
        return
    _create(
        fixture_files(path, suite),
        ["quorumkit", "lint", str(path)],
        ["quorumkit", "run", "--no-builtin", "--fixtures", str(path)],
    )


@new.command(cls=Configured)
@click.argument("path", type=_PATH, required=False)
@click.option("--profile", "name", metavar="NAME", help="Write a stub for this profile.")
@spec_options
@click.option(
    "--language",
    type=click.Choice(["python", "javascript", "go"]),
    help="[default: that of the extension of PATH, or else python]",
)
@pass_options
def adapter(options: Options, path: Path | None, name: str | None, language: str | None) -> None:
    """Write an adapter that needs nothing but its language, to be pointed at your own code.

    With --profile or --spec it is a stub, with a function to fill in for each operation. Without,
    it is a finished adapter that conforms to `threshold`.
    """
    from quorumkit._kit.authoring.adapters import AdapterFile

    file = AdapterFile.named(path, language)
    if (suite := _suite(name, options)) is None:
        _create({file.path: file.finished()}, file.command(is_stub=False))
        return
    _create(
        {file.path: file.stub(suite)},
        [*file.command(is_stub=True), *_spec_words(suite)],
        notes=[
            f"Fill in each function that is marked TODO, from {suite.spec.path}",
            "Until then, the verdict is `partial`.",
        ],
    )


@new.command()
@click.argument("name")
@click.argument("folder", type=_PATH, required=False)
@click.option("--plain", is_flag=True, help="Write a folder for --spec, with nothing to install.")
def profile(name: str, folder: Path | None, plain: bool) -> None:
    """Write a profile of your own, by default in the folder NAME.

    It is an installable package. With --plain it is a specification, fixtures and two adapters.
    """
    from quorumkit._kit.authoring.scaffolds import plain_profile_files, profile_files
    from quorumkit._kit.suites import Suites

    folder = folder or Path(name)
    if plain:
        adapter = shlex.join(["python3", str(folder / "adapter.py")])
        _create(
            plain_profile_files(name, folder, Suites()),
            ["quorumkit", "lint", "--spec", str(folder)],
            ["quorumkit", "run", "--spec", str(folder), "--exec", adapter],
        )
        return
    _create(
        profile_files(name, folder, Suites()),
        ["pip", "install", "-e", str(folder) if folder.is_absolute() else f"./{folder}"],
        ["quorumkit", "run", "--profile", name],
    )


def _suite(name: str | None, options: Options, *, may_be_empty: bool = False) -> "Suite | None":
    """The profile of that name, or else the only one of `--spec`, if there is any."""
    from quorumkit._kit.cli.running import loaded
    from quorumkit._kit.errors import BadFiles, BadUsage

    folders = {}
    if options.spec:
        corpus = loaded(options._replace(no_builtin=True), tolerant=True)
        folders = {suite.profile.name: suite for suite in corpus.folder_suites}
        # That a folder has no fixture is a problem of the folder itself.
        empty = [suite.profile.folder for suite in folders.values() if may_be_empty]
        if problems := [each for each in corpus.problems if each.path not in empty]:
            raise BadFiles(problems)
    if name is not None:
        return folders.get(name) or _installed(name)
    if len(folders) > 1:
        raise BadUsage(f"say with --profile which is meant: {' or '.join(folders)}")
    return next(iter(folders.values()), None)


def _spec_words(suite: "Suite") -> list[str]:
    """The options that load this profile again, apart from its reference."""
    if suite.folder is None:
        return []
    folder = str(suite.profile.folder)
    return ["--spec", folder, *(["--allow-python", folder] if suite.folder.code_digest else [])]


def _installed(profile: str) -> "Suite":
    from quorumkit._kit.errors import BadUsage, unknown
    from quorumkit._kit.suites import Suites

    suites = Suites()
    if profile not in suites:
        raise BadUsage(unknown("profile", profile, suites))
    return suites[profile]


def _create(
    files: Mapping[Path, str], *next_commands: list[str], notes: Sequence[str] = ()
) -> None:
    from quorumkit._kit.authoring.scaffolds import create
    from quorumkit._kit.report.display import printable

    create(files)
    lines = [*(f"Wrote {path}" for path in files), *notes, "Next:"]
    say(map(printable, [*lines, *(f"  {shlex.join(words)}" for words in next_commands)]))


@click.command("catches")
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--check", multiple=True, metavar="TEXT", help="Only this check of those files.")
@adapter_options
@spec_options
@pass_options
def catches(options: Options, paths: tuple[Path, ...]) -> None:
    """Show which deliberate bugs the fixtures in PATHS catch.

    It tries each faulty implementation that comes with the profile, and your adapter if you name
    one. A bug is marked as new when no other fixture catches it.
    """
    from dataclasses import replace

    from quorumkit._kit.authoring.catching import catch_lines, known_faults, users_adapter
    from quorumkit._kit.authoring.lint import lint
    from quorumkit._kit.cli.console import Stoppable
    from quorumkit._kit.cli.running import corpus_from, settings_from, transport_from
    from quorumkit._kit.errors import BadFiles, BadUsage

    corpus, check = corpus_from(options._replace(fixtures=paths)), options.check
    roots = [path.resolve() for path in paths]
    checks = [
        each
        for name, each in corpus.checks.items()
        if each.assertions
        and (not check or name in check)
        and any(map(each.assertions[0].scenario.path.resolve().is_relative_to, roots))
    ]
    found = [each.name for each in checks]
    for name in (name for name in check if name not in found):
        raise BadUsage(f"the selection matches no check: these files have no check {name!r}")
    if not checks:
        raise BadUsage("the selection matches no check")
    # A wrong fixture would seem to catch everything.
    if problems := lint(replace(corpus, checks={each.name: each for each in checks})):
        raise BadFiles(problems)
    suspects = [fault for suite in corpus.suites.values() for fault in known_faults(suite, checks)]
    if options.adapters:
        suspects.append(
            users_adapter(
                transport_from(options), settings_from(options._replace(check=())), checks
            )
        )
    with Stoppable():
        say(list(catch_lines(suspects, checks, corpus)))


@click.command("schema")
@click.argument("kind", type=click.Choice(["fixture", "report", "export"]))
@spec_options
@pass_options
def schema(options: Options, kind: str) -> None:
    """Print the JSON Schema of fixture files, of reports, or of a line of `export`."""
    import json

    from quorumkit._kit.authoring.schemas import export_schema, fixture_schema, report_schema
    from quorumkit._kit.cli.running import corpus_from

    if kind == "fixture":
        document = fixture_schema(corpus_from(options).suites)
    else:
        document = report_schema() if kind == "report" else export_schema()
    write_out(json.dumps(document, indent=1) + "\n")
