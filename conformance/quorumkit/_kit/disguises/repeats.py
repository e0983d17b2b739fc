"""Sends a scenario and then a near twin, so that a cache gives the first one's answer again."""

from collections.abc import Iterator
from functools import partial
from random import Random
from typing import Any

from quorumkit._kit.disguises.contrasts import Contrast
from quorumkit._kit.disguises.leaves import lists_in, with_values
from quorumkit._kit.disguises.material import Material
from quorumkit._kit.disguises.originals import Original
from quorumkit._kit.values import Steps, replaced, without, without_names

_ROOM = 50_000
_SEPARATORS = ("", ",", "|", " ")


def disguises(material: Material, random: Random) -> Iterator[Steps]:
    contrasts = material.contrasts_that(lambda each: True)
    yield from contrasts.disguised(
        random, 4 * _ROOM, partial(_contrasted, material), is_thorough=True
    )
    yield from material.all.disguised(random, _ROOM, partial(_reversed, material), is_thorough=True)
    for twin in (_recast, _with_a_key_less):
        yield from material.all.disguised(random, _ROOM, partial(twin, material, random))
    for separator in _SEPARATORS:
        yield from material.all.disguised(random, _ROOM / 3, partial(_fused, material, separator))
    yield from material.all.disguised(random, _ROOM, partial(_polled, material))


def _in_turn(material: Material, steps: Steps, twin: Steps) -> Iterator[Steps]:
    """For a cache that outlives a scenario, and then for one that does not."""
    yield steps
    yield twin
    place = next((n for n, (a, b) in enumerate(zip(steps, twin, strict=False)) if a != b), 0)
    if not material.operations.classes[steps[0]["op"]].OPENS:
        yield steps + twin + steps
    elif place and len(twin) == len(steps):
        yield steps[: place + 1] + twin[place:]


def _contrasted(material: Material, contrast: Contrast) -> Iterator[Steps]:
    steps = contrast.original.steps
    yield from _in_turn(material, steps, contrast.twin)
    if contrast.leaf and (bound := material.bound(steps)) != steps:
        # Here a name such as `$digest` keeps the value that it had before the change.
        stale = with_values(bound, {contrast.leaf.path: contrast.other})
        if stale != material.bound(contrast.twin):
            yield from (steps, material.specified_start(stale) or steps)


def _reversed(material: Material, original: Original) -> Iterator[Steps]:
    lists = [each for n, step in enumerate(original.steps) for each in lists_in(step, (n,))]
    if changes := {path: each[::-1] for path, each in lists if len(each) > 1}:
        yield from _in_turn(material, original.steps, with_values(original.steps, changes))


def _recast(material: Material, random: Random, original: Original) -> Iterator[Steps]:
    """Two identifiers change places in one field of one step, which keeps every count and sum."""
    if pairs := [random.sample(cast, 2) for cast in original.casts if len(cast) > 1]:
        one, other = random.choice(pairs)
        leaf = random.choice([each for each in original.leaves if each.value == one])
        key = leaf.place[0]
        swapped = replaced(original.steps[leaf.step][key], {one: other, other: one})
        twin = with_values(original.steps, {(leaf.step, key): swapped})
        yield from _in_turn(material, original.steps, twin)


def _with_a_key_less(material: Material, random: Random, original: Original) -> Iterator[Steps]:
    paths = [leaf.path for leaf in original.leaves if type(leaf.path[-1]) is str]
    for *above, key in random.sample(paths, min(len(paths), 4)):
        holder: Any = original.steps
        for part in above:
            holder = holder[part]
        twin = with_values(original.steps, {tuple(above): without(holder, str(key))})
        if material.admits(twin):
            yield from _in_turn(material, twin, original.steps)
            return


def _fused(material: Material, separator: str, original: Original) -> Iterator[Steps]:
    """Two neighbours in a list become one name, and the list reads as before when it is joined."""
    for cast in original.casts:
        if len(cast) > 1:
            one, other = cast[:2]
            twin = replaced(without_names(original.steps, {other}), {one: one + separator + other})
            if twin:
                yield from _in_turn(material, original.steps, twin)


def _polled(material: Material, original: Original) -> Iterator[Steps]:
    """Reads after every step, so that an answer is remembered just before it changes."""
    steps: Steps = []
    for index, step in enumerate(original.steps):
        if not material.is_query(step):
            steps += [step, *material.queries_after(original.steps[: index + 1])]
    if len(steps) > len(original.steps):
        yield steps
