"""`quorumkit verify`."""

from pathlib import Path
from typing import Any

import click

from quorumkit.cli import _options
from quorumkit.cli._console import say

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command("verify")
@click.argument("certificate", type=_FILE)
@click.option("--key", required=True, type=_FILE, help="The certifier's Ed25519 public key in PEM.")
@click.option("--subject", type=_FILE, help="Check that this is the file that was certified.")
@click.option(
    "--extract",
    multiple=True,
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Write the certified report, in any format of --report.",
)
@_options.adapter_options
def command(
    certificate: Path, key: Path, subject: Path | None, extract: tuple[Path, ...], **options: Any
) -> None:
    """Check a certificate: exit 0 when it holds, and 1 when not.

    With an adapter option, the run is repeated against that adapter. The command that the
    certificate names is never run.
    """
    from quorumkit.certifying import verification
    from quorumkit.cli._setup import corpus_from, transport_from, transports_in
    from quorumkit.cli._signals import Stoppable
    from quorumkit.reporting import formats

    held = verification.read_certificate(certificate, key)
    checked = ["signature"]
    if subject:
        verification.check_subject(held, subject)
        checked.append("subject")
    if transports_in(options):
        corpus = corpus_from(options)
        with Stoppable():
            transport = transport_from(options, corpus)
            verification.repeat(held, corpus, transport, options["feature"], options["choice"])
        checked.append("a repeated run")
    for path in extract:
        formats.write_report(held.report, path)
    say([*verification.describe(held), f"The certificate holds. Checked: {', '.join(checked)}."])
