"""Sends a scenario and then a near twin, so that a cache gives the first one's answer again."""

from collections.abc import Iterator, Sequence
from functools import partial
from random import Random

from quorumkit._kit.disguises.contrasts import Contrast
from quorumkit._kit.disguises.growing import with_onlookers
from quorumkit._kit.disguises.leaves import lists_in, with_values
from quorumkit._kit.disguises.material import Material
from quorumkit._kit.disguises.originals import Original
from quorumkit._kit.steps import EACH
from quorumkit._kit.values import Steps, part_at, replaced, without, without_names

_ROOM = 50_000
_MANY = 40
_LISTS_REVERSED = 2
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
        yield from material.all.disguised(random, _ROOM, partial(_fused, material, separator))
    yield from material.all.disguised(
        random, _ROOM / 2, partial(_polled, material), is_thorough=True
    )
    yield from contrasts.disguised(
        random, _ROOM / 2, partial(_contrasted_among_many, material, random)
    )
    yield from material.all.disguised(
        random, _ROOM / 2, partial(_recast, material, random, is_crowded=True)
    )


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


def _contrasted_among_many(
    material: Material, random: Random, contrast: Contrast
) -> Iterator[Steps]:
    if contrast.leaf and not contrast.changed:
        pair = contrast.original.steps, contrast.twin
        yield from _in_turn(material, *_among_many(contrast.original, pair, random))


def _among_many(original: Original, pair: Sequence[Steps], random: Random) -> list[Steps]:
    """The two with bystanders at the end of a list, since only what is large may be cached."""
    listed = [
        leaf for leaf in original.leaves if leaf.is_name and not leaf.step and EACH in leaf.place
    ]
    if not listed:
        return list(pair)
    last = [leaf for leaf in listed if leaf.place == listed[0].place][-1]
    sizes = _MANY, _MANY + random.randint(0, 1)
    return [with_onlookers(steps, last, size) for steps, size in zip(pair, sizes, strict=True)]


def _reversed(material: Material, original: Original) -> Iterator[Steps]:
    lists = [each for n, step in enumerate(original.steps) for each in lists_in(step, (n,))]
    for path, each in [(path, each) for path, each in lists if len(each) > 1][:_LISTS_REVERSED]:
        twin = with_values(original.steps, {path: each[::-1]})
        yield from _in_turn(material, original.steps, twin)


def _recast(
    material: Material, random: Random, original: Original, *, is_crowded: bool = False
) -> Iterator[Steps]:
    """Two identifiers change places in one field of one step, which keeps every count and sum."""
    if pairs := [random.sample(cast, 2) for cast in original.casts if len(cast) > 1]:
        one, other = random.choice(pairs)
        uses = [each for each in original.leaves if each.value == one]
        leaf = uses[0] if is_crowded else random.choice(uses)
        key = leaf.place[0]
        swapped = replaced(original.steps[leaf.step][key], {one: other, other: one})
        twin = with_values(original.steps, {(leaf.step, key): swapped})
        pair = [original.steps, twin]
        yield from _in_turn(material, *_among_many(original, pair, random) if is_crowded else pair)


def _with_a_key_less(material: Material, random: Random, original: Original) -> Iterator[Steps]:
    paths = [leaf.path for leaf in original.leaves if type(leaf.path[-1]) is str]
    for *above, key in random.sample(paths, min(len(paths), 4)):
        holder = part_at(original.steps, tuple(above))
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
    """Reads after every step, so that an answer is remembered just before it changes.

    If that is specified, it also asks for what does not exist yet.
    """
    acts = [step for step in original.steps if not material.is_query(step)]
    for is_early in (True, False):
        steps: Steps = []
        for end, step in enumerate(acts, 1):
            steps += [step, *material.queries_after(acts if is_early else acts[:end])]
        steps = material.specified_start(steps)
        if sum(not material.is_query(step) for step in steps) > 1 and steps != acts:
            yield steps
            return
