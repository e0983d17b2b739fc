import copy
import json
from pathlib import Path

import pytest

from quorumkit_reference.protocol.assent import run

SAMPLE = Path(__file__).parent / "samples" / "assent-record-1.json"
RECORD = json.loads(SAMPLE.read_bytes())["data"]
TERMS = RECORD["terms"]
ODD_VALUES = [None, True, -1, 1.5, 10**400, "x", "\ud800", [], [[]], {}, {"\ud800": 1}]


def variants(value):
    """The value with each of its parts, in turn, replaced by something odd or left out."""
    yield from ODD_VALUES
    if isinstance(value, dict):
        for key in value:
            yield {name: part for name, part in value.items() if name != key}
            yield from (value | {key: variant} for variant in variants(value[key]))
    elif isinstance(value, list):
        for index, part in enumerate(value):
            yield from ([*value[:index], odd, *value[index + 1 :]] for odd in variants(part))


@pytest.mark.parametrize(
    ("op", "field", "valid"), [("open", "terms", TERMS), ("adopt", "record", RECORD)]
)
def test_json_of_any_shape_is_taken_or_refused_with_the_one_code(op, field, valid):
    codes = {run([{"op": op, field: value}], {})[0].get("error") for value in variants(valid)}
    assert codes == {None, f"invalid-{field}"}


@pytest.mark.parametrize(
    "change", [{"version": True}, {"expires": False}, {"rule": {"at_least": True}}]
)
def test_a_boolean_is_not_an_integer(change):
    assert run([{"op": "open", "terms": TERMS | change}], {})[0]["error"] == "invalid-terms"


def test_expiry_is_refused_before_items_that_cannot_be_parsed():
    amend = {"op": "amend", "items": 7, "expires": 9000}
    steps = [{"op": "open", "terms": TERMS}, amend, {"op": "advance", "seconds": 3601}, amend]
    errors = [result.get("error") for result in run(steps, {})]
    assert errors == [None, "invalid-terms", None, "expired"]


def test_results_are_plain_json_and_the_steps_are_left_alone():
    steps = [{"op": "adopt", "record": RECORD}, {"op": "record"}, {"op": "decide"}]
    before = copy.deepcopy(steps)
    results = run(steps, {})
    assert results[1] == {"record": RECORD}
    assert repr(results) == repr(json.loads(json.dumps(results)))
    assert steps == before


def test_a_list_in_place_of_a_name_is_refused_like_any_stranger():
    grant = {"op": "delegate", "by": "a", "to": "e", "scope": [[]], "digest": RECORD["digest"]}
    steps = [{"op": "open", "terms": TERMS}, grant, {"op": "receipt", "by": [], "kind": "read"}]
    assert [each.get("error") for each in run(steps, {})] == [None, "unknown-item", "not-recipient"]
