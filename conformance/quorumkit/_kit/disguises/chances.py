"""Finds the ways to grow a scenario, each with what it could show about a limit in the code."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import product
from typing import Literal, NamedTuple, TypeAlias

from quorumkit._kit.disguises.contrasts import Contrast
from quorumkit._kit.disguises.growing import Crowd, Growth, Onlookers, Repetition
from quorumkit._kit.disguises.leaves import Leaf
from quorumkit._kit.disguises.material import Material
from quorumkit._kit.disguises.originals import Original

Aim: TypeAlias = Literal["position", "standing", "history", "loop", "rare act", "bar", "repetition"]


class Chance(NamedTuple):
    aim: Aim
    subject: Hashable
    """What there are many of."""
    growth: Growth
    traits: frozenset[Hashable]


def chances_in(material: Material, original: Original) -> Iterator[Chance]:
    names = [leaf for leaf in original.leaves if leaf.is_name]
    contrasts = material.contrasts[original]
    yield from _positions(original, names, contrasts)
    yield from _standings(original, names)
    yield from _crowds(material, original, names, contrasts)
    for index in (each.changed for each in contrasts if each.leaf is None):
        start = index - (index - 1 in original.acts[1:])
        ops = tuple(step["op"] for step in original.steps[start : index + 1])
        yield Chance("repetition", None, Repetition(original, start, index + 1), frozenset([ops]))


def _positions(
    original: Original, names: Sequence[Leaf], contrasts: Sequence[Contrast]
) -> Iterator[Chance]:
    """Two names that must not be confused get one bit of a mask, or all lie past its end."""
    between: dict[int, set[Hashable]] = {}
    for each in contrasts:
        if each.leaf and each.leaf.is_name:
            pair = each.leaf.value, each.other
            earlier = next(n for n, leaf in enumerate(names) if leaf.value in pair)
            between.setdefault(earlier, set()).add(each.kind)
    for earlier, kinds in between.items():
        leaf = names[earlier]
        yield Chance("position", leaf.place, Onlookers(original, leaf), frozenset(kinds))
    for cast in original.casts:
        leaf = next(each for each in names if each.value in cast)
        ahead = Onlookers(original, leaf, goes_first=True)
        yield Chance("position", (leaf.place, "ahead"), ahead, frozenset(original.traits))


def _standings(original: Original, names: Sequence[Leaf]) -> Iterator[Chance]:
    """The first step puts some names in more lists than others, who then come after a crowd."""
    for cast in original.casts:
        declared = [leaf for leaf in names if not leaf.step and leaf.value in cast]
        lists = {
            a.value: frozenset(b.place for b in declared if b.value == a.value) for a in declared
        }
        if len(set(lists.values())) > 1:
            name = max(lists, key=lambda each: len(lists[each]))
            traits = frozenset(
                trait for n in range(len(original.steps)) for trait in original.traits_at(n)
            )
            yield Chance("standing", lists[name], Crowd(original, name), traits)


def _crowds(
    material: Material, original: Original, names: Sequence[Leaf], contrasts: Sequence[Contrast]
) -> Iterator[Chance]:
    effects: dict[str, set[Hashable]] = {}
    indirect: dict[str, set[Hashable]] = {}
    for each in contrasts:
        effect = original.steps[each.changed]["op"], original.steps[each.differs_at]["op"]
        meeting = [leaf for leaf in names if leaf.step in (each.changed, each.differs_at)]
        for name in {leaf.place: leaf.value for leaf in meeting}.values():
            effects.setdefault(name, set()).add((effect, each.refusal))
            # A step that reaches a name without naming it may loop over them all.
            is_named = any(leaf.value == name and leaf.step == each.changed for leaf in meeting)
            if each.leaf is None and not is_named:
                indirect.setdefault(name, set()).update(product([effect], each.outcomes or [None]))
    bars = {
        each.leaf.place: each.leaf
        for each in contrasts
        if each.leaf
        and type(each.leaf.value) is int
        and each.leaf.role is None
        and each.changed <= original.last_named_act
    }
    for name, own in effects.items():
        uses = [leaf for leaf in names if leaf.value == name]
        if uses[0].step not in original.acts and uses[0].step:
            continue
        subject = original.steps[uses[0].step]["op"], uses[0].place
        last = max((leaf.step for leaf in uses if leaf.step in original.acts), default=0)
        crowd, fate = Crowd(original, name), original.traits_at(last)
        if material.admits(crowd.grown_by(1)):
            yield Chance("history", subject, crowd, frozenset(product(own, fate)))
            yield Chance("loop", subject, crowd, frozenset(indirect.get(name, ())))
            for place, bar in bars.items():
                yield Chance("bar", place, crowd._replace(bar=bar), frozenset(fate))
        elif last:
            # Its last act may be one that can happen only once. Then it matters who comes first.
            said = (
                leaf.value for leaf in original.leaves if leaf.step == last and not leaf.is_name
            )
            later = [tuple(said)], {step["op"] for step in original.steps[last:]}
            for way in (False, True):
                growth = crowd._replace(skipped=last, goes_first=way)
                yield Chance("rare act", subject, growth, frozenset(product([way], *later)))
