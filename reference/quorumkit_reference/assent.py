"""The profile `assent`: which items of a proposal are authorized, from each answer to each."""

import hashlib
from bisect import bisect_right
from collections.abc import Collection, Container, Iterable, Sequence
from enum import StrEnum
from typing import Self

import msgspec

from _quorumkit_common.canonical import canonical_record
from quorumkit_reference._documents import DocumentFormat, damaged
from quorumkit_reference.clock import Clock
from quorumkit_reference.errors import Refusal, UnreadableData
from quorumkit_reference.storage import Store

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

# --- Terms and record ---

# RFC 8785 writes numbers as doubles, so larger integers could share a digest.
_LARGEST = 2**53


class Rule(StrEnum):
    ALL = "all"
    MAJORITY = "majority"


class AtLeast(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The rule that a fixed number of recipients accept."""

    count: int = msgspec.field(name="at_least")


class Item(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    id: str
    text: str


class Terms(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Everything that an answer agrees to. Invalid terms raise `InvalidTerms` (ASN-4)."""

    id: str
    version: int
    recipients: tuple[str, ...]
    items: tuple[Item, ...]
    rule: Rule | AtLeast
    expires: int
    """The last second on the proposal's clock in which it can be answered."""
    silence_agreed_by: tuple[str, ...]

    def __post_init__(self) -> None:
        _require_integer("version", self.version, 1, _LARGEST)
        _require_integer("expires", self.expires, 0, _LARGEST)
        _require_distinct("recipients", self.recipients)
        _require_distinct("items", [item.id for item in self.items])
        if isinstance(self.rule, AtLeast):
            _require_integer("at_least", self.rule.count, 1, len(self.recipients))
        if strangers := set(self.silence_agreed_by).difference(self.recipients):
            raise InvalidTerms(f"silence_agreed_by names {min(strangers)!r}, not a recipient")

    def digest(self) -> str:
        """The SHA-256 of the terms in canonical JSON, which binds answers to them (ASN-1)."""
        try:
            canonical = canonical_record(self)
        except ValueError as error:
            raise InvalidTerms(f"the terms have no canonical JSON: {error}") from error
        return "sha256:" + hashlib.sha256(canonical).hexdigest()


def _require_integer(field: str, value: int, lowest: int, highest: int) -> None:
    if type(value) is not int or not lowest <= value <= highest:
        raise InvalidTerms(f"{field} must be an integer from {lowest} to {highest}")


def _require_distinct(field: str, names: Sequence[str]) -> None:
    if not names:
        raise InvalidTerms(f"{field} must not be empty")
    if len(set(names)) != len(names):
        raise InvalidTerms(f"{field} must not repeat an identifier")


class State(StrEnum):
    NO_RESPONSE = "NO_RESPONSE"
    ACCEPTED = "ACCEPTED"
    DECLINED = "DECLINED"
    NEEDS_CLARIFICATION = "NEEDS_CLARIFICATION"


# Python 3.11 is slow to look up a member of an enum, and every answer needs these.
_NO_RESPONSE, _ACCEPTED, _DECLINED, _NEEDS_CLARIFICATION = State


class Answer(msgspec.Struct, frozen=True):
    """Where one recipient stands on one item."""

    recipient: str
    item: str
    state: State
    by: str | None = None
    scope: tuple[str, ...] | None = None
    """What the delegate held when answering; None unless a delegate answered."""
    note: str | None = None


class Grant(msgspec.Struct, frozen=True):
    delegator: str
    delegate: str
    scope: tuple[str, ...]


class Record(msgspec.Struct, frozen=True):
    """All that a successor needs (ASN-20)."""

    terms: Terms
    digest: str
    as_of: int
    answers: tuple[Answer, ...]
    delegations: tuple[Grant, ...]


_FORMAT = DocumentFormat("assent-record", 1, Record)

# --- Operations ---


class OnBehalfOf(msgspec.Struct, frozen=True):
    """For whom a delegate answers, and the scope that the delegate claims to hold."""

    delegator: str
    scope: tuple[str, ...]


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


class Proposal:
    """Every recipient's answer to every item of some terms. A refused call changes nothing."""

    def __init__(self, terms: Terms, clock: Clock) -> None:
        self._clock = clock
        self._as_of = 0
        self._bind(terms)

    # --- Binding ---

    @property
    def terms(self) -> Terms:
        return self._terms

    @property
    def digest(self) -> str:
        """What an answer or a grant must quote (ASN-2)."""
        return self._digest

    def _bind(self, terms: Terms) -> None:
        """Starts on these terms, with no answers and no grants."""
        self._digest = terms.digest()
        self._terms = terms
        self._recipients = frozenset(terms.recipients)
        self._positions = {item.id: position for position, item in enumerate(terms.items)}
        self._answers = {
            (recipient, item.id): Answer(recipient, item.id, _NO_RESPONSE)
            for recipient in terms.recipients
            for item in terms.items
        }
        self._grants: dict[tuple[str, str], Grant] = {}

    def _require_current(self, digest: str) -> None:
        """Refuses any other digest, and then an expired proposal (ASN-2, ASN-8)."""
        if digest != self._digest:
            raise StaleDigest(f"the terms are now {self._digest}: read them again")
        self.require_open()

    def _require_recipient(self, name: str) -> None:
        if not _holds(self._recipients, name):
            raise NotRecipient(f"{name!r} is not a recipient of {self._terms.id!r}")  # ASN-3

    def _require_item(self, name: str) -> None:
        if not _holds(self._positions, name):
            raise UnknownItem(f"{self._terms.id!r} has no item {name!r}")  # ASN-3

    # --- Answers ---

    def respond(
        self,
        by: str,
        item: str,
        state: State,
        *,
        digest: str,
        note: str | None = None,
        on_behalf_of: OnBehalfOf | None = None,
    ) -> None:
        """Answer one item, in person or as a delegate (ASN-5, ASN-10)."""
        state = self._answerable(state)
        self._require_current(digest)
        self._require_item(item)
        recipient = by if on_behalf_of is None else on_behalf_of.delegator
        self._require_recipient(recipient)
        scope = None if on_behalf_of is None else self._granted_scope(by, item, on_behalf_of)
        self._require_replaceable(self._answers[recipient, item], by)
        self._answers[recipient, item] = Answer(recipient, item, state, by, scope, note)

    @staticmethod
    def _answerable(state: State) -> State:
        """Refuses any state but the three that a recipient can answer with (ASN-5)."""
        for answerable in (_ACCEPTED, _DECLINED, _NEEDS_CLARIFICATION):
            if state == answerable:
                return answerable
        raise InvalidAnswer("an answer is ACCEPTED, DECLINED or NEEDS_CLARIFICATION")

    @staticmethod
    def _require_replaceable(earlier: Answer, by: str) -> None:
        """Refuses to replace a final answer, or a question that someone else asked (ASN-6)."""
        if earlier.state in (_ACCEPTED, _DECLINED):
            raise AlreadyAnswered(
                f"the answer of {earlier.recipient!r} to {earlier.item!r} is final"
            )
        if earlier.by == earlier.recipient != by:
            raise AlreadyAnswered(f"only {earlier.recipient!r} can settle their own question")

    def receipt(self, by: str) -> None:
        """Take a delivery or read receipt, which is not an answer (ASN-7)."""
        self._require_recipient(by)

    def now(self) -> int:
        """The time in whole seconds. It never goes back, so a slow clock undoes no expiry."""
        self._as_of = max(self._as_of, self._clock.now_ms() // 1000)
        return self._as_of

    def is_expired(self) -> bool:
        """Whether the clock is past `expires` (ASN-8)."""
        return self.now() > self._terms.expires

    def require_open(self) -> None:
        """Raise `Expired` once the proposal is expired (ASN-8)."""
        if self.is_expired():
            raise Expired(f"{self._terms.id!r} expired after second {self._terms.expires}")

    # --- Delegation ---

    def delegate(self, by: str, to: str, scope: Collection[str], *, digest: str) -> None:
        """Let `to` answer some items for `by`, in place of any earlier grant (ASN-9)."""
        self._require_current(digest)
        self._grants[by, to] = self._valid_grant(by, to, scope)

    def _valid_grant(self, by: str, to: str, scope: Collection[str]) -> Grant:
        """A grant with each of its items once, in the order of the terms (ASN-3, ASN-9)."""
        for item in scope:
            self._require_item(item)
        self._require_recipient(by)
        if not scope:
            raise InvalidDelegation("a grant needs at least one item in its scope")
        if to == by:
            raise InvalidDelegation(f"{by!r} must delegate to someone else")
        return Grant(by, to, tuple(sorted(set(scope), key=self._positions.__getitem__)))

    def _grant(self, by: str, to: str) -> Grant:
        """The grant that is in force between these two (ASN-11)."""
        if (by, to) not in self._grants:
            raise NoDelegation(f"{to!r} holds no grant from {by!r}")
        return self._grants[by, to]

    def _granted_scope(self, delegate: str, item: str, claim: OnBehalfOf) -> tuple[str, ...]:
        """The scope that the delegate holds, if the item is in that and in the claim (ASN-12)."""
        granted = self._grant(claim.delegator, delegate).scope
        if not self._is_in_scope(item, granted) or item not in claim.scope:
            raise OutOfScope(f"{item!r} must be in both the scope granted and the scope named")
        return granted

    def _is_in_scope(self, item: str, scope: Sequence[str]) -> bool:
        """The scope is not empty and is in the order of the terms, so a binary search will do."""
        position = self._positions.__getitem__
        return scope[bisect_right(scope, position(item), key=position) - 1] == item

    def revoke(self, by: str, to: str) -> None:
        """End a grant. Answers given under it stand (ASN-13)."""
        self._grant(by, to)
        del self._grants[by, to]

    # --- Authorization ---

    def decide(self) -> Decision:
        """Which items are authorized, and who needs following up (ASN-14 to ASN-18)."""
        expired = self.is_expired()
        actions, required = self._actions(expired=expired), self._required()
        items = [self._decide_item(item.id, actions, required) for item in self._terms.items]
        authorized = [item.id for item in items if item.authorized]
        return Decision(expired, tuple(authorized), tuple(items))

    def _required(self) -> int:
        """How many acceptances authorize an item (ASN-14)."""
        if isinstance(self._terms.rule, AtLeast):
            return self._terms.rule.count
        if self._terms.rule == Rule.MAJORITY:
            return len(self._terms.recipients) // 2 + 1
        return len(self._terms.recipients)

    def _actions(self, *, expired: bool) -> dict[State, Action]:
        """What to do about each state that does not count as an acceptance (ASN-15 to ASN-18)."""
        actions = {
            _NEEDS_CLARIFICATION: Action.ANSWER_QUESTION,
            _DECLINED: Action.REPLAN_OR_DROP,
        }
        if not expired:
            actions[_NO_RESPONSE] = Action.REMIND
        elif not set(self._terms.silence_agreed_by).issuperset(self._terms.recipients):
            actions[_NO_RESPONSE] = Action.DECIDE_EXPIRY
        return actions

    def _decide_item(self, item: str, actions: dict[State, Action], required: int) -> ItemDecision:
        follow_up = [
            FollowUp(recipient, actions[state])
            for recipient in self._terms.recipients
            if (state := self._answers[recipient, item].state) in actions
        ]
        accepts = len(self._terms.recipients) - len(follow_up)
        return ItemDecision(item, accepts >= required, accepts, required, tuple(follow_up))

    # --- Amendment and hand-over ---

    def amend(self, items: Iterable[Item], *, expires: int) -> None:
        """Start the next version, with no answers, grants or agreement on silence (ASN-19)."""
        self.require_open()
        old = self._terms
        new = Terms(
            id=old.id,
            version=old.version + 1,
            recipients=old.recipients,
            items=tuple(items),
            rule=old.rule,
            expires=expires,
            silence_agreed_by=(),
        )
        if new.expires < old.expires:
            raise InvalidTerms(f"an amendment cannot expire before second {old.expires}")
        self._bind(new)

    def record(self) -> Record:
        """The whole state, for a successor to adopt (ASN-20)."""
        grants = tuple(self._grants[parties] for parties in sorted(self._grants))
        return Record(self._terms, self._digest, self.now(), tuple(self._answers.values()), grants)

    @classmethod
    def adopt(cls, record: Record, clock: Clock) -> Self:
        """Take over from whoever wrote the record (ASN-21, ASN-22)."""
        try:
            proposal = cls(record.terms, clock)
        except InvalidTerms as refusal:
            raise InvalidRecord(str(refusal)) from refusal
        proposal._restore(record)
        return proposal

    def _restore(self, record: Record) -> None:
        """Takes the state from a record, or refuses the record (ASN-22)."""
        if record.digest != self._digest:
            raise InvalidRecord("the digest is not that of the terms")
        if record.as_of < 0:
            raise InvalidRecord("as_of must be 0 or more")
        self._as_of = record.as_of
        self._restore_answers(record.answers)
        self._restore_grants(record.delegations)

    def _restore_answers(self, answers: Sequence[Answer]) -> None:
        given = {(answer.recipient, answer.item): answer for answer in answers}
        if len(given) != len(answers) or given.keys() != self._answers.keys():
            raise InvalidRecord("answers must have exactly one entry for each recipient and item")
        for answer in answers:
            _require_author(answer)
        self._answers.update(given)

    def _restore_grants(self, grants: Sequence[Grant]) -> None:
        for grant in grants:
            by, to = grant.delegator, grant.delegate
            try:
                self._grants[by, to] = self._valid_grant(by, to, grant.scope)
            except Refusal as refusal:
                raise InvalidRecord(f"a grant is invalid: {refusal}") from refusal
        if len(self._grants) != len(grants):
            raise InvalidRecord("delegations must not repeat a grant")

    def save(self, store: Store, name: str) -> None:
        _FORMAT.write(store, name, self.record())

    @classmethod
    def load(cls, store: Store, name: str, clock: Clock) -> Self:
        """Adopt the record that `save` wrote, or raise `UnreadableData`."""
        record = _FORMAT.read(store, name)
        if record is None:
            raise UnreadableData(f"nothing is saved as {name}: check the name and the store")
        try:
            return cls.adopt(record, clock)
        except InvalidRecord as refusal:
            raise damaged(name, refusal) from refusal


def _require_author(answer: Answer) -> None:
    if (answer.by is None) != (answer.state is _NO_RESPONSE):
        raise InvalidRecord(f"{_entry(answer)} must have `by` exactly when it is answered")
    if answer.by not in (None, answer.recipient) and answer.item not in (answer.scope or ()):
        raise InvalidRecord(f"{_entry(answer)} is by a delegate whose scope lacks that item")


def _entry(answer: Answer) -> str:
    return f"the entry of {answer.recipient!r} for {answer.item!r}"


def _holds(names: Container[str], name: str) -> bool:
    try:
        return name in names
    except TypeError:  # A list or an object from JSON cannot be hashed, and names nothing.
        return False
