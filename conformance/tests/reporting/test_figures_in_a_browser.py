"""The pictures of real failures, measured as a browser draws them."""

# ruff: noqa: F401, F811 (the fixtures are imported)

import json
from fractions import Fraction
from itertools import pairwise

import msgspec
import pytest
from msgspec.structs import replace

from quorumkit._kit.report.html import _environment
from quorumkit._kit.report.html import page as html_page
from quorumkit.figures import Bars, Chart, Grid, Line
from reporting.test_html_in_a_browser import PHONE, browser, pytestmark, visit
from tests_support.sample_reports import CHART
from tests_support.strength import corpus_of, report_on

FAULTS = {
    "assent": ["question-counts", "named-scope-trusted", "empty-roster-allowed"],
    "sensor": ["first-value-stays", "all-by-percentage", "false-sources-count", "inherited-names"],
    "motion": ["members-assumed-sorted", "sums-wrap-at-64-bits", "replaced-weight-stays"],
}
ODD_VALUES = [
    (60, 60.0000002, 60.0000004),
    (1e15 + 0.125, 1e15 + 0.25, 1e15 + 1),
    (123456789, 123456790, 123456795),
    (-1.7e308, 1 / 3, 1.7e308),
    (0, 5e-324, 1e-323),
]

MEASURE = """(figures) => JSON.stringify(figures.map((figure) => {
  const shown = (selector) => [...figure.querySelectorAll(selector)]
    .filter((each) => each.getClientRects().length && !each.closest("details"));
  const box = (each) => ({ ...each.getBoundingClientRect().toJSON(), text: each.textContent });
  const stroke = (path) => ["stroke", "strokeDasharray"].map((p) => getComputedStyle(path)[p]);
  const stretches = (path) => {
    const at = new DOMPoint(), found = [];
    for (const [, verb, a, b] of path.getAttribute("d").matchAll(/([MHV])([\\d.]+) ?([\\d.]*)/g)) {
      const from = at.matrixTransform(path.getScreenCTM());
      Object.assign(at, { M: { x: +a, y: +b }, H: { x: +a }, V: { y: +a } }[verb]);
      if (verb === "H") found.push([from.x, at.matrixTransform(path.getScreenCTM()).x, from.y]);
    }
    return found;
  };
  return {
    box: box(figure),
    marks: shown(".differs").map(box),
    area: shown(".area").map(box)[0],
    levels: shown(".levels text").map(box),
    moments: shown(".moments text").map(box),
    lines: shown(".area path:not(.rule, .band)").map((each) => [stroke(each), stretches(each)]),
    bands: shown(".area .band").map(stretches),
    key: Object.fromEntries(shown(".key span").map((each) => [
      each.textContent.trim(),
      each.querySelector("path") ? stroke(each.querySelector("path"))
        : getComputedStyle(each.querySelector("svg *")).fill,
    ])),
    bars: shown(".bars svg").map((svg) => ({
      track: box(svg.querySelector(".track")),
      limit: [...svg.querySelectorAll("line")].map(box)[0],
      pieces: [...svg.querySelectorAll("rect:not(.track)")]
        .map((each) => ({ ...box(each), fill: getComputedStyle(each).fill })),
    })),
  };
}))"""


def pictures_of_failures(profile):
    faults = {each.name: each for each in corpus_of(profile).suites[profile].profile.faults()}
    distinct = {
        msgspec.json.encode(figure): figure
        for name in FAULTS[profile]
        for entry in report_on(profile, faults[name], depth="fixtures").checks.values()
        for failure in entry.failures
        for figure in failure.figures
    }
    return list(distinct.values())


def measured(visit, figures):
    """Each figure with where its parts are, on a desktop and then on a phone."""
    draw = _environment().get_template("figures.html").module.figure
    main = f"<main>{''.join(map(draw, figures))}</main>"
    page = visit(html_page("page.html").replace("<body>", f"<body>{main}"))
    for width in (1200, PHONE["width"]):
        page.set_viewport_size({**PHONE, "width": width})
        assert page.evaluate("document.documentElement.scrollWidth") == width
        yield from zip(
            figures, json.loads(page.locator("figure").evaluate_all(MEASURE)), strict=True
        )


def middle(box, axis):
    return box[axis] + box["width" if axis == "x" else "height"] / 2


def height_by_the_labels(levels):
    """Reads the axis as a person would: from its lowest and its highest label."""
    ticks = sorted((Fraction(float(e["text"].lstrip("≈"))), middle(e, "y")) for e in levels)
    assert len({value for value, _ in ticks}) == len(ticks)
    (low, bottom), (high, top) = ticks[0], ticks[-1]

    def height(value):
        return bottom + float((Fraction(value) - low) / (high - low or 1)) * (top - bottom)

    assert [height(value) for value, _ in ticks] == pytest.approx([y for _, y in ticks], abs=1.5)
    return height


def audit_chart(chart, drawn):
    area, height = drawn["area"], height_by_the_labels(drawn["levels"])
    pitch = area["width"] / len(chart.moments)
    places = [area["x"] + pitch * (index + 0.5) for index in range(len(chart.moments))]

    def heights(stretches):
        return [next((y for a, b, y in stretches if a < x < b), None) for x in places]

    assert drawn["key"].keys() == {line.label for line in chart.lines}
    assert len(drawn["lines"]) == len(chart.lines)
    for line in chart.lines:
        [stretches] = [s for stroke, s in drawn["lines"] if stroke == drawn["key"][line.label]]
        true = [None if value is None else height(value) for value in line.values]
        assert stretches
        assert heights(stretches) == pytest.approx(true, abs=2)
    for band, stretches in zip(chart.bands, drawn["bands"], strict=True):
        assert [y is not None for y in heights(stretches)] == band.values
    assert not chart.bands or any(drawn["bands"])
    for name in ("trigger", "release"):
        assert (f"the {name}" in chart.title) == (name in drawn["key"])

    [mark], last = drawn["marks"], chart.moments[-1][0]
    assert [mark["left"] < x < mark["right"] for x in places] == [
        name == last for name, _ in chart.moments
    ]
    labels = drawn["moments"]
    assert labels[0]["text"].startswith(last)
    assert labels[0]["right"] <= drawn["box"]["right"]
    assert all(a["left"] >= b["right"] for a, b in pairwise(labels))


def audit_bars(bars, drawn):
    named = {segment.label for bar in bars.bars for segment in bar.segments}
    assert named
    assert drawn["key"].keys() - {bars.whole_label} == {*named, "the limit"}
    ends = [sum(segment.size for segment in bar.segments) for bar in bars.bars]
    longest = max(ends)
    rights = [piece["right"] for piece in drawn["bars"][ends.index(longest)]["pieces"]]
    zero = drawn["bars"][0]["track"]["x"]
    unit = (max(rights) - zero) / longest
    for bar, shape in zip(bars.bars, drawn["bars"], strict=True):
        pieces, start = {piece["fill"]: piece for piece in shape["pieces"]}, zero
        assert len(pieces) == len(bar.segments)
        for segment in bar.segments:
            piece, end = pieces[drawn["key"][segment.label]], start + segment.size * unit
            assert (piece["left"], piece["right"]) == pytest.approx((start, end), abs=1)
            assert piece["width"] > 0
            start = end
        if bar.mark is not None:
            width = drawn["box"]["width"]
            # A short bar is a coarse ruler for a limit far beyond it.
            slack = 1 + width * 1e-4 * bar.mark / longest
            assert middle(shape["limit"], "x") == pytest.approx(zero + bar.mark * unit, abs=slack)
    wrong = [bar.text for bar in bars.bars if bar.is_actual] + [bars.outcome.actual]
    for said, mark in zip(filter(None, wrong), drawn["marks"], strict=True):
        assert said in mark["text"]


def audit_grid(grid, drawn):
    wrong = [cell for row in grid.rows for cell in row.cells if cell.actual is not None]
    for cell, mark in zip(wrong, drawn["marks"], strict=True):
        assert mark["text"].endswith(f"expected {cell.text}actual {cell.actual}")


def audit(figure, drawn):
    assert any(middle(mark, "x") < drawn["box"]["right"] for mark in drawn["marks"])
    {Chart: audit_chart, Bars: audit_bars, Grid: audit_grid}[type(figure)](figure, drawn)


@pytest.mark.parametrize("profile", FAULTS)
def test_a_picture_marks_the_failure_in_sight_and_draws_true_values(visit, profile):
    figures = pictures_of_failures(profile)
    assert len(figures) > 12
    for figure, drawn in measured(visit, figures):
        audit(figure, drawn)


def test_huge_and_nearly_equal_values_lie_where_their_labels_say(visit):
    roles = ("limit", "expected", "actual")
    charts = [
        replace(
            CHART,
            lines=[
                Line(label=role, role=role, values=[float(value)] * 2)
                for role, value in zip(roles, values, strict=True)
            ],
            wrong_from=1,
        )
        for values in ODD_VALUES
    ]
    for chart, drawn in measured(visit, charts):
        audit(chart, drawn)
        assert len(drawn["levels"]) == 3
