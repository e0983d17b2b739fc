"""Which items are authorized, and who needs following up."""

from enum import StrEnum

import msgspec

from quorumkit_reference.assent._record import Answers, State
from quorumkit_reference.assent._terms import AtLeast, Rule, Terms


class Action(StrEnum):
    ANSWER_QUESTION = "answer-question"
    REPLAN_OR_DROP = "replan-or-drop"
    REMIND = "remind"
    DECIDE_EXPIRY = "decide-expiry"


class FollowUp(msgspec.Struct, frozen=True):
    recipient: str
    action: Action


class ItemDecision(msgspec.Struct, frozen=True):
    id: str
    authorized: bool
    accepts: int
    required: int
    follow_up: tuple[FollowUp, ...]
    """Each recipient who does not count toward the item (ASN-18)."""


class Decision(msgspec.Struct, frozen=True):
    expired: bool
    authorized: tuple[str, ...]
    items: tuple[ItemDecision, ...]


def decide(terms: Terms, answers: Answers, *, expired: bool) -> Decision:
    actions = _actions(terms, expired=expired)
    items = tuple(_decide_item(terms, item.id, answers, actions) for item in terms.items)
    return Decision(expired, tuple(item.id for item in items if item.authorized), items)


def _actions(terms: Terms, *, expired: bool) -> dict[State, Action]:
    """What to do about each state that does not count as an acceptance (ASN-15 to ASN-18)."""
    actions = {
        State.NEEDS_CLARIFICATION: Action.ANSWER_QUESTION,
        State.DECLINED: Action.REPLAN_OR_DROP,
    }
    if not expired:
        actions[State.NO_RESPONSE] = Action.REMIND
    elif not set(terms.silence_agreed_by).issuperset(terms.recipients):
        actions[State.NO_RESPONSE] = Action.DECIDE_EXPIRY
    return actions


def _decide_item(
    terms: Terms, item: str, answers: Answers, actions: dict[State, Action]
) -> ItemDecision:
    follow_up = tuple(
        FollowUp(recipient, actions[state])
        for recipient in terms.recipients
        if (state := answers[recipient, item].state) in actions
    )
    accepts = len(terms.recipients) - len(follow_up)
    required = _required(terms)
    return ItemDecision(item, accepts >= required, accepts, required, follow_up)


def _required(terms: Terms) -> int:
    """ASN-14."""
    if isinstance(terms.rule, AtLeast):
        return terms.rule.count
    if terms.rule == Rule.MAJORITY:
        return len(terms.recipients) // 2 + 1
    return len(terms.recipients)
