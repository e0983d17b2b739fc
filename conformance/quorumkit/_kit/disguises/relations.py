"""Says in words how two identifiers are related."""

import unicodedata
from collections.abc import Callable, Mapping

from quorumkit._kit.disguises.spellings import EQUAL_HASHES
from quorumkit._kit.report.display import brief

_LONG = 16


def relation(one: str, other: str, fails_with: Callable[[Mapping[str, str]], bool]) -> str:
    """What `one` does to `other`, such as "begins with", or nothing if there is no word for it.

    Where several relations hold, `fails_with` tries other names, to find the one that matters.
    """
    for words, is_same in _SAMENESS.items():
        if is_same(one) == is_same(other):
            return f"differs only in {words} from"
    if any({one, other} <= {*family(2**bits)} for family in EQUAL_HASHES for bits in range(1, 6)):
        return "has the same hash as"
    if other in one:
        return _nesting(one, other, fails_with)
    if one in other:
        return ""
    if one[:_LONG] == other[:_LONG]:
        return "has the same long beginning as"
    if one[-_LONG:] == other[-_LONG:]:
        return "has the same long ending as"
    return ""


def _nesting(one: str, other: str, fails_with: Callable[[Mapping[str, str]], bool]) -> str:
    separator = one.removeprefix(other)[:1]
    for words, outer in (
        ("contains", "xi1y"),
        ("begins with", "i10"),
        ("ends with", "xi1"),
        (f"adds a part after {brief(separator)} to", f"i1{separator}x"),
        (f"adds a part before {brief(separator)} to", f"x{separator}i1"),
    ):
        if fails_with({one: outer, other: "i1"}):
            return words
    return "contains"


def _number(name: str) -> object:
    try:
        return float(name)
    except ValueError:
        return name


def _without_accents(name: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", name) if not unicodedata.combining(c))


_SAMENESS: Mapping[str, Callable[[str], object]] = {
    "white space": str.strip,
    "letter case": str.casefold,
    "Unicode normal form": lambda name: unicodedata.normalize("NFKC", name),
    "accents": _without_accents,
    "how a number is written": _number,
}
