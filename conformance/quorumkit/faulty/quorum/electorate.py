"""Mistakes about the roster and about who may vote."""

from typing import Any

from quorumkit.faulty.quorum.correct import Manager
from quorumkit.faulty.quorum.voting import Proposal
from quorumkit.plugin import FaultCatalogue, Result, Step

FAULTS = FaultCatalogue()


@FAULTS.breaking("QRM-6")
class JoinTakesASecondSeat(Manager):
    """Joining again adds the member again."""

    def op_join(self, step: Step) -> Result:
        self.roster.append(step["member"])
        return super().op_join(step)


@FAULTS.breaking("QRM-6")
class StrangerLeavesQuietly(Manager):
    """A leave by someone who is no member is not refused."""

    def op_leave(self, step: Step) -> Result:
        if step["member"] not in self.roster:
            return {"members": len(self.roster)}
        return super().op_leave(step)


@FAULTS.breaking("QRM-6")
class HundredthSeatIsMissing(Manager):
    """A join is ignored once the roster has 99 members."""

    def op_join(self, step: Step) -> Result:
        return {"members": len(self.roster)} if len(self.roster) >= 99 else super().op_join(step)


@FAULTS.breaking("QRM-7")
class AnyoneMayVote(Manager):
    """Voters are not checked."""

    def may_vote(self, proposal: Proposal, voter: str) -> bool:
        return True


@FAULTS.breaking("QRM-7")
class VotersIgnoreCase(Manager):
    """Voters are matched without regard to case."""

    def may_vote(self, proposal: Proposal, voter: str) -> bool:
        return voter.lower() in map(str.lower, self.electorate(proposal))


@FAULTS.breaking("QRM-7")
class VoterZeroIsNobody(Manager):
    """The voter called `0` is taken for a missing one."""

    def may_vote(self, proposal: Proposal, voter: str) -> bool:
        return voter != "0" and super().may_vote(proposal, voter)


@FAULTS.breaking("QRM-8")
class SnapshotIsTheRosterItself(Manager):
    """The snapshot is not a copy, so it follows the roster."""

    def electorate(self, proposal: Proposal) -> list[str]:
        return self.roster if proposal.status == "pending" else proposal.snapshot


@FAULTS.breaking("QRM-8", "QRM-7")
class SnapshotChecksTheRoster(Manager):
    """Voters are checked against the current roster."""

    def may_vote(self, proposal: Proposal, voter: str) -> bool:
        return voter in self.roster


@FAULTS.breaking("QRM-8")
class SnapshotLosesDepartedVotes(Manager):
    """A leave withdraws votes from a snapshot too."""

    def op_leave(self, step: Step) -> Result:
        result = super().op_leave(step)
        self.withdraw(step["member"])
        return result


@FAULTS.breaking("QRM-8")
class SnapshotOfNobody(Manager):
    """A proposal to an empty roster is accepted."""

    def op_propose(self, step: Step) -> Result:
        self.live = not self.roster
        try:
            return super().op_propose(step)
        finally:
            self.live = self.choices["electorate"] == "live"


@FAULTS.breaking("QRM-9", choices={"electorate": "live"})
class DepartedVoteCounts(Manager):
    """A member who leaves does not take their votes."""

    def withdraw(self, member: str) -> None:
        pass


@FAULTS.breaking("QRM-9", choices={"electorate": "live"})
class OnlyOneVoteIsWithdrawn(Manager):
    """A leave withdraws only the first vote that it finds."""

    def withdraw(self, member: str) -> None:
        for proposal in self.pending():
            if proposal.votes.pop(member, None) is not None:
                return


@FAULTS.breaking("QRM-9", choices={"electorate": "live"})
class StuckAfterADeparture(Manager):
    """Nothing is judged again when the roster changes."""

    def judge_again(self) -> None:
        pass


@FAULTS.breaking("QRM-9", choices={"electorate": "live"})
class JudgedBeforeWithdrawing(Manager):
    """A leave is judged while the leaver's votes still count."""

    def withdraw(self, member: str) -> None:
        self.judge_again()
        super().withdraw(member)


@FAULTS.breaking("QRM-9", choices={"electorate": "live"})
class JudgedNewestFirst(Manager):
    """After a leave the newest proposal is judged first."""

    def judge_again(self) -> None:
        for proposal in reversed(self.pending()):
            self.judge(proposal)


@FAULTS.breaking("QRM-9", choices={"electorate": "live"})
class RequiredStaysAsProposed(Manager):
    """`required` does not follow a live roster."""

    def required(self, proposal: Proposal, n: int) -> int:
        return super().required(proposal, n and (len(proposal.snapshot) or n))


@FAULTS.breaking("QRM-9", "QRM-4", choices={"electorate": "live"})
class ClampedOnce(Manager):
    """`min_votes` is stored after clamping, so it does not grow with the roster."""

    def judge(self, proposal: Proposal) -> None:
        if proposal.min_votes is not None:
            proposal.min_votes = self.clamp(proposal.min_votes, len(self.electorate(proposal)))
        super().judge(proposal)


@FAULTS.breaking("QRM-10", choices={"electorate": "live"})
class NobodyIsUnanimous(Manager):
    """An empty electorate requires no votes for unanimity, and so approves."""

    def required(self, proposal: Proposal, n: int) -> int:
        return n if proposal.strategy == "unanimous" else super().required(proposal, n)

    def judge(self, proposal: Proposal) -> None:
        if not self.electorate(proposal) and proposal.strategy == "unanimous":
            self.decide(proposal, "approved")
        else:
            super().judge(proposal)


@FAULTS.breaking("QRM-10", choices={"electorate": "live"})
class NobodyRejects(Manager):
    """The rejection rule is applied to an empty electorate."""

    def must_wait(self, proposal: Proposal, left: int) -> bool:
        return proposal.waits and left > 0


@FAULTS.breaking("QRM-9", choices={"electorate": "live"})
class NobodyIsOneVoter(Manager):
    """An empty electorate is shown as having one voter."""

    def view(self, proposal: Proposal) -> dict[str, Any]:
        view = super().view(proposal)
        return {**view, "voters": view["voters"] or 1}
