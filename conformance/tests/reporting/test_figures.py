"""The pictures that the profiles `assent`, `sensor` and `motion` make."""

import copy
from random import Random

import msgspec
import pytest

from quorumkit._kit.choices import defaults
from quorumkit.figures import Figure
from quorumkit.plugin import Unspecified
from quorumkit.profiles.motion import steps as motion
from tests_support.strength import corpus_of, report_on, second_implementation

GARBAGE = [None, True, -1, 10**400, float("nan"), "", "\ud800" * 999, [], [[]], {}, {"id": []}]


def drawn(profile, steps, change=lambda results: None):
    """The figure for the reference's results, after `change`."""
    suite = corpus_of(profile).suites[profile]
    steps = suite.bind(steps)
    expected = suite.profile.reference(steps, {})
    results = copy.deepcopy(expected)
    change(results)
    [figure] = suite.profile.figures(steps, expected, results)
    return figure


def proposal(*steps, recipients=("a", "b"), items=("i1", "i2")):
    terms = {
        "id": "p",
        "version": 1,
        "recipients": list(recipients),
        "items": [{"id": id, "text": ""} for id in items],
        "rule": {"at_least": 1},
        "expires": 10,
        "silence_agreed_by": [],
    }
    return [{"op": "open", "terms": terms}, *steps]


def answer(by, item, state):
    return {"op": "respond", "by": by, "item": item, "state": state, "digest": "$digest"}


def differences(grid):
    return {
        (row.label, column): (cell.text, cell.actual)
        for row in grid.rows
        for column, cell in zip(grid.columns, row.cells, strict=True)
        if cell.actual is not None
    }


def test_the_grid_has_each_state_and_each_decision():
    grid = drawn("assent", proposal(answer("a", "i1", "ACCEPTED"), answer("b", "i2", "DECLINED")))
    assert grid.title == "Answers after step 3. Rule: at least 1; open"
    assert [[cell.text for cell in row.cells] for row in grid.rows] == [
        ["accepted", "silent"],
        ["silent", "declined"],
        ["authorized (has 1, needs 1)", "not authorized (has 0, needs 1)"],
    ]
    assert differences(grid) == {}


def test_a_wrong_record_shows_in_its_cell_even_in_a_large_group():
    def change(results):
        results[-1]["record"]["answers"][-1].update(state="ACCEPTED", by="e")

    names = [f"n{number}" for number in range(40)]
    grid = drawn("assent", proposal({"op": "record"}, recipients=names, items=names), change)
    assert differences(grid) == {("n39", "n39"): ("silent", "accepted by e")}
    assert (len(grid.rows), len(grid.columns)) == (13, 6)
    assert grid.title.endswith("Not all are shown")


def test_a_wrong_decision_shows_with_whom_it_counted():
    def change(results):
        item = results[-1]["items"][1]
        item.update(authorized=True, accepts=1.0, follow_up=item["follow_up"][:1])

    assert differences(drawn("assent", proposal({"op": "decide"}), change)) == {
        ("b", "i2"): ("follow-up: remind", "no follow-up"),
        ("decision", "i2"): ("not authorized (has 0, needs 1)", "authorized (has 1, needs 1)"),
    }


def test_an_answer_that_was_wrongly_taken_shows_in_its_cell():
    steps = proposal(answer("a", "i1", "DECLINED"), answer("a", "i1", "ACCEPTED"))
    grid = drawn("assent", steps, lambda results: results[-1].clear())
    assert differences(grid) == {("a", "i1"): ("answer refused: already-answered", "answer taken")}
    assert grid.rows[0].cells[0].context == "declined"


@pytest.mark.parametrize(
    ("change", "shown"),
    [({"accepts": "0"}, 'has "0"'), ({"accepts": 1e-7}, "has 1e-07"), ({"required": []}, "a list")],
)
def test_a_wrong_type_or_a_near_number_never_looks_like_the_right_value(change, shown):
    grid = drawn("assent", proposal({"op": "decide"}), lambda r: r[-1]["items"][0].update(change))
    assert shown in differences(grid)["decision", "i1"][1]


def test_a_state_in_the_grids_own_word_is_still_wrong():
    steps = proposal(answer("a", "i1", "ACCEPTED"), {"op": "record"})
    grid = drawn("assent", steps, lambda r: r[-1]["record"]["answers"][0].update(state="accepted"))
    assert differences(grid) == {("a", "i1"): ("accepted", '"accepted"')}


def test_a_grid_agrees_when_the_difference_is_not_in_it():
    steps = proposal({"op": "record"})
    assert drawn("assent", steps, lambda results: results[-1]["record"].update(as_of=9)).agrees


def node(*steps, **config):
    return [{"op": "configure", "config": config}, *steps]


def send(payload, topic="s1", **more):
    return {"op": "input", "msg": {"payload": payload, "topic": topic, **more}}


def series(chart):
    return {part.label: part.values for part in (*chart.lines, *chart.bands)}


def test_the_chart_follows_the_aggregate_the_thresholds_and_the_latch():
    restart = {"op": "restart", "downtime_ms": 1500}
    steps = [send(70), send(57), send("setrelease", setrelease=58), restart]
    chart = drawn("sensor", node(*steps, trigger=60, release=55))
    assert chart.moments[-2:] == [("step 4", "0 s"), ("step 5", "1.5 s")]
    assert series(chart) == {
        "trigger": [60, 60, 60, 60],
        "release": [55, 55, 58, 55],
        "aggregate": [70, 57, 57, None],
        "triggered": [True, True, False, False],
    }


def test_what_happens_while_the_clock_advances_is_drawn():
    steps = [send(10), {"op": "advance", "ms": 1}, send(90, "s2"), {"op": "advance", "ms": 999}]
    chart = drawn("sensor", node(*steps, trigger=60, release=70, stale_ms=100))
    assert chart.moments[-2:] == [("step 5", "during it"), ("step 5", "1 s")]
    assert series(chart)["aggregate"] == [10, 10, 50, 90, None]
    assert "release" not in series(chart)


def test_a_boolean_rule_is_drawn_as_a_fraction():
    steps = node(send(True), send(False, "s2"), mode="boolean", rule="all", release_rule="any")
    chart = series(drawn("sensor", steps))
    assert (chart["trigger"], chart["release"]) == ([1, 1], [1, 0.5])


def test_what_differs_is_drawn_twice():
    def change(results):
        results[-1]["sends"][0][3].update(aggregate=40, consensusState="untriggered")

    chart = drawn("sensor", node(send(70), send(80), trigger=60), change)
    assert chart.title == (
        "The aggregate against the trigger, step by step. At step 3 it should be 80, but was 40."
    )
    assert (chart.wrong_from, chart.agrees) == (1, False)
    assert series(chart) == {
        "trigger": [60, 60],
        "expected aggregate": [70, 80],
        "aggregate as last reported": [70, 40],
        "triggered, expected": [True, True],
        "triggered, actual": [True, False],
    }


@pytest.mark.parametrize(
    ("given", "said"), [("80", '"80"'), (None, "null"), (80.0000002, "80.0000002")]
)
def test_the_caption_tells_what_the_lines_cannot(given, said):
    steps = node(send(70), send(80))
    chart = drawn("sensor", steps, lambda r: r[-1]["sends"][0][3].update(aggregate=given))
    assert chart.title == f"The aggregate, step by step. At step 3 it should be 80, but was {said}."
    assert chart.bands == []


def test_a_chart_agrees_when_only_an_earlier_step_or_another_field_differs():
    def change(results):
        results[1]["sends"][0][3].update(aggregate=0)
        results[2]["sends"][0][3].update(topic="other")

    chart = drawn("sensor", node(send(70), send(80)), change)
    assert (chart.wrong_from, chart.agrees) == (None, True)


def test_one_value_with_no_threshold_is_no_picture():
    profile, steps = corpus_of("sensor").suites["sensor"].profile, node(send(70))
    assert profile.figures(steps, profile.reference(steps, {}), [{}, {}]) == []


def test_a_long_scenario_is_drawn_by_its_end():
    chart = drawn("sensor", node(*map(send, range(500))))
    assert chart.title == "The aggregate, from step 462 on."
    assert series(chart)["aggregate"] == list(range(460, 500))


def spoilt(value, random):
    if random.random() < 0.12:
        return random.choice(GARBAGE)
    if isinstance(value, dict):
        return {key: spoilt(part, random) for key, part in value.items()}
    return [spoilt(part, random) for part in value] if isinstance(value, list) else value


@pytest.mark.parametrize("profile", ["assent", "sensor"])
def test_garbage_for_any_fixture_gives_a_small_figure_that_can_be_stored(profile):
    corpus, random = corpus_of(profile), Random(0)
    suite = corpus.suites[profile]
    scenarios = dict.fromkeys(p.scenario for c in corpus.checks.values() for p in c.assertions)
    made = 0
    for steps in (scenario.steps for scenario in scenarios):
        try:
            features = suite.scope(steps, {}).features
        except Unspecified:
            continue
        expected = suite.expected_results(steps, features, {})
        results = [{key: spoilt(part, random) for key, part in r.items()} for r in expected]
        figures = suite.profile.figures(steps, expected, results)
        stored = msgspec.json.encode(figures)
        assert len(stored) < 15_000
        assert msgspec.json.decode(stored, type=list[Figure]) == figures
        made += len(figures)
    assert made > len(scenarios) / 2


@pytest.mark.parametrize(
    ("profile", "title"),
    [("assent", "Four agents and three items"), ("sensor", "The routing suite")],
)
def test_a_passing_run_illustrates(profile, title):
    report = report_on(profile, second_implementation(profile, {}), depth="fixtures")
    assert title in [check.scenario for check in report.checks.values() if check.figures]


def bars_of(steps, change=dict, **choices):
    profile = corpus_of("motion").suites["motion"].profile
    choices = defaults(profile.choices) | {k.replace("_", "-"): v for k, v in choices.items()}
    *earlier, last = expected = profile.reference(steps, choices)
    [figure] = profile.figures_under(steps, expected, [*earlier, change(last)], choices)
    assert msgspec.json.decode(msgspec.json.encode(figure), type=Figure) == figure
    return figure


CLOSED_MOTION = [
    motion.init({"a": 5, "b": 3, "c": 1, "d": 2}, quorum=75, veto=20),
    motion.propose("m"),
    *(motion.vote("m", *each) for each in (("a", "approve"), ("b", "abstain"), ("c", "veto"))),
    motion.advance(4000),
    motion.status("m"),
]


def test_a_motions_sums_are_drawn_against_each_bound():
    figure = bars_of(CLOSED_MOTION, lambda result: {**result, "outcome": "rejected"})
    assert (figure.outcome.text, figure.outcome.actual) == ("approved", "rejected")
    assert not figure.agrees
    assert [(bar.label, bar.text, bar.mark) for bar in figure.bars] == [
        ("Votes", "5 approve, 3 abstain, 1 veto", None),
        ("Quorum", "9 present; it needs at least 8.25 (75% of 11): met", 8.25),
        ("Support", "5 approve; it needs more than 3 (50% of 6): met", 3),
        ("Veto", "1 veto; it is stopped by more than 1.8 (20% of 9): not stopped", 1.8),
    ]


def test_the_bounds_follow_the_choices():
    choices = {"quorum_counts": "approve", "quorum_rounding": "down", "support_bound": "at-least"}
    _, quorum, support, _ = bars_of(CLOSED_MOTION, support_of="total", **choices).bars
    assert quorum.text == "5 present; it needs at least 8 (75% of 11, rounded down): not met"
    assert support.text == "5 approve; it needs at least 5.5 (50% of 11): not met"


def test_wrong_sums_get_a_bar_of_their_own_unless_they_are_garbage():
    reported = bars_of(CLOSED_MOTION, lambda result: {**result, "approve": "1"}).bars[1]
    assert (reported.is_actual, reported.text) == (True, "1 approve, 3 abstain, 1 veto")
    for junk in [*GARBAGE, "9" * 5000, "05", 5]:
        figure = bars_of(CLOSED_MOTION, lambda result, junk=junk: dict.fromkeys(result, junk))
        assert not any(bar.is_actual for bar in figure.bars)
        assert figure.agrees


def test_a_refused_status_is_not_drawn_as_no_votes():
    assert bars_of(CLOSED_MOTION, lambda result: {"error": "refused"}).agrees


def test_few_votes_in_a_large_body_are_drawn_against_a_part_of_it():
    body, vote = motion.init({"a": 3, "b": 1005}), motion.vote("m", "a", "reject")
    steps = [body, motion.propose("m"), vote]
    assert bars_of([*steps, motion.status("m")]).whole == 1008
    figure = bars_of([*steps, motion.advance(4000), motion.status("m")])
    assert (figure.whole, figure.whole_label) == (10.08, "1/100 of the body's weight of 1,008")
