"""Mistakes about when a motion is open, and about what closing means."""

from quorumkit.faulty.motion.correct import Governor, Motion, Tally
from quorumkit.plugin import Choices, FaultCatalogue, Result, Step

FAULTS = FaultCatalogue()


@FAULTS.breaking("MOT-7")
class LastSecondClosed(Governor):
    """A motion is closed in the second of its deadline, though declared open."""

    def is_open(self, motion: Motion) -> bool:
        return self.now < motion.deadline


@FAULTS.breaking("MOT-7", choices={"last-second": "closed"})
class LastSecondOpen(Governor):
    """A motion is open in the second of its deadline, though declared closed."""

    def is_open(self, motion: Motion) -> bool:
        return self.now <= motion.deadline


@FAULTS.breaking("MOT-7")
class PeriodStartsInNextBlock(Governor):
    """The period starts one second after the `propose`."""

    def deadline(self) -> int:
        return super().deadline() + 1


@FAULTS.breaking("MOT-7")
class PeriodInWholeBlocks(Governor):
    """The period is rounded down to blocks of 12 seconds."""

    def deadline(self) -> int:
        return self.now + self.period // 12 * 12


@FAULTS.breaking("MOT-7")
class LongPeriodEndsAtOnce(Governor):
    """A timer of more than 2^31 - 1 milliseconds fires at once."""

    def deadline(self) -> int:
        return self.now if self.period * 1000 >= 2**31 else super().deadline()


@FAULTS.breaking("MOT-7")
class DeadlineInWrappedMilliseconds(Governor):
    """The deadline is stored as milliseconds in 32 bits, which wrap after 49 days."""

    def deadline(self) -> int:
        return super().deadline() * 1000 % 2**32 // 1000


@FAULTS.breaking("MOT-7", "MOT-2")
class NewMotionMovesDeadlines(Governor):
    """A new motion gives its deadline to all that are still open."""

    def op_propose(self, step: Step) -> Result:
        still_open = [motion for motion in self.motions.values() if self.is_open(motion)]
        result = super().op_propose(step)
        for motion in still_open:
            motion.deadline = self.find(step["id"]).deadline
        return result


@FAULTS.breaking("MOT-7", "MOT-8")
class LastSecondVoteRefused(Governor):
    """In the second of its deadline a motion is pending, but refuses votes."""

    def is_in_time(self, motion: Motion) -> bool:
        return self.now < motion.deadline


@FAULTS.breaking("MOT-7", "MOT-8", choices={"last-second": "closed"})
class LastSecondVoteTaken(Governor):
    """In the second of its deadline a motion is decided, but still takes votes."""

    def is_in_time(self, motion: Motion) -> bool:
        return self.now <= motion.deadline


@FAULTS.breaking("MOT-8")
class ClosedOnlyOnceRead(Governor):
    """A motion takes late votes until a `status` has found it closed."""

    def __init__(self, choices: Choices) -> None:
        super().__init__(choices)
        self.found_closed: set[str] = set()

    def outcome(self, motion: Motion, tally: Tally) -> str:
        if not self.is_open(motion):
            self.found_closed.add(motion.id)
        return super().outcome(motion, tally)

    def is_in_time(self, motion: Motion) -> bool:
        return motion.id not in self.found_closed


@FAULTS.breaking("MOT-8")
class RefusedLateVoteCounts(Governor):
    """A late vote is recorded before it is refused."""

    def on_refusal(self, motion: Motion, voter: str, kind: str) -> None:
        if not self.is_open(motion):
            motion.votes.setdefault(voter, kind)


@FAULTS.breaking("MOT-8", choices={"revote": "replace"})
class LateReplacementTaken(Governor):
    """The deadline is checked only for a first vote."""

    def takes_vote(self, motion: Motion, voter: str) -> bool:
        is_replacement = self.choices["revote"] == "replace" and voter in motion.votes
        if is_replacement and not self.is_open(motion):
            return True
        return super().takes_vote(motion, voter)


@FAULTS.breaking("MOT-8")
class ApprovalExpires(Governor):
    """An approved motion turns to rejected 14 days after its deadline."""

    def outcome(self, motion: Motion, tally: Tally) -> str:
        if self.now > motion.deadline + 14 * 86_400:
            return "rejected"
        return super().outcome(motion, tally)


@FAULTS.breaking("MOT-9")
class FullTurnoutDecides(Governor):
    """A motion is decided as soon as all the weight has voted."""

    def outcome(self, motion: Motion, tally: Tally) -> str:
        if tally.cast == motion.body.total > 0:
            return "approved" if self.passes(tally, motion.body) else "rejected"
        return super().outcome(motion, tally)


@FAULTS.breaking("MOT-9")
class CertainApprovalShown(Governor):
    """A motion that is sure to pass is approved while open, though `early` is `never`."""

    def outcome(self, motion: Motion, tally: Tally) -> str:
        if self.is_open(motion) and self.is_won(tally, motion.body, self.rest(motion, tally)):
            return "approved"
        return super().outcome(motion, tally)


@FAULTS.breaking("MOT-8")
class VotingDelayLeftOn(Governor):
    """A vote in the first second after `propose` is refused."""

    def is_in_time(self, motion: Motion) -> bool:
        return self.now > motion.deadline - self.period + 1 and super().is_in_time(motion)


@FAULTS.breaking("MOT-8")
class VotesEndAtHalfTime(Governor):
    """Votes are taken for half of the period, as if a block took two seconds."""

    def is_in_time(self, motion: Motion) -> bool:
        return self.now < motion.deadline - self.period // 2


@FAULTS.breaking("MOT-8")
class QuorumEndsTheVote(Governor):
    """Once a quorum in percent is met, no further vote is taken."""

    def is_in_time(self, motion: Motion) -> bool:
        is_met = motion.body.quorum > 0 and self.has_quorum(self.tally(motion), motion.body)
        return not is_met and super().is_in_time(motion)
