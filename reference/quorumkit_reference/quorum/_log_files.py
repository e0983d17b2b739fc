"""Reads, verifies and extends the stored log, which others may change between any two calls.

Records are appended first, and the head is replaced afterwards. So a crash leaves a log that
runs past its head, while dropping a record leaves one that never reaches it (QRM-26).
"""

import hashlib
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from enum import StrEnum
from typing import Any, cast

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from quorumkit_reference.errors import UnreadableData
from quorumkit_reference.quorum._log_format import (
    FORMAT,
    HEAD,
    LOG,
    SEAL,
    Entry,
    Head,
    Signer,
    encode,
    lines_of,
)
from quorumkit_reference.quorum._manager import Record
from quorumkit_reference.storage import StampedStore, Store


class TamperedLog(UnreadableData):
    """The audit log does not verify under this key, so nothing is added to it."""


class LogState(StrEnum):
    INTACT = "intact"
    INTERRUPTED = "interrupted"
    """A write was cut short. Every finished record is sound, and the next append mends it."""
    TAMPERED = "tampered"
    """It was edited, or signed with another key."""


class _Checkpoint(Struct, frozen=True):
    """The end of some sound records: the last one's MAC, and the size and digest of them all."""

    last: str
    size: int
    digest: bytes

    def after(self, line: bytes, mac: str) -> "_Checkpoint":
        return _Checkpoint(mac, self.size + len(line), _digest(self.digest, [line]))

    def is_in(self, log: bytes) -> bool:
        """Whether the log still begins with these records. It is far cheaper than their MACs."""
        return _digest(_START.digest, lines_of(log[: self.size])) == self.digest


_START = _Checkpoint("", 0, b"")


def _follow(
    signer: Signer, start: _Checkpoint, tail: bytes, head: bytes, earlier_head: bytes
) -> tuple[LogState, _Checkpoint]:
    """The state of a log that has `tail` after `start`, and the end of its sound records.

    A head never moves back from `earlier_head`, which is empty if none was seen before.
    """
    if tail == head == earlier_head == b"":
        return LogState.INTACT, start
    signed_head = signer.verified(head, Head)
    if signed_head is None:
        _refuse_later_head(signer, head)
        return LogState.TAMPERED, start
    end, chain = start, [start.last]
    for line in lines_of(tail):
        entry = signer.verified(line, Entry)
        if entry is None or entry.previous != end.last:
            _refuse_later_record(signer, line, end.last)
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


# Every format keeps `format`, `previous` and the way in which `mac` signs a line or the head. So
# only someone with the key can claim a later format.


def _refuse_later_head(signer: Signer, head: bytes) -> None:
    if fields := _signed_in_later_format(signer, "head", head):
        raise _upgrade(fields["format"])


def _refuse_later_record(signer: Signer, line: bytes, previous: str) -> None:
    """A line that does not _follow `previous` was moved here, whatever its format."""
    fields = _signed_in_later_format(signer, "record", line)
    if fields and fields.get("previous") == previous:
        raise _upgrade(fields["format"])


def _signed_in_later_format(signer: Signer, label: str, line: bytes) -> dict[str, Any] | None:
    with suppress(msgspec.DecodeError, ValueError, RecursionError):
        fields = msgspec.json.decode(line, type=dict[str, Any])
        format = fields.get("format")
        if isinstance(format, int) and format > FORMAT and signer.has_signed(label, fields):
            return fields
    return None


def _upgrade(format: int) -> UnreadableData:
    return UnreadableData(
        f"the audit log has format {format}, and this version reads {FORMAT}; upgrade quorumkit"
    )


class _Seen(Struct, frozen=True):
    """The log as it last was. It is one value, so that no thread finds it half updated."""

    end: _Checkpoint
    head: bytes
    stamp: str | None = None
    """The store's stamp for the log, if the log was then known to be sound."""


class LogFiles:
    def __init__(self, store: Store, signer: Signer) -> None:
        self._store = store
        self._signer = signer
        self._seen = _Seen(_START, b"")
        self._has_other_writers = False
        self._failed_append: tuple[_Checkpoint, bytes] | None = None

    def read(self) -> tuple[bytes, bytes]:
        """The head and the log, between two appends. The first head is kept, to show a rollback."""
        # Taking the lock would create the store, which a reader must not do.
        if not (self._failed_append or self._read(HEAD) or self._read(LOG)):
            return b"", b""
        with self._exclusive():
            self._undo_failed_append()
            head = self._read(HEAD)
            if not self._seen.head:
                self._seen = _Seen(_START, head)
            return head, self._read(LOG)

    def verify(self) -> LogState:
        """Checks every byte. That may show what a stamp missed, so the next append reads again."""
        earlier_head = self._seen.head
        head, log = self.read()
        self._seen = replace(self._seen, stamp=None)
        return _follow(self._signer, _START, log, head, earlier_head)[0]

    def append(self, records: Sequence[Record]) -> None:
        with self._exclusive():
            self._undo_failed_append()
            start = self._seen = self._caught_up()
            end, lines = start.end, []
            for record in records:
                entry = self._signer.entry(record, end.last)
                lines.append(line := encode(entry))
                end = end.after(line, entry.mac)
            self._seen = self._extend(start, b"".join(lines), end)
            self._leave_seal(self._seen)

    def _extend(self, start: _Seen, data: bytes, end: _Checkpoint) -> _Seen:
        head = self._head(end)
        # Signing takes time, and the new stamp must not vouch for an edit made meanwhile.
        is_undisturbed = self._stamp() == start.stamp
        try:
            self._store.append(LOG, data)
            stamp = self._stamp()
            self._store.write(HEAD, head)
        except BaseException:
            self._failed_append = start.end, data
            with suppress(OSError):  # It is tried again before the next use.
                self._undo_failed_append()
            raise
        return _Seen(end, head, stamp if is_undisturbed else None)

    def _caught_up(self) -> _Seen:
        """The log as it is now, verified by reading no more of it than may have changed."""
        seen, stamp, head = self._seen, self._stamp(), self._read(HEAD)
        now = None
        if seen.stamp is not None and stamp is not None:
            is_unchanged = (stamp, head) == (seen.stamp, seen.head)
            now = seen if is_unchanged else self._follow_seal(seen, stamp, head)
        now = now or self._reread(seen, stamp, head)
        self._has_other_writers |= 0 < seen.end.size < now.end.size
        return now

    def _leave_seal(self, seen: _Seen) -> None:
        """Tells the other writers that the log was sound when it got its present stamp."""
        if self._has_other_writers and seen.stamp is not None:
            with suppress(OSError):  # The records stand. With no seal, the others read more.
                self._store.write(SEAL, self._signer.seal(seen.stamp, seen.head))

    def _follow_seal(self, seen: _Seen, stamp: str, head: bytes) -> _Seen | None:
        """Verifies only the new records, if nothing has touched the log since it was sealed."""
        if not self._signer.accepts_seal(self._read(SEAL), stamp, head):
            return None
        tail = cast(StampedStore, self._store).read_from(LOG, seen.end.size)
        state, end = _follow(self._signer, seen.end, tail, head, seen.head)
        return _Seen(end, head, stamp) if state is LogState.INTACT else None

    def _reread(self, seen: _Seen, stamp: str | None, head: bytes) -> _Seen:
        log = self._read(LOG)
        state, end = _follow(self._signer, seen.end, log[seen.end.size :], head, seen.head)
        if state is LogState.TAMPERED or not seen.end.is_in(log):
            raise TamperedLog("the audit log was edited, or has another key; it takes no records")
        # A new log gets its head first, so that records with no head always mean tampering.
        if state is LogState.INTERRUPTED or not head:
            head = self._settle_at(end, log)
        return _Seen(end, head, stamp)

    def _undo_failed_append(self) -> None:
        if self._failed_append:
            start, data = self._failed_append
            log = self._read(LOG)
            if data.startswith(log[start.size :]):  # Otherwise another writer has built on it.
                self._settle_at(start, log)
            self._failed_append = None

    def _settle_at(self, end: _Checkpoint, log: bytes) -> bytes:
        """Makes `end` the end of the log, and returns the new head."""
        head = self._head(end)
        self._store.write(HEAD, head)
        if len(log) > end.size:
            self._store.write(LOG, log[: end.size])
        return head

    def _head(self, end: _Checkpoint) -> bytes:
        return encode(self._signer.head(end.last))

    def _read(self, name: str) -> bytes:
        return self._store.read(name) or b""

    def _exclusive(self) -> AbstractContextManager[object]:
        return getattr(self._store, "exclusive_access", nullcontext)()

    def _stamp(self) -> str | None:
        return self._store.stamp_of(LOG) if hasattr(self._store, "stamp_of") else None
