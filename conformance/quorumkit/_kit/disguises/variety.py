"""Chooses a few scenarios that differ from each other as much as they can."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from random import Random
from typing import Generic, Protocol, TypeVar

from quorumkit._kit.values import Steps

_CANDIDATES_FOR_A_TRAIT = 3
_OVERDRAFT = 3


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


class Variety(Generic[_T]):
    def __init__(self, items: Iterable[_T], admits: Callable[[Steps], bool]) -> None:
        self.items = list(items)
        self._admits = admits
        self._having: dict[Hashable, list[_T]] = {}
        for item in self.items:
            for trait in item.traits:
                self._having.setdefault(trait, []).append(item)
        self._kinds = dict.fromkeys(kind for item in self.items for kind in item.kinds)
        self._others = [trait for trait in self._having if trait not in self._kinds]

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
        covered: set[Hashable] = set()
        for item in self.in_turn(random, covered):
            for steps in disguise(item):
                if self._admits(steps):
                    covered.update(item.traits)
                    room -= item.cost
                    yield steps
                else:
                    room -= item.cost / 4
            if room + overdraft < 0 or (room < 0 and covered.issuperset(self._kinds)):
                return

    def in_turn(self, random: Random, covered: set[Hashable]) -> Iterator[_T]:
        """For each trait that the caller has not yet added to `covered`, a cheap item with it."""
        for traits in (list(self._kinds), self._others):
            for trait in random.sample(traits, len(traits)):
                if trait not in covered:
                    candidates = random.choices(self._having[trait], k=_CANDIDATES_FOR_A_TRAIT)
                    yield max(candidates, key=lambda c: len({*c.traits} - covered) / c.cost)
