"""Renames all the identifiers of a scenario into one family, so that any two could be confused."""

from collections.abc import Iterator, Sequence
from functools import partial
from random import Random

from quorumkit._kit.disguises import spellings
from quorumkit._kit.disguises.originals import Original, Originals
from quorumkit._kit.disguises.spellings import Family
from quorumkit._kit.values import Steps, replaced

_ROOM = 24_000
"""For one family. It is more for those whose names must stand in just the right two places."""


def disguises(originals: Originals, random: Random) -> Iterator[Steps]:
    for families, room in (
        (spellings.NESTED, 3 * _ROOM),
        (spellings.JOINED, _ROOM),
        (spellings.ALIKE, _ROOM),
        (spellings.LONG, _ROOM),
    ):
        for family in families:
            yield from originals.varied(random, room, partial(_renamed, family, random))
    for words in (*spellings.MEANINGFUL, originals.words):
        family = partial(_some_of, words, random)
        yield from originals.varied(random, 4 * _ROOM, partial(_renamed, family, random))


def _some_of(words: Sequence[str], random: Random, size: int) -> list[str]:
    return random.sample(words, min(size, len(words)))


def _renamed(family: Family, random: Random, original: Original) -> Iterator[Steps]:
    """Each group of identifiers takes the family's first names, or all the groups share them out.

    The first way also gives a voter the name of a motion.
    """
    groups = original.casts
    if random.random() < 0.25:
        groups = [[name for group in groups for name in group]]
    new: dict[str, str] = {}
    for group in groups:
        names = family(len(group))
        # The names that come first in a scenario tend to do the most.
        chosen = random.sample(group[: len(names) + 1], len(names))
        new.update(zip(chosen, names, strict=True))
    if new:
        yield replaced(original.steps, new)
