"""The ways to check a certificate. Each raises `NotCertified`."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from quorumkit.adapters import Transport
from quorumkit.certifying import envelope, statement
from quorumkit.certifying.statement import Certificate
from quorumkit.certifying.subjects import Subject
from quorumkit.corpus import Check, Corpus, is_shipped
from quorumkit.errors import BadUsage, FileProblem, NotCertified
from quorumkit.reporting import wording
from quorumkit.reporting.model import REFERENCE_NAME, Report
from quorumkit.reporting.storage import MAX_REPORT_BYTES
from quorumkit.running import Run, Settings
from quorumkit_reference.textfile import read_text


def read_certificate(path: Path, key: Path) -> Certificate:
    public = envelope.read_public_key(key)
    try:
        text = read_text(path, limit=MAX_REPORT_BYTES)
    except FileProblem as problem:
        raise NotCertified(str(problem)) from None
    return statement.decode(envelope.opened(text, public), path)


def check_subjects(certificate: Certificate, paths: Sequence[Path]) -> list[str]:
    """Says which certified subjects are not among these. A subject may have been renamed."""
    digests = [Subject.of(path).digest for path in paths]
    for path, digest in zip(paths, digests, strict=True):
        if not any(digest.items() <= each.digest.items() for each in certificate.subjects):
            kind = "folder" if path.is_dir() else "file"
            raise NotCertified(f"{path} is not the {kind} that was certified: its digest differs")
    return [
        f"The subject {subject.name} was not given, and so not checked."
        for subject in certificate.subjects
        if not any(digest.items() <= subject.digest.items() for digest in digests)
    ]


def repeat(
    certificate: Certificate, corpus: Corpus, transport: Transport, given: Settings
) -> list[str]:
    """At the certified depth and seed, with the certified overrides and then those given.

    It says how the repeated run differs from the certified one.
    """
    certified = certificate.report
    overrides = certified.run.overrides
    for profile in certified.claims.keys() - corpus.suites.keys():
        raise BadUsage(f"the run cannot be repeated without the profile {profile}; install it")
    settings = Settings(
        depth=certified.run.depth,
        seed=certified.run.seed,
        features=(*(each for each in overrides if "=" not in each), *given.features),
        choices=(*(each for each in overrides if "=" in each), *given.choices),
        jobs=given.jobs,
    )
    with Run(corpus, transport, settings) as run:
        planned = run.report()
        if planned.claims != certified.claims:
            raise NotCertified("the adapter makes other claims than those certified")
        if _identity(planned) != _identity(certified):
            tested, named = wording.subject(planned), wording.subject(certified)
            raise NotCertified(f"the adapter is for {tested}, and the certificate is for {named}")
        remarks = _differences_in_checks(certified, run.digests)
        report = run.execute()
    if report.interrupted:
        raise KeyboardInterrupt
    if report.verdict != "conforms":
        raise NotCertified(f"the repeated run has the verdict `{report.verdict}`")
    return remarks


def _identity(report: Report) -> tuple[str, str | None]:
    name, version = report.implementation.name, report.implementation.version
    # The reference is upgraded with the kit, so its certified version cannot be kept beside it.
    return name, None if (name, version) == (REFERENCE_NAME, report.run.kit_version) else version


def _differences_in_checks(certified: Report, digests: Mapping[Check, list[str]]) -> list[str]:
    """Within an edition the kit may have mended a wrong check. Anything else is another suite."""
    before = {
        n: check for n, check in certified.checks.items() if check.profile in certified.claims
    }
    changed = [
        check
        for check, now in digests.items()
        if check.name in before and before[check.name].digests not in ([], now)
    ]
    if before.keys() != {check.name for check in digests} or not all(
        is_shipped(check.profile) for check in changed
    ):
        raise BadUsage(
            "the run cannot be repeated with another corpus; install quorumkit "
            f"{certified.run.kit_version}, with the same profiles as the certifier"
        )
    remarks = [f"The check {check.name!r} has been mended since." for check in changed]
    if certified.run.edition is None:
        remarks.append("The invariants ran on other scenarios than quorumkit 0.1.0 drew.")
    return remarks


def describe(certificate: Certificate) -> Iterator[str]:
    subjects, report = certificate
    run, edition = report.run, wording.edition(report)
    lines = [
        ("implementation", wording.subject(report)),
        *(("subject", str(subject)) for subject in subjects),
        (
            "kit",
            f"quorumkit {run.kit_version}, edition {edition}, depth {run.depth}, seed {run.seed}",
        ),
        ("corpus", run.corpus_digest),
    ]
    for profile, claim in report.claims.items():
        terms = [*claim.features, *wording.choices(claim)]
        lines.append(("conforms to", f"{profile} ({', '.join(terms) or 'no features'})"))
    return (f"{label:<15} {text}".rstrip() for label, text in lines)
