"""The operations, as types. A step that does not have its type is unspecified."""

from typing import Annotated, Literal

from msgspec import Meta

from quorumkit.plugin import Object, StepType, StepTypes, fields

MOST_SHARES = 1_000_000
Vote = Literal["for", "against", "none"]


class Holder(Object, frozen=True):
    shares: Annotated[int, Meta(ge=0, le=MOST_SHARES)]
    vote: Vote


class Count(StepType, frozen=True):
    holders: list[Holder]

    RESULT = fields("total", "in_favour", "carried")


OPERATIONS = StepTypes(Count)
