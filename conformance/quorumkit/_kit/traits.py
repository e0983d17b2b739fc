"""Describes a scenario as a set of traits, so that scenarios can be compared in any profile."""

import re
from bisect import bisect
from collections.abc import Iterator
from typing import Any, TypeAlias

from quorumkit._kit.failures import FailedCase
from quorumkit._kit.matching import Difference
from quorumkit._kit.spec import Spec
from quorumkit._kit.values import ABSENT, JsonPath, Results, Step, Steps, parts_of

Trait: TypeAlias = tuple[object, ...]
"""One thing that a scenario has, such as an operation. Its first part says of which kind it is."""

_PLAIN_NAME = re.compile(r"[a-z][a-z0-9-]{0,20}")
_DIGITS = re.compile(r"[0-9]{1,300}")
# The sizes at which code tends to start going wrong.
_LENGTHS = (1, 2, 12, 64)
_MAGNITUDES = (0, 1e-300, 2**15, 2**31, 2**53)
_MANY_STEPS = 25


class Vocabulary:
    """The words that a specification sets as code. Any other text in a scenario is just a name."""

    def __init__(self, spec: Spec) -> None:
        self._words = set(map(str.lower, spec.code_words))
        # Many fixtures check several steps of one scenario. Holding a step keeps its id unique.
        self._described: dict[int, tuple[Step, set[Trait], set[Trait]]] = {}

    def has(self, value: object) -> bool:
        return type(value) is str and value.lower() in self._words

    def terms(self, steps: Steps, expected: Results) -> set[Trait]:
        """The operations, keys and words of a scenario, its refusals, and its last result."""
        traits: set[Trait] = {("last", steps[-1]["op"])}
        traits.update(*(self._describe(step)[1] for step in steps))
        traits.update(
            ("earlier refusal", each["error"]) for each in expected[:-1] if "error" in each
        )
        for path, part in parts_of(expected[-1:]):
            traits.update(self._result(path, part))
        return traits

    def sizes(self, steps: Steps) -> set[Trait]:
        """What sort of value each key has, such as a long list, a huge number or unusual text."""
        traits: set[Trait] = {("many steps",)} if len(steps) > _MANY_STEPS else set()
        return traits.union(*(self._describe(step)[2] for step in steps))

    def symptoms(self, case: FailedCase) -> Iterator[Trait]:
        """The field that differs, and its wrong value, which the fixtures of that value expect."""
        if case.difference:
            path, actual = case.difference.path, case.difference.actual
            if not path:
                path, actual = ("error",), case.results[-1].get("error")
            yield "field", last_key(path)
            yield from self._result(path, actual)

    def error(self, wrong: Difference) -> Trait:
        """A wrong field with the way in which it is wrong, such as too high."""
        values = wrong.expected, wrong.actual
        if set(map(type, values)) <= {int, float}:
            return last_key(wrong.path), wrong.actual > wrong.expected
        return last_key(wrong.path), *(
            value if type(value) is bool or value in (None, ABSENT) or self.has(value) else "other"
            for value in values
        )

    def _describe(self, step: Step) -> tuple[Step, set[Trait], set[Trait]]:
        if id(step) not in self._described:
            terms: set[Trait] = {("op", step["op"])}
            sizes: set[Trait] = set()
            for key, part in _keyed_values(step):
                if key in self._words:
                    terms.add(("key", step["op"], key))
                if self.has(part) and key != "op":
                    terms.add(("word", key, part.lower()))
                if sort := _sort_of(part):
                    sizes.add(("value", key if key in self._words else None, *sort))
            self._described[id(step)] = step, terms, sizes
        return self._described[id(step)]

    def _result(self, path: JsonPath, value: Any) -> Iterator[Trait]:
        if type(value) is bool or self.has(value):
            yield "result", last_key(path), value


def last_key(path: JsonPath) -> str | None:
    return next((key for key in reversed(path) if type(key) is str), None)


def _keyed_values(step: Step) -> list[tuple[str, Any]]:
    """Every value in a step, with the nearest key above it."""
    found = list(step.items())
    for key, part in found:
        if isinstance(part, dict):
            found += part.items()
        elif type(part) is list:
            found += [(key, element) for element in part]
    return found


def _sort_of(value: Any) -> Trait | None:
    if type(value) is str and _PLAIN_NAME.fullmatch(value):
        return None
    if type(value) is str and not _DIGITS.fullmatch(value):
        return "text", value.isascii()
    if type(value) is list:
        return "list", bisect(_LENGTHS, len(value))
    if value is None or type(value) is bool:
        return (repr(value),)
    if isinstance(value, dict):
        return None
    number = int(value) if type(value) is str else value
    return ("fraction",) if number > 0 and number % 1 else ("number", bisect(_MAGNITUDES, number))
