"""Families of different identifiers that code takes for one another."""

from collections.abc import Callable, Sequence
from itertools import count, islice, product
from string import ascii_lowercase
from typing import TypeAlias

Family: TypeAlias = Callable[[int], Sequence[str]]
"""Gives so many names, of which every two are related. A small family may give fewer."""

SEPARATORS = (*"-_:|,./ ;#@=&+~$\\\n\t\0", "::", "--", "__", ", ", "->", "\x1f")
EQUAL_HASHES = (
    ("Aa", "BB"),  # Java's `hashCode`
    ("Ez", "FY"),  # djb2
    ("aca", "bab"),  # Adler-32, and any sum of the bytes
    ("nrqjfsnj", "mstklris"),  # CRC-32
    ("wnufjvhp", "plqopvso"),  # sdbm
)
"""Words that are made of these parts in any way have one hash."""
EQUAL_HASHES_OF_PAIRS = (
    ("eaxswr", "sefukl"),  # FNV-1a
    ("rhbhoj", "vghcaf"),  # FNV-1
    ("vgrqtsxv", "wlswkvbm"),  # MurmurHash3
    ("hpuqdd", "aabdnt"),  # the first 32 bits of MD5
    ("jmwbji", "gsnfto"),  # of SHA-1
    ("kroqyk", "navwze"),  # of SHA-256
)
LOOK_ALIKES = (("a", "а"), ("l", "1", "I"), ("o", "0"), ("a", "a\u200b"))
_EQUIVALENTS = (
    ("a", "A"),
    ("é", "É"),
    ("ss", "ß"),
    ("i", "ı"),
    ("é", "e\u0301"),
    ("e", "é"),
    ("a", "ａ"),
    ("2", "²"),
    ("a-", "a_"),
    ("a", "a-"),
    ("a", "a."),
    ("a.", "a_", "a ", "a/"),
    ("名", "前"),  # Both become `?` in a narrow encoding.
    ("😀", "😁"),  # They share their first UTF-16 unit, and some collations make them equal.
    ("a", "š"),  # They share their low byte.
    ("a", "%61"),
    ("a+a", "a a"),
    ("a&", "a&amp;"),
    *LOOK_ALIKES,
    *EQUAL_HASHES,
)
LIKE_VALUES = (
    "0",
    "null",
    "undefined",
    "true",
    "false",
    "None",
    "NaN",
    "no",
    "-1",
    "all",
    "*",
    "..",
)
"""Names that code may take for something else."""


def _spelt_with(parts: Sequence[str]) -> Family:
    """Words of one length, in which each place has any of these parts."""

    def names(size: int) -> list[str]:
        width = next(width for width in count(1) if len(parts) ** width >= size)
        return list(islice(map("".join, product(parts, repeat=width)), size))

    return names


def _numbered(name: Callable[[int], str]) -> Family:
    return lambda size: [name(number) for number in range(size)]


def letters(number: int) -> str:
    """a to z, then aa, ab and so on."""
    earlier, last = divmod(number, len(ascii_lowercase))
    return (letters(earlier - 1) if earlier else "") + ascii_lowercase[last]


def just(names: Sequence[str]) -> Family:
    return lambda size: names[:size]


def around(pattern: str) -> Family:
    """Unrelated names, each in the place of `{}`."""
    return _numbered(lambda number: pattern.replace("{}", letters(number)))


def joined_by(separator: str) -> Family:
    """`a`, `a:a`, `a:a:a`. Joining the first with the second gives the same as the other way round,
    splitting one gives the others, and each begins and ends with those before it."""
    return _numbered(lambda number: separator.join("a" * (number + 1)))


JOINED = tuple(map(joined_by, ("", *SEPARATORS)))
NESTED = (
    _numbered(lambda n: "i1" + "0" * n),
    _numbered(lambda n: "x" * n + "i1"),
    _numbered(lambda n: "x" * n + "i" + "y" * n),
)
"""Each name holds those before it, so their order matters."""
ALIKE = (
    *map(_spelt_with, _EQUIVALENTS),
    *map(just, EQUAL_HASHES_OF_PAIRS),
    _numbered(lambda n: "a" + " " * n),
    _numbered(lambda n: " " * n + "a"),
    _numbered(lambda n: "a\0" + letters(n)),
    _numbered(lambda n: "0" * n + "7"),
    _numbered(lambda n: "m" + "0" * n + "7"),
    _numbered(lambda n: f"0e{n}"),
    _numbered(lambda n: "0x" + "0" * n + "a"),
    _numbered(lambda n: "7" + letters(n)),
    _numbered(lambda n: letters(n) + "7"),
    _numbered(str),
    _numbered(lambda n: str(n + 8)),
    _numbered(lambda n: f"m{n + 8}"),
    _numbered(lambda n: str(7 + n * 2**32)),
    _numbered(lambda n: str(2**62 + n)),
    _numbered(lambda n: f"a+{letters(n)}@example.org"),
    _numbered(lambda n: f"a@{letters(n)}.example"),
    _numbered(lambda n: f"{letters(n)}/a"),
    _numbered(lambda n: f"{letters(n)}-a"),
    _numbered(lambda n: letters(n).rjust(128, "x")),
    _numbered(lambda n: letters(n).ljust(128, "y")),
    _numbered(lambda n: letters(n).center(128, "z")),
    _numbered(lambda n: letters(n).rjust(128, "名")),
    _numbered(lambda n: letters(n).rjust(1100, "x")),
)
PATTERNS = tuple(_spelt_with(("a", wildcard)) for wildcard in "._%*?")
"""As a regular expression, a glob or in `LIKE`, one of these names matches another."""
LIKE_SYNTAX = (
    *("o'{}", '"{}"', "{}\\", "<{}>", "{{}}", "[{}", "{}(", "%s{}", "%41{}", "${}", "$&{}"),
    *("#{}", "-{}", "_{}", "@{}", ".{}", "{}: b", "{}?b", "{}\r\nb", "{}\u2028b", "{}.json"),
)
"""Patterns for `around`."""
VARIANTS: Sequence[Callable[[str], str]] = (
    lambda name: name.replace("-", "_"),
    lambda name: name.replace("-", ""),
    lambda name: name + "2",
    lambda name: name + "-lead",
    lambda name: "lead-" + name,
    lambda name: name + " ",
    lambda name: name[:-1] or name,
    lambda name: name.replace("e", "é"),
    lambda name: name.replace("e", "е"),
)
