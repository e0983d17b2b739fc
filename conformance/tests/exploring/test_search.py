"""The search in this process, with a budget that is counted in scenarios."""

from collections import defaultdict
from dataclasses import replace

import pytest

from quorumkit._kit.blame import Blame
from quorumkit._kit.corpus import load_corpus
from quorumkit._kit.errors import BadUsage
from quorumkit._kit.exploring.exploration import Exploration, explore_fault, found_a_failure
from quorumkit._kit.inquiry import Inquiry
from quorumkit._kit.plan import Settings
from quorumkit._kit.report import terminal
from quorumkit._kit.report.model import Cause
from quorumkit._kit.suites import Suites
from quorumkit._kit.transports import Declared, Hello, Identity
from quorumkit._kit.transports.inprocess import InProcess, claimable_features
from quorumkit.plugin import Fault, Violation
from tests_support import weighted
from tests_support.freedoms import free_spirit
from tests_support.strength import corpus_of, failing, varied_choices

SUITES = Suites()
COMPARISON = "explored scenarios of weighted get the reference's results"


def explored(corpus, transport, scenarios, seed=0, **options):
    with Exploration(corpus, transport, Settings(seed=seed), **options) as exploration:
        return exploration.for_scenarios(scenarios)


def meeting_engine(change):
    def start():
        memory = []
        return lambda steps, choices: [
            change(step["holders"], result, memory)
            for step, result in zip(steps, weighted.PROFILE.reference(steps, choices), strict=True)
        ]

    return InProcess.faulty(weighted.PROFILE, Fault(name="x", mistake="", breaks=(), start=start))


def on_meetings(change, scenarios=30, **options):
    corpus = load_corpus(suites=weighted.SUITES)
    return explored(corpus, meeting_engine(change), scenarios, **options)


def two_bugs(holders, result, memory):
    if len(holders) > 12:
        return {**result, "total": -1}
    return {**result, "in_favour": -1} if len(holders) == 2 else result


def shown(report):
    return "\n".join(terminal.render(report))


@pytest.mark.parametrize("name", SUITES)
def test_every_freedom_passes_and_is_sent_only_what_it_claims(name):
    profile = SUITES[name].profile
    claimed = claimable_features(profile)[::2]
    features = frozenset(claimed).union(*(profile.features[each] for each in claimed))
    report = explored(corpus_of(name), free_spirit(name, features, varied_choices(name)[-1]), 50)
    assert (report.verdict, failing(report.checks)) == ("partial", []), shown(report)
    assert len(report.notes) == 1, "an invariant disagrees with the reference"
    assert not found_a_failure(report)


def test_an_unmet_should_is_only_a_warning():
    transport = free_spirit("threshold", frozenset(), {}, keeps_shoulds=False)
    report = explored(corpus_of("threshold"), transport, 50)
    assert {report.checks[name].status for name in failing(report.checks)} == {"warn"}
    assert failing(report.requirements) == ["THR-19"]
    assert not found_a_failure(report)


def test_a_written_fault_is_found_and_named():
    fault = next(
        f for f in SUITES["quorum"].profile.faults() if f.name == "rejections-are-not-recorded"
    )
    report = explore_fault(
        corpus_of("quorum"), "quorum", fault, scenarios=1000, seed=1, fail_fast=True
    )
    (cause,) = report.causes
    assert set(cause.requirements) & set(fault.breaks)


def test_what_a_cause_breaks_fails_although_only_fixtures_show_that(monkeypatch):
    def causes(inquiry, entries, transport):
        return [Cause(key="k", requirements=["WGT-1"], checks=[], failures=[(COMPARISON, 0)])]

    monkeypatch.setattr(Inquiry, "causes", causes)
    monkeypatch.setattr(Blame, "of", lambda blame, finding: ["WGT-3"])
    report = on_meetings(weighted.loses_total(lambda holders: True), 1)
    assert failing(report.requirements) == ["WGT-1", "WGT-3"]
    assert report.requirements["WGT-3"].consequence_of == ["WGT-1"]


def test_a_third_partys_profile_is_held_to_the_reference_and_its_invariants():
    report = on_meetings(weighted.correct)
    assert report.checks[COMPARISON].cases.passed == 30
    assert {name: check.status for name, check in report.checks.items()} == {
        COMPARISON: "pass",
        weighted.INVARIANT: "pass",
    }
    assert report.verdict == "partial"
    assert report.totals.steps > report.totals.scenarios > 30


def test_it_goes_on_to_a_second_bug_and_the_database_gives_both_back(tmp_path):
    def replayed(change):
        corpus = load_corpus(suites=weighted.SUITES)
        with Exploration(corpus, meeting_engine(change), Settings(seed=9), tmp_path) as again:
            return failing(again.for_seconds(1e-9).requirements)

    assert replayed(two_bugs) == []
    report = on_meetings(two_bugs, 50, database=tmp_path)
    failures = report.checks[COMPARISON].failures
    assert [len(step["holders"]) for each in failures for step in each.steps] == [2, 13]
    assert sorted(cause.requirements for cause in report.causes) == [["WGT-1"], ["WGT-2"]]
    assert report.checks[COMPARISON].cases.total == 50
    assert replayed(two_bugs) == replayed(two_bugs) == ["WGT-1", "WGT-2"]
    assert replayed(weighted.correct) == []


def test_a_scenario_comes_again_under_other_names():
    profile, rosters = SUITES["threshold"].profile, defaultdict(set)

    def engine(steps, choices):
        ballots = [ballot for step in steps for ballot in step["votes"]]
        if len(steps) > 1 and len(ballots) > 2:
            votes = str([ballot["vote"] for ballot in ballots])
            rosters[votes].add(frozenset(ballot["voter"] for ballot in ballots))
        return profile.reference(steps, choices)

    transport = InProcess.faulty(
        profile, Fault(name="x", mistake="", breaks=(), start=lambda: engine)
    )
    report = explored(corpus_of("threshold"), transport, 100)
    assert not found_a_failure(report)
    assert max(map(len, rosters.values())) >= 6


def test_a_seed_repeats_the_search():
    totals = [on_meetings(weighted.correct, 12, seed=seed).totals for seed in (1, 1, 2)]
    assert totals[0] == totals[1] != totals[2]


def test_state_that_leaks_is_reported_as_that():
    def tires(holders, result, memory):
        memory.append(None)
        return {**result, "total": -1} if len(memory) > 60 else result

    report = on_meetings(tires)
    assert report.verdict == "fails"
    assert [cause.leaks for cause in report.causes] == [True]


def test_an_invariant_that_the_reference_breaks_too_is_a_note_and_no_alarm(monkeypatch):
    def never(steps, run, context):
        run(steps)
        raise Violation("it never holds")

    wrong = replace(weighted.PROFILE.invariants[0], verify=never)
    weighted.change_profile(monkeypatch, invariants=[wrong])
    report = on_meetings(weighted.correct, 5)
    assert not found_a_failure(report)
    assert report.checks[weighted.INVARIANT].status == "skip"
    assert "one of the two is wrong" in report.notes[1]


def test_a_profile_without_typed_steps_is_named(monkeypatch):
    weighted.change_profile(monkeypatch, operations=dict(weighted.PROFILE.operations))
    with pytest.raises(BadUsage, match="weighted has no typed steps"):
        on_meetings(weighted.correct)
    corpus = load_corpus(suites={**weighted.SUITES, "threshold": SUITES["threshold"]})
    hello = Hello(1, Identity("both"), {"weighted": Declared(), "threshold": Declared()})
    transport = InProcess(hello, {"threshold": lambda: SUITES["threshold"].profile.reference})
    report = explored(corpus, transport, 2)
    assert "Not explored: the profile weighted has no typed steps" in shown(report)
    assert list(report.claims) == ["threshold"]
    with pytest.raises(BadUsage, match="--profile weighted"):
        Exploration(corpus, transport, Settings(profiles=("threshold", "weighted")))


def test_after_ctrl_c_the_report_has_what_was_found():
    def press(scenarios, findings):
        if findings:
            raise KeyboardInterrupt

    report = on_meetings(weighted.loses_total(lambda holders: holders), 10**6, progress=press)
    assert (report.interrupted, failing(report.requirements)) == (True, ["WGT-1"])
