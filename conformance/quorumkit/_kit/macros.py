"""Expands the repetition in a fixture: `${name}`, `$for`, `$splice` and `$repeat`."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from _quorumkit_common.errors import FileProblem
from _quorumkit_common.yamlfile import MAX_DEPTH, Located
from quorumkit._kit.errors import nearest, unknown

MAX_VALUES = 1_000_000
"""How many values repetition may make in one file. Text counts once for each 64 characters."""

_COST_OF_A_GUESS = 20
"""In values. It keeps a misspelt variable in a long loop from taking minutes."""

MACRO = re.compile(r"\$(for|splice|repeat)\b")
_VARIABLE = re.compile(r"\$\{([\w-]+)\}")
_pieces = lru_cache(maxsize=1024)(_VARIABLE.split)
"""Plain text at the even places, and the names of variables between."""


class Expander:
    """Expands the values of one file. It adds to `problems` what it can read past.

    It raises `FileProblem` for the rest.
    """

    def __init__(self, path: Path, problems: list[FileProblem]) -> None:
        self._path = path
        self._problems = problems
        self._values = 0
        # By id. Holding the value keeps its id unique.
        self._fixed_sizes: dict[int, tuple[Any, int]] = {}

    @property
    def is_spent(self) -> bool:
        """Whether the file is past its limit, so that nothing more can be expanded."""
        return self._values > MAX_VALUES

    def expand(self, value: Any, variables: Mapping[str, Any], line: int) -> Any:
        """What has nothing to expand is not copied, so the result may share parts with `value`."""
        if size := self._fixed_size(value):
            self._spend(size, line)
            return value
        self._spend(1, line)
        if type(value) is str:
            return self._text(value, variables, line) if variables else value
        if type(value) is list:
            return [made for part in value for made in self._elements(part, variables, line)]
        if "$repeat" in value:
            return self._repeat(value, variables)
        if "$for" in value or "$splice" in value:
            raise FileProblem(self._path, value.line, "`$for` and `$splice` stand only in a list")
        return self._mapping(value, variables)

    def _fixed_size(self, value: Any) -> int:
        """How many values this is, or 0 if it has a variable or a macro."""
        if type(value) is not list and type(value) is not Located:
            return type(value) is not str or "${" not in value
        if id(value) not in self._fixed_sizes:
            keys, parts = (value, value.values()) if isinstance(value, dict) else ((), value)
            sizes = list(map(self._fixed_size, parts))
            is_fixed = all(sizes) and "$" not in "".join(keys)
            self._fixed_sizes[id(value)] = value, 1 + sum(sizes) if is_fixed else 0
        return self._fixed_sizes[id(value)][1]

    def _mapping(self, mapping: Located, variables: Mapping[str, Any]) -> Located:
        expanded = Located()
        expanded.line, expanded.lines = mapping.line, mapping.lines
        lines = mapping.lines
        for key, part in mapping.items():
            line = lines.get(key, mapping.line)
            name = str(self._text(key, variables, line)) if variables and "${" in key else key
            if type(part) is str:  # Most are, and a call for each is slow.
                self._values += 1
                is_filled = variables and "${" in part
                expanded[name] = self._text(part, variables, line) if is_filled else part
            else:
                expanded[name] = self.expand(part, variables, line)
        return expanded

    def _text(self, text: str, variables: Mapping[str, Any], line: int) -> Any:
        pieces = _pieces(text).copy()
        if len(pieces) == 3 and not pieces[0] and not pieces[2]:
            return self._lookup(pieces[1], variables, line)
        self._spend(len(text) // 64, line)
        for place in range(1, len(pieces), 2):
            pieces[place] = str(self._lookup(pieces[place], variables, line))
        return "".join(pieces)

    def _lookup(self, name: str, variables: Mapping[str, Any], line: int) -> Any:
        if name not in variables:
            problem = FileProblem(self._path, line, unknown("variable", name, variables))
            self._spend(_COST_OF_A_GUESS * len(variables), line)
            if (meant := nearest(name, variables)) is None:
                raise problem
            self._problems.append(problem)
            name = meant
        self._weigh(variables[name], line, 0)
        return variables[name]

    def _elements(self, value: Any, variables: Mapping[str, Any], line: int) -> Iterable[Any]:
        if type(value) is Located and "$for" in value:
            return self._loop(value, variables)
        if type(value) is Located and "$splice" in value:
            elements: list[Any] = self._arguments(value, variables, {"$splice": list})[0]
            return elements
        return [self.expand(value, variables, line)]

    def _loop(self, loop: Located, variables: Mapping[str, Any]) -> Iterable[Any]:
        values: Iterable[Any]
        if "in" in loop:
            name, values = self._arguments(loop, variables, {"$for": str, "in": list}, "give")
        else:
            kinds = {"$for": str, "from": int, "to": int}
            name, first, last = self._arguments(loop, variables, kinds, "give")
            if last - first > MAX_VALUES:
                self._spend(last - first, loop.line)
            values = range(first, last + 1)
        for value in values:
            self._spend(1, loop.line)
            yield from self._elements(loop["give"], {**variables, name: value}, loop.line)

    def _repeat(self, macro: Located, variables: Mapping[str, Any]) -> str:
        text, times = self._arguments(macro, variables, {"$repeat": str, "times": int})
        self._spend(max(len(text), 1) * abs(times) // 64, macro.line)
        return str(text * times)

    def _arguments(
        self, macro: Located, variables: Mapping[str, Any], kinds: Mapping[str, type], *others: str
    ) -> list[Any]:
        if macro.keys() == {*kinds, *others}:
            values = [self.expand(macro[key], variables, macro.line) for key in kinds]
            if list(map(type, values)) == list(kinds.values()):
                return values
        words = {str: "TEXT", int: "INTEGER", list: "LIST"}
        form = [f"{key}: {words[kind]}" for key, kind in kinds.items()]
        form += [f"{key}: VALUE" for key in others]
        raise FileProblem(self._path, macro.line, f"write this as {{{', '.join(form)}}}")

    def _weigh(self, value: Any, line: int, depth: int) -> None:
        self._spend(1 + (len(value) // 64 if type(value) is str else 0), line)
        if depth > MAX_DEPTH:
            cause = f"nesting is deeper than the limit of {MAX_DEPTH} levels"
            raise FileProblem(self._path, line, cause)
        if isinstance(value, (dict, list)):
            for part in value.values() if isinstance(value, dict) else value:
                self._weigh(part, line, depth + 1)

    def _spend(self, values: int, line: int) -> None:
        self._values += values
        if self._values > MAX_VALUES:
            cause = f"repetition expands past the limit of {MAX_VALUES:,} values"
            raise FileProblem(self._path, line, cause)
