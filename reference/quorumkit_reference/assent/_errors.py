"""The refusals of the `assent` profile."""

from quorumkit_reference.errors import Refusal


class InvalidTerms(Refusal):
    """The terms, or an amendment of them, break the rules (ASN-4, ASN-19)."""

    code = "invalid-terms"


class InvalidRecord(Refusal):
    """No proposal could have written this record (ASN-22)."""

    code = "invalid-record"


class InvalidAnswer(Refusal):
    """The state is not one that a recipient can answer with (ASN-5)."""

    code = "invalid-answer"


class StaleDigest(Refusal):
    """The digest is not that of the current terms (ASN-2)."""

    code = "stale-digest"


class Expired(Refusal):
    """The clock is past the proposal's deadline (ASN-8)."""

    code = "expired"


class UnknownItem(Refusal):
    """The terms have no such item (ASN-3)."""

    code = "unknown-item"


class NotRecipient(Refusal):
    """The terms have no such recipient (ASN-3)."""

    code = "not-recipient"


class InvalidDelegation(Refusal):
    """The grant is empty, or is to the delegator (ASN-9)."""

    code = "invalid-delegation"


class NoDelegation(Refusal):
    """No grant from that delegator to that delegate is in force (ASN-11, ASN-13)."""

    code = "no-delegation"


class OutOfScope(Refusal):
    """The item is outside the scope granted or the scope named (ASN-12)."""

    code = "out-of-scope"


class AlreadyAnswered(Refusal):
    """The earlier answer cannot be replaced (ASN-6)."""

    code = "already-answered"
