"""Mistakes about which weights, total and quorum a motion is judged by."""

from dataclasses import replace

from quorumkit.faulty.motion.correct import Body, Governor, Motion, Tally
from quorumkit.plugin import Choices, FaultCatalogue, Result, Step

FAULTS = FaultCatalogue()


@FAULTS.breaking("MOT-8", "MOT-19")
class NewQuorumRevivesMotions(Governor):
    """Every motion is judged by the current quorum, even after it has closed."""

    def has_quorum(self, tally: Tally, body: Body) -> bool:
        return super().has_quorum(tally, replace(body, quorum=self.body.quorum))


@FAULTS.breaking("MOT-19")
class NewQuorumReachesOpenMotions(Governor):
    """A new quorum applies to the motions that are open."""

    def op_set_quorum(self, step: Step) -> Result:
        for motion in filter(self.is_open, self.motions.values()):
            motion.body = replace(motion.body, quorum=step["quorum"])
        return super().op_set_quorum(step)


@FAULTS.breaking("MOT-19")
class QuorumOfCurrentTotal(Governor):
    """The quorum is a share of the current total."""

    def has_quorum(self, tally: Tally, body: Body) -> bool:
        return super().has_quorum(tally, replace(body, total=self.body.total))


@FAULTS.breaking("MOT-19", choices={"support-of": "total"})
class SupportOfCurrentTotal(Governor):
    """Support is measured against the current total."""

    def base(self, tally: Tally, body: Body) -> int:
        return super().base(tally, replace(body, total=self.body.total))


@FAULTS.breaking("MOT-19")
class WeightReadWhenVoting(Governor):
    """A vote carries the weight that its voter has when casting it."""

    def record(self, motion: Motion, voter: str, kind: str) -> None:
        weights = {**motion.body.weights, voter: self.body.weights.get(voter, 0)}
        motion.body = replace(motion.body, weights=weights)
        super().record(motion, voter, kind)


@FAULTS.breaking("MOT-19")
class NewcomersVoteOnOldMotions(Governor):
    """Someone who is not in a motion's snapshot counts with their current weight."""

    def weight(self, motion: Motion, voter: str) -> int:
        return motion.body.weights.get(voter, self.body.weights.get(voter, 0))


@FAULTS.breaking("MOT-19")
class SnapshotTakenABlockLate(Governor):
    """A change in the second after a `propose` still reaches that motion."""

    def follows_changes(self, motion: Motion) -> bool:
        return self.now == motion.deadline - self.period + 1 or super().follows_changes(motion)


@FAULTS.breaking("MOT-19")
class SnapshotTakenABlockEarly(Governor):
    """A motion misses a change made in the second before its `propose`."""

    def __init__(self, choices: Choices) -> None:
        super().__init__(choices)
        self.bodies_before: dict[int, Body] = {}

    def change(self, body: Body) -> None:
        self.bodies_before[self.now] = self.body
        super().change(body)

    def snapshot(self) -> Body:
        return self.bodies_before.get(self.now - 1, self.body)


@FAULTS.breaking("MOT-19")
class SnapshotTakenAtFirstVote(Governor):
    """A motion follows changes until its first vote."""

    def follows_changes(self, motion: Motion) -> bool:
        return (self.is_open(motion) and not motion.votes) or super().follows_changes(motion)


@FAULTS.breaking("MOT-19")
class OldCheckpointsDropped(Governor):
    """Only the last 8 changes are remembered, and an older motion gets the oldest state left."""

    def __init__(self, choices: Choices) -> None:
        super().__init__(choices)
        self.history: list[Body] = []

    def change(self, body: Body) -> None:
        self.history.append(self.body)
        if len(self.history) > 8:
            dropped = self.history.pop(0)
            for motion in self.motions.values():
                if motion.body is dropped:
                    motion.body = self.history[0]
        super().change(body)


@FAULTS.breaking("MOT-19", "MOT-11")
class TotalNeverShrinks(Governor):
    """A lowered weight is not taken off the total."""

    def reweighed(self, voter: str, weight: int) -> Body:
        body = super().reweighed(voter, weight)
        return replace(body, total=max(body.total, self.body.total))


@FAULTS.breaking("MOT-19", "MOT-11")
class NewcomersMissingFromTotal(Governor):
    """The weight of someone who was not listed is not added to the total."""

    def reweighed(self, voter: str, weight: int) -> Body:
        body = super().reweighed(voter, weight)
        return body if voter in self.body.weights else replace(body, total=self.body.total)


@FAULTS.breaking("MOT-19", "MOT-1")
class ReweighToZeroIgnored(Governor):
    """A new weight of 0 is taken for no change."""

    def reweighed(self, voter: str, weight: int) -> Body:
        return super().reweighed(voter, weight) if weight else self.body


@FAULTS.breaking("MOT-19", "MOT-11")
class QuorumOfZeroIgnored(Governor):
    """A new quorum of 0 is taken for no change."""

    def op_set_quorum(self, step: Step) -> Result:
        return super().op_set_quorum(step | {"quorum": step["quorum"] or self.body.quorum})


@FAULTS.breaking("MOT-20", choices={"snapshot": "close"})
class CastVotesKeepTheirWeight(Governor):
    """A new weight does not reach a vote that is already cast."""

    def update(self, motion: Motion) -> None:
        kept = {voter: self.weight(motion, voter) for voter in motion.votes}
        motion.body = replace(self.body, weights={**self.body.weights, **kept})


@FAULTS.breaking("MOT-20", choices={"snapshot": "close"})
class OpenMotionsKeepTotal(Governor):
    """An open motion follows the weights, but keeps its first total."""

    def update(self, motion: Motion) -> None:
        motion.body = replace(self.body, total=motion.body.total)


@FAULTS.breaking("MOT-20", choices={"snapshot": "close"})
class OpenMotionsKeepQuorum(Governor):
    """An open motion follows the weights, but keeps its first quorum."""

    def update(self, motion: Motion) -> None:
        motion.body = replace(self.body, quorum=motion.body.quorum)


@FAULTS.breaking("MOT-20", choices={"snapshot": "close"})
class OnlyNewestMotionFollows(Governor):
    """A change reaches only the newest of the open motions."""

    def follows_changes(self, motion: Motion) -> bool:
        return motion is next(reversed(self.motions.values())) and super().follows_changes(motion)


@FAULTS.breaking("MOT-8", "MOT-20", choices={"snapshot": "close"})
class FrozenOnlyOnceRead(Governor):
    """A closed motion follows changes until a `status` has found it closed."""

    def __init__(self, choices: Choices) -> None:
        super().__init__(choices)
        self.frozen: set[str] = set()

    def outcome(self, motion: Motion, tally: Tally) -> str:
        if not self.is_open(motion):
            self.frozen.add(motion.id)
        return super().outcome(motion, tally)

    def follows_changes(self, motion: Motion) -> bool:
        return self.choices["snapshot"] == "close" and motion.id not in self.frozen


@FAULTS.breaking("MOT-20", choices={"snapshot": "close"})
class LastChangeMissed(Governor):
    """A change in the second before the deadline does not reach the motion."""

    def follows_changes(self, motion: Motion) -> bool:
        return self.now + 1 < motion.deadline and super().follows_changes(motion)


@FAULTS.breaking("MOT-20", choices={"snapshot": "close"})
class ZeroWeightDeletesVotes(Governor):
    """A vote is deleted when its voter's weight falls to 0, and does not return with the weight."""

    def update(self, motion: Motion) -> None:
        for voter in list(motion.votes):
            if self.weight(motion, voter) and not self.body.weights.get(voter):
                del motion.votes[voter]
        super().update(motion)


@FAULTS.breaking("MOT-5", "MOT-20", choices={"snapshot": "close"})
class WeightlessVotesNotStored(Governor):
    """A weightless vote is acknowledged but not stored, so it gains no weight with its voter."""

    def __init__(self, choices: Choices) -> None:
        super().__init__(choices)
        self.unstored: set[tuple[str, str]] = set()

    def record(self, motion: Motion, voter: str, kind: str) -> None:
        if self.has_weight(motion, voter):
            super().record(motion, voter, kind)
        else:
            self.unstored.add((motion.id, voter))

    def has_voted(self, motion: Motion, voter: str) -> bool:
        return (motion.id, voter) in self.unstored or super().has_voted(motion, voter)
