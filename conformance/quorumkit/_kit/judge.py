"""Compares an implementation's results with the expected ones, by the rules of the protocol."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any, NamedTuple, Self

import msgspec
from msgspec.structs import replace

from quorumkit._kit.checks import Assertion
from quorumkit._kit.errors import NoReference
from quorumkit._kit.matching import Difference, difference, select
from quorumkit._kit.profile import Level, Shape, Unspecified
from quorumkit._kit.suites import Suite
from quorumkit._kit.transports import Claim, Traits
from quorumkit._kit.transports.wire import NOT_IMPLEMENTED
from quorumkit._kit.values import ABSENT, Choices, JsonPath, Result, Results, Steps

_encode = msgspec.json.Encoder(order="deterministic").encode


class Judgement(NamedTuple):
    unsupported: bool = False
    """Whether some result was `not-implemented`, or lacked a key that is declared as omitted."""
    difference: Difference | None = None
    step: int = 0
    not_implemented: str = ""
    """The operation that got that answer."""
    omitted: frozenset[str] = frozenset()
    """The omitted keys that were needed."""


PASSED = Judgement()
UNSUPPORTED = Judgement(unsupported=True)


def unanswered(steps: Steps, results: Results) -> Judgement | None:
    """The judgement on these results, if one of them is `not-implemented`."""
    for step, result in zip(steps, results, strict=False):
        if result.get("error") == NOT_IMPLEMENTED:
            return Judgement(unsupported=True, not_implemented=step["op"])
    return None


def _lacking(omitted: Iterable[str]) -> Judgement:
    return Judgement(unsupported=True, omitted=frozenset(omitted))


class Judge(msgspec.Struct, frozen=True):
    suite: Suite
    claim: Claim
    any_code: bool = False
    """The transport itself has no way to name a refusal's code."""
    secrets: tuple[str, ...] = ()
    """Credentials, which stay in a result while it is judged and are hidden when it is shown."""

    @classmethod
    def over(cls, traits: Traits, suite: Suite, claim: Claim) -> Self:
        return cls(suite, claim, traits.runs_command, traits.secrets)

    def under(self, choices: Choices) -> Self:
        """The judge of an implementation that makes these choices instead."""
        return replace(self, claim=replace(self.claim, choices=choices))

    def expected_results(self, steps: Steps) -> Results:
        return self.suite.expected_results(steps, self.claim.features, self.claim.choices)

    @property
    def has_reference(self) -> bool:
        return self.suite.has_reference(self.claim.features, self.claim.choices)

    def known_results(self, steps: Steps) -> Results:
        """The expected results, or none if the scenario is unspecified or no reference answers."""
        if self.has_reference and self.level_of(steps):
            with suppress(NoReference):
                return self.expected_results(steps)
        return []

    def level_of(self, steps: Steps) -> Level | None:
        """The scenario's level, or `None` if it is unspecified or needs an unclaimed feature."""
        try:
            scope = self.suite.scope(steps, self.claim.choices)
        except Unspecified:
            return None
        return scope.level if scope.features <= self.claim.features else None

    def admits(self, steps: Steps, level: Level) -> bool:
        """Whether a check of this level may depend on the scenario."""
        return self.level_of(steps) in ("MUST", level)

    def scenario(self, steps: Steps, expected: Results, results: Results) -> Judgement:
        """Compares each step's result with the expected one, up to the first that differs."""
        omits = self.claim.omits
        if not omits and _are_same(expected, results):
            return PASSED
        outcome = PASSED
        for index, (step, wanted, result) in enumerate(zip(steps, expected, results, strict=False)):
            if not omits and _are_same(wanted, result):
                continue
            if result.get("error") == NOT_IMPLEMENTED:
                return Judgement(unsupported=True, not_implemented=step["op"])
            if "error" in wanted:
                wanted = {"error": wanted["error"]}
            judgement = self._step(wanted, (), result, self._shape(step["op"]))
            if judgement.difference:
                return judgement._replace(step=index)
            if judgement.unsupported:
                outcome = _lacking(outcome.omitted | judgement.omitted)
        return outcome

    def assertion(self, assertion: Assertion, results: Results) -> Judgement:
        if unsupported := unanswered(assertion.scenario.steps, results[: assertion.step + 1]):
            return unsupported
        shape = self._shape(assertion.scenario.steps[assertion.step]["op"])
        expected, at = assertion.expect, assertion.at
        if at == ("error",):
            expected, at = {"error": expected}, ()
        judgement = self._step(expected, at, results[assertion.step], shape)
        return judgement._replace(step=assertion.step) if judgement.difference else judgement

    def _shape(self, op: str) -> Shape:
        return self.suite.profile.operations[op].result

    def _step(self, expected: Any, at: JsonPath, result: Result, shape: Shape) -> Judgement:
        if expects_refusal(expected, at):
            return self._refusal(expected, result, shape)
        if "error" in result:
            return Judgement(difference=Difference(at, expected, result))
        outcome = PASSED
        if omitted := self.claim.omits and self.claim.omits & _fields_read(expected, at):
            outcome = _lacking(omitted)
            if at or "$not" in expected:
                return outcome
            expected = {key: part for key, part in expected.items() if key not in omitted}
        found = difference(expected, *select(result, at, shape))
        return Judgement(difference=found.under(*at)) if found else outcome

    def _refusal(self, expected: Any, result: Result, shape: Shape) -> Judgement:
        if result.get("error") is not None:
            if self.any_code or expected["error"] == {"$present": True}:
                return PASSED
            if "error-codes" in self.claim.omits:
                return _lacking(["error-codes"])
            if difference(expected, result, shape) is None:
                return PASSED
        return Judgement(difference=Difference((), expected, result))


def _are_same(one: object, other: object) -> bool:
    # Python takes `True` for 1, so equal values must also be written alike.
    return one is other or (one == other and _encode(one) == _encode(other))


def expects_refusal(expected: Any, at: JsonPath) -> bool:
    """Whether this expectation of a whole result asks for an `error`."""
    return not at and "error" in expected and expected["error"] not in (ABSENT, {"$absent": True})


def _fields_read(expected: Any, at: JsonPath) -> set[str]:
    """The top-level fields of a result that an expectation is about."""
    if at:
        return {str(at[0])}
    if not isinstance(expected, dict):
        return set()
    return _fields_read(expected["$not"], ()) if "$not" in expected else set(expected)
