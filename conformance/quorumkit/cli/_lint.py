"""`quorumkit lint`."""

from pathlib import Path

import click

from quorumkit.cli._console import say


@click.command("lint")
@click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path))
def command(paths: tuple[Path, ...]) -> None:
    """Find every problem in fixture files, and exit 1 if there is one.

    With no path, it reads the fixtures that the project's settings name, or else the built-in ones.
    """
    from quorumkit.authoring.lint import lint
    from quorumkit.cli._config import read_config
    from quorumkit.corpus import load_corpus
    from quorumkit.reporting.values import printable
    from quorumkit.reporting.wording import counted

    paths = paths or tuple(map(Path, read_config(Path()).get("fixtures", ())))
    corpus = load_corpus(paths, built_in=not paths, tolerant=True)
    problems = [*map(str, lint(corpus)), *"\n".join(corpus.broken.values()).splitlines()]
    checks = sum(check.kind == "fixture" for check in corpus.checks.values())
    say(map(printable, problems or [f"No problem in {counted(checks, 'check')}."]))
    raise click.exceptions.Exit(int(bool(problems)))
