"""A tamper-evident log of decisions (QRM-21 to QRM-26).

Records are appended first, and the head is replaced afterwards. So a crash leaves a log that
runs past its head, while dropping a record leaves one that never reaches it.
"""

from collections.abc import Iterable
from contextlib import suppress
from enum import StrEnum

from msgspec import Struct

from quorumkit_reference.errors import UnreadableData
from quorumkit_reference.quorum._errors import TamperedLog
from quorumkit_reference.quorum._log_format import (
    HEAD,
    LOG,
    Entry,
    Head,
    Signer,
    decode,
    encode,
    lines_of,
    record_in,
)
from quorumkit_reference.quorum._values import Record
from quorumkit_reference.storage import Store

MIN_KEY_BYTES = 16


class LogState(StrEnum):
    INTACT = "intact"
    INTERRUPTED = "interrupted"
    """A write was cut short. Every finished record is sound, and the next append mends it."""
    TAMPERED = "tampered"
    """It was edited, or signed with another key."""


class Verification(Struct, frozen=True):
    valid: bool
    invalid_votes: tuple[str, ...] = ()


class _End(Struct, frozen=True):
    """Where the finished records end: the last one's MAC, and their size in bytes."""

    last: str
    size: int


class AuditLog:
    """The log in `store`, signed with `key`. Only one may write to a store at a time."""

    def __init__(self, store: Store, *, key: bytes) -> None:
        if not isinstance(key, bytes) or len(key) < MIN_KEY_BYTES:
            raise ValueError(f"the key must be {MIN_KEY_BYTES} bytes or more; use os.urandom(32)")
        self._store = store
        self._signer = Signer(key)
        self._end: _End | None = None
        self._undo_to: _End | None = None

    def append(self, records: Iterable[Record]) -> None:
        """Adds all the records, or raises and adds none."""
        start = self._writable_end()
        last, lines = start.last, b""
        for record in records:
            entry = self._signer.entry(record, last)
            last, lines = entry.mac, lines + encode(entry)
        try:
            self._store.append(LOG, lines)
            self._store.write(HEAD, self._head(last))
        except BaseException:
            self._undo_to = start
            with suppress(OSError):  # It is tried again before the next use.
                self._undo_failed_append()
            raise
        self._end = _End(last, start.size + len(lines))

    def records(self) -> list[Record]:
        """The records as stored, oldest first. It does not verify them."""
        records = []
        for number, line in enumerate(lines_of(self._read(LOG)), 1):
            if (entry := decode(line, Entry)) is None:
                raise UnreadableData(f"{LOG}:{number}: not a record; restore the log from a copy")
            records.append(record_in(entry))
        return records

    def verify(self, id: str) -> Verification:
        """Checks one record, whatever has happened to the others (QRM-22 to QRM-24)."""
        is_found = False
        for line in lines_of(self._read(LOG)):
            if (entry := decode(line, Entry)) and entry.id == id:
                if not self._signer.accepts(entry, line):
                    return Verification(False, self._signer.forged_voters(entry))
                is_found = True
        return Verification(is_found)

    def verify_log(self) -> LogState:
        """Checks every record, their order, and that none is missing (QRM-26)."""
        return self._inspect()[0]

    def _inspect(self) -> tuple[LogState, _End]:
        # The head is read first: a log that grows meanwhile is only ahead of it.
        stored_head = self._read(HEAD)
        log = self._read(LOG)
        head = decode(stored_head, Head)
        lines = lines_of(log)
        chain = self._chain(lines)
        end = _End(chain[-1], sum(map(len, lines)))
        if not stored_head and not log:
            return LogState.INTACT, end
        if head is None or not self._signer.accepts(head, stored_head):
            return LogState.TAMPERED, end
        if len(chain) <= len(lines) or head.last not in chain:
            return LogState.TAMPERED, end
        is_finished = head.last == end.last and end.size == len(log)
        return LogState.INTACT if is_finished else LogState.INTERRUPTED, end

    def _chain(self, lines: list[bytes]) -> list[str]:
        """The empty start of the chain, then the MAC of each line up to the first bad one."""
        chain = [""]
        for line in lines:
            entry = decode(line, Entry)
            if (
                entry is None
                or entry.previous != chain[-1]
                or not self._signer.accepts(entry, line)
            ):
                break
            chain.append(entry.mac)
        return chain

    def _writable_end(self) -> _End:
        stored_head = self._read(HEAD)
        if self._end and stored_head == self._head(self._end.last):
            return self._end
        state, end = self._inspect()
        if state is LogState.TAMPERED:
            raise TamperedLog("the audit log was edited, or has another key; it takes no records")
        # A new log gets its head first, so that records with no head always mean tampering.
        if state is LogState.INTERRUPTED or not stored_head:
            self._settle_at(end)
        return end

    def _settle_at(self, end: _End) -> None:
        self._store.write(HEAD, self._head(end.last))
        log = self._store.read(LOG)
        if log and len(log) > end.size:
            self._store.write(LOG, log[: end.size])

    def _undo_failed_append(self) -> None:
        if self._undo_to:
            self._settle_at(self._undo_to)
            self._undo_to = None

    def _read(self, name: str) -> bytes:
        self._undo_failed_append()
        return self._store.read(name) or b""

    def _head(self, last: str) -> bytes:
        return encode(self._signer.head(last))
