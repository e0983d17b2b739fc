"""The ways to make a scenario larger: copies of one identifier's part in it, or of some steps."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any, NamedTuple, TypeAlias

from quorumkit._kit.disguises.leaves import Leaf, with_values
from quorumkit._kit.disguises.originals import Original
from quorumkit._kit.values import Step, Steps, replaced


def _bystanders(count: int) -> list[str]:
    return [f"other-{number}" for number in range(1, count + 1)]


def _mentions(value: Any, name: str) -> bool:
    """Whether it is the identifier, or an object that has it outside any list."""
    if isinstance(value, dict):
        return any(_mentions(part, name) for part in value.values())
    return type(value) is str and value == name


class Onlookers(NamedTuple):
    """Bystanders that are only declared: copies of the element or the step that holds one leaf.

    Just after it, they put the next name `size` places further on. Or they all come before it.
    """

    original: Original
    leaf: Leaf
    goes_first: bool = False

    def grown_by(self, size: int) -> Steps:
        depth = max(n for n, key in enumerate(self.leaf.path) if type(key) is int)
        above, index = self.leaf.path[:depth], int(self.leaf.path[depth])
        holder: Any = self.original.steps
        for key in above:
            holder = holder[key]
        count, cut = (size, index) if self.goes_first else (size - 1, index + 1)
        copies = [replaced(holder[index], {self.leaf.value: name}) for name in _bystanders(count)]
        longer = holder[:cut] + copies + holder[cut:]
        return with_values(self.original.steps, {above: longer})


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
            acts = [step for index, step in own.items() if index in self.original.acts]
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
            return {key: self._with_longer_lists(part, names) for key, part in value.items()}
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
