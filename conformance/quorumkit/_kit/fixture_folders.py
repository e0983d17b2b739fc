"""Finds the files in a folder that may be fixtures."""

from collections.abc import Iterator
from pathlib import Path

from _quorumkit_common.errors import FileProblem

ENDINGS = (".yaml", ".yml", ".json")


def fixture_files(folder: Path) -> list[Path]:
    """Lists the fixture files below a folder, in the same order on every machine.

    Links are followed. Hidden files, such as an editor's, are passed over, and so are the packages
    that an adapter in the folder has installed.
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
            is_installed = path.name == "node_modules" or (path / "pyvenv.cfg").exists()
            yield from () if is_installed or path.resolve() in visited else _walk(path, visited)
        elif not path.exists():
            raise FileProblem(path, None, "is a link that leads nowhere")
        elif path.suffix.lower() in ENDINGS:
            yield path
