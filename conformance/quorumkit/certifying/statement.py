"""The in-toto statement inside a certificate, format 1."""

import hashlib
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import msgspec

from quorumkit.certifying.subjects import Subject
from quorumkit.errors import FileProblem, NotCertified
from quorumkit.reporting.model import Claims, Report
from quorumkit.reporting.storage import report_from, to_json

STATEMENT_TYPE = "https://in-toto.io/Statement/v1"
PREDICATE_TYPE = "urn:quorumkit:conformance"
FORMAT = 1


class _Predicate(msgspec.Struct, frozen=True, kw_only=True):
    """What a policy engine would ask stands beside the report, which has it too."""

    format: int
    verdict: str
    claims: dict[str, Claims]
    corpus_digest: str
    report_digest: str
    """Of the file that `--report FILE.json` writes."""
    report: Any


class _Statement(msgspec.Struct, frozen=True, kw_only=True):
    type: str = msgspec.field(name="_type")
    subject: Annotated[list[Subject], msgspec.Meta(min_length=1)]
    predicate_type: str = msgspec.field(name="predicateType")
    predicate: Any


class Certificate(NamedTuple):
    subjects: list[Subject]
    report: Report


def encode(certificate: Certificate) -> bytes:
    subjects, report = certificate
    predicate = _Predicate(
        format=FORMAT,
        verdict=report.verdict,
        claims=report.claims,
        corpus_digest=report.run.corpus_digest,
        report_digest=f"sha256:{hashlib.sha256(to_json(report).encode()).hexdigest()}",
        report=report,
    )
    return msgspec.json.encode(
        _Statement(
            type=STATEMENT_TYPE,
            subject=subjects,
            predicate_type=PREDICATE_TYPE,
            predicate=predicate,
        )
    )


def decode(payload: bytes, path: Path) -> Certificate:
    """Raises `NotCertified`."""
    try:
        statement = msgspec.json.decode(payload, type=_Statement)
        if (statement.type, statement.predicate_type) != (STATEMENT_TYPE, PREDICATE_TYPE):
            raise NotCertified("it is a statement about something else than conformance")
        if isinstance(statement.predicate, dict) and statement.predicate.get("format") != FORMAT:
            raise NotCertified(f"its format is not {FORMAT}; upgrade quorumkit")
        predicate = msgspec.convert(statement.predicate, _Predicate)
        report = report_from(predicate.report, path)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError, FileProblem) as error:
        raise NotCertified(f"its statement cannot be read: {error}") from None
    stated = (predicate.verdict, predicate.claims, predicate.corpus_digest)
    if stated != (report.verdict, report.claims, report.run.corpus_digest):
        raise NotCertified("its statement disagrees with the report in it")
    if report.verdict != "conforms":
        raise NotCertified(f"its verdict is `{report.verdict}`")
    return Certificate(statement.subject, report)
