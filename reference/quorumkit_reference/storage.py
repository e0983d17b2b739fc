"""Where the engine keeps what must outlive a process: named blobs of bytes."""

import os
from pathlib import Path
from typing import Protocol

__all__ = ["FileStore", "MemoryStore", "Store"]


class Store(Protocol):
    """Named blobs with one writer at a time. A method that fails raises `OSError`."""

    def read(self, name: str) -> bytes | None:
        """The whole blob, or `None` if it was never written."""

    def write(self, name: str, data: bytes) -> None:
        """Replaces the blob durably. After a crash it is wholly old or wholly new."""

    def append(self, name: str, data: bytes) -> None:
        """Extends the blob durably. A crash may leave only the start of `data`."""


class MemoryStore:
    """A store that lasts as long as the object."""

    def __init__(self) -> None:
        self._blobs: dict[str, bytes] = {}

    def read(self, name: str) -> bytes | None:
        return self._blobs.get(name)

    def write(self, name: str, data: bytes) -> None:
        self._blobs[name] = data

    def append(self, name: str, data: bytes) -> None:
        self._blobs[name] = self._blobs.get(name, b"") + data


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
        try:
            self._put(draft, "wb", data)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
        _sync(self._directory)

    def append(self, name: str, data: bytes) -> None:
        path = self._path(name)
        is_new = not path.exists()
        self._put(path, "ab", data)
        if is_new:
            _sync(self._directory)

    def _path(self, name: str) -> Path:
        if not name or name.startswith(".") or "/" in name or "\\" in name:
            raise ValueError(f"{name!r} is not a plain file name: use no slash or leading dot")
        return self._directory / name

    def _put(self, path: Path, mode: str, data: bytes) -> None:
        _make_directory(self._directory)
        with path.open(mode) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())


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
