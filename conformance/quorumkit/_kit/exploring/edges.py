"""Strategies for the values at which code tends to go wrong, whatever the profile."""

import unicodedata
from collections.abc import Sequence
from typing import Any

from hypothesis import strategies as st

from quorumkit._kit.classify import BUILT_IN_NAMES
from quorumkit._kit.values import LARGEST_INTEGER

_SEPARATORS = ("", *":-_,|/. ;=#@\n\0", "::")
_LONG = (8, 16, 20, 32, 36, 42, 64, 100, 127, 255, 256, 1024)
_FAMILIES = (
    ("ab", "AB", "Ab", "aB"),
    ("a", "a ", " a", "a\t", "a\u00a0", "a\u200b", "a\n"),
    ("é", "e\u0301", "e", "É", "ｅ", "е"),
    ("ss", "ß", "SS", "ſs", "ﬁ", "fi"),
    ("1", "01", "1e0", "0x1", "001", "1.0", "+1", "１"),
    ("10", "9", "2", "1", "100", "11"),
    ("0", "-0", "00", "-1", "0.0"),
    ("9007199254740992", "9007199254740993", "4294967296", "0", "4294967297", "1"),
    ("0xab", "0xAB", "0x00ab", "ab", "171"),
    ("😀", "😁", "\uff5e", "名", "\ufffd", "?", "\U00010000"),
    ("Aa", "BB", "AaAa", "BBBB", "AaBB"),  # Java's `hashCode` gives these in pairs.
    ("abc", "cba", "bca", "acb"),
    ("a-b", "a_b", "ab", "a.b", "a b", "a+b", "a%20b"),
    ('a"', "a'", "a\\", "a\\\\", "<a>", "a&amp;", "a&", "a\u2028", "a\x7f"),
    ("a*", "a.", "a%", "a_", "ab", "[a]", "../a", "$&", "%s", "{0}"),
    ("null", "undefined", "None", "true", "false", "NaN", "length", "size"),
    (*BUILT_IN_NAMES, "a"),
)

# `st.text` first builds a table of Unicode, which takes seconds wherever it is not yet cached.
_characters = (st.integers(0, 0x24F) | st.integers(0, 0xD7FF) | st.integers(0xE000, 0x1FFFF)).map(
    chr
)
_stems = st.sampled_from(("a", "m1", "1", "Zoë")) | st.lists(
    _characters, min_size=1, max_size=4
).map("".join)


def _joined(stem: str, separator: str) -> list[str]:
    """Each is a prefix of the next, and two pairs of them give the same key when joined."""
    return [separator.join([stem] * count) for count in range(1, 5)]


def _alike_at_one_end(length: int, filler: str, at_the_start: bool) -> list[str]:
    return [filler * length + end if at_the_start else end + filler * length for end in "abcd"]


def _spellings(stem: str) -> list[str]:
    forms = (unicodedata.normalize(form, stem) for form in ("NFD", "NFKC"))
    return list(dict.fromkeys([stem, stem.swapcase(), *forms, f"{stem} ", f"{stem}0", f"0{stem}"]))


def families(words: Sequence[str] = ()) -> st.SearchStrategy[Sequence[str]]:
    """Different identifiers that careless code takes for one another, or for one of `words`."""
    own = [st.lists(st.sampled_from(words), min_size=2, max_size=4, unique=True)] if words else []
    return st.one_of(
        st.sampled_from(_FAMILIES[: len(_FAMILIES) // 2]),
        st.sampled_from(_FAMILIES[len(_FAMILIES) // 2 :]),
        st.builds(_joined, st.sampled_from("a1"), st.sampled_from(_SEPARATORS)),
        st.builds(
            _alike_at_one_end, st.sampled_from(_LONG), st.sampled_from("xx0é"), st.booleans()
        ),
        st.builds(_spellings, _stems),
        *own,
    )


def relatives(text: str, other: str) -> list[str]:
    """What careless code takes for this text, or for it together with the other."""
    cut = [text[:-1], text[1:], text.upper(), text.title(), f" {text}", text * 2]
    return [*_spellings(text)[1:], *cut, *(text + each + other for each in _SEPARATORS[:5])]


def texts(words: Sequence[str] = ()) -> st.SearchStrategy[str]:
    """Free text: any characters, a great many of them, or some of `words`."""
    pieces = st.sampled_from([*words, "x"]) | st.sampled_from([n for f in _FAMILIES for n in f])
    lengths = st.sampled_from((*_LONG, 4096)).flatmap(lambda n: st.integers(n - 1, n + 1))
    return st.one_of(
        st.lists(_characters, max_size=12).map("".join),
        st.lists(pieces, min_size=1, max_size=4).map(" ".join),
        st.builds(
            lambda unit, n: (unit * n)[:n], st.sampled_from(("x", "é", "😀", "a b\n")), lengths
        ),
    )


LIMITS = (
    *(2**power for power in (31, 32, 7, 8, 15, 16, 24, 33, 40, 52, 53)),
    *(10**power for power in (2, 3, 6, 9, 12)),
    *(3600, 86_400, 86_400_000),
)
"""Where a type overflows, or a unit or the number of digits changes."""
WIDE_LIMITS = (
    *(2**power for power in (16, 26, 31, 32, 53, 58, 63, 64, 80, 90, 93, 95)),
    *(10**power for power in (3, 6, 9, 18, 21, 24)),
)
"""The same for a number that is written as text."""
CROWDS = (1, 2, 3, 4, 6, 8, 10, 16, 20, 32, 50, 64, 90, 128, 256, 280)
"""By how much a list grows at once."""

fractions = st.one_of(
    st.integers(-80, 800).map(lambda eighths: eighths / 8),
    st.integers(-100, 1000).map(lambda hundredths: hundredths / 100),
    st.floats(allow_nan=False, allow_infinity=False),
).map(lambda number: int(number) if number % 1 == 0 and abs(number) < LARGEST_INTEGER else number)

_WRONG: tuple[Any, ...] = (
    None,
    True,
    False,
    0,
    1,
    -1,
    0.5,
    2.5,
    "",
    "1",
    "true",
    [],
    {},
    [1],
    [[]],
)
json_values = st.sampled_from(_WRONG) | st.recursive(
    st.none() | st.booleans() | fractions | texts(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_stems, inner, max_size=2),
    max_leaves=4,
)
