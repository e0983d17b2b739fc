"""Grows a scenario move by move, and keeps it specified: as a strategy, and as a state machine."""

import sys
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from typing import Any, Protocol, TypeAlias

import msgspec
from hypothesis import assume
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

from quorumkit._kit.classify import BUILT_IN_NAMES
from quorumkit._kit.exploring.drawing import Dice, Draw, Grammar
from quorumkit._kit.exploring.finishing import at_a_boundary, endings
from quorumkit._kit.exploring.moves import Moves
from quorumkit._kit.profile import Level
from quorumkit._kit.values import Results, Steps

Move: TypeAlias = Callable[[Moves], Steps]

_RARITIES = (60, 60, 20, 8)
"""A scenario has one odd value in about so many. With many, few of its steps would be valid."""
_TRIES = 3
_LARGEST_SCENARIO = 60_000
_LARGEST_RESULTS = 500_000
"""In bytes, so that a correct adapter stays far within its time-out."""
_EFFORT = 100_000
"""The bytes that may be classified for one scenario, so that a large one gets fewer moves."""
_ONCE: tuple[Move, ...] = (Moves.multiply, Moves.enlarge, Moves.rename)
_WHOLE = (Moves.revise, *_ONCE)
"""The moves that change what is there, and add no step at the end."""
_VARIATIONS: tuple[Move, ...] = (
    *[Moves.revise] * 2,
    *[Moves.rename] * 6,
    *[Moves.rewrite] * 3,
    *[Moves.enlarge] * 2,
    *[Moves.multiply] * 2,
)
"""Only a few names, texts or sizes show a given bug, so each scenario is tried with several."""


class Draft:
    """A scenario that is specified and claimed after every move."""

    def __init__(self, grammar: Grammar, draw: Draw, level: Level) -> None:
        self.steps: Steps = []
        """With names such as `$digest` in place of their values."""
        self._grammar = grammar
        self._dice = dice = Dice(draw)
        self._moves_left = most_moves(grammar) * dice.pick((0, 1, 1, 2, 2, 4, 4, 6, 6, 6)) // 6
        self._rarity = dice.pick(_RARITIES)
        self._level: Level = level if dice.one_in(8) else "MUST"
        self._refusals = 0
        self._effort = _EFFORT
        self._made: set[Move] = set()

    def begin(self) -> None:
        for _ in range(4):
            if not self.steps:
                self._try(Moves.begin)

    def make(self, move: Move) -> None:
        if not self.steps or self._moves_left <= 0 or self._effort <= 0:
            return
        if move in _ONCE and move in self._made:
            move = Moves.go_on
        self._made.add(move)
        # After some steps, such as an opening that is refused, hardly any other is specified.
        self._moves_left -= 1 if self._try(move) else 4

    def finished(self) -> Steps:
        """The scenario with steps that show its state, and often moved to where a result flips."""
        dice = self._dice
        if self._level == "SHOULD":
            self._try(partial(Moves.rename, family=BUILT_IN_NAMES))
        for move in (*_ONCE[:1], Moves.repeat_for_others, *_ONCE[1:]):
            if move not in self._made and self._effort > 0 and dice.one_in(4):
                self._try(move)
        for ending in endings(self._grammar, self.steps):
            if self._results(self.steps + ending) is not None:
                self.steps = self.steps + ending
        if dice.one_in(3):
            return self.steps
        return at_a_boundary(self._grammar, dice, self.steps, self._results)

    def variations(self) -> list[Steps]:
        """The finished scenario, and often some with one thing changed, which cost far less."""
        found = [steps := self.finished()]
        self._effort = _EFFORT
        for move in _VARIATIONS if self._dice.pick(range(4)) else ():
            if self._effort <= 0:
                break
            varied = move(Moves(self._grammar, self._dice, steps, self._rarity))
            if varied not in found and self._results(varied) is not None:
                found.append(varied)
        return found

    def _try(self, move: Move) -> bool:
        """Makes the move, and again if it is unspecified. It is slow to settle for a refusal."""
        cut = len(self.steps)
        for tries_left in reversed(range(_TRIES)):
            steps = move(Moves(self._grammar, self._dice, self.steps[:cut], self._rarity))
            steps = steps + self.steps[cut:]
            results = self._results(steps)
            if results is not None:
                refusals = sum("error" in result for result in results)
                if refusals <= self._refusals or not tries_left or self._dice.one_in(5):
                    self.steps, self._refusals = steps, refusals
                    return True
            # What a closed or stopped state rules out may be possible at an earlier point.
            if self.steps and move not in _WHOLE and self._grammar.openers and tries_left == 1:
                cut = self._dice.pick(range(len(self.steps), 0, -1))
        return False

    def _results(self, written: Steps) -> Results | None:
        """The reference's results, or `None` if the scenario may not be sent."""
        judge = self._grammar.judge
        size = len(msgspec.json.encode(written))
        if size > _LARGEST_SCENARIO or not written:
            return None
        self._effort -= size
        steps = judge.suite.bind(written)
        if not judge.admits(steps, self._level):
            return None
        results = judge.suite.profile.reference(steps, judge.claim.choices)
        size = len(msgspec.json.encode(results))
        self._effort -= size // 8
        return results if size <= _LARGEST_RESULTS else None


def moves_of(grammar: Grammar) -> dict[str, Move]:
    """One move for each operation, and those that any profile has. A repeated one is likelier."""
    operations = len(grammar.followers)
    moves: dict[str, Move] = {f"go_on_{n}": Moves.go_on for n in range(operations + 2)}
    moves |= {f"add_{op}": partial(Moves.add, op=op) for op in grammar.followers}
    moves |= {f"splice_{n}": Moves.splice for n in range(operations // 2 + 2)}
    moves |= {f"repeat_{n}": Moves.repeat for n in range(4)}
    moves |= {f"repeat_for_others_{n}": Moves.repeat_for_others for n in range(operations // 4 + 1)}
    return moves | {move.__name__: move for move in _WHOLE}


def most_moves(grammar: Grammar) -> int:
    """Without an opening step, a profile has little state for a long scenario to build up."""
    return 24 if grammar.openers else 6


@st.composite
def scenarios(draw: Draw, grammar: Grammar, level: Level) -> Steps:
    draft, moves = Draft(grammar, draw, level), list(moves_of(grammar).values())
    draft.begin()
    assume(draft.steps)
    # A decision before each move, and not a count, lets the shrinker delete any one move.
    while Dice(draw).pick(range(most_moves(grammar))):
        draft.make(Dice(draw).pick(moves))
    return grammar.judge.suite.bind(draft.finished())


class Tester(Protocol):
    def test(self, steps: Steps) -> None:
        """Takes each scenario, with names such as `$digest` in it, and raises if it fails."""

    def guard(self) -> AbstractContextManager[None]:
        """Surrounds all of the machine's own work."""


class _Machine(RuleBasedStateMachine):
    """An adapter takes a scenario whole, so it is tested once, when the machine is torn down."""

    def __init__(self, grammar: Grammar, level: Level, tester: Tester) -> None:
        super().__init__()
        self._grammar = grammar
        self._level = level
        self._tester = tester
        self._draft: Draft | None = None
        self._outer_exception = sys.exception()

    @initialize(data=st.data())
    def begin(self, data: st.DataObject) -> None:
        with self._tester.guard():
            self._draft = Draft(self._grammar, data.draw, self._level)
            self._draft.begin()

    def make(self, move: Move) -> None:
        assert self._draft is not None
        with self._tester.guard():
            self._draft.make(move)

    def teardown(self) -> None:
        is_cut_short = sys.exception() is not self._outer_exception
        if self._draft and self._draft.steps and not is_cut_short:
            with self._tester.guard():
                for steps in self._draft.variations():
                    self._tester.test(steps)


def machine(grammar: Grammar, level: Level, tester: Tester) -> Callable[[], RuleBasedStateMachine]:
    """Makes state machines that have a rule for each move."""

    def as_rule(name: str, move: Move) -> Any:
        def make(self: _Machine) -> None:
            self.make(move)

        make.__name__ = name
        return rule()(make)

    rules = {name: as_rule(name, move) for name, move in moves_of(grammar).items()}
    return partial(type("Scenarios", (_Machine,), rules), grammar, level, tester)
