"""The profile `motion`: weighted votes, decided by a quorum and a share of support."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from enum import StrEnum
from itertools import takewhile
from operator import itemgetter
from typing import Literal, get_args

from msgspec import Struct
from msgspec.structs import fields, replace

from quorumkit_reference.clock import Clock, SystemClock
from quorumkit_reference.errors import EngineError, Refusal

__all__ = [
    "AlreadyVoted",
    "Body",
    "EmptyBody",
    "InvalidInput",
    "MotionClosed",
    "NoWeight",
    "Outcome",
    "Rules",
    "Tally",
    "Vote",
    "support_base",
    "weight_present",
]

# --- Operations ---


class Vote(StrEnum):
    APPROVE = "approve"
    REJECT = "reject"
    ABSTAIN = "abstain"
    VETO = "veto"


class Outcome(StrEnum):
    PENDING = "pending"
    APPROVED = "approved"
    REJECTED = "rejected"


class Rules(Struct, frozen=True, kw_only=True):
    """The shape of a body's rule: one value for each choice of the specification."""

    revote: Literal["refuse", "replace"] = "refuse"
    weightless: Literal["accept", "refuse"] = "accept"
    empty_body: Literal["accept", "refuse"] = "accept"
    last_second: Literal["open", "closed"] = "open"
    quorum_counts: Literal["cast", "approve-abstain", "approve"] = "cast"
    quorum_rounding: Literal["exact", "down"] = "exact"
    support_of: Literal["decisive", "total", "total-less-abstain"] = "decisive"
    support_bound: Literal["more-than", "at-least"] = "more-than"
    early: Literal["never", "certain"] = "never"
    snapshot: Literal["propose", "close"] = "propose"

    def __post_init__(self) -> None:
        _check_rules(self)


class Tally(Struct, frozen=True, kw_only=True):
    """A motion's sums, with the weight of the body and the percentage that they are held to."""

    total: int
    quorum: int
    approve: int = 0
    reject: int = 0
    abstain: int = 0
    veto: int = 0

    @property
    def cast(self) -> int:
        return self.approve + self.reject + self.abstain + self.veto

    def plus(self, vote: str, weight: int) -> "Tally":
        """The tally with this weight added to the sum of one kind of vote."""
        return replace(self, **{vote: getattr(self, vote) + weight})


class _Motion(Struct):
    deadline: int
    revision: int
    """How many changes of weight reach it."""
    tally: Tally
    votes: dict[str, Vote] = {}


class Body:
    """Members with weights, who vote on motions that each stay open for `period` seconds.

    `quorum`, `support` and `veto` are whole percents. `quorum_weight` takes the place of `quorum`.
    """

    def __init__(
        self,
        members: Mapping[str, int],
        *,
        period: int,
        quorum: int = 0,
        quorum_weight: int | None = None,
        support: int = 50,
        veto: int | None = None,
        rules: Rules | None = None,
        clock: Clock | None = None,
    ) -> None:
        _check_terms(members, period, quorum, quorum_weight, support, veto)
        self.period = period
        self.quorum_weight = quorum_weight
        self.support = support
        self.veto = veto
        self.rules = rules or Rules()
        self._clock = clock or SystemClock()
        self._quorum = quorum
        self._total = sum(members.values())
        self._revision = 0
        # Each voter's weights, by the revision from which they hold. So no motion needs a copy.
        self._weights = {voter: [(0, weight)] for voter, weight in members.items()}
        self._motions: dict[str, _Motion] = {}

    # --- Votes ---

    def propose(self, id: str) -> None:
        """Opens a motion, with the weights and the quorum of this moment (MOT-6, MOT-19)."""
        _check_new(id, self._motions)
        if self._total == 0 and self.rules.empty_body == "refuse":
            raise EmptyBody("nobody has any weight")
        tally = Tally(total=self._total, quorum=self._quorum)
        self._motions[id] = _Motion(self._now() + self.period, self._revision, tally)

    def vote(self, id: str, voter: str, vote: Vote) -> None:
        """Adds the voter's weight to one of the motion's sums (MOT-1 to MOT-5, MOT-8)."""
        motion = self._motion(id)
        _check_vote(vote, self.veto)
        if not self._is_open(motion):
            raise MotionClosed(f"the motion {id!r} is closed")
        weight = self._weight(voter, motion.revision)
        if weight == 0 and self.rules.weightless == "refuse":
            raise NoWeight(f"{voter!r} has no weight on the motion {id!r}")
        if voter in motion.votes:
            if self.rules.revote == "refuse":
                raise AlreadyVoted(f"{voter!r} has already voted on the motion {id!r}")
            motion.tally = motion.tally.plus(motion.votes[voter], -weight)
        motion.votes[voter] = vote
        motion.tally = motion.tally.plus(vote, weight)

    def tally(self, id: str) -> Tally:
        return self._motion(id).tally

    def vote_of(self, id: str, voter: str) -> Vote | None:
        """The voter's standing vote on the motion, if there is one."""
        return self._motion(id).votes.get(voter)

    def _motion(self, id: str) -> _Motion:
        if id not in self._motions:
            raise InvalidInput(f"no motion {id!r} was proposed")
        return self._motions[id]

    def _weight(self, voter: str, revision: int) -> int:
        history = self._weights.get(voter, [])
        held = bisect_right(history, revision, key=itemgetter(0))
        return history[held - 1][1] if held else 0

    # --- Time ---

    def deadline(self, id: str) -> int:
        """The clock's second at which the motion closes (MOT-7)."""
        return self._motion(id).deadline

    def is_open(self, id: str) -> bool:
        return self._is_open(self._motion(id))

    def _is_open(self, motion: _Motion) -> bool:
        now = self._now()
        if now == motion.deadline:
            return self.rules.last_second == "open"
        return now < motion.deadline

    def _now(self) -> int:
        return self._clock.now_ms() // 1000

    # --- Quorum ---

    def _has_quorum(self, tally: Tally) -> bool:
        present = weight_present(tally, self.rules)
        if self.quorum_weight is not None:  # MOT-12
            return present >= self.quorum_weight
        hundredfold_bar = tally.quorum * tally.total  # MOT-11
        if 100 * present >= hundredfold_bar:
            return True
        return present == hundredfold_bar // 100 and self.rules.quorum_rounding == "down"

    # --- Outcome ---

    def outcome(self, id: str) -> Outcome:
        """An open motion that cannot be approved any more is `REJECTED`, as MOT-18 allows."""
        motion = self._motion(id)
        tally, rules = motion.tally, self.rules
        if not self._is_open(motion):
            return Outcome.APPROVED if self.would_pass(tally) else Outcome.REJECTED
        if rules.early == "never" or rules.revote == "replace" or rules.snapshot == "close":
            return Outcome.PENDING  # MOT-9, MOT-18
        # Staying away is the worst for the quorum. A veto is as bad for support as a rejection.
        rest = tally.total - tally.cast
        if self.would_pass(tally) and self.would_pass(tally.plus(Vote.VETO, rest)):
            return Outcome.APPROVED
        return (
            Outcome.PENDING if self.would_pass(tally.plus(Vote.APPROVE, rest)) else Outcome.REJECTED
        )

    def would_pass(self, tally: Tally) -> bool:
        """Whether a motion that closed with this tally would be approved (MOT-17)."""
        return self._has_support(tally) and self._has_quorum(tally) and not self._is_vetoed(tally)

    def _has_support(self, tally: Tally) -> bool:
        if tally.approve == 0:  # MOT-15
            return False
        margin = 100 * tally.approve - self.support * support_base(tally, self.rules)  # MOT-14
        return margin > 0 or (margin == 0 and self.rules.support_bound == "at-least")

    def _is_vetoed(self, tally: Tally) -> bool:
        return self.veto is not None and 100 * tally.veto > self.veto * tally.cast  # MOT-16

    # --- Changes ---

    def reweigh(self, voter: str, weight: int) -> None:
        """Sets anyone's weight. `Rules.snapshot` says which motions that reaches."""
        _check_weight(weight)
        change = weight - self._weight(voter, self._revision)
        self._revision += 1
        self._weights.setdefault(voter, []).append((self._revision, weight))
        self._total += change
        for motion in self._following():
            motion.revision = self._revision
            motion.tally = replace(motion.tally, total=self._total)
            if voter in motion.votes:
                motion.tally = motion.tally.plus(motion.votes[voter], change)

    def set_quorum(self, quorum: int) -> None:
        """Sets the percentage. `Rules.snapshot` says which motions that reaches."""
        _check_quorum(quorum, self.quorum_weight)
        self._quorum = quorum
        for motion in self._following():
            motion.tally = replace(motion.tally, quorum=quorum)

    def _following(self) -> Iterator[_Motion]:
        """The motions that a change reaches (MOT-19, MOT-20). The open ones are the latest."""
        for motion in takewhile(self._is_open, reversed(self._motions.values())):
            if self.rules.snapshot == "propose":
                return
            yield motion


def weight_present(tally: Tally, rules: Rules) -> int:
    """The weight that counts towards the quorum (MOT-10)."""
    counts = rules.quorum_counts
    if counts == "cast":
        return tally.cast
    return tally.approve if counts == "approve" else tally.approve + tally.abstain


def support_base(tally: Tally, rules: Rules) -> int:
    """The weight of which support is a share (MOT-13)."""
    base = rules.support_of
    if base == "total":
        return tally.total
    return (tally.cast if base == "decisive" else tally.total) - tally.abstain


class _Refused(Refusal):
    code = "refused"


class EmptyBody(_Refused):
    """A `propose` while the whole body has the weight 0."""


class MotionClosed(_Refused):
    """A vote after the deadline."""


class NoWeight(_Refused):
    """A vote from someone whose weight on the motion is 0."""


class AlreadyVoted(_Refused):
    """A second vote from one voter on one motion."""


# --- Unspecified ---


class InvalidInput(EngineError, ValueError):
    """An argument for which the specification has no rule. The call has changed nothing."""


def _check_rules(rules: Rules) -> None:
    for field in fields(rules):
        if (value := getattr(rules, field.name)) not in (values := get_args(field.type)):
            raise InvalidInput(f"{field.name} must be one of {', '.join(values)}, not {value!r}")


def _check_terms(
    members: Mapping[str, int],
    period: int,
    quorum: int,
    quorum_weight: int | None,
    support: int,
    veto: int | None,
) -> None:
    for weight in members.values():
        _check_weight(weight)
    _check_number("period", period, 1)
    _check_number("support", support, 50, 99)
    if veto is not None:
        _check_number("veto", veto, 1, 99)
    if quorum_weight is not None:
        _check_number("quorum_weight", quorum_weight, 0)
    if quorum != 0:
        _check_quorum(quorum, quorum_weight)


def _check_quorum(quorum: int, quorum_weight: int | None) -> None:
    _check_number("quorum", quorum, 0, 100)
    if quorum_weight is not None:
        raise InvalidInput("a body with a quorum_weight has no quorum in percent")


def _check_weight(weight: int) -> None:
    _check_number("a weight", weight, 0)


def _check_number(name: str, value: int, least: int, most: int | None = None) -> None:
    if type(value) is not int or value < least or (most is not None and value > most):
        bounds = f"from {least}" if most is None else f"from {least} to {most}"
        raise InvalidInput(f"{name} must be a whole number {bounds}, not {value!r}")


def _check_new(id: str, motions: Mapping[str, _Motion]) -> None:
    if id in motions:
        raise InvalidInput(f"the motion {id!r} was already proposed")


def _check_vote(vote: Vote, veto: int | None) -> None:
    kinds = _KINDS[:3] if veto is None else _KINDS
    if vote not in kinds:
        raise InvalidInput(f"the vote {vote!r} is not one of {', '.join(kinds)}")


_KINDS = tuple(Vote)
