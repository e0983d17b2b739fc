"""Remembers which checks failed in the working folder, for `--last-failed`."""

import fcntl
import shlex
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Literal

import msgspec

from _quorumkit_common.errors import FileProblem
from _quorumkit_common.textfile import read_text
from quorumkit._kit.errors import BadUsage
from quorumkit._kit.report.display import as_unicode
from quorumkit._kit.report.grading import blocks
from quorumkit._kit.report.model import Depth, Report
from quorumkit._kit.report.storage import write_whole
from quorumkit._kit.report.wording import counted
from quorumkit._kit.run import Run
from quorumkit._kit.transports import Traits, Transport

CACHE = Path(".quorumkit_cache")
_STATE = CACHE / "last-failed.json"
_MOST_ADAPTERS = 20


class Effort(msgspec.Struct, frozen=True):
    depth: Depth
    seed: int


class Failed(msgspec.Struct, frozen=True):
    scope: list[str]
    """The options that decided which checks exist and are claimed, such as `--fixtures`."""
    effort: Effort | None = None
    """Of a generated check, which may pass at another depth or seed and still be wrong."""


class _Record(msgspec.Struct, frozen=True):
    implementation: str
    checks: dict[str, Failed]
    """The latest failure comes last."""


class _State(msgspec.Struct, frozen=True):
    format: Literal[1]
    adapters: dict[str, _Record]
    """By the options that name the adapter, without secrets. The latest comes last."""


class Recalled(msgspec.Struct, frozen=True):
    checks: dict[str, Failed]
    note: str = ""

    @property
    def effort(self) -> Effort | None:
        """That of the latest generated failure."""
        return next((each.effort for each in reversed(self.checks.values()) if each.effort), None)

    def notes(self, report: Report, repeated: Sequence[str]) -> Iterator[str]:
        """Says what ran, and what is still on record although it did not fail in this run."""
        if repeated:
            yield f"--last-failed selected {counted(len(repeated), 'check')} that failed before."
        elif self.checks:
            yield "No check that failed before can run now, so --last-failed left out nothing."
        else:
            yield "No failure of this adapter is on record here, so --last-failed left out nothing."
        if self.note:
            yield self.note
        lost = [name for name in self.checks if _cannot_run(name, report)]
        if lost:
            yield f"{_these(lost)} failed before, but this run has or claims no such check."
        unproven: dict[Effort, list[str]] = {}
        for name, failed in self.checks.items():
            is_pass = name in report.checks and report.checks[name].status == "pass"
            if is_pass and failed.effort and failed.effort != _effort(report):
                unproven.setdefault(failed.effort, []).append(name)
        for effort, names in unproven.items():
            yield (
                f"{_these(names)} passed here, but failed at --depth {effort.depth} "
                f"--seed {effort.seed}. That stays on record until it passes there."
            )


def recall(transport: Transport | None) -> Recalled:
    """The failures of this adapter, or else those of its implementation under another command.

    `None` stands for the kit's own reference engine.
    """
    try:
        records = _read()
    except FileProblem as problem:
        return Recalled({}, as_unicode(f"The record of failures was not used: {problem}"))
    if own := records.get(_key(transport.traits) if transport else ""):
        return Recalled(own.checks)
    if transport and any(record.checks for record in records.values()):
        with closing(transport.connect()) as connection:
            name = connection.hello.implementation.name
        for key, record in reversed(records.items()):
            if record.implementation == name and record.checks:
                return Recalled(record.checks, f"Those failures are from a run with {key}.")
    return Recalled({})


def remember(run: Run, report: Report, recalled: Recalled) -> None:
    """Brings the record up to date with the checks that ran. Raises `BadUsage` if it cannot."""
    try:
        if not (_STATE.exists() or _blocking(report)):
            return
        CACHE.mkdir(exist_ok=True)
        with (CACHE / ".gitignore").open("a") as ignore:
            # Shards may end at the same moment, and each must see what the others wrote.
            fcntl.flock(ignore, fcntl.LOCK_EX)
            if not ignore.seek(0, 2):
                ignore.write("*\n")
            _update(run, report, recalled)
    except OSError as error:
        raise BadUsage(f"{_STATE}: cannot be written: {error.strerror}") from None


def _update(run: Run, report: Report, recalled: Recalled) -> None:
    try:
        records = _read()
    except FileProblem:
        records = {}
    key = _key(run.session.transport.traits)
    before = records.pop(key).checks if key in records else recalled.checks
    scope, effort, blocking = _scope(run), _effort(report), _blocking(report)

    def is_settled(name: str, failed: Failed) -> bool:
        if _cannot_run(name, report):
            return failed.scope == scope and not run.corpus.is_excerpt
        check = report.checks[name]
        has_run = check.status != "skip" or check.reason == "no cases"
        return name in blocking or (has_run and failed.effort in (None, effort))

    checks = {name: failed for name, failed in before.items() if not is_settled(name, failed)}
    for name in blocking:
        checks[name] = Failed(scope, None if report.checks[name].kind == "fixture" else effort)
    records[key] = _Record(report.implementation.name, checks)
    state = _State(1, dict(list(records.items())[-_MOST_ADAPTERS:]))
    write_whole(_STATE, msgspec.json.encode(state).decode())


def _read() -> dict[str, _Record]:
    try:
        if not _STATE.is_file():
            return {}
        return msgspec.json.decode(read_text(_STATE), type=_State).adapters
    except (OSError, ValueError, RecursionError, msgspec.DecodeError) as error:
        raise FileProblem(_STATE, None, f"cannot be read: {error}") from None


def _key(traits: Traits) -> str:
    return as_unicode(shlex.join(traits.arguments))


def _scope(run: Run) -> list[str]:
    corpus, settings = run.corpus, run.settings
    sources = *settings.fixtures, *settings.specs, *settings.allowed
    words = [f"edition {corpus.edition}", *sources, *settings.features, *settings.choices]
    return list(map(as_unicode, words if corpus.built_in else [*words, "no built-in checks"]))


def _effort(report: Report) -> Effort:
    return Effort(report.run.depth, report.run.seed)


def _blocking(report: Report) -> list[str]:
    strict = report.run.strict
    return [name for name, check in report.checks.items() if blocks(check, strict=strict)]


def _cannot_run(name: str, report: Report) -> bool:
    return name not in report.checks or report.checks[name].reason == "not claimed"


def _these(names: Sequence[str]) -> str:
    return repr(names[0]) + (f" and {len(names) - 1:,} more" if names[1:] else "")
