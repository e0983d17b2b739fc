"""Reads the values in a scenario, noting the names and features that they use."""

import math
from typing import Any

from quorumkit.profiles._common import is_identifier, is_text
from quorumkit.profiles.assent.terms import (
    are_valid,
    elements,
    item_ids,
    member,
    silence_is_consent,
)

LARGEST = 2**53 - 1
"""The largest integer that RFC 8785 advises."""


class Undefined(Exception):
    """The reason why the step being read is unspecified."""


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise Undefined(otherwise)


class Reading:
    """Each method raises `Undefined` for a value that is neither valid nor refused."""

    def __init__(self) -> None:
        self.names: set[str] = set()
        self.features: set[str] = set()

    def identifier(self, value: Any, field: str) -> None:
        if not is_identifier(value):
            raise Undefined(f"`{field}` is not an identifier")
        self.names.add(value)

    def claimed_identifiers(self, values: list[Any]) -> None:
        """In terms, an identifier that is not text is refused, so only an empty one is open."""
        require("" not in values, "an identifier is empty")
        self.names.update(filter(is_text, values))

    def scope(self, value: Any) -> list[str]:
        require(isinstance(value, list), "`scope` is not a list")
        for item in value:
            self.identifier(item, "scope")
        return elements(value)

    def state(self, value: Any) -> None:
        if is_text(value):
            self.names.add(value)
        else:
            require(not isinstance(value, list | dict), "`state` is a list or an object")
            self.portable(value)

    def fields(self, value: Any, what: str, *keys: str) -> Any:
        if not (isinstance(value, dict) and value.keys() == set(keys)):
            raise Undefined(f"{what} is not an object with just the keys {', '.join(keys)}")
        return value

    def terms(self, terms: Any) -> bool:
        """Whether the terms are valid."""
        self.portable(terms)
        rule = member(terms, "rule")
        agreed = elements(member(terms, "silence_agreed_by"))
        recipients = elements(member(terms, "recipients"))
        self.claimed_identifiers([member(terms, "id"), *recipients, *item_ids(terms), *agreed])
        self.names.update(filter(is_text, [rule]))
        texts = list(filter(is_text, agreed))
        require(len(set(texts)) == len(texts), "`silence_agreed_by` repeats a name")
        if isinstance(rule, dict) and "at_least" in rule:
            require(len(rule) == 1, "`rule` has another key beside `at_least`")
        if silence_is_consent(terms):
            self.features.add("silence-consent")
        return are_valid(terms)

    def portable(self, value: Any) -> None:
        """Every JSON reader must see the same value."""
        waiting = [value]
        while waiting:
            part = waiting.pop()
            if isinstance(part, str):
                require(is_text(part), "text has a lone surrogate")
            elif isinstance(part, dict):
                waiting += [*part, *part.values()]
            elif isinstance(part, list):
                waiting += part
            elif isinstance(part, float):
                whole = not math.isfinite(part) or part.is_integer()
                require(not whole, "an integer is written with a fraction or an exponent")
            elif isinstance(part, int):
                require(abs(part) <= LARGEST, "an integer reaches 2^53")
