import contextlib
import gzip
import json
from functools import partial
from pathlib import Path

import pytest

from quorumkit._kit.choices import branches, defaults
from quorumkit._kit.editions import DRAWS, NEWEST
from quorumkit._kit.judge import PASSED, Judge
from quorumkit._kit.plan import Settings, is_claimed
from quorumkit._kit.run_generated import context_for
from quorumkit._kit.transports import Claim
from quorumkit.plugin import Context, Scope, Unspecified
from quorumkit.profiles.motion import PROFILE, sweeps
from quorumkit.profiles.motion.steps import (
    NARROW,
    WIDE,
    advance,
    init,
    propose,
    reweigh,
    set_quorum,
    status,
    vote,
)
from tests_support.strength import corpus_of, varied_choices

DEFAULTS = defaults(PROFILE.choices)
CERTAIN = {"early": "certain"}
START = init({"a": 3, "b": 2})
OPEN = [START, propose("m")]
CROWD = {f"v{number}": 1 for number in range(300)}
JUNK = [None, True, -1, 2.0, 2**64, "", "-1", "01", "1\n", "１", "\ud800", "m", [], [{}], {}]


def weighing(weight):
    return {**START, "members": [{"voter": "a", "weight": weight}]}


@pytest.mark.parametrize(
    ("steps", "choices", "reason"),
    [
        ([propose("m")], {}, "begin with `init`"),
        ([{**START, "members": START["members"] * 2}], {}, "each voter once"),
        ([weighing(5)], {}, "`weight` must be a whole number"),
        ([weighing("05")], {}, "`weight` must be a whole number"),
        ([init({"a": WIDE, "b": 1})], {}, "stay below"),
        ([init({"a": WIDE}), reweigh("b", 1)], {}, "stay below"),
        ([init({}, quorum_weight=WIDE + 1)], {}, "stay below"),
        ([init({}, 3599)], {}, "`period` must be"),
        ([init({}, 2_592_001)], {}, "`period` must be"),
        ([init({}, support=49)], {}, "`support` must be"),
        ([init({}, veto=100)], {}, "`veto` must be"),
        ([init({}, quorum=0, quorum_weight=0)], {}, "not both"),
        ([init({}, quorum_weight=1), set_quorum(5)], {}, "does not go with"),
        ([START, propose("m" * 129)], {}, "`id` must be"),
        ([*OPEN, propose("m")], {}, "only once"),
        ([init({}), propose("m"), propose("m")], {"empty-body": "refuse"}, "only once"),
        ([init({}), propose("m"), status("m")], {"empty-body": "refuse"}, "was refused"),
        ([START, vote("m", "a", "approve")], {}, "never proposed"),
        ([*OPEN, vote("m", "a", "veto")], {}, "needs a `veto`"),
        ([init(CROWD), propose("m"), vote("m", "a", "reject")], {}, "at most 300"),
        ([START, *map(propose, [*CROWD, "m"])], {}, "at most 300"),
        ([START, advance(10**9 - 1)], {}, "below 10"),
        ([*OPEN, *[vote("m", "a", "reject")] * 2], {"revote": "replace"}, "same kind"),
        ([*OPEN, vote("m", "a", "approve"), vote("m", "b", "reject")], CERTAIN, "certain"),
        ([*OPEN, vote("m", "a", "reject"), vote("m", "b", "reject")], CERTAIN, "certain"),
        ([init({}), propose("m"), vote("m", "a", "reject")], CERTAIN, "certain"),
        ([*OPEN, advance(3599), reweigh("a", 1)], {"snapshot": "close"}, "second of a deadline"),
        ([*OPEN, advance(3599), set_quorum(1)], {"snapshot": "close"}, "second of a deadline"),
    ],
)
def test_an_unspecified_step_is_named_with_the_reason(steps, choices, reason):
    with pytest.raises(Unspecified, match=reason) as raised:
        PROFILE.classify(steps, DEFAULTS | choices)
    assert raised.value.step == len(steps) - 1
    if choices and reason != "only once":
        assert PROFILE.classify(steps, DEFAULTS).level == "MUST"


@pytest.mark.parametrize(
    ("steps", "features"),
    [
        ([init({"a": NARROW}), advance(10**9 - 2)], []),
        ([init({"a": NARROW, "b": 1})], ["wide"]),
        ([init({"a": NARROW}), reweigh("a", 0), reweigh("b", NARROW)], ["reweigh"]),
        ([init({"a": NARROW}), reweigh("b", 1), reweigh("a", 0)], ["reweigh", "wide"]),
        ([init({}, quorum_weight=NARROW + 1)], ["quorum-weight", "wide"]),
        ([init({}, quorum=0, support=50, veto=1)], ["quorum-share", "support-share", "veto"]),
        ([START, set_quorum(0)], ["quorum-share", "rule-change"]),
    ],
)
def test_a_scenario_needs_exactly_the_features_that_it_uses(steps, features):
    assert PROFILE.classify(steps, DEFAULTS) == Scope("MUST", frozenset(features))


@pytest.mark.parametrize("steps", [[init({"toString": 1})], [START, propose("__proto__")]])
def test_a_built_in_name_lowers_the_level(steps):
    assert PROFILE.classify(steps, DEFAULTS).level == "SHOULD"


@pytest.mark.parametrize("junk", JUNK, ids=ascii)
def test_junk_in_any_field_is_either_unspecified_or_something_the_reference_answers(junk):
    steps = [init({"a": 1}, quorum=5, support=60, veto=9), propose("m"), vote("m", "a", "veto")]
    steps += [reweigh("b", 1), set_quorum(1), advance(1), status("m")]
    for index, step in enumerate(steps):
        for field in step.keys() - {"op"}:
            spoilt = [*steps[:index], {**step, field: junk}, *steps[index + 1 :]]
            with contextlib.suppress(Unspecified):
                PROFILE.classify(spoilt, DEFAULTS)
                assert len(PROFILE.reference(spoilt, DEFAULTS)) == len(steps)


def judge_of(features, choices):
    suite = corpus_of("motion").suites["motion"]
    return Judge(suite, Claim("motion", frozenset(features), DEFAULTS | choices))


@pytest.mark.parametrize(
    ("choices", "wait", "right"),
    [(CERTAIN, 3599, {"pending", "rejected"}), (CERTAIN, 3600, {"rejected"}), ({}, 0, {"pending"})],
)
def test_a_lost_motion_has_two_right_outcomes_only_while_it_is_open(choices, wait, right):
    judge = judge_of((), choices)
    steps = [*OPEN, vote("m", "a", "reject"), advance(wait), status("m")]
    *earlier, last = expected = judge.expected_results(steps)
    for outcome in ("pending", "approved", "rejected"):
        judgement = judge.scenario(steps, expected, [*earlier, {**last, "outcome": outcome}])
        assert (judgement == PASSED) == (outcome in right)


def test_the_reference_agrees_with_the_recorded_results_of_real_contracts():
    """They are those of OpenZeppelin's Governor and Aragon's TokenVoting, in nine set-ups."""
    recorded = gzip.decompress(
        (Path(__file__).parents[1] / "samples/contracts.jsonl.gz").read_bytes()
    )
    rows = list(map(json.loads, recorded.splitlines()))
    assert len(rows) == 603
    for row in rows:
        judge, steps = judge_of(row["features"], row["choices"]), row["steps"]
        assert judge.level_of(steps)
        assert judge.scenario(steps, judge.expected_results(steps), row["results"]) == PASSED


@pytest.mark.parametrize("name", ["orders", "look_alikes", "deadlines"])
def test_a_sweep_that_ignores_the_choices_is_specified_under_all_of_them(name):
    context = Context(
        features=frozenset(PROFILE.features), choices=DEFAULTS, deep=False, random=None
    )
    for steps in getattr(sweeps, name).scenarios(context):
        scopes = branches(PROFILE.choices, partial(PROFILE.classify, steps))
        assert {scope.level for _, scope in scopes} == {"MUST"}


@pytest.mark.parametrize("choices", [varied_choices("motion")[0], CERTAIN])
def test_a_standard_run_is_specified_and_sends_at_most_15_000_scenarios(choices):
    judge, sent = judge_of(PROFILE.features, choices), 0
    for check in corpus_of("motion").checks.values():
        if not is_claimed(judge.claim, check.features, check.choices):
            continue
        # No invariant runs more than two scenarios for each one that it draws.
        sent += 2 * DRAWS[NEWEST] if check.kind == "property" else len(check.assertions)
        if check.kind == "sweep":
            scenarios = list(check.generator.scenarios(context_for(check, judge, Settings())))
            assert all(map(judge.level_of, scenarios)), check.name
            sent += len(scenarios)
    assert sent <= 15_000
