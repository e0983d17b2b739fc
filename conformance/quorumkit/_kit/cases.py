"""Counts the cases of one check as they are judged, and records the wrong answers.

A baseline stores and compares the wording of a wrong answer. A change of wording would make every
stored answer look new, so the wording is part of the baseline's format.
"""

import base64
import hashlib
import json
import re
import zlib
from collections import defaultdict
from typing import Any

from msgspec.structs import replace

from quorumkit._kit.checks import Assertion, Check
from quorumkit._kit.editions import read_lock
from quorumkit._kit.failures import FailedCase, is_wrong_approval
from quorumkit._kit.judge import Judge, Judgement, expects_refusal
from quorumkit._kit.matching import Difference, differences, select, visible
from quorumkit._kit.profile import Sweep
from quorumkit._kit.report.answers import UNSUPPORTED, Packer
from quorumkit._kit.report.model import (
    Cases,
    CheckReport,
    Depth,
    Fingerprint,
    SkipReason,
    Status,
)
from quorumkit._kit.transports.secrets import hidden_in
from quorumkit._kit.values import ABSENT

_MOST_KINDS = 200


class CaseCounter:
    """Counts one check's cases, in order. `digests` identify the rows of a fixture."""

    def __init__(self, check: Check, digests: list[str]) -> None:
        self.check = check
        self.passed = 0
        self.failed = 0
        self.dropped = 0
        """Cases that were not judged, for a reason that does not depend on the implementation."""
        self.whole = True
        self._digests = digests
        self._unsupported = 0
        self._not_implemented: defaultdict[str, int] = defaultdict(int)
        self._omitted: defaultdict[str, int] = defaultdict(int)
        self._crashed = False
        self._failed_cases = bytearray()
        self._kinds: set[str] = set()
        self._rows: dict[str, list[str]] = {}
        self._answers = Packer() if check.generator else None

    @property
    def cases(self) -> int:
        """How many there have been, which is also the number of the next."""
        return self.passed + self.failed + self._unsupported + self.dropped

    def fail(self, kind: str, step: int, answers: list[str], *, crashed: bool) -> None:
        """Counts the next case as failed, with these wrong answers at that step."""
        byte, bit = divmod(self.cases, 8)
        self._failed_cases += bytes(byte + 1 - len(self._failed_cases))
        self._failed_cases[byte] |= 1 << bit
        self._record(step, answers)
        self.failed += 1
        self._crashed |= crashed
        if len(self._kinds) < _MOST_KINDS:
            self._kinds.add(kind)

    def cannot_judge(self, judgement: Judgement) -> None:
        """Counts the next case as unsupported."""
        self._record(0, [UNSUPPORTED])
        self._unsupported += 1
        if judgement.not_implemented:
            self._not_implemented[judgement.not_implemented] += 1
        for key in judgement.omitted:
            self._omitted[key] += 1

    def report(self, depth: Depth, population: object) -> CheckReport:
        """The check's entry, with no failures. `population` is all else that fixes its cases."""
        if self.cases == self.dropped or (not self.whole and not self.failed):
            return skipped(self.check, "no cases" if self.whole else "not reached", depth)
        counts = Cases(
            passed=self.passed,
            failed=self.failed,
            unsupported=self._unsupported,
            not_implemented=dict(sorted(self._not_implemented.items())),
            omitted=dict(sorted(self._omitted.items())),
        )
        entry = _entry(self.check, depth, self._status(), None, self._digests, counts)
        if entry.status == "pass":
            return entry
        cases = repr((self.cases, population)).encode()
        fingerprint = Fingerprint(
            population=hashlib.sha256(cases).hexdigest()[:16],
            failed=base64.b64encode(zlib.compress(self._failed_cases, 9)).decode(),
            kinds=sorted(self._kinds),
            rows=self._rows,
            answers=self._answers.text() if self._answers else "",
        )
        return replace(entry, whole=self.whole, fingerprint=fingerprint)

    def _record(self, step: int, answers: list[str]) -> None:
        if self._answers is None:
            self._rows[self._digests[self.cases]] = answers
        else:
            for answer in answers:
                self._answers.add(self.cases, step, answer)

    def _status(self) -> Status:
        if self._crashed and not _is_later_advice(self.check):
            return "error"
        if self.failed:
            return "fail" if self.check.level == "MUST" else "warn"
        return "unsupported" if self._unsupported else "pass"


def _is_later_advice(check: Check) -> bool:
    """Whether it is a SHOULD that an edition added, which may not cost an engine its verdict."""
    locked = read_lock().get(check.name) if check.built_in and check.level == "SHOULD" else None
    return locked is not None and locked.edition > 1


def skipped(check: Check, reason: SkipReason, depth: Depth) -> CheckReport:
    return _entry(check, depth, "skip", reason, [], None)


def passed(fixture: Check, digests: list[str]) -> CheckReport:
    """The entry of a fixture whose rows all passed."""
    return _entry(fixture, "fixtures", "pass", None, digests, Cases(passed=len(digests)))


def _entry(
    check: Check,
    depth: Depth,
    status: Status,
    reason: SkipReason | None,
    digests: list[str],
    cases: Cases | None,
) -> CheckReport:
    bound = ""
    if isinstance(check.generator, Sweep):
        bound = check.generator.deep_bound if depth == "deep" else check.generator.bound
    return CheckReport(
        profile=check.profile,
        kind=check.kind,
        level=check.level,
        requirements=list(check.requirements),
        status=status,
        reason=reason,
        protects=check.protects,
        source=check.source,
        scenario=check.assertions[0].scenario.title if check.assertions else "",
        built_in=check.built_in,
        bound=bound,
        digests=digests,
        cases=cases,
        house=check.house,
        builds_on=list(check.builds_on),
    )


_as_json = json.JSONEncoder(sort_keys=True).encode
_MOST_ANSWERS = 4
_LONGEST_VALUE = 60
_WORD = re.compile(r"[A-Za-z][A-Za-z_-]{2,30}")
"""An outcome, a state or a refusal's code, as opposed to a digest or free text."""


def wrong_answers(case: FailedCase, judge: Judge, assertion: Assertion | None = None) -> list[str]:
    """Describes each wrong part of the last result, by a fixture or else by the reference."""
    if case.crash:
        return [case.crash.kind]
    if case.difference is None:
        return ["the invariant does not hold"]
    result = case.results[-1]
    if "error" in result:
        return [_refusal(result, judge)]
    expected, at = (
        (assertion.expect, assertion.at) if assertion else ((case.expected or [{}])[-1], ())
    )
    shape = judge.suite.profile.operations[case.steps[-1]["op"]].result
    if at == ("error",) or expects_refusal(expected, at):
        return [f"not refused: {_shown(visible(result, shape), judge)}"]
    if not at:
        expected = {key: part for key, part in expected.items() if key not in judge.claim.omits}
    found = [
        _answer(each.under(*at), judge)
        for each in differences(expected, *select(result, at, shape))
    ]
    first, rest = found[:_MOST_ANSWERS], found[_MOST_ANSWERS:]
    return [*first, f"and more, with the digest {_digest(str(rest))}"] if rest else first


def kind_of(case: FailedCase, judge: Judge) -> str:
    """Describes a failure so broadly that the same bug gives the same text at any depth or seed."""
    op, difference = case.steps[-1]["op"], case.difference
    if difference is None:
        return str(op)
    if not difference.path:
        result = case.results[-1]
        return f"{op}: {_refusal(result, judge) if 'error' in result else 'not refused'}"
    actual = difference.actual
    is_word = type(actual) is bool or (type(actual) is str and _WORD.fullmatch(actual))
    details = [_shown(actual, judge)] if is_word else []
    details += ["a wrong approval"] if is_wrong_approval(case, judge) else []
    return ": ".join(filter(None, (f"{op} {difference.path[0]}", ", ".join(details))))


def _refusal(result: dict[str, Any], judge: Judge) -> str:
    if judge.any_code or "error-codes" in judge.claim.omits:
        return "refused"
    return f"refused with {_shown(result['error'], judge)}"


def _answer(difference: Difference, judge: Judge) -> str:
    place, actual = ".".join(map(str, difference.path)) or "the result", difference.actual
    return f"{place} is {'absent' if actual is ABSENT else _shown(actual, judge)}"


def _shown(value: Any, judge: Judge) -> str:
    """A value as short JSON. A fraction is rounded, since its last digits vary between machines."""
    value = hidden_in(value, judge.secrets)
    text = f"{value:.9g}" if type(value) is float else _as_json(value)
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}... {_digest(text)}"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:8]
