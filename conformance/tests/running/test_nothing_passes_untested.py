"""What was asked for, or is required, and did not run is never shown as a pass."""

from dataclasses import replace
from pathlib import Path

import pytest

from quorumkit._kit.report import wording
from quorumkit._kit.spec import Spec
from quorumkit._kit.suites import Suite
from tests_support import weighted
from tests_support.samples import TIE, adapter, tallies
from tests_support.weighted import INVARIANT, SWEEP, correct, report_on

SUCCESSOR = "a successor who adopts the record at any point decides alike"
WITH_FRACTIONS = """
import json
def change(step, result):
    return json.loads(json.dumps(result), parse_int=float)
"""


def test_an_own_fixture_for_an_unclaimed_profile_is_wrong_usage(kit):
    tallies("ada")
    options = (*adapter(profile="gate"), "--fixtures", "tallies.yaml", "--depth", "fixtures")
    run = kit("run", *options)
    assert run.status == 2
    assert "tallies.yaml:8: the adapter does not claim the profile threshold" in run.err
    assert kit("run", *options, "--profile", "gate").status == 0


def test_an_own_fixture_for_an_unclaimed_feature_is_named(kit):
    options = tallies("ada", "bo")
    text = Path("tallies.yaml").read_text()
    Path("tallies.yaml").write_text(text.replace("of bo\n", "of bo\n    features: [validation]\n"))
    run = kit("run", *adapter(), *options, "--quiet")
    assert "Your check 'bo' did not run: it needs the profile threshold and the feature" in run.out


def test_a_profile_beside_a_check_only_narrows(kit):
    assert kit("run", "--profile", "threshold", "--profile", "gate", "--check", TIE).status == 0


def test_a_linked_folder_of_fixtures_is_read_once(kit):
    for folder, voter in (("own", "ada"), ("shared", "bo")):
        Path(folder).mkdir()
        tallies(voter)
        Path("tallies.yaml").rename(f"{folder}/tallies.yaml")
    Path("own/more").symlink_to("../shared")
    Path("shared/back").symlink_to("../own")
    options = ("--no-builtin", "--fixtures", "own")
    assert kit("run", *options).statuses == {"ada": "pass", "bo": "pass"}
    Path("shared").rename("moved")
    assert "own/more: is a link that leads nowhere" in kit("run", *options).err


def test_whole_numbers_written_as_fractions_drop_no_case(kit):
    run = kit("run", *adapter(WITH_FRACTIONS, profile="assent"), "--check", SUCCESSOR)
    assert run.report["checks"][SUCCESSOR]["cases"] == {"passed": 200}


def test_a_wrong_result_cannot_make_an_invariant_drop_its_cases(kit):
    change = """
    def change(step, result):
        return {"record": {**result["record"], "answers": None}} if "record" in result else result
    """
    run = kit("run", *adapter(change, profile="assent"), "--check", SUCCESSOR, "--edition", 1)
    check = run.report["checks"][SUCCESSOR]
    assert (check["status"], check["cases"]) == ("fail", {"failed": 25})


def test_a_check_with_no_case_is_not_taken_for_unclaimed(monkeypatch):
    sweep = replace(weighted.PROFILE.sweeps[0], scenarios=lambda _: [[{"op": "count"}]])
    weighted.change_profile(monkeypatch, sweeps=[sweep])
    report = report_on(correct)
    assert (report.verdict, report.checks[SWEEP].reason) == ("partial", "no cases")
    assert report.checks[INVARIANT].status == "pass"
    assert f"{SWEEP!r} had no case to run" in " ".join(wording.caveats(report))


@pytest.mark.parametrize(
    ("tag", "verdict"),
    [("MUST", "partial"), ("SHOULD", "conforms"), ("MUST; feature `unclaimed`", "conforms")],
)
def test_a_must_with_no_check_keeps_a_profile_from_conforming(monkeypatch, tag, verdict):
    spec = weighted.SUITES["weighted"].spec
    longer = Spec(spec.path, f"{spec.markdown}\n- **WGT-9** ({tag}) More.\n")
    monkeypatch.setitem(weighted.SUITES, "weighted", Suite(weighted.PROFILE, longer))
    report = report_on(correct)
    assert report.verdict == verdict
    assert ("No check tests the MUST of WGT-9." in wording.caveats(report)) == (tag == "MUST")


def test_a_header_that_no_request_carries_is_pointed_out(kit):
    run = kit("run", *adapter(), *tallies("ada"), "--header", "Tenant: acme")
    assert (run.status, "only --url sends headers" in run.err) == (0, True)
