"""What a profile's fixtures show about its steps, beyond their types.

A type says that `voter` is an identifier. The fixtures show that it is usually one of `members`.
So a profile declares nothing for the search, and one with few fixtures is drawn from types alone.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from statistics import mode
from typing import Any, TypeAlias

import msgspec

from quorumkit._kit.checks import Check
from quorumkit._kit.judge import Judge
from quorumkit._kit.steps import EACH, StepTypes
from quorumkit._kit.values import JsonPath, Step, Steps, parts_of, replaced

Place: TypeAlias = tuple[str, ...]
"""An operation, followed by the path of one of its fields."""

_LARGEST_FIXTURE = 4000
"""In bytes. A larger one would slow down every scenario that grew from it."""


def place_of(step: Step, path: JsonPath) -> Place:
    return (step["op"], *(EACH if type(key) is int else str(key) for key in path))


class Precedents:
    """Each list here repeats a value as often as the fixtures do, so a draw favours the usual."""

    def __init__(self, judge: Judge, operations: StepTypes, checks: Iterable[Check]) -> None:
        self._identifiers = {
            op: list({f.path: f for f in fields if f.role == "identifier"}.values())
            for op, fields in operations.fields.items()
        }
        tables: dict[str, list[Steps]] = defaultdict(list)
        for source, steps in _scenarios(judge, checks):
            tables[source].append(steps)
        self.tables = list(tables.values())
        """The claimed scenarios, with names such as `$digest` in place of their values. The rows
        of one fixture are together, so that a draw does not favour a fixture for having many."""
        self.steps: dict[str, Steps] = defaultdict(list)
        self.values: dict[Place, list[Any]] = defaultdict(list)
        self.sources: dict[Place, list[Place | None]] = defaultdict(list)
        """Where the identifiers at a place first appeared. `None` is for one that was new."""
        self.successors: dict[str, list[str]] = defaultdict(list)
        """The operations that follow each one."""
        for steps in chain(*self.tables):
            self._learn(steps)
        self.usual_sources = {place: mode(each) for place, each in self.sources.items()}
        literals = (field.type.values for field in operations.words)  # type: ignore[attr-defined]
        keys = (field.path[-1] for fields in operations.fields.values() for field in fields)
        results = (
            key for each in operations.values() for key in (*each.result.keys, *each.refusals)
        )
        words = {*operations, *keys, *results, *(word for each in literals for word in each)}
        self.words = sorted(word for word in words if type(word) is str)
        """The profile's own words: its operations, keys, fixed values and refusals."""

    def names_in(self, steps: Steps) -> Iterator[tuple[Place, str]]:
        """Each identifier in these steps, with its place."""
        for step in steps:
            for field in self._identifiers[step["op"]]:
                place = (step["op"], *field.path)
                yield from ((place, name) for name in field.values_in([step]) if type(name) is str)

    def distinct(self, place: Place) -> list[Any]:
        """Each value at this place once, which favours the odd ones that a fixture tries."""
        return list({repr(value): value for value in self.values.get(place, ())}.values())

    def holds_identifier(self, step: Step, path: JsonPath) -> bool:
        return any(field.is_at(path) for field in self._identifiers[step["op"]])

    def _learn(self, steps: Steps) -> None:
        first: dict[str, Place] = {}
        for place, name in self.names_in(steps):
            self.sources[place].append(first.get(name))
            first.setdefault(name, place)
        for step, following in pairwise(steps):
            self.successors[step["op"]].append(following["op"])
        for step in steps:
            self.steps[step["op"]].append(step)
            for path, part in [((), step), *parts_of(step)]:
                self.values[place_of(step, path)].append(part)


def _scenarios(judge: Judge, checks: Iterable[Check]) -> Iterator[tuple[str, Steps]]:
    names = judge.suite.profile.names
    for scenario in dict.fromkeys(each.scenario for check in checks for each in check.assertions):
        encoded = msgspec.json.encode(scenario.steps)
        if len(encoded) <= _LARGEST_FIXTURE and judge.level_of(scenario.steps):
            steps = msgspec.json.decode(encoded)  # Plain JSON, without the YAML reader's classes.
            if names:
                inverses = ({str(v): name for name, v in each.items()} for each in names(steps))
                steps = list(map(replaced, steps, inverses))
            yield f"{scenario.path}:{scenario.step_lines[0]}", steps
