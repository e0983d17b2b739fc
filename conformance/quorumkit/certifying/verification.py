"""The ways to check a certificate. Each raises `NotCertified`."""

from collections.abc import Iterator
from pathlib import Path

from quorumkit.adapters import Transport
from quorumkit.certifying import envelope, statement
from quorumkit.certifying.statement import Certificate, Subject
from quorumkit.corpus import Corpus
from quorumkit.errors import BadUsage, FileProblem, NotCertified
from quorumkit.reporting import wording
from quorumkit.reporting.storage import MAX_REPORT_BYTES
from quorumkit.reporting.values import printable
from quorumkit.running import Run, Settings
from quorumkit_reference.textfile import read_text


def read_certificate(path: Path, key: Path) -> Certificate:
    public = envelope.read_public_key(key)
    try:
        text = read_text(path, limit=MAX_REPORT_BYTES)
    except FileProblem as problem:
        raise NotCertified(str(problem)) from None
    return statement.decode(envelope.opened(text, public), path)


def check_subject(certificate: Certificate, path: Path) -> None:
    if Subject.of(path).digest["sha256"] != certificate.subject.digest.get("sha256"):
        raise NotCertified(f"{path} is not the file that was certified: its digest differs")


def repeat(
    certificate: Certificate,
    corpus: Corpus,
    transport: Transport,
    features: tuple[str, ...],
    choices: tuple[str, ...],
) -> None:
    """At the certified depth and seed, with the certified overrides and then those given."""
    certified = certificate.report.run
    if corpus.digest != certified.corpus_digest:
        raise BadUsage(
            "the run cannot be repeated with another corpus; install quorumkit "
            f"{certified.kit_version}, with the same profiles as the certifier"
        )
    settings = Settings(
        depth=certified.depth,
        seed=certified.seed,
        features=(*(each for each in certified.overrides if "=" not in each), *features),
        choices=(*(each for each in certified.overrides if "=" in each), *choices),
    )
    with Run(corpus, transport, settings) as run:
        if run.report().claims != certificate.report.claims:
            raise NotCertified("the adapter makes other claims than those certified")
        report = run.execute()
    if report.interrupted:
        raise KeyboardInterrupt
    if report.verdict != "conforms":
        raise NotCertified(f"the repeated run has the verdict `{report.verdict}`")


def describe(certificate: Certificate) -> Iterator[str]:
    subject, report = certificate
    run = report.run
    lines = [
        ("implementation", wording.subject(report)),
        ("subject", f"{subject.name} sha256:{subject.digest.get('sha256')}"),
        ("kit", f"quorumkit {run.kit_version}, depth {run.depth}, seed {run.seed}"),
        ("corpus", run.corpus_digest),
    ]
    for profile, claim in report.claims.items():
        terms = [*claim.features, *wording.choices(claim)]
        lines.append(("conforms to", f"{profile} ({', '.join(terms) or 'no features'})"))
    return (printable(f"{label:<15} {text}".rstrip()) for label, text in lines)
