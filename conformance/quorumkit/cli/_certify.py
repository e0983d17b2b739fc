"""`quorumkit certify`."""

from pathlib import Path
from typing import Any

import click

from quorumkit.cli import _options
from quorumkit.cli._console import say

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command("certify", cls=_options.Configured)
@_options.adapter_options
@_options.effort_options
@click.option("--subject", required=True, type=_FILE, help="The artefact that the adapter drives.")
@click.option("--key", required=True, type=_FILE, help="An Ed25519 private key in PEM.")
@click.option("--output", required=True, type=_FILE, help="Where the certificate goes.")
@_options.report_option
def command(subject: Path, key: Path, output: Path, **options: Any) -> None:
    """Run all that is claimed, and sign the report if it conforms.

    No filter, shard or baseline applies, even from the settings file.
    """
    from quorumkit.certifying import envelope, statement
    from quorumkit.cli._running import execute, publish
    from quorumkit.cli._setup import run_from
    from quorumkit.cli._signals import Stoppable
    from quorumkit.errors import BadUsage
    from quorumkit.reporting import formats
    from quorumkit.reporting.storage import write_whole
    from quorumkit.reporting.values import printable

    if options["depth"] == "fixtures":
        source = click.get_current_context().get_parameter_source("depth")
        if source is click.core.ParameterSource.COMMANDLINE:
            raise BadUsage("a certificate needs the depth `standard` or `deep`")
        options["depth"] = "standard"
    if output.resolve() in (subject.resolve(), key.resolve()):
        raise BadUsage("--output would overwrite the subject or the key")
    for path in options["report"]:
        formats.check_destination(path)
    signer = envelope.read_signer(key)
    tested = statement.Subject.of(subject)
    with Stoppable() as stoppable:
        with run_from(options) as run:
            report = execute(run, stoppable)
        publish(report, options["report"], quiet=True)
    if report.verdict != "conforms":
        say([f"No certificate was written: the verdict is `{report.verdict}`."])
        raise click.exceptions.Exit(stoppable.exit_status or 1)
    if statement.Subject.of(subject) != tested:
        raise BadUsage(f"{subject} changed during the run, so no certificate was written")
    payload = statement.encode(statement.Certificate(tested, report))
    write_whole(output, envelope.sealed(payload, signer))
    say([printable(f"Certified {subject} in {output}")])
