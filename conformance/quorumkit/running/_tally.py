"""Counts one check's cases as they are judged, and gives its entry in the report."""

import base64
import hashlib
import zlib
from collections.abc import Sequence

from msgspec.structs import replace

from quorumkit.corpus import Check
from quorumkit.plugin import Sweep
from quorumkit.reporting.answers import UNSUPPORTED, Packer
from quorumkit.reporting.model import (
    Cases,
    CheckReport,
    Depth,
    Failure,
    Fingerprint,
    SkipReason,
    Status,
)

_MOST_KINDS = 200


class Tally:
    """Takes the cases in order. `digests` tell the rows of a fixture apart."""

    def __init__(self, check: Check, digests: list[str]) -> None:
        self.check = check
        self.passed = 0
        self.failed = 0
        self.dropped = 0
        """Cases that were not judged, as no implementation's would be."""
        self.whole = True
        self._digests = digests
        self._unsupported = 0
        self._broke_down = False
        self._failed_cases = bytearray()
        self._kinds: set[str] = set()
        self._rows: dict[str, list[str]] = {}
        self._answers = Packer() if check.generator else None

    @property
    def _next_case(self) -> int:
        return self.passed + self.failed + self._unsupported + self.dropped

    def fail(self, kind: str, step: int, answers: list[str], *, broke_down: bool) -> None:
        """Counts the next case as failed, with these wrong answers at that step."""
        byte, bit = divmod(self._next_case, 8)
        self._failed_cases += bytes(byte + 1 - len(self._failed_cases))
        self._failed_cases[byte] |= 1 << bit
        self._record(step, answers)
        self.failed += 1
        self._broke_down |= broke_down
        if len(self._kinds) < _MOST_KINDS:
            self._kinds.add(kind)

    def cannot_judge(self) -> None:
        """Counts the next case as unsupported."""
        self._record(0, [UNSUPPORTED])
        self._unsupported += 1

    def report(self, failures: Sequence[Failure], depth: Depth, population: object) -> CheckReport:
        """`population` is whatever decides the cases, besides the check and their number."""
        if self._next_case == self.dropped or (not self.whole and not self.failed):
            return skipped(self.check, "no cases" if self.whole else "not reached", depth)
        entry = replace(
            skipped(self.check, None, depth),
            status=self._status(),
            digests=self._digests,
            cases=Cases(passed=self.passed, failed=self.failed, unsupported=self._unsupported),
            whole=self.whole,
        )
        if entry.status == "pass":
            return entry
        broken = list(dict.fromkeys(id for failure in failures for id in failure.requirements))
        cases = repr((self._next_case, population)).encode()
        fingerprint = Fingerprint(
            population=hashlib.sha256(cases).hexdigest()[:16],
            failed=base64.b64encode(zlib.compress(self._failed_cases, 9)).decode(),
            kinds=sorted(self._kinds),
            rows=self._rows,
            answers=self._answers.text() if self._answers else "",
        )
        broken = broken or entry.requirements
        return replace(entry, requirements=broken, failures=list(failures), fingerprint=fingerprint)

    def _record(self, step: int, answers: list[str]) -> None:
        if self._answers is None:
            self._rows[self._digests[self._next_case]] = answers
        else:
            for answer in answers:
                self._answers.add(self._next_case, step, answer)

    def _status(self) -> Status:
        if self._broke_down:
            return "error"
        if self.failed:
            return "fail" if self.check.level == "MUST" else "warn"
        return "unsupported" if self._unsupported else "pass"


def skipped(check: Check, reason: SkipReason | None, depth: Depth) -> CheckReport:
    bound = ""
    if isinstance(check.generator, Sweep):
        bound = check.generator.deep_bound if depth == "deep" else check.generator.bound
    return CheckReport(
        profile=check.profile,
        kind=check.kind,
        level=check.level,
        requirements=list(check.requirements),
        status="skip",
        reason=reason,
        protects=check.protects,
        source=check.source,
        scenario=check.probes[0].scenario.title if check.probes else "",
        built_in=check.built_in,
        bound=bound,
    )
