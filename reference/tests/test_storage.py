import os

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
