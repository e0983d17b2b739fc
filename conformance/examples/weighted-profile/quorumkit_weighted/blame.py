"""Proposes the requirement that a failure breaks. Without this, the nearest fixtures name it."""

from quorumkit.plugin import Mismatch

REQUIREMENT_OF_FIELD = {"total": "WGT-1", "in_favour": "WGT-2", "carried": "WGT-3"}


def blame(mismatch: Mismatch) -> list[str]:
    return [id for field, id in REQUIREMENT_OF_FIELD.items() if mismatch.path[:1] == (field,)]
