"""A second arbiter, in small methods that a fault can replace one at a time."""

from collections.abc import Callable, Sequence
from typing import Any

from quorumkit.plugin import Refused, Result, SecondImplementation, Step
from quorumkit.profiles.gate.scope import ascii_lower
from quorumkit.profiles.gate.steps import (
    ABSTAIN,
    APPROVE,
    COLOURS,
    DEFAULT_KNOBS,
    DEFAULT_ROLES,
    GROUPS,
    KNOB_OF,
    KNOBS,
    LEVELS,
    REJECT,
    REVIEW,
    VOTE_VALUES,
    Roster,
    Vote,
)

GATE_NAMES = ("builder-gate", "customer-gate", "confidence-gate", "cost-gate", "complexity-gate")


class Arbiter(SecondImplementation):
    def op_verdict(self, step: Step) -> Result:
        self.roster: Roster = step["roster"]
        self.votes: list[Any] = step["votes"]
        self.gate: dict[str, Any] = step.get("gate", {})
        for code, is_fine in self.validations():
            if not is_fine():
                raise Refused(code)
        self.knobs = self.settings()
        return {
            **self.decide(),
            "excluded_votes": self.excluded(),
            "denominators": {group: self.denominator(group) for group in GROUPS},
        }

    def validations(self) -> list[tuple[str, Callable[[], bool]]]:
        return [
            ("invalid-roster", lambda: self.groups_ok() and self.size_ok() and self.names_ok()),
            ("invalid-gate", lambda: all(self.knob_ok(*pair) for pair in self.gate.items())),
            ("malformed-vote", lambda: all(map(self.vote_ok, self.votes))),
            ("unknown-role", lambda: all(self.is_known(vote.get("role")) for vote in self.votes)),
            ("duplicate-vote", self.votes_once),
            ("missing-vote", lambda: self.choices["missing-votes"] == "ignore" or self.is_full()),
        ]

    def groups_ok(self) -> bool:
        return {entry["group"] for entry in self.roster} == set(GROUPS)

    def size_ok(self) -> bool:
        return len(self.roster) <= 12

    def names_ok(self) -> bool:
        return not any(map(self.is_look_alike, self.names())) and self.names_differ()

    def is_look_alike(self, name: str) -> bool:
        return name not in DEFAULT_ROLES and ascii_lower(name) in DEFAULT_ROLES

    def names_differ(self) -> bool:
        return len(set(map(ascii_lower, self.names()))) == len(self.roster)

    def knob_ok(self, knob: str, value: Any) -> bool:
        return any(type(value) is type(each) and value == each for each in KNOBS.get(knob, ()))

    def vote_ok(self, vote: Any) -> bool:
        return (
            isinstance(vote, dict)
            and all(self.field_ok(field, vote.get(field)) for field in VOTE_VALUES)
            and self.argument_ok(vote.get("argument"))
        )

    def field_ok(self, field: str, value: Any) -> bool:
        return value in VOTE_VALUES[field]

    def argument_ok(self, argument: Any) -> bool:
        return isinstance(argument, str) and 1 <= self.length(argument) <= 280

    def length(self, argument: str) -> int:
        return len(argument)

    def is_known(self, role: str | None) -> bool:
        return role in self.names()

    def votes_once(self) -> bool:
        return len({vote.get("role") for vote in self.votes}) == len(self.votes)

    def is_full(self) -> bool:
        return {vote.get("role") for vote in self.votes} >= set(self.names())

    def names(self) -> list[str]:
        return [entry["name"] for entry in self.roster]

    def settings(self) -> dict[str, Any]:
        return {**DEFAULT_KNOBS, **self.gate}

    def group_of(self, vote: Vote) -> str | None:
        role = vote.get("role")
        for entry in self.roster:
            if entry["name"] == role:
                return entry["group"]
        return None

    def is_excluded(self, vote: Vote) -> bool:
        return (vote["verdict"], vote["confidence"]) == (ABSTAIN, "high")

    def excluded(self) -> list[str]:
        return [vote.get("role") for vote in self.votes if self.is_excluded(vote)]

    def denominator(self, group: str) -> int:
        out = self.excluded()
        return sum(entry["group"] == group and entry["name"] not in out for entry in self.roster)

    def decide(self) -> Result:
        if vetoes := self.vetoes():
            return {"verdict": REVIEW, "rule_trace": vetoes[:1], "gates": None}
        gates = {name: self.passes(name) for name in KNOB_OF}
        verdict = self.verdict(gates)
        return {"verdict": verdict, "rule_trace": self.trace(gates, verdict), "gates": gates}

    def vetoes(self) -> list[str]:
        rules = {"low-abstain-veto": self.is_unsure, "adversary-veto": self.is_veto}
        return [name for name, applies in rules.items() if any(map(applies, self.votes))]

    def is_unsure(self, vote: Vote) -> bool:
        return vote["verdict"] == ABSTAIN and vote["confidence"] in ("low", "medium")

    def is_veto(self, vote: Vote) -> bool:
        return self.may_veto(vote) and self.is_sure_enough(vote["confidence"])

    def may_veto(self, vote: Vote) -> bool:
        return (self.group_of(vote), vote["verdict"]) == ("adversaries", REJECT)

    def is_sure_enough(self, confidence: str) -> bool:
        return rank(confidence) >= rank(self.knobs["adversary_veto_confidence"])

    def counted(self, group: str | None = None) -> list[Vote]:
        votes = [vote for vote in self.votes if vote["verdict"] != ABSTAIN]
        return [vote for vote in votes if group is None or group == self.group_of(vote)]

    def passes(self, gate: str) -> bool:
        return self.group_passes(gate) if gate in GROUPS else self.median_passes(gate)

    def group_passes(self, group: str) -> bool:
        if not (stances := self.stances(group)):
            return self.choices["empty-group"] == "passes"
        size = len(stances)
        return stances.count(APPROVE) >= (size if self.is_strict(group) else self.two_thirds(size))

    def stances(self, group: str) -> list[str]:
        return [vote["verdict"] for vote in self.counted(group)]

    def is_strict(self, group: str) -> bool:
        return bool(self.knobs[KNOB_OF[group]])

    def two_thirds(self, size: int) -> int:
        return (2 * size + 2) // 3

    def median_passes(self, scale: str) -> bool:
        if not (ranks := [rank(vote[scale]) for vote in self.sample(scale)]):
            return scale != "confidence"
        return self.is_within(scale, self.median(scale, ranks), rank(self.knobs[KNOB_OF[scale]]))

    def sample(self, scale: str) -> list[Vote]:
        return self.counted()

    def median(self, scale: str, ranks: Sequence[int]) -> float:
        return sorted(ranks)[self.middle(scale, len(ranks))]

    def middle(self, scale: str, size: int) -> int:
        choice = self.choices["even-median"]
        is_lower = choice == "lower" or (choice == "cautious" and scale == "confidence")
        return (size - 1) // 2 if is_lower else size // 2

    def is_within(self, scale: str, median: float, bound: int) -> bool:
        return median >= bound if scale == "confidence" else median <= bound

    def verdict(self, gates: dict[str, bool]) -> str:
        if all(gates.values()):
            return APPROVE
        return REJECT if self.is_rejected() else REVIEW

    def is_rejected(self) -> bool:
        return self.rejects("builders") and self.rejects("customers")

    def rejects(self, group: str) -> bool:
        votes = self.counted(group)
        return self.is_majority(sum(vote["verdict"] == REJECT for vote in votes), len(votes))

    def is_majority(self, count: int, size: int) -> bool:
        return 2 * count > size

    def trace(self, gates: dict[str, bool], verdict: str) -> list[str]:
        return [*GATE_NAMES, verdict]


def rank(value: object) -> int:
    """A value on no scale, which a fault of validation may let through, is the lowest."""
    return next((scale.index(value) for scale in (LEVELS, COLOURS) if value in scale), 0)
