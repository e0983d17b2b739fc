"""A tamper-evident log of decisions (QRM-21 to QRM-26)."""

from collections.abc import Iterable

from msgspec import Struct

from quorumkit_reference.quorum._log_files import LogFiles, LogState, TamperedLog
from quorumkit_reference.quorum._log_format import LOG, Entry, Signer, decode, lines_of, record_in
from quorumkit_reference.quorum._manager import Record
from quorumkit_reference.storage import Store

MIN_KEY_BYTES = 16


class Verification(Struct, frozen=True):
    valid: bool
    invalid_votes: tuple[str, ...] = ()


class AuditLog:
    """The log in `store`, signed with `key`. Several may write to one `LockingStore`."""

    def __init__(self, store: Store, *, key: bytes) -> None:
        if not isinstance(key, bytes) or len(key) < MIN_KEY_BYTES:
            raise ValueError(f"the key must be {MIN_KEY_BYTES} bytes or more; use os.urandom(32)")
        self._signer = Signer(key)
        self._files = LogFiles(store, self._signer)

    def append(self, records: Iterable[Record]) -> None:
        """Adds all the records, or raises and adds none. An edited log raises `TamperedLog`."""
        # The caller's iterator may be slow or use this log, so it runs before the lock is taken.
        self._files.append(list(records))

    def records(self) -> list[Record]:
        """The records as stored, oldest first. It does not verify them."""
        records = []
        for number, (entry, _) in enumerate(self._entries(), 1):
            if entry is None:
                raise TamperedLog(f"{LOG}:{number}: not a record; restore the log from a copy")
            records.append(record_in(entry))
        return records

    def verify(self, id: str) -> Verification:
        """Checks one record, whatever has happened to the others (QRM-22 to QRM-24)."""
        is_found = False
        for entry, line in self._entries():
            if entry and entry.id == id:
                if not self._signer.accepts(entry, line):
                    return Verification(False, self._signer.forged_voters(entry))
                is_found = True
        return Verification(is_found)

    def verify_log(self) -> LogState:
        """Checks every record, their order, and that none is missing (QRM-26)."""
        return self._files.verify()

    def _entries(self) -> list[tuple[Entry | None, bytes]]:
        _, log = self._files.read()
        entries = [(decode(line, Entry), line) for line in lines_of(log)]
        if not all(entry for entry, _ in entries):
            self._files.verify()  # It raises if the cause is a later format, and not damage.
        return entries
