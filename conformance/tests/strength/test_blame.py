"""A sweep's failure names the requirement that is broken, with no help from a failing fixture."""

import functools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mutation.blame import namings
from mutation.scores import BlameScore
from quorumkit._kit.blame import Blame, FixtureIndex
from quorumkit._kit.failures import FailedCase
from quorumkit._kit.judge import Judge
from quorumkit._kit.oracles import compare
from quorumkit._kit.suites import Suites
from quorumkit._kit.survey import Fixtures, Survey
from quorumkit._kit.transports import Crash
from quorumkit._kit.transports.inprocess import full_claim
from tests_support import weighted
from tests_support.fuzzing import json_values, with_a_part_replaced
from tests_support.strength import corpus_of, report_on

SUITES = Suites()


def named_by(report, check):
    return {id for failure in report.checks[check].failures for id in failure.requirements}


@pytest.mark.parametrize(
    ("profile", "fault", "sweep", "requirement"),
    [
        ("threshold", "ranked-falls-back", "ranked or allocation", "THR-17"),
        ("quorum", "last-vote-wins", "two rival proposals", "QRM-16"),
        ("quorum", "decision-is-unsigned", "a short audit log", "QRM-24"),
        ("assent", "grants-unsorted", "with revocations", "ASN-20"),
        ("sensor", "wrong-side-kept", "around the trigger", "SEN-18"),
    ],
)
def test_a_sweep_alone_names_just_the_broken_requirement(profile, fault, sweep, requirement):
    own = SUITES[profile].profile
    (faulty,) = [each for each in own.faults() if each.name == fault]
    (check,) = [each.check for each in own.sweeps if sweep in each.check]
    assert named_by(report_on(profile, faulty, checks=(check,)), check) == {requirement}


# `tox -e mutation` measures this for every profile.
@pytest.mark.parametrize("profile", ["quorum"])
def test_three_in_four_failures_of_a_sample_of_faults_are_rightly_named(profile):
    faults = [fault for fault in SUITES[profile].profile.faults() if not fault.choices]
    score = BlameScore.of(namings(SUITES[profile], faults[:: len(faults) // 8], jobs=1))
    assert score.failures >= 8
    assert (
        min(score.rightly_named, score.rightly_named_if_no_fixture_fails) >= 0.75 * score.failures
    )
    assert score.requirements_named <= 1.5 * score.failures


@functools.cache
def fixture_index(profile):
    suite = SUITES[profile]
    judge = Judge(suite, full_claim(suite.profile, {}))
    fixtures = Fixtures(judge, corpus_of(profile).checks.values)
    return judge, Survey(fixtures), FixtureIndex(fixtures)


@pytest.mark.parametrize("profile", SUITES)
@settings(max_examples=150)
@given(data=st.data())
def test_any_wrong_result_is_blamed_on_a_requirement(profile, data):
    judge, survey, index = fixture_index(profile)
    assertion = index.rows[data.draw(st.integers(0, len(index.rows) - 1))].assertion
    steps = assertion.scenario.steps[: assertion.step + 1]
    *earlier, last = SUITES[profile].profile.reference(steps, judge.claim.choices)
    wrong = data.draw(with_a_part_replaced(last) | st.fixed_dictionaries({"error": json_values}))
    reply = [*earlier, wrong] if isinstance(wrong, dict) else Crash("fault", "")
    if isinstance(case := compare(steps, reply, judge), FailedCase):
        assert Blame(survey, index).requirements(case, judge.level_of(steps))


def half_is_enough(holders, result, memory):
    return {**result, "carried": 2 * result["in_favour"] >= result["total"] > 0}


@pytest.mark.parametrize(
    ("change", "requirement"),
    [(half_is_enough, "WGT-3"), (weighted.loses_total(weighted.large_third), "WGT-1")],
    ids=["a fixture fails too", "no fixture fails"],
)
def test_a_profile_needs_no_blame_of_its_own(monkeypatch, change, requirement):
    weighted.change_profile(monkeypatch, blame=None)
    report = weighted.report_on(change, checks=(weighted.SWEEP,))
    assert named_by(report, weighted.SWEEP) == {requirement}


def test_a_failing_fixture_overrules_what_the_profile_proposes(monkeypatch):
    weighted.change_profile(monkeypatch, blame=lambda mismatch: ["WGT-2"])
    report = weighted.report_on(half_is_enough, checks=(weighted.SWEEP,))
    assert named_by(report, weighted.SWEEP) == {"WGT-3"}


def test_a_fixture_that_fails_for_another_bug_does_not(monkeypatch):
    def two_bugs(holders, result, memory):
        lost = weighted.loses_total(weighted.large_third)(holders, result, memory)
        return {**lost, "carried": half_is_enough(holders, result, memory)["carried"]}

    report = weighted.report_on(two_bugs, checks=(weighted.SWEEP,))
    assert named_by(report, weighted.SWEEP) == {"WGT-1", "WGT-3"}
