"""The matrix page, with scripts off."""

# ruff: noqa: F401, F811 (the fixtures are imported)

import pytest
from msgspec.structs import replace

from quorumkit._kit.report.html import matrix_to_html
from quorumkit._kit.report.matrix import compare
from quorumkit._kit.report.model import Cause, Implementation
from reporting.test_html_in_a_browser import (
    LEAST_CONTRAST,
    PHONE,
    browser,
    expect,
    pytestmark,
    visit,
)
from tests_support.sample_reports import check, mixed, passing, report
from tests_support.strength import corpus_of, report_on, second_implementation

DESKTOP = {"width": 1400, "height": 740}

IS_ON_TOP = """(element) => {
  const box = element.getBoundingClientRect();
  return element.contains(document.elementFromPoint(box.x + box.width / 2, box.y + 12));
}"""


def page_of(*reports):
    return matrix_to_html(
        compare(
            [
                ("", replace(each, implementation=Implementation(name=f"engine-{number}")))
                for number, each in enumerate(reports)
            ]
        )
    )


@pytest.fixture(scope="module")
def engines():
    """A right engine that refuses a second vote, and a wrong one that lets it replace the first."""
    faults = {fault.name: fault for fault in corpus_of("motion").suites["motion"].profile.faults()}
    both = second_implementation("motion", {}), faults["replaced-weight-stays"]
    return [report_on("motion", each, depth="fixtures") for each in both]


@pytest.mark.parametrize(
    ("viewport", "others"), [(DESKTOP, 1), (DESKTOP, 12), (PHONE, 1), (PHONE, 7)]
)
def test_a_cell_leads_to_its_cause_and_back_to_its_headings(visit, engines, viewport, others):
    right, wrong = engines
    page = visit(page_of(*[right] * others, wrong), viewport=viewport, java_script_enabled=False)
    page.locator("#MOT-4").get_by_role("link", name="fail").click()
    cause = page.locator(":target")
    expect(cause.get_by_role("heading")).to_be_in_viewport()
    expect(cause.get_by_role("heading")).to_contain_text(f"in engine-{others}")
    expect(cause.locator(".steps li").first).to_contain_text("init")
    expect(cause.locator(".difference dt")).to_contain_text(["Expected", "Actual"])

    cause.get_by_role("link", name="MOT-4").click()
    cell, row = page.locator("#MOT-4 td:target"), page.locator("#MOT-4 th")
    column = page.locator(".compared").get_by_role("columnheader", name=f"engine-{others}")
    for each in (cell, row, column):
        assert each.evaluate(IS_ON_TOP)
    assert column.bounding_box()["x"] == pytest.approx(cell.bounding_box()["x"], abs=1)
    expect(page.locator(".compared thead th").first).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == viewport["width"]
    if viewport is PHONE:
        expect(page.locator("#MOT-4 .text p")).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("viewport", [DESKTOP, PHONE])
def test_the_headings_are_in_view_at_the_last_failing_cell_of_a_wide_table(
    visit, engines, viewport
):
    page = visit(page_of(*[engines[1]] * 12), viewport=viewport)
    page.goto(f"{page.url}#{page.locator('td[id]').last.get_attribute('id')}")
    for each in (":target", "tr:has(:target) th", ".compared thead th:nth-child(13)"):
        assert page.locator(each).evaluate(IS_ON_TOP), each


def test_a_requirements_choice_stands_beside_what_each_chose(visit, engines):
    page = visit(page_of(*engines))
    expect(page.locator("#MOT-4 th")).to_contain_text("choice revote: replace")
    expect(page.locator("#MOT-4 td")).to_contain_text(
        ["chose revote: refuse, not replace", "chose revote: replace"]
    )


def test_only_those_that_claim_a_profile_have_a_column_in_it(visit, engines):
    page = visit(page_of(engines[0], passing(), engines[1]))
    motion, vote = page.locator(".compared thead").all()
    expect(motion.locator("th")).to_have_text(["motion", "engine-0", "engine-2", "Text"])
    expect(vote.locator("th")).to_have_text(["vote", "engine-1", "Text"])
    expect(page.locator("body")).not_to_contain_text("not claimed")


def test_a_consequence_is_marked_and_leads_to_the_bug_behind_it(visit):
    cause = Cause(
        requirements=["VOT-1"],
        consequences=["VOT-2"],
        checks=["tie", "proxy"],
        failures=[("tie", 0), ("proxy", 0)],
        behaves_like="half is enough",
        key="k",
    )
    one = report({"tie": check("fail"), "proxy": check("fail", "VOT-2")}, causes=[cause])
    page = visit(page_of(one))
    expect(page.locator("#VOT-2")).to_contain_text("only as a consequence of VOT-1")
    expect(page.locator("#VOT-1")).not_to_contain_text("consequence")
    page.locator("#VOT-2").get_by_role("link", name="cause 1").click()
    expect(page.locator(":target")).to_contain_text("Behaves like: half is enough")
    page.get_by_role("link", name="Back to the matrix").click()
    expect(page.locator("#VOT-1 td:target")).to_be_in_viewport()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_all_text_has_enough_contrast(visit, scheme):
    assert visit(page_of(mixed()), color_scheme=scheme).evaluate(LEAST_CONTRAST) >= 4.5
