"""A run suggests other choices only when the whole run would be better for them."""

import pytest

from quorumkit._kit.suites import Suites
from tests_support.samples import adapter
from tests_support.strength import failing, report_on

SUITES = Suites()


def suggested(checks):
    return {tuple(each.passes_with) for check in checks.values() for each in check.failures} - {()}


def test_several_wrong_choices_are_suggested_together_and_mend_the_run(kit):
    really = {"last-second": "closed", "support-of": "total", "early": "certain"}
    options = (*adapter(profile="motion", really=really), "--depth", "fixtures")
    failures = [
        f for c in kit("run", *options).report["checks"].values() for f in c.get("failures", [])
    ]
    changes = [f"{name}={value}" for name, value in really.items()]
    assert {tuple(failure["passes_with"]) for failure in failures} == {tuple(changes)}
    assert kit("run", *options, *(f"--choice={change}" for change in changes)).status == 0


TIE_OF_TWO_PASSES = """
def change(step, result):
    is_tie = result.get("approve") == result.get("reject") == "1"
    is_lost = result.get("outcome") == "rejected"
    return {**result, "outcome": "approved"} if is_tie and is_lost else result
"""


def test_a_bug_that_looks_like_a_choice_in_one_failure_gets_no_suggestion(kit):
    run = kit("run", *adapter(TIE_OF_TWO_PASSES, profile="motion"), "--requirement", "MOT-14")
    assert "MOT-14" in run.requirements("fail")
    assert "would have passed" not in run.out


@pytest.mark.parametrize("profile", ["gate", "motion"])
def test_following_a_suggestion_to_a_written_fault_leaves_fewer_failures(profile):
    followed = 0
    for fault in SUITES[profile].profile.faults():
        if set(fault.breaks) & {"GAT-15", "MOT-7"}:
            report = report_on(profile, fault, depth="fixtures", advised=True)
            for changes in suggested(report.checks):
                after = report_on(profile, fault, depth="fixtures", choices=changes)
                assert len(failing(after.checks)) < len(failing(report.checks)), fault.name
                followed += 1
    assert followed
