import json
from pathlib import Path

import pytest

from quorumkit._kit.choices import defaults
from quorumkit._kit.suites import Suites
from quorumkit._kit.transports.inprocess import claimable_features
from tests_support.limited import crashes, has_no_way, probed, refuses
from tests_support.samples import adapter
from tests_support.strength import varied_choices

SUITES = Suites()
MOTION = SUITES["motion"].profile
GOVERNOR = ["quorum-share", "wide", "reweigh", "rule-change"]
GOVERNORS_CHOICES = {"quorum-counts": "approve-abstain", "quorum-rounding": "down"}


def states(found):
    return {name: each.state for name, each in found.choices.items() if each.state != "settled"}


@pytest.mark.parametrize("profile", SUITES)
def test_it_finds_every_feature_and_each_choice_that_can_be_observed(profile):
    own = SUITES[profile].profile
    for choices in varied_choices(profile)[1:4] or [{}]:
        found = probed(profile, choices)
        assert found.declaration["features"] == claimable_features(own)
        hidden = choices.get("revote") == "replace" or choices.get("snapshot") == "close"
        assert states(found) == ({"early": "unobservable"} if hidden else {})
        assert found.declaration["choices"] == choices | ({"early": "never"} if hidden else {})


@pytest.mark.parametrize("lacking", [crashes, has_no_way, refuses])
@pytest.mark.parametrize(
    ("profile", "features"),
    [("threshold", []), ("quorum", ["audit"]), ("assent", ["amend"]), ("motion", GOVERNOR)],
)
def test_it_leaves_out_a_feature_that_is_lacking(profile, features, lacking):
    found = probed(profile, {}, features=features, lacking=lacking)
    choices = defaults(SUITES[profile].profile.choices)
    assert found.declaration == {"features": features, "choices": choices}


def test_an_option_that_is_read_past_is_no_feature():
    def reads_past(steps, run):
        start = {key: steps[0][key] for key in ("op", "members", "period")}
        is_known = ("propose", "vote", "status", "advance").__contains__
        wait = {"op": "advance", "seconds": 1}
        return run([start, *(step if is_known(step["op"]) else wait for step in steps[1:])])

    found = probed("motion", {}, features=["wide"], lacking=reads_past)
    assert found.declaration["features"] == ["wide"]
    assert states(found) == dict.fromkeys(
        ("quorum-counts", "quorum-rounding", "snapshot"), "unobservable"
    )


@pytest.mark.parametrize("name", ["support-bar-rounded-down", "short-of-quorum-stays-pending"])
def test_an_engine_with_a_bug_still_gets_its_features_and_choices(name):
    (fault,) = [each for each in MOTION.faults() if each.name == name]
    choices = defaults(MOTION.choices) | GOVERNORS_CHOICES | fault.choices
    found = probed("motion", choices, start=fault.start)
    assert found.declaration == {"features": list(MOTION.features), "choices": choices}


BOTH_VOTES_COUNT = """
def change(step, result):
    return {} if "already" in result.get("message", "") else result
"""


def test_it_says_when_no_value_fits_and_shows_where(kit):
    outcome = kit("probe", *adapter(BOTH_VOTES_COUNT, profile="motion"))
    assert outcome.status == 0
    assert "No value of motion:revote fits; refuse is the nearest." in outcome.out
    assert 'refuse gives the refusal "refused"; replace gives no refusal.' in outcome.out


def test_the_printed_declaration_makes_the_run_pass(kit):
    really = {"early": "certain", "support-of": "total", "last-second": "closed"}
    options = adapter(profile="motion", really=really, features=["rule-change"], choices={"a": 1})
    text = kit("probe", *options)
    assert '  choice support-of: total\n    1. init {"members"' in text.out
    declaration = json.loads(text.out.partition("`hello`:\n")[2])["profiles"]["motion"]
    assert declaration["choices"] == defaults(MOTION.choices) | really
    run = kit(
        "run", *adapter(profile="motion", really=really, **declaration), "--depth", "fixtures"
    )
    assert run.status == 0


DIES_OF_A_VETO = """
import os

def change(step, result):
    return os._exit(1) if "veto" in step else result
"""


def test_it_goes_on_after_the_process_dies(kit):
    outcome = kit("probe", *adapter(DIES_OF_A_VETO, profile="motion", features=["veto"]), "--json")
    features = json.loads(outcome.out)["profiles"]["motion"]["features"]
    assert features == [name for name in MOTION.features if name != "veto"]
    assert "`hello` declares motion:veto, which was not found" in outcome.err


def test_a_choice_that_crashes_the_adapter_is_not_called_alike(kit):
    dies = "def change(step, result): return 1 / 0 if 'any weight' in str(result) else result"
    outcome = kit("probe", *adapter(dies, profile="motion", really={"empty-body": "refuse"}))
    assert "It cannot be observed: the adapter crashed" in outcome.out


def test_it_finds_the_profile_of_an_adapter_that_declares_none(kit):
    options = adapter(profile="gate", really={"even-median": "upper"})
    source = Path("sample.py").read_text()
    Path("sample.py").write_text(source.replace('"profiles": {"gate": {}}', '"profiles": {}'))
    found = json.loads(kit("probe", *options, "--json").out)["profiles"]
    assert {name: each["choices"]["even-median"] for name, each in found.items()} == {
        "gate": "upper"
    }


def test_it_exits_1_when_the_adapter_answers_nothing(kit):
    outcome = kit("probe", *adapter(), "--profile", "motion", "--json")
    assert (outcome.status, json.loads(outcome.out)) == (1, {"profiles": {}})
    assert "Nothing is known about motion" in outcome.err


@pytest.mark.parametrize(
    ("words", "said"), [((), "no adapter is named"), (("--profile", "moton"), "did you mean")]
)
def test_wrong_usage_is_refused(kit, words, said):
    outcome = kit("probe", *(adapter() if words else ()), *words)
    assert outcome.status == 2
    assert said in outcome.err
