"""Counts one check's cases as they are judged, and gives its entry in the report."""

import base64
import hashlib
import zlib
from collections.abc import Sequence

from msgspec.structs import replace

from quorumkit.corpus import Check
from quorumkit.plugin import Sweep
from quorumkit.reporting.model import (
    Cases,
    CheckReport,
    Depth,
    Failure,
    Fingerprint,
    SkipReason,
    Status,
)

_MOST_KINDS = 64


class Tally:
    def __init__(self, check: Check) -> None:
        self.check = check
        self.passed = 0
        self.failed = 0
        self.unsupported = 0
        self.broke_down = False
        self.whole = True
        self._failed_cases = bytearray()
        self._kinds: set[str] = set()

    @property
    def cases(self) -> int:
        return self.passed + self.failed + self.unsupported

    def fail(self, kind: str, *, broke_down: bool) -> None:
        """Counts the next case as failed."""
        byte, bit = divmod(self.cases, 8)
        self._failed_cases += bytes(byte + 1 - len(self._failed_cases))
        self._failed_cases[byte] |= 1 << bit
        self.failed += 1
        self.broke_down |= broke_down
        if len(self._kinds) < _MOST_KINDS:
            self._kinds.add(kind)

    def report(self, failures: Sequence[Failure], depth: Depth, population: object) -> CheckReport:
        """`population` is whatever decides the cases, besides the check and their number."""
        entry = skipped(self.check, "not claimed" if self.whole else "not reached", depth)
        if not self.cases or (not self.whole and not self.failed):
            return entry
        entry = replace(
            entry,
            status=self._status(),
            reason=None,
            cases=Cases(passed=self.passed, failed=self.failed, unsupported=self.unsupported),
            whole=self.whole,
        )
        if entry.status == "pass":
            return entry
        broken = list(dict.fromkeys(id for failure in failures for id in failure.requirements))
        fingerprint = Fingerprint(
            population=hashlib.sha256(repr((self.cases, population)).encode()).hexdigest()[:16],
            failed=base64.b64encode(zlib.compress(self._failed_cases, 9)).decode(),
            kinds=sorted(self._kinds),
        )
        broken = broken or entry.requirements
        return replace(entry, requirements=broken, failures=list(failures), fingerprint=fingerprint)

    def _status(self) -> Status:
        if self.broke_down:
            return "error"
        if self.failed:
            return "fail" if self.check.level == "MUST" else "warn"
        return "unsupported" if self.unsupported else "pass"


def skipped(check: Check, reason: SkipReason, depth: Depth) -> CheckReport:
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
