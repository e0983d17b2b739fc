"""The refusals of step 1, in the order that they are tried."""

from quorumkit_reference.errors import Refusal


class InvalidPanel(Refusal):
    """Input that the arbiter refuses. Where known, `index` and `field` point at the cause."""

    def __init__(self, cause: str, *, index: int | None = None, field: str | None = None) -> None:
        super().__init__(cause)
        self.index = index
        self.field = field


class InvalidRoster(InvalidPanel):
    """The roster breaks GAT-1 or GAT-5."""

    code = "invalid-roster"


class InvalidGate(InvalidPanel):
    """A knob is unknown, or has a value that it does not take."""

    code = "invalid-gate"


class MalformedVote(InvalidPanel):
    """A vote lacks a field, or has a value that the field does not take."""

    code = "malformed-vote"


class UnknownRole(InvalidPanel):
    """A vote names no role on the roster."""

    code = "unknown-role"


class DuplicateVote(InvalidPanel):
    """A role has two votes."""

    code = "duplicate-vote"


class MissingVote(InvalidPanel):
    """A role has no vote."""

    code = "missing-vote"
