"""Gives a JSON text as the events of a YAML parser, so that one builder serves both formats.

A YAML 1.1 parser cannot read all JSON: it changes or refuses some characters, and long keys.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import yaml

from quorumkit_reference.textfile import FileProblem

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[-+.\w]+|[][{}]')
_STARTS = {"{": yaml.MappingStartEvent, "[": yaml.SequenceStartEvent}
_ENDS = {"}": yaml.MappingEndEvent(), "]": yaml.SequenceEndEvent()}
_SURROGATE = re.compile("[\ud800-\udfff]")


def json_events(text: str, path: Path) -> Iterator[yaml.Event]:
    """Raises `JSONDecodeError` at once, unless the text is JSON. `NaN` is let through, as text."""
    # A text that exhausts the stack is valid far beyond the depth at which the builder stops.
    with suppress(RecursionError):
        json.loads(text, parse_int=str)
    return _events(text, path)


def _events(text: str, path: Path) -> Iterator[yaml.Event]:
    yield yaml.StreamStartEvent()
    yield yaml.DocumentStartEvent()
    for index, line in enumerate(text.split("\n")):
        mark = yaml.Mark("", 0, index, 0, None, 0)
        for token in _TOKEN.findall(line.lstrip()):
            if token[0] == '"':
                value = _unescaped(token, path, index + 1) if "\\" in token else token[1:-1]
                yield yaml.ScalarEvent(None, None, (False, True), value, mark, None, '"')
            elif token in _STARTS:
                yield _STARTS[token](None, None, True, mark)
            elif token in _ENDS:
                yield _ENDS[token]
            else:
                yield yaml.ScalarEvent(None, None, (True, False), token, mark)
    yield yaml.DocumentEndEvent()
    yield yaml.StreamEndEvent()


def _unescaped(token: str, path: Path, line: int) -> str:
    value: str = json.loads(token)
    if half := _SURROGATE.search(value):
        cause = f"\\u{ord(half[0]):04x} is half a surrogate pair, which UTF-8 cannot hold"
        raise FileProblem(path, line, cause)
    return value
