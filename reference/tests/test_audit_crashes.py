"""The writer is killed, or its store fails, at every point where that can happen."""

import copy
from itertools import count

import pytest

from quorumkit_reference.quorum import (
    AuditLog,
    Ballot,
    Electorate,
    LogState,
    Record,
    Status,
    Strategy,
    VoteManager,
)
from quorumkit_reference.storage import MemoryStore

KEY = b"0123456789abcdef"


def copy_log(source, target):
    for name in ("audit.jsonl", "audit-head.json"):
        if (data := source.read(name)) is not None:
            target.write(name, data)


class FilmedStore(MemoryStore):
    """Keeps each state that a kill could leave behind."""

    def __init__(self, start):
        super().__init__()
        copy_log(start, super())
        self.frames = []

    def write(self, name, data):
        super().write(name, data)
        self._film()

    def append(self, name, data):
        for byte in data:
            super().append(name, bytes([byte]))
            self._film()

    def _film(self):
        self.frames.append(MemoryStore())
        copy_log(self, self.frames[-1])


class FailingStore(MemoryStore):
    """The changes whose numbers are in `failures` raise, after the given share took effect."""

    failures, share, numbers = (), 0, count()

    def write(self, name, data):
        fails = next(self.numbers) in self.failures
        if not fails or self.share == 1:
            super().write(name, data)
        if fails:
            raise OSError("the disk failed")

    def append(self, name, data):
        fails = next(self.numbers) in self.failures
        super().append(name, data[: int(len(data) * self.share)] if fails else data)
        if fails:
            raise OSError("the disk failed")


def record(id):
    return Record(id, "t", Strategy.MAJORITY, Status.APPROVED, 1, 1, (Ballot("é", True),))


def ids(log):
    return [record.id for record in log.records()]


def frames_of_appending(store, *new):
    filmed = FilmedStore(store)
    AuditLog(filmed, key=KEY).append(map(record, new))
    return filmed.frames


def assert_recovers(frame, expected):
    log = AuditLog(copy.deepcopy(frame), key=KEY)
    assert ids(log) == expected
    assert all(log.verify(id).valid for id in expected)
    log.append([record("next")])
    assert (ids(log), log.verify_log()) == ([*expected, "next"], LogState.INTACT)


@pytest.mark.parametrize("earlier", [[], ["old"]])
def test_a_kill_at_any_byte_loses_no_finished_record(earlier):
    store = frames_of_appending(MemoryStore(), *earlier)[-1] if earlier else MemoryStore()
    *cut_short, finished = frames_of_appending(store, "a", "b")
    assert len(cut_short) > 500
    for frame in cut_short:
        data = frame.read("audit.jsonl") or b""
        state = AuditLog(frame, key=KEY).verify_log()
        assert state is (LogState.INTERRUPTED if data else LogState.INTACT)
        assert_recovers(frame, [*earlier, "a", "b"][: data.count(b"\n")])
    assert AuditLog(finished, key=KEY).verify_log() is LogState.INTACT


def test_a_second_kill_while_mending_loses_nothing_either():
    torn = frames_of_appending(MemoryStore(), "a", "b")[-20]
    for frame in frames_of_appending(torn, "c"):
        assert_recovers(frame, ["a", "c"][: frame.read("audit.jsonl").count(b"\n")])


def test_tampering_still_shows_after_a_kill():
    torn = frames_of_appending(MemoryStore(), "a", "b")[-20]
    torn.write("audit.jsonl", torn.read("audit.jsonl").replace(b"approved", b"rejected"))
    assert AuditLog(torn, key=KEY).verify_log() is LogState.TAMPERED


@pytest.mark.parametrize("share", [0, 0.7, 1])
@pytest.mark.parametrize("failures", [{0}, {1}, {2}, {1, 2}, {1, 3}, {2, 3}, {2, 4}], ids=str)
def test_a_failing_store_leaves_neither_decisions_nor_records(failures, share):
    store = FailingStore()
    log = AuditLog(store, key=KEY)
    manager = VoteManager(["a", "b"], electorate=Electorate.LIVE, audit=log)
    for id in ("p", "q"):
        manager.propose(id, "deploy")
        manager.vote(id, "a", True)

    store.failures, store.share, store.numbers = failures, share, count()
    with pytest.raises(OSError, match="the disk failed"):
        manager.leave("b")
    store.failures = ()
    assert manager.members == {"a", "b"}
    assert {manager.status(id).status for id in "pq"} == {Status.PENDING}
    assert (ids(log), log.verify_log()) == ([], LogState.INTACT)

    manager.leave("b")
    assert {manager.status(id).status for id in "pq"} == {Status.APPROVED}
    assert (ids(log), log.verify_log()) == (["p", "q"], LogState.INTACT)
