"""`quorumkit verify`."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from quorumkit.cli import _options
from quorumkit.cli._console import complain, say

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command("verify")
@click.argument("certificate", type=_FILE)
@click.option("--key", required=True, type=_FILE, help="The certifier's Ed25519 public key in PEM.")
@click.option(
    "--subject",
    "subjects",
    multiple=True,
    type=click.Path(exists=True, path_type=Path),
    help="Check that this file or folder is one that was certified.",
)
@click.option(
    "--extract",
    multiple=True,
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Write the certified report, in any format of --report.",
)
@_options.adapter_options
@_options.jobs_option("1")
def command(
    certificate: Path,
    key: Path,
    subjects: tuple[Path, ...],
    extract: tuple[Path, ...],
    **options: Any,
) -> None:
    """Check a certificate: exit 0 when it holds, and 1 when not.

    With an adapter option, the run is repeated against that adapter. The command that the
    certificate names is never run.
    """
    from quorumkit.certifying import verification
    from quorumkit.cli._outputs import each_in_turn, prepare_reports, refuse_overwriting
    from quorumkit.cli._setup import corpus_from, settings_from, transport_from, transports_in
    from quorumkit.cli._signals import Stoppable
    from quorumkit.reporting import formats, wording
    from quorumkit.reporting.values import printable

    if (options["feature"] or options["choice"]) and not transports_in(options):
        complain("no adapter is named, so the run is not repeated with --feature or --choice")
    refuse_overwriting(extract, [certificate, key, *subjects])
    prepare_reports(extract)
    held = verification.read_certificate(certificate, key)
    checked, remarks = ["signature"], []
    if subjects:
        remarks += verification.check_subjects(held, subjects)
        checked.append("subject" if len(subjects) == 1 else "subjects")
    if transports_in(options):
        options |= {"edition": wording.edition(held.report), "jobs": options["jobs"] or 1}
        corpus, transport = corpus_from(options), transport_from(options)
        with Stoppable():
            remarks += verification.repeat(held, corpus, transport, settings_from(options))
        checked.append("a repeated run")
    each_in_turn(partial(formats.write_report, held.report, path) for path in extract)
    lines = [*verification.describe(held), *remarks]
    say(map(printable, [*lines, f"The certificate holds. Checked: {', '.join(checked)}."]))
