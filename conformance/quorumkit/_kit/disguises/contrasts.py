"""Finds the places where a disguise can show a bug: those where one small change alters a result.

An engine that takes one name for another, or cuts a number short, answers as though the scenario
had the other value. That is a wrong answer only where the other value has another right answer.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from random import Random
from typing import Any

from msgspec import Struct

from quorumkit._kit.disguises.leaves import Leaf, Place, with_values
from quorumkit._kit.disguises.originals import Original, Originals
from quorumkit._kit.disguises.variety import numbering
from quorumkit._kit.values import Steps

_ROOM = 3_500_000
_COSTLIEST_ORIGINAL = 6000
_LEAVES_OF_A_PLACE = 2
_STRANGER = "other"
_TRIES_OF_A_CHANGE = 10
"""Of one field, in steps with one outcome. After these, the effort goes to rarer ones."""


class Contrast(Struct, frozen=True, eq=False):
    original: Original
    twin: Steps
    """The original with one value changed, or one step left out."""
    changed: int
    leaf: Leaf | None
    other: Any
    """What the twin has in place of the leaf's value."""
    differs_at: int
    """The first step of the original that has another result in the twin."""
    refusal: str | None
    """What the original gets at that step."""
    outcomes: Sequence[Hashable]
    """The traits of that step which it lacks in the twin."""
    traits: Sequence[Hashable]

    @property
    def kind(self) -> Hashable:
        """What is changed, and what comes of it."""
        return self.traits[0]

    @property
    def kinds(self) -> Sequence[Hashable]:
        return self.traits[:1]

    @property
    def cost(self) -> int:
        return self.original.cost


def contrasts_in(originals: Originals) -> dict[Original, list[Contrast]]:
    """Those of some small originals, which vary as much as they can. No seed affects them."""
    random, room = Random(0), _ROOM
    first = dict.fromkeys(originals.all.cover(random, _COSTLIEST_ORIGINAL))
    small = [each for each in originals.all.items if each.cost <= _COSTLIEST_ORIGINAL]
    values = _values_by_place(first)
    found: dict[Original, list[Contrast]] = {}
    tried: Counter[Hashable] = Counter()
    number_of = numbering()
    for original in dict.fromkeys([*first, *random.sample(small, len(small))]):
        is_first = original in first
        traits = [number_of(tuple(original.traits_at(n))) for n in range(len(original.steps))]
        for changed, leaf, other in _changes(original, values, random):
            situation = leaf and leaf.place, other == _STRANGER, traits[changed]
            tries = tried[situation] = tried[situation] + 1
            if is_first or tries <= _TRIES_OF_A_CHANGE:
                room -= original.cost
                if contrast := _contrast(originals, original, changed, leaf, other):
                    found.setdefault(original, []).append(contrast)
        if room < 0:
            break
    return found


def _contrast(
    originals: Originals, original: Original, changed: int, leaf: Leaf | None, other: Any
) -> Contrast | None:
    """Makes the change, and looks whether any result differs."""
    steps, ours = original.steps, original.results
    twin = (
        with_values(steps, {leaf.path: other}) if leaf else steps[:changed] + steps[changed + 1 :]
    )
    theirs = originals.specified_results(twin, more_than=changed)
    if not theirs:
        return None
    twin = twin[: len(theirs)]
    theirs[changed:changed] = [] if leaf else [ours[changed]]
    differing = [index for index, (a, b) in enumerate(zip(ours, theirs, strict=False)) if a != b]
    if not differing:
        return None
    at, ops = differing[0], [step["op"] for step in steps]
    kept = next(originals.traits_of(steps, [theirs[at]], start=at))
    outcomes = [each for each in original.traits_at(at) if each not in kept]
    refusal = ours[at].get("error")
    kind = ops[changed], leaf and leaf.place, ops[at], refusal, theirs[at].get("error")
    finer = dict.fromkeys((*outcomes, *original.traits_at(at), *(ops[n] for n in differing[1:])))
    traits = [kind, *((kind, each) for each in finer)]
    return Contrast(original, twin, changed, leaf, other, at, refusal, outcomes, traits)


def _changes(
    original: Original, values: Mapping[Place, list[Any]], random: Random
) -> Iterator[tuple[int, Leaf | None, Any]]:
    """A step to leave out, or a leaf of it with another value."""
    steps = original.steps
    for index in filter(None, original.acts):
        yield index, None, None
    places: dict[Hashable, list[Leaf]] = {}
    for leaf in original.leaves:
        if leaf.field:
            places.setdefault((steps[leaf.step]["op"], leaf.place), []).append(leaf)
    for leaves in places.values():
        # What a scenario is about tends to come last.
        for leaf in [
            leaves[-1],
            *random.sample(leaves[:-1], min(len(leaves), _LEAVES_OF_A_PLACE) - 1),
        ]:
            if others := [each for each in _others(leaf, original, values) if each != leaf.value]:
                yield leaf.step, leaf, random.choice(others)


def _others(leaf: Leaf, original: Original, values: Mapping[Place, list[Any]]) -> Sequence[Any]:
    if leaf.is_name:
        cast = original.cast_of(leaf.value)
        return cast if len(cast) > 1 else [_STRANGER]
    if type(leaf.value) is int:
        return [leaf.value - 1, leaf.value + 1, 0, 2 * leaf.value + 1]
    if leaf.is_text:
        return [leaf.value + "!"]
    return [not leaf.value] if type(leaf.value) is bool else values.get(leaf.place, ())


def _values_by_place(originals: Iterable[Original]) -> Mapping[Place, list[Any]]:
    """What these have at each place, in steps that are not refused."""
    seen: dict[Place, list[Any]] = {}
    for original in originals:
        for leaf in original.leaves:
            if leaf.step in original.acts and leaf.value not in seen.setdefault(leaf.place, []):
                seen[leaf.place].append(leaf.value)
    return seen
