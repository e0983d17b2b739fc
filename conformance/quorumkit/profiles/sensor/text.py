"""Reads text as the specification does, and says where programming languages would disagree."""

import math
import re
from collections.abc import Collection
from decimal import Decimal
from typing import Any

COMMANDS = frozenset(
    ("query", "disable", "enable", "reset", "remove", "settrigger", "setrelease", "setstale")
)

_SPACE = " \t\n\r"
# What one language's `trim` removes and another's keeps.
_DISPUTED_SPACE = re.compile(
    "[\x00-\x20\x85\xa0\u1680\u180e\u2000-\u200b\u2028\u2029\u202f\u205f\u3000\ufeff]"
)
# Languages agree on the lower case of ASCII, Latin-1 and Russian letters.
_AGREED_LOWER = {code: chr(code).lower() for code in (*range(0x41, 0xDF), *range(0x400, 0x430))}
_NUMBER = re.compile(r"[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]+)?")
_NUMBER_ELSEWHERE = re.compile(r"|[+-]?(inf(inity)?|s?nan|0[xob].*|[0-9.][0-9.e+-]*[dfl])", re.I)
_WHOLE = re.compile(r"[+-]?[0-9]+")
_LONGEST_NUMBER = 100


class Open(Exception):
    """The specification leaves this input open, for the reason given."""


def trimmed(text: str) -> str:
    text = text.strip(_SPACE)
    if text and (_DISPUTED_SPACE.match(text) or _DISPUTED_SPACE.match(text[-1])):
        raise Open(f"languages disagree on how to trim {text!r:.40}")
    return text


def is_blank(text: str) -> bool:
    return not _DISPUTED_SPACE.sub("", text) and not trimmed(text)


def word_among(text: str, words: Collection[str]) -> str | None:
    """The lower-case word that the text spells in any letter case."""
    word = text.lower() if text.isascii() else text.translate(_AGREED_LOWER)
    if word in words:
        return word
    if not (text.isascii() and "".join(words).isascii()) and _folded(text) in map(_folded, words):
        raise Open(f"languages disagree on the letter case of {text!r:.40}")
    return None


def _folded(text: str) -> str:
    """Alike for any two texts that some language takes for one word in two cases."""
    return text.upper().casefold().replace("\u0307", "")


def command_in(payload: Any) -> str | None:
    return word_among(payload, COMMANDS) if type(payload) is str else None


def number_in(given: Any) -> float | None:
    """SEN-9."""
    if type(given) is not str:
        return given if type(given) in (int, float) else None
    text = trimmed(given)
    if not _NUMBER.fullmatch(text) or not math.isfinite(value := float(text)):
        return None
    if len(text) > _LONGEST_NUMBER or not _is_held_exactly(text, value):
        raise Open(f"{text!r:.40} has more digits than a double holds")
    return value


def _is_held_exactly(text: str, value: float) -> bool:
    try:
        return Decimal(text) == Decimal(repr(value))
    except ArithmeticError:
        return False


def only_looks_numeric(unreadable: Any) -> bool:
    """Whether it is SEN-10, and not SEN-9, that says the value cannot be read."""
    if type(unreadable) is not str:
        return True
    text = unreadable.strip(_SPACE)
    if not text.isascii():
        return any(map(str.isnumeric, text)) or "∞" in text
    return text != "NaN" and bool(_NUMBER.fullmatch(text) or _NUMBER_ELSEWHERE.fullmatch(text))


def is_whole_as_given(number: Any) -> bool:
    return type(number) is int or (type(number) is str and bool(_WHOLE.fullmatch(number.strip())))
