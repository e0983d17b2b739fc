"""Checks that the records of a log follow one another, and reach its head (QRM-26)."""

import hashlib
from collections.abc import Iterable
from enum import StrEnum

from msgspec import Struct

from quorumkit_reference.quorum._later_format import refuse_later_head, refuse_later_record
from quorumkit_reference.quorum._log_format import Entry, Head, Signer, lines_of


class LogState(StrEnum):
    INTACT = "intact"
    INTERRUPTED = "interrupted"
    """A write was cut short. Every finished record is sound, and the next append mends it."""
    TAMPERED = "tampered"
    """It was edited, or signed with another key."""


class Checkpoint(Struct, frozen=True):
    """The end of some sound records: the last one's MAC, and the size and digest of them all."""

    last: str
    size: int
    digest: bytes

    def after(self, line: bytes, mac: str) -> "Checkpoint":
        return Checkpoint(mac, self.size + len(line), _digest(self.digest, [line]))

    def is_in(self, log: bytes) -> bool:
        """Whether the log still begins with these records. It is far cheaper than their MACs."""
        return _digest(START.digest, lines_of(log[: self.size])) == self.digest


START = Checkpoint("", 0, b"")


def follow(
    signer: Signer, start: Checkpoint, tail: bytes, head: bytes, earlier_head: bytes
) -> tuple[LogState, Checkpoint]:
    """The state of a log that has `tail` after `start`, and the end of its sound records.

    A head never moves back from `earlier_head`, which is empty if none was seen before.
    """
    if tail == head == earlier_head == b"":
        return LogState.INTACT, start
    signed_head = signer.verified(head, Head)
    if signed_head is None:
        refuse_later_head(signer, head)
        return LogState.TAMPERED, start
    end, chain = start, [start.last]
    for line in lines_of(tail):
        entry = signer.verified(line, Entry)
        if entry is None or entry.previous != end.last:
            refuse_later_record(signer, line, end.last)
            return LogState.TAMPERED, end
        end = end.after(line, entry.mac)
        chain.append(entry.mac)
    if signed_head.last not in chain or (
        head != earlier_head and _has_moved_back(signer, signed_head, earlier_head, chain)
    ):
        return LogState.TAMPERED, end
    is_finished = signed_head.last == end.last and end.size == start.size + len(tail)
    return LogState.INTACT if is_finished else LogState.INTERRUPTED, end


def _has_moved_back(signer: Signer, head: Head, earlier_head: bytes, chain: list[str]) -> bool:
    earlier = signer.verified(earlier_head, Head)
    return earlier is not None and earlier.last not in chain[: chain.index(head.last) + 1]


def _digest(digest: bytes, lines: Iterable[bytes]) -> bytes:
    # Each line is hashed onto the last digest, because a running hash object cannot be pickled.
    for line in lines:
        digest = hashlib.sha256(digest + line).digest()
    return digest
