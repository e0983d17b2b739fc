"""`quorumkit schema`."""

import click


@click.command("schema")
@click.argument("kind", type=click.Choice(["fixture", "report"]))
def command(kind: str) -> None:
    """Print the JSON Schema of fixture files, or of reports."""
    import json

    from quorumkit.authoring.schemas import fixture_schema, report_schema
    from quorumkit.corpus import Suites

    schema = fixture_schema(Suites()) if kind == "fixture" else report_schema()
    click.echo(json.dumps(schema, indent=1))
