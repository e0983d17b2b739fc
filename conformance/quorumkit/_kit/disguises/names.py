"""Renames all the identifiers of a scenario into one family, so that any two could be confused."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from random import Random

from quorumkit._kit.disguises import spellings
from quorumkit._kit.disguises.contrasts import Contrast
from quorumkit._kit.disguises.material import Material
from quorumkit._kit.disguises.originals import Original
from quorumkit._kit.disguises.spellings import Family
from quorumkit._kit.disguises.variety import Variety
from quorumkit._kit.values import Steps, replaced

_ROOM = 30_000
"""For a family whose names must stand in just the right two places."""
_ROOM_FOR_ONE_NAME = 7000
_WORDS_AT_ONCE = 3


def disguises(material: Material, random: Random) -> Iterator[Steps]:
    singles = material.contrasts_at(lambda leaf: leaf.is_name)
    pairs = Variety(
        (each for each in singles.items if each.other in each.original.cast_of(_name(each))),
        material.admits,
    )
    for family in (*spellings.NESTED, *spellings.JOINED, *spellings.PATTERNS):
        both_ways = partial(_confusable, material, family, (False, True))
        yield from pairs.disguised(random, 2 * _ROOM, both_ways)
    for family in spellings.ALIKE:
        one_way = partial(_confusable, material, family, [random.random() < 0.5])
        yield from pairs.disguised(random, _ROOM, one_way)
    # Joined keys collide only where two pairs of names meet, which takes a busy scenario.
    for family in spellings.JOINED:
        yield from material.all.disguised(random, _ROOM / 2, partial(_shuffled, family, random))
    for family in _meaningful(material.words):
        one_way = partial(_confusable, material, family, [False])
        yield from singles.disguised(random, _ROOM_FOR_ONE_NAME, one_way)
    for variant in spellings.VARIANTS:
        yield from singles.disguised(random, _ROOM / 2, partial(_varied, variant))


def _name(contrast: Contrast) -> str:
    assert contrast.leaf
    return str(contrast.leaf.value)


def _meaningful(words: Sequence[str]) -> Iterator[Family]:
    yield from spellings.LIKE_SYNTAX
    yield from (spellings.just([word]) for word in (*spellings.LIKE_VALUES, *words))
    for start in range(0, len(words), _WORDS_AT_ONCE):
        yield spellings.around("-".join(words[start : start + _WORDS_AT_ONCE]) + "-{}")
    yield from (spellings.around(f"{{}}/{word}") for word in words)


def _confusable(
    material: Material, family: Family, orders: Sequence[bool], contrast: Contrast
) -> Iterator[Steps]:
    """The two names of the contrast take the family's first two."""
    original = contrast.original
    for is_reversed in orders:
        pair = [_name(contrast), contrast.other][:: -1 if is_reversed else 1]
        casts = [sorted(cast, key=[*pair, *cast].index) for cast in original.casts]
        steps = _renamed(original, casts, family)
        if len(casts) > 1 and not material.admits(steps):
            everyone = [name for cast in casts for name in cast]
            steps = _renamed(original, [sorted(everyone, key=[*pair, *everyone].index)], family)
        yield steps


def _shuffled(family: Family, random: Random, original: Original) -> Iterator[Steps]:
    if sum(len(cast) > 1 for cast in original.casts) > 1:
        yield _renamed(original, [random.sample(c, len(c)) for c in original.casts], family)


def _renamed(original: Original, casts: Sequence[Sequence[str]], family: Family) -> Steps:
    """Each cast starts the family afresh, so that a voter also has the name of a motion."""
    new = {old: new for cast in casts for old, new in zip(cast, family(len(cast)), strict=False)}
    return replaced(original.steps, new)  # type: ignore[no-any-return]


def _varied(variant: Callable[[str], str], contrast: Contrast) -> Iterator[Steps]:
    """Each name becomes a near miss of itself, in case the profile gives some names a meaning."""
    casts = contrast.original.casts
    new = {name: variant(name) for cast in casts for name in cast if variant(name) != name}
    if new:
        yield replaced(contrast.original.steps, new)
