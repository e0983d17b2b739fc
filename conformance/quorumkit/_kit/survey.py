"""How an implementation fares on all the fixtures of a profile, whichever of them a run selected.

Blame and causes rest on this, so that a shard or a selection comes to the same conclusions as the
whole run. Nothing is loaded or sent until a failure calls for it.
"""

import contextlib
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple

from quorumkit._kit.checks import Assertion, Check, Scenario
from quorumkit._kit.judge import Judge
from quorumkit._kit.plan import is_claimed
from quorumkit._kit.session import GaveUp, Session
from quorumkit._kit.traits import Trait, Vocabulary
from quorumkit._kit.transports import Crash, Reply, Transport
from quorumkit._kit.values import Results

LONGEST_FIXTURE = 200
"""In steps. Describing a longer one is slow, and it resembles no other."""


class Row(NamedTuple):
    check: Check
    assertion: Assertion


class Fixtures:
    """The claimed fixtures of a profile, with what is worked out about them more than once."""

    def __init__(self, judge: Judge, checks: Callable[[], Iterable[Check]]) -> None:
        self.judge = judge
        self._checks = checks
        self._expected: dict[Scenario, Results] = {}
        self._terms: dict[tuple[Scenario, int], set[Trait]] = {}

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.judge.suite.spec)

    @cached_property
    def rows(self) -> list[Row]:
        return [
            Row(check, assertion)
            for check in self._checks()
            if is_claimed(self.judge.claim, check.features, check.choices)
            for assertion in check.assertions
        ]

    def expected(self, scenario: Scenario) -> Results:
        """The reference's results, or none where they are not known."""
        if scenario not in self._expected:
            self._expected[scenario] = self.judge.known_results(scenario.steps)
        return self._expected[scenario]

    def terms(self, assertion: Assertion) -> set[Trait]:
        """The terms of the scenario, up to the step that is checked."""
        scenario, end = key = assertion.scenario, assertion.step + 1
        if key not in self._terms:
            steps, expected = scenario.steps[:end], self.expected(scenario)[:end]
            self._terms[key] = self.vocabulary.terms(steps, expected)
        return self._terms[key]


class Survey:
    def __init__(
        self,
        fixtures: Fixtures,
        transport: Transport | None = None,
        may_send: Callable[[Check], bool] = lambda check: True,
    ) -> None:
        """It asks the transport for what `may_send` allows and the run left out of `replies`."""
        self.fixtures = fixtures
        self.replies: dict[Scenario, Reply] = {}
        self._transport = transport
        self._may_send = may_send

    @property
    def passed(self) -> list[Row]:
        """The rows with a right answer. One that was never sent is taken to have one."""
        return self._outcomes[0]

    @property
    def failed(self) -> list[Row]:
        """The rows with a wrong answer or a crash."""
        return self._outcomes[1]

    @cached_property
    def _outcomes(self) -> tuple[list[Row], list[Row]]:
        self._ask_for_the_rest()
        judge, passed, failed = self.fixtures.judge, [], []
        for row in self.fixtures.rows:
            reply = self.replies.get(row.assertion.scenario)
            if reply is None:
                passed.append(row)
                continue
            judgement = None if isinstance(reply, Crash) else judge.assertion(row.assertion, reply)
            if judgement is None or judgement.difference:
                failed.append(row)
            elif not judgement.unsupported:
                passed.append(row)
        return passed, failed

    def _ask_for_the_rest(self) -> None:
        """Sends what the run did not, as far as it gets without restarting the adapter."""
        rows = (row for row in self.fixtures.rows if self._may_send(row.check))
        scenarios = dict.fromkeys(row.assertion.scenario for row in rows)
        unsent = [scenario for scenario in scenarios if scenario not in self.replies]
        # An adapter that has hung is not made to hang again.
        has_hung = any(
            type(each) is Crash and each.kind == "hang" for each in self.replies.values()
        )
        if self._transport and unsent and not has_hung:
            with Session(self._transport) as session, contextlib.suppress(GaveUp):
                answers = session.run(self.fixtures.judge.claim, [each.steps for each in unsent])
                self.replies.update(zip(unsent, answers, strict=False))
