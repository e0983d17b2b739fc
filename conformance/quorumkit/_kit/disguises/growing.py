"""The ways to make a scenario larger: copies of one identifier's part in it, or of some steps."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import groupby
from random import Random
from typing import Any, NamedTuple, TypeAlias

from quorumkit._kit.disguises.originals import Original
from quorumkit._kit.values import Step, Steps, replaced


class Crowd(NamedTuple):
    """Bystanders that copy one identifier: in each list that holds it, and each step about it."""

    original: Original
    name: str
    copied: Sequence[int]
    """The steps in which they follow it."""
    is_idle: bool
    """They are only declared, in the first list or step that has the identifier."""
    goes_first: bool

    @property
    def kind(self) -> Hashable:
        first = next(leaf for leaf in self.original.leaves if leaf.value == self.name)
        return self.is_idle, self.original.steps[self.copied[0]]["op"], first.place

    def grown_by(self, size: int) -> Steps:
        # Between two names, one less puts them just `size` places apart.
        names = [f"other-{number}" for number in range(1, size + (not self.is_idle))]
        steps: Steps = []
        for is_copied, run in groupby(enumerate(self.original.steps), self._is_copied):
            indexes, own = zip(*run, strict=True)
            if is_copied:
                steps += self._with_copies(list(own), names)
            else:
                steps += (
                    self._with_longer_lists(step, names) if index in self.copied else step
                    for index, step in zip(indexes, own, strict=True)
                )
        if not self.is_idle:
            asked = [step for step in self.original.queries if self._mentions(step)]
            steps += (self._copy(step, name) for step in asked for name in names[:1] + names[-1:])
        return steps

    def _is_copied(self, numbered: tuple[int, Step]) -> bool:
        return numbered[0] in self.copied and self._mentions(numbered[1])

    def _mentions(self, value: Any) -> bool:
        """Whether it is the identifier, or an object that has it outside any list."""
        if isinstance(value, dict):
            return any(map(self._mentions, value.values()))
        return type(value) is str and value == self.name

    def _copy(self, value: Any, name: str) -> Any:
        return replaced(value, {self.name: name})

    def _with_copies(self, run: list[Any], names: Sequence[str]) -> list[Any]:
        copies = [self._copy(each, name) for name in names for each in run]
        return copies + run if self.goes_first else run + copies

    def _with_longer_lists(self, value: Any, names: Sequence[str]) -> Any:
        if type(value) is list:
            longer = []
            for is_copied, run in groupby(value, self._mentions):
                own = list(run)
                longer += (
                    self._with_copies(own, names)
                    if is_copied
                    else [self._with_longer_lists(each, names) for each in own]
                )
            return longer
        if not isinstance(value, dict):
            return value
        grown = dict(value)
        for key, part in value.items():
            grown[key] = self._with_longer_lists(part, names)
            if self.is_idle and grown[key] != part:
                break
        return grown


class Repetition(NamedTuple):
    """One step, or two that undo each other, again and again."""

    original: Original
    copied: Sequence[int]

    @property
    def kind(self) -> Hashable:
        return self.original.steps[self.copied[0]]["op"]

    def grown_by(self, size: int) -> Steps:
        steps, start = self.original.steps, self.copied[0]
        return steps[:start] + [steps[index] for index in self.copied] * size + steps[start:]


Growth: TypeAlias = Crowd | Repetition


def growths_of(original: Original, random: Random) -> Iterator[Sequence[Growth]]:
    """Some ways to grow the scenario. Each comes with lesser ones, in case it is not specified."""
    for group in original.casts:
        name = random.choice(group[:3])
        about = {int(leaf.path[0]) for leaf in original.leaves if leaf.value == name}
        acts = [index for index in sorted(about) if index in original.acts or not index]
        goes_first = random.random() < 0.3
        if acts:
            yield [Crowd(original, name, acts[:1], True, goes_first)]
            ends = range(len(acts), max(len(acts) - 2, 0), -1)
            yield [Crowd(original, name, acts[:end], False, goes_first) for end in ends]
    if later := [index for index in original.acts if index]:
        start = random.randrange(len(later))
        yield [Repetition(original, later[start : start + random.randint(1, 2)])]
