"""Reduces a failing scenario for as long as it stays specified and still fails."""

import contextlib
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations, count, filterfalse, islice
from string import ascii_lowercase
from typing import Any

import msgspec

from quorumkit._kit.disguises.leaves import Leaves
from quorumkit._kit.failures import FailedCase, proposed_blame
from quorumkit._kit.judge import Judge
from quorumkit._kit.oracles import Oracle
from quorumkit._kit.session import GaveUp, Session
from quorumkit._kit.steps import Field, StepTypes
from quorumkit._kit.values import (
    Results,
    Steps,
    parts_of,
    replaced,
    with_part,
    without,
    without_names,
)

# Effort is counted, never timed, so that the result is the same on every machine.
_EFFORT = 3_000_000
_COST_OF_A_CANDIDATE = 600
"""A candidate also costs the bytes of its steps, and a tenth of those of its results."""
_COST_OF_A_PROCESS = _EFFORT // 16


class Shrinker:
    def __init__(self, steps: Steps, case: FailedCase, oracle: Oracle, session: Session) -> None:
        self.steps = steps
        self.case = case
        self._oracle = oracle
        self._session = session
        self._tried = {msgspec.json.encode(steps)}
        self._effort = _EFFORT
        self._weight = _weight(case)

    @property
    def is_finished(self) -> bool:
        """Whether it stopped because nothing smaller fails, and not for lack of effort."""
        return self._effort > 0

    def shrink(self) -> None:
        passes: list[Callable[[Steps], Iterable[Steps]]] = list(_PASSES)
        profile = self._oracle.judge.suite.profile
        if profile.simplify:
            passes.insert(1, profile.simplify)
        if isinstance(profile.operations, StepTypes):
            passes.append(partial(_more_alike, words=profile.operations.words))
            passes.append(partial(_shorter_text, leaves=Leaves(profile.operations)))
        with contextlib.suppress(GaveUp):
            self._improves(self.steps[: len(self.case.steps)])
            while sum(map(self._exhaust, passes)):
                pass
            if profile.simplify:
                # The profile has the last word, even if what it finds simpler is no smaller.
                self._tried = {msgspec.json.encode(self.steps)}
                self._exhaust(profile.simplify)

    def _exhaust(self, simpler: Callable[[Steps], Iterable[Steps]]) -> bool:
        """Tries every change of one kind. After a success, it goes on from the same place."""
        before, place = self.steps, 0
        candidates = iter(simpler(self.steps))
        while self._effort > 0 and (candidate := next(candidates, None)) is not None:
            if self._improves(candidate):
                candidates = islice(simpler(self.steps), place, None)
            else:
                place += 1
        return self.steps is not before

    def _improves(self, candidate: Steps) -> bool:
        encoded = msgspec.json.encode(candidate)
        if not candidate or encoded in self._tried:
            return False
        self._tried.add(encoded)
        self._effort -= _COST_OF_A_CANDIDATE + len(encoded)
        outcome = self._oracle.attempt(candidate, self._session)
        if outcome is not None:
            is_costly = self._session.transport.traits.sample
            self._effort -= _COST_OF_A_PROCESS if is_costly else self._weight
        if not isinstance(outcome, FailedCase):
            return False
        if outcome.crash and outcome.crash.kind != "fault":
            self._effort -= _EFFORT if outcome.crash.kind == "hang" else _COST_OF_A_PROCESS
        if not _is_alike(outcome, self.case, self._oracle.judge):
            return False
        self.steps, self.case, self._weight = candidate, outcome, _weight(outcome)
        return True


def _weight(case: FailedCase) -> int:
    return len(msgspec.json.encode(case.expected)) // 10


def _is_alike(new: FailedCase, old: FailedCase, judge: Judge) -> bool:
    """Whether a smaller case fails in the same way, and so probably shows the same bug."""
    if (new.crash and new.crash.kind) != (old.crash and old.crash.kind):
        return False
    for after, before in ((new.expected, old.expected), (new.results, old.results)):
        if _refusal(after) not in (None, _refusal(before)):
            return False
    return _field(new) == _field(old) or not set(proposed_blame(new, judge)).isdisjoint(
        proposed_blame(old, judge)
    )


def _field(case: FailedCase) -> str | None:
    path = case.difference.path if case.difference else ()
    return next((key for key in reversed(path) if isinstance(key, str)), None)


def _refusal(results: Results | None) -> object:
    return results[-1].get("error") if results else None


_PLAIN = re.compile(r"[a-z][a-z0-9-]{0,23}|\$[a-z-]+")
_FEW = 8
_MOST_CUTS = 16


def _shorter(steps: Steps) -> Iterator[Steps]:
    yield from (steps[: 2**power] for power in range((len(steps) - 1).bit_length()))
    yield from filter(None, _without_runs(steps))


def _without_identifiers(steps: Steps) -> Iterator[Steps]:
    """Removes a name everywhere. Removing two at once keeps a ratio, such as a tie."""
    names = list(dict.fromkeys(part for _, part in parts_of(steps) if type(part) is str))
    listed = {part for path, part in parts_of(steps) if type(part) is str and type(path[-1]) is int}
    keyed = {part for path, part in parts_of(steps) if type(part) is str and len(path) > 2}
    names = [name for name in names if name in listed] or [name for name in names if name in keyed]
    for kept in _without_runs(names):
        yield without_names(steps, set(names) - set(kept))
    ends = names if len(names) <= _FEW else names[: _FEW // 2] + names[-_FEW // 2 :]
    for size in (2, 3):
        yield from (without_names(steps, set(group)) for group in combinations(ends, size))


def _without_parts(steps: Steps) -> Iterator[Steps]:
    for path, part in parts_of(steps):
        if type(part) is list:
            yield from (with_part(steps, path, kept) for kept in _without_runs(part))
        elif isinstance(part, dict):
            for key in [key for key in part if key != "op"]:
                yield with_part(steps, path, without(part, key))


def _smaller_numbers(steps: Steps) -> Iterator[Steps]:
    numbers = [(path, part) for path, part in parts_of(steps) if type(part) in (int, float)]
    # Lowering all the large ones together keeps their differences, as of a time and a deadline.
    for floor in sorted({part for _, part in numbers if type(part) is int and part > 0})[-_FEW:]:
        for target in _towards_zero(floor):
            lowered = steps
            for path, part in numbers:
                if type(part) is int and part >= floor:
                    lowered = with_part(lowered, path, part - floor + target)
            yield lowered
    for path, part in numbers:
        yield from (with_part(steps, path, target) for target in _towards_zero(part))


def _more_alike(steps: Steps, words: Sequence[Field]) -> Iterator[Steps]:
    """Changes a word from a fixed set, such as a kind of vote, to the commonest in its field."""
    for field in words:
        places = [
            (path, part)
            for path, part in parts_of(steps)
            if field.is_at(path[1:]) and type(part) is str
        ]
        for commonest, _ in Counter(part for _, part in places).most_common(1):
            yield from (
                with_part(steps, path, commonest) for path, part in places if part != commonest
            )


def _plainer_text(steps: Steps) -> Iterator[Steps]:
    texts = dict.fromkeys(part for _, part in parts_of(steps) if type(part) is str)
    names = (letter + (str(n) if n else "") for n in count() for letter in ascii_lowercase)
    plain = next(name for name in names if name not in texts)
    ops = {step.get("op") for step in steps}
    for text in texts:
        if not _PLAIN.fullmatch(text) and text not in ops:
            yield replaced(steps, {text: plain})


def _shorter_text(steps: Steps, leaves: Leaves) -> Iterator[Steps]:
    """Cuts free text down to the part that matters."""
    texts = dict.fromkeys(leaf.value for leaf in leaves.of(steps) if leaf.is_text)
    for text in filterfalse(_PLAIN.fullmatch, texts):
        pieces = re.findall(r"[\w-]+|.", text, re.DOTALL)
        shorter = ("".join(kept) for kept in _without_runs(pieces if len(pieces) > 1 else [*text]))
        yield from (replaced(steps, {text: each}) for each in islice(shorter, 1, _MOST_CUTS))


_PASSES: Sequence[Callable[[Steps], Iterator[Steps]]] = (
    _shorter,
    _without_identifiers,
    _without_parts,
    _smaller_numbers,
    _plainer_text,
)


def _without_runs(values: list[Any]) -> Iterator[list[Any]]:
    """Yields the list without everything, then without each half, each quarter and so on."""
    size = len(values)
    while size:
        starts = range(len(values) - size, -1, -size if size > 2 else -1)
        yield from (values[:start] + values[start + size :] for start in starts)
        size = 2 if size == 3 else size // 2


def _towards_zero(number: float) -> Iterator[int]:
    whole = int(number)
    sign = -1 if number < 0 else 1
    targets = [
        0,
        1,
        *(whole - sign * (abs(whole) >> shift) for shift in (1, 2, 4, 8)),
        whole - sign,
    ]
    yield from (target for target in dict.fromkeys(targets) if abs(target) < abs(number))
    if whole != number:
        yield whole
