"""The bytes of the audit log: lines of canonical JSON (RFC 8785), signed with HMAC-SHA-256."""

import hmac
from collections.abc import Mapping
from typing import Any, TypeVar

import msgspec
import rfc8785
from msgspec import Struct
from msgspec.structs import replace

from _quorumkit_common.canonical import canonical_record
from quorumkit_reference.quorum._manager import Ballot, Record, Status, Strategy

FORMAT = 1
LOG = "audit.jsonl"
HEAD = "audit-head.json"
SEAL = "audit-seal.txt"


class SignedBallot(Struct, frozen=True):
    voter: str
    vote: bool
    mac: str


class Entry(Struct, frozen=True):
    """A line of the log. `previous` is the `mac` of the line before, or empty."""

    format: int
    previous: str
    id: str
    type: str
    strategy: Strategy
    decision: Status
    voters: int
    required: int
    votes: tuple[SignedBallot, ...]
    mac: str = ""


class Head(Struct, frozen=True):
    """Names the last entry, so that a shortened log shows."""

    format: int
    last: str
    mac: str = ""


Signed = TypeVar("Signed", Entry, Head)


class Signer:
    """Each MAC covers a label for its purpose, so that none can stand in for another."""

    def __init__(self, key: bytes) -> None:
        self._key = key

    def entry(self, record: Record, previous: str) -> Entry:
        votes = tuple(
            SignedBallot(ballot.voter, ballot.vote, self._vote_mac(previous, record.id, ballot))
            for ballot in record.votes
        )
        fields = {**msgspec.structs.asdict(record), "votes": votes}
        return self._signed(Entry(FORMAT, previous, **fields))

    def head(self, last: str) -> Head:
        return self._signed(Head(FORMAT, last))

    def accepts(self, value: Signed, line: bytes) -> bool:
        """Whether signing `value` gives just this line, so that no unsigned byte hides in it."""
        return hmac.compare_digest(encode(self._signed(value)), line)

    def verified(self, line: bytes, kind: type[Signed]) -> Signed | None:
        value = decode(line, kind)
        return value if value and self.accepts(value, line) else None

    def has_signed(self, label: str, fields: Mapping[str, Any]) -> bool:
        """Whether an object of any shape bears this key's MAC."""
        unsigned = rfc8785.dumps([label, {**fields, "mac": ""}])
        return _same(str(fields.get("mac")), self._mac_of(unsigned))

    def seal(self, stamp: str, head: bytes) -> bytes:
        return self._mac("seal", stamp, head.hex()).encode() + b"\n"

    def accepts_seal(self, seal: bytes, stamp: str, head: bytes) -> bool:
        return hmac.compare_digest(self.seal(stamp, head), seal)

    def forged_voters(self, entry: Entry) -> tuple[str, ...]:
        return tuple(
            ballot.voter
            for ballot in entry.votes
            if not _same(ballot.mac, self._vote_mac(entry.previous, entry.id, ballot))
        )

    def _signed(self, value: Signed) -> Signed:
        label = "head" if isinstance(value, Head) else "record"
        return replace(value, mac=self._mac(label, replace(value, mac="")))

    def _vote_mac(self, previous: str, id: str, ballot: Ballot | SignedBallot) -> str:
        return self._mac("vote", previous, id, ballot.voter, ballot.vote)

    def _mac(self, *parts: object) -> str:
        return self._mac_of(canonical_record(parts))

    def _mac_of(self, message: bytes) -> str:
        return hmac.digest(self._key, message, "sha256").hex()


def encode(value: Entry | Head) -> bytes:
    return canonical_record(value) + b"\n"


def decode(line: bytes, kind: type[Signed]) -> Signed | None:
    """The value in a line, or `None` for a wrong form or a later format. It is not verified."""
    try:
        value = msgspec.json.decode(line, type=kind)
    except (msgspec.DecodeError, ValueError, RecursionError):
        return None
    return None if value.format > FORMAT else value


def lines_of(log: bytes) -> list[bytes]:
    """The finished lines. What follows the last line end is a write that was cut short."""
    return [line + b"\n" for line in log.split(b"\n")[:-1]]


def record_in(entry: Entry) -> Record:
    return msgspec.convert(entry, Record, from_attributes=True)


def _same(stored: str, computed: str) -> bool:
    return hmac.compare_digest(stored.encode(), computed.encode())
