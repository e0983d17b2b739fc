import os
import threading

import pytest

from quorumkit_reference.storage import FileStore, MemoryStore


@pytest.fixture(params=["memory", "file"])
def store(request, tmp_path):
    return MemoryStore() if request.param == "memory" else FileStore(tmp_path / "new" / "état")


def test_a_blob_that_was_never_written_differs_from_an_empty_one(store):
    assert store.read("a") is None
    store.write("a", b"")
    assert store.read("a") == b""


def test_a_write_replaces_and_an_append_extends(store):
    store.append("a", b"old")
    store.write("a", b"1\r\n")
    store.append("a", b"\xff")
    store.append("b", b"2")
    assert (store.read("a"), store.read("b")) == (b"1\r\n\xff", b"2")


def test_a_failed_write_leaves_the_old_file_and_no_other(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError("full")

    FileStore(tmp_path).write("a", b"old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="full"):
        FileStore(tmp_path).write("a", b"new")
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"a": b"old"}


@pytest.mark.parametrize("name", ["", "..", "../a", "a/b", ".a.draft"])
def test_a_name_stays_inside_the_directory(tmp_path, name):
    with pytest.raises(ValueError, match="plain file name"):
        FileStore(tmp_path / "store").write(name, b"")


def test_a_stamp_changes_with_its_blob_alone(store):
    stamps = [store.stamp_of("a")]
    for change in (store.append, store.append, store.write):
        change("a", b"12")
        stamps.append(store.stamp_of("a"))
    store.write("b", b"")
    assert (stamps[0], len(set(stamps)), store.stamp_of("a")) == (None, 4, stamps[-1])
    assert (store.read_from("a", 1), store.read_from("a", 9)) == (b"2", b"")


def test_threads_that_update_a_blob_with_exclusive_access_lose_nothing(store):
    def update():
        for _ in range(20):
            with store.exclusive_access():
                store.write("a", (store.read("a") or b"") + b"x")
            store.write("b", b"whole" * 1000)

    threads = [threading.Thread(target=update, daemon=True) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join(60)
    assert (store.read("a"), store.read("b")) == (b"x" * 60, b"whole" * 1000)
