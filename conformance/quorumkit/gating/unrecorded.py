"""Compares failures whose answers were not recorded: by quorumkit 0.1.0, or by a person."""

import re

from quorumkit.gating.baseline_file import Entry
from quorumkit.reporting.answers import inflated
from quorumkit.reporting.model import CheckReport, Fingerprint

_BLAMED = re.compile(r"[A-Z][A-Z0-9]*-[0-9]+ ")
_MOST_KINDS = 64
"""Where 0.1.0 stopped listing the kinds of failure."""


def is_no_worse(entry: Entry, check: CheckReport, *, written_by_the_kit: bool) -> bool:
    """Whether a baseline's entry with no answers excuses the check."""
    before, now, cases = entry.cases, check.fingerprint, check.cases
    if not entry.allows(check.status):
        return False
    if before is None or now is None or cases is None:
        if check.kind != "fixture":
            return check.status == "unsupported"
        # Format 1 left out the cases of a check with one row. One of the user's may have grown.
        had_one_row = written_by_the_kit and entry.status and not check.built_in
        return not (had_one_row and cases and cases.failed + cases.unsupported > 1)
    if (before.population == now.population or check.kind == "fixture") and (
        cases.unsupported > (entry.unsupported or 0)
        or cases.failed > _failed_cases(before).bit_count()
    ):
        return False
    return not fails_in_new_cases(before, now)


def fails_in_new_cases(before: Fingerprint, now: Fingerprint) -> bool:
    """Case by case where both ran the same cases, and otherwise by operation and field."""
    if before.population == now.population:
        return bool(_failed_cases(now) & ~_failed_cases(before))
    return len(before.kinds) < _MOST_KINDS and not _places(now) <= _places(before)


def has_other_answer(before: CheckReport, after: CheckReport) -> bool:
    """By the one failure that a report shows of a fixture."""
    if before.kind != "fixture" or not before.failures or not after.failures:
        return False
    old, new = before.failures[0], after.failures[0]
    if old.steps != new.steps or not old.difference or not new.difference:
        return False
    # A list or an object may hold keys that the protocol ignores, such as a time.
    is_plain = not isinstance(old.difference.actual, dict | list)
    is_same_place = old.difference.at == new.difference.at
    return is_plain and is_same_place and old.difference.actual != new.difference.actual


def _failed_cases(fingerprint: Fingerprint) -> int:
    return int.from_bytes(inflated(fingerprint.failed), "little")


def _places(fingerprint: Fingerprint) -> set[str]:
    """The operation and field of each kind. Those of 0.1.0 begin with what it blamed."""
    return {_BLAMED.sub("", kind).partition(":")[0] for kind in fingerprint.kinds}
