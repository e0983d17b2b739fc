"""An open log, while others edit its files or append to them."""

import os
import pickle
import subprocess
import sys
import threading

import pytest

from quorumkit_reference.quorum import (
    AuditLog,
    Ballot,
    LogState,
    Record,
    Status,
    Strategy,
    TamperedLog,
    VoteManager,
)
from quorumkit_reference.storage import FileStore, MemoryStore

KEY = b"0123456789abcdef"
LOG, HEAD, SEAL = "audit.jsonl", "audit-head.json", "audit-seal.txt"
WRITER = f"""
import sys
from quorumkit_reference.quorum import AuditLog, VoteManager
from quorumkit_reference.storage import FileStore

manager = VoteManager(["a"], audit=AuditLog(FileStore(sys.argv[1]), key={KEY!r}))
for number in range(60):
    manager.propose(id := f"{{sys.argv[2]}}{{number}}", "deploy")
    manager.vote(id, "a", True)
"""


class PlainStore:
    """It has only the three methods of `Store`, and a `lock` that means something else."""

    def __init__(self, directory):
        files = FileStore(directory)
        self.read, self.write, self.append = files.read, files.write, files.append
        self.lock = threading.Lock()


class MeteredStore(FileStore):
    bytes_read = 0

    def read(self, name):
        return self._metered(super().read(name))

    def read_from(self, name, offset):
        return self._metered(super().read_from(name, offset))

    def _metered(self, data):
        self.bytes_read += len(data or b"")
        return data


def add(log, *ids):
    ballots = (Ballot("a", True),)
    log.append(Record(id, "t", Strategy.MAJORITY, Status.APPROVED, 1, 1, ballots) for id in ids)


def assert_holds(store, ids):
    log = AuditLog(store, key=KEY)
    assert (sorted(each.id for each in log.records()), log.verify_log()) == (
        sorted(ids),
        LogState.INTACT,
    )


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def edit_in_place(folder, _=None):
    with (folder / LOG).open("r+b") as file:
        file.seek(file.read().index(b"approved"))
        file.write(b"rejected")


def replace_with_edited_copy(folder, _):
    before = (folder / LOG).stat()
    (folder / "copy").write_bytes((folder / LOG).read_bytes().replace(b"true", b"null", 1))
    os.utime(folder / "copy", ns=(before.st_atime_ns, before.st_mtime_ns))
    (folder / "copy").replace(folder / LOG)


def put_back(*names):
    return lambda folder, earlier: [(folder / name).write_bytes(earlier[name]) for name in names]


def delete(*names):
    return lambda folder, _: [(folder / name).unlink() for name in names]


EDITS = {
    "same size": edit_in_place,
    "replaced": replace_with_edited_copy,
    "cut within a line": lambda folder, _: os.truncate(folder / LOG, 100),
    "emptied": lambda folder, _: os.truncate(folder / LOG, 0),
    "line added": lambda folder, _: FileStore(folder).append(LOG, b"{}\n"),
    "head edited": lambda folder, _: (folder / HEAD).write_bytes(b"{}\n"),
    "earlier log": put_back(LOG),
    "earlier head": put_back(HEAD),
    "both earlier": put_back(LOG, HEAD),
    "log deleted": delete(LOG),
    "head deleted": delete(HEAD),
    "both deleted": delete(LOG, HEAD),
}


@pytest.mark.parametrize("edit", EDITS)
@pytest.mark.parametrize("kind", [FileStore, PlainStore])
@pytest.mark.parametrize("last_use", ["append", "verify", "read", "append by another"])
def test_an_open_log_takes_no_record_after_an_edit(tmp_path, kind, edit, last_use):
    log, other = AuditLog(kind(tmp_path), key=KEY), AuditLog(kind(tmp_path), key=KEY)
    add(other, "a")
    earlier = contents(tmp_path)
    add(other, "b")
    if last_use == "verify":
        log.verify_log()
    elif last_use == "read":
        log.records()
    else:
        add(log, "c")
    if last_use == "append by another":
        add(other, "d")

    EDITS[edit](tmp_path, earlier)
    edited = contents(tmp_path)
    for _ in range(2):
        with pytest.raises(TamperedLog):
            add(log, "z")
        assert log.verify_log() is LogState.TAMPERED
    assert contents(tmp_path) == edited


def test_an_edit_in_memory_stops_a_decision_until_the_log_is_restored():
    store = MemoryStore()
    log = AuditLog(store, key=KEY)
    manager = VoteManager(["a"], audit=log)
    add(log, "old")
    sound = store.read(LOG)
    store.write(LOG, sound.replace(b"approved", b"rejected"))
    pending = manager.propose("p", "deploy")
    with pytest.raises(TamperedLog):
        manager.vote("p", "a", True)
    assert manager.status("p") == pending

    store.write(LOG, sound)
    manager.vote("p", "a", True)
    assert_holds(store, ["old", "p"])


def test_an_edit_that_the_stamp_misses_stops_appends_once_it_is_found(tmp_path, monkeypatch):
    monkeypatch.setattr(FileStore, "stamp_of", lambda store, name: "always the same")
    log = AuditLog(FileStore(tmp_path), key=KEY)
    add(log, "a")
    edit_in_place(tmp_path)
    assert log.verify_log() is LogState.TAMPERED
    with pytest.raises(TamperedLog):
        add(log, "b")


def test_an_edit_made_while_records_are_signed_stops_the_next_append(tmp_path):
    def ballots():
        edit_in_place(tmp_path)
        yield Ballot("a", True)

    log = AuditLog(FileStore(tmp_path), key=KEY)
    add(log, "a")
    log.append([Record("b", "t", Strategy.MAJORITY, Status.APPROVED, 1, 1, ballots())])
    with pytest.raises(TamperedLog):
        add(log, "c")


@pytest.mark.parametrize("writers", [1, 2, 3])
def test_an_append_reads_only_the_head_and_what_others_added(tmp_path, writers):
    store = MeteredStore(tmp_path)
    logs = [AuditLog(store, key=KEY) for _ in range(writers)]
    add(logs[0], *["old"] * 100)
    for log in logs * 3:
        add(log, "early")
    store.bytes_read = 0
    for log in logs * 2:
        add(log, "late")
    assert store.bytes_read < 2 * writers * 1000 < (tmp_path / LOG).stat().st_size
    assert (tmp_path / SEAL).exists() == (writers > 1)
    assert_holds(store, ["old"] * 100 + ["early", "early", "early", "late", "late"] * writers)


@pytest.mark.parametrize("kind", [FileStore, PlainStore])
def test_a_writer_mends_what_another_left_unfinished(tmp_path, kind):
    one, other = AuditLog(kind(tmp_path), key=KEY), AuditLog(kind(tmp_path), key=KEY)
    for log, id in zip([one, other] * 2, "abcd", strict=True):
        add(log, id)
    FileStore(tmp_path).append(LOG, b'{"decision":')
    add(one, "e")
    add(other, "f")
    assert_holds(kind(tmp_path), "abcdef")


def test_a_late_undo_spares_the_records_of_another_writer(tmp_path):
    def fail(name, data):
        raise OSError("the disk failed")

    store = FileStore(tmp_path)
    one = AuditLog(store, key=KEY)
    add(one, "a")
    store.write = fail
    with pytest.raises(OSError, match="the disk failed"):
        add(one, "b")
    del store.write
    add(AuditLog(FileStore(tmp_path), key=KEY), "c")
    add(one, "d")
    assert_holds(store, "abcd")


@pytest.mark.parametrize("shared", ["folder", "log", "memory"])
def test_threads_all_succeed_and_a_reader_meets_no_half_append(tmp_path, shared):
    memory, folder, states = MemoryStore(), tmp_path / "new", []

    def store():
        return memory if shared == "memory" else FileStore(folder)

    def write(prefix):
        log = common if shared == "log" else AuditLog(store(), key=KEY)
        for number in range(30):
            add(log, f"{prefix}{number}")
            if number % 10 == 0:
                states.append(log.verify_log())

    common = AuditLog(store(), key=KEY)
    threads = [threading.Thread(target=write, args=[prefix], daemon=True) for prefix in "abc"]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join(60)
    assert states == [LogState.INTACT] * 9
    assert_holds(store(), [f"{prefix}{number}" for prefix in "abc" for number in range(30)])


def test_processes_all_succeed(tmp_path):
    folder = tmp_path / "new"
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, folder, each]) for each in "abc"]
    try:
        assert [writer.wait(60) for writer in writers] == [0, 0, 0]
    finally:
        for writer in writers:
            writer.kill()
    assert_holds(FileStore(folder), [f"{each}{number}" for each in "abc" for number in range(60)])


def test_reading_creates_nothing(tmp_path):
    assert_holds(FileStore(tmp_path / "absent"), [])
    assert contents(tmp_path) == {}


def test_an_open_log_can_be_handed_to_another_process(tmp_path):
    log = AuditLog(FileStore(tmp_path), key=KEY)
    add(log, "a")
    add(pickle.loads(pickle.dumps(log)), "b")
    add(log, "c")
    assert_holds(FileStore(tmp_path), "abc")
