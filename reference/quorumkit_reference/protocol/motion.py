"""The operations of the profile `motion`."""

from collections.abc import Mapping
from typing import cast, get_args

from msgspec.structs import fields

from quorumkit_reference.clock import ManualClock
from quorumkit_reference.motion import Body, Rules
from quorumkit_reference.protocol._steps import Result, Step, perform

__all__ = ["CHOICES", "FEATURES", "Sitting", "run"]

FEATURES: tuple[str, ...] = (
    *("quorum-share", "quorum-weight", "support-share", "veto"),
    *("wide", "reweigh", "rule-change"),
)
CHOICES: Mapping[str, tuple[str, ...]] = {
    field.name.replace("_", "-"): get_args(field.type) for field in fields(Rules)
}

_TERMS = ("period", "quorum", "quorum_weight", "support", "veto")


def run(steps: list[Step], choices: Mapping[str, str]) -> list[Result]:
    """The results of one scenario."""
    return Sitting(choices).run(steps)


class _Chosen:
    """Stands in for `Rules`, and looks each choice up only when the body asks for it.

    The kit tries the other values of just those choices that a scenario reads.
    """

    def __init__(self, choices: Mapping[str, str]) -> None:
        self._choices = choices

    def __getattr__(self, name: str) -> str:
        value = self._choices[name.replace("_", "-")]
        setattr(self, name, value)  # An attribute is much quicker to read the next time.
        return value


class Sitting:
    """One scenario's body and clock. It takes the steps all at once, or a few at a time."""

    body: Body
    """It is there once `init` has run."""

    def __init__(self, choices: Mapping[str, str]) -> None:
        self._rules = cast(Rules, _Chosen(choices))
        self._clock = ManualClock()

    @property
    def now(self) -> int:
        return self._clock.now_ms() // 1000

    def run(self, steps: list[Step]) -> list[Result]:
        # Kept on `self`, these would make a cycle that only the garbage collector could free.
        operations = {
            "init": self._init,
            "propose": self._propose,
            "vote": self._vote,
            "status": self._status,
            "advance": self._advance,
            "reweigh": self._reweigh,
            "set_quorum": self._set_quorum,
        }
        return perform(operations, steps)

    def _init(self, step: Step) -> Result:
        terms: dict[str, int] = {key: int(step[key]) for key in _TERMS if key in step}
        members = {member["voter"]: int(member["weight"]) for member in step["members"]}
        self.body = Body(members, **terms, rules=self._rules, clock=self._clock)
        return self._wait(1)

    def _propose(self, step: Step) -> Result:
        try:
            self.body.propose(step["id"])
        finally:
            self._wait(1)
        return {}

    def _vote(self, step: Step) -> Result:
        self.body.vote(step["id"], step["voter"], step["vote"])
        return {}

    def _status(self, step: Step) -> Result:
        tally = self.body.tally(step["id"])
        result = {
            "outcome": str(self.body.outcome(step["id"])),
            "approve": str(tally.approve),
            "reject": str(tally.reject),
            "abstain": str(tally.abstain),
        }
        return result if self.body.veto is None else {**result, "veto": str(tally.veto)}

    def _advance(self, step: Step) -> Result:
        return self._wait(step["seconds"])

    def _reweigh(self, step: Step) -> Result:
        self.body.reweigh(step["voter"], int(step["weight"]))
        return self._wait(1)

    def _set_quorum(self, step: Step) -> Result:
        self.body.set_quorum(step["quorum"])
        return self._wait(1)

    def _wait(self, seconds: int) -> Result:
        self._clock.advance(1000 * seconds)
        return {}
