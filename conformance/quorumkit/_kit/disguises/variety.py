"""Chooses a few scenarios that differ from each other as much as they can."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import count
from random import Random
from typing import Generic, Protocol, TypeVar

from msgspec import Struct

from quorumkit._kit.values import Steps

_CANDIDATES_FOR_A_TRAIT = 3
_OVERDRAFT = 5


class Described(Protocol):
    @property
    def kinds(self) -> Sequence[Hashable]:
        """The main things that it can show."""

    @property
    def traits(self) -> Sequence[Hashable]:
        """Those, and finer ones."""

    @property
    def cost(self) -> int: ...


_T = TypeVar("_T", bound=Described)


def numbering() -> Callable[[Hashable], int]:
    """Gives each trait a number. Traits are nested tuples, which are slow to hash and compare."""
    numbers: dict[Hashable, int] = defaultdict(count().__next__)
    return numbers.__getitem__


class _Entry(Struct, Generic[_T], frozen=True):
    item: _T
    traits: frozenset[int]
    cost: int


class Variety(Generic[_T]):
    def __init__(self, items: Iterable[_T], admits: Callable[[Steps], bool]) -> None:
        self.items = list(items)
        self._admits = admits
        self._having: dict[int, list[_Entry[_T]]] = defaultdict(list)
        number_of = numbering()
        for item in self.items:
            traits = list(map(number_of, item.traits))
            entry = _Entry(item, frozenset(traits), item.cost)
            for trait in traits:
                self._having[trait].append(entry)
        kinds = dict.fromkeys(number_of(kind) for item in self.items for kind in item.kinds)
        self._kinds = list(kinds)
        self._others = [trait for trait in self._having if trait not in kinds]

    def cover(self, random: Random, most_cost: int) -> Iterator[_T]:
        """Items that cost no more than this, which have most of the traits between them."""
        covered: set[int] = set()
        for entry in self._in_turn(random, covered):
            if entry.cost <= most_cost:
                covered |= entry.traits
                yield entry.item

    def disguised(
        self,
        random: Random,
        room: float,
        disguise: Callable[[_T], Iterable[Steps]],
        *,
        is_thorough: bool = False,
    ) -> Iterator[Steps]:
        """The specified disguises of some items, until those have every trait or have cost `room`.

        So a rare outcome gets as much attention as a common one. A thorough search may take a few
        times the room, to reach every kind.
        """
        overdraft = room * _OVERDRAFT if is_thorough else 0
        covered: set[int] = set()
        for entry in self._in_turn(random, covered):
            for steps in disguise(entry.item):
                if self._admits(steps):
                    covered |= entry.traits
                    room -= entry.cost
                    yield steps
                else:
                    room -= entry.cost / 4
            if room + overdraft < 0 or (room < 0 and covered.issuperset(self._kinds)):
                return

    def _in_turn(self, random: Random, covered: set[int]) -> Iterator[_Entry[_T]]:
        """For each trait that the caller has not yet added to `covered`, a cheap item with it."""
        for traits in (self._kinds, self._others):
            for trait in random.sample(traits, len(traits)):
                if trait not in covered:
                    candidates = random.choices(self._having[trait], k=_CANDIDATES_FOR_A_TRAIT)
                    yield max(candidates, key=lambda c: len(c.traits - covered) / c.cost)
