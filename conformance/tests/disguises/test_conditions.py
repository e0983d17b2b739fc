"""A failure says which disguise mattered, and names the requirement that it contradicts."""

import functools

import pytest

from mutation.faults import corpus_for_many_runs
from mutation.fresh import class_of, fresh_faults
from quorumkit._kit.disguises.checks import is_disguise
from quorumkit._kit.judge import Judge
from quorumkit._kit.plan import Settings
from quorumkit._kit.report import terminal
from quorumkit._kit.run import Run
from quorumkit._kit.suites import Suites
from quorumkit._kit.transports.inprocess import InProcess, full_claim

SUITES = Suites()


@functools.cache
def corpus_of(profile):
    return corpus_for_many_runs(SUITES[profile])


def report_on(profile, name, *matches):
    faults = [*(fault for _, fault in fresh_faults(profile)), *SUITES[profile].profile.faults()]
    fault = next(each for each in faults if each.name == name)
    transport = InProcess.faulty(SUITES[profile].profile, fault)
    with Run(corpus_of(profile), transport, Settings(matches=matches)) as run:
        return run.execute()


@pytest.mark.parametrize(
    ("profile", "fault", "check", "requirement", "condition"),
    [
        ("assent", "scope-by-prefix", "resemble", "ASN-12", "one item's id begins with another's"),
        ("assent", "note-loses-markup", "free text", "ASN-20", 'holds text like "<b>"'),
        ("assent", "extension-is-a32-bit-difference", "huge", "ASN-19", "`expires` is large"),
        ("gate", "roster-size-is-one-byte", "bystanders", "GAT-1", "`roster` is long"),
        ("motion", "motion-id-is-a-url-path", "resemble", "MOT-2", "only when one `id`"),
    ],
)
def test_a_failure_says_what_it_depends_on(profile, fault, check, requirement, condition):
    report = report_on(profile, fault, check)
    (cause,) = report.causes
    assert cause.requirements == [requirement]
    shown = " ".join(" ".join(terminal.render(report, quiet=True)).split())
    assert condition in shown


def test_a_mask_of_64_bits_is_one_cause_against_the_rule_on_order():
    report = report_on(
        "threshold", "voted-mask-ends-at64", "very large groups", "larger groups", "bystanders"
    )
    (cause,) = report.causes
    assert cause.requirements == ["THR-4"]
    assert len(cause.checks) > 2


def test_a_bug_that_needs_no_disguise_is_not_laid_to_one():
    report = report_on("motion", "vetoers-absent", "scenarios of motion")
    failures = [
        each
        for name, check in report.checks.items()
        for each in check.failures
        if is_disguise(name)
    ]
    assert failures
    assert [failure.only_when for failure in failures] == [""] * len(failures)


@pytest.mark.parametrize("profile", SUITES)
def test_each_fresh_fault_breaks_a_must_on_specified_input(profile):
    suite = SUITES[profile]
    for _, fault in fresh_faults(profile):
        judge, engine = Judge(suite, full_claim(suite.profile, fault.choices)), fault.start()
        if earlier := getattr(class_of(fault), "EARLIER", None):
            engine(suite.bind(earlier), judge.claim.choices)
        steps = suite.bind(class_of(fault).WITNESS)
        results = engine(steps, judge.claim.choices)
        assert judge.level_of(steps) == "MUST", fault.name
        assert judge.scenario(steps, judge.expected_results(steps), results).difference, fault.name
