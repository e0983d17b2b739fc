"""Expands the repetition in a fixture: `${name}`, `$for`, `$splice` and `$repeat`."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from _quorumkit_common.errors import FileProblem
from _quorumkit_common.yamlfile import MAX_DEPTH, Located
from quorumkit._kit.errors import unknown

MAX_VALUES = 1_000_000
"""How many values repetition may make in one file. Text counts once for each 64 characters."""

MACRO = re.compile(r"\$(for|splice|repeat)\b")
_VARIABLE = re.compile(r"\$\{([\w-]+)\}")


class Expander:
    """Expands the values of one file. Raises `FileProblem`."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._values = 0

    def expand(self, value: Any, variables: Mapping[str, Any], line: int) -> Any:
        self._spend(1, line)
        if type(value) is str:
            return self._text(value, variables, line) if variables and "${" in value else value
        if type(value) is list:
            return [made for part in value for made in self._elements(part, variables, line)]
        if type(value) is not Located:
            return value
        if "$repeat" in value:
            return self._repeat(value, variables)
        if "$for" in value or "$splice" in value:
            raise FileProblem(self._path, value.line, "`$for` and `$splice` stand only in a list")
        return self._mapping(value, variables)

    def _mapping(self, mapping: Located, variables: Mapping[str, Any]) -> Located:
        expanded = Located()
        expanded.line, expanded.lines = mapping.line, mapping.lines
        lines = mapping.lines
        for key, part in mapping.items():
            line = lines.get(key, mapping.line)
            name = str(self._text(key, variables, line)) if variables and "${" in key else key
            if type(part) is str and "${" not in part:  # Most are, and a call for each is slow.
                self._values += 1
                expanded[name] = part
            else:
                expanded[name] = self.expand(part, variables, line)
        return expanded

    def _text(self, text: str, variables: Mapping[str, Any], line: int) -> Any:
        def lookup(use: re.Match[str]) -> Any:
            if use[1] not in variables:
                raise FileProblem(self._path, line, unknown("variable", use[1], variables))
            self._weigh(variables[use[1]], line, 0)
            return variables[use[1]]

        if whole := _VARIABLE.fullmatch(text):
            return lookup(whole)
        self._spend(len(text) // 64, line)
        return _VARIABLE.sub(lambda use: str(lookup(use)), text)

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
        if isinstance(value, dict | list):
            for part in value.values() if isinstance(value, dict) else value:
                self._weigh(part, line, depth + 1)

    def _spend(self, values: int, line: int) -> None:
        self._values += values
        if self._values > MAX_VALUES:
            cause = f"repetition expands past the limit of {MAX_VALUES:,} values"
            raise FileProblem(self._path, line, cause)
