"""A proposal from its opening, through answers and amendments, to its hand-over."""

from collections.abc import Collection, Iterable
from typing import Self

import msgspec

from quorumkit_reference._documents import DocumentFormat, damaged
from quorumkit_reference.assent._decision import Decision, decide
from quorumkit_reference.assent._errors import (
    AlreadyAnswered,
    Expired,
    InvalidAnswer,
    InvalidRecord,
    InvalidTerms,
    NoDelegation,
    OutOfScope,
    StaleDigest,
)
from quorumkit_reference.assent._names import Names
from quorumkit_reference.assent._record import (
    Answer,
    Grant,
    Grants,
    Record,
    State,
    adopted_answers,
    adopted_grants,
    make_grant,
    unanswered,
)
from quorumkit_reference.assent._terms import Item, Terms
from quorumkit_reference.clock import Clock
from quorumkit_reference.errors import UnreadableData
from quorumkit_reference.storage import Store

_FORMAT = DocumentFormat("assent-record", 1, Record)


class OnBehalfOf(msgspec.Struct, frozen=True):
    """For whom a delegate answers, and the scope that the delegate claims to hold."""

    delegator: str
    scope: tuple[str, ...]


class Proposal:
    """Every recipient's answer to every item of some terms. A refused call changes nothing."""

    def __init__(self, terms: Terms, clock: Clock) -> None:
        self._clock = clock
        self._as_of = 0
        self._bind(terms)

    @classmethod
    def adopt(cls, record: Record, clock: Clock) -> Self:
        """Take over from whoever wrote the record (ASN-21, ASN-22)."""
        try:
            proposal = cls(record.terms, clock)
        except InvalidTerms as refusal:
            raise InvalidRecord(str(refusal)) from refusal
        proposal._restore(record)
        return proposal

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

    @property
    def terms(self) -> Terms:
        return self._terms

    @property
    def digest(self) -> str:
        """What an answer or a grant must quote (ASN-2)."""
        return self._digest

    def now(self) -> int:
        """The time in whole seconds. It never goes back, so a slow clock undoes no expiry."""
        self._as_of = max(self._as_of, self._clock.now_ms() // 1000)
        return self._as_of

    def is_expired(self) -> bool:
        """ASN-8."""
        return self.now() > self._terms.expires

    def require_open(self) -> None:
        """Raise `Expired` once the proposal is expired (ASN-8)."""
        if self.is_expired():
            raise Expired(f"{self._terms.id!r} expired after second {self._terms.expires}")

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
        state = _answerable(state)
        self._require_current(digest)
        self._names.require_item(item)
        recipient = by if on_behalf_of is None else on_behalf_of.delegator
        self._names.require_recipient(recipient)
        scope = None if on_behalf_of is None else self._granted_scope(by, item, on_behalf_of)
        _require_replaceable(self._answers[recipient, item], by)
        self._answers[recipient, item] = Answer(recipient, item, state, by, scope, note)

    def delegate(self, by: str, to: str, scope: Collection[str], *, digest: str) -> None:
        """Let `to` answer some items for `by`, in place of any earlier grant (ASN-9)."""
        self._require_current(digest)
        self._grants[by, to] = make_grant(self._names, by, to, scope)

    def revoke(self, by: str, to: str) -> None:
        """End a grant. Answers given under it stand (ASN-13)."""
        self._grant(by, to)
        del self._grants[by, to]

    def receipt(self, by: str) -> None:
        """Take a delivery or read receipt, which is not an answer (ASN-7)."""
        self._names.require_recipient(by)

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

    def decide(self) -> Decision:
        return decide(self._terms, self._answers, expired=self.is_expired())

    def record(self) -> Record:
        """ASN-20."""
        grants = tuple(self._grants[parties] for parties in sorted(self._grants))
        return Record(self._terms, self._digest, self.now(), tuple(self._answers.values()), grants)

    def save(self, store: Store, name: str) -> None:
        _FORMAT.write(store, name, self.record())

    def _bind(self, terms: Terms) -> None:
        self._digest = terms.digest()
        self._terms = terms
        self._names = Names(terms)
        self._answers = unanswered(terms)
        self._grants: Grants = {}

    def _restore(self, record: Record) -> None:
        if record.digest != self._digest:
            raise InvalidRecord("the digest is not that of the terms")
        if record.as_of < 0:
            raise InvalidRecord("as_of must be 0 or more")
        self._as_of = record.as_of
        self._answers = adopted_answers(record, self._answers)
        self._grants = adopted_grants(record, self._names)

    def _require_current(self, digest: str) -> None:
        """ASN-2, ASN-8."""
        if digest != self._digest:
            raise StaleDigest(f"the terms are now {self._digest}: read them again")
        self.require_open()

    def _grant(self, by: str, to: str) -> Grant:
        """ASN-11."""
        if (by, to) not in self._grants:
            raise NoDelegation(f"{to!r} holds no grant from {by!r}")
        return self._grants[by, to]

    def _granted_scope(self, delegate: str, item: str, claim: OnBehalfOf) -> tuple[str, ...]:
        """ASN-12."""
        granted = self._grant(claim.delegator, delegate).scope
        if not self._names.is_in_scope(item, granted) or item not in claim.scope:
            raise OutOfScope(f"{item!r} must be in both the scope granted and the scope named")
        return granted


def _answerable(state: State) -> State:
    """ASN-5."""
    if state not in (State.ACCEPTED, State.DECLINED, State.NEEDS_CLARIFICATION):
        raise InvalidAnswer("an answer is ACCEPTED, DECLINED or NEEDS_CLARIFICATION")
    return State(state)


def _require_replaceable(earlier: Answer, by: str) -> None:
    """ASN-6."""
    if earlier.state in (State.ACCEPTED, State.DECLINED):
        raise AlreadyAnswered(f"the answer of {earlier.recipient!r} to {earlier.item!r} is final")
    if earlier.by == earlier.recipient != by:
        raise AlreadyAnswered(f"only {earlier.recipient!r} can settle their own question")
