"""Steps as types. A profile declares each operation once, as a class with annotated fields.

The operations, most of `classify` and the fixture schema follow from those classes. So does what
the kit knows about a field: that it is an identifier, free text, a duration or a list.
"""

import re
import sys
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, TypeAlias

import msgspec
from msgspec import Meta
from msgspec import inspect as types

from quorumkit._kit.profile import Operation, Shape
from quorumkit._kit.values import LARGEST_INTEGER, JsonPath

Role: TypeAlias = Literal["identifier", "text", "duration", "time"]
EACH = "*"
"""In the path of a field, this stands for every element of a list or every value of a map."""


def role(name: Role) -> Meta:
    """Annotates a field with what it holds, where none of the types below has the right bounds."""
    return Meta(extra={"role": name})


Identifier = Annotated[str, role("identifier"), Meta(min_length=1, description="non-empty text")]
Text = Annotated[str, role("text")]
"""Free text, which an implementation stores or measures and does not interpret."""
Integer = Annotated[int, Meta(ge=-LARGEST_INTEGER, le=LARGEST_INTEGER)]
Count = Annotated[int, Meta(ge=0, le=LARGEST_INTEGER)]
Positive = Annotated[int, Meta(ge=1, le=LARGEST_INTEGER)]
Number = Integer | Annotated[float, Meta(ge=-sys.float_info.max, le=sys.float_info.max)]
Duration = Annotated[Count, role("duration")]
Time = Annotated[Count, role("time")]
Payload = Annotated[Any, Meta(extra={"is_payload": True})]
"""Any JSON in which 2.0 is the number 2. In a field of the type `Any`, 2.0 is unspecified."""


def valid(accepted: Any) -> Meta:
    """Annotates a field whose other values are specified too, because they must be refused."""
    return Meta(extra={"valid": accepted})


def needs(feature: str) -> Meta:
    """Annotates a field that a step may have only when the feature is claimed."""
    return Meta(extra={"feature": feature})


class Object(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The base class for a JSON object inside a step. A field with a default is optional."""


def _snake_case(name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower()


class StepType(Object, frozen=True, tag_field="op", tag=_snake_case):
    """The base class for an operation. `AuditList` has the `op` `audit_list`; `tag=` renames it.

    A stub for the profile shows the subclass's docstring, so that should say what the step does.
    """

    RESULT: ClassVar[Shape] = Shape()
    REFUSALS: ClassVar[tuple[str, ...]] = ()
    """The codes, in the order in which they are tried."""
    FEATURES: ClassVar[tuple[str, ...]] = ()
    READS_ONLY: ClassVar[bool] = False
    """Whether it only shows state, so that the kit may add it to any scenario to see more."""
    OPENS: ClassVar[bool] = False
    """Whether it opens a scenario. If any operation does, a scenario has just one, at its start."""


def is_of_type(value: Any, type_: type[Object]) -> bool:
    """Whether a JSON value is an object with just these fields, each of its valid type."""
    try:
        msgspec.convert(value, type_)
    except (msgspec.ValidationError, UnicodeEncodeError):
        return False
    return True


class Field(NamedTuple):
    """A place in a step, at any depth."""

    path: tuple[str, ...]
    type: types.Type
    notes: Mapping[str, Any]
    """What its annotations say: `role`, `valid`, `feature`, `is_payload`, `description`, and
    `default`, the words for a default that depends on earlier steps."""
    is_checked: bool
    """False inside a `valid` type, where a step may hold any other value too."""

    @property
    def role(self) -> Role | None:
        return self.notes.get("role")

    @property
    def is_measure(self) -> bool:
        """Whether a number here may have a fraction."""
        return isinstance(self.type, types.FloatType) or "is_payload" in self.notes

    @property
    def words(self) -> list[str]:
        """The fixed set of words that it takes, if it has one."""
        values = self.type.values if isinstance(self.type, types.LiteralType) else ()
        return [value for value in values if isinstance(value, str)]

    def values_in(self, steps: list[Any]) -> list[Any]:
        """The values that these steps hold at this place. The steps may be any JSON."""
        values = steps
        for key in self.path:
            if key != EACH:
                values = [each[key] for each in values if isinstance(each, dict) and key in each]
            else:
                values = [part for each in values for part in _elements(each)]
        return values

    def is_at(self, path: JsonPath) -> bool:
        """Whether this path into a step leads to the field."""
        keys = zip(self.path, path, strict=False)
        return len(path) == len(self.path) and all(own in (key, EACH) for own, key in keys)

    def in_words(self) -> str:
        """What a value must be, for a message."""
        if description := self.notes.get("description"):
            return str(description)
        return type_in_words(self.type)


class StepTypes(Mapping[str, Operation]):
    """A profile's step types. As a mapping, it is the `operations` of a `Profile`."""

    def __init__(self, *classes: type[StepType]) -> None:
        self.classes = {str(each.__struct_config__.tag): each for each in classes}
        self._operations = {op: _operation(each) for op, each in self.classes.items()}

    def __getitem__(self, op: str) -> Operation:
        return self._operations[op]

    def __iter__(self) -> Iterator[str]:
        return iter(self._operations)

    def __len__(self) -> int:
        return len(self._operations)

    @cached_property
    def fields(self) -> Mapping[str, list[Field]]:
        """Every place in a step of each operation, the outer ones first."""
        infos = types.multi_type_info(self.classes.values())
        return {
            op: list(_fields(info, (), True))[1:]
            for op, info in zip(self.classes, infos, strict=True)
        }

    @cached_property
    def words(self) -> list[Field]:
        """The places that take one of a fixed set of words."""
        fields = (field for each in self.fields.values() for field in each)
        return list({f.path: f for f in fields if isinstance(f.type, types.LiteralType)}.values())

    @cached_property
    def literals(self) -> list[str]:
        """The words that those places take."""
        fields = (field for each in self.fields.values() for field in each)
        return list(dict.fromkeys(word for field in fields for word in field.words))


def waits_among(operations: StepTypes) -> dict[str, str]:
    """The operations that take only a duration and let that time pass, each with its key."""
    return {
        op: fields[0].path[0]
        for op, fields in operations.fields.items()
        if [field.role for field in fields] == ["duration"]
    }


def unwrapped(info: types.Type) -> tuple[types.Type, dict[str, Any]]:
    """A type without its annotations, and what those say."""
    if not isinstance(info, types.Metadata):
        return info, {}
    # Annotations nest where an optional field has an annotated type and a note of its own.
    type_, notes = unwrapped(info.type)
    return type_, {**notes, **(info.extra_json_schema or {}), **(info.extra or {})}


def _operation(step_type: type[StepType]) -> Operation:
    declared = msgspec.structs.fields(step_type)
    return Operation(
        required=tuple(field.encode_name for field in declared if field.required),
        optional=tuple(field.encode_name for field in declared if not field.required),
        result=step_type.RESULT,
        refusals=step_type.REFUSALS,
    )


def _fields(info: types.Type, path: tuple[str, ...], is_checked: bool) -> Iterator[Field]:
    type_, notes = unwrapped(info)
    yield Field(path, type_, notes, is_checked)
    if "valid" in notes:
        yield from _fields(types.type_info(notes["valid"]), path, False)
    match type_:
        case types.StructType(fields=declared):
            for field in declared:
                yield from _fields(field.type, (*path, field.encode_name), is_checked)
        case types.ListType(item_type=inner) | types.DictType(value_type=inner):
            yield from _fields(inner, (*path, EACH), is_checked)
        case types.UnionType(types=alternatives):
            for alternative in alternatives:
                yield from _fields(alternative, path, is_checked)


def _elements(value: Any) -> Any:
    return value.values() if isinstance(value, dict) else value if type(value) is list else ()


def type_in_words(type_: types.Type) -> str:
    """What a value of this type is, without regard to what it holds."""
    match type_:
        case types.LiteralType(values=values):
            return f"one of {', '.join(map(str, values))}"
        case types.IntType(ge=int(least), le=int(most)):
            bounds = f"an integer from {least} to {most}"
            return bounds.replace(str(LARGEST_INTEGER), "2^53")
        case types.StructType(fields=declared):
            return f"an object with no keys but {', '.join(f.encode_name for f in declared)}"
        case types.UnionType(types=alternatives):
            return ", or ".join(type_in_words(unwrapped(each)[0]) for each in alternatives)
    return _WORDS.get(type(type_), "of another type")


_WORDS: Mapping[type, str] = {
    types.StrType: "text",
    types.BoolType: "true or false",
    types.IntType: "an integer",
    types.FloatType: "a number",
    types.NoneType: "null",
    types.ListType: "a list",
    types.DictType: "an object",
}
