"""Finds what each value in a scenario is, by the typed steps."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, TypeAlias

from msgspec import Struct

from quorumkit._kit.steps import EACH, Field, Role, StepTypes
from quorumkit._kit.values import JsonPath, Steps

Place: TypeAlias = tuple[str, ...]
"""A path into a step, with `*` for each index. It is the same in every operation that has it."""


class Leaf(Struct, frozen=True, eq=False):
    """One value that is neither a list nor an object."""

    path: JsonPath
    """From the list of steps."""
    place: Place
    value: Any
    field: Field | None
    step: int
    role: Role | None
    is_name: bool

    @property
    def is_text(self) -> bool:
        return self.role == "text" and type(self.value) is str

    @property
    def is_number(self) -> bool:
        return type(self.value) in (int, float)

    @property
    def key(self) -> str:
        """The nearest key above it."""
        return next(key for key in reversed(self.place) if key != EACH)


class Leaves:
    """Lists the leaves of one profile's scenarios."""

    def __init__(self, operations: StepTypes) -> None:
        self._operations = operations
        self._declared = lru_cache(maxsize=1024)(self._declaration)

    def of(self, steps: Steps) -> list[Leaf]:
        found = []
        for index, step in enumerate(steps):
            parts: list[tuple[JsonPath, Place, Any]]
            parts = [((index, key), (key,), part) for key, part in step.items() if key != "op"]
            for path, place, part in parts:  # The list grows as objects and lists are opened.
                if isinstance(part, dict):
                    parts += [((*path, key), (*place, key), each) for key, each in part.items()]
                elif type(part) is list:
                    parts += [((*path, n), (*place, EACH), each) for n, each in enumerate(part)]
                else:
                    field, role = self._declared(step["op"], place)
                    is_name = role == "identifier" and type(part) is str and bool(part.strip())
                    found.append(Leaf(path, place, part, field, index, role, is_name))
        return found

    def _declaration(self, op: str, place: Place) -> tuple[Field | None, Role | None]:
        """The one that says most about this place, and its role."""
        fields = [each for each in self._operations.fields[op] if each.is_at(place)]
        field = max(fields, key=lambda each: (bool(each.role), each.is_measure), default=None)
        return field, field.role if field else None


def casts(leaves: Iterable[Leaf]) -> list[list[str]]:
    """The identifiers, in groups that play one part, such as all the voters or all the motions.

    Two places hold one group when some identifier stands in both.
    """
    groups: list[dict[str, None]] = []
    named: dict[Place, dict[str, None]] = {}
    for leaf in leaves:
        if leaf.is_name:
            named.setdefault(leaf.place, {})[leaf.value] = None
    for names in named.values():
        for linked in [group for group in groups if not group.keys().isdisjoint(names)]:
            groups.remove(linked)
            names = linked | names
        groups.append(names)
    return [list(names) for names in groups]


def with_values(steps: Steps, changes: Mapping[JsonPath, Any]) -> Steps:
    """A copy with these values at these paths. It shares all that is unchanged."""
    changed: Steps = _changed(steps, changes)
    return changed


def _changed(value: Any, changes: Mapping[JsonPath, Any]) -> Any:
    if () in changes:
        return changes[()]
    below: dict[str | int, dict[JsonPath, Any]] = {}
    for path, new in changes.items():
        below.setdefault(path[0], {})[path[1:]] = new
    copy = value.copy()
    for key, own in below.items():
        copy[key] = _changed(value[key], own)
    return copy


def lists_in(value: Any, path: JsonPath = ()) -> Iterator[tuple[JsonPath, list[Any]]]:
    """The outermost lists inside an object, with their paths."""
    for key, part in value.items():
        if type(part) is list:
            yield (*path, key), part
        elif isinstance(part, dict):
            yield from lists_in(part, (*path, key))
