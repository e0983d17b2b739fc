"""Makes a command mean the same in another working directory."""

import os
import shutil
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

_SUBCOMMANDS = ("consilium", "verdict")


def anchored(command: Sequence[str]) -> list[str]:
    """The command with its relative paths made absolute. Links stay, as a virtualenv needs."""
    program, *arguments = command
    found = shutil.which(program)
    words = [str(Path(found).absolute()) if found else program, *map(_argument, arguments)]
    search_path = _python_path(arguments)
    return ["env", f"PYTHONPATH={search_path}", *words] if found and search_path else words


def _argument(word: str) -> str:
    option, equals, value = word.partition("=")
    if word.startswith("-"):
        return option + equals + _path(value)
    return word if word in _SUBCOMMANDS else _path(word)


def _path(word: str) -> str:
    """A bare word that names a folder, such as `run` or `test`, is more likely no path."""
    looks_like_path = "/" in word or word in (".", "..")
    # Unlike the methods of `Path`, these take any text, such as a long inline script.
    exists = os.path.exists if looks_like_path else os.path.isfile
    return str(Path(word).absolute()) if exists(word) else word


def _python_path(arguments: Sequence[str]) -> str | None:
    """`PYTHONPATH`, where `python -m` or a relative entry needs this directory."""
    entries = [entry for entry in os.environ.get("PYTHONPATH", "").split(os.pathsep) if entry]
    modules = [name.partition(".")[0] for option, name in pairwise(arguments) if option == "-m"]
    if any(Path(name).is_dir() or Path(f"{name}.py").is_file() for name in modules):
        entries.insert(0, ".")
    if all(Path(entry).is_absolute() for entry in entries):
        return None
    return os.pathsep.join(str(Path(entry).absolute()) for entry in entries)
