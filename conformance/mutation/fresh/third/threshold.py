"""Mistakes of production code about names, text, sizes and time, in `threshold`."""

import math
import re
from typing import Any, ClassVar

from quorumkit.faulty.threshold.correct import KINDS, Evaluator
from quorumkit.plugin import FaultCatalogue, Result, Step, Steps

FAULTS = FaultCatalogue()


def _cast(kind: str, *voters: str) -> list[dict[str, str]]:
    return [{"voter": voter, "vote": kind} for voter in voters]


def _members(size: int) -> list[str]:
    return [f"m{seat:04}" for seat in range(size)]


def _evaluate(type_: str, members: list[str], votes: list[dict[str, str]], **more: Any) -> Step:
    step = {"op": "evaluate", "type": type_, "participants": members, "votes": votes}
    return {**step, "expires": 100, "now": 40, **more}


@FAULTS.breaking("THR-18")
class VoterLookedUpWithLike(Evaluator):
    """A voter is looked up with SQL's LIKE, so an underscore or percent sign is a wildcard."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [
        _evaluate("majority", ["ann.lee", "bo"], _cast("approve", "ann_lee", "bo"))
    ]

    def is_listed(self, voter: str) -> bool:
        pattern = re.escape(voter).replace("_", ".").replace("%", ".*")
        return any(re.fullmatch(pattern, name, re.DOTALL) for name in self.step["participants"])

    def conditions(self) -> dict[str, bool]:
        listed = all(self.is_listed(vote["voter"]) for vote in self.votes())
        return {**super().conditions(), "not-participant": listed}


@FAULTS.breaking("THR-4")
class LongNumericNamesComparedAsDoubles(Evaluator):
    """Identifiers of digits are compared as doubles, so two close snowflake IDs are a repeat."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [
        _evaluate("majority", ["1098765432109876481", "1098765432109876482"], [])
    ]

    def are_distinct(self, names: list[str]) -> bool:
        keys = {float(name) if re.fullmatch(r"[1-9][0-9]*", name) else name for name in names}
        return len(keys) == len(names)


@FAULTS.breaking("THR-4", "THR-10", "THR-13", "THR-16")
class VotedListSearchedByWholeWord(Evaluator):
    """Who has voted is found by a whole-word search, so a vote by `mary-ann` covers `ann` too."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [
        _evaluate("consensus", ["ann", "mary-ann"], _cast("approve", "mary-ann"))
    ]

    def outstanding(self) -> int:
        voted = "\n".join(vote["voter"] for vote in self.votes())
        return sum(
            not re.search(rf"(?<!\w){re.escape(name)}(?!\w)", voted)
            for name in self.step["participants"]
        )


@FAULTS.breaking("THR-18")
class VotePatternAllowsFinalNewline(Evaluator):
    """A vote is checked with a pattern that ends in `$`, which lets a final newline through."""

    KIND = "text"
    WITNESS: ClassVar[Steps] = [_evaluate("majority", ["a", "b"], _cast("approve\n", "a"))]

    def conditions(self) -> dict[str, bool]:
        known = all(
            re.match(r"^(approve|reject|abstain)$", str(vote["vote"])) for vote in self.votes()
        )
        return {**super().conditions(), "invalid-vote": known}


@FAULTS.breaking("THR-18")
class TypeRecognizedByItsEnding(Evaluator):
    """The type is recognized by its ending, so `supermajority` is run as a plain majority."""

    KIND = "text"
    WITNESS: ClassVar[Steps] = [
        _evaluate("supermajority", ["a", "b", "c"], _cast("approve", "a", "b"))
    ]

    def op_evaluate(self, step: Step) -> Result:
        found = re.search(r"(consensus|majority|threshold)\Z", str(step["type"]))
        return super().op_evaluate({**step, "type": found[1]} if found else step)


@FAULTS.breaking("THR-18")
class RepeatedVotesSoughtWithinEachBatch(Evaluator):
    """Votes are checked in batches of 500, so a second vote in another batch goes unnoticed."""

    KIND = "sizes"
    WITNESS: ClassVar[Steps] = [
        _evaluate("majority", _members(600), _cast("approve", *_members(500), "m0000"))
    ]

    def conditions(self) -> dict[str, bool]:
        voters = [vote["voter"] for vote in self.votes()]
        once = all(self.are_distinct(voters[at : at + 500]) for at in range(0, len(voters), 500))
        return {**super().conditions(), "duplicate-vote": once}


@FAULTS.breaking("THR-5")
class QuorumStoredInOneByte(Evaluator):
    """The quorum is validated and then stored in one byte, so a quorum of 300 is met by 44."""

    KIND = "sizes"
    WITNESS: ClassVar[Steps] = [
        _evaluate("consensus", _members(400), _cast("reject", *_members(50)), quorum=300)
    ]

    def quorum(self) -> int:
        return super().quorum() & 0xFF


@FAULTS.breaking("THR-2")
class TimeUnitGuessedFromSize(Evaluator):
    """A time from 10^12 up is taken for milliseconds, so a very distant deadline has passed."""

    KIND = "numbers"
    WITNESS: ClassVar[Steps] = [
        _evaluate("majority", ["a", "b"], [], expires=10**12, now=1_700_000_000)
    ]

    def is_expired(self) -> bool:
        now, expires = (
            time / 1000 if time >= 10**12 else time
            for time in (self.step["now"], self.step["expires"])
        )
        return bool(now > expires)


@FAULTS.breaking("THR-2")
class TimeLeftOverflowsInNanoseconds(Evaluator):
    """The time left is a 64-bit count of nanoseconds, which wraps beyond 292 years."""

    KIND = "numbers"
    WITNESS: ClassVar[Steps] = [
        _evaluate("majority", ["a", "b"], [], expires=253_402_300_799, now=1_700_000_000)
    ]

    def is_expired(self) -> bool:
        left = int(self.step["expires"] - self.step["now"]) * 10**9
        return (left + 2**63) % 2**64 - 2**63 < 0


@FAULTS.breaking("THR-14", "THR-16")
class ThresholdKeptAsFloatingShare(Evaluator):
    """A threshold is kept as a share of the participants and rounded up, so 7 of 25 needs 8."""

    KIND = "numbers"
    WITNESS: ClassVar[Steps] = [
        _evaluate("threshold", _members(25), _cast("approve", *_members(7)), threshold=7)
    ]

    def threshold(self) -> int:
        if "threshold" not in self.step:
            return self.default_threshold()
        share = super().threshold() / self.size()
        return math.ceil(share * self.size())


@FAULTS.breaking("THR-4")
class RunningCountMissesChangedVote(Evaluator):
    """When a proposal comes back with further voters, only their votes are added to its count."""

    KIND = "caches"
    WITNESS: ClassVar[Steps] = [
        _evaluate("majority", ["a", "b", "c"], _cast("reject", "a")),
        _evaluate("majority", ["a", "b", "c"], _cast("approve", "a", "b")),
    ]

    proposal: object = None
    counted: tuple[dict[str, str], ...] = ()

    def op_evaluate(self, step: Step) -> Result:
        self.step = step
        self.validate()
        proposal = {key: value for key, value in step.items() if key not in ("votes", "now")}
        votes, known = self.votes(), [vote["voter"] for vote in self.counted]
        if proposal == self.proposal and [vote["voter"] for vote in votes[:-1]] == known:
            votes = [*self.counted, *votes[-1:]]
        self.proposal, self.counted = proposal, tuple(votes)
        return super().op_evaluate({**step, "votes": votes})


@FAULTS.breaking("THR-4")
class OutcomeCacheKeyHasNoSeparators(Evaluator):
    """Outcomes are cached under the numbers run together, so counts 1 and 11 equal 11 and 1."""

    KIND = "caches"
    EARLIER: ClassVar[Steps] = [
        _evaluate(
            "majority",
            _members(12),
            _cast("approve", *_members(11)) + _cast("reject", "m0011"),
        )
    ]
    WITNESS: ClassVar[Steps] = [
        _evaluate(
            "majority",
            _members(12),
            _cast("reject", *_members(11)) + _cast("approve", "m0011"),
        )
    ]

    def rule(self) -> str:
        counts = "".join(str(self.count(kind)) for kind in KINDS)
        key = f"{self.size()}{self.step['type']}{self.threshold()}:{counts}"
        if key not in self.process:
            self.process[key] = super().rule()
        return str(self.process[key])
