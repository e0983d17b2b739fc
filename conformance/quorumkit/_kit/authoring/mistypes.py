"""Finds every place in a written step that does not have its declared type."""

from collections.abc import Iterator
from types import UnionType
from typing import Annotated, Any, NamedTuple, Union, get_args, get_origin

import msgspec
from msgspec import inspect as types

from _quorumkit_common.yamlfile import Located
from quorumkit._kit.macros import MACRO
from quorumkit._kit.spelling import respelt
from quorumkit._kit.steps import Field, StepTypes, unwrapped


class Mistype(NamedTuple):
    line: int
    cause: str
    is_key: bool
    """A key is unknown or missing, as opposed to a value that is wrong."""
    is_specified: bool
    """The specification says what such a value leads to, so a fixture may send it on purpose."""


class _Place(NamedTuple):
    key: str
    line: int
    is_specified: bool = False
    is_element: bool = False


def mistypes(step: Located, operations: StepTypes) -> Iterator[Mistype]:
    """The step's own keys are taken to be spelt right."""
    return _in_fields(step, operations.classes[step["op"]], False)


def _in_fields(value: Located, struct: Any, is_specified: bool) -> Iterator[Mistype]:
    for field in msgspec.structs.fields(struct):
        if (key := field.encode_name) in value:
            place = _Place(key, value.line_of(key), is_specified)
            yield from _in_value(value[key], field.type, place)


def _in_value(value: Any, type_: Any, place: _Place) -> Iterator[Mistype]:
    if _stands_for_another(value):
        return
    info, notes = unwrapped(types.type_info(type_))
    fits = _fits(value, type_)
    inside = list(_in_parts(value, type_, place))
    yield from inside
    if not fits and all(each.is_specified > place.is_specified for each in inside):
        if not any(map(_stands_for_another, value if type(value) is list else ())):
            words = Field((), info, notes, True).in_words()
            cause = f"{'each of ' * place.is_element}`{place.key}` must be {words}"
            yield Mistype(place.line, cause, False, place.is_specified)
    elif fits and "valid" in notes:
        yield from _in_value(value, notes["valid"], place._replace(is_specified=True))


def _in_parts(value: Any, type_: Any, place: _Place) -> Iterator[Mistype]:
    origin, arguments = get_origin(type_), get_args(type_)
    if origin is Annotated:
        yield from _in_parts(value, arguments[0], place)
    elif origin in (Union, UnionType):
        for alternative in arguments:
            yield from _in_parts(value, alternative, place)
    elif origin is list and type(value) is list:
        for part in value:
            line = part.line if type(part) is Located else place.line
            yield from _in_value(part, arguments[0], place._replace(line=line, is_element=True))
    elif origin is dict and type(value) is Located:
        for key, part in value.items():
            inner = place._replace(line=value.line_of(key), is_element=True)
            yield from _in_value(part, arguments[1], inner)
    elif type(value) is Located and isinstance(type_, type) and issubclass(type_, msgspec.Struct):
        yield from _in_object(value, type_, place)


def _in_object(value: Located, struct: Any, place: _Place) -> Iterator[Mistype]:
    fields = {field.encode_name: field for field in msgspec.structs.fields(struct)}
    wrong: list[tuple[int, str]] = []
    meant = respelt(value, fields, f"key in `{place.key}`:", lambda *each: wrong.append(each))
    if not struct.__struct_config__.forbid_unknown_fields:
        wrong.clear()
    wrong += [
        (value.line, f"an object in `{place.key}` needs the key `{key}`")
        for key, field in fields.items()
        if field.required and key not in meant
    ]
    yield from (Mistype(line, cause, True, place.is_specified) for line, cause in wrong)
    yield from _in_fields(meant, struct, place.is_specified)


def _fits(value: Any, type_: Any) -> bool:
    try:
        msgspec.convert(value, type_)
    except (msgspec.ValidationError, UnicodeEncodeError):
        return False
    return True


def _stands_for_another(value: Any) -> bool:
    """Whether it is a name such as `$digest`, or a variable or macro that was not expanded."""
    if type(value) is Located:
        return any(map(MACRO.fullmatch, value))
    return type(value) is str and (value.startswith("$") or "${" in value)
