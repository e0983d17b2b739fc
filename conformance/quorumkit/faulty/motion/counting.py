"""Mistakes in the sums, in keeping motions apart, and in identifiers."""

import unicodedata
from dataclasses import replace

from quorumkit.faulty.motion.correct import Governor, Motion, Tally
from quorumkit.plugin import BUILT_IN_NAMES, FaultCatalogue, Refused, Result, Step

FAULTS = FaultCatalogue()


@FAULTS.breaking("MOT-1")
class StrangersWeighOne(Governor):
    """Someone who is not listed has the weight 1."""

    def weight(self, motion: Motion, voter: str) -> int:
        return motion.body.weights.get(voter, 1)


@FAULTS.breaking("MOT-1")
class VetoesShownAmongRejections(Governor):
    """The sum shown for `reject` includes the vetoes."""

    def op_status(self, step: Step) -> Result:
        result, tally = super().op_status(step), self.tally(self.find(step["id"]))
        return result | {"reject": self.write(tally.reject + tally.veto)} if tally.veto else result


@FAULTS.breaking("MOT-1")
class EmptyVetoSumLeftOut(Governor):
    """The sum for `veto` is left out while it is 0."""

    def op_status(self, step: Step) -> Result:
        result = super().op_status(step)
        if result.get("veto") == "0":
            del result["veto"]
        return result


@FAULTS.breaking("MOT-1")
class EqualVotesMerged(Governor):
    """Votes are summed from a set of kinds and weights, so two that are alike count once."""

    def tally(self, motion: Motion) -> Tally:
        tally = Tally()
        for kind, weight in {
            (kind, self.weight(motion, voter)) for voter, kind in motion.votes.items()
        }:
            tally = tally.plus(kind, weight)
        return tally


@FAULTS.breaking("MOT-1")
class OnlyFirstPageOfVotes(Governor):
    """Only the first 100 votes on a motion are summed."""

    def tally(self, motion: Motion) -> Tally:
        return super().tally(replace(motion, votes=dict(list(motion.votes.items())[:100])))


@FAULTS.breaking("MOT-1")
class MembersPastAByteLost(Governor):
    """Members after the 256th get no weight."""

    def enrol(self, members: list[dict[str, str]]) -> dict[str, int]:
        return super().enrol(members[:256])


@FAULTS.breaking("MOT-2")
class VoteGoesToNewestMotion(Governor):
    """A vote is recorded on the newest motion, whichever it names."""

    def record(self, motion: Motion, voter: str, kind: str) -> None:
        super().record(next(reversed(self.motions.values())), voter, kind)


@FAULTS.breaking("MOT-2", "MOT-8")
class OneOpenVotePerVoter(Governor):
    """A vote on one open motion bars the voter from the others."""

    def has_voted(self, motion: Motion, voter: str) -> bool:
        return any(voter in other.votes for other in self.motions.values() if self.is_open(other))


@FAULTS.breaking("MOT-2", "MOT-8")
class ReceiptKeysRunTogether(Governor):
    """Who has voted is kept under the motion and the voter joined with no separator."""

    def has_voted(self, motion: Motion, voter: str) -> bool:
        return any(
            other.id + earlier == motion.id + voter
            for other in self.motions.values()
            if (motion.id + voter).startswith(other.id)
            for earlier in other.votes
        )


@FAULTS.breaking("MOT-2")
class MotionNumbersInAByte(Governor):
    """Motions are numbered in one byte, so the 257th shares the votes of the first."""

    def op_propose(self, step: Step) -> Result:
        result = super().op_propose(step)
        if len(self.motions) > 256:
            motions = list(self.motions.values())
            motions[-1].votes = motions[-257].votes
        return result


@FAULTS.breaking("MOT-1", "MOT-2")
class WeightsOutliveTheScenario(Governor):
    """Someone who is not listed keeps their weight from the scenario before."""

    def enrol(self, members: list[dict[str, str]]) -> dict[str, int]:
        weights = super().enrol(members)
        self.process["earlier"] = self.process.get("latest", {})
        self.process["latest"] = weights
        return weights

    def weight(self, motion: Motion, voter: str) -> int:
        return motion.body.weights.get(voter, self.process["earlier"].get(voter, 0))


@FAULTS.breaking("MOT-2")
class MembersAssumedSorted(Governor):
    """Weights are paired with the sorted names, so the order of members matters."""

    def enrol(self, members: list[dict[str, str]]) -> dict[str, int]:
        weights = super().enrol(members)
        return dict(zip(sorted(weights), weights.values(), strict=True))


@FAULTS.breaking("MOT-2")
class VoterCaseFolded(Governor):
    """Voters whose names differ only in case are one voter."""

    def voter_key(self, voter: str) -> str:
        return voter.lower()


@FAULTS.breaking("MOT-2")
class VoterNamesNormalized(Governor):
    """Voters whose names have the same Unicode normal form are one voter."""

    def voter_key(self, voter: str) -> str:
        return unicodedata.normalize("NFC", voter)


@FAULTS.breaking("MOT-2")
class VoterNamesCutToAWord(Governor):
    """Only the first 32 bytes of a voter's name tell voters apart."""

    def voter_key(self, voter: str) -> str:
        return voter.encode()[:32].hex()


@FAULTS.breaking("MOT-2")
class MotionIdsTrimmed(Governor):
    """Spaces around a motion's identifier are dropped."""

    def motion_key(self, motion_id: str) -> str:
        return motion_id.strip()


@FAULTS.breaking("MOT-2")
class MotionIdsReadAsNumbers(Governor):
    """A motion's identifier made of digits is read as a number, so `01` is `1`."""

    def motion_key(self, motion_id: str) -> str:
        return str(int(motion_id)) if motion_id.isdecimal() else motion_id


@FAULTS.breaking("MOT-2")
class MotionIdsCut(Governor):
    """Only the first 64 characters of an identifier tell motions apart."""

    def motion_key(self, motion_id: str) -> str:
        return motion_id[:64]


@FAULTS.breaking("MOT-22")
class BuiltInVotersHaveVoted(Governor):
    """A voter with a built-in name seems to have voted already."""

    def has_voted(self, motion: Motion, voter: str) -> bool:
        return voter in BUILT_IN_NAMES or super().has_voted(motion, voter)


@FAULTS.breaking("MOT-22")
class ProtoMemberLost(Governor):
    """The weight of a member named `__proto__` is never stored."""

    def enrol(self, members: list[dict[str, str]]) -> dict[str, int]:
        return super().enrol([member for member in members if member["voter"] != "__proto__"])


@FAULTS.breaking("MOT-22")
class BuiltInMotionsExist(Governor):
    """A motion with a built-in name seems to exist already, and is refused."""

    def op_propose(self, step: Step) -> Result:
        if step["id"] in BUILT_IN_NAMES:
            self.now += 1
            raise Refused("refused")
        return super().op_propose(step)


@FAULTS.breaking("MOT-1", "MOT-2")
class FirstMemberHasNoWeight(Governor):
    """A member's place in the list is tested for truth, so the one at place 0 is not enrolled."""

    def enrol(self, members: list[dict[str, str]]) -> dict[str, int]:
        return super().enrol(members[1:])
