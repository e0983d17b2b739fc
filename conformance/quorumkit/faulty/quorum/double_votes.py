"""Mistakes about voting twice, on one proposal or on rivals."""

from quorumkit.faulty.quorum.correct import Manager
from quorumkit.faulty.quorum.voting import Proposal
from quorumkit.plugin import FaultCatalogue, Refused

FAULTS = FaultCatalogue()


@FAULTS.breaking("QRM-15")
class RepeatedVoteIsAccepted(Manager):
    """The same vote again is answered as counted."""

    def vote_again(self, proposal: Proposal, voter: str, vote: bool) -> bool:
        return proposal.votes[voter] == vote or super().vote_again(proposal, voter, vote)


@FAULTS.breaking("QRM-15")
class RepeatedVoteCountsTwice(Manager):
    """The same approval again is counted again."""

    def vote_again(self, proposal: Proposal, voter: str, vote: bool) -> bool:
        if vote and proposal.votes[voter]:
            proposal.votes[f"{voter} {len(proposal.votes)}"] = vote
            return True
        return super().vote_again(proposal, voter, vote)


@FAULTS.breaking("QRM-15", "QRM-16")
class ObjectionIsNoVote(Manager):
    """A stored `false` is taken for no vote."""

    def vote_again(self, proposal: Proposal, voter: str, vote: bool) -> bool:
        if proposal.votes[voter]:
            return super().vote_again(proposal, voter, vote)
        proposal.votes[voter] = vote
        return True


@FAULTS.breaking("QRM-16")
class LastVoteWins(Manager):
    """The opposite vote replaces the earlier one."""

    def vote_again(self, proposal: Proposal, voter: str, vote: bool) -> bool:
        if proposal.votes[voter] == vote:
            raise Refused("already-voted")
        proposal.votes[voter] = vote
        return True


@FAULTS.breaking("QRM-16", "QRM-18")
class RefusedVoteIsFlagged(Manager):
    """A refused opposite vote leaves a flag."""

    def vote_again(self, proposal: Proposal, voter: str, vote: bool) -> bool:
        if proposal.votes[voter] != vote:
            self.flag(proposal, voter)
        return super().vote_again(proposal, voter, vote)


@FAULTS.breaking("QRM-16", choices={"revote": "void"})
class VoidKeepsTheFirstVote(Manager):
    """The voter is flagged, but the earlier vote stays."""

    def vote_again(self, proposal: Proposal, voter: str, vote: bool) -> bool:
        counted = super().vote_again(proposal, voter, vote)
        proposal.votes[voter] = not vote
        return counted


@FAULTS.breaking("QRM-16", choices={"revote": "void"})
class VoidReachesRivals(Manager):
    """A void also removes the voter's votes on rival proposals."""

    def vote_again(self, proposal: Proposal, voter: str, vote: bool) -> bool:
        counted = super().vote_again(proposal, voter, vote)
        for rival in self.rivals(proposal):
            rival.votes.pop(voter, None)
        return counted


@FAULTS.breaking("QRM-17")
class RivalsAreNotSearched(Manager):
    """A contradicting vote counts."""

    def contradicts(self, proposal: Proposal, voter: str, vote: bool) -> bool:
        return False


@FAULTS.breaking("QRM-17")
class OnlyTheOldestRivalIsSearched(Manager):
    """The search stops at the first rival."""

    def rivals(self, proposal: Proposal) -> list[Proposal]:
        return super().rivals(proposal)[:1]


@FAULTS.breaking("QRM-17")
class BothRivalsAreFlagged(Manager):
    """The flag goes on the other proposal too."""

    def flag(self, proposal: Proposal, voter: str) -> None:
        for each in (proposal, *self.rivals(proposal)):
            super().flag(each, voter)


@FAULTS.breaking("QRM-17", "QRM-16")
class FlagsRepeat(Manager):
    """A voter is listed once for each offence."""

    def flag(self, proposal: Proposal, voter: str) -> None:
        proposal.flagged.append(voter)


@FAULTS.breaking("QRM-17", "QRM-16")
class FlagsAreSorted(Manager):
    """Flagged voters are listed by name."""

    def flag(self, proposal: Proposal, voter: str) -> None:
        proposal.flagged = sorted({*proposal.flagged, voter})


@FAULTS.breaking("QRM-17", "QRM-16")
class FlagMovesToTheEnd(Manager):
    """A voter who is caught again moves to the end of the flagged."""

    def flag(self, proposal: Proposal, voter: str) -> None:
        proposal.flagged = [*(each for each in proposal.flagged if each != voter), voter]


@FAULTS.breaking("QRM-18")
class EveryTypeIsARival(Manager):
    """Types are not compared."""

    def rivals(self, proposal: Proposal) -> list[Proposal]:
        return [other for other in self.pending() if other is not proposal]


@FAULTS.breaking("QRM-18")
class DecidedProposalsAreRivals(Manager):
    """Votes on decided proposals are searched too."""

    def rivals(self, proposal: Proposal) -> list[Proposal]:
        others = (each for each in self.proposals.values() if each is not proposal)
        return [other for other in others if other.type == proposal.type]


@FAULTS.breaking("QRM-18")
class JoinedKeysCollide(Manager):
    """Votes are indexed by type and voter, joined with a hyphen."""

    def contradicts(self, proposal: Proposal, voter: str, vote: bool) -> bool:
        return any(
            f"{other.type}-{name}" == f"{proposal.type}-{voter}" and cast != vote
            for other in self.pending()
            for name, cast in other.votes.items()
        )


@FAULTS.breaking("QRM-18")
class FlagBarsTheVoter(Manager):
    """A flagged voter's later votes do not count."""

    def contradicts(self, proposal: Proposal, voter: str, vote: bool) -> bool:
        return voter in proposal.flagged or super().contradicts(proposal, voter, vote)


@FAULTS.breaking("QRM-18", choices={"electorate": "live"})
class LeaveClearsFlags(Manager):
    """A leave withdraws flags with the votes."""

    def withdraw(self, member: str) -> None:
        super().withdraw(member)
        for proposal in self.pending():
            proposal.flagged = [voter for voter in proposal.flagged if voter != member]
