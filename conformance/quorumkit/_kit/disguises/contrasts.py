"""Finds the places where a disguise can show a bug: those where one small change alters a result.

An engine that takes one name for another, or cuts a number short, answers as though the scenario
had the other value. That is a wrong answer only where the other value has another right answer.
"""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from quorumkit._kit.disguises.leaves import Leaf, Place, with_values
from quorumkit._kit.disguises.originals import Original, Originals
from quorumkit._kit.values import Results, Steps

_ROOM = 2_500_000
_COSTLIEST_ORIGINAL = 6000
_LEAVES_OF_A_PLACE = 2


@dataclass(frozen=True, eq=False)
class Contrast:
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
    covered: set[Hashable] = set()
    first = []
    for original in originals.all.in_turn(random, covered):
        if original.cost <= _COSTLIEST_ORIGINAL:
            covered.update(original.traits)
            first.append(original)
    small = [each for each in originals.all.items if each.cost <= _COSTLIEST_ORIGINAL]
    values = _values_by_place(first)
    found: dict[Original, list[Contrast]] = {}
    for original in dict.fromkeys(first + random.sample(small, len(small))):
        results = originals.results(original.steps)
        for changed, leaf, other, whole in _twins(original, values, random):
            room -= original.cost
            if len(twin := originals.specified_start(whole)) > changed:
                theirs = originals.results(twin)
                theirs[changed:changed] = [] if leaf else [results[changed]]
                if contrast := _contrast(original, twin, changed, leaf, other, results, theirs):
                    found.setdefault(original, []).append(contrast)
        if room < 0:
            break
    return found


def _contrast(
    original: Original,
    twin: Steps,
    changed: int,
    leaf: Leaf | None,
    other: Any,
    ours: Results,
    theirs: Results,
) -> Contrast | None:
    differing = [index for index, (a, b) in enumerate(zip(ours, theirs, strict=False)) if a != b]
    if not differing:
        return None
    at, ops = differing[0], [step["op"] for step in original.steps]
    refusals = ours[at].get("error"), theirs[at].get("error")
    kind = ops[changed], leaf and leaf.place, ops[at], refusals
    outcomes = [each for step in original.traits_by_step[at : at + 1] for each in step]
    traits = [kind, *((kind, each) for each in (*outcomes, *(ops[n] for n in differing[1:])))]
    return Contrast(
        original, twin, changed, leaf, other, at, refusals[0], list(dict.fromkeys(traits))
    )


def _twins(
    original: Original, values: Mapping[Place, list[Any]], random: Random
) -> Iterator[tuple[int, Leaf | None, Any, Steps]]:
    steps = original.steps
    for index in filter(None, original.acts):
        yield index, None, None, steps[:index] + steps[index + 1 :]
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
                other = random.choice(others)
                yield leaf.step, leaf, other, with_values(steps, {leaf.path: other})


def _others(leaf: Leaf, original: Original, values: Mapping[Place, list[Any]]) -> Sequence[Any]:
    if leaf.is_name:
        cast = original.cast_of(leaf.value)
        return cast if len(cast) > 1 else ["other"]
    if type(leaf.value) is int:
        return [leaf.value - 1, leaf.value + 1, 0, 2 * leaf.value + 1]
    if leaf.is_text:
        return [leaf.value + "!"]
    return [not leaf.value] if type(leaf.value) is bool else values.get(leaf.place, ())


def _values_by_place(originals: Sequence[Original]) -> Mapping[Place, list[Any]]:
    """What these have at each place, in steps that are not refused."""
    seen: dict[Place, list[Any]] = {}
    for original in originals:
        for leaf in original.leaves:
            if leaf.step in original.acts and leaf.value not in seen.setdefault(leaf.place, []):
                seen[leaf.place].append(leaf.value)
    return seen
