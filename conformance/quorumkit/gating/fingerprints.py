"""Tells whether a check fails in a way that it did not before."""

import re
from collections.abc import Iterator, Mapping, Sequence

from quorumkit.reporting.answers import Answer, inflated, unpacked
from quorumkit.reporting.model import Fingerprint

_BLAMED = re.compile(r"[A-Z][A-Z0-9]*-[0-9]+ ")
_MOST_OLD_KINDS = 64


def new_rows(before: Mapping[str, Sequence[str]], now: Mapping[str, Sequence[str]]) -> list[str]:
    """The rows of a fixture that have a wrong answer which they did not have."""
    return [row for row, answers in now.items() if not set(answers) <= set(before.get(row, ()))]


def new_answers(before: str, now: str) -> Iterator[tuple[Answer, int | None]]:
    """Each new wrong answer of a generated check, with the step at which its case failed before."""
    known = set(unpacked(before))
    failed_at = {answer.case: answer.step for answer in known}
    return ((answer, failed_at.get(answer.case)) for answer in unpacked(now) if answer not in known)


def fails_in_new_cases(before: Fingerprint, now: Fingerprint) -> bool:
    """As far as a fingerprint from quorumkit 0.1.0, which has no answers, can tell.

    That is case by case where both ran the same cases, and otherwise by operation and field.
    """
    if before.population == now.population:
        return bool(_failed_cases(now) & ~_failed_cases(before))
    return len(before.kinds) < _MOST_OLD_KINDS and not _places(now) <= _places(before)


def count_failed(fingerprint: Fingerprint) -> int:
    return _failed_cases(fingerprint).bit_count()


def _failed_cases(fingerprint: Fingerprint) -> int:
    return int.from_bytes(inflated(fingerprint.failed), "little")


def _places(fingerprint: Fingerprint) -> set[str]:
    """The operation and field of each kind. Those of 0.1.0 begin with what it blamed."""
    return {_BLAMED.sub("", kind).partition(":")[0] for kind in fingerprint.kinds}
