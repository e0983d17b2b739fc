"""Makes values from an adapter or a fixture short enough, and safe, to show."""

import json
import re
from collections.abc import Sequence
from typing import Any

from quorumkit._kit.values import ABSENT

ELLIPSIS = "…"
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
_as_json = json.JSONEncoder(ensure_ascii=False).encode


def printable(text: str) -> str:
    """One line, with each control character spelt out as JSON would."""
    if text.isprintable():
        return text
    return _UNPRINTABLE.sub(
        lambda found: json.dumps(found[0])[1:-1].replace("\x7f", "\\u007f"), text
    )


def as_unicode(text: str) -> str:
    """Text that can be stored as UTF-8. A file name in another encoding gets escapes instead."""
    return text.encode(errors="backslashreplace").decode()


def is_matcher(value: Any) -> bool:
    return isinstance(value, dict) and len(value) == 1 and next(iter(value)) in _IN_WORDS


def show(value: Any) -> str:
    """A value as one printable line of JSON, and a matcher in words."""
    if is_matcher(value):
        [matcher] = value
        if matcher == "$one_of" and type(value[matcher]) is list:
            return " or ".join(map(show, value[matcher]))
        return _IN_WORDS[matcher].format(show(value[matcher]))
    return printable(_as_json(value))


def brief(value: Any, width: int = 120) -> str:
    return shortened(show(value), width)


def shortened(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + ELLIPSIS


def describe_path(path: Sequence[str | int]) -> str:
    return printable(".".join(map(str, path)))


def as_written(value: Any) -> Any:
    """The value as a fixture would spell it."""
    if isinstance(value, dict):
        return {key: as_written(part) for key, part in value.items()}
    if isinstance(value, list):
        return [as_written(part) for part in value]
    return {"$absent": True} if value is ABSENT else value


def clipped(value: Any, room: int = 200, *, beside: Any = "") -> Any:
    """A copy of about `room` values at most. An ellipsis marks what was cut.

    It also gets the room that `beside` takes, so that the two can be compared to the end.
    """
    longest = _LONGEST_TEXT + (len(beside) if isinstance(beside, str) else 0)
    room += len(show(beside)) // 3

    def clip(part: Any, depth: int) -> Any:
        nonlocal room
        room -= 1
        if isinstance(part, str):
            room -= min(len(part), longest) // 30
            return shortened(part, longest)
        if not isinstance(part, dict | list):
            return ELLIPSIS if isinstance(part, int) and abs(part) > 10**_LONGEST_TEXT else part
        if depth > _DEEPEST:
            return ELLIPSIS
        kept = {}
        for key, inner in part.items() if isinstance(part, dict) else enumerate(part):
            if room <= 0:
                kept[ELLIPSIS] = ELLIPSIS
                break
            kept[shortened(str(key), _LONGEST_TEXT)] = clip(inner, depth + 1)
        return kept if isinstance(part, dict) else list(kept.values())

    return clip(value, 0)
