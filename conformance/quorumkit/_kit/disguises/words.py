"""Slightly misspells a word from a fixed set, such as the kind of a vote, so that it is refused."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from random import Random

from quorumkit._kit.disguises.leaves import Leaf, Place, with_values
from quorumkit._kit.disguises.material import Material
from quorumkit._kit.disguises.originals import Original
from quorumkit._kit.values import Steps

NEAR_MISSES: Sequence[Callable[[str], str]] = (
    lambda word: word + "\n",  # In some regular expressions, `$` lets it through.
    lambda word: "a\n" + word,  # In others, `^` does.
    lambda word: word + "\r",
    lambda word: word + "\0",
    lambda word: word + " ",
    lambda word: " " + word,
    lambda word: word + "ish",
    lambda word: "non" + word,
    lambda word: f"{word},{word}",
    lambda word: word[:-1],
    lambda word: word[1:],
    lambda word: word[:1],
    str.swapcase,
    str.capitalize,
)
_MOST_TRIES = 8
"""For each near miss in each place, to find a scenario in which it is specified."""


def disguises(material: Material, random: Random) -> Iterator[Steps]:
    for uses in _uses(material):
        for miss in NEAR_MISSES:
            misspelt = (
                with_values(original.steps[: leaf.step + 1], {leaf.path: miss(leaf.value)})
                for original, leaf in random.sample(uses, min(len(uses), _MOST_TRIES))
                if miss(leaf.value) != leaf.value
            )
            yield from islice(filter(material.admits, misspelt), 1)


def _uses(material: Material) -> list[list[tuple[Original, Leaf]]]:
    """For each place where another word must be refused: the steps that are taken with one."""
    words = {
        (op, field.path): field.words
        for op, fields in material.operations.fields.items()
        for field in fields
        if field.words and not field.is_checked
    }
    uses: dict[tuple[str, Place], list[tuple[Original, Leaf]]] = {}
    for original in material.all.items:
        for leaf in original.leaves:
            place = original.steps[leaf.step]["op"], leaf.place
            if leaf.value in words.get(place, ()) and leaf.step in original.acts:
                uses.setdefault(place, []).append((original, leaf))
    return list(uses.values())
