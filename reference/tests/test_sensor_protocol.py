import copy
import json

import pytest

from quorumkit_reference.protocol.sensor import run

ODD_VALUES = [None, True, -1, 0.5, 1e308, 10**400, "", "\ud800", "atleastn", [], [1], {}]


def test_results_are_plain_json_and_the_steps_are_left_alone():
    steps = [
        {"op": "configure", "config": {"mode": "boolean", "stale_ms": 50, "persist": True}},
        {"op": "input", "msg": {"topic": "a", "payload": "on", "meta": {"tags": [1]}}},
        {"op": "input", "msg": {"topic": "b", "payload": "off"}},
        {"op": "input", "msg": {"topic": "c", "payload": "off"}},
        {"op": "input", "msg": {"payload": "settrigger", "settrigger": "any"}},
        {"op": "restart", "downtime_ms": 50},
    ]
    before = copy.deepcopy(steps)
    results = run(steps, {})
    assert [len(result["sends"]) for result in results] == [0, 2, 1, 3, 2, 3]
    assert repr(results) == repr(json.loads(json.dumps(results)))
    assert steps == before


@pytest.mark.parametrize("mode", ["numeric", "boolean"])
@pytest.mark.parametrize("payload", ["remove", "settrigger", "setrelease", "setstale", 1])
def test_no_value_in_a_message_is_met_with_silence_or_spoils_a_restart(mode, payload):
    keys = ["topic", "removetopic", "settrigger", "setrelease", "setstale"]
    extras = ["settriggern", "setreleasen", "setstaleunits"]
    for value in ODD_VALUES:
        for extra in ODD_VALUES:
            msg = {"payload": payload} | dict.fromkeys(keys, value) | dict.fromkeys(extras, extra)
            steps = [
                {"op": "configure", "config": {"mode": mode, "persist": True}},
                {"op": "input", "msg": msg},
                {"op": "restart", "downtime_ms": 0},
            ]
            _, answered, restarted = run(steps, {})
            assert answered["sends"]
            assert restarted == {"sends": []}


def test_messages_share_the_entry_of_a_source_until_it_reports_again():
    readings = [("a", 1), ("b", 0.0), ("b", -0.0)]
    steps = [
        {"op": "configure", "config": {"emit_on_change": False}},
        *({"op": "input", "msg": {"topic": topic, "payload": value}} for topic, value in readings),
    ]
    before, after = (result["sends"][0][3]["sources"] for result in run(steps, {})[-2:])
    assert before["a"] is after["a"]
    assert [repr(each["b"]["value"]) for each in (before, after)] == ["0.0", "-0.0"]
