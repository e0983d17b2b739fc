"""The reference's decision code, and private copies of it with one file changed."""

import functools
import importlib
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, FrameType
from typing import Any, TypeVar

import quorumkit_reference
from quorumkit.plugin import Engine

PACKAGE = quorumkit_reference.__name__
FOLDER = Path(quorumkit_reference.__file__).parent

Line = tuple[str, int]
"""A file's full path, and a line number."""

_Value = TypeVar("_Value")


@dataclass(frozen=True, slots=True, kw_only=True)
class Mutant:
    profile: str
    path: Path
    source: str
    """The whole file, changed."""
    place: str
    """The file and the function, as in `gate.py Arbiter.decide`."""
    change: str
    """The changed line. With `place` it names the mutant, whatever happens to other lines."""
    lines: frozenset[Line] | None
    """The change has no effect unless one of these runs. `None` when it runs on import."""
    is_in_message: bool = False
    """It lies within the arguments of an error that is being raised."""

    def __str__(self) -> str:
        return f"{self.place}: {self.change}"

    def start(self) -> Engine:
        return load(self.profile, {self.path: self.source})


def decision_files(profile: str) -> list[Path]:
    """The profile's library, and the layer that turns its answers into results."""
    library = sorted((FOLDER / profile).glob("_[!_]*.py")) or [FOLDER / f"{profile}.py"]
    return [*library, FOLDER / "protocol" / f"{profile}.py"]


@functools.cache
def source_of(path: Path) -> str:
    """Read once, so that an edit during a long run cannot mix two versions."""
    return path.read_text(encoding="utf-8")


def load(profile: str, changed: Mapping[Path, str]) -> Engine:
    """A copy that shares no module with the real reference, which so stays a true oracle."""
    with _imports_apart(_Finder(changed)):
        engine: Engine = importlib.import_module(f"{PACKAGE}.protocol.{profile}").run
        return engine


def traced(function: Callable[..., _Value], *arguments: object) -> tuple[_Value, frozenset[Line]]:
    """The function's value, and the lines of the reference that it ran."""
    lines: set[Line] = set()

    def note(frame: FrameType, event: str, _: object) -> Any:
        lines.add((frame.f_code.co_filename, frame.f_lineno))
        return note

    folder, earlier = str(FOLDER), sys.gettrace()
    sys.settrace(lambda frame, *_: note if frame.f_code.co_filename.startswith(folder) else None)
    try:
        value = function(*arguments)
    finally:
        sys.settrace(earlier)
    return value, _shared(frozenset(lines))


@functools.cache
def _shared(lines: frozenset[Line]) -> frozenset[Line]:
    """Many scenarios run the same lines."""
    return lines


@contextmanager
def _imports_apart(finder: MetaPathFinder) -> Iterator[None]:
    real = _forget_modules()
    sys.meta_path.insert(0, finder)
    try:
        yield
    finally:
        sys.meta_path.remove(finder)
        _forget_modules()
        sys.modules.update(real)


def _forget_modules() -> dict[str, Any]:
    return {name: sys.modules.pop(name) for name in list(sys.modules) if _is_ours(name)}


def _is_ours(module: str) -> bool:
    return module.partition(".")[0] == PACKAGE


@dataclass(frozen=True)
class _Finder(MetaPathFinder):
    changed: Mapping[Path, str]

    def find_spec(self, name: str, path: Any, target: object = None) -> ModuleSpec | None:
        if not _is_ours(name):
            return None
        spec = PathFinder.find_spec(name, path or [str(FOLDER.parent)])
        if spec and spec.origin:
            file = Path(spec.origin)
            spec.loader = _Loader(name, spec.origin, self.changed.get(file) or source_of(file))
        return spec


class _Loader(SourceFileLoader):
    """Neither reads nor writes cached bytecode."""

    def __init__(self, name: str, path: str, source: str) -> None:
        super().__init__(name, path)
        self._source = source

    def get_code(self, fullname: str) -> CodeType:
        return _compiled(self._source, self.path)


@functools.lru_cache(maxsize=100)
def _compiled(source: str, path: str) -> CodeType:
    return compile(source, path, "exec", dont_inherit=True)
