"""Finds the fixture files in a folder."""

from collections.abc import Iterator
from pathlib import Path

from quorumkit.errors import FileProblem

ENDINGS = (".yaml", ".yml", ".json")


def fixture_files(folder: Path) -> list[Path]:
    """In the same order on every machine. Raises `FileProblem`.

    Links are followed. Hidden files, such as an editor's, are passed over.
    """
    return list(_walk(folder, set()))


def _walk(folder: Path, visited: set[Path]) -> Iterator[Path]:
    visited.add(folder.resolve())
    try:
        paths = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    except OSError as error:
        raise FileProblem(folder, None, f"cannot be read: {error.strerror}") from None
    for path in paths:
        if path.is_dir():
            yield from () if path.resolve() in visited else _walk(path, visited)
        elif not path.exists():
            raise FileProblem(path, None, "is a link that leads nowhere")
        elif path.suffix.lower() in ENDINGS:
            yield path
