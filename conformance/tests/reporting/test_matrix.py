import re

import pytest
from msgspec.structs import replace

from quorumkit._kit.report.html import matrix_to_html
from quorumkit._kit.report.matrix import compare, matrix_to_markdown
from quorumkit._kit.report.model import Cases, Cause, Claims, Implementation
from tests_support.sample_reports import (
    SPECIFICATION,
    all_failing,
    check,
    failure,
    mixed,
    passing,
    report,
)

OTHER = Implementation(name="other")


def of(*reports):
    return compare([(f"{number}.json", report) for number, report in enumerate(reports)])


def test_it_has_verdicts_claims_and_each_requirement():
    text = matrix_to_markdown(of(passing(implementation=OTHER), mixed()))
    for line in (
        "| other | ✓ conforms | vote ✓ conforms | 0 | 1,200 |",
        "| acme-votes 1.4.0 | ✗ fails | vote ✗ fails | 4 | 1,200 |",
        "| Requirement | other | acme-votes 1.4.0 | Text |",
        "| Choices | ties=fail | t=f |",
        "| Omits | none | tally |",
        "| VOT-2 | ✓ pass; has the feature proxy | ! error; has the feature proxy; cause 2: the "
        "adapter exited with status 1; cause 3 | (MUST; feature proxy) A proxy counts once. |",
        "| VOT-3 | ✓ pass | ▲ warn, in part; cause 4: carried: expected false",
        "| 2 | VOT-2 | a proxy counts | the adapter exited with status 1 |",
    ):
        assert line in text


def test_what_is_not_claimed_or_not_in_a_corpus_is_never_a_pass():
    older = replace(passing(), requirements={"VOT-1": passing().requirements["VOT-1"]})
    matrix = of(passing(), passing(claims={}), older)
    assert matrix.overview[1].verdicts == {}
    own = matrix.profiles["vote"]
    assert own.columns == matrix.columns[::2]
    assert [entry.text for entry in own.rows[-1].entries] == ["pass", "not in its corpus"]


def test_each_of_many_choices_has_a_row_of_its_own():
    reports = [
        passing(
            claims={"vote": Claims(features=[], choices=dict.fromkeys("abcde", value), omits=[])}
        )
        for value in ("up", "down")
    ]
    assert "| Choice c | up | down |" in matrix_to_markdown(of(*reports))


def test_equal_implementations_are_told_apart_by_file_and_then_by_place():
    named = [("a.json", passing()), ("b.json", passing()), ("b.json", passing())]
    assert compare(named).columns == [
        "acme-votes 1.4.0 (a.json)",
        "acme-votes 1.4.0 (b.json) (2)",
        "acme-votes 1.4.0 (b.json) (3)",
    ]


def test_like_runs_need_no_remark():
    assert of(passing(), passing()).remarks == []


@pytest.mark.parametrize(
    ("change", "setting"),
    [
        ({"corpus_digest": "sha256:0"}, "corpus"),
        ({"depth": "deep"}, "depth"),
        ({"seed": 1}, "seed"),
    ],
)
def test_unlike_runs_get_a_remark_in_both_formats(change, setting):
    matrix = of(passing(), passing(run=change))
    assert len(matrix.remarks) == 1
    assert f"The {setting} differs" in matrix_to_markdown(matrix)
    assert f"The {setting} differs" in matrix_to_html(matrix)


def test_the_page_marks_where_those_that_claim_a_profile_differ():
    assert matrix_to_html(of(passing(), mixed())).count(", differs") == 3
    assert ", differs" not in matrix_to_html(of(passing(), passing(claims={})))


def notes(one, id):
    [row] = [row for row in of(one).profiles["vote"].rows if row.label == id]
    return row.depends_on, row.entries[0].notes


def claiming(*features, **choices):
    return {"vote": Claims(features=list(features), choices=choices, omits=[])}


def test_a_requirement_that_does_not_bind_says_which_feature_or_choice_is_lacking():
    tagged = SPECIFICATION.replace("feature `proxy`", "feature `proxy`; choice `ties: pass`")
    checks = {"it": check("skip", "VOT-2", reason="not claimed")}
    one = report(checks, claims=claiming(ties="fail"), specifications={"vote": tagged})
    assert notes(one, "VOT-2") == (
        ["feature proxy", "choice ties: pass"],
        ["lacks the feature proxy", "chose ties: fail, not pass"],
    )


def test_a_choice_that_the_text_names_is_shown_too():
    one = passing(claims=claiming(members="live", ties="fail"))
    assert notes(one, "VOT-1") == (["choice members"], ["chose members: live"])


@pytest.mark.parametrize(
    ("entry", "said"),
    [
        (check("skip"), "its checks were not selected"),
        (check("skip", reason="not claimed"), "its checks need other features or choices"),
        (check("skip", kind="sweep"), "only generated checks test it, and only the fixtures ran"),
        (check("pass", "VOT-3"), "no check tests it"),
        (
            check("unsupported", cases=Cases(passed=1, unsupported=2, omitted={"tally": 2})),
            "2 of 3 cases not judged: it omits tally",
        ),
        (
            check("unsupported", cases=Cases(unsupported=1, not_implemented={"count": 1})),
            "1 of 1 case not judged: it answered not-implemented to count",
        ),
    ],
)
def test_a_cell_that_was_not_judged_says_why(entry, said):
    assert notes(report({"it": entry}, run={"depth": "fixtures"}), "VOT-1")[1] == [said]


def test_markdown_names_the_fault_that_a_cause_is_like():
    cause = Cause(
        requirements=["VOT-1"],
        checks=["it"],
        failures=[("it", 0)],
        behaves_like="half is enough",
        key="k",
    )
    text = matrix_to_markdown(of(report({"it": check("fail")}, causes=[cause])))
    assert "| ✗ fail; cause 1: behaves like: half is enough |" in text
    assert ". Behaves like: half is enough |" in text


def test_a_cause_that_names_no_requirement_is_still_shown():
    page = matrix_to_html(of(report({"it": check("error", requirements=[], failures=[failure()])})))
    assert "Cause 1 in acme-votes" in page
    assert_links_lead_somewhere(page)


def assert_links_lead_somewhere(page):
    ids = re.findall(r' id="([^"]*)"', page)
    assert len(ids) == len(set(ids))
    assert set(re.findall(r' href="#([^"]*)"', page)) <= set(ids)


def test_the_page_stays_small_and_says_what_it_leaves_out():
    matrix = of(*[all_failing(300)] * 13)
    page = matrix_to_html(matrix)
    assert len(page.encode()) < 1_000_000
    assert page.count("Its report has 131 more causes.") == 13
    assert all((column, 1) in matrix.in_full for column in matrix.columns)
    assert_links_lead_somewhere(page)
