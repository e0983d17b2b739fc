"""Strategies for the values at which code tends to go wrong, whatever the profile."""

import unicodedata
from collections.abc import Sequence
from typing import Any

from hypothesis import strategies as st

from quorumkit._kit.classify import BUILT_IN_NAMES
from quorumkit._kit.disguises import spellings
from quorumkit._kit.disguises.text import LOADED, SYNTAX
from quorumkit._kit.values import LARGEST_INTEGER

_LONG = (8, 16, 20, 32, 36, 42, 64, 100, 127, 255, 256, 1024)
_NAMES_IN_A_FAMILY = 6
_FAMILIES = [
    [list(family(_NAMES_IN_A_FAMILY)) for family in kind]
    for kind in (
        spellings.OFTEN_CONFUSED,
        spellings.NESTED,
        spellings.SOMETIMES_CONFUSED,
        spellings.JOINED,
        map(spellings.around, spellings.LIKE_SYNTAX),
    )
]
"""Those of the disguises, by kind."""

# `st.text` first builds a table of Unicode, which takes seconds wherever it is not yet cached.
_characters = (st.integers(0, 0x24F) | st.integers(0, 0xD7FF) | st.integers(0xE000, 0x1FFFF)).map(
    chr
)
_stems = st.sampled_from(("a", "m1", "1", "Zoë")) | st.lists(
    _characters, min_size=1, max_size=4
).map("".join)


def _alike_at_one_end(length: int, filler: str, at_the_start: bool) -> list[str]:
    return [filler * length + end if at_the_start else end + filler * length for end in "abcd"]


def _spellings(stem: str) -> list[str]:
    forms = (unicodedata.normalize(form, stem) for form in ("NFD", "NFKC"))
    return list(dict.fromkeys([stem, stem.swapcase(), *forms, f"{stem} ", f"{stem}0", f"0{stem}"]))


def families(words: Sequence[str] = ()) -> st.SearchStrategy[Sequence[str]]:
    """Different identifiers that careless code takes for one another, or for one of `words`."""
    own = [st.lists(st.sampled_from(words), min_size=2, max_size=4, unique=True)] if words else []
    return st.one_of(
        *map(st.sampled_from, _FAMILIES),
        st.sampled_from((spellings.LIKE_VALUES, (*BUILT_IN_NAMES, "a"))),
        st.builds(
            _alike_at_one_end, st.sampled_from(_LONG), st.sampled_from("xx0é"), st.booleans()
        ),
        st.builds(_spellings, _stems),
        *own,
    )


def relatives(text: str, other: str) -> list[str]:
    """What careless code takes for this text, or for it together with the other."""
    cut = [text[:-1], text[1:], text.upper(), text.title(), f" {text}", text * 2]
    joined = (text + separator + other for separator in ("", *spellings.SEPARATORS[:4]))
    return [*_spellings(text)[1:], *cut, *joined]


def texts(words: Sequence[str] = ()) -> st.SearchStrategy[str]:
    """Free text: any characters, a great many of them, or some of `words`."""
    pieces = st.sampled_from([*words, "x"]) | st.sampled_from((*LOADED, *SYNTAX))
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
