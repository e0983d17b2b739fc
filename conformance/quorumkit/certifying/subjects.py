"""The files and folders that a certificate is about."""

import hashlib
import os
from collections.abc import Iterator
from pathlib import Path

import msgspec

from quorumkit.errors import FileProblem
from quorumkit.reporting.values import as_unicode

LEFT_OUT = (".git", "__pycache__")
"""These change without a change to the source, and the second does so during a run."""


class Subject(msgspec.Struct, frozen=True):
    name: str
    digest: dict[str, str]

    @classmethod
    def of(cls, path: Path) -> "Subject":
        """A file has a `sha256` digest, and a folder in-toto's `dirHash`. Raises `FileProblem`."""
        try:
            digest = {"dirHash": _dir_hash(path)} if path.is_dir() else {"sha256": _sha256(path)}
        except OSError as error:
            unreadable = Path(error.filename or path)
            raise FileProblem(unreadable, None, f"cannot be read: {error.strerror}") from None
        return cls(as_unicode(path.name or path.resolve().name), digest)

    def is_at(self, path: Path) -> bool:
        try:
            return Subject.of(path) == self
        except FileProblem:
            return False

    def __str__(self) -> str:
        return " ".join([self.name, *(f"{kind}:{value}" for kind, value in self.digest.items())])


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _dir_hash(folder: Path) -> str:
    """The SHA-256 of what `sha256sum` prints for every file, sorted by path."""
    files = sorted(
        (os.fsencode(path.relative_to(folder)), digest) for path, digest in _files(folder, folder)
    )
    if not files:
        raise FileProblem(folder, None, "the folder has no file")
    listing = b"".join(b"%s  %s\n" % (digest.encode(), name) for name, digest in files)
    return hashlib.sha256(listing).hexdigest()


def _files(folder: Path, root: Path) -> Iterator[tuple[Path, str]]:
    for path in folder.iterdir():
        if path.name in LEFT_OUT:
            continue
        if "\n" in path.name:
            raise FileProblem(path, None, "a name with a line break cannot be certified")
        if path.is_symlink():
            yield path, _link_digest(path, root)
        elif path.is_dir():
            yield from _files(path, root)
        elif path.is_file():
            yield path, _sha256(path)


def _link_digest(link: Path, root: Path) -> str:
    """Where the link points. What it points at must be covered too, so must be in the folder."""
    target, inside = Path(os.path.realpath(link)), root.resolve()
    if not target.is_relative_to(inside) or set(LEFT_OUT) & set(target.relative_to(inside).parts):
        cause = "is a link out of the subject; certify a folder that holds both ends, or a copy"
        raise FileProblem(link, None, cause)
    return hashlib.sha256(b"link to " + os.fsencode(target.relative_to(inside))).hexdigest()
