from xml.etree.ElementTree import fromstring

import pytest
from junitparser import Error, Failure, JUnitXml, Skipped

from quorumkit._kit.report.grading import exit_status
from quorumkit._kit.report.junit import to_junit
from quorumkit._kit.report.model import Excuse
from tests_support.sample_reports import all_failing, check, mixed, passing, report
from tests_support.samples import ROOT


def read_back(report):
    return JUnitXml.fromstring(to_junit(report).encode())


def cases(report):
    return {case.name: case for suite in read_back(report) for case in suite}


def test_a_case_is_named_by_its_check_string():
    sample = mixed(stale=[], interrupted=False)
    assert list(cases(sample)) == list(sample.checks)
    assert {case.classname for case in cases(sample).values()} == {"vote"}


@pytest.mark.parametrize(
    ("entry", "strict", "results"),
    [
        (check("pass"), True, []),
        (check("fail"), False, [Failure]),
        (check("error"), False, [Error]),
        (check("known"), True, [Skipped]),
        (check("skip"), True, [Skipped]),
        (check("warn", "VOT-3"), False, [Skipped]),
        (check("warn", "VOT-3"), True, [Failure]),
        (check("unsupported"), False, [Failure]),
        (check("unsupported", baseline=Excuse()), False, [Skipped]),
        (check("unsupported", "VOT-3"), False, [Skipped]),
    ],
)
def test_failures_and_errors_agree_with_the_exit_status(entry, strict, results):
    sample = report({"it": entry}, run={"strict": strict})
    assert [type(result) for result in cases(sample)["it"].result] == results
    xml = read_back(sample)
    assert xml.failures + xml.errors == exit_status(sample)


def test_the_counts_are_those_of_the_cases():
    xml = read_back(mixed())
    assert (xml.tests, xml.failures, xml.errors, xml.skipped) == (10, 4, 2, 3)


def test_each_element_has_what_readers_demand_and_only_what_the_xunit_schema_allows():
    counts = {"name", "tests", "failures", "errors", "time"}
    attributes = {
        "testsuites": counts,
        "testsuite": counts | {"skipped"},
        "properties": set(),
        "property": {"name", "value"},
        "testcase": {"name", "classname", "time"},
        **{tag: {"type", "message"} for tag in ("failure", "error", "skipped")},
    }
    elements = list(fromstring(to_junit(mixed())).iter())
    assert {element.tag for element in elements} == attributes.keys()
    for element in elements:
        assert element.attrib.keys() == attributes[element.tag]
        assert element.get("time", "0") == "0"


def test_an_unclaimed_profile_is_left_out_and_an_unclaimed_feature_is_skipped():
    unclaimed = {"status": "skip", "reason": "not claimed"}
    sample = report({"feature": check(**unclaimed), "other": check(profile="poll", **unclaimed)})
    assert [(suite.name, suite.tests, suite.skipped) for suite in read_back(sample)] == [
        ("vote", 1, 1)
    ]


def test_a_report_of_the_first_release_renders(kit):
    assert kit("render", ROOT / "conformance/tests/samples/report-1.json", "old.xml").status == 0
    xml = JUnitXml.fromfile("old.xml")
    assert xml.failures > 0 and {case.time for suite in xml for case in suite} == {0}


def test_a_stale_baseline_fails_although_every_check_passes():
    [result] = cases(passing(stale=["it now passes"]))["the baseline is up to date"].result
    assert (type(result), result.text) == (Failure, "it now passes")


def test_an_interrupted_run_is_an_error():
    assert read_back(passing(interrupted=True)).errors == 1


def test_a_failure_has_its_requirement_its_steps_and_the_command():
    [result] = cases(mixed())["a tie does not carry"].result
    for part in ("VOT-1 (MUST)", "2. count", '"surely"', "--check 'a tie does not carry'"):
        assert part in result.text


def test_a_skip_says_why():
    found = cases(mixed())
    assert "not selected" in found["a member may be called toString"].result[0].message
    assert "mended in the next release" in found["a proxy counts once"].result[0].message


def test_the_file_stays_small_when_every_check_fails():
    text = to_junit(all_failing()).encode()
    assert len(text) < 3_000_000
    assert JUnitXml.fromstring(text).failures == 1500
