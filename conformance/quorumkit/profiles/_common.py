"""What the protocol says about input in every profile."""

import re
from typing import TypeGuard

BUILT_IN_NAMES = ("constructor", "toString", "__proto__", "hasOwnProperty", "valueOf")

# Wider than what the kit sends: the specification leaves the list open.
_RESERVED = frozenset(BUILT_IN_NAMES) | {"prototype", "isPrototypeOf", "toLocaleString", "toJSON"}
_SURROGATE = re.compile("[\ud800-\udfff]")
_LARGEST_INTEGER = 2**53


def is_text(value: object) -> TypeGuard[str]:
    """Text with no lone surrogate."""
    return type(value) is str and (value.isascii() or not _SURROGATE.search(value))


def is_identifier(value: object) -> TypeGuard[str]:
    return is_text(value) and value != ""


def is_integer(value: object) -> TypeGuard[int]:
    """An integer that every JSON reader holds exactly. Neither `2.0` nor `true` is one."""
    return type(value) is int and abs(value) <= _LARGEST_INTEGER


def is_built_in_name(identifier: str) -> bool:
    """Whether some language already uses the name, which makes a scenario SHOULD-level."""
    return identifier in _RESERVED or (identifier.startswith("__") and identifier.endswith("__"))
