"""`quorumkit certify`."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from quorumkit.cli import _options
from quorumkit.cli._console import say

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command("certify", cls=_options.Configured)
@_options.adapter_options
@_options.edition_option
@_options.effort_options
@click.option(
    "--subject",
    "subjects",
    required=True,
    multiple=True,
    type=click.Path(path_type=Path),
    help="A file or folder that you vouch for. Repeat it to cover the source and the adapter.",
)
@click.option("--key", required=True, type=_FILE, help="An Ed25519 private key in PEM.")
@click.option("--output", required=True, type=_FILE, help="Where the certificate goes.")
@_options.report_option
def command(subjects: tuple[Path, ...], key: Path, output: Path, **options: Any) -> None:
    """Run all that is claimed, and sign the report if it conforms.

    No filter, shard or baseline applies, even from the settings file.
    """
    from quorumkit.certifying import envelope, statement
    from quorumkit.certifying.subjects import Subject
    from quorumkit.cli._outputs import each_in_turn, prepare_reports, refuse_overwriting
    from quorumkit.cli._running import execute, publish
    from quorumkit.cli._setup import run_from
    from quorumkit.cli._signals import Stoppable
    from quorumkit.errors import BadUsage
    from quorumkit.reporting.storage import require_writable, write_whole
    from quorumkit.reporting.values import printable

    if options["depth"] == "fixtures":
        source = click.get_current_context().get_parameter_source("depth")
        if source is click.core.ParameterSource.COMMANDLINE:
            raise BadUsage("a certificate needs the depth `standard` or `deep`")
        options["depth"] = "standard"
    refuse_overwriting([output, *options["report"]], [*subjects, key])
    refuse_overwriting(options["report"], [output])
    prepare_reports(options["report"])
    require_writable(output)
    signer = envelope.read_signer(key)
    tested = {path: Subject.of(path) for path in subjects}
    with Stoppable() as stoppable:
        with run_from(options) as run:
            report = execute(run, stoppable)
        changed = [str(path) for path in tested if not tested[path].is_at(path)]
        is_certified = report.verdict == "conforms" and not changed
        writes = [partial(publish, report, options["report"], quiet=True)]
        if is_certified:
            payload = statement.encode(statement.Certificate(list(tested.values()), report))
            writes.insert(0, partial(write_whole, output, envelope.sealed(payload, signer)))
        each_in_turn(writes)
    if is_certified:
        say([printable(f"Certified {', '.join(map(str, tested))} in {output}")])
        return
    earlier = f" {output} is from an earlier run." if output.exists() else ""
    if report.verdict == "conforms":
        raise BadUsage(
            f"{changed[0]} changed during the run, so no certificate was written.{earlier}"
        )
    say([printable(f"No certificate was written: the verdict is `{report.verdict}`.{earlier}")])
    raise click.exceptions.Exit(stoppable.exit_status or 1)
