"""What the page holds. `test_html_in_a_browser.py` tests how it behaves."""

import html
import re

import pytest
from msgspec.structs import replace

from quorumkit._kit.report.html import to_html
from quorumkit.figures import Line
from tests_support.sample_reports import (
    CHART,
    all_failing,
    check,
    failure,
    mixed,
    passing,
    report,
    with_causes,
)


def text_of(report):
    body = to_html(report).partition("<body>")[2].partition("<footer>")[0]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", body)).split())


def ids_of(report):
    return re.findall(r' id="([^"]*)"', to_html(report))


def with_specification(markdown):
    return to_html(passing(specifications={"vote": markdown}))


def test_the_verdict_and_claims_come_before_the_failures_and_the_specification():
    text = text_of(mixed())
    parts = ["✗ fails", "interrupted", "no longer exists", "Features proxy", "Choices t=f"]
    parts += ["Omits tally", "node adapter.js", "Overrides vote:proxy", "sha256:abab"]
    parts += ["Failures by cause", "Members vote on a motion", "Rationale"]
    assert sorted(parts, key=text.index) == parts


@pytest.mark.parametrize(
    "said",
    [
        "VOT-2 ! error MUST; feature proxy A proxy counts once. It is broken by cause 2",
        "3 checks: 1 error, 1 known",
        "VOT-3 ▲ warn, in part SHOULD",
        "a member may be called toString VOT-3 · not selected",
        "Baseline mended in the next release",
        "Bound up to 9 members Ran 1,193 cases: 3 failed, 1,190 passed",
        'open members ["a", "b"] count {"carried": "surely"} At carried Expected false Actual "s',
        "expected declined actual accepted",
        "passed with the choice ties=pass",
        "After this scenario: open members []",
        "Its standard error ends: TypeError: no proxy",
        "step 3 1.5 s 60 61.25 yes",
    ],
)
def test_the_page_says(said):
    assert said in text_of(mixed())


def with_many_causes():
    crashes = (failure("VOT-1", results=[], message=str(n)) for n in range(210))
    return report({crash.message: check("error", failures=[crash]) for crash in crashes})


@pytest.mark.parametrize("sample", [mixed, with_causes, with_many_causes])
def test_every_link_leads_to_one_place_in_the_page(sample):
    ids = ids_of(sample())
    assert len(set(ids)) == len(ids)
    assert set(re.findall(r'href="#([^"]*)"', to_html(sample()))) <= set(ids)


def test_the_link_to_a_cause_holds_when_another_is_mended():
    before = with_causes()
    name = "a member may be called constructor"
    after = report({name: before.checks[name]})
    [kept] = [id for id in ids_of(after) if id.startswith("cause-")]
    assert [id for id in ids_of(before) if id.startswith("cause-")][2] == kept


def test_the_link_to_a_check_depends_on_its_string_alone():
    expected = "check-a-tie-does-not-carry-604e1f7e"
    assert expected in ids_of(mixed())
    assert expected in ids_of(report({"a tie does not carry": check()}))


def test_checks_that_differ_only_in_case_or_punctuation_have_their_own_links():
    ids = ids_of(report(dict.fromkeys(["a b", "A b", "a-b", "é", "ü"], check())))
    assert len({id for id in ids if id.startswith("check-")}) == 5


def test_a_specification_links_only_to_the_web_and_loads_nothing():
    page = with_specification(
        "[a](https://example.org/a) [b](javascript:alert(1)) [c](file:///c) [d](//example.org)\n"
        "![e](https://example.org/e.png) <iframe src=f></iframe>"
    )
    assert re.findall(r'href="([^#"]+)"', page) == [
        "https://example.org/a",
        "https://example.org/e.png",
    ]
    assert not re.search("<img|<iframe", page)


def test_a_requirement_is_shown_even_when_its_lines_are_not_in_the_specification():
    assert with_specification("Short.").count('class="requirement ') == 3


@pytest.mark.parametrize(
    "values", [[], [None], [5.0], [-1.7e308, 1.7e308], [float("nan"), float("inf")], [0, 5e-324]]
)
def test_any_values_give_a_chart_with_finite_places(values):
    chart = replace(CHART, lines=[Line(label="odd", role="actual", values=values)])
    paths = re.findall(r' d="([^"]*)"', to_html(report({"it": check(figures=[chart])})))
    assert paths
    assert all(re.fullmatch(r"[MHV\d. ]*", path) for path in paths)


def test_the_page_stays_small_and_whole_when_every_check_fails():
    page = to_html(all_failing())
    assert len(page.encode()) < 3_000_000
    assert page.count('class="check fail"') == 1500
    assert "The JSON report has them." in page
