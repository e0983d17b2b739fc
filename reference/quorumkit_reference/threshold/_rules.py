"""Counts the votes and applies the rule of the proposal's type."""

from collections.abc import Iterable, Sequence

from quorumkit_reference.threshold._validation import check_proposal, check_voters, check_votes
from quorumkit_reference.threshold._values import Ballot, Outcome, Proposal, Rule, Tally, Vote


def tally(ballots: Iterable[Ballot]) -> Tally:
    """Counts each kind of vote (THR-1)."""
    votes = [ballot.vote for ballot in ballots]
    check_votes(votes)
    return Tally(votes.count(Vote.APPROVE), votes.count(Vote.REJECT), votes.count(Vote.ABSTAIN))


def evaluate(proposal: Proposal, ballots: Sequence[Ballot], *, now: int) -> Outcome:
    """The outcome at the Unix second `now`. It depends on the arguments alone (THR-4)."""
    check_proposal(proposal)
    counts = tally(ballots)
    check_voters(ballots, proposal.participants)
    outcome = _before_expiry(proposal, counts, len(ballots))
    if now > proposal.expires and outcome is Outcome.PENDING:  # THR-2, THR-3
        return Outcome.INCONCLUSIVE
    return outcome


def _before_expiry(proposal: Proposal, counts: Tally, cast: int) -> Outcome:
    if cast < proposal.quorum:  # THR-5 to THR-7
        return Outcome.PENDING
    size = len(proposal.participants)
    majority = size // 2 + 1
    left = size - cast
    if proposal.rule == Rule.CONSENSUS:  # THR-8 to THR-10
        return _first_to_reach(counts, left, approvals=size, rejections=1)
    if proposal.rule == Rule.MAJORITY:  # THR-11 to THR-13
        return _first_to_reach(counts, left, approvals=majority, rejections=majority)
    return _while_reachable(counts, left, proposal.threshold or majority)  # THR-15


def _first_to_reach(counts: Tally, left: int, *, approvals: int, rejections: int) -> Outcome:
    if counts.approve >= approvals:
        return Outcome.APPROVED
    if counts.reject >= rejections:
        return Outcome.REJECTED
    return Outcome.PENDING if left else Outcome.INCONCLUSIVE


def _while_reachable(counts: Tally, left: int, threshold: int) -> Outcome:
    if counts.approve >= threshold:  # THR-14
        return Outcome.APPROVED
    return Outcome.REJECTED if counts.approve + left < threshold else Outcome.PENDING  # THR-16
