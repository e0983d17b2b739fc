"""Sends a scenario and then a near twin, so that a cache gives the first one's answer again."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from random import Random
from typing import Any, TypeAlias

from quorumkit._kit.disguises.leaves import Place, lists_in, with_values
from quorumkit._kit.disguises.originals import Original, Originals
from quorumkit._kit.values import Steps, replaced, without

_Twin: TypeAlias = Callable[[Random, Original], Steps | None]

_ROOM = 40_000
_TRIES = 4
"""To find a change that matters to the results."""


def disguises(originals: Originals, random: Random) -> Iterator[Steps]:
    seen = _values_by_place(originals, random)
    twins: list[_Twin] = [_reordered, _recast, _with_a_key_less]
    twins += [partial(_with_another_value, place, values) for place, values in seen.items()]
    for twin in twins:
        room = _ROOM if twin in twins[:3] else 6 * _ROOM // len(seen)
        yield from originals.varied(random, room, partial(_with_twin, originals, twin, random))
    yield from originals.varied(random, 2 * _ROOM, partial(_polled, originals))


def _with_twin(
    originals: Originals, twin: _Twin, random: Random, original: Original
) -> Iterator[Steps]:
    steps, results = original.steps, None
    changed = None
    for _ in range(_TRIES):
        if (candidate := twin(random, original)) is None:
            return
        if originals.admits(candidate):
            changed, results = candidate, results or originals.results(steps)
            if twin is _reordered or originals.results(candidate) != results:
                break
    if changed is None:
        return
    yield steps
    yield changed
    if not originals.operations.classes[steps[0]["op"]].OPENS:
        yield steps + changed + steps
    elif place := next(
        (n for n, (a, b) in enumerate(zip(steps, changed, strict=True)) if a != b), 0
    ):
        yield steps[: place + 1] + changed[place:]


def _reordered(random: Random, original: Original) -> Steps | None:
    lists = [each for n, step in enumerate(original.steps) for each in lists_in(step, (n,))]
    changes = {path: random.sample(each, len(each)) for path, each in lists if len(each) > 1}
    return with_values(original.steps, changes) if changes else None


def _recast(random: Random, original: Original) -> Steps | None:
    """Two identifiers change places in one step, or in one list of it."""
    pairs = [random.sample(group, 2) for group in original.casts if len(group) > 1]
    if not pairs:
        return None
    one, other = random.choice(pairs)
    leaf = random.choice([each for each in original.leaves if each.is_name and each.value == one])
    index, key = leaf.path[:2]
    swapped = replaced(original.steps[int(index)][str(key)], {one: other, other: one})
    return with_values(original.steps, {(index, key): swapped})


def _with_a_key_less(random: Random, original: Original) -> Steps | None:
    if not (paths := [leaf.path for leaf in original.leaves if type(leaf.path[-1]) is str]):
        return None
    *above, key = random.choice(paths)
    holder: Any = original.steps
    for part in above:
        holder = holder[part]
    return with_values(original.steps, {tuple(above): without(holder, str(key))})


def _with_another_value(
    place: Place, values: Sequence[Any], random: Random, original: Original
) -> Steps | None:
    leaves = [leaf for leaf in original.leaves if leaf.place == place]
    if not leaves:
        return None
    leaf = random.choice(leaves)
    if leaf.is_name:
        values = next(group for group in original.casts if leaf.value in group)
    others = [value for value in values if value != leaf.value]
    return with_values(original.steps, {leaf.path: random.choice(others)}) if others else None


def _values_by_place(originals: Originals, random: Random) -> Mapping[Place, list[Any]]:
    """What some originals have at each declared place, in steps that are not refused."""
    seen: dict[Place, list[Any]] = {}
    for original in random.sample(originals.all, min(len(originals.all), 150)):
        for leaf in original.leaves:
            if leaf.field and leaf.path[0] in original.acts:
                values = seen.setdefault(leaf.place, [])
                values += [leaf.value] * (leaf.value not in values)
    return seen


def _polled(originals: Originals, original: Original) -> Iterator[Steps]:
    """Reads after every step, so that an answer is remembered just before it changes."""
    steps: Steps = []
    for index, step in enumerate(original.steps):
        if not originals.is_query(step):
            steps += [step, *originals.queries_after(original.steps[: index + 1])]
    if len(steps) > len(original.steps):
        yield steps
