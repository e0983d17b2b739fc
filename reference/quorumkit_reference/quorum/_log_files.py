"""Reads and extends the stored log, which others may extend or edit between any two calls.

Records are appended first, and the head is replaced afterwards. So a crash leaves a log that
runs past its head, while dropping a record leaves one that never reaches it.
"""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from typing import cast

from msgspec import Struct
from msgspec.structs import replace

from quorumkit_reference.quorum._chain import START, Checkpoint, LogState, follow
from quorumkit_reference.quorum._errors import TamperedLog
from quorumkit_reference.quorum._log_format import HEAD, LOG, SEAL, Signer, encode
from quorumkit_reference.quorum._values import Record
from quorumkit_reference.storage import StampedStore, Store


class _Seen(Struct, frozen=True):
    """The log as it last was. It is one value, so that no thread finds it half updated."""

    end: Checkpoint
    head: bytes
    stamp: str | None = None
    """The store's stamp for the log, if the log was then known to be sound."""


class LogFiles:
    def __init__(self, store: Store, signer: Signer) -> None:
        self._store = store
        self._signer = signer
        self._seen = _Seen(START, b"")
        self._has_other_writers = False
        self._failed_append: tuple[Checkpoint, bytes] | None = None

    def read(self) -> tuple[bytes, bytes]:
        """The head and the log, between two appends. The first head is kept, to show a rollback."""
        # Taking the lock would create the store, which a reader must not do.
        if not (self._failed_append or self._read(HEAD) or self._read(LOG)):
            return b"", b""
        with self._exclusive():
            self._undo_failed_append()
            head = self._read(HEAD)
            if not self._seen.head:
                self._seen = _Seen(START, head)
            return head, self._read(LOG)

    def verify(self) -> LogState:
        """Checks every byte. That may show what a stamp missed, so the next append reads again."""
        earlier_head = self._seen.head
        head, log = self.read()
        self._seen = replace(self._seen, stamp=None)
        return follow(self._signer, START, log, head, earlier_head)[0]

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

    def _extend(self, start: _Seen, data: bytes, end: Checkpoint) -> _Seen:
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
        state, end = follow(self._signer, seen.end, tail, head, seen.head)
        return _Seen(end, head, stamp) if state is LogState.INTACT else None

    def _reread(self, seen: _Seen, stamp: str | None, head: bytes) -> _Seen:
        log = self._read(LOG)
        state, end = follow(self._signer, seen.end, log[seen.end.size :], head, seen.head)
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

    def _settle_at(self, end: Checkpoint, log: bytes) -> bytes:
        """Makes `end` the end of the log, and returns the new head."""
        head = self._head(end)
        self._store.write(HEAD, head)
        if len(log) > end.size:
            self._store.write(LOG, log[: end.size])
        return head

    def _head(self, end: Checkpoint) -> bytes:
        return encode(self._signer.head(end.last))

    def _read(self, name: str) -> bytes:
        return self._store.read(name) or b""

    def _exclusive(self) -> AbstractContextManager[object]:
        return getattr(self._store, "exclusive_access", nullcontext)()

    def _stamp(self) -> str | None:
        return self._store.stamp_of(LOG) if hasattr(self._store, "stamp_of") else None
