"""The refusals of THR-17 and THR-18."""

from quorumkit_reference.errors import Refusal


class UnsupportedType(Refusal):
    """The proposal's rule is none of the three."""

    code = "unsupported-type"


class InvalidParticipants(Refusal):
    """There is no participant, or one is listed twice."""

    code = "invalid-participants"


class InvalidThreshold(Refusal):
    """The threshold is not an integer from 1 to the number of participants."""

    code = "invalid-threshold"


class InvalidQuorum(Refusal):
    """The quorum is not an integer from 0 to the number of participants."""

    code = "invalid-quorum"


class InvalidVote(Refusal):
    """A vote is none of the three kinds."""

    code = "invalid-vote"


class NotParticipant(Refusal):
    """A voter is not a participant."""

    code = "not-participant"


class DuplicateVote(Refusal):
    """A voter has two ballots."""

    code = "duplicate-vote"
