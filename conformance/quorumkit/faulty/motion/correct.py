"""A second governor, written from the specification alone, in parts that a fault can replace."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from quorumkit.plugin import Choices, Refused, Result, SecondImplementation, Step


@dataclass(frozen=True)
class Body:
    """What a snapshot holds. A change makes a new one, so motions can share it."""

    weights: Mapping[str, int]
    total: int
    quorum: int


@dataclass(frozen=True)
class Tally:
    approve: int = 0
    reject: int = 0
    abstain: int = 0
    veto: int = 0

    @property
    def cast(self) -> int:
        return self.approve + self.reject + self.abstain + self.veto

    def plus(self, kind: str, weight: int) -> "Tally":
        return replace(self, **{kind: getattr(self, kind) + weight})


@dataclass
class Motion:
    id: str
    deadline: int
    body: Body
    votes: dict[str, str] = field(default_factory=dict)
    correction: Tally = Tally()
    """Added to the sums. Only the faults that keep running sums set it."""


class Governor(SecondImplementation):
    def __init__(self, choices: Choices) -> None:
        super().__init__(choices)
        self.now = 0
        self.body = Body({}, 0, 0)
        self.period = 0
        self.support = 50
        self.quorum_weight: int | None = None
        self.veto: int | None = None
        self.motions: dict[str, Motion] = {}

    def op_init(self, step: Step) -> Result:
        weights = self.enrol(step["members"])
        self.body = Body(weights, sum(weights.values()), step.get("quorum", 0))
        self.period = step["period"]
        self.support = step.get("support", self.support)
        self.veto = step.get("veto")
        if "quorum_weight" in step:
            self.quorum_weight = int(step["quorum_weight"])
        self.now += 1
        return {}

    def op_propose(self, step: Step) -> Result:
        motion = Motion(step["id"], self.deadline(), self.snapshot())
        is_taken = self.takes_motions()
        self.now += 1
        if not is_taken:
            raise Refused("refused")
        self.motions[self.motion_key(motion.id)] = motion
        return {}

    def op_vote(self, step: Step) -> Result:
        motion, voter = self.find(step["id"]), self.voter_key(step["voter"])
        if not self.takes_vote(motion, voter):
            self.on_refusal(motion, voter, step["vote"])
            raise Refused("refused")
        self.record(motion, voter, step["vote"])
        return {}

    def op_status(self, step: Step) -> Result:
        motion = self.find(step["id"])
        tally = self.tally(motion)
        sums = {kind: self.write(getattr(tally, kind)) for kind in self.kinds()}
        return {"outcome": self.outcome(motion, tally), **sums}

    def op_advance(self, step: Step) -> Result:
        self.now += step["seconds"]
        return {}

    def op_reweigh(self, step: Step) -> Result:
        self.change(self.reweighed(self.voter_key(step["voter"]), self.read(step["weight"])))
        return {}

    def op_set_quorum(self, step: Step) -> Result:
        self.change(replace(self.body, quorum=step["quorum"]))
        return {}

    # Names and numbers

    def voter_key(self, voter: str) -> str:
        return voter

    def motion_key(self, motion_id: str) -> str:
        return motion_id

    def find(self, motion_id: str) -> Motion:
        motion = self.motions.get(self.motion_key(motion_id))
        if motion is None:  # On specified input, only a fault loses a motion.
            raise Refused("refused")
        return motion

    def read(self, weight: str) -> int:
        return int(weight)

    def write(self, weight: int) -> str:
        return str(weight)

    def kinds(self) -> tuple[str, ...]:
        kinds = ("approve", "reject", "abstain")
        return kinds if self.veto is None else (*kinds, "veto")

    # The body and its changes

    def enrol(self, members: list[dict[str, str]]) -> dict[str, int]:
        return {self.voter_key(member["voter"]): self.read(member["weight"]) for member in members}

    def snapshot(self) -> Body:
        return self.body

    def reweighed(self, voter: str, weight: int) -> Body:
        total = self.body.total - self.body.weights.get(voter, 0) + weight
        return replace(self.body, weights={**self.body.weights, voter: weight}, total=total)

    def change(self, body: Body) -> None:
        self.body = body
        for motion in self.motions.values():
            if self.follows_changes(motion):
                self.update(motion)
        self.now += 1

    def follows_changes(self, motion: Motion) -> bool:
        return self.choices["snapshot"] == "close" and self.is_open(motion)

    def update(self, motion: Motion) -> None:
        motion.body = self.body

    def weight(self, motion: Motion, voter: str) -> int:
        return motion.body.weights.get(voter, 0)

    # Time

    def deadline(self) -> int:
        return self.now + self.period

    def is_open(self, motion: Motion) -> bool:
        if self.now == motion.deadline:
            return self.choices["last-second"] == "open"
        return self.now < motion.deadline

    # Motions and votes

    def takes_motions(self) -> bool:
        return self.choices["empty-body"] == "accept" or not self.is_empty()

    def is_empty(self) -> bool:
        return self.body.total == 0

    def takes_vote(self, motion: Motion, voter: str) -> bool:
        return (
            self.is_in_time(motion)
            and (self.choices["revote"] == "replace" or not self.has_voted(motion, voter))
            and (self.choices["weightless"] == "accept" or self.has_weight(motion, voter))
        )

    def is_in_time(self, motion: Motion) -> bool:
        return self.is_open(motion)

    def has_voted(self, motion: Motion, voter: str) -> bool:
        return voter in motion.votes

    def has_weight(self, motion: Motion, voter: str) -> bool:
        return self.weight(motion, voter) > 0

    def on_refusal(self, motion: Motion, voter: str, kind: str) -> None:
        """A refused vote leaves no trace."""

    def record(self, motion: Motion, voter: str, kind: str) -> None:
        motion.votes[voter] = kind

    def tally(self, motion: Motion) -> Tally:
        sums = dict(vars(motion.correction))
        for voter, kind in motion.votes.items():
            sums[kind] = self.add(sums[kind], self.weight(motion, voter))
        return Tally(**sums)

    def add(self, subtotal: int, weight: int) -> int:
        return subtotal + weight

    # The decision

    def outcome(self, motion: Motion, tally: Tally) -> str:
        if not self.is_open(motion):
            return "approved" if self.passes(tally, motion.body) else "rejected"
        return self.early_outcome(motion, tally) if self.decides_early() else "pending"

    def passes(self, tally: Tally, body: Body) -> bool:
        return (
            self.has_approval(tally, body)
            and self.has_quorum(tally, body)
            and self.has_support(tally, body)
            and not self.is_vetoed(tally, body)
        )

    def has_approval(self, tally: Tally, body: Body) -> bool:
        return tally.approve > 0

    def present(self, tally: Tally) -> int:
        return {
            "cast": tally.cast,
            "approve-abstain": tally.approve + tally.abstain,
            "approve": tally.approve,
        }[self.choices["quorum-counts"]]

    def has_quorum(self, tally: Tally, body: Body) -> bool:
        if self.quorum_weight is not None:
            return self.meets_weight(self.present(tally), self.quorum_weight)
        return self.meets_share(self.present(tally), body.quorum, body.total)

    def meets_weight(self, present: int, quorum_weight: int) -> bool:
        return present >= quorum_weight

    def meets_share(self, present: int, percent: int, total: int) -> bool:
        if self.choices["quorum-rounding"] == "down":
            return present >= percent * total // 100
        return 100 * present >= percent * total

    def base(self, tally: Tally, body: Body) -> int:
        return {
            "decisive": tally.cast - tally.abstain,
            "total": body.total,
            "total-less-abstain": body.total - tally.abstain,
        }[self.choices["support-of"]]

    def has_support(self, tally: Tally, body: Body) -> bool:
        margin = self.margin(tally.approve, self.base(tally, body))
        return margin >= 0 if self.choices["support-bound"] == "at-least" else margin > 0

    def margin(self, approve: int, base: int) -> float:
        """How far the approvals are above the bar, in any unit. Only a fault gives a fraction."""
        return 100 * approve - self.support * base

    def is_vetoed(self, tally: Tally, body: Body) -> bool:
        return self.veto is not None and self.exceeds_veto(tally.veto, self.veto, tally.cast)

    def exceeds_veto(self, vetoes: int, percent: int, cast: int) -> bool:
        return 100 * vetoes > percent * cast

    # The early decision

    def decides_early(self) -> bool:
        return self.choices["early"] == "certain" and self.votes_are_final()

    def votes_are_final(self) -> bool:
        return self.choices["revote"] == "refuse" and self.choices["snapshot"] == "propose"

    def early_outcome(self, motion: Motion, tally: Tally) -> str:
        rest = self.rest(motion, tally)
        if self.is_won(tally, motion.body, rest):
            return "approved"
        return "rejected" if self.is_lost(tally, motion.body, rest) else "pending"

    def rest(self, motion: Motion, tally: Tally) -> int:
        return motion.body.total - tally.cast

    def is_won(self, tally: Tally, body: Body, rest: int) -> bool:
        # The quorum fares worst if the rest stays away, and all else if it opposes as one.
        opposed = tally.plus(self.strongest_opposition(), rest)
        return self.passes(tally, body) and self.passes(opposed, body)

    def strongest_opposition(self) -> str:
        return "reject" if self.veto is None else "veto"

    def is_lost(self, tally: Tally, body: Body, rest: int) -> bool:
        # No vote does more than an approval for the quorum, for support or against a veto.
        return not self.passes(tally.plus("approve", rest), body)
