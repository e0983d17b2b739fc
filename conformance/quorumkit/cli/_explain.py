"""`quorumkit explain`."""

from typing import Any

import click

from quorumkit.cli import _options
from quorumkit.cli._console import say


@click.command("explain", cls=_options.Configured)
@click.argument("text")
@_options.corpus_options
@_options.edition_option
@_options.adapter_options
@click.pass_context
def command(ctx: click.Context, /, text: str, **options: Any) -> None:
    """Show a check or a requirement in full.

    Part of a check string lists the candidates. With an adapter option, it also runs the check and
    shows the messages.
    """
    from quorumkit.authoring.explanation import candidates, explanation
    from quorumkit.cli._setup import corpus_from
    from quorumkit.reporting.values import printable

    corpus = corpus_from(options)
    name, *others = candidates(text, corpus)
    if others:
        found = [f"{len(others) + 1} candidates:", *(f"  {each}" for each in (name, *others))]
        say(map(printable, found))
        return
    say(explanation(name, corpus))
    if _options.typed_a_transport(ctx):
        from quorumkit.cli._running import run_tapped

        selector = "check" if name in corpus.checks else "requirement"
        ctx.exit(run_tapped({**options, selector: [name]}, corpus))
