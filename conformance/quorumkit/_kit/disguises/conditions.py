"""Finds what a shrunk failure depends on, by taking each kind of disguise off in turn."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import permutations, product
from string import ascii_lowercase

from quorumkit._kit.disguises.leaves import Leaf, Leaves, lists_in, with_values
from quorumkit._kit.disguises.relations import relation
from quorumkit._kit.failures import Condition
from quorumkit._kit.report.display import brief
from quorumkit._kit.steps import EACH, StepTypes
from quorumkit._kit.values import Steps, replaced

_MOST_NAMES_TRIED = 12
_LONG_TEXT = 60
_LARGE_NUMBER = 2**22
_SMALL_NUMBER_BITS = 15
_MANY = 9
"""One more than the bits of a byte."""
_MANY_STEPS = 17
_SURELY_MANY = 100
"""Halving would have got below this, even if the shrinker then ran out of effort."""


class Unmasking:
    def __init__(
        self, steps: Steps, operations: StepTypes, passes: Callable[[Steps], bool | None]
    ) -> None:
        """`passes` runs a scenario, and gives `None` for one that cannot be judged."""
        self._steps = steps
        self._passes = passes
        self._leaves = Leaves(operations).of(steps)

    def condition(self, *, is_minimal: bool) -> Condition | None:
        return self._names() or self._text() or self._numbers() or self._size(is_minimal)

    def _names(self) -> Condition | None:
        names = sorted({leaf.value for leaf in self._leaves if leaf.is_name})
        # These sort as the names do, since a bug in sorting is not about their spelling.
        plain = dict(zip(names, _plain_names(len(names), names), strict=False))
        if not names or not self._passes(replaced(self._steps, plain)):
            return None
        renamed: dict[str, str] = {}
        for name in names if len(names) <= _MOST_NAMES_TRIED else ():
            if self._passes(replaced(self._steps, {**renamed, name: plain[name]})) is False:
                renamed[name] = plain[name]
        needed = [name for name in names if name not in renamed]
        return Condition("names", self._on_names(needed, replaced(self._steps, renamed)))

    def _on_names(self, names: Sequence[str], steps: Steps) -> str:
        what = _called([leaf for leaf in self._leaves if leaf.is_name and leaf.value in names])
        if len(names) == 1 and len(names[0]) > _LONG_TEXT:
            return f"only when one {what} is long: {len(names[0]):,} characters here"
        if len(names) == 1:
            return f"only when one {what} is spelt like {brief(names[0])}"
        if len(names) == 2:
            for one, other in permutations(names):
                said = relation(one, other, lambda new: self._passes(replaced(steps, new)) is False)
                if said:
                    another = "another's" if what.endswith("'s id") else "another"
                    return f"only when one {what} {said} {another}"
        return f"only with identifiers like {', '.join(map(brief, names[:4]))}"

    def _text(self) -> Condition | None:
        texts = [leaf for leaf in self._leaves if leaf.is_text and len(leaf.value) > 1]
        if not texts or not self._passes(with_values(self._steps, {t.path: "x" for t in texts})):
            return None
        longest = max(texts, key=lambda leaf: len(leaf.value))
        if (length := len(longest.value)) > _LONG_TEXT:
            return Condition(
                "text", f"only when `{longest.key}` is long: {length:,} characters here"
            )
        return Condition(
            "text", f"only when `{longest.key}` holds text like {brief(longest.value)}"
        )

    def _numbers(self) -> Condition | None:
        large = [
            each for each in self._leaves if each.is_number and abs(each.value) >= _LARGE_NUMBER
        ]
        if not large:
            return None
        largest = max(large, key=lambda leaf: abs(leaf.value))
        divisor = 2 ** (int(largest.value).bit_length() - _SMALL_NUMBER_BITS)
        smaller = {leaf.path: int(leaf.value // divisor) for leaf in large}
        if not self._passes(with_values(self._steps, smaller)):
            return None
        return Condition("numbers", f"only when `{largest.key}` is large: {largest.value:,} here")

    def _size(self, is_minimal: bool) -> Condition | None:
        """The shrinker has already tried the scenario with fewer of each."""
        lists = [each for n, step in enumerate(self._steps) for each in lists_in(step, (n,))]
        path, longest = max(lists, key=lambda each: len(each[1]), default=((), []))
        ((op, repeats),) = Counter(step["op"] for step in self._steps).most_common(1)
        if repeats >= max(_MANY_STEPS if is_minimal else _SURELY_MANY, len(longest) + 1):
            return Condition("sizes", f"only after a long history: {repeats:,} `{op}` steps here")
        if len(longest) < (_MANY if is_minimal else _SURELY_MANY):
            return None
        said = f"only when `{path[-1]}` is long: {len(longest):,} entries here"
        if self._passes(with_values(self._steps, {at: each[::-1] for at, each in lists})):
            return Condition("order", f"{said}, and not in the opposite order")
        return Condition("sizes", said)


def _plain_names(count: int, taken: Sequence[str]) -> Iterator[str]:
    width = 1 if count < len(ascii_lowercase) // 2 else 3
    names = map("".join, product(ascii_lowercase, repeat=width))
    return (name for name in names if name not in taken)


def _called(uses: Sequence[Leaf]) -> str:
    """What some identifiers are, in a few words: by the place that holds the most of them."""
    counts = Counter(place for place, _ in dict.fromkeys((use.place, use.value) for use in uses))
    leaf = max(reversed(uses), key=lambda use: counts[use.place])
    match leaf.place:
        case (*_, holder, "*", "id"):
            return f"{holder.removesuffix('s')}'s id"
        case (*_, last) if last == EACH:
            return f"name in `{leaf.key}`"
    return f"`{leaf.key}`"
