"""Holds results to what is expected, as far as the implementation can be judged."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import msgspec

from quorumkit._json import ABSENT, JsonPath, Result, Results, Steps
from quorumkit.adapters import Claim, Traits
from quorumkit.adapters.wire import NOT_IMPLEMENTED
from quorumkit.corpus import Probe, Suite
from quorumkit.corpus.matching import Difference, difference, select
from quorumkit.plugin import Level, Shape, Unspecified

_encode = msgspec.json.Encoder(order="deterministic").encode


class Judgement(NamedTuple):
    unsupported: bool = False
    """Some of it was `not-implemented` or omitted."""
    difference: Difference | None = None
    step: int = 0


PASSED = Judgement()
UNSUPPORTED = Judgement(unsupported=True)


@dataclass(frozen=True, slots=True)
class Judge:
    suite: Suite
    claim: Claim
    any_code: bool = False
    """The transport itself has no way to name a refusal's code."""
    secrets: tuple[str, ...] = ()
    """Results are judged with these in them, and shown without."""

    @classmethod
    def over(cls, traits: Traits, suite: Suite, claim: Claim) -> Self:
        return cls(suite, claim, traits.runs_command, traits.secrets)

    def owed(self, steps: Steps) -> Results:
        return self.suite.owed(steps, self.claim.features, self.claim.choices)

    def level_of(self, steps: Steps) -> Level | None:
        """`None` when the scenario is unspecified, or needs what is not claimed."""
        try:
            scope = self.suite.scope(steps, self.claim.choices)
        except Unspecified:
            return None
        return scope.level if scope.features <= self.claim.features else None

    def admits(self, steps: Steps, level: Level) -> bool:
        """Whether a check of this level may depend on the scenario."""
        return self.level_of(steps) in ("MUST", level)

    def scenario(self, steps: Steps, owed: Results, results: Results) -> Judgement:
        """Every step against the reference, up to the first that differs."""
        omits = self.claim.omits
        # Python takes `True` for 1, so equal values must also be written alike.
        if not omits and owed == results and _encode(owed) == _encode(results):
            return PASSED
        outcome = PASSED
        for index, (step, expected, result) in enumerate(zip(steps, owed, results, strict=False)):
            if not omits and expected == result and _encode(expected) == _encode(result):
                continue
            if result.get("error") == NOT_IMPLEMENTED:
                return UNSUPPORTED
            if "error" in expected:
                expected = {"error": expected["error"]}
            judgement = self._step(expected, (), result, self._shape(step["op"]))
            if judgement.difference:
                return judgement._replace(step=index)
            if judgement.unsupported:
                outcome = UNSUPPORTED
        return outcome

    def probe(self, probe: Probe, results: Results) -> Judgement:
        for result in results[: probe.step + 1]:
            if result.get("error") == NOT_IMPLEMENTED:
                return UNSUPPORTED
        shape = self._shape(probe.scenario.steps[probe.step]["op"])
        expected, at = probe.expect, probe.at
        if at == ("error",):
            expected, at = {"error": expected}, ()
        judgement = self._step(expected, at, results[probe.step], shape)
        return judgement._replace(step=probe.step) if judgement.difference else judgement

    def _shape(self, op: str) -> Shape:
        return self.suite.profile.operations[op].result

    def _step(self, expected: Any, at: JsonPath, result: Result, shape: Shape) -> Judgement:
        if expects_refusal(expected, at):
            return self._refusal(expected, result, shape)
        if "error" in result:
            return Judgement(difference=Difference(at, expected, result))
        outcome = PASSED
        if omitted := self.claim.omits and self.claim.omits & _fields_read(expected, at):
            if at or "$not" in expected:
                return UNSUPPORTED
            outcome = UNSUPPORTED
            expected = {key: part for key, part in expected.items() if key not in omitted}
        found = difference(expected, *select(result, at, shape))
        return Judgement(difference=found.under(*at)) if found else outcome

    def _refusal(self, expected: Any, result: Result, shape: Shape) -> Judgement:
        if result.get("error") is not None:
            if self.any_code or expected["error"] == {"$present": True}:
                return PASSED
            if "error-codes" in self.claim.omits:
                return UNSUPPORTED
            if difference(expected, result, shape) is None:
                return PASSED
        return Judgement(difference=Difference((), expected, result))


def expects_refusal(expected: Any, at: JsonPath) -> bool:
    """Whether this expectation of a whole result asks for an `error`."""
    return not at and expected.get("error", ABSENT) not in (ABSENT, {"$absent": True})


def _fields_read(expected: Any, at: JsonPath) -> set[str]:
    """The top-level fields of a result that an expectation is about."""
    if at:
        return {str(at[0])}
    if not isinstance(expected, dict):
        return set()
    return _fields_read(expected["$not"], ()) if "$not" in expected else set(expected)
