"""Mistakes about input that must be refused, or that only looks special."""

from typing import Any

from quorumkit.faulty.quorum.correct import Manager
from quorumkit.faulty.quorum.voting import Proposal
from quorumkit.plugin import BUILT_IN_NAMES, FaultCatalogue, Refused, Result, Step

FAULTS = FaultCatalogue()


@FAULTS.breaking("QRM-27")
class ProposingAgainOverwrites(Manager):
    """A repeated id replaces the proposal."""

    def is_used(self, proposal_id: str) -> bool:
        return False


@FAULTS.breaking("QRM-27")
class DecidedIdIsFree(Manager):
    """Only the ids of pending proposals are taken."""

    def is_used(self, proposal_id: str) -> bool:
        return any(proposal.id == proposal_id for proposal in self.pending())


@FAULTS.breaking("QRM-27")
class TextFalseIsAYes(Manager):
    """A vote is read by its truthiness."""

    def read(self, vote: Any) -> bool:
        return bool(vote)


@FAULTS.breaking("QRM-27")
class ZeroAndOneAreVotes(Manager):
    """The numbers 0 and 1 pass for booleans."""

    def read(self, vote: Any) -> bool:
        return super().read(bool(vote) if vote in (0, 1) else vote)


@FAULTS.breaking("QRM-27")
class ValueIsCheckedFirst(Manager):
    """`invalid-vote` is given before every other refusal."""

    def op_vote(self, step: Step) -> Result:
        self.read(step["vote"])
        return super().op_vote(step)


@FAULTS.breaking("QRM-28")
class BuiltInNameHasVoted(Manager):
    """An inherited property is taken for an earlier vote."""

    def cast(self, proposal: Proposal, voter: str, vote: bool) -> bool:
        if voter in BUILT_IN_NAMES:
            raise Refused("already-voted")
        return super().cast(proposal, voter, vote)


@FAULTS.breaking("QRM-28")
class ProtoIsNotStored(Manager):
    """A proposal called `__proto__` is lost."""

    def op_propose(self, step: Step) -> Result:
        view = super().op_propose(step)
        self.proposals.pop("__proto__", None)
        return view
