"""Decides whether a scenario of typed steps is specified, at which level, and with which features.

The step types settle most of that. A profile adds only the rules that depend on other fields or on
earlier steps.
"""

import math
import operator
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, reduce
from typing import Any, NoReturn

import msgspec
from msgspec import inspect as types

from quorumkit._kit.profile import Level, Scope, Unspecified, misspelling
from quorumkit._kit.steps import EACH, Field, StepType, StepTypes
from quorumkit._kit.values import LARGEST_INTEGER, Choices, Step, Steps

BUILT_IN_NAMES = ("constructor", "toString", "__proto__", "hasOwnProperty", "valueOf")
"""Names that some language already uses. A scenario with one as an identifier is only a SHOULD."""

# Wider than what the kit sends, since the specifications leave the list open.
_RESERVED = frozenset(BUILT_IN_NAMES) | {"prototype", "isPrototypeOf", "toLocaleString", "toJSON"}
_SIGNS_OF_A_BUILT_IN_NAME = [
    (min(sign), sign)
    for sign in (b"__", *(name.encode() for name in _RESERVED if "__" not in name))
]
"""Each with its lowest byte, which is mostly a capital: rare, and much quicker to search for."""
_FLOAT64, _UINT64, _INT64 = 0xCB, 0xCF, 0xD3
"""In MessagePack, one of these bytes begins each float and each integer of over 32 bits."""
_PLACE = re.compile(r"(.*) - at `\$([^`]*)`", re.DOTALL)
_pack = msgspec.msgpack.Encoder().encode


def is_built_in_name(value: object) -> bool:
    return type(value) is str and (value in _RESERVED or value[:2] == "__" == value[-2:])


def unspecified(reason: str) -> NoReturn:
    """Ends a profile's rules: any behaviour conforms at the step that is being read."""
    raise Unspecified(-1, reason)


class TypedScenario:
    """What a profile's rules read. Iterating over it gives each step as an instance of its type."""

    def __init__(self, steps: Steps, typed: Sequence[StepType], choices: Choices) -> None:
        self.steps = steps
        self.choices = choices
        self.index = 0
        """The position of the step that is being read."""
        self.features: set[str] = set()
        """The features that the scenario needs. The rules may add to them."""
        self.level: Level = "MUST"
        """The rules may lower this to SHOULD."""
        self.may_have_built_in_name = False
        """False when no built-in name occurs anywhere in the steps, which saves a search."""
        self._typed = typed

    def __iter__(self) -> Iterator[StepType]:
        for index, step in enumerate(self._typed):
            self.index = index
            yield step


class Classifier:
    """The `classify` of a `Profile`, from its step types and its own rules."""

    def __init__(self, operations: StepTypes, rules: Callable[[TypedScenario], None]) -> None:
        self._operations = operations
        self._rules = rules
        self._openers = [op for op, each in operations.classes.items() if each.OPENS]

    def __call__(self, steps: Steps, choices: Choices) -> Scope:
        try:
            packed = _packed(steps)
            typed = msgspec.convert({"steps": steps}, self._scenario_type).steps
        except (msgspec.ValidationError, UnicodeEncodeError):
            self._refuse_first_mistyped(steps)
        scenario = TypedScenario(steps, typed, choices)
        scenario.may_have_built_in_name = _may_have_built_in_name(packed)
        try:
            self._check_what_types_cannot(scenario, _may_have_unportable_number(packed))
            self._rules(scenario)
        except Unspecified as error:
            raise Unspecified(scenario.index, error.reason) from None
        if scenario.may_have_built_in_name and any(map(self._has_built_in_name, steps)):
            scenario.level = "SHOULD"
        return Scope(scenario.level, frozenset(scenario.features))

    @cached_property
    def _scenario_type(self) -> Any:
        # msgspec prepares a struct once, and any other type again in every call.
        any_step = reduce(operator.or_, self._operations.classes.values())
        return msgspec.defstruct("Scenario", [("steps", list[any_step])])  # type: ignore[valid-type]

    @cached_property
    def _remaining(self) -> dict[str, tuple[tuple[str, ...], list[Field], list[Field]]]:
        """For each operation: its features, the fields that need one, and those of any type."""
        return {
            op: (
                self._operations.classes[op].FEATURES,
                [field for field in fields if "feature" in field.notes],
                [f for f in fields if f.is_checked and isinstance(f.type, types.AnyType)],
            )
            for op, fields in self._operations.fields.items()
        }

    def _check_what_types_cannot(self, scenario: TypedScenario, checks_numbers: bool) -> None:
        steps = scenario.steps
        ops = [step["op"] for step in steps]
        if self._openers:
            self._check_opening(ops, scenario)
        for op in dict.fromkeys(ops):
            features, optional, loose = self._remaining[op]
            scenario.features.update(features)
            if not (optional or (loose and checks_numbers)):
                continue
            alike = [step for step in steps if step["op"] == op]
            for field in optional:
                if field.values_in(alike):
                    scenario.features.add(field.notes["feature"])
            for field in loose if checks_numbers else ():
                if not _is_portable(field, alike):
                    scenario.index = next(
                        index
                        for index, step in enumerate(steps)
                        if step["op"] == op and not _is_portable(field, [step])
                    )
                    unspecified(
                        f"`{_name(field.path)}` holds an integer that is written as 2.0 or is "
                        "above 2^53, or a number that is not finite"
                    )

    def _check_opening(self, ops: list[str], scenario: TypedScenario) -> None:
        openers = self._openers
        if not ops or ops[0] not in openers:
            unspecified(f"a scenario must begin with `{'` or `'.join(openers)}`")
        for opener in openers:
            if opener in ops[1:]:
                scenario.index = ops.index(opener, 1)
                unspecified(f"a scenario has only one `{'` or `'.join(openers)}`")

    def _has_built_in_name(self, step: Step) -> bool:
        fields = self._operations.fields[step["op"]]
        names = (name for f in fields if f.role == "identifier" for name in f.values_in([step]))
        return any(map(is_built_in_name, names))

    def _refuse_first_mistyped(self, steps: Steps) -> NoReturn:
        for index, step in enumerate(steps):
            if misspelt := misspelling(step, self._operations):
                raise Unspecified(index, misspelt[1])
            try:
                _packed(step)
                msgspec.convert(step, self._operations.classes[step["op"]])
            except UnicodeEncodeError:
                raise Unspecified(index, "text has a lone surrogate") from None
            except msgspec.ValidationError as error:
                raise Unspecified(index, self._reworded(str(error), step["op"])) from None
        raise AssertionError("each step has its type, yet the scenario does not")

    def _reworded(self, message: str, op: str) -> str:
        """msgspec's message, in the words of JSON."""
        cause, place = found.groups() if (found := _PLACE.fullmatch(message)) else (message, "")
        path = tuple(re.sub(r"\[[^]]*\]", f".{EACH}", place).split(".")[1:])
        field = next((each for each in self._operations.fields[op] if each.path == path), None)
        if field is None or cause.startswith("Object "):
            cause = cause.removeprefix("Object ").replace("missing", "lacks the", 1)
            return f"an object in `{_name(path)}` {cause:.200}"
        return f"{'each of ' * (path[-1] == EACH)}`{_name(path)}` must be {field.in_words()}"


def classifier(operations: StepTypes) -> Callable[[Callable[[TypedScenario], None]], Classifier]:
    """Decorates a profile's own rules, which see only steps that have their declared types."""
    return lambda rules: Classifier(operations, rules)


def _name(path: Sequence[str]) -> str:
    return next((key for key in reversed(path) if key != EACH), "op")


def _packed(value: Steps | Step) -> bytes:
    """Bytes to search, which is quicker than a walk. A lone surrogate is a `UnicodeEncodeError`."""
    try:
        return _pack(value)
    except OverflowError:  # MessagePack has no integer of more than 64 bits.
        return bytes([_UINT64]) + msgspec.json.encode(value)


def _may_have_built_in_name(packed: bytes) -> bool:
    for byte, sign in _SIGNS_OF_A_BUILT_IN_NAME:
        if byte in packed and packed.find(sign) >= 0:
            return True
    return False


def _may_have_unportable_number(packed: bytes) -> bool:
    return _FLOAT64 in packed or _UINT64 in packed or _INT64 in packed


def _is_portable(field: Field, steps: Steps) -> bool:
    """Whether every JSON reader sees the same numbers in this field of these steps."""
    values = field.values_in(steps)
    for value in values:  # The list grows as objects and lists are opened.
        kind = type(value)
        if kind is str or kind is bool:
            continue
        if kind is int and abs(value) > LARGEST_INTEGER:
            return False
        if kind is float:
            if not math.isfinite(value) or (value.is_integer() and "is_payload" not in field.notes):
                return False
        elif isinstance(value, dict | list):
            values += value.values() if isinstance(value, dict) else value
    return True
