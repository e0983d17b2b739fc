import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quorumkit.plugin import Scope, Unspecified
from quorumkit.profiles.sensor import PROFILE
from quorumkit.profiles.sensor.scope import _COMMANDS
from quorumkit.profiles.sensor.steps import (
    QUERY,
    RESET,
    Config,
    advance,
    command,
    configure,
    reading,
    remove,
    restart,
)

PLAIN = configure()
BOOLEAN = configure(mode="boolean")
TIMED = configure(stale_ms=1000, heartbeat_ms=500)


def classify(*steps):
    return PROFILE.classify(list(steps), {})


def readings(*values):
    return list(map(reading, "abcdefg", values))


OPEN = {
    "no configure": [QUERY],
    "a second configure": [PLAIN, PLAIN],
    "an unknown setting": [configure(colour="red")],
    "a count written as a fraction": [configure(quorum=2.0)],
    "a count of 0": [configure(rule_n=0)],
    "an empty list": [configure(true_values=[])],
    "a comma in an expected topic": [configure(expected=["a,b"])],
    "a repeated expected topic": [configure(expected=["a", "a"])],
    "a word in capitals": [configure(true_values=["Open"])],
    "a word on both sides": [configure(true_values=["off"])],
    "time going back": [PLAIN, advance(-1)],
    "a beat at a stale instant": [TIMED, reading("a", 1), advance(1000)],
    "too many beats in all": [configure(heartbeat_ms=2), advance(5001), advance(5001)],
    "one stale source too many": [TIMED, advance(1), reading("a", 1), advance(500 * 5000)],
    "too long a time": [PLAIN, advance(2**53)],
    "numbers turning stale": [configure(stale_ms=9), reading("a", 1), reading("7", 1), advance(9)],
    "a number in a minority": [BOOLEAN, *readings(1, 1, 1, 0), reading("7", 0)],
    "a restart with nothing seen": [configure(persist=True, expected=["a"]), restart(0)],
    "a restart after a reset": [configure(persist=True), reading("a", 1), RESET, restart(0)],
    "a restart after a removal": [
        configure(persist=True),
        reading("a", 1),
        remove("a"),
        restart(0),
    ],
    "no payload": [PLAIN, {"op": "input", "msg": {"topic": "a"}}],
    "no value": [PLAIN, command("settrigger")],
    "no count": [BOOLEAN, command("settrigger", settrigger="atleastn")],
    "no topic to remove": [PLAIN, command("remove", removetopic=5)],
    "a fractional count": [BOOLEAN, command("setrelease", setrelease="atleastn", setreleasen=1.5)],
    "a fractional window": [PLAIN, command("setstale", setstale=1.5, setstaleunits="seconds")],
    "padded units": [PLAIN, command("setstale", setstale=1, setstaleunits=" hour")],
    "a mean on the trigger": [configure(trigger=0.15), *readings(0.1, 0.2)],
    "a median on the release": [configure(aggregation="median", release=1), *readings(0.9, 1.1)],
    "a mean on a new trigger": [PLAIN, *readings(0.1, 0.2), command("settrigger", settrigger=0.15)],
    "a mean as it was": [PLAIN, *readings(0.1, 0.2), reading("a", 0.1)],
    "a fraction that rounds": [
        BOOLEAN,
        command("settrigger", settrigger=0.6),
        *readings(1, 1, 1, 0, 0),
    ],
    "a sum that cancels": [PLAIN, *readings(1e20, 1, -1e20)],
    "a sum that overflows": [PLAIN, *readings(1e308)],
    "more digits than a double": [PLAIN, reading("a", "60.00000000000000000001")],
    "a number that underflows": [PLAIN, reading("a", "1e-999")],
    "a disputed space in a payload": [PLAIN, reading("a", "\ufeff5")],
    "a disputed space as a topic": [PLAIN, reading("\xa0", 5)],
    "a disputed letter in a command": [PLAIN, reading("a", "reſet")],
    "a disputed letter in a word": [
        configure(mode="boolean", true_values=["ß"]),
        reading("a", "SS"),
    ],
    "1.0 as a boolean": [BOOLEAN, reading("a", 1.0)],
    "a lone surrogate": [PLAIN, reading("a", 1, note=["\ud800"])],
    "a huge integer": [PLAIN, reading("a", 2**53 + 1)],
}
SETTLED = {
    "a beat just before a stale instant": [TIMED, advance(1), reading("a", 1), advance(2000)],
    "a beat moved by a restart": [
        configure(stale_ms=1000, heartbeat_ms=500, persist=True),
        reading("a", 1),
        restart(1),
        advance(2000),
    ],
    "the most beats": [configure(heartbeat_ms=2), advance(5001), advance(5000)],
    "beats that fall in a downtime": [configure(heartbeat_ms=1), restart(10**6), advance(5000)],
    "the longest timers": [configure(stale_ms=2**53, heartbeat_ms=2**53), reading("a", 1)],
    "one number turning stale": [configure(stale_ms=9), reading("7", 1), advance(9)],
    "a restart without persist": [PLAIN, restart(0)],
    "a round mean on the trigger": [configure(trigger=0.375), *readings(0.25, 0.5)],
    "a maximum on the trigger": [configure(aggregation="max", trigger=0.2), *readings(0.1, 0.2)],
    "a mean on a dropped release": [configure(trigger=0, release=0.15), *readings(0.1, 0.2)],
    "an outlier that is trimmed": [configure(aggregation="trimmedmean"), *readings(1, 2, 1e308)],
    "a repeat that is always sent": [configure(emit_on_change=False), *readings(0.1) * 2],
    "an umlaut in capitals": [configure(mode="boolean", true_values=["ö"]), reading("a", "Ö")],
    "null in boolean mode": [BOOLEAN, reading("a", None)],
    "text that SEN-9 names": [PLAIN, *readings("abc", "NaN", "12abc", "21,5", "1_000")],
}


@pytest.mark.parametrize("steps", OPEN.values(), ids=OPEN)
def test_an_open_case_is_turned_down_at_its_own_step(steps):
    with pytest.raises(Unspecified) as raised:
        classify(*steps)
    assert raised.value.step == len(steps) - 1


@pytest.mark.parametrize("steps", SETTLED.values(), ids=SETTLED)
def test_the_neighbours_of_open_cases_are_required(steps):
    assert classify(*steps).level == "MUST"


@pytest.mark.parametrize("junk", ["", " ", None, True, [], {}, "Infinity", "1e999", "0x10", "١"])
def test_what_only_looks_like_a_number_is_recommended_wherever_a_number_is_read(junk):
    for steps in (
        [PLAIN, reading("a", junk)],
        [PLAIN, command("setrelease", setrelease=junk)],
        [PLAIN, command("setstale", setstale=junk)],
        [BOOLEAN, command("settrigger", settrigger=junk)],
        [BOOLEAN, command("settrigger", settrigger="atleastn", settriggern=junk)],
    ):
        assert classify(*steps).level == "SHOULD"


def test_a_built_in_name_is_recommended_wherever_a_topic_stands():
    assert classify(configure(expected=["toString"])).level == "SHOULD"
    assert classify(PLAIN, reading("__proto__", 1)).level == "SHOULD"
    assert classify(PLAIN, remove("constructor")).level == "SHOULD"


@pytest.mark.parametrize(
    ("steps", "features"),
    [
        ([configure(mode="numeric"), QUERY, advance(5), reading("a", " reset")], set()),
        ([BOOLEAN], {"boolean"}),
        ([configure(rule="any", stale_ms=0)], {"boolean", "staleness"}),
        ([configure(heartbeat_ms=0, persist=False)], {"heartbeat", "persistence"}),
        ([PLAIN, restart(0)], {"persistence"}),
        ([PLAIN, reading("a", "RESET")], {"commands"}),
        ([PLAIN, command("setstale", setstale=0)], {"commands", "staleness"}),
    ],
)
def test_a_scenario_needs_the_features_of_its_settings_and_steps(steps, features):
    assert classify(*steps).features == features


WORDS = st.sampled_from([*sorted(_COMMANDS), "atleastn", "boolean", "a", "1e99999999999999999999"])
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3) | WORDS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(WORDS, inner, max_size=2),
    max_leaves=3,
)
KEYS = ("topic", "removetopic", "settrigger", "settriggern", "setstale", "setstaleunits")
MESSAGES = st.fixed_dictionaries({"payload": WORDS | JUNK}, optional=dict.fromkeys(KEYS, JUNK))
CONFIGS = st.dictionaries(st.sampled_from(Config.__struct_fields__), JUNK, max_size=1)


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(st.sampled_from([{}, {"mode": "boolean"}]) | CONFIGS | JUNK, MESSAGES | JUNK, JUNK)
def test_any_json_is_either_turned_down_or_run_by_the_reference(config, msg, ms):
    steps = [{"op": "configure", "config": config}, {"op": "input", "msg": msg}, advance(ms)]
    try:
        assert isinstance(classify(*steps), Scope)
    except Unspecified as open_case:
        steps = steps[: open_case.step]
    assert all("sends" in result for result in PROFILE.reference(steps, {}))
