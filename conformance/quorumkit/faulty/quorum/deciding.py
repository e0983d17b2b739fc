"""Mistakes in reaching a decision and in keeping to it."""

from quorumkit.faulty.quorum.correct import Manager
from quorumkit.faulty.quorum.voting import Proposal
from quorumkit.plugin import FaultCatalogue, Refused, Result, Step

FAULTS = FaultCatalogue()


@FAULTS.breaking("QRM-11")
class ApprovalNeedsOneMore(Manager):
    """Approval needs more than the required votes, unless everyone approves."""

    def approves(self, view: Result) -> bool:
        return bool(view["for"] > view["required"] or view["for"] == view["voters"])


@FAULTS.breaking("QRM-11")
class ApprovalComesOneEarly(Manager):
    """One vote short is enough, if it is not the first."""

    def approves(self, view: Result) -> bool:
        return bool(view["for"] >= max(view["required"] - 1, min(view["required"], 2)))


@FAULTS.breaking("QRM-11")
class ObjectionsCancelApprovals(Manager):
    """The margin must reach the bar, unless every vote is in."""

    def approves(self, view: Result) -> bool:
        early = view["for"] + view["against"] < view["voters"]
        return bool(view["for"] - early * view["against"] >= view["required"])


@FAULTS.breaking("QRM-12")
class RejectedAgainstTheWrongBar(Manager):
    """Objections must reach the bar for approval, or every vote be in."""

    def rejects(self, view: Result, left: int) -> bool:
        return bool(view["against"] >= view["required"] or not left)


@FAULTS.breaking("QRM-12")
class RejectedOneEarly(Manager):
    """After an objection, needing every remaining vote counts as unreachable."""

    def rejects(self, view: Result, left: int) -> bool:
        return super().rejects(view, left - bool(view["against"]))


@FAULTS.breaking("QRM-12")
class TieStaysPending(Manager):
    """A tie is never rejected."""

    def rejects(self, view: Result, left: int) -> bool:
        return view["for"] != view["against"] and super().rejects(view, left)


@FAULTS.breaking("QRM-12", choices={"rejection": "symmetric"})
class DeadlockIsMissed(Manager):
    """A deadlock is seen only when every vote is in."""

    def rejects(self, view: Result, left: int) -> bool:
        return bool(view["against"] >= view["required"] or self.is_vetoed(view) or not left)


@FAULTS.breaking("QRM-12", choices={"rejection": "symmetric"})
class NoVeto(Manager):
    """An objection does not reject a unanimous proposal."""

    def is_vetoed(self, view: Result) -> bool:
        return False


@FAULTS.breaking("QRM-12", choices={"rejection": "symmetric"})
class VetoWheneverAllAreRequired(Manager):
    """Any strategy that happens to need everyone gives a veto."""

    def is_vetoed(self, view: Result) -> bool:
        return bool(view["required"] == view["voters"] and view["against"])


@FAULTS.breaking("QRM-13")
class LateVotesCount(Manager):
    """A decided proposal still takes votes."""

    def admit(self, proposal: Proposal, voter: str) -> None:
        if not self.may_vote(proposal, voter):
            raise Refused("not-member")

    def judge(self, proposal: Proposal) -> None:
        if proposal.status == "pending":
            super().judge(proposal)


@FAULTS.breaking("QRM-13", "QRM-7")
class MembershipComesFirst(Manager):
    """`not-member` is given before `already-decided`."""

    def admit(self, proposal: Proposal, voter: str) -> None:
        if not self.may_vote(proposal, voter):
            raise Refused("not-member")
        super().admit(proposal, voter)


@FAULTS.breaking("QRM-13", choices={"electorate": "live"})
class DecidedViewFollowsTheRoster(Manager):
    """A decided proposal shows the current size of the roster."""

    def op_status(self, step: Step) -> Result:
        view, n = super().op_status(step), len(self.roster)
        return {**view, "voters": n, "required": self.required(self.find(step["id"]), n)}


@FAULTS.breaking("QRM-13")
class OldDecisionsAreForgotten(Manager):
    """Only the latest hundred decisions are kept."""

    def decide(self, proposal: Proposal, status: str) -> None:
        super().decide(proposal, status)
        if len(self.log) > 100:
            del self.proposals[self.log[-101].id]


@FAULTS.breaking("QRM-13")
class ProposalIdsIgnoreCase(Manager):
    """A proposal is also found by its id in another case."""

    def find(self, proposal_id: str) -> Proposal:
        similar = (known for known in self.proposals if known.lower() == proposal_id.lower())
        return self.proposals.get(proposal_id) or super().find(next(similar, proposal_id))


@FAULTS.breaking("QRM-14")
class WaitsOnlyToApprove(Manager):
    """A waiting proposal is rejected early."""

    def must_wait(self, proposal: Proposal, left: int) -> bool:
        return super().must_wait(proposal, left) and (
            not self.electorate(proposal) or not self.rejects(self.view(proposal), left)
        )


@FAULTS.breaking("QRM-14")
class WaitsWhenToldNotTo(Manager):
    """`wait_for_all: false` waits too."""

    def op_propose(self, step: Step) -> Result:
        return super().op_propose({**step, "wait_for_all": "wait_for_all" in step})


@FAULTS.breaking("QRM-14")
class FlagEndsTheWait(Manager):
    """A flagged elector is not waited for."""

    def must_wait(self, proposal: Proposal, left: int) -> bool:
        return super().must_wait(proposal, len(set(self.missing(proposal)) - set(proposal.flagged)))


@FAULTS.breaking("QRM-11")
class ApprovalOnlyAtTheExactCount(Manager):
    """The votes in favour must equal the required number."""

    def approves(self, view: Result) -> bool:
        return bool(view["for"] == view["required"])


@FAULTS.breaking("QRM-13")
class OldDecisionsEvicted(Manager):
    """A decided proposal is forgotten once there are more than 100."""

    def find(self, proposal_id: str) -> Proposal:
        proposal = super().find(proposal_id)
        if proposal.status != "pending" and proposal_id in list(self.proposals)[:-100]:
            raise Refused("unknown-proposal")
        return proposal
