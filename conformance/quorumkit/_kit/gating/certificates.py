"""Certificates: the files that one is about, its in-toto statement, and the ways to verify it."""

import hashlib
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import msgspec

from _quorumkit_common.errors import FileProblem
from _quorumkit_common.textfile import read_text
from quorumkit._kit.checks import Check
from quorumkit._kit.corpus import Corpus
from quorumkit._kit.digests import digests_of
from quorumkit._kit.errors import BadUsage, NotCertified
from quorumkit._kit.gating import signing
from quorumkit._kit.gating.last_failed import CACHE
from quorumkit._kit.house import HouseRules
from quorumkit._kit.plan import Settings
from quorumkit._kit.report import wording
from quorumkit._kit.report.display import as_unicode
from quorumkit._kit.report.grading import checks_of_profile, only_fixtures
from quorumkit._kit.report.house import built_in_part
from quorumkit._kit.report.model import REFERENCE_NAME, CheckReport, Claims, Report, Status, Verdict
from quorumkit._kit.report.storage import MAX_REPORT_BYTES, report_from, to_json
from quorumkit._kit.run import Run
from quorumkit._kit.suites import is_shipped
from quorumkit._kit.transports import Transport

_LEFT_OUT = (".git", "__pycache__", CACHE.name)
"""These change without a change to the source, and the caches do so during a run."""


class Subject(msgspec.Struct, frozen=True):
    name: str
    digest: dict[str, str]

    @classmethod
    def of(cls, path: Path) -> "Subject":
        """A file has a `sha256` digest, and a folder in-toto's `dirHash`. Raises `FileProblem`."""
        try:
            digest = {"dirHash": _dir_hash(path)} if path.is_dir() else {"sha256": _sha256(path)}
        except OSError as error:
            unreadable = Path(error.filename or path)
            raise FileProblem(unreadable, None, f"cannot be read: {error.strerror}") from None
        return cls(as_unicode(path.name or path.resolve().name), digest)

    def is_at(self, path: Path) -> bool:
        try:
            return Subject.of(path) == self
        except FileProblem:
            return False

    def __str__(self) -> str:
        return " ".join([self.name, *(f"{kind}:{value}" for kind, value in self.digest.items())])


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _dir_hash(folder: Path) -> str:
    """The SHA-256 of what `sha256sum` prints for every file, sorted by path."""
    files = sorted(
        (os.fsencode(path.relative_to(folder)), digest) for path, digest in _files(folder, folder)
    )
    if not files:
        raise FileProblem(folder, None, "the folder has no file")
    listing = b"".join(b"%s  %s\n" % (digest.encode(), name) for name, digest in files)
    return hashlib.sha256(listing).hexdigest()


def _files(folder: Path, root: Path) -> Iterator[tuple[Path, str]]:
    for path in folder.iterdir():
        if path.name in _LEFT_OUT:
            continue
        if "\n" in path.name:
            raise FileProblem(path, None, "a name with a line break cannot be certified")
        if path.is_symlink():
            yield path, _link_digest(path, root)
        elif path.is_dir():
            yield from _files(path, root)
        elif path.is_file():
            yield path, _sha256(path)


def _link_digest(link: Path, root: Path) -> str:
    """A digest of where a link points. The target must be in the folder, so that it is covered."""
    target, inside = Path(os.path.realpath(link)), root.resolve()
    if not target.is_relative_to(inside) or set(_LEFT_OUT) & set(target.relative_to(inside).parts):
        cause = "is a link out of the subject; certify a folder that holds both ends, or a copy"
        raise FileProblem(link, None, cause)
    return hashlib.sha256(b"link to " + os.fsencode(target.relative_to(inside))).hexdigest()


_STATEMENT_TYPE = "https://in-toto.io/Statement/v1"
_PREDICATE_TYPE = "urn:quorumkit:conformance"
FORMAT = 1


class HouseStanding(msgspec.Struct, frozen=True):
    """How the certifier's house rules fared. A certificate holds whatever this says."""

    verdict: Verdict
    digest: str
    requirements: dict[str, Status]


class _Predicate(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The report, and a copy of the facts in it that a policy engine would ask for."""

    format: int
    verdict: str
    claims: dict[str, Claims]
    corpus_digest: str
    report_digest: str
    """Of the file that `--report FILE.json` writes, but for any house rules in it."""
    report: Any
    house_rules: HouseStanding | None = None


class _Statement(msgspec.Struct, frozen=True, kw_only=True):
    type: str = msgspec.field(name="_type")
    subject: Annotated[list[Subject], msgspec.Meta(min_length=1)]
    predicate_type: str = msgspec.field(name="predicateType")
    predicate: Any


class Certificate(NamedTuple):
    subjects: list[Subject]
    report: Report
    house: HouseStanding | None = None

    @classmethod
    def of(cls, subjects: list[Subject], report: Report) -> "Certificate":
        """It attests the built-in part of the report, and only mentions the house rules."""
        rules = {id: each.status for id, each in report.requirements.items() if each.house}
        house = (
            HouseStanding(report.house.verdict, report.house.digest, rules)
            if report.house
            else None
        )
        return cls(subjects, built_in_part(report), house)


def encode(certificate: Certificate) -> bytes:
    subjects, report, house = certificate
    predicate = _Predicate(
        format=FORMAT,
        verdict=report.verdict,
        claims=report.claims,
        corpus_digest=report.run.corpus_digest,
        report_digest=f"sha256:{hashlib.sha256(to_json(report).encode()).hexdigest()}",
        report=report,
        house_rules=house,
    )
    return msgspec.json.encode(
        _Statement(
            type=_STATEMENT_TYPE,
            subject=subjects,
            predicate_type=_PREDICATE_TYPE,
            predicate=predicate,
        )
    )


def decode(payload: bytes, path: Path) -> Certificate:
    """Reads a signed statement. Raises `NotCertified`."""
    try:
        statement = msgspec.json.decode(payload, type=_Statement)
        if (statement.type, statement.predicate_type) != (_STATEMENT_TYPE, _PREDICATE_TYPE):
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
    return Certificate(statement.subject, report, predicate.house_rules)


def read_certificate(path: Path, key: Path) -> Certificate:
    public = signing.read_public_key(key)
    try:
        text = read_text(path, limit=MAX_REPORT_BYTES)
    except FileProblem as problem:
        raise NotCertified(str(problem)) from None
    return decode(signing.opened(text, public), path)


def check_subjects(certificate: Certificate, paths: Sequence[Path]) -> list[str]:
    """Checks that these paths were certified, under any name, and says which others were."""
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


def check_specs(certificate: Certificate, corpus: Corpus) -> list[str]:
    """Checks that the folders of `--spec` hold the certified checks, and says what else differs."""
    report, remarks = certificate.report, []
    for suite in corpus.folder_suites:
        name, folder = suite.profile.name, suite.profile.folder
        if name not in report.claims:
            remarks.append(f"The certificate says nothing about the profile {name}, in {folder}.")
            continue
        if suite.folder and suite.folder.unread:
            raise BadUsage(f"it cannot be verified without {suite.folder.unread_checks}")
        now = {check.name: check for check in corpus.checks_of(name)}
        before = checks_of_profile(report, name)
        for check in sorted(now.keys() | before.keys()):
            old, new = before.get(check), now.get(check)
            if not (old and new and _is_same(old, new, corpus)):
                raise NotCertified(f"{folder} has other checks than those certified: {check!r}")
        if suite.spec.markdown != report.specifications.get(name):
            remarks.append(f"{suite.spec.path} is not worded as the certified specification was.")
    if corpus.folder_suites and not any(
        each.profile.name in report.claims for each in corpus.folder_suites
    ):
        raise NotCertified(
            f"it is about no profile of --spec, but about {', '.join(report.claims)}"
        )
    return remarks


def _is_same(old: CheckReport, new: Check, corpus: Corpus) -> bool:
    """A check that was not claimed has no digests in the report."""
    digests = digests_of(new, corpus.suites[new.profile], corpus.edition)
    terms = (old.level, old.requirements) == (new.level, list(new.requirements))
    return terms and old.digests in ([], digests)


def repeat(
    certificate: Certificate, corpus: Corpus, transport: Transport, given: Settings
) -> list[str]:
    """Repeats the certified run: its depth, its seed, its overrides and then those given.

    It says how the repeated run differs from the certified one.
    """
    certified = certificate.report
    overrides = certified.run.overrides
    for profile in certified.claims.keys() - corpus.suites.keys():
        remedy = "name its folder with --spec" if profile in certified.run.specs else "install it"
        raise BadUsage(f"the run cannot be repeated without the profile {profile}; {remedy}")
    if corpus.folder_suites:
        check_specs(certificate, corpus)
    settings = Settings(
        depth=certified.run.depth,
        seed=certified.run.seed,
        features=(*(each for each in overrides if "=" not in each), *given.features),
        choices=(*(each for each in overrides if "=" in each), *given.choices),
        jobs=given.jobs,
        references=given.references,
        allowed=given.allowed,
        timeout=given.timeout,
    )
    attested = {name: check for name, check in corpus.checks.items() if check.built_in}
    with Run(replace(corpus, checks=attested, house=HouseRules()), transport, settings) as run:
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
    if report.verdict == "partial" and report.not_run:
        raise BadUsage(f"the run cannot be repeated. Not run: {report.not_run[0]}")
    if report.verdict != "conforms":
        raise NotCertified(f"the repeated run has the verdict `{report.verdict}`")
    return remarks


def _identity(report: Report) -> tuple[str, str | None]:
    name, version = report.implementation.name, report.implementation.version
    # The reference is upgraded with the kit, so its certified version cannot be kept beside it.
    return name, None if (name, version) == (REFERENCE_NAME, report.run.kit_version) else version


def _differences_in_checks(certified: Report, digests: Mapping[Check, list[str]]) -> list[str]:
    """Lists the checks that were corrected since. Any other difference is another suite."""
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
    subjects, report, house = certificate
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
        limit = ", by fixtures only" if profile in only_fixtures(report) else ""
        lines.append(("conforms to", f"{profile} ({', '.join(terms) or 'no features'}){limit}"))
    if house:
        statuses = ", ".join(f"{id} {status}" for id, status in house.requirements.items())
        lines.append(("house rules", f"{house.verdict}, and not attested ({statuses})"))
    return (f"{label:<15} {text}".rstrip() for label, text in lines)
