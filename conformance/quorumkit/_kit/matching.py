"""Matches a value against an expectation: the protocol's rules, paths and matchers."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import product, zip_longest
from typing import Any, NamedTuple

from quorumkit._kit.errors import unknown
from quorumkit._kit.profile import Shape
from quorumkit._kit.values import ABSENT, JsonPath

_ANY = Shape()
_POSITION = re.compile(r"0|-?[1-9][0-9]{0,8}")
_MOST_SURPLUS = 1000
"""How many of a list's unexpected elements are described. A flood may have millions."""


class Difference(NamedTuple):
    path: JsonPath
    expected: Any
    actual: Any

    def under(self, *keys: str | int) -> "Difference":
        return Difference((*keys, *self.path), self.expected, self.actual)


def difference(expected: Any, actual: Any, shape: Shape) -> Difference | None:
    """The first place where `actual` is not as expected."""
    kind = type(expected)
    if kind is int or kind is float:
        same = (type(actual) is int or type(actual) is float) and _near(expected, actual, shape)
    elif kind is list and type(actual) is list:
        return _list_difference(expected, actual, shape)
    elif not isinstance(expected, dict):
        same = kind is type(actual) and expected == actual
    elif len(expected) == 1 and (name := next(iter(expected))) in _MATCHERS:
        same = _MATCHERS[name](expected[name], actual, shape)
    elif isinstance(actual, dict) and (not shape.exact or _keys(expected) == actual.keys()):
        for key, part in expected.items():
            found = actual.get(key, ABSENT)
            if part is not found and (inner := difference(part, found, part_of(shape, key))):
                return inner.under(key)
        return None
    else:
        same = False
    return None if same else Difference((), expected, actual)


def differences(expected: Any, actual: Any, shape: Shape) -> Iterator[Difference]:
    """Every place where `actual` is not as expected, with only the keys that the profile names."""
    first = difference(expected, actual, shape)
    if first is None:
        return
    if type(expected) is list and type(actual) is list:
        actual = actual[: len(expected) + _MOST_SURPLUS]
    if not first.path:
        yield Difference((), expected, visible(actual, shape))
        return
    parts: Iterable[tuple[Any, tuple[Any, Any]]]
    if type(expected) is list:
        parts = enumerate(zip_longest(expected, actual, fillvalue=ABSENT))
    else:
        parts = ((key, (part, actual.get(key, ABSENT))) for key, part in expected.items())
    for key, (part, found) in parts:
        yield from (each.under(key) for each in differences(part, found, part_of(shape, key)))


def visible(value: Any, shape: Shape) -> Any:
    """The value as the protocol sees it: without the keys that it ignores, and with 2 for 2.0."""
    if type(value) is float:
        return int(value) if value.is_integer() and abs(value) <= 2**53 else value
    if type(value) is list:
        return [visible(part, shape.each or _ANY) for part in value]
    if not isinstance(value, dict):
        return value
    keeps_all = shape.each or shape.exact or not shape.keys
    return {
        key: visible(part, part_of(shape, key))
        for key, part in value.items()
        if keeps_all or key in shape.keys
    }


def _near(expected: float, actual: float, shape: Shape) -> bool:
    margin = shape.tolerance and shape.tolerance * max(1, abs(expected))
    return expected == actual or (margin > 0 and expected - margin <= actual <= expected + margin)


def _keys(expected: Mapping[str, Any]) -> set[str]:
    return {key for key, part in expected.items() if part not in (ABSENT, {"$absent": True})}


def _list_difference(expected: list[Any], actual: list[Any], shape: Shape) -> Difference | None:
    """The difference is the whole list if its values are plain, and else its first wrong one."""
    each = shape.each or _ANY
    for index in range(max(len(expected), len(actual))):
        part = expected[index] if index < len(expected) else ABSENT
        found = actual[index] if index < len(actual) else ABSENT
        if part is not found and (inner := difference(part, found, each)):
            nested = any(isinstance(element, dict | list) for element in (*expected, *actual))
            return inner.under(index) if nested else Difference((), expected, actual)
    return None


_MATCHERS: dict[str, Callable[[Any, Any, Shape], bool]] = {
    "$absent": lambda _, actual, shape: actual is ABSENT,
    "$present": lambda _, actual, shape: actual is not ABSENT,
    "$length": lambda size, actual, shape: isinstance(actual, dict | list) and len(actual) == size,
    "$contains": lambda part, actual, shape: (
        type(actual) is list
        and any(difference(part, element, shape.each or _ANY) is None for element in actual)
    ),
    "$not": lambda other, actual, shape: (
        actual is not ABSENT and difference(other, actual, shape) is not None
    ),
    "$one_of": lambda options, actual, shape: any(
        difference(option, actual, shape) is None for option in options
    ),
}


def one_of(*options: Any) -> dict[str, Any]:
    """Stands in an expected result where each of these values is right."""
    return {"$one_of": list(options)}


def each_right_value(expected: Any) -> list[Any]:
    """Every plain value that an expected one allows, without the keys that must be `ABSENT`."""
    if type(expected) is list:
        return list(map(list, product(*map(each_right_value, expected))))
    if not isinstance(expected, dict):
        return [expected]
    if expected.keys() == {"$one_of"}:
        return [value for option in expected["$one_of"] for value in each_right_value(option)]
    keys = [key for key, part in expected.items() if part is not ABSENT]
    parts = product(*(each_right_value(expected[key]) for key in keys))
    return [dict(zip(keys, values, strict=True)) for values in parts]


def matcher_problems(expected: Any) -> Iterator[tuple[Any, str]]:
    """Yields each matcher in an expectation that is written wrongly, with a message."""
    if isinstance(expected, dict):
        for name in (key for key in expected if key.startswith("$")):
            if name not in _MATCHERS:
                yield expected, unknown("matcher", name, _MATCHERS)
            elif len(expected) > 1:
                yield expected, f"`{name}` must be the only key of its mapping"
            elif name in ("$absent", "$present") and expected[name] is not True:
                yield expected, f"`{name}` takes only `true`"
            elif name == "$length" and type(expected[name]) is not int:
                yield expected, "`$length` takes an integer"
            elif name == "$one_of" and not (type(expected[name]) is list and expected[name]):
                yield expected, "`$one_of` takes a list of the right values"
        expected = list(expected.values())
    for part in expected if type(expected) is list else ():
        yield from matcher_problems(part)


def parse_path(written: Any) -> JsonPath | None:
    if type(written) is str and written:
        return tuple(int(key) if _POSITION.fullmatch(key) else key for key in written.split("."))
    if type(written) is list and all(type(key) in (str, int) for key in written):
        return tuple(written)
    return None


def part_of(shape: Shape, key: str | int) -> Shape:
    return shape.keys.get(key) or shape.each or _ANY  # type: ignore[arg-type]


def select(value: Any, path: JsonPath, shape: Shape) -> tuple[Any, Shape]:
    """The part of a value that a path leads to, or `ABSENT`, with that part's shape."""
    for index, key in enumerate(path):
        shape = part_of(shape, key)
        if key == "*" and type(value) is list:
            rest = path[index + 1 :]
            parts = [select(element, rest, shape)[0] for element in value]
            each = select(ABSENT, rest, shape)[1]
            return [None if part is ABSENT else part for part in parts], Shape(each=each)
        if isinstance(value, dict):
            value = value.get(str(key), ABSENT)
        elif type(value) is list and type(key) is int and -len(value) <= key < len(value):
            value = value[key]
        else:
            value = ABSENT
    return value, shape
