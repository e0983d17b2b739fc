"""The ways in which a scenario grows. Each proposes a new one, which may be unspecified."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import count, islice
from typing import Any

from quorumkit._kit.exploring import edges
from quorumkit._kit.exploring.drawing import Dice, Drawer, Grammar, fits, is_numeral
from quorumkit._kit.exploring.precedents import Place, place_of
from quorumkit._kit.steps import EACH, Field
from quorumkit._kit.values import JsonPath, Step, Steps, part_at, parts_of, with_part, without


class Moves:
    """Proposals for what follows `steps`. One that does not apply gives `steps` back."""

    def __init__(self, grammar: Grammar, dice: Dice, steps: Steps, rarity: int) -> None:
        self._grammar = grammar
        self._precedents = grammar.precedents
        self._dice = dice
        self._pick = dice.pick
        self._steps = steps
        self._rarity = rarity

    def begin(self) -> Steps:
        """A first step from its type, or the steps of a fixture, which reach a rare state."""
        if self._precedents.tables and self._dice.one_in(2):
            steps = self._fixture()
            return steps[: len(steps) - self._pick((0, self._pick(range(len(steps)))))]
        ops = self._grammar.openers or self._grammar.followers
        return self.add(self._pick(ops)) if ops else []

    def add(self, op: str) -> Steps:
        """One more step: drawn from its type, or a fixture's with this scenario's identifiers."""
        if not self._precedents.steps.get(op) or not self._dice.one_in(3):
            return [*self._steps, self._drawer().step(op)]
        step = self._pick(self._precedents.steps[op])
        for path in self._identifier_paths(step):
            place = place_of(step, path)
            source = self._pick(self._precedents.sources.get(place) or [None])
            if EACH not in place or (source and source[0] != op):
                step = with_part(step, path, self._drawer().part(step, path))
        return [*self._steps, step]

    def go_on(self) -> Steps:
        """One more step, with an operation that follows a recent one in the fixtures."""
        followers = self._grammar.followers
        latest = self._pick(self._steps[-3:])["op"]
        usual = [op for op in self._precedents.successors[latest] if op in followers] or followers
        return self.add(self._pick(usual)) if usual else self._steps

    def repeat(self) -> Steps:
        """An earlier step once more, usually with one part changed."""
        if step := self._earlier_step():
            return [*self._steps, step if self._dice.one_in(5) else self._changed(step)]
        return self._steps

    def repeat_for_others(self) -> Steps:
        """An earlier step once more for other identifiers of its kind, as when all members vote."""
        kinds = [kind for kind in self._kinds(self._steps).values() if len(kind) > 1]
        options = [
            (step, path, kind)
            for step in self._steps[:-12:-1]
            if step["op"] in self._grammar.followers
            for path in self._identifier_paths(step)
            for kind in kinds
            if len(path) < 3 and part_at(step, path) in kind
        ]
        if not options:
            return self.go_on()
        step, path, kind = self._pick(options)
        others = [name for name in kind if name != part_at(step, path)]
        share = self._pick((len(others), len(others), self._pick(range(len(others) + 1))))
        # Two versions of the step take turns, as when the members are split.
        versions = (step, self._reworded(step))
        turn = self._pick((1, 2, 3, len(others) + 1))
        added = [
            with_part(versions[number % turn == 0], path, name)
            for number, name in enumerate(others[len(others) - share :], 1)
        ]
        return self._steps + added

    def splice(self) -> Steps:
        """Some steps in a row from a fixture, with this scenario's identifiers in place of its."""
        # One that opens much as this scenario does is likelier to make sense in it.
        donors = [self._fixture() for _ in range(3 if self._precedents.tables else 0)]
        opening = _terms(self._steps[0])
        donor = min(donors, key=lambda steps: len(opening ^ _terms(steps[0])), default=[])
        steps = [step for step in donor if step["op"] in self._grammar.followers]
        if not steps:
            return self.go_on()
        start = self._pick((0, self._pick(range(len(steps)))))
        own = self._kinds(self._steps)
        names: dict[str, str] = {}
        for place, kind in self._kinds(donor).items():
            if place[0] in self._grammar.openers and place in own:
                names.update(zip(kind, _turned(own[place], self._pick((0, 1, -1))), strict=False))
        run = steps[start : start + self._pick((2, 4, 8))]
        return self._steps + [self._renamed(step, names) for step in run]

    def revise(self) -> Steps:
        """Changes one part of a step where it stands, such as a setting at the start."""
        index = self._pick((0, self._pick(range(len(self._steps)))))
        changed = self._changed(self._steps[index], self._steps[:index])
        return [*self._steps[:index], changed, *self._steps[index + 1 :]]

    def rename(self, family: Sequence[str] = ()) -> Steps:
        """Gives identifiers, wherever they stand, names that code confuses with one another."""
        types = [
            field.type
            for op in dict.fromkeys(step["op"] for step in self._steps)
            for field in self._grammar.operations.fields[op]
            if field.role == "identifier"
        ]
        family = family or self._dice.draw(self._grammar.families)
        family = [name for name in family if all(fits(name, each) for each in types)]
        names: dict[str, str] = {}
        for kind in self._kinds(self._steps).values():
            free = [name for name in family if name not in kind]
            free = _turned(free, self._pick((0, self._pick(range(len(family) + 1)))))
            names.update(zip(_turned(kind, self._pick((0, 0, 1, -2))), free, strict=False))
        return [self._renamed(step, names) for step in self._steps]

    def rewrite(self) -> Steps:
        """Puts one new text in some or all of the fields for free text, optional ones too."""
        steps, stride = list(self._steps), self._pick((1, 1, 2, 3))
        places = [
            ((index, *path), field)
            for index, step in enumerate(steps)
            for field in self._grammar.operations.fields[step["op"]]
            if field.role == "text"
            for path in ([field.path] if len(field.path) == 1 else _paths_of(field, step))
        ]
        text = self._dice.draw(self._grammar.texts) if places else ""
        for path, field in places[::-stride]:
            steps = with_part(steps, path, text[: getattr(field.type, "max_length", None)])
        return steps

    def multiply(self) -> Steps:
        """Gives an identifier many twins that do all that it does, or else lengthens a list."""
        number = self._pick(edges.CROWDS[: self._pick((8, None))]) + self._pick((0, 1))
        kinds = list(self._kinds(self._steps).values())
        known = {name for kind in kinds for name in kind}
        if not known or self._dice.one_in(8):
            step = self._steps[-1]
            lists = [path for path, part in parts_of(step) if type(part) is list and part]
            if not lists:
                return self._steps
            elements = part_at(step, path := self._pick(lists))
            return [*self._steps[:-1], with_part(step, path, elements + elements[-1:] * number)]
        name = self._pick(self._pick(kinds))
        twins = list(islice((f"n{n}" for n in count(1) if f"n{n}" not in known), number))
        steps = []
        for step in self._steps:
            paths = [path for path in self._identifier_paths(step) if part_at(step, path) == name]
            if all(int in map(type, path) for path in paths):
                steps.append(_with_twins(step, paths, twins))
            elif step["op"] in self._grammar.openers:
                steps.append(step)
            else:
                steps += [step, *(self._renamed(step, {name: twin}) for twin in twins)]
        return steps

    def enlarge(self) -> Steps:
        """Moves every time, or scales every duration or amount, so that near misses stay near."""
        kinds = {self._quantity(s, path, part) for s in self._steps for path, part in parts_of(s)}
        if not (present := sorted(filter(None, kinds))):
            return self._steps
        kind = self._pick(present + ["numeral"] * 3 * ("numeral" in present))
        limit = self._pick(edges.WIDE_LIMITS if kind == "numeral" else edges.LIMITS)
        found = [
            (index, path, part)
            for index, step in enumerate(self._steps)
            for path, part in parts_of(step)
            if self._quantity(step, path, part) == kind
        ]
        pivot = int(self._pick(found)[2])
        change: Callable[[int], int] = self._pick(
            (
                lambda number: number + (limit - pivot if number >= pivot else 0),
                lambda number: number + limit - pivot,
                lambda number: number * (limit // max(abs(pivot), 1) + 1),
                lambda number: number * limit,
            )
        )
        steps = list(self._steps)
        for index, path, part in found:
            steps[index] = with_part(steps[index], path, type(part)(change(int(part))))
        return steps

    def _fixture(self) -> Steps:
        return self._pick(self._pick(self._precedents.tables))

    def _drawer(self, earlier: Steps | None = None) -> Drawer:
        steps = self._steps if earlier is None else earlier
        return Drawer(self._grammar, self._dice, steps, self._rarity)

    def _earlier_step(self) -> Step | None:
        steps = [step for step in reversed(self._steps) if step["op"] in self._grammar.followers]
        return self._pick(steps[: self._pick((1, 4, None))]) if steps else None

    def _changed(self, step: Step, earlier: Steps | None = None) -> Step:
        """The step with one part drawn again, added or left out."""
        by_place: dict[Place, list[JsonPath]] = defaultdict(list)
        for path, part in [((), step), *parts_of(without(step, "op"))]:
            if path:
                by_place[place_of(step, path)].append(path)
            for absent in self._keys_at(step, path) if isinstance(part, dict) else ():
                if absent not in part:
                    by_place["absent", *place_of(step, path)].append((*path, absent))
        if not by_place:
            return step
        path = self._pick(self._pick(list(by_place.values())))
        holder, key = part_at(step, path[:-1]), path[-1]
        if type(key) is int and not self._dice.one_in(3):
            rest = holder[:key] + holder[key + 1 :]
            options = (rest, [*rest, holder[key]], holder[::-1], [*holder, holder[key]])
            return with_part(step, path[:-1], self._pick(options))
        if type(key) is str and key in holder and self._dice.one_in(8):
            return with_part(step, path[:-1], without(holder, key))
        return with_part(step, path, self._drawer(earlier).part(step, path))

    def _keys_at(self, step: Step, path: JsonPath) -> list[str]:
        features = self._grammar.judge.claim.features
        return [
            field.path[-1]
            for field in self._grammar.operations.fields[step["op"]]
            if len(field.path) == len(path) + 1 and field.path[-1] != EACH
            if field.is_at((*path, field.path[-1]))
            if "feature" not in field.notes or field.notes["feature"] in features
        ]

    def _quantity(self, step: Step, path: JsonPath, part: Any) -> str | None:
        """What kind of number a part is, if it is one. Those of a kind are enlarged together."""
        if type(part) is not int and not is_numeral(part):
            return None
        fields: list[Field] = self._grammar.operations.fields[step["op"]]
        role = next((field.role for field in fields if field.role and field.is_at(path)), None)
        if role in ("duration", "time"):
            return "time"
        return None if role else "numeral" if type(part) is str else "integer"

    def _kinds(self, steps: Steps) -> dict[Place, list[str]]:
        """The identifiers in these steps, by the place where each first stands."""
        first: dict[str, Place] = {}
        for place, name in self._precedents.names_in(steps):
            first.setdefault(name, place)
        kinds = defaultdict(list)
        for name, place in first.items():
            kinds[place].append(name)
        return dict(kinds)

    def _reworded(self, step: Step) -> Step:
        """The step with one of its plain values drawn again, other than an identifier."""
        names = self._identifier_paths(step)
        parts = parts_of(without(step, "op"))
        paths = [
            path for path, part in parts if path not in names and type(part) not in (dict, list)
        ]
        if not paths:
            return step
        path = self._pick(paths[::-1])
        return with_part(step, path, self._drawer().part(step, path))

    def _identifier_paths(self, step: Step) -> list[JsonPath]:
        holds = self._precedents.holds_identifier
        return [path for path, part in parts_of(step) if type(part) is str and holds(step, path)]

    def _renamed(self, step: Step, names: dict[str, str]) -> Step:
        for path in self._identifier_paths(step):
            if (name := part_at(step, path)) in names:
                step = with_part(step, path, names[name])
        return step


def _with_twins(step: Step, paths: list[JsonPath], twins: list[str]) -> Step:
    """Follows the list element that holds each of these paths with a copy for each twin."""
    for path in reversed(paths):
        depth, index = [(depth, key) for depth, key in enumerate(path) if isinstance(key, int)][-1]
        elements = part_at(step, path[:depth])
        copies = [with_part(elements[index], path[depth + 1 :], twin) for twin in twins]
        step = with_part(
            step, path[:depth], [*elements[: index + 1], *copies, *elements[index + 1 :]]
        )
    return step


def _paths_of(field: Field, step: Step) -> list[JsonPath]:
    return [path for path, _ in parts_of(step) if field.is_at(path)]


def _terms(step: Step) -> set[JsonPath]:
    """Which fields a step has, apart from those in lists."""
    return {path for path, _ in parts_of(step) if int not in map(type, path)}


def _turned(names: list[str], by: int) -> list[str]:
    return names[by:] + names[:by]
