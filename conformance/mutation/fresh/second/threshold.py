"""Mistakes of production code about names, text, sizes and time, in `threshold`."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any, ClassVar

from quorumkit.faulty.threshold.correct import Evaluator
from quorumkit.plugin import FaultCatalogue, Step, Steps

FAULTS = FaultCatalogue()


def _ballots(voters: Sequence[str], kind: str = "approve") -> list[dict[str, str]]:
    return [{"voter": voter, "vote": kind} for voter in voters]


def _evaluate(
    type_: str, participants: Sequence[str], votes: list[dict[str, str]], **fields: int
) -> Step:
    return {
        "op": "evaluate",
        "type": type_,
        "participants": list(participants),
        "votes": votes,
        "expires": 100,
        "now": 40,
        **fields,
    }


def _crowd(size: int) -> list[str]:
    return [f"m{index}" for index in range(size)]


def _signed(number: int, bits: int) -> int:
    half = 1 << (bits - 1)
    return (number + half) % (2 * half) - half


@FAULTS.breaking("THR-4", "THR-6", "THR-7")
class TurnoutIgnoresAccents(Evaluator):
    """The quorum counts distinct voters under a collation that ignores accents."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [
        _evaluate("majority", ["rene", "rené", "bo"], _ballots(["rene", "rené"]), quorum=2)
    ]

    def has_quorum(self) -> bool:
        decomposed = (unicodedata.normalize("NFD", vote["voter"]) for vote in self.votes())
        bare = {"".join(c for c in name if not unicodedata.combining(c)) for name in decomposed}
        return len(bare) >= self.quorum()


@FAULTS.breaking("THR-18", "THR-4")
class VoterIsALikePattern(Evaluator):
    """A voter is looked up with SQL's LIKE, so an underscore in the name matches any character."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [_evaluate("majority", ["agent-a", "bo"], _ballots(["agent_a"]))]

    def conditions(self) -> dict[str, bool]:
        members = set(self.step["participants"])
        strangers = {vote["voter"] for vote in self.votes()} - members
        patterns = (re.escape(name).replace("_", ".") for name in strangers)
        known = all(any(re.fullmatch(each, name) for name in members) for each in patterns)
        return {**super().conditions(), "not-participant": known}


@FAULTS.breaking("THR-4", "THR-1")
class AstralCharactersCompareEqual(Evaluator):
    """Votes are stored by voter under a collation that takes all astral characters for one."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [{"op": "tally", "votes": _ballots(["bot🍣", "bot🍺"])}]

    def votes(self) -> list[dict[str, str]]:
        rows = {re.sub("[\U00010000-\U0010ffff]", "\ufffd", v["voter"]): v for v in super().votes()}
        return list(rows.values())


@FAULTS.breaking("THR-4", "THR-10", "THR-13", "THR-16")
class HostNamesAreShortened(Evaluator):
    """A participant counts as having voted once a voter has the same name before the first dot."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [
        _evaluate("consensus", ["node.east", "node.west"], _ballots(["node.east"]))
    ]

    def outstanding(self) -> int:
        voted = {vote["voter"].partition(".")[0] for vote in self.votes()}
        return sum(name.partition(".")[0] not in voted for name in self.step["participants"])


@FAULTS.breaking("THR-1", "THR-4")
class VotesAreCountedAcrossBothColumns(Evaluator):
    """A kind is counted over the voter and vote columns, so a voter named after it adds one."""

    KIND = "text"
    WITNESS: ClassVar[Steps] = [{"op": "tally", "votes": _ballots(["Abstain"])}]

    def count(self, kind: str) -> int:
        return super().count(kind) + sum(vote["voter"].lower() == kind for vote in self.votes())


@FAULTS.breaking("THR-4", "THR-1")
class CommentedBallotIsSkipped(Evaluator):
    """Votes pass through a CSV reader that skips a line whose voter starts with a hash sign."""

    KIND = "text"
    WITNESS: ClassVar[Steps] = [{"op": "tally", "votes": _ballots(["#ops", "bo"])}]

    def votes(self) -> list[dict[str, str]]:
        return [vote for vote in super().votes() if not vote["voter"].startswith("#")]


@FAULTS.breaking("THR-13", "THR-10", "THR-16")
class VotedMaskEndsAt64(Evaluator):
    """Who has voted is a mask of 64 bits, so a later participant always seems yet to vote."""

    KIND = "sizes"
    WITNESS: ClassVar[Steps] = [_evaluate("majority", _crowd(65), _ballots(_crowd(65), "abstain"))]

    def outstanding(self) -> int:
        voted = {vote["voter"] for vote in self.votes()}
        return self.size() - len(voted.intersection(self.step["participants"][:64]))


@FAULTS.breaking("THR-5")
class QuorumIsOneByte(Evaluator):
    """A valid quorum is stored in one byte."""

    KIND = "sizes"
    WITNESS: ClassVar[Steps] = [
        _evaluate("consensus", _crowd(256), _ballots(["m0"], "reject"), quorum=256)
    ]

    def quorum(self) -> int:
        return super().quorum() & 0xFF


@FAULTS.breaking("THR-18")
class DuplicatesAreSoughtPerBatch(Evaluator):
    """Names are checked for repeats in batches of 500, each batch on its own."""

    KIND = "sizes"
    WITNESS: ClassVar[Steps] = [_evaluate("majority", [*_crowd(500), "m0"], [])]

    def are_distinct(self, names: list[str]) -> bool:
        batches = (names[start : start + 500] for start in range(0, len(names), 500))
        return all(len(set(batch)) == len(batch) for batch in batches)


@FAULTS.breaking("THR-2", "THR-3")
class LargeTimesAreTakenForMilliseconds(Evaluator):
    """A time of more than ten digits is taken for milliseconds and divided by 1,000."""

    KIND = "numbers"
    WITNESS: ClassVar[Steps] = [
        _evaluate("majority", ["a"], [], expires=253_402_300_799, now=1_800_000_000)
    ]

    def is_expired(self) -> bool:
        times = (self.step["now"], self.step["expires"])
        now, expires = (time // 1000 if time >= 10**10 else time for time in times)
        return bool(now > expires)


@FAULTS.breaking("THR-2", "THR-3")
class TimeLeftOverflowsInNanoseconds(Evaluator):
    """The time left is turned into signed 64-bit nanoseconds, which wrap after 292 years."""

    KIND = "numbers"
    WITNESS: ClassVar[Steps] = [_evaluate("majority", ["a"], [], expires=9_999_999_999)]

    def is_expired(self) -> bool:
        return _signed((self.step["expires"] - self.step["now"]) * 10**9, 64) < 0


@FAULTS.breaking("THR-18")
class RangeIsCheckedAfterNarrowing(Evaluator):
    """A threshold or a quorum is narrowed to 32 bits before its range is checked."""

    KIND = "numbers"
    WITNESS: ClassVar[Steps] = [_evaluate("majority", ["a", "b"], [], quorum=2**32 + 1)]

    def is_in_range(self, value: Any, lowest: int) -> bool:
        return type(value) is int and super().is_in_range(_signed(value, 32), lowest)


@FAULTS.breaking("THR-4", "THR-1")
class LongTallyResumes(Evaluator):
    """Past 16 votes, a longer list with the same voters in front is counted from its new part."""

    KIND = "caches"
    WITNESS: ClassVar[Steps] = [
        {"op": "tally", "votes": _ballots(_crowd(17))},
        {"op": "tally", "votes": _ballots(_crowd(18), "reject")},
    ]
    counted: Sequence[dict[str, str]] = ()

    def count(self, kind: str) -> int:
        votes, known = self.votes(), [vote["voter"] for vote in self.counted]
        resumes = len(known) > 16 and known == [vote["voter"] for vote in votes[: len(known)]]
        if not resumes or (len(votes) == len(known) and self.step is not self.counted_for):
            self.counted = votes
        else:
            self.counted = [*self.counted, *votes[len(known) :]]
        self.counted_for: Step = self.step
        return sum(vote["vote"] == kind for vote in self.counted)


@FAULTS.breaking("THR-4", "THR-11", "THR-8")
class RosterSizeIsCachedByJoinedNames(Evaluator):
    """The number of participants is cached for the process under their names joined by commas."""

    KIND = "caches"
    EARLIER: ClassVar[Steps] = [_evaluate("consensus", ["lee", "ann", "bo"], [])]
    WITNESS: ClassVar[Steps] = [
        _evaluate("consensus", ["lee,ann", "bo"], _ballots(["lee,ann", "bo"]))
    ]

    def size(self) -> int:
        return int(self.process.setdefault(",".join(self.step["participants"]), super().size()))
