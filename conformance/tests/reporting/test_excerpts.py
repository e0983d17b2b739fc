"""A failure shows the input that matters, in every format."""

import html
import re
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quorumkit._kit.report import excerpts
from quorumkit._kit.report.display import clipped
from quorumkit._kit.report.github import publish
from quorumkit._kit.report.html import to_html
from quorumkit._kit.report.junit import to_junit
from quorumkit._kit.report.markdown import to_markdown
from quorumkit._kit.report.model import Difference
from quorumkit._kit.report.terminal import render, step_lines
from quorumkit._kit.suites import Suites
from tests_support.sample_reports import all_failing, check, failure, report
from tests_support.strength import corpus_of

NAMES = [f"p{n}" for n in range(1, 1001)]
APPROVALS = [{"voter": name, "vote": "approve"} for name in NAMES]


def annotations(sample):
    return publish(sample, {"GITHUB_ACTIONS": "true"})


FORMATS = {
    "terminal": lambda sample: "\n".join(render(sample)),
    "html": lambda sample: html.unescape(re.sub(r"<[^>]*>", "", to_html(sample))),
    "markdown": to_markdown,
    "junit": lambda sample: html.unescape(to_junit(sample)),
    "github": lambda sample: "\n".join(annotations(sample)),
}


@pytest.fixture(params=FORMATS)
def shown(request):
    def shown(**changes):
        sample = report({"it": check("fail", failures=[failure("VOT-1", **changes)])})
        return FORMATS[request.param](sample)

    return shown


def text_of(steps, results=(), **options):
    return "\n".join(step_lines(steps, results, **options))


def with_one(odd, among=APPROVALS):
    return [*among[:616], odd, *among[617:]]


@pytest.mark.parametrize(
    ("odd", "said"),
    [
        ({"voter": "p617", "vote": "reject"}, '"reject"'),
        ({"voter": "p617", "vote": None}, "null"),
        ({"voter": "p44", "vote": "approve"}, '"p44"'),
        ({"voter": "p0617", "vote": "approve"}, '"p0617"'),
    ],
)
def test_the_odd_vote_among_a_thousand_is_shown(shown, odd, said):
    step = {"op": "count", "members": NAMES, "votes": with_one(odd), "rule": "unanimous"}
    text = shown(steps=[step], results=[{}])
    assert all(part in text for part in (said, '"p1000"', '"unanimous"', "998 more alike"))
    assert '"p300"' not in text


def test_the_odd_step_in_a_long_scenario_is_shown(shown):
    votes = with_one({"voter": "p617", "vote": "reject"})
    text = shown(steps=[{"op": "vote", **vote} for vote in votes], results=[{}] * 1000)
    assert '"reject"' in text
    assert "614 more steps alike" in text


def test_two_long_values_show_where_they_differ(shown):
    difference = Difference(at=["voters"], expected=NAMES, actual=with_one("q", NAMES))
    text = shown(difference=difference)
    assert 'first differs at element 617: expected "p617", got "q"' in text
    assert '"p616", "q", "p618"' in text


def test_what_is_short_is_whole():
    steps = [{"op": "open", "members": NAMES[:20]}, *({"op": "vote", **v} for v in APPROVALS[:20])]
    assert "…" not in text_of(steps)


def test_a_repeated_name_is_shown_where_it_first_came_too():
    assert text_of([{"op": "count", "votes": [*APPROVALS, APPROVALS[43]]}]).count('"p44"') == 2


def test_a_name_in_the_difference_or_the_last_step_is_kept():
    steps = [*({"op": "join", "name": name} for name in NAMES), {"op": "leave", "name": "p70"}]
    text = text_of(steps, difference=Difference(at=["left"], expected=["p500"], actual=[]))
    assert re.findall(r'join {"name": "(\w+)"', text) == ["p1", "p70", "p500", "p1000"]


def test_the_step_at_which_the_results_change_is_kept():
    results = [{"state": "open" if n < 500 else "won", "count": n} for n in range(1000)]
    text = text_of([{"op": "vote", **vote} for vote in APPROVALS], results)
    assert re.findall(r"(\d+)\. vote", text) == ["1", "500", "501", "1000"]


def test_rounds_of_several_steps_are_folded():
    steps = [{"op": op, "id": name} for name in NAMES for op in ("propose", "vote", "close")]
    assert re.findall(r"(\d+)\. ", text_of(steps)) == ["1", "2", "3", "2998", "2999", "3000"]


@pytest.mark.parametrize("odd", ["rejects", "repeats"])
def test_with_no_pattern_the_odd_one_still_stays_and_the_loss_is_stated(odd):
    random = Random(0)
    votes = [{"voter": random.randbytes(5).hex(), "vote": "approve"} for _ in range(1000)]
    vote = {"voter": "zoe", "vote": "reject"} if odd == "rejects" else votes[3]
    text = text_of([{"op": "count", "votes": with_one(vote, votes)}], room=2_000)
    assert text.count(vote["voter"]) == (1 if odd == "rejects" else 2)
    assert "more left out" in text
    assert len(text) < 2_000


def test_long_text_keeps_its_ends_its_length_and_what_breaks_its_pattern():
    text = f"start {'x' * 5000}\n{'x' * 5000} end"
    assert excerpts.excerpt(text, 200) == '"start xxx…xxx\\nxxx…xxx end" (10,011 characters)'


def test_two_long_texts_show_where_they_differ():
    text = Random(0).randbytes(2000).hex()
    difference = Difference(at=[], expected=f"{text}A{text}", actual=f"{text}B{text}")
    expected, actual, where = excerpts.contrast(difference)
    assert f"{text[-9:]}A" in expected
    assert f"{text[-9:]}B" in actual
    assert where.startswith("first differs at character 4,001:")


@pytest.mark.parametrize(("right", "wrong"), [(NAMES, NAMES[:-1]), ("x" * 999, "x" * 998 + "y")])
def test_a_stored_value_is_not_cut_before_it_can_differ(right, wrong):
    assert clipped(wrong, beside=right) == wrong


def test_a_cut_in_a_stored_value_is_not_called_the_difference():
    where = excerpts.contrast(Difference(at=[], expected=NAMES, actual=clipped(NAMES[:-1]))).where
    assert where == "the actual value is cut at element 200, and is right until there"


@pytest.mark.parametrize(("wrong", "said"), [(True, "element 100"), (1.0, "")])
def test_values_differ_as_the_protocol_has_it(wrong, said):
    difference = Difference(at=[], expected=[1] * 100, actual=[*[1] * 99, wrong])
    assert excerpts.contrast(difference).where[17:28] == said


LEAVES = st.sampled_from([None, True, 1, 2.5, "", "p1", "\x1b" * 90, NAMES[:40], {"$absent": True}])
VALUES = st.recursive(LEAVES, lambda v: st.lists(v) | st.dictionaries(st.sampled_from("abc"), v))


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(VALUES, VALUES)
def test_any_two_values_fit_their_room(expected, actual):
    shown = excerpts.contrast(Difference(at=[], expected=expected, actual=actual), 80)
    assert max(len(shown.expected), len(shown.actual)) <= 80


@pytest.mark.parametrize("profile", Suites())
def test_the_longest_fixtures_lose_only_repetition(profile):
    scenarios = {a.scenario for c in corpus_of(profile).checks.values() for a in c.assertions}
    for scenario in sorted(scenarios, key=lambda each: -len(str(each.steps)))[:10]:
        assert "left out" not in text_of(scenario.steps, room=3_600)


@pytest.mark.parametrize("filler", ["x", "🟢", "\x1b"])
def test_an_annotation_fits_what_github_shows(filler):
    for line in annotations(all_failing(20, filler=filler)):
        assert len(line.split("::")[2].replace("%0A", "\n")) <= 4_096
        assert "Run it alone" in line
