"""Where the engine keeps what must outlive a process: named blobs of bytes."""

import os
import threading
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Protocol

from quorumkit_reference._locking import locked

__all__ = ["FileStore", "LockingStore", "MemoryStore", "StampedStore", "Store"]

# All stores in memory share one lock, because an object that holds a lock cannot be copied.
_MEMORY_LOCK = threading.RLock()


class Store(Protocol):
    """Named blobs with one writer at a time. A method that fails raises `OSError`."""

    def read(self, name: str) -> bytes | None:
        """The whole blob, or `None` if it was never written."""

    def write(self, name: str, data: bytes) -> None:
        """Replaces the blob durably. After a crash it is wholly old or wholly new."""

    def append(self, name: str, data: bytes) -> None:
        """Extends the blob durably. A crash may leave only the start of `data`."""


class LockingStore(Store, Protocol):
    """A store that several writers can share."""

    def exclusive_access(self) -> AbstractContextManager[object]:
        """Waits until nobody else is in such a block. The holder can still use every method."""


class StampedStore(Store, Protocol):
    """A store that can tell whether a blob has changed without reading it."""

    def stamp_of(self, name: str) -> str | None:
        """Text that differs after any change to the blob, or `None` if there is no blob."""

    def read_from(self, name: str, offset: int) -> bytes:
        """The bytes of an existing blob from `offset` on."""


class MemoryStore:
    """A store that lasts as long as the object."""

    def __init__(self) -> None:
        self._blobs: dict[str, bytearray] = {}
        self._changes: dict[str, int] = {}

    def read(self, name: str) -> bytes | None:
        return bytes(self._blobs[name]) if name in self._blobs else None

    def write(self, name: str, data: bytes) -> None:
        self._blobs[name] = bytearray(data)
        self._count_change(name)

    def append(self, name: str, data: bytes) -> None:
        self._blobs.setdefault(name, bytearray()).extend(data)
        self._count_change(name)

    def exclusive_access(self) -> AbstractContextManager[object]:
        return _MEMORY_LOCK

    def stamp_of(self, name: str) -> str | None:
        return str(self._changes[name]) if name in self._changes else None

    def read_from(self, name: str, offset: int) -> bytes:
        return bytes(self._blobs[name][offset:])

    def _count_change(self, name: str) -> None:
        self._changes[name] = self._changes.get(name, 0) + 1


class FileStore:
    """One file for each name, in a directory that is made on the first write."""

    def __init__(self, directory: str | os.PathLike[str]) -> None:
        self._directory = Path(directory)

    def read(self, name: str) -> bytes | None:
        try:
            return self._path(name).read_bytes()
        except FileNotFoundError:
            return None

    def write(self, name: str, data: bytes) -> None:
        path = self._path(name)
        draft = path.with_name(f".{name}.draft")
        with self.exclusive_access():
            try:
                _put(draft, "wb", data)
                draft.replace(path)
            finally:
                draft.unlink(missing_ok=True)
            _sync(self._directory)

    def append(self, name: str, data: bytes) -> None:
        path = self._path(name)
        with self.exclusive_access():
            is_new = not path.exists()
            _put(path, "ab", data)
            _backdate(path)
            if is_new:
                _sync(self._directory)

    def exclusive_access(self) -> AbstractContextManager[object]:
        """Locks the directory against the other threads and processes of this machine."""
        _make_directory(self._directory)
        return locked(self._directory)

    def stamp_of(self, name: str) -> str | None:
        try:
            status = self._path(name).stat()
        except FileNotFoundError:
            return None
        # An editor can put the modification time back, but not the time of the status change.
        return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"

    def read_from(self, name: str, offset: int) -> bytes:
        with self._path(name).open("rb") as file:
            file.seek(offset)
            return file.read()

    def _path(self, name: str) -> Path:
        if not name or name.startswith(".") or "/" in name or "\\" in name:
            raise ValueError(f"{name!r} is not a plain file name: use no slash or leading dot")
        return self._directory / name


def _put(path: Path, mode: str, data: bytes) -> None:
    with path.open(mode) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _backdate(path: Path) -> None:
    """File times move in ticks. One nanosecond back makes an edit in the same tick show."""
    with suppress(OSError):  # Only the file's owner may set its times.
        status = path.stat()
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns - 1))


def _make_directory(directory: Path) -> None:
    if not directory.exists():
        _make_directory(directory.parent)
        directory.mkdir(exist_ok=True)
        _sync(directory.parent)


def _sync(directory: Path) -> None:
    """A new or renamed file survives a power cut only once its directory is synced."""
    descriptor = os.open(directory, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
