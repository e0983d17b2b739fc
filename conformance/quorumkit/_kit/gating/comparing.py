"""Finds the wrong answers that a check did not have before.

A baseline from quorumkit 0.1.0, or one that a person wrote, has no recorded answers. Such failures
are compared by their cases or their kinds.
"""

import re
from collections.abc import Iterator, Mapping, Sequence

from quorumkit._kit.gating.baseline_file import Entry
from quorumkit._kit.report.answers import Answer, inflated, unpacked
from quorumkit._kit.report.model import CheckReport, Fingerprint


def new_rows(before: Mapping[str, Sequence[str]], now: Mapping[str, Sequence[str]]) -> list[str]:
    """The rows of a fixture that have a wrong answer which they did not have."""
    return [row for row, answers in now.items() if not set(answers) <= set(before.get(row, ()))]


def new_answers(before: str, now: str) -> Iterator[tuple[Answer, int | None]]:
    """Yields each new wrong answer of a generated check, and where its case failed before."""
    known = set(unpacked(before))
    failed_at = {answer.case: answer.step for answer in known}
    return ((answer, failed_at.get(answer.case)) for answer in unpacked(now) if answer not in known)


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
    """Compares case by case if both ran the same cases, and else by operation and field."""
    if before.population == now.population:
        return bool(_failed_cases(now) & ~_failed_cases(before))
    return len(before.kinds) < _MOST_KINDS and not _places(now) <= _places(before)


def has_other_answer(before: CheckReport, after: CheckReport) -> bool:
    """Whether the one failure that a report shows of a fixture has another answer now."""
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
    """The operation and field of each kind of failure. 0.1.0 wrote a requirement before them."""
    return {_BLAMED.sub("", kind).partition(":")[0] for kind in fingerprint.kinds}
