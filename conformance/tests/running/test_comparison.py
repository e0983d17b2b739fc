"""A reply that has the reference's bytes is not parsed. It must still be judged like any other."""

from dataclasses import replace

from quorumkit._kit.judge import PASSED, Judge
from quorumkit._kit.oracles import Comparison
from quorumkit._kit.suites import Suite, Suites
from quorumkit._kit.transports import Claim
from quorumkit.plugin import ABSENT

THRESHOLD = Suites()["threshold"]
STEPS = [{"op": "tally", "votes": []}]


def comparison(omits=(), **fields):
    suite = Suite(replace(THRESHOLD.profile, **fields), THRESHOLD.spec)
    return Comparison(Judge(suite, Claim("threshold", frozenset(), {}, frozenset(omits))), [STEPS])


def outcome_of_the_forecast(comparison):
    return comparison.outcome(0, comparison.forecast()[0])


def test_the_reference_runs_once_for_the_forecast_and_the_verdict():
    calls = []
    counted = comparison(reference=lambda steps, _: calls.append(steps) or [{"approve": 0}])
    assert outcome_of_the_forecast(counted) is PASSED
    assert counted.outcome(0, [{"approve": False}]).difference.path == ("approve",)
    assert calls == [STEPS]


def test_only_the_forecast_itself_passes_without_a_look():
    plain = comparison()
    assert plain.are_as_forecast(0, plain.forecast())
    assert not plain.are_as_forecast(0, [[{"approve": False, "reject": 0, "abstain": 0}]])
    lenient = comparison(omits=["abstain"])
    assert not lenient.are_as_forecast(0, lenient.forecast())


def test_an_omitted_field_is_still_not_judged():
    assert outcome_of_the_forecast(comparison(omits=["abstain"])).omitted == {"abstain"}


def test_a_key_that_must_be_absent_under_the_claim_still_fails():
    without_abstain = comparison(expectation=lambda *_: [{"abstain": ABSENT}])
    assert outcome_of_the_forecast(without_abstain).difference.path == ("abstain",)
