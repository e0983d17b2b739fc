"""`quorumkit new`."""

import shlex
from collections.abc import Mapping
from pathlib import Path

import click

from quorumkit.cli._console import say

_PATH = click.Path(path_type=Path)


@click.group("new")
def command() -> None:
    """Start a fixture, an adapter or a profile that runs as it is."""


@command.command()
@click.argument("path", type=_PATH, default="fixture.yaml")
@click.option("--profile", default="threshold", show_default=True, metavar="NAME")
def fixture(path: Path, profile: str) -> None:
    """Write a fixture file."""
    from quorumkit.authoring.scaffolds import fixture_files
    from quorumkit.corpus import Suites
    from quorumkit.errors import BadUsage, unknown

    suites = Suites()
    if profile not in suites:
        raise BadUsage(unknown("profile", profile, suites))
    if path.suffix not in (".yaml", ".yml"):
        path = path / "fixture.yaml" if path.is_dir() else path.with_name(f"{path.name}.yaml")
    _create(
        fixture_files(path, suites[profile]),
        ["quorumkit", "lint", str(path)],
        ["quorumkit", "run", "--no-builtin", "--fixtures", str(path)],
    )


@command.command()
@click.argument("path", type=_PATH, required=False)
@click.option(
    "--language",
    type=click.Choice(["python", "javascript"]),
    help="By default, what the ending of PATH says, or else Python.",
)
def adapter(path: Path | None, language: str | None) -> None:
    """Write a conforming `threshold` adapter, to be pointed at your own code."""
    from quorumkit.authoring.scaffolds import ADAPTERS, adapter_files

    is_script = path is not None and path.suffix in (".js", ".cjs", ".mjs")
    language = language or ("javascript" if is_script else "python")
    if path is None or not path.suffix:
        path = (path or Path()) / ADAPTERS[language].name
    option = ["--python", f"{path}:ThresholdAdapter"]
    if language == "javascript":
        option = ["--exec", shlex.join(["node", str(path)])]
    _create(adapter_files(path, language), ["quorumkit", "run", *option])


@command.command()
@click.argument("name")
@click.argument("folder", type=_PATH, required=False)
def profile(name: str, folder: Path | None) -> None:
    """Write an installable package with a profile of your own, by default in the folder NAME."""
    from quorumkit.authoring.scaffolds import profile_files
    from quorumkit.corpus import Suites

    folder = folder or Path(name)
    _create(
        profile_files(name, folder, Suites()),
        ["pip", "install", "-e", str(folder) if folder.is_absolute() else f"./{folder}"],
        ["quorumkit", "run", "--profile", name],
    )


def _create(files: Mapping[Path, str], *next_commands: list[str]) -> None:
    from quorumkit.authoring.scaffolds import create
    from quorumkit.reporting.values import printable

    create(files)
    lines = [*(f"Wrote {path}" for path in files), "Next:"]
    say(map(printable, [*lines, *(f"  {shlex.join(words)}" for words in next_commands)]))
