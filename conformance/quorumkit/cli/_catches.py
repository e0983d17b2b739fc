"""`quorumkit catches`."""

from pathlib import Path
from typing import Any

import click

from quorumkit.cli import _options
from quorumkit.cli._console import say


@click.command("catches")
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--check", multiple=True, metavar="TEXT", help="Only this check of those files.")
@_options.adapter_options
def command(paths: tuple[Path, ...], check: tuple[str, ...], **options: Any) -> None:
    """Show which faulty adapters some fixtures catch, and which of them are new.

    It tries each fault that the profile ships, and the adapter that an option names. A fault is
    new when no other fixture catches it.
    """
    from dataclasses import replace

    from quorumkit.authoring.catching import catch_lines, known_faults, users_adapter
    from quorumkit.authoring.lint import lint
    from quorumkit.cli._setup import corpus_from, settings_from, transport_from, transports_in
    from quorumkit.cli._signals import Stoppable
    from quorumkit.errors import BadFiles, BadUsage

    corpus = corpus_from({"fixtures": paths})
    roots = [path.resolve() for path in paths]
    checks = [
        each
        for name, each in corpus.checks.items()
        if each.probes
        and (not check or name in check)
        and any(map(each.probes[0].scenario.path.resolve().is_relative_to, roots))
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
    if transports_in(options):
        suspects.append(users_adapter(transport_from(options), settings_from(options), checks))
    with Stoppable():
        say(list(catch_lines(suspects, checks, corpus)))
