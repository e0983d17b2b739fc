"""Mistakes of production code about names, text, sizes and time, in `motion`."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar

from quorumkit.faulty.motion.correct import Body, Governor, Motion, Tally
from quorumkit.plugin import Choices, FaultCatalogue, Step, Steps

FAULTS = FaultCatalogue()


def _names(count: int, prefix: str) -> list[str]:
    return [f"{prefix}{index:03}" for index in range(count)]


def _init(weights: Mapping[str, int], **more: Any) -> Step:
    members = [{"voter": voter, "weight": str(weight)} for voter, weight in weights.items()]
    return {"op": "init", "members": members, "period": 3600, **more}


def _propose(motion_id: str = "m") -> Step:
    return {"op": "propose", "id": motion_id}


def _vote(voter: str, kind: str = "approve", motion_id: str = "m") -> Step:
    return {"op": "vote", "id": motion_id, "voter": voter, "vote": kind}


def _status(motion_id: str = "m") -> Step:
    return {"op": "status", "id": motion_id}


def _advance(seconds: int = 3600) -> Step:
    return {"op": "advance", "seconds": seconds}


def _reweigh(voter: str, weight: int) -> Step:
    return {"op": "reweigh", "voter": voter, "weight": str(weight)}


@FAULTS.breaking("MOT-2", "MOT-8")
class ReceiptsKeyedByPackedIds(Governor):
    """A receipt is keyed by the motion and the voter packed with no separator."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [
        _init({"23": 1, "3": 1}),
        _propose("1"),
        _propose("12"),
        _vote("23", motion_id="1"),
        _vote("3", motion_id="12"),
    ]

    def has_voted(self, motion: Motion, voter: str) -> bool:
        key = motion.id + voter
        holders = (each for each in self.motions.values() if key.startswith(each.id))
        return any(key.removeprefix(each.id) in each.votes for each in holders)


@FAULTS.breaking("MOT-2", "MOT-1")
class HexVotersKeyedByValue(Governor):
    """A voter that looks like a hex address is keyed by value, without case or leading zeros."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [_init({"0xab": 5, "0xAB": 3}), _propose(), _vote("0xab"), _status()]

    def voter_key(self, voter: str) -> str:
        return hex(int(voter, 16)) if re.fullmatch("0x[0-9a-fA-F]+", voter) else voter


@FAULTS.breaking("MOT-2")
class MotionIdsCutToColumnBytes(Governor):
    """A motion's key holds 255 bytes, which 128 characters outside ASCII can exceed."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [
        _init({"a": 1}),
        _propose("議" * 85 + "1"),
        _propose("議" * 85 + "2"),
        _vote("a", motion_id="議" * 85 + "1"),
        _status("議" * 85 + "2"),
    ]

    def motion_key(self, motion_id: str) -> str:
        return motion_id.encode()[:255].hex()


@FAULTS.breaking("MOT-2", "MOT-1")
class VotersOutsideBasicPlaneCollateEqual(Governor):
    """Voters are keyed under a collation in which all characters past U+FFFF are equal."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [_init({"🍣": 5, "🍺": 3}), _propose(), _vote("🍣"), _status()]

    def voter_key(self, voter: str) -> str:
        return re.sub("[\U00010000-\U0010ffff]", "\ufffd", voter)


@FAULTS.breaking("MOT-2")
class MotionIdsUnescapedInUrl(Governor):
    """A motion's `id` goes into a URL unescaped, so all from a `?` or a `#` on is lost."""

    KIND = "text"
    WITNESS: ClassVar[Steps] = [
        _init({"a": 1}),
        _propose("Grant #1"),
        _propose("Grant #2"),
        _vote("a", motion_id="Grant #1"),
        _status("Grant #2"),
    ]

    def motion_key(self, motion_id: str) -> str:
        return re.split("[?#]", motion_id)[0]


@FAULTS.breaking("MOT-1", "MOT-2")
class KindSoughtInEventLine(Governor):
    """A vote's kind is the first such word in its event line, which begins with the motion."""

    KIND = "text"
    WITNESS: ClassVar[Steps] = [
        _init({"a": 1}),
        _propose("approve-budget"),
        _vote("a", "reject", "approve-budget"),
        _status("approve-budget"),
    ]

    def record(self, motion: Motion, voter: str, kind: str) -> None:
        words = re.findall(r"\b(approve|reject|abstain|veto)\b", f"{motion.id} {kind} {voter}")
        super().record(motion, voter, words[0])


@FAULTS.breaking("MOT-3", "MOT-2")
class VotedBitmapHoldsOneWord(Governor):
    """Who has voted is one 256-bit word of members, so a later member can vote again."""

    KIND = "sizes"
    WITNESS: ClassVar[Steps] = [
        _init(dict.fromkeys(_names(257, "v"), 1)),
        _propose(),
        _vote("v256"),
        _vote("v256", "reject"),
    ]

    def has_voted(self, motion: Motion, voter: str) -> bool:
        return super().has_voted(motion, voter) and voter not in list(self.body.weights)[256:]


@FAULTS.breaking("MOT-19", "MOT-8", "MOT-1")
class CheckpointsInRingOfSixtyFour(Governor):
    """Only 64 checkpoints of the body are kept, and an older motion reads the oldest one left."""

    KIND = "sizes"
    WITNESS: ClassVar[Steps] = [
        _init({"a": 1}),
        _propose(),
        *(_reweigh("a", weight) for weight in range(2, 66)),
        _vote("a"),
        _status(),
    ]

    def __init__(self, choices: Choices) -> None:
        super().__init__(choices)
        self.earlier: list[Body] = []

    def change(self, body: Body) -> None:
        self.earlier.append(self.body)
        super().change(body)
        if len(self.earlier) == 64:
            lost = self.earlier.pop(0)
            for motion in self.motions.values():
                if motion.body is lost:
                    motion.body = self.earlier[0]


@FAULTS.breaking("MOT-20", choices={"snapshot": "close"})
class ChangesReachFirstHundredOpenMotions(Governor):
    """A change of the body is applied to the first page of 100 open motions only."""

    KIND = "sizes"
    WITNESS: ClassVar[Steps] = [
        _init({"a": 1}),
        *map(_propose, _names(101, "m")),
        _vote("a", motion_id="m100"),
        _reweigh("a", 2),
        _status("m100"),
    ]

    def change(self, body: Body) -> None:
        self.room = 100
        super().change(body)

    def update(self, motion: Motion) -> None:
        if self.room:
            self.room -= 1
            super().update(motion)


@FAULTS.breaking("MOT-7", "MOT-8", "MOT-9")
class PeriodOverflowsInMilliseconds(Governor):
    """The period is turned into signed 32-bit milliseconds, so one of 25 days is negative."""

    KIND = "numbers"
    WITNESS: ClassVar[Steps] = [_init({"a": 1}, period=2_592_000), _propose(), _vote("a")]

    def deadline(self) -> int:
        return self.now + ((self.period * 1000 + 2**31) % 2**32 - 2**31) // 1000


@FAULTS.breaking("MOT-16", "MOT-21")
class VetoShareInEighteenDecimals(Governor):
    """The share of vetoes is cut to 18 decimals, which hides one unit among very large weights."""

    KIND = "numbers"
    WITNESS: ClassVar[Steps] = [
        _init({"a": 3 * 10**20, "b": 10**20 + 1}, veto=25),
        _propose(),
        _vote("a"),
        _vote("b", "veto"),
        _advance(),
        _status(),
    ]

    def exceeds_veto(self, vetoes: int, percent: int, cast: int) -> bool:
        return cast > 0 and vetoes * 10**18 // cast > percent * 10**16


@FAULTS.breaking("MOT-19", "MOT-11", "MOT-13")
class ChangeOfTotalInThirtyTwoBits(Governor):
    """`reweigh` moves the total by a difference that is cast to a signed 32-bit integer."""

    KIND = "numbers"
    WITNESS: ClassVar[Steps] = [
        _init({"a": 10, "b": 1}, quorum=50),
        _reweigh("b", 2**32 + 1),
        _propose(),
        _vote("a"),
        _advance(),
        _status(),
    ]

    def reweighed(self, voter: str, weight: int) -> Body:
        body = super().reweighed(voter, weight)
        difference = (body.total - self.body.total + 2**31) % 2**32 - 2**31
        return replace(body, total=self.body.total + difference)


@FAULTS.breaking("MOT-1", "MOT-20", choices={"snapshot": "close"})
class TallyCachedByVotesAndTotal(Governor):
    """A tally is cached by its votes and the total, so it misses weight moved between voters."""

    KIND = "caches"
    WITNESS: ClassVar[Steps] = [
        _init({"a": 5, "b": 3}),
        _propose(),
        _vote("a"),
        _status(),
        _reweigh("a", 3),
        _reweigh("b", 5),
        _status(),
    ]

    def __init__(self, choices: Choices) -> None:
        super().__init__(choices)
        self.tallies: dict[object, Tally] = {}

    def tally(self, motion: Motion) -> Tally:
        key = motion.id, motion.body.total, tuple(motion.votes.items())
        return self.tallies.setdefault(key, super().tally(motion))


@FAULTS.breaking("MOT-14", "MOT-17")
class SupportCachedAcrossBodies(Governor):
    """The process caches whether a tally has support, under a key without the `support` share."""

    KIND = "caches"
    EARLIER: ClassVar[Steps] = [
        _init({"a": 3, "b": 2}),
        _propose(),
        _vote("a"),
        _vote("b", "reject"),
        _advance(),
        _status(),
    ]
    WITNESS: ClassVar[Steps] = [_init({"a": 3, "b": 2}, support=66), *EARLIER[1:]]

    def has_support(self, tally: Tally, body: Body) -> bool:
        key = f"{sorted(self.choices.items())} {tally} {body}"
        return bool(self.process.setdefault(key, super().has_support(tally, body)))
