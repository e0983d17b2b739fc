"""`quorumkit schema`."""

import click

from quorumkit.cli._console import write_out


@click.command("schema")
@click.argument("kind", type=click.Choice(["fixture", "report"]))
def command(kind: str) -> None:
    """Print the JSON Schema of fixture files, or of reports."""
    import json

    from quorumkit.authoring.schemas import fixture_schema, report_schema
    from quorumkit.cli._setup import corpus_from

    schema = fixture_schema(corpus_from({}).suites) if kind == "fixture" else report_schema()
    write_out(json.dumps(schema, indent=1) + "\n")
