"""Parses the fixtures of a run on two cores, since that takes longer than running them.

A second process starts on the first file while the kit is still importing its modules. The kit
never waits for it: when the next file is not ready, it parses one from the far end instead. A file
with any problem is left to the usual reading, which reports it.
"""

import gc
import os
import pickle
import signal
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import Any, TypeAlias

from _quorumkit_common.errors import FileProblem
from _quorumkit_common.textfile import read_text
from quorumkit._kit.fixture_folders import fixture_files

LEAST_BYTES = 300_000
"""Less than this is parsed in about the time that a process takes to start."""

_Parsed: TypeAlias = dict[tuple[Path, str], Any]
"""Documents by path and text, so that one is not used if its file has changed since."""

_awaited: dict[Path, Path] = {}
"""Each file that the kit has not got yet, with the place where the other process will put it."""
_parsed: _Parsed = {}
_second_process = ExitStack()
"""Closing it stops that process, and removes its folder."""


@contextmanager
def reading_ahead(paths: Sequence[Path]) -> Iterator[None]:
    """Starts the second process, if the folders among these paths hold enough to be worth it."""
    try:
        with suppress(FileProblem, OSError):
            files = [each for path in paths if path.is_dir() for each in fixture_files(path)]
            if sum(each.stat().st_size for each in files) >= LEAST_BYTES:
                _start(list(filter(Path.is_file, files)))
        yield
    finally:
        _awaited.clear()
        _parsed.clear()
        _second_process.close()


def parsed_ahead(path: Path, text: str) -> Any:
    """The file's document, or `None` if it is still to be parsed."""
    while path in _awaited:
        if _awaited[path].exists():
            _parsed.update(pickle.loads(_awaited.pop(path).read_bytes()))
        else:
            _parsed.update(_parse(_awaited.popitem()[0]))
    if not _awaited:
        _second_process.close()
    return _parsed.pop((path, text), None)


def _start(files: Sequence[Path]) -> None:
    from tempfile import TemporaryDirectory

    import_module("_quorumkit_common.yamlfile")  # Once, for both processes.
    folder = Path(_second_process.enter_context(TemporaryDirectory(prefix="quorumkit-")))
    places = {path: folder / str(number) for number, path in enumerate(files)}
    # A fork is safe here, even on macOS: no thread runs yet, and the child only parses.
    if not (process := os.fork()):
        try:
            _parse_all(places)
        finally:
            os._exit(0)
    _second_process.callback(_stop, process)
    _awaited.update(places)


def _stop(process: int) -> None:
    with suppress(ProcessLookupError, ChildProcessError):
        os.kill(process, signal.SIGKILL)
        os.waitpid(process, 0)


def _parse_all(places: Mapping[Path, Path]) -> None:
    """The second process. A document appears under its final name only when it is whole."""
    gc.disable()  # Documents have no cycles.
    for path, place in places.items():
        place.with_suffix(".part").write_bytes(pickle.dumps(_parse(path)))
        place.with_suffix(".part").rename(place)


def _parse(path: Path) -> _Parsed:
    from _quorumkit_common.yamlfile import parse_yaml  # A small run starts its adapter first.

    try:
        text = read_text(path)
        return {(path, text): parse_yaml(text, path)}
    except FileProblem:
        return {}
