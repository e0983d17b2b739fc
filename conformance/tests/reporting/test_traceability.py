import pytest

from quorumkit._kit.report.traceability import traceability
from tests_support.sample_reports import check, mixed, report


def test_each_requirement_has_its_text_and_its_checks():
    assert (
        "### VOT-1\n\n(MUST) A motion needs *more* than half of `members`.\n\n"
        "- a tie does not carry\n- a majority carries\n- every small tally is right (sweep)\n"
    ) in traceability(mixed(), "vote")


def test_a_requirement_with_no_check_is_pointed_out():
    text = traceability(report({"it": check()}), "vote")
    assert "A proxy counts once.\n\nNo check tests this requirement." in text


def test_a_scenario_is_a_run_of_checks_with_one_title_and_file():
    checks = {
        "one": check(source="a.yaml:3"),
        "two": check(source="a.yaml:9"),
        "three": check(source="b.yaml:3"),
        "four": check(source="b.yaml:9", scenario="Another"),
    }
    lines = traceability(report(checks), "vote").partition("## Scenarios")[2].splitlines()
    rows = [line.split(" | ")[:2] for line in lines if "exactly half" in line]
    assert rows == [["| 1", "one"], ["| 2", "two"], ["| 1", "three"], ["| 1", "four"]]


def test_a_generated_check_has_its_bound():
    generated = traceability(mixed(), "vote").partition("## Generated checks")[2]
    assert "| sweep | every small tally is right |" in generated
    assert "| up to 9 members |" in generated


def test_nothing_in_it_depends_on_the_run():
    one = report({"it": check("pass")})
    other = report({"it": check("fail", source="fixtures/vote/ties.yaml:99")}, run={"seed": 7})
    assert traceability(one, "vote") == traceability(other, "vote")


@pytest.mark.parametrize(
    "name", ["envelope has .source", "a | b", "`x` is *y*", "__proto__ <b>", "1. first", "a\\b"]
)
def test_a_check_string_stands_verbatim(name):
    assert name in traceability(report({name: check()}), "vote")
