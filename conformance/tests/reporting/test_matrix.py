import pytest
from msgspec.structs import replace

from quorumkit._kit.report.html import matrix_to_html
from quorumkit._kit.report.matrix import compare, matrix_to_markdown
from quorumkit._kit.report.model import Claims, Implementation
from tests_support.sample_reports import mixed, passing

OTHER = Implementation(name="other")


def of(*reports):
    return compare([(f"{number}.json", report) for number, report in enumerate(reports)])


def test_it_has_verdicts_claims_and_each_requirement():
    text = matrix_to_markdown(of(passing(implementation=OTHER), mixed()))
    for line in (
        "|  | other | acme-votes 1.4.0 |",
        "| Verdict | ✓ conforms | ✗ fails |",
        "| Choices | ties=fail | t=f |",
        "| Omits | none | tally |",
        "| VOT-2 | ✓ pass | ! error | (MUST) A proxy counts once. |",
        "| VOT-3 | ✓ pass | ▲ warn, in part |",
    ):
        assert line in text


def test_what_is_not_claimed_or_not_in_a_corpus_is_never_a_pass():
    older = replace(passing(), requirements={"VOT-1": passing().requirements["VOT-1"]})
    matrix = of(passing(), passing(claims={}), older)
    assert matrix.overview[1].entries[1].text == "not claimed"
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
