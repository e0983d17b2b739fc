"""Makes values from an adapter or a fixture short enough, and safe, to show."""

import json
import re
from collections.abc import Sequence
from typing import Any

from quorumkit._kit.values import ABSENT

_ELLIPSIS = "…"
_LONGEST_TEXT = 300
_DEEPEST = 12
_IN_WORDS = {
    "$absent": "nothing",
    "$present": "any value",
    "$length": "a length of {}",
    "$contains": "a list with {}",
    "$not": "anything but {}",
    "$one_of": "one of {}",
}
# Control characters, and those that reorder or break a line unseen.
_UNPRINTABLE = re.compile(
    "[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def printable(text: str) -> str:
    """One line, with each control character spelt out as JSON would."""
    return _UNPRINTABLE.sub(
        lambda found: json.dumps(found[0])[1:-1].replace("\x7f", "\\u007f"), text
    )


def as_unicode(text: str) -> str:
    """Text that can be stored as UTF-8. A file name in another encoding gets escapes instead."""
    return text.encode(errors="backslashreplace").decode()


def show(value: Any) -> str:
    """A value as one printable line of JSON, and a matcher in words."""
    if isinstance(value, dict) and len(value) == 1 and (matcher := next(iter(value))) in _IN_WORDS:
        if matcher == "$one_of" and type(value[matcher]) is list:
            return " or ".join(map(show, value[matcher]))
        return _IN_WORDS[matcher].format(show(value[matcher]))
    return printable(json.dumps(value, ensure_ascii=False))


def brief(value: Any, width: int = 120) -> str:
    return shortened(show(value), width)


def shortened(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + _ELLIPSIS


def describe_path(path: Sequence[str | int]) -> str:
    return printable(".".join(map(str, path)))


def as_written(value: Any) -> Any:
    """The value as a fixture would spell it."""
    if isinstance(value, dict):
        return {key: as_written(part) for key, part in value.items()}
    if isinstance(value, list):
        return [as_written(part) for part in value]
    return {"$absent": True} if value is ABSENT else value


def clipped(value: Any, room: int = 200) -> Any:
    """A copy of about `room` values at most. An ellipsis marks what was cut."""

    def clip(part: Any, depth: int) -> Any:
        nonlocal room
        room -= 1
        if isinstance(part, str):
            room -= min(len(part), _LONGEST_TEXT) // 30
            return shortened(part, _LONGEST_TEXT)
        if not isinstance(part, dict | list):
            return _ELLIPSIS if isinstance(part, int) and abs(part) > 10**_LONGEST_TEXT else part
        if depth > _DEEPEST:
            return _ELLIPSIS
        kept = {}
        for key, inner in part.items() if isinstance(part, dict) else enumerate(part):
            if room <= 0:
                kept[_ELLIPSIS] = _ELLIPSIS
                break
            kept[shortened(str(key), _LONGEST_TEXT)] = clip(inner, depth + 1)
        return kept if isinstance(part, dict) else list(kept.values())

    return clip(value, 0)
