"""The commands that run the suite: `run`, `probe`, `certify` and `verify`."""

from functools import partial
from pathlib import Path

import click

from quorumkit._kit.cli.console import complain, say
from quorumkit._kit.cli.options import (
    Configured,
    Options,
    adapter_options,
    edition_option,
    effort_options,
    jobs_option,
    pass_options,
    report_option,
    run_options,
    spec_options,
)
from quorumkit._kit.paths import FIXTURES

_FILE = click.Path(dir_okay=False, path_type=Path)
_EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command("run", cls=Configured)
@run_options
@pass_options
def run(options: Options) -> None:
    """Run the suite against an implementation.

    With no adapter, here or in the settings, it tests the kit's own reference engine and says so.
    """
    from quorumkit._kit.collector import tune_for_exit, tuned_for_loading

    is_rerun = options.check or options.last_failed  # It may read just one built-in file.
    to_read = [*(() if options.no_builtin or is_rerun else [FIXTURES]), *options.fixtures]
    with tuned_for_loading():
        if to_read and options.processes > 1:
            from quorumkit._kit.reading_ahead import reading_ahead

            click.get_current_context().with_resource(reading_ahead(to_read))
        from quorumkit._kit.cli.starting import check_before_running, starting_early, transport_from

    check_before_running(options)
    transport = transport_from(options) if options.adapters else None
    with starting_early(transport):
        with tuned_for_loading():
            from quorumkit._kit.cli.run_and_report import run_and_report

        status = run_and_report(options, transport)
    tune_for_exit()
    raise click.exceptions.Exit(status)


@click.command("probe", cls=Configured)
@adapter_options
@spec_options
@click.option(
    "--profile",
    multiple=True,
    metavar="NAME",
    help="Only this profile, even if `hello` lacks it.",
)
@click.option("--json", "as_json", is_flag=True, help="Print just the declaration.")
@pass_options
def probe(options: Options, as_json: bool) -> None:
    """Find the features that an adapter has, and the choices that it makes.

    It prints the declaration for `hello`, and the scenario that settles each choice. It exits 1 if
    the adapter answers nothing in some profile.
    """
    from quorumkit._kit.cli.console import Stoppable, write_out
    from quorumkit._kit.cli.running import corpus_from, transport_from
    from quorumkit._kit.probing import lines
    from quorumkit._kit.probing.probe import probe

    if options.feature or options.choice:
        complain("--feature and --choice are not used, since the answers alone decide")
    transport = transport_from(options)
    with Stoppable():
        found = probe(corpus_from(options), transport, options.profile)
    if as_json:
        write_out(f"{lines.declaration(found)}\n")
        for warning in lines.warnings(found):
            complain(warning)
    else:
        say(lines.probe_lines(found, transport.traits.secrets))
    if not found:
        complain("`hello` names no known profile, and the adapter passes the basics of none")
    if not found or any(each.basics.obstacle for each in found.values()):
        raise click.exceptions.Exit(1)


@click.command("certify", cls=Configured)
@adapter_options
@spec_options
@edition_option
@effort_options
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
@report_option
@pass_options
def certify(options: Options, subjects: tuple[Path, ...], key: Path, output: Path) -> None:
    """Run the whole suite, and sign the report if the implementation conforms.

    No filter, shard or baseline applies, even from the settings file. House rules run too, and the
    certificate lists their results, but it is issued even if they fail.
    """
    from quorumkit._kit.cli.console import Stoppable
    from quorumkit._kit.cli.outputs import each_in_turn, prepare_reports, refuse_overwriting
    from quorumkit._kit.cli.running import execute, publish, run_to_certify
    from quorumkit._kit.errors import BadUsage
    from quorumkit._kit.gating import certificates, signing
    from quorumkit._kit.report.display import printable
    from quorumkit._kit.report.storage import require_writable, write_whole

    if options.depth == "fixtures":
        source = click.get_current_context().get_parameter_source("depth")
        if source is click.core.ParameterSource.COMMANDLINE:
            raise BadUsage("a certificate needs the depth `standard` or `deep`")
        options = options._replace(depth="standard")
    refuse_overwriting([output, *options.report], [*subjects, key])
    refuse_overwriting(options.report, [output])
    prepare_reports(options.report)
    require_writable(output)
    signer = signing.read_signer(key)
    tested = {path: certificates.Subject.of(path) for path in subjects}
    with Stoppable() as stoppable:
        with run_to_certify(options) as started:
            report = execute(started, stoppable)
        changed = [str(path) for path in tested if not tested[path].is_at(path)]
        is_certified = report.verdict == "conforms" and not changed
        writes = [partial(publish, report, options.report, quiet=True)]
        if is_certified:
            payload = certificates.encode(
                certificates.Certificate.of(list(tested.values()), report)
            )
            writes.insert(0, partial(write_whole, output, signing.sealed(payload, signer)))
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


@click.command("verify")
@click.argument("certificate", type=_EXISTING_FILE)
@click.option(
    "--key", required=True, type=_EXISTING_FILE, help="The certifier's Ed25519 public key in PEM."
)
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
@adapter_options
@spec_options
@jobs_option("1")
@pass_options
def verify(
    options: Options,
    certificate: Path,
    key: Path,
    subjects: tuple[Path, ...],
    extract: tuple[Path, ...],
) -> None:
    """Check a certificate: exit 0 when it holds, and 1 when not.

    With an adapter option, the run is repeated against that adapter. The command that the
    certificate names is never run.
    """
    from quorumkit._kit.cli.console import Stoppable
    from quorumkit._kit.cli.outputs import each_in_turn, prepare_reports, refuse_overwriting
    from quorumkit._kit.cli.running import corpus_from, settings_from, transport_from
    from quorumkit._kit.gating import certificates
    from quorumkit._kit.report import storage, wording
    from quorumkit._kit.report.display import printable

    if (options.feature or options.choice) and not options.adapters:
        complain("no adapter is named, so the run is not repeated with --feature or --choice")
    refuse_overwriting(extract, [certificate, key, *subjects])
    prepare_reports(extract)
    held = certificates.read_certificate(certificate, key)
    checked, remarks = ["signature"], []
    if subjects:
        remarks += certificates.check_subjects(held, subjects)
        checked.append("subject" if len(subjects) == 1 else "subjects")
    if options.adapters:
        options = options._replace(edition=wording.edition(held.report), jobs=options.jobs or 1)
        corpus, transport = corpus_from(options), transport_from(options)
        with Stoppable():
            remarks += certificates.repeat(held, corpus, transport, settings_from(options))
        checked.append("a repeated run")
    elif options.spec:
        corpus = corpus_from(options._replace(edition=wording.edition(held.report)))
    if options.spec:
        remarks += certificates.check_specs(held, corpus)
        checked.append("the specification")
    each_in_turn(partial(storage.write_report, held.report, path) for path in extract)
    lines = [*certificates.describe(held), *remarks]
    say(map(printable, [*lines, f"The certificate holds. Checked: {', '.join(checked)}."]))
