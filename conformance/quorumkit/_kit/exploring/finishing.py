"""The last touches to a scenario, which make a mistake in its state show in a result."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeAlias

import msgspec

from quorumkit._kit.exploring.drawing import Dice, Grammar, is_numeral
from quorumkit._kit.exploring.precedents import Place, place_of
from quorumkit._kit.steps import EACH, waits_among
from quorumkit._kit.values import JsonPath, Results, Steps, part_at, parts_of, with_part

_Dial: TypeAlias = tuple[Callable[[int], Steps], int, int]
"""A scenario for each whole number, and two of those numbers."""

_EFFORT = 200_000
"""The bytes of the scenarios that the search for one boundary may try."""


def endings(grammar: Grammar, steps: Steps) -> Iterator[Steps]:
    """Steps that show the state, then a wait past every deadline, and the same steps again."""
    looks = list(_looks(grammar, steps))
    yield from looks
    periods, waits = grammar.periods(steps), waits_among(grammar.operations)
    for op in grammar.followers if periods else ():
        if key := waits.get(op):
            wait = {"op": op, key: max(periods) + 1}
            yield [wait, *(step for look in looks for step in look)]
            return


def _looks(grammar: Grammar, steps: Steps) -> Iterator[Steps]:
    """For each operation that has a result, and takes nothing or just names one thing."""
    named = list(dict.fromkeys(grammar.precedents.names_in(steps)))
    for op in grammar.followers:
        fields, shape = grammar.operations.fields[op], grammar.operations[op].result
        if shape.keys and not fields:
            yield [{"op": op}]
        elif len(shape.keys) > 1 and [field.role for field in fields] == ["identifier"]:
            (key,) = fields[0].path
            source = grammar.precedents.usual_sources.get((op, key))
            names = [name for place, name in named if place == source]
            yield from ([{"op": op, key: name}] for name in dict.fromkeys(names[:2] + names[-1:]))


def at_a_boundary(
    grammar: Grammar, dice: Dice, steps: Steps, results_of: Callable[[Steps], Results | None]
) -> Steps:
    """Turns one number, or the count of one word in a list, to just where an outcome changes.

    Chance would seldom hit that point among large numbers, so it is found by bisection.
    """
    tries = _EFFORT // len(msgspec.json.encode(steps))

    def outcomes(candidate: Steps) -> bytes | None:
        nonlocal tries
        tries -= 1
        results = results_of(candidate) if tries > 0 else None
        return (results and msgspec.json.encode(results).translate(None, b"0123456789.-")) or None

    dials = _dials(grammar, dice, steps, with_time=dice.one_in(3))
    for _ in range(6 if dials else 0):
        turned, near, far = dice.pick(dice.pick(dials))()
        own = outcomes(turned(near))
        if own is None or outcomes(turned(far)) in (own, None):
            continue
        while abs(far - near) > 1 and (middle := outcomes(turned((near + far) // 2))):
            near, far = ((near + far) // 2, far) if middle == own else (near, (near + far) // 2)
        return turned(dice.pick((near, far)))
    return steps


def _dials(
    grammar: Grammar, dice: Dice, steps: Steps, *, with_time: bool
) -> list[list[Callable[[], _Dial]]]:
    """The ways to turn the scenario, grouped by place so that a long list does not outweigh."""

    def number(path: JsonPath) -> _Dial:
        value = part_at(steps, path)
        far = dice.pick((0, 1, 2 * int(value) + 2, 16 * int(value) + 99, 99))
        return lambda n: with_part(steps, path, type(value)(n)), int(value), far

    def count(path: JsonPath, key: str) -> _Dial:
        elements = part_at(steps, path)
        words = {e[key]: None for e in elements if isinstance(e, dict) and type(e.get(key)) is str}
        place = (*place_of(steps[int(path[0])], path[1:]), EACH, key)
        usual = [each for each in grammar.precedents.values.get(place, ()) if type(each) is str]
        word = dice.pick(dice.pick((list(words), usual)) or list(words))

        def turned(n: int) -> Steps:
            given = [{**each, key: word} if isinstance(each, dict) else each for each in elements]
            return with_part(steps, path, given[:n] + elements[n:])

        return turned, 0, len(elements)

    dials: dict[Place, list[Callable[[], _Dial]]] = defaultdict(list)
    # A clock has a boundary in nearly every scenario, and so would crowd out the other numbers.
    roles = ("identifier",) if with_time else ("identifier", "duration", "time")
    for index, step in enumerate(steps):
        fixed = [field for field in grammar.operations.fields[step["op"]] if field.role in roles]
        for path, part in parts_of(step):
            if type(part) is int or is_numeral(part):
                if not any(field.is_at(path) for field in fixed):
                    dials[place_of(step, path)].append(partial(number, (index, *path)))
            elif path[-2:-1] == (0,) and type(part) is str and _holds_word(grammar, path):
                dial = partial(count, (index, *path[:-2]), str(path[-1]))
                dials[place_of(step, path)].append(dial)
    return list(dials.values())


def _holds_word(grammar: Grammar, path: JsonPath) -> bool:
    return type(path[-1]) is str and any(field.is_at(path) for field in grammar.operations.words)
