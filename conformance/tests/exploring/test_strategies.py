"""The public strategies, and each reference against its second implementation."""

import pytest
from hypothesis import HealthCheck, Phase, find, given, seed, settings

from _quorumkit_common.errors import KitError
from quorumkit._kit.suites import Suites
from quorumkit._kit.transports.inprocess import claimable_features, full_claim
from quorumkit._kit.values import parts_of
from quorumkit.strategies import assert_right, look_alikes, scenarios
from tests_support.strength import second_implementation, varied_choices

SUITES = Suites()
QUICK = settings(max_examples=9, suppress_health_check=list(HealthCheck))
TALLY = {"op": "tally", "votes": [{"voter": "a", "vote": "approve"}]}
COUNTS = {"approve": 1, "reject": 0, "abstain": 0}


@pytest.mark.parametrize("varied", [0, -1])
@pytest.mark.parametrize("name", SUITES)
def test_the_reference_and_the_second_implementation_agree(name, varied):
    choices = varied_choices(name)[varied]
    claim = {"features": claimable_features(SUITES[name].profile), "choices": choices}
    engine = second_implementation(name, choices).start()

    @seed(varied)
    @QUICK
    @given(scenarios(name, level="SHOULD", **claim))
    def agree(steps):
        assert_right(name, steps, engine(steps, choices), **claim)

    agree()


@pytest.mark.parametrize("name", SUITES)
def test_by_default_a_scenario_is_a_must_and_needs_no_feature(name):
    @QUICK
    @given(scenarios(name))
    def is_plain(steps):
        scope = SUITES[name].scope(steps, full_claim(SUITES[name].profile, {}).choices)
        assert (scope.level, scope.features) == ("MUST", frozenset())

    is_plain()


@pytest.mark.parametrize(
    "is_wanted",
    [
        lambda part: type(part) is int and part > 2**32,
        lambda part: type(part) is list and len(part) > 50,
        lambda part: type(part) is str and not part.isascii(),
    ],
    ids=["a large number", "a long list", "unusual text"],
)
def test_scenarios_hold_unusual_values(is_wanted):
    def has_one(steps):
        return any(is_wanted(part) for _, part in parts_of(steps))

    unshrunk = settings(max_examples=1000, phases=[Phase.generate])
    assert has_one(find(scenarios("threshold"), has_one, settings=unshrunk))


@QUICK
@given(scenarios("threshold"))
def test_an_engine_may_change_the_steps_that_it_is_given(steps):
    assert_right("threshold", steps, SUITES["threshold"].profile.reference(steps, {}))
    for step in steps:
        step["votes"].append(None)


@given(look_alikes())
def test_look_alikes_are_different_identifiers(names):
    assert len(set(names)) == len(names) > 1
    assert all(name.encode() for name in names)


def test_results_are_compared_as_an_adapters_are():
    assert_right("threshold", [TALLY], [{**COUNTS, "approve": 1.0, "trace": 7}])
    for results, said in [
        ([{**COUNTS, "approve": 2}], r"step 1 \(tally\): approve: expected 1, got 2"),
        ([], "as many results"),
        ([{"error": "not-implemented"}], "`tally` is not implemented"),
    ]:
        with pytest.raises(AssertionError, match=said):
            assert_right("threshold", [TALLY], results)
    with pytest.raises(KitError, match="unspecified"):
        assert_right("threshold", [{**TALLY, "votes": TALLY["votes"] * 2}], [COUNTS])


@pytest.mark.parametrize(
    ("profile", "claim", "said"),
    [
        ("treshold", {}, "threshold"),
        ("quorum", {"features": ["audti"]}, "audit"),
        ("quorum", {"choices": {"revote": "viod"}}, "void"),
        ("quorum", {"level": "should"}, "SHOULD"),
    ],
)
def test_a_misspelt_name_is_refused(profile, claim, said):
    with pytest.raises(KitError, match=said):
        scenarios(profile, **claim)
