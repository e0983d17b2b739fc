"""Families of different identifiers that code takes for one another, or for something else."""

from collections.abc import Callable, Sequence
from itertools import count, islice, product
from string import ascii_lowercase
from typing import TypeAlias

Family: TypeAlias = Callable[[int], Sequence[str]]
"""Gives so many names, of which every two are related. A small family may give fewer."""


def letters(number: int) -> str:
    """a to z, then aa, ab and so on."""
    earlier, last = divmod(number, len(ascii_lowercase))
    return (letters(earlier - 1) if earlier else "") + ascii_lowercase[last]


def just(*names: str) -> Family:
    return lambda size: names[:size]


def around(pattern: str) -> Family:
    """Names that have other letters in the place of `{}`."""
    return _numbered(lambda number: pattern.replace("{}", letters(number)))


def _numbered(name: Callable[[int], str]) -> Family:
    return lambda size: [name(number) for number in range(size)]


def _spelt_with(*parts: str) -> Family:
    """Words of one length, in which each place has any of these parts."""

    def names(size: int) -> list[str]:
        width = next(width for width in count(1) if len(parts) ** width >= size)
        return list(islice(map("".join, product(parts, repeat=width)), size))

    return names


def _joined_by(separator: str) -> Family:
    """`a`, `a:a`, `a:a:a`: splitting one gives the others, and each begins with those before it."""
    return _numbered(lambda number: separator.join("a" * (number + 1)))


EQUAL_HASHES = (
    _spelt_with("Aa", "BB"),  # Java's `hashCode`
    _spelt_with("nrqjfsnj", "mstklris"),  # CRC-32
    _spelt_with("Ez", "FY"),  # djb2
    _spelt_with("aca", "bab"),  # Adler-32, and any sum of the bytes
    _spelt_with("wnufjvhp", "plqopvso"),  # sdbm
    just("eaxswr", "sefukl"),  # FNV-1a
    just("rhbhoj", "vghcaf"),  # FNV-1
    just("vgrqtsxv", "wlswkvbm"),  # MurmurHash3
    just("hpuqdd", "aabdnt"),  # the first 32 bits of MD5
    just("jmwbji", "gsnfto"),  # of SHA-1
    just("kroqyk", "navwze"),  # of SHA-256
)
NESTED = (
    _numbered(lambda n: "i1" + "0" * n),
    _numbered(lambda n: "x" * n + "i1"),
    *map(_joined_by, "-_:/."),
    # As a regular expression, a glob or in `LIKE`, the others match the first.
    *(_spelt_with("a", wildcard) for wildcard in "._*"),
)
"""One name may be taken for another and not the other way round, so their order matters."""
OFTEN_CONFUSED = (
    _spelt_with("a", "A"),
    _spelt_with("é", "e\u0301"),
    _spelt_with("a-", "a_"),
    _spelt_with("a", "ａ"),
    _spelt_with("e", "é"),
    _numbered(lambda n: " " * n + "a" + " " * n),
    _numbered(lambda n: "0" * n + "7"),
    _numbered(lambda n: letters(n).rjust(128, "x")),
    _joined_by(","),
    EQUAL_HASHES[0],
)
SOMETIMES_CONFUSED = (
    *EQUAL_HASHES[1:],
    _spelt_with("é", "É"),
    _spelt_with("ss", "ß"),
    _spelt_with("i", "ı"),
    _spelt_with("a", "а"),  # The second is Cyrillic.
    _spelt_with("l", "1", "I"),
    _spelt_with("o", "0"),
    _spelt_with("a", "a\u200b"),
    _spelt_with("a", "a-"),
    _spelt_with("a", "a."),
    _spelt_with("a.", "a_", "a ", "a/"),
    _spelt_with("名", "前"),  # Both become `?` in a narrow encoding.
    _spelt_with("😀", "😁"),  # They share a UTF-16 unit, and some collations make them equal.
    _spelt_with("a", "š"),  # They share their low byte.
    _spelt_with("a", "%61"),
    _spelt_with("a+a", "a a"),
    _spelt_with("a&", "a&amp;"),
    _spelt_with("a", "%"),
    _numbered(lambda n: "a" + " " * n),
    _numbered(lambda n: "m" + "0" * n + "7"),
    _numbered(lambda n: "0x" + "0" * n + "a"),
    _numbered(lambda n: f"0e{n}"),
    _numbered(str),
    _numbered(lambda n: str(n + 8)),
    _numbered(lambda n: f"m{n + 8}"),
    _numbered(lambda n: str(7 + n * 2**32)),
    _numbered(lambda n: str(2**62 + n)),
    *map(around, ("a\0{}", "7{}", "{}7", "{}/a", "{}-a", "a+{}@example.org", "a@{}.example")),
    _numbered(lambda n: letters(n).ljust(128, "y")),
    _numbered(lambda n: letters(n).center(128, "z")),
    _numbered(lambda n: letters(n).rjust(128, "名")),
    _numbered(lambda n: letters(n).rjust(1100, "x")),
)
SEPARATORS = (*"-_:|,./ ;#@=&+~$\\\n\t\0\x1f", "::", "--", "__", ", ", "->")
JOINED = tuple(map(_joined_by, ("", *SEPARATORS)))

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
    lambda name: name.replace("e", "е"),  # The second is Cyrillic.
)
