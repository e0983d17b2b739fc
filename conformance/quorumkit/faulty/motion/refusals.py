"""Mistakes about second votes, weightless voters and empty bodies."""

from quorumkit.faulty.motion.correct import Governor, Motion
from quorumkit.plugin import FaultCatalogue, Result, Step

FAULTS = FaultCatalogue()


@FAULTS.breaking("MOT-3")
class SecondVoteReplaces(Governor):
    """A second vote is taken, and replaces the first."""

    def has_voted(self, motion: Motion, voter: str) -> bool:
        return False


@FAULTS.breaking("MOT-3")
class RepeatedVoteAcknowledged(Governor):
    """A second vote of the same kind is ignored without a refusal."""

    def op_vote(self, step: Step) -> Result:
        motion = self.find(step["id"])
        if self.is_open(motion) and motion.votes.get(step["voter"]) == step["vote"]:
            return {}
        return super().op_vote(step)


@FAULTS.breaking("MOT-3")
class AbstainersVoteAgain(Governor):
    """An abstention is stored as the value that also means no vote, so its voter may vote again."""

    def has_voted(self, motion: Motion, voter: str) -> bool:
        return motion.votes.get(voter, "abstain") != "abstain"


@FAULTS.breaking("MOT-3", "MOT-5")
class WeightlessVoteAgain(Governor):
    """A voter has voted only if their receipt holds weight, so the weightless may vote again."""

    def has_voted(self, motion: Motion, voter: str) -> bool:
        return super().has_voted(motion, voter) and self.has_weight(motion, voter)


@FAULTS.breaking("MOT-3")
class RefusedSecondVoteSummed(Governor):
    """A second vote is added to its sum before it is refused."""

    def on_refusal(self, motion: Motion, voter: str, kind: str) -> None:
        if self.is_open(motion) and voter in motion.votes:
            motion.correction = motion.correction.plus(kind, self.weight(motion, voter))


@FAULTS.breaking("MOT-3")
class ReceiptsForSixtyFourMembers(Governor):
    """Who has voted is kept in 64 bits, so later members may vote again."""

    def has_voted(self, motion: Motion, voter: str) -> bool:
        return super().has_voted(motion, voter) and voter not in list(motion.body.weights)[64:]


@FAULTS.breaking("MOT-3")
class ReweighClearsReceipt(Governor):
    """A voter whose weight has changed since the `propose` may vote again."""

    def has_voted(self, motion: Motion, voter: str) -> bool:
        is_unchanged = self.weight(motion, voter) == self.body.weights.get(voter, 0)
        return is_unchanged and super().has_voted(motion, voter)


@FAULTS.breaking("MOT-4", choices={"revote": "replace"})
class ReplacedWeightStays(Governor):
    """The weight of a replaced vote stays in its sum."""

    def record(self, motion: Motion, voter: str, kind: str) -> None:
        if voter in motion.votes:
            motion.correction = motion.correction.plus(
                motion.votes[voter], self.weight(motion, voter)
            )
        super().record(motion, voter, kind)


@FAULTS.breaking("MOT-4", choices={"revote": "replace"})
class ReplacedVetoStays(Governor):
    """The code that takes back a replaced vote has no case for a veto."""

    def record(self, motion: Motion, voter: str, kind: str) -> None:
        if motion.votes.get(voter) == "veto":
            motion.correction = motion.correction.plus("veto", self.weight(motion, voter))
        super().record(motion, voter, kind)


@FAULTS.breaking("MOT-4", choices={"revote": "replace"})
class AbstentionReplacesNothing(Governor):
    """A later abstention is taken, but leaves the earlier vote standing."""

    def record(self, motion: Motion, voter: str, kind: str) -> None:
        if kind != "abstain" or voter not in motion.votes:
            super().record(motion, voter, kind)


@FAULTS.breaking("MOT-4", choices={"revote": "replace"})
class ReplacementTakesBackCurrentWeight(Governor):
    """A replaced vote leaves its sum with the voter's current weight, not the one it came with."""

    def record(self, motion: Motion, voter: str, kind: str) -> None:
        if voter in motion.votes:
            left = max(0, self.weight(motion, voter) - self.body.weights.get(voter, 0))
            motion.correction = motion.correction.plus(motion.votes[voter], left)
        super().record(motion, voter, kind)


@FAULTS.breaking("MOT-5")
class StrangersRefused(Governor):
    """A vote from someone who is not listed is refused, though weightless votes are to be taken."""

    def takes_vote(self, motion: Motion, voter: str) -> bool:
        return voter in motion.body.weights and super().takes_vote(motion, voter)


@FAULTS.breaking("MOT-5", choices={"weightless": "refuse"})
class ListedCountsAsWeighted(Governor):
    """Anyone who is listed may vote, even with the weight 0."""

    def has_weight(self, motion: Motion, voter: str) -> bool:
        return voter in motion.body.weights


@FAULTS.breaking("MOT-5", choices={"weightless": "refuse"})
class CurrentWeightAdmits(Governor):
    """A vote is admitted by the voter's current weight, not by that on the motion."""

    def has_weight(self, motion: Motion, voter: str) -> bool:
        return self.body.weights.get(voter, 0) > 0


@FAULTS.breaking("MOT-5", choices={"weightless": "refuse", "snapshot": "close"})
class RefusedWeightlessVoteKept(Governor):
    """A refused weightless vote is stored, and counts once its voter has weight."""

    def on_refusal(self, motion: Motion, voter: str, kind: str) -> None:
        if self.is_open(motion):
            motion.votes.setdefault(voter, kind)


@FAULTS.breaking(
    "MOT-5", choices={"revote": "replace", "weightless": "refuse", "snapshot": "close"}
)
class RefusedReplacementWithdraws(Governor):
    """A voter's earlier vote is removed before their weightless replacement is refused."""

    def on_refusal(self, motion: Motion, voter: str, kind: str) -> None:
        if self.is_open(motion) and self.choices["revote"] == "replace":
            motion.votes.pop(voter, None)


@FAULTS.breaking("MOT-6")
class EmptyBodyRefused(Governor):
    """A body without weight cannot propose, though it is declared that it can."""

    def takes_motions(self) -> bool:
        return not self.is_empty()


@FAULTS.breaking("MOT-6", choices={"empty-body": "refuse"})
class EmptyMeansNoMembers(Governor):
    """A body is empty only if it lists no one, whatever the weights are."""

    def is_empty(self) -> bool:
        return not self.body.weights


@FAULTS.breaking("MOT-6", choices={"empty-body": "refuse"})
class EmptinessJudgedOnce(Governor):
    """Whether the body is empty is settled at `init`."""

    def op_init(self, step: Step) -> Result:
        result = super().op_init(step)
        self.began_empty = super().is_empty()
        return result

    def is_empty(self) -> bool:
        return self.began_empty


@FAULTS.breaking("MOT-6")
class UnreachableQuorumRefused(Governor):
    """A motion is refused when `quorum_weight` is more than the body weighs."""

    def takes_motions(self) -> bool:
        return (self.quorum_weight or 0) <= self.body.total and super().takes_motions()


@FAULTS.breaking("MOT-6")
class ProposalThresholdLeftOn(Governor):
    """A motion is refused in a body that has some weight, but less than 2."""

    def takes_motions(self) -> bool:
        return self.body.total != 1 and super().takes_motions()


@FAULTS.breaking("MOT-6")
class OneLiveMotionAtATime(Governor):
    """A motion is refused while an earlier one is open."""

    def takes_motions(self) -> bool:
        return not any(map(self.is_open, self.motions.values())) and super().takes_motions()
