"""Draws a step, or one part of a step, from its type and from the scenario so far."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, cached_property
from itertools import count
from typing import Any, TypeAlias, TypeVar

from hypothesis import strategies as st
from msgspec import inspect as types

from quorumkit._kit.checks import Check
from quorumkit._kit.errors import BadUsage
from quorumkit._kit.exploring import edges
from quorumkit._kit.exploring.precedents import Place, Precedents, place_of
from quorumkit._kit.judge import Judge
from quorumkit._kit.steps import EACH, StepTypes, unwrapped
from quorumkit._kit.values import LARGEST_INTEGER, JsonPath, Step, Steps, parts_of

_T = TypeVar("_T")
Draw: TypeAlias = Callable[[st.SearchStrategy[Any]], Any]

_OFFSETS = (0, 0, -1, 1, -1, 1, -2, 2, -3)
_type_info = cache(types.type_info)


class Untyped(BadUsage):
    """The profile has no step types to draw from, as with a plug-in for quorumkit 0.1.0."""


class Grammar:
    """All that is fixed while the scenarios of one profile are drawn for one claim."""

    def __init__(self, judge: Judge, checks: Iterable[Check]) -> None:
        operations = judge.suite.profile.operations
        if not isinstance(operations, StepTypes):
            raise Untyped(
                f"the profile {judge.claim.profile} has no typed steps to draw scenarios from. "
                "Its `operations` must be `StepTypes`, as in `quorumkit new profile`."
            )
        if not judge.has_reference:
            raise Untyped(
                f"the profile {judge.claim.profile} has no reference with the adapter's features "
                "and choices. Name one with --reference."
            )
        self.judge = judge
        self.operations = operations
        self.precedents = Precedents(judge, operations, checks)
        self.types = {op: types.type_info(each) for op, each in operations.classes.items()}
        claimed = {
            op: each
            for op, each in operations.classes.items()
            if judge.claim.features.issuperset(each.FEATURES)
        }
        self.openers = [op for op, each in claimed.items() if each.OPENS]
        self.followers = [op for op, each in claimed.items() if not each.OPENS]
        self.families = edges.families(self.precedents.words)
        self.texts = edges.texts(self.precedents.words)

    def periods(self, steps: Steps) -> list[int]:
        """The durations and times in these steps, without those of steps that only wait."""
        return [
            value
            for step in steps
            if len(fields := self.operations.fields[step["op"]]) > 1
            for field in fields
            if field.role in ("duration", "time")
            for value in field.values_in([step])
            if type(value) is int and value > 0
        ]


class Dice:
    """Plain decisions, each one draw from Hypothesis, which shrinks it to the first option."""

    def __init__(self, draw: Draw) -> None:
        self.draw = draw

    def pick(self, options: Sequence[_T]) -> _T:
        index: int = self.draw(_indices(len(options)))
        return options[index]

    def one_in(self, times: int) -> bool:
        return self.pick(range(times)) == times - 1


@cache
def _indices(size: int) -> st.SearchStrategy[int]:
    return st.sampled_from(range(size))


def fits(text: str, type_: types.Type) -> bool:
    if not isinstance(type_, types.StrType):
        return True
    is_in_bounds = (type_.min_length or 0) <= len(text) <= (type_.max_length or len(text))
    return is_in_bounds and bool(re.search(type_.pattern or "", text))


def is_numeral(value: object) -> bool:
    """Whether it is a whole number as text, which is how a profile writes one above 2^53."""
    return type(value) is str and value.isascii() and value.isdecimal() and len(value) < 40


class Drawer:
    """Draws for one step that follows `earlier`. About one value in `rarity` is an odd one."""

    def __init__(self, grammar: Grammar, dice: Dice, earlier: Steps, rarity: int) -> None:
        self._grammar = grammar
        self._usual = grammar.precedents.values
        self._dice = dice
        self._pick = dice.pick
        self._earlier = earlier
        self._rarity = rarity
        self._is_odd_due = False
        self._own: dict[Place, list[str]] = defaultdict(list)
        """The identifiers that the step has so far."""
        self._own_numbers: list[int | float] = []

    def step(self, op: str) -> Step:
        return {"op": op, **self._value(self._grammar.types[op], (op,))}

    def part(self, step: Step, path: JsonPath) -> Any:
        """Another value for this path of the step."""
        for place, name in self._grammar.precedents.names_in([step]):
            self._own[place].append(name)
        self._own_numbers = _numbers_in(step)
        self._is_odd_due = self._dice.one_in(3)
        fields = self._grammar.operations.fields[step["op"]]
        field = next((field for field in fields if field.is_at(path)), None)
        if field is None:
            return self._anything(place_of(step, path))
        return self._typed(field.type, field.notes, place_of(step, path))

    def _is_odd(self) -> bool:
        is_due, self._is_odd_due = self._is_odd_due, False
        return is_due or self._dice.one_in(self._rarity)

    def _value(self, info: types.Type, place: Place) -> Any:
        return self._typed(*unwrapped(info), place)

    def _typed(self, type_: types.Type, notes: Mapping[str, Any], place: Place) -> Any:
        if "valid" in notes:
            is_odd, value = self._is_odd(), self._value(_type_info(notes["valid"]), place)
            return self._spoilt(value, place) if is_odd else value
        match type_:
            case types.StructType():
                return self._object(type_, place)
            case types.ListType() | types.VarTupleType():
                return self._list(type_, place)
            case types.DictType():
                keys = [self._value(type_.key_type, place) for _ in range(self._pick(range(4)))]
                return {str(key): self._value(type_.value_type, (*place, EACH)) for key in keys}
            case types.TupleType():
                return [self._value(each, (*place, EACH)) for each in type_.item_types]
            case types.UnionType():
                inner, own_notes = unwrapped(self._pick(type_.types))
                return self._typed(inner, {**notes, **own_notes}, place)
            case types.LiteralType():
                return self._word(type_.values, place)
            case types.EnumType():
                return self._word([each.value for each in type_.cls], place)
            case types.BoolType():
                return self._word((True, False), place)
            case types.NoneType():
                return None
            case types.IntType():
                return self._integer(type_, notes.get("role"), place)
            case types.FloatType():
                return self._dice.draw(edges.fractions)
            case types.StrType() if notes.get("role") == "identifier":
                return self._identifier(type_, place)
            case types.StrType():
                return self._text(type_, notes.get("role"), place)
        return self._anything(place)

    def _object(self, type_: types.StructType, place: Place) -> dict[str, Any]:
        drawn = {}
        for field in type_.fields:
            inner, notes = unwrapped(field.type)
            if "feature" in notes and notes["feature"] not in self._grammar.judge.claim.features:
                continue
            if field.required or self._has(field.encode_name, place):
                drawn[field.encode_name] = self._typed(inner, notes, (*place, field.encode_name))
        return drawn

    def _has(self, key: str, place: Place) -> bool:
        """Whether to give an optional field: a little more often than the fixtures do."""
        objects, given = (len(self._usual.get(each, ())) for each in (place, (*place, key)))
        share = given / objects if objects else 0.5
        return self._pick(range(20)) >= 20 * (1 - min(1.5 * share + 0.05, max(share, 0.7)))

    def _list(self, type_: types.ListType | types.VarTupleType, place: Place) -> list[Any]:
        usual = self._pick(self._usual.get(place) or [None])
        length = self._pick(range(9))
        if type(usual) is list and self._dice.one_in(2):
            length = min(len(usual), 12)
        if supply := self._supply(place):
            length = self._pick((supply, min(length, supply)))
        length = min(max(length, type_.min_length or 0), type_.max_length or 24)
        return [self._value(type_.item_type, (*place, EACH)) for _ in range(length)]

    def _supply(self, place: Place) -> int:
        """How many identifiers there are for a list whose elements refer to others, or else 0."""
        for inner, source in self._grammar.precedents.usual_sources.items():
            if inner[: len(place)] == place and source:
                return len(self._bundle(source))
        return 0

    def _word(self, words: Sequence[Any], place: Place) -> Any:
        """Half of the time the fixtures choose, since an even mix seldom reaches a decision."""
        usual = self._pick(self._usual.get(place) or words)
        is_word = any(usual == word and type(usual) is type(word) for word in words)
        return self._pick([*words, *[usual] * len(words) * is_word])

    # Identifiers

    @cached_property
    def _bundles(self) -> dict[Place, list[str]]:
        bundles = defaultdict(list)
        for place, name in dict.fromkeys(self._grammar.precedents.names_in(self._earlier)):
            bundles[place].append(name)
        return bundles

    def _bundle(self, place: Place) -> list[str]:
        """The identifiers that were given at this place: in this step, or else in earlier ones."""
        return self._own.get(place) or self._bundles.get(place, [])

    def _identifier(self, type_: types.StrType, place: Place) -> str:
        known = [name for each in (self._own, self._bundles) for n in each.values() for name in n]
        sources = self._grammar.precedents.sources.get(place) or [None, *self._own, *self._bundles]
        options: Iterable[str] = ()
        if known and self._is_odd():
            related = edges.relatives(self._pick(known), known[0])
            options = self._pick((known, related, self._dice.draw(self._grammar.families)))
        elif source := self._pick(sources):
            taken = self._own[place] if EACH in place else ()
            options = [name for name in self._bundle(source) if name not in taken]
        if fitting := [name for name in options if fits(name, type_)]:
            name = self._pick(fitting[::-1])
        else:
            stem = next(key for key in reversed(place) if key != EACH)[0]
            name = next(name for n in count(1) if (name := f"{stem}{n}") not in known)
        name = name if fits(name, type_) else self._dice.draw(_text_of(*_bounds(type_)))
        self._own[place].append(name)
        return name

    # Numbers

    @cached_property
    def _earlier_numbers(self) -> list[int | float]:
        return list(dict.fromkeys(_numbers_in(self._earlier)))

    def _near(self) -> int | float:
        """A number at or beside one that the scenario has, or the length of one of its lists."""
        lengths = [len(names) for names in self._own.values()]
        numbers = [*self._own_numbers, *lengths] * 3 + self._earlier_numbers
        return self._pick(numbers or [0]) + self._pick(_OFFSETS)

    def _until_due(self, place: Place) -> int:
        """A wait that ends at or beside the end of some period, counted from some earlier step."""
        fields = self._grammar.operations.fields
        periods = self._grammar.periods(self._earlier)
        own = next((f for f in fields[place[0]] if f.path == place[1:]), None)
        if not periods or own is None:
            return int(self._near())
        waits = own.values_in([step for step in self._earlier if step["op"] == place[0]])
        waited = sum(
            wait for wait in waits[self._pick(range(len(waits) + 1)) :] if type(wait) is int
        )
        return self._pick(periods) - waited + self._pick(_OFFSETS)

    def _whole(self, place: Place, role: str | None, limits: Sequence[int]) -> int:
        if self._is_odd():
            return self._pick(limits) * self._pick((1, 1, 1, 3, -1)) + self._pick(_OFFSETS)
        way = self._pick(("small", "usual", "usual", "near", "near", "any"))
        if way == "near":
            return self._until_due(place) if role == "duration" else int(self._near())
        if way == "usual":
            usual = self._pick(self._usual.get(place) or [1])
            if type(usual) is int or is_numeral(usual):
                return int(usual)
        return self._pick(range(101 if way == "any" else 8))

    def _integer(self, type_: types.IntType, role: str | None, place: Place) -> int:
        least = next(n for n in (type_.ge, _plus(type_.gt, 1), -LARGEST_INTEGER) if n is not None)
        most = next(n for n in (type_.le, _plus(type_.lt, -1), LARGEST_INTEGER) if n is not None)
        number = self._whole(place, role, (*edges.LIMITS, most))
        if not least <= number <= most:
            number = self._pick((least, least + abs(number) % (most - least + 1)))
        self._own_numbers.append(number)
        return number

    # Text, and values of any type

    def _text(self, type_: types.StrType, role: str | None, place: Place) -> str:
        usual = self._pick(self._usual.get(place) or [None])
        if is_numeral(usual):
            self._own_numbers.append(number := abs(self._whole(place, role, edges.WIDE_LIMITS)))
            text = str(number)
        elif type(usual) is not str or (role == "text" and self._dice.one_in(3)):
            text = self._dice.draw(self._grammar.texts)[: type_.max_length]
        else:
            text = self._pick(edges.relatives(usual, usual)) if self._is_odd() else usual
        fitting = (each for each in (text, usual) if type(each) is str and fits(each, type_))
        chosen: str | None = next(fitting, None)
        return self._dice.draw(_text_of(*_bounds(type_))) if chosen is None else chosen

    def _anything(self, place: Place) -> Any:
        usual = self._pick(self._usual.get(place) or [None])
        if usual is None or self._is_odd():
            return self._spoilt(usual, place)
        if type(usual) in (int, float) and self._dice.one_in(2):
            return self._dice.draw(edges.fractions) if self._dice.one_in(4) else self._near()
        return usual

    def _spoilt(self, value: Any, place: Place) -> Any:
        """Something else in place of a value, and often only just."""
        if self._dice.one_in(3):
            return self._pick(self._grammar.precedents.distinct(place) or [None])
        if self._dice.one_in(4):
            return self._dice.draw(edges.json_values)
        if isinstance(value, dict):
            key = self._pick([*value, self._pick(self._grammar.precedents.words)])
            if key in value and self._dice.one_in(2):
                return {other: part for other, part in value.items() if other != key}
            return {**value, key: self._spoilt(value.get(key), (*place, key))}
        if type(value) is str:
            return self._pick(edges.relatives(value, value))
        if type(value) is int:
            limit = self._pick(edges.LIMITS)
            return self._pick((str(value), value + 0.5, -value, value + limit, limit - 1, [value]))
        return self._dice.draw(edges.json_values)


def _numbers_in(value: Any) -> list[int | float]:
    parts = (part for _, part in parts_of(value))
    return [
        int(p) if type(p) is str else p for p in parts if type(p) in (int, float) or is_numeral(p)
    ]


def _plus(bound: int | None, offset: int) -> int | None:
    return None if bound is None else bound + offset


def _bounds(type_: types.StrType) -> tuple[str | None, int, int | None]:
    return type_.pattern, type_.min_length or 0, type_.max_length


@cache
def _text_of(pattern: str | None, shortest: int, longest: int | None) -> st.SearchStrategy[str]:
    characters = st.characters(codec="utf-8")
    if pattern:
        return st.from_regex(pattern, fullmatch=True, alphabet=characters)
    return st.text(characters, min_size=shortest, max_size=longest)
