"""The `assent` profile: which items of a proposal are authorized, from each answer to each."""

from quorumkit_reference.assent._decision import Action, Decision, FollowUp, ItemDecision
from quorumkit_reference.assent._errors import (
    AlreadyAnswered,
    Expired,
    InvalidAnswer,
    InvalidDelegation,
    InvalidRecord,
    InvalidTerms,
    NoDelegation,
    NotRecipient,
    OutOfScope,
    StaleDigest,
    UnknownItem,
)
from quorumkit_reference.assent._proposal import OnBehalfOf, Proposal
from quorumkit_reference.assent._record import Answer, Grant, Record, State
from quorumkit_reference.assent._terms import AtLeast, Item, Rule, Terms

__all__ = [
    "Action",
    "AlreadyAnswered",
    "Answer",
    "AtLeast",
    "Decision",
    "Expired",
    "FollowUp",
    "Grant",
    "InvalidAnswer",
    "InvalidDelegation",
    "InvalidRecord",
    "InvalidTerms",
    "Item",
    "ItemDecision",
    "NoDelegation",
    "NotRecipient",
    "OnBehalfOf",
    "OutOfScope",
    "Proposal",
    "Record",
    "Rule",
    "StaleDigest",
    "State",
    "Terms",
    "UnknownItem",
]
