"""The sentences that all formats share say no more and no less than happened."""

import pytest
from click import unstyle
from msgspec.structs import replace

from quorumkit._kit.report import terminal, wording
from quorumkit._kit.report.model import Cases
from tests_support.sample_reports import check, mixed, passing, report
from tests_support.samples import adapter

SWEEP_LEFT_OUT = check("skip", kind="sweep")
FIXTURES = {"depth": "fixtures"}


def unsupported(**cases):
    return check("unsupported", cases=Cases(**cases))


@pytest.mark.parametrize(
    ("sample", "why"),
    [
        (passing(run={"shard": (1, 2)}), "this is one shard of a run"),
        (report({"a": check(), "b": SWEEP_LEFT_OUT}, run=FIXTURES), "only the fixtures ran"),
        (report({"a": check(), "b": SWEEP_LEFT_OUT}), "the selection has only 1 of 2 checks"),
        (
            report({"a": check(), "b": check("skip"), "c": SWEEP_LEFT_OUT}, run=FIXTURES),
            "the selection has only 1 of 2 checks and only the fixtures ran",
        ),
        (
            report({"a": unsupported(passed=12, unsupported=88)}),
            "88% of the cases could not be judged",
        ),
        (
            report({"a": unsupported(passed=999, unsupported=1)}),
            "under 1% of the cases could not be judged",
        ),
        (
            report({"a": unsupported(passed=1, unsupported=999)}),
            "over 99% of the cases could not be judged",
        ),
    ],
)
def test_a_partial_verdict_says_what_is_missing(sample, why):
    assert wording.why_verdict(sample) == f"Nothing failed, but {why}."


def test_a_should_that_failed_is_not_called_nothing():
    sample = report({"it": check("warn", "VOT-3")}, run=FIXTURES)
    assert wording.why_verdict(sample) == "No MUST failed, but only the fixtures ran."


@pytest.mark.parametrize(
    ("checks", "why"),
    [
        (
            {"a": check("fail", "VOT-2"), "b": check("known"), "c": check("warn", "VOT-3")},
            "It does not meet VOT-1 and VOT-2. The failures have 3 causes.",
        ),
        (
            {"a": check("fail"), "b": check("error")},
            "It does not meet VOT-1. The adapter broke down in 1 check of VOT-1. "
            "The failures have 2 causes.",
        ),
        (
            {"a": check("fail"), "b": check("skip", reason="not reached")},
            "It does not meet VOT-1. The failures have 1 cause. "
            "The run stopped before 1 more check.",
        ),
    ],
)
def test_a_failing_verdict_names_the_requirements(checks, why):
    assert wording.why_verdict(report(checks)) == why


def test_a_consequence_is_set_apart():
    sample = report({"a": check("fail"), "b": check("fail", "VOT-2")})
    sample.requirements["VOT-2"] = replace(sample.requirements["VOT-2"], consequence_of=["VOT-1"])
    why = wording.why_verdict(sample)
    assert why.startswith("It does not meet VOT-1. Only as a consequence, it also fails VOT-2.")


def test_the_terminal_ends_with_the_requirements_that_fail():
    assert "It does not meet VOT-1 and VOT-2." in unstyle("".join([*terminal.render(mixed())][-3:]))


def test_a_long_list_ends_with_a_count():
    assert wording.listed([str(n) for n in range(20)]).endswith("10, 11 and 8 more")


def test_the_report_says_how_much_was_not_judged_and_why():
    checks = {
        "a": unsupported(unsupported=5, not_implemented={"close": 1, "count": 4}),
        "b": unsupported(passed=2, unsupported=2, not_implemented={"count": 1}, omitted={"sum": 1}),
        "c": check(),
    }
    assert wording.caveats(report(checks)) == [
        "Not judged: 7 of 10 cases (70%), in 2 of 3 checks. In 1 check, no case was judged.",
        "In vote, it answered not-implemented to the operations "
        "count (5 cases) and close (1 case).",
        "In vote, it omits sum (1 case).",
    ]
    assert [wording.outcome(checks[name]) for name in "ab"] == [
        "no case was judged: it answered not-implemented to the operations close and count",
        "2 of 4 cases passed, and the rest were not judged: "
        "it answered not-implemented to the operation count; it omits sum",
    ]


def test_an_older_report_still_says_what_is_omitted():
    assert wording.not_judged(mixed())[1:] == ["In vote, it omits tally."]


@pytest.mark.parametrize(
    ("change", "omits", "field", "name"),
    [
        ("{'error': 'not-implemented'}", [], "not_implemented", "tally"),
        ("result", ["abstain"], "omitted", "abstain"),
    ],
)
def test_a_run_records_what_each_kind_of_check_lacked(kit, change, omits, field, name):
    source = f"change = lambda step, result: {change} if step['op'] == 'tally' else result"
    run = kit("run", *adapter(source, omits=omits), "--requirement", "THR-1")
    lacking = [each for each in run.report["checks"].values() if each["status"] == "unsupported"]
    assert {each["kind"] for each in lacking} == {"fixture", "sweep", "property"}
    for each in lacking:
        assert each["cases"][field] == {name: each["cases"]["unsupported"]}
    assert f" {name} (" in run.out
