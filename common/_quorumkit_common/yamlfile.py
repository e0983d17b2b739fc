"""Reads YAML or JSON strictly, with line numbers.

Values are built from the parser's events. That is several times as fast as PyYAML's loader, and
lets a repeated key, deep nesting or an alias bomb be refused as soon as it is met.
"""

import json
import math
import re
from collections.abc import Callable
from pathlib import Path
from sys import intern
from typing import Any

import yaml
from yaml import AliasEvent, MappingEndEvent, MappingStartEvent, ScalarEvent, SequenceEndEvent

from _quorumkit_common.errors import FileProblem
from _quorumkit_common.textfile import left_by_pasting, read_text
from _quorumkit_common.yaml_events import (
    NextEvent,
    has_old_breaks,
    has_tabbed_blanks,
    json_events,
    mended_events,
    unmended_events,
)

MAX_DEPTH = 64
MAX_EXPANSION = 1_000_000
"""How many values aliases may add to one file. Text counts once for each 64 characters."""

_INTEGER = re.compile(r"[-+]?(0|[1-9][0-9]{0,308})")
_DECIMAL = re.compile(r"[-+]?((0|[1-9][0-9]*)(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?")
_WORDS: dict[str, Any] = {
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
    **dict.fromkeys(("null", "Null", "NULL", "~", ""), None),
}
_JSON_ESCAPE = re.compile(r"\\\\|\\u([dD][89abAB]\w\w)\\u([dD][c-fC-F]\w\w)")


class Located(dict[str, Any]):
    """A mapping that knows its own line and that of each key, counted from 1."""

    __slots__ = ("line", "lines")
    line: int
    lines: dict[str, int]

    def line_of(self, key: str) -> int:
        return self.lines.get(key, self.line)


def read_yaml(path: Path) -> Any:
    """The file's one document, with a `Located` for each mapping. Raises `FileProblem`.

    Only `true`, `false`, `null` and decimal numbers are not text. Every key is text.
    """
    return parse_yaml(read_text(path), path)


def parse_yaml(text: str, path: Path, *, repeats: list[FileProblem] | None = None) -> Any:
    """Parses text that came from `path`. A repeated key is added to `repeats`, if that is given."""
    is_json = path.suffix.lower() == ".json" and text.strip()
    return (_parse_json if is_json else _parse_yaml)(text, path, repeats)


def _parse_json(text: str, path: Path, repeats: list[FileProblem] | None) -> Any:
    """Parses JSON. Text that is not strict JSON, such as a file with comments, is read as YAML."""
    try:
        events = json_events(text, path)
    except json.JSONDecodeError as error:
        as_json = FileProblem(path, error.lineno, f"invalid JSON: {error.msg.removesuffix(' at')}")
        has_comment = text.startswith(("//", "/*"), error.pos)
    else:
        return _Builder(events.__next__, path, repeats).document()
    try:
        return _parse_yaml(_JSON_ESCAPE.sub(_joined_surrogates, text), path, repeats)
    except FileProblem as as_yaml:
        if has_comment:
            raise FileProblem(path, as_json.line, "a comment must start with #") from None
        # The reading that got further is the one that met the real mistake.
        furthest = max(as_json, as_yaml, key=lambda problem: problem.line or 0)
        raise left_by_pasting(text, path) or furthest from None


def _parse_yaml(text: str, path: Path, repeats: list[FileProblem] | None) -> Any:
    if not has_old_breaks(text) and not has_tabbed_blanks(text):
        return _build(unmended_events, text, path, repeats)
    try:
        return _build(mended_events, text, path, repeats)
    except FileProblem as problem:
        # A file in YAML 1.1 may really end its lines with the old line breaks.
        try:
            return _build(unmended_events, text, path, None)
        except FileProblem:
            raise problem from None


def _build(
    events: Callable[[str], NextEvent], text: str, path: Path, repeats: list[FileProblem] | None
) -> Any:
    try:
        return _Builder(events(text), path, repeats).document()
    except yaml.MarkedYAMLError as error:
        raise left_by_pasting(text, path) or _syntax_problem(error, text, path) from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, max(text.find(chr(error.character)), 0)) + 1
        cause = f"the control character U+{error.character:04X} is not allowed"
        raise FileProblem(path, line, cause) from None


def _joined_surrogates(escape: re.Match[str]) -> str:
    """JSON writes an emoji as two escapes, which YAML does not take."""
    try:
        return bytes.fromhex(escape[1] + escape[2]).decode("utf-16-be") if escape[1] else escape[0]
    except ValueError:
        return escape[0]


def _syntax_problem(error: yaml.MarkedYAMLError, text: str, path: Path) -> FileProblem:
    lines = text.rstrip("\n").split("\n")
    number = min(error.problem_mark.line + 1 if error.problem_mark else 1, len(lines))
    if re.match(r"[ -]*\t\s*\S", lines[number - 1]):
        return FileProblem(path, number, "a tab is used to indent; YAML needs spaces")
    cause = f"invalid YAML: {error.problem}"
    if error.context and error.context_mark:
        cause += f" ({error.context} from line {error.context_mark.line + 1})"
    return FileProblem(path, number, cause)


class _Builder:
    def __init__(self, events: NextEvent, path: Path, repeats: list[FileProblem] | None) -> None:
        self._repeats = repeats
        self._next = events
        self._path = path
        self._anchors: dict[str, Any] = {}
        self._plain = dict(_WORDS)
        self._expansion = 0

    def document(self) -> Any:
        self._next()
        if type(self._next()) is yaml.StreamEndEvent:
            raise FileProblem(self._path, 1, "the file is empty")
        value = self._value(self._next(), 1)
        if value is None:
            raise FileProblem(self._path, 1, "the file is empty")
        self._next()
        if type(event := self._next()) is not yaml.StreamEndEvent:
            raise self._problem(event, "a second document starts here; a file holds only one")
        return value

    def _value(self, event: Any, depth: int) -> Any:
        kind = type(event)
        if kind is AliasEvent:
            return self._alias(event, depth)
        if event.tag:
            raise self._problem(event, f"the tag {event.tag} is not supported; quote it if text")
        value: Any
        if kind is ScalarEvent:
            value = event.value
            if not event.style:
                value = self._plain[value] if value in self._plain else self._resolve(event)
        elif depth > MAX_DEPTH:
            raise self._too_deep(event)
        elif kind is MappingStartEvent:
            value = self._mapping(event, depth + 1)
        else:
            value = self._sequence(depth + 1)
        if event.anchor:
            self._anchors[event.anchor] = value
        return value

    def _sequence(self, depth: int) -> list[Any]:
        values = []
        next_event, plain = self._next, self._plain
        while (kind := type(part := next_event())) is not SequenceEndEvent:
            # As in a mapping, the usual elements are read without a call to `_value`.
            if kind is AliasEvent or part.tag or part.anchor or depth > MAX_DEPTH:
                values.append(self._value(part, depth))
            elif kind is MappingStartEvent:
                values.append(self._mapping(part, depth + 1))
            elif kind is ScalarEvent and not part.style and part.value in plain:
                values.append(plain[part.value])
            else:
                values.append(self._value(part, depth))
        return values

    def _resolve(self, event: Any) -> Any:
        value = text = event.value
        if text[:1].isalpha():
            pass  # No number starts so, and most text does.
        elif _INTEGER.fullmatch(text):
            value = int(text)
        elif _DECIMAL.fullmatch(text) and not math.isfinite(value := float(text)):
            raise self._problem(event, "this number is too large; quote it if it is text")
        self._plain[text] = value
        return value

    def _mapping(self, start: Any, depth: int) -> Located:
        mapping = Located()
        mapping.line = start.start_mark.line + 1
        lines: dict[str, int] = {}
        mapping.lines = lines
        merged: Any = None
        event: Any
        next_event, value_of, plain = self._next, self._value, self._plain
        while type(event := next_event()) is not MappingEndEvent:
            if type(event) is not ScalarEvent or event.tag:
                raise self._problem(event, "a key must be plain text")
            key = intern(event.value)  # A file has few keys, each many times.
            if key in lines:
                self._repeated(event, lines[key])
            lines[key] = event.start_mark.line + 1  # type: ignore[union-attr]
            part = next_event()
            # Most values are plain words that came before, and a call for each would be slow.
            if type(part) is ScalarEvent and not (part.style or part.tag or part.anchor):
                mapping[key] = plain[part.value] if part.value in plain else self._resolve(part)
            else:
                mapping[key] = value_of(part, depth)
            if key == "<<" and not event.style:
                merged = event
        if merged:
            self._merge(mapping, merged)
        return mapping

    def _repeated(self, event: Any, first: int) -> None:
        problem = self._problem(event, f"the key {event.value!r} repeats that on line {first}")
        if self._repeats is None:
            raise problem
        self._repeats.append(problem)

    def _merge(self, mapping: Located, event: Any) -> None:
        sources = mapping.pop("<<")
        own = dict(mapping)
        mapping.clear()
        for source in reversed(sources) if type(sources) is list else [sources]:
            if type(source) is not Located:
                raise self._problem(event, "`<<` takes a mapping or a list of mappings")
            mapping.update(source)
        mapping.update(own)

    def _alias(self, event: Any, depth: int) -> Any:
        if event.anchor not in self._anchors:
            raise self._problem(event, f"no anchor &{event.anchor} is complete before this alias")
        self._count(self._anchors[event.anchor], event, depth)
        return self._anchors[event.anchor]

    def _count(self, value: Any, event: Any, depth: int) -> None:
        self._expansion += 1 + (len(value) // 64 if type(value) is str else 0)
        if self._expansion > MAX_EXPANSION:
            raise self._problem(event, f"aliases expand past the limit of {MAX_EXPANSION:,} values")
        if isinstance(value, dict | list):
            if depth > MAX_DEPTH:
                raise self._too_deep(event)
            for part in value.values() if isinstance(value, dict) else value:
                self._count(part, event, depth + 1)

    def _too_deep(self, event: Any) -> FileProblem:
        return self._problem(event, f"nesting is deeper than the limit of {MAX_DEPTH} levels")

    def _problem(self, event: Any, cause: str) -> FileProblem:
        return FileProblem(self._path, event.start_mark.line + 1, cause)
