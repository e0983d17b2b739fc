"""What follows from declaring a step as a type."""

import json
from typing import Annotated, Any, Literal

import jsonschema
import pytest
from hypothesis import given, settings
from msgspec import UNSET, UnsetType

from quorumkit._kit.suites import Suites
from quorumkit.plugin import (
    Duration,
    Identifier,
    Object,
    Operation,
    Payload,
    Scope,
    StepType,
    StepTypes,
    Text,
    Unspecified,
    classifier,
    fields,
    needs,
    sweep,
    unspecified,
    valid,
)
from tests_support.fuzzing import with_a_part_replaced
from tests_support.samples import ROOT


class Seat(Object, frozen=True):
    name: Identifier
    side: Literal["left", "right"] = "left"


class OpenMeeting(StepType, frozen=True):
    seats: Annotated[Any, valid(list[Seat])]

    OPENS = True


class Speak(StepType, frozen=True):
    by: Identifier
    words: Text
    limit: Annotated[Duration, needs("timer")] = 0
    attachment: Payload = None
    seat: Seat | UnsetType = UNSET

    RESULT = fields("heard")
    REFUSALS = ("no-seat",)


class Adjourn(StepType, frozen=True):
    FEATURES = ("adjournment",)


OPERATIONS = StepTypes(OpenMeeting, Speak, Adjourn)
OPEN = {"op": "open_meeting", "seats": [{"name": "a"}]}
SPEAK = {"op": "speak", "by": "a", "words": "Aye"}
ADJOURN = {"op": "adjourn"}


@classifier(OPERATIONS)
def classify(scenario):
    is_over = False
    for step in scenario:
        if is_over:
            unspecified("nothing may follow `adjourn`")
        is_over = isinstance(step, Adjourn)


def test_the_types_give_the_operations():
    assert list(OPERATIONS) == ["open_meeting", "speak", "adjourn"]
    assert OPERATIONS["speak"] == Operation(
        required=("by", "words"),
        optional=("limit", "attachment", "seat"),
        result=fields("heard"),
        refusals=("no-seat",),
    )


def test_the_types_say_which_fields_are_identifiers_text_and_durations():
    roles = {f.path: f.role for each in OPERATIONS.fields.values() for f in each if f.role}
    assert roles == {
        ("seats", "*", "name"): "identifier",
        ("by",): "identifier",
        ("words",): "text",
        ("limit",): "duration",
        ("seat", "name"): "identifier",
    }


@pytest.mark.parametrize(
    ("steps", "scope"),
    [
        ([OPEN, SPEAK], Scope()),
        ([{**OPEN, "seats": [7, None]}], Scope()),
        ([OPEN, {**SPEAK, "attachment": [2.0]}], Scope()),
        ([OPEN, {**SPEAK, "words": "constructor"}], Scope()),
        ([OPEN, {**SPEAK, "by": "constructor"}], Scope("SHOULD")),
        ([{**OPEN, "seats": [{"name": "__x__"}]}], Scope("SHOULD")),
        (
            [OPEN, {**SPEAK, "limit": 0}, ADJOURN],
            Scope("MUST", frozenset({"timer", "adjournment"})),
        ),
    ],
)
def test_the_types_give_the_level_and_the_features(steps, scope):
    assert classify(steps, {}) == scope


@pytest.mark.parametrize(
    ("steps", "reason"),
    [
        ([SPEAK], "must begin with `open_meeting`"),
        ([OPEN, OPEN], "only one `open_meeting`"),
        ([OPEN, {**SPEAK, "by": ""}], "`by` must be non-empty text"),
        ([OPEN, {**SPEAK, "limit": 2.0}], "`limit` must be an integer from 0 to 2^53"),
        ([OPEN, {**SPEAK, "seat": {"name": "a", "side": "up"}}], "one of left, right"),
        ([OPEN, {**SPEAK, "seat": {}}], "an object in `seat` lacks the required field `name`"),
        ([OPEN, {**SPEAK, "word": ""}], "did you mean 'words'?"),
        ([OPEN, {**SPEAK, "words": "\ud800"}], "lone surrogate"),
        ([OPEN, SPEAK, {**SPEAK, "attachment": {"a": [2**53 + 1]}}], "above 2^53"),
        ([OPEN, {**SPEAK, "attachment": -(2**53) - 1}], "above 2^53"),
        ([OPEN, {**SPEAK, "attachment": 2**64}], "above 2^53"),
        ([OPEN, {**SPEAK, "attachment": [2**64, "\ud800"]}], "lone surrogate"),
        ([OPEN, {**SPEAK, "attachment": float("nan")}], "not finite"),
        ([{**OPEN, "seats": [{"name": 2.0}]}], "written as 2.0"),
        ([OPEN, ADJOURN, SPEAK], "nothing may follow"),
    ],
    ids=ascii,
)
def test_an_unspecified_step_is_named_with_the_reason(steps, reason):
    with pytest.raises(Unspecified) as raised:
        classify(steps, {})
    assert reason in raised.value.reason
    assert raised.value.step == len(steps) - 1


@settings(max_examples=300)
@given(with_a_part_replaced({**SPEAK, "limit": 5, "seat": {"name": "a"}, "attachment": [1]}))
def test_any_json_in_a_step_has_a_scope_or_is_unspecified(step):
    try:
        assert isinstance(classify([OPEN, step if isinstance(step, dict) else {}], {}), Scope)
    except Unspecified as error:
        assert error.step == 1


def test_a_sweep_takes_ranges_of_requirements_and_a_size_for_each_depth():
    declared = sweep("c", protects="p", covers="A-9, A-2 to A-4", bound="to {:,}", sizes=(9, 1000))(
        lambda context, size: []
    )
    assert declared.requirements == ("A-9", "A-2", "A-3", "A-4")
    assert (declared.bound, declared.deep_bound) == ("to 9", "to 1,000")


@pytest.mark.parametrize("profile", Suites())
def test_every_built_in_profile_has_typed_steps_with_identifiers(profile):
    operations = Suites()[profile].profile.operations
    assert any(f.role == "identifier" for each in operations.fields.values() for f in each)


@pytest.mark.parametrize(
    ("changes", "is_valid"),
    [
        ({}, True),
        ({"threshold": "all", "type": "ranked"}, True),
        ({"now": "${now}", "participants": [{"$splice": "${all}"}]}, True),
        ({"participants": "a"}, False),
        ({"participants": [7]}, False),
        ({"now": -1}, False),
        ({"votes": [{"voter": "a"}]}, False),
    ],
    ids=str,
)
def test_the_fixture_schema_has_the_types_of_the_fields(changes, is_valid):
    schema = json.loads((ROOT / "docs/schemas/fixture.schema.json").read_text())
    step = {"op": "evaluate", "type": "majority", "participants": ["a"], "votes": []}
    steps = [{**step, "expires": 1, "now": 0, **changes}]
    document = {"profile": "threshold", "scenarios": [{"title": "t", "steps": steps}]}
    assert jsonschema.Draft202012Validator(schema).is_valid(document) == is_valid
