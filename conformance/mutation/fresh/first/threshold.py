"""Mistakes of production code about names, text, sizes and time, in `threshold`."""

import json
import re
import unicodedata
import zlib
from collections.abc import Callable, Hashable, Sequence
from typing import Any, ClassVar

from quorumkit.faulty.threshold.correct import Evaluator
from quorumkit.plugin import FaultCatalogue, Step, Steps

FAULTS = FaultCatalogue()

Ballots = list[dict[str, str]]


def _names(count: int) -> list[str]:
    return [f"p{index:04}" for index in range(count)]


def _cast(kind: str, *voters: str) -> Ballots:
    return [{"voter": voter, "vote": kind} for voter in voters]


def _evaluate(type_: str, participants: Sequence[str], votes: Ballots, **more: Any) -> Step:
    fields = {"type": type_, "participants": list(participants), "votes": votes}
    return {"op": "evaluate", **fields, "expires": 100, "now": 40, **more}


def _one_per_key(votes: Ballots, key: Callable[[str], Hashable]) -> Ballots:
    return list({key(vote["voter"]): vote for vote in votes}.values())


@FAULTS.breaking("THR-4", "THR-10", "THR-13", "THR-16")
class VoterSoughtAsWordInJoinedList(Evaluator):
    """A participant counts as having voted when a word search finds them among the voters."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [_evaluate("consensus", ["ann", "ann-b"], _cast("approve", "ann-b"))]

    def outstanding(self) -> int:
        voters = [vote["voter"] for vote in self.votes()]
        listed, silent = " ".join(voters), set(self.step["participants"]) - set(voters)
        return sum(not re.search(rf"\b{re.escape(name)}\b", listed) for name in silent)


@FAULTS.breaking("THR-4", "THR-1", "THR-8")
class NumericVotersKeyedAsDoubles(Evaluator):
    """A voter made of digits is keyed as a double, so neighbouring 64-bit identifiers merge."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [
        {"op": "tally", "votes": _cast("approve", "1152921504606846977", "1152921504606846978")}
    ]

    def votes(self) -> Ballots:
        return _one_per_key(
            super().votes(), lambda name: float(name) if re.fullmatch("[1-9][0-9]*", name) else name
        )


@FAULTS.breaking("THR-4", "THR-1", "THR-8")
class VotersKeyedByChecksum(Evaluator):
    """Votes are keyed by the CRC-32 of the voter, and a collision replaces the earlier vote."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [{"op": "tally", "votes": _cast("approve", "plumless", "buckeroo")}]

    def votes(self) -> Ballots:
        return _one_per_key(super().votes(), lambda name: zlib.crc32(name.encode()))


@FAULTS.breaking("THR-4", "THR-18")
class RepeatsJudgedWithoutAccents(Evaluator):
    """The test for repeats ignores accents, so two distinct names are refused as one."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [_evaluate("majority", ["rene", "rené"], [])]

    def are_distinct(self, names: list[str]) -> bool:
        split = (unicodedata.normalize("NFD", name) for name in names)
        return super().are_distinct([re.sub("[\u0300-\u036f]", "", name) for name in split])


@FAULTS.breaking("THR-4", "THR-8", "THR-11", "THR-15")
class ParticipantsSplitAtSemicolons(Evaluator):
    """The participants are stored as one text with semicolons and counted by splitting it."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [_evaluate("consensus", ["a;b", "c"], _cast("approve", "a;b", "c"))]

    def size(self) -> int:
        return len(";".join(self.step["participants"]).split(";"))


@FAULTS.breaking("THR-1", "THR-4", "THR-9")
class KindsCountedInSerialisedVotes(Evaluator):
    """A kind is counted as a quoted word in the votes' JSON, where a voter can have that name."""

    KIND = "text"
    WITNESS: ClassVar[Steps] = [{"op": "tally", "votes": _cast("approve", "reject")}]

    def count(self, kind: str) -> int:
        return json.dumps(self.votes()).count(f'"{kind}"')


@FAULTS.breaking("THR-1", "THR-4", "THR-8")
class BallotLinesReadAsComments(Evaluator):
    """Votes pass through a line format in which a voter that starts with `#` is a comment."""

    KIND = "text"
    WITNESS: ClassVar[Steps] = [{"op": "tally", "votes": _cast("approve", "#ops", "ada")}]

    def votes(self) -> Ballots:
        return [vote for vote in super().votes() if not vote["voter"].startswith("#")]


@FAULTS.breaking("THR-9", "THR-4")
class RejectionsInSixtyFourBitMask(Evaluator):
    """Consensus looks for a rejection in a 64-bit mask of seats, which loses the later seats."""

    KIND = "sizes"
    WITNESS: ClassVar[Steps] = [_evaluate("consensus", _names(65), _cast("reject", "p0064"))]

    def consensus_rejects(self) -> bool:
        against = {vote["voter"] for vote in self.votes() if vote["vote"] == "reject"}
        seats = enumerate(self.step["participants"])
        return sum(1 << seat for seat, name in seats if name in against) % 2**64 != 0


@FAULTS.breaking("THR-5")
class QuorumInOneByte(Evaluator):
    """The quorum is validated and then kept in one byte, so 256 or more wraps to a small one."""

    KIND = "sizes"
    WITNESS: ClassVar[Steps] = [
        _evaluate("consensus", _names(256), _cast("reject", "p0000"), quorum=256)
    ]

    def quorum(self) -> int:
        return super().quorum() % 256


@FAULTS.breaking("THR-18")
class RepeatsSoughtWithinEachBatch(Evaluator):
    """Names are tested for repeats in batches of 500, so a repeat in another batch passes."""

    KIND = "sizes"
    WITNESS: ClassVar[Steps] = [
        _evaluate("majority", _names(501), _cast("approve", *_names(500), "p0000"))
    ]

    def are_distinct(self, names: list[str]) -> bool:
        batches = (names[start : start + 500] for start in range(0, len(names), 500))
        return all(map(super().are_distinct, batches))


@FAULTS.breaking("THR-2", "THR-3")
class LargeTimesTakenForMilliseconds(Evaluator):
    """A time of 10^11 or more is guessed to be in milliseconds and divided by 1,000."""

    KIND = "numbers"
    WITNESS: ClassVar[Steps] = [
        _evaluate("majority", ["a"], [], expires=253_402_300_799, now=1_800_000_000)
    ]

    def is_expired(self) -> bool:
        times: list[int] = [self.step["now"], self.step["expires"]]
        now, expires = (time / 1000 if time >= 10**11 else time for time in times)
        return now > expires


@FAULTS.breaking("THR-2", "THR-3")
class TimeLeftInThirtyTwoBits(Evaluator):
    """The time left is cast to a signed 32-bit integer before its sign is tested."""

    KIND = "numbers"
    WITNESS: ClassVar[Steps] = [_evaluate("majority", ["a"], [], expires=4_102_444_800)]

    def is_expired(self) -> bool:
        return bool((self.step["expires"] - self.step["now"]) % 2**32 >= 2**31)


@FAULTS.breaking("THR-4", "THR-8", "THR-11")
class SizeCachedByConcatenatedNames(Evaluator):
    """The number of participants is cached under their names, joined with no separator."""

    KIND = "caches"
    WITNESS: ClassVar[Steps] = [
        _evaluate("consensus", ["1", "2", "3"], []),
        _evaluate("consensus", ["12", "3"], _cast("approve", "12", "3")),
    ]
    sizes: dict[str, int] | None = None

    def size(self) -> int:
        self.sizes = self.sizes or {}
        return self.sizes.setdefault("".join(self.step["participants"]), super().size())


@FAULTS.breaking("THR-4", "THR-1")
class CountsCachedByAbbreviatedVotes(Evaluator):
    """The process caches counts under a printed form that omits the middle of a long list."""

    KIND = "caches"
    EARLIER: ClassVar[Steps] = [{"op": "tally", "votes": _cast("approve", *_names(21))}]
    WITNESS: ClassVar[Steps] = [
        {
            "op": "tally",
            "votes": [
                {"voter": name, "vote": "reject" if name == "p0010" else "approve"}
                for name in _names(21)
            ],
        }
    ]

    def count(self, kind: str) -> int:
        votes = self.votes()
        key = f"{kind} of {len(votes)}: {votes[:10]} ... {votes[-10:]}"
        return int(self.process.setdefault(key, super().count(kind)))
