"""What the vote manager and its audit log refuse."""

from quorumkit_reference.errors import Refusal, UnreadableData


class TamperedLog(UnreadableData):
    """The audit log does not verify under this key, so nothing is added to it."""


class NotMember(Refusal):
    """Someone is not on the roster, or not in a proposal's electorate."""

    code = "not-member"


class UnknownStrategy(Refusal):
    """The strategy is none of the four."""

    code = "unknown-strategy"


class DuplicateProposal(Refusal):
    """The proposal's id was used before."""

    code = "duplicate-proposal"


class EmptyRoster(Refusal):
    """Nobody could ever vote on the proposal."""

    code = "empty-roster"


class UnknownProposal(Refusal):
    """No proposal has this id."""

    code = "unknown-proposal"


class AlreadyDecided(Refusal):
    """The proposal takes no more votes."""

    code = "already-decided"


class InvalidVote(Refusal):
    """The vote is not a boolean."""

    code = "invalid-vote"


class AlreadyVoted(Refusal):
    """The voter already has a vote on the proposal."""

    code = "already-voted"
