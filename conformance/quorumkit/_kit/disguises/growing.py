"""The ways to make a scenario larger: copies of one identifier's part in it, or of some steps."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from typing import Any, NamedTuple, TypeAlias

from quorumkit._kit.disguises.leaves import Leaf, with_values
from quorumkit._kit.disguises.originals import Original
from quorumkit._kit.values import Step, Steps, part_at, replaced


@lru_cache(maxsize=16)
def _bystanders(count: int) -> Sequence[str]:
    return tuple(f"other-{number}" for number in range(1, count + 1))


def _mentions(value: Any, name: str) -> bool:
    """Whether it is the identifier, or an object that has it outside any list."""
    parts = [value]
    for part in parts:  # The list grows as objects are opened.
        if isinstance(part, dict):
            parts += part.values()
    return name in parts


def with_onlookers(steps: Steps, leaf: Leaf, count: int, *, goes_first: bool = False) -> Steps:
    """Adds copies of the list element or the step that holds this leaf, under other names."""
    depth = max(n for n, key in enumerate(leaf.path) if type(key) is int)
    above, index = leaf.path[:depth], int(leaf.path[depth])
    holder = part_at(steps, above)
    name = part_at(steps, leaf.path)
    copies = [replaced(holder[index], {name: other}) for other in _bystanders(count)]
    cut = index + (not goes_first)
    return with_values(steps, {above: holder[:cut] + copies + holder[cut:]})


class Onlookers(NamedTuple):
    """Bystanders that are only declared, as one leaf's name is.

    Just after it, they put the next name `size` places further on. Or they all come before it.
    """

    original: Original
    leaf: Leaf
    goes_first: bool = False

    def grown_by(self, size: int) -> Steps:
        count = size if self.goes_first else size - 1
        return with_onlookers(self.original.steps, self.leaf, count, goes_first=self.goes_first)


class Crowd(NamedTuple):
    """Bystanders that do as one identifier does: in each list that holds it, and each step."""

    original: Original
    name: str
    goes_first: bool = True
    skipped: int | None = None
    """A step that they do not copy."""
    bar: Leaf | None = None
    """A number that rises with them, such as a quorum."""

    def grown_by(self, size: int) -> Steps:
        names, bar = _bystanders(size), self.bar
        changes = {bar.path: bar.value + size} if bar else {}
        raised = with_values(self.original.with_encore, changes)
        steps: Steps = []
        for is_copied, run in groupby(enumerate(raised), self._is_copied):
            own = dict(run)
            if not is_copied:
                steps += (
                    self._with_longer_lists(step, names) if self._follows(index) else step
                    for index, step in own.items()
                )
                continue
            # Only the first and the last of them repeat what changes nothing.
            last, original = self.original.last_named_act, self.original
            acts = [step for index, step in own.items() if index <= last and index in original.acts]
            copies = [
                replaced(step, {self.name: name})
                for name in names
                for step in (own.values() if name in (names[0], names[-1]) else acts)
            ]
            steps += self._placed(list(own.values()), copies)
        return steps

    def _is_copied(self, numbered: tuple[int, Step]) -> bool:
        return self._follows(numbered[0]) and _mentions(numbered[1], self.name)

    def _follows(self, index: int) -> bool:
        return index != self.skipped

    def _placed(self, own: list[Any], copies: list[Any]) -> list[Any]:
        return copies + own if self.goes_first else own + copies

    def _with_longer_lists(self, value: Any, names: Sequence[str]) -> Any:
        if isinstance(value, dict):
            return {
                key: part if type(part) is str else self._with_longer_lists(part, names)
                for key, part in value.items()
            }
        if type(value) is not list:
            return value
        longer = []
        for is_copied, run in groupby(value, lambda each: _mentions(each, self.name)):
            own = list(run)
            if is_copied:
                copies = [replaced(each, {self.name: name}) for name in names for each in own]
                longer += self._placed(own, copies)
            else:
                longer += (self._with_longer_lists(each, names) for each in own)
        return longer


class Repetition(NamedTuple):
    """Some steps again and again, before the scenario goes on."""

    original: Original
    start: int
    end: int

    def grown_by(self, size: int) -> Steps:
        steps = self.original.steps
        return steps[: self.start] + steps[self.start : self.end] * size + steps[self.start :]


Growth: TypeAlias = Onlookers | Crowd | Repetition
