"""How the kit's own judge is asked about one scenario of each kind of check.

Steps and results pass through JSON, as on the wire. An answer that is the reference's, byte for
byte, is known to pass and is not judged again.
"""

from dataclasses import dataclass

from msgspec.json import decode, encode

from quorumkit._kit.checks import Assertion, Check
from quorumkit._kit.failures import FailedCase
from quorumkit._kit.judge import Judge
from quorumkit._kit.oracles import InvariantOracle, compare
from quorumkit._kit.session import Session
from quorumkit._kit.transports import Hello, Identity
from quorumkit._kit.transports.inprocess import InProcess
from quorumkit.plugin import Engine, Results, Steps


class Crashed(Exception):
    """The engine gave no list of results."""


def fingerprint(results: Results) -> int:
    return hash(encode(results))


@dataclass(frozen=True, slots=True)
class _Exchange:
    judge: Judge
    request: bytes
    right_answer: int

    def failures(self, engine: Engine) -> list[Check]:
        """Raises `Crashed`."""
        steps = decode(self.request)
        try:
            answer = encode(engine(steps, self.judge.claim.choices))
        except Exception as error:
            raise Crashed from error
        if hash(answer) == self.right_answer:
            return []
        results = decode(answer)
        if not all(isinstance(result, dict) for result in results):
            raise Crashed
        return self.judged(results)

    def judged(self, results: Results) -> list[Check]:
        raise NotImplementedError


@dataclass(frozen=True, slots=True)
class FixtureTrial(_Exchange):
    assertions: list[tuple[Check, Assertion]]

    def judged(self, results: Results) -> list[Check]:
        return [
            check
            for check, assertion in self.assertions
            if self.judge.assertion(assertion, results).difference
        ]


@dataclass(frozen=True, slots=True)
class SweepTrial(_Exchange):
    check: Check

    def judged(self, results: Results) -> list[Check]:
        outcome = compare(decode(self.request), results, self.judge)
        return [self.check] if isinstance(outcome, FailedCase) else []


@dataclass(frozen=True, slots=True)
class InvariantTrial:
    oracle: InvariantOracle
    steps: Steps
    check: Check

    def failures(self, engine: Engine) -> list[Check]:
        """Raises `Crashed`, also for an answer too misshapen for the invariant to read."""
        transport = InProcess(
            Hello(1, Identity("suspect"), {}), {self.check.profile: lambda: engine}
        )
        with Session(transport) as session:
            outcome = self.oracle.attempt(self.steps, session)
        if not isinstance(outcome, FailedCase):
            return []
        if not outcome.violation:
            raise Crashed
        return [self.check]
