"""Parses YAML 1.2 or JSON into events, from which one builder makes the values.

libyaml departs from YAML 1.2 in two ways, which are corrected here: it takes U+0085, U+2028 and
U+2029 for line breaks, and it refuses a blank line that holds a tab. It also changes or refuses
some valid JSON, so JSON gets its events from a tokenizer of its own.
"""

import json
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from _quorumkit_common.errors import FileProblem

NextEvent = Callable[[], Any]

_Parser = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_OLD_BREAKS = "\x85\u2028\u2029"
_TABBED_BLANK = re.compile(r"^ *+\t[ \t]*+$", re.MULTILINE)
_LAST_TAB = re.compile(r"\t *+$", re.MULTILINE)
"""Every tabbed blank line has one, and it is far quicker to search for."""
_WIDE_ESCAPE = re.compile(r"\\U([0-9a-fA-F]{8})")


def has_old_breaks(text: str) -> bool:
    return any(character in text for character in _OLD_BREAKS)


def has_tabbed_blanks(text: str) -> bool:
    return "\t" in text and bool(_LAST_TAB.search(text) and _TABBED_BLANK.search(text))


def unmended_events(text: str) -> NextEvent:
    next_event: NextEvent = _Parser(text).get_event
    return next_event


def mended_events(text: str) -> NextEvent:
    """The parser sees a stand-in for each old line break, and scalars get the originals back."""
    stand_ins = dict(zip(map(ord, _OLD_BREAKS), _unused_code_points(text), strict=False))
    originals = {stand_in: original for original, stand_in in stand_ins.items()}
    text = text.translate(stand_ins)
    next_event = unmended_events(_without_tabbed_blanks(text) if has_tabbed_blanks(text) else text)

    def restored() -> Any:
        event = next_event()
        if type(event) is yaml.ScalarEvent and not event.value.isascii():
            event.value = event.value.translate(originals)
            if not event.style:
                # Pasting leaves one at the end of a line, where it must not turn 3 into text.
                event.value = event.value.strip(f" {_OLD_BREAKS}")
        return event

    return restored


def _unused_code_points(text: str) -> Iterator[int]:
    used = {*map(ord, set(text)), *(int(digits, 16) for digits in _WIDE_ESCAPE.findall(text))}
    return (code for code in range(0x10000, sys.maxunicode + 1) if code not in used)


def _without_tabbed_blanks(text: str) -> str:
    """Empties each such line, unless its tab stands inside the text of a block scalar."""
    emptied = _TABBED_BLANK.sub("", text)
    written, lines = text.split("\n"), emptied.split("\n")
    for scalar, outer in _block_scalars(emptied):
        header, after = scalar.start_mark.line, scalar.start_mark.column + 1
        body = range(header + 1, scalar.end_mark.line + (scalar.end_mark.index == len(emptied)))
        if indicator := re.match(r"[-+]?([1-9])", lines[header][after:]):
            indent = outer + int(indicator[1])
        elif scalar.value.strip("\n"):
            indent = next(_indent_of(lines[n]) for n in body if lines[n].strip(" "))
            # Left to find the indentation itself, libyaml would refuse a tab on the first line.
            if indent - outer <= 9:
                lines[header] = f"{lines[header][:after]}{indent - outer}{lines[header][after:]}"
        else:
            continue
        for number in body:
            if _indent_of(written[number]) >= indent:
                lines[number] = written[number]
    return "\n".join(lines)


def _block_scalars(text: str) -> Iterator[tuple[Any, int]]:
    """Yields each block scalar's token, with the indentation of the collection that holds it."""
    indents = [0]
    token: Any
    for token in yaml.scan(text, _Parser):
        if isinstance(token, yaml.BlockMappingStartToken | yaml.BlockSequenceStartToken):
            indents.append(token.start_mark.column)
        elif isinstance(token, yaml.BlockEndToken):
            indents.pop()
        elif isinstance(token, yaml.ScalarToken) and token.style in ("|", ">"):
            yield token, indents[-1]


def _indent_of(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[-+.\w]+|[][{}]')
_STARTS = {"{": yaml.MappingStartEvent, "[": yaml.SequenceStartEvent}
_ENDS = {"}": yaml.MappingEndEvent(), "]": yaml.SequenceEndEvent()}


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
    if half := re.search("[\ud800-\udfff]", value):
        cause = f"\\u{ord(half[0]):04x} is half a surrogate pair, which UTF-8 cannot hold"
        raise FileProblem(path, line, cause)
    return value
