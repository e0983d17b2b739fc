"""JSON Schemas, made from the same definitions that read and write the files."""

from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec import inspect as types

from _quorumkit_common.yamlfile import Located
from quorumkit._kit.authoring.vectors import Vector
from quorumkit._kit.fixtures import CHECK, FILE, FORMAT, SCENARIO, Form
from quorumkit._kit.profile import Profile
from quorumkit._kit.report.model import Report
from quorumkit._kit.steps import StepTypes, unwrapped
from quorumkit._kit.suites import Suite

Schema = dict[str, Any]

_DIALECT = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
_TYPES = {str: "string", int: "integer", bool: "boolean", list: "array", Located: "object"}
_VARIABLE = {"type": "string", "pattern": r"\$\{"}
_MACROS = ("$for", "$splice", "$repeat", "<<")
_EXPANSION = {
    "description": "A variable or a macro, which stands for a value.",
    "anyOf": [_VARIABLE, *({"type": "object", "required": [key]} for key in _MACROS)],
}
_JSON_TYPES: Mapping[type, str] = {
    types.StrType: "string",
    types.IntType: "integer",
    types.FloatType: "number",
    types.BoolType: "boolean",
    types.NoneType: "null",
    types.ListType: "array",
    types.DictType: "object",
    types.StructType: "object",
}
_CONSTRAINTS: Mapping[type, dict[str, str]] = {
    types.StrType: {"min_length": "minLength", "max_length": "maxLength", "pattern": "pattern"},
    types.IntType: {"ge": "minimum", "le": "maximum"},
    types.ListType: {"min_length": "minItems", "max_length": "maxItems"},
}


def report_schema() -> Schema:
    return {**_DIALECT, "title": "A quorumkit report", **msgspec.json.schema(Report)}


def export_schema() -> Schema:
    """The schema of one line that `quorumkit export` prints."""
    schema = msgspec.json.schema(Vector)
    expected = _ref("expected")
    members = {"type": "object", "additionalProperties": expected}
    matchers = {
        "$absent": {"description": "The key is not there.", "const": True},
        "$one_of": {"description": "Any of these is right.", **_list_of(expected), "minItems": 1},
        "$exact": {"description": "An object with these keys and no others.", **members},
        "$near": {
            "description": "A number that differs from the first by at most the second.",
            **_list_of({"type": "number"}),
            "minItems": 2,
            "maxItems": 2,
        },
    }
    schema["$defs"]["Vector"]["properties"]["expected"]["items"] = {"type": "object", **expected}
    schema["$defs"]["expected"] = {
        "description": "A JSON value. An object with just one of these keys is a matcher.",
        "items": expected,
        "if": {"maxProperties": 1},
        "then": {"properties": matchers, "additionalProperties": expected},
        "else": {"additionalProperties": expected},
    }
    return {**_DIALECT, "title": "A quorumkit vector", **schema}


def fixture_schema(suites: Mapping[str, Suite]) -> Schema:
    """The schema of fixture files, for an editor. It accepts some mistakes that `lint` finds."""
    definitions: Schema = {"expansion": _EXPANSION}
    for suite in suites.values():
        definitions |= _definitions(suite)
    by_profile = [_when("profile", name, _ref(f"{name}-file")) for name in suites]
    file = _of_form(FILE, format={"const": FORMAT}, profile={"enum": list(suites)})
    return {
        **_DIALECT,
        "title": "quorumkit fixtures",
        **file,
        "allOf": by_profile,
        "$defs": definitions,
    }


def _definitions(suite: Suite) -> Schema:
    profile, name = suite.profile, suite.profile.name
    choices = {choice: {"enum": list(values)} for choice, values in profile.choices.items()}
    needs = {
        "features": _list_of({"enum": list(profile.features)} if profile.features else False),
        "choices": {"type": "object", "properties": choices, "additionalProperties": False},
    }
    scenario = _of_form(SCENARIO, **needs, steps=_ref(f"{name}-steps"))
    step = {
        "type": "object",
        "required": ["op"],
        "properties": {"op": _one_of(list(profile.operations))},
        "allOf": [_when("op", op, _step(profile, op)) for op in profile.operations],
    }
    own = "|".join(sorted({id.partition("-")[0] for id in suite.spec.requirements}))
    house_rule = {"type": "string", "pattern": f"^(?!({own})-)[A-Z][A-Z0-9]*-[0-9]+$"}
    requirements = _list_of(
        {"anyOf": [{"enum": list(suite.spec.requirements)}, house_rule, _VARIABLE]}
    )
    return {
        f"{name}-file": {"properties": {**needs, "scenarios": _list_of(scenario)}},
        f"{name}-steps": _list_of(_or_expansion(step, _ref(f"{name}-steps"))),
        f"{name}-check": _of_form(CHECK, requirements=requirements),
    }


def _step(profile: Profile, op: str) -> Schema:
    operation = profile.operations[op]
    keys: Schema = {key: {} for key in operation.result.keys}
    keys["error"] = {"examples": list(operation.refusals)}
    check = {**_ref(f"{profile.name}-check"), "properties": {"expect": {"properties": keys}}}
    fields: Schema = {field: {} for field in (*operation.required, *operation.optional)}
    if isinstance(profile.operations, StepTypes):
        fields |= _of_type(types.type_info(profile.operations.classes[op]))["properties"]
    return {
        "required": list(operation.required),
        "properties": {"op": {"const": op}, **fields, "checks": _list_of(_or_expansion(check))},
        "additionalProperties": False,
    }


def _of_type(info: types.Type) -> Schema:
    """The schema of a field. Unlike msgspec's, it lets a macro or a variable stand for any part."""
    type_, notes = unwrapped(info)
    schema: Schema = {"type": _JSON_TYPES[type(type_)]} if type(type_) in _JSON_TYPES else {}
    for attribute, keyword in _CONSTRAINTS.get(type(type_), {}).items():
        if (limit := getattr(type_, attribute)) is not None:
            schema[keyword] = limit
    match type_:
        case types.LiteralType(values=values):
            schema["enum"] = list(values)
        case types.UnionType(types=alternatives):
            schema["anyOf"] = list(map(_of_type, alternatives))
        case types.ListType(item_type=inner):
            schema["items"] = _or_expansion(_of_type(inner))
        case types.StructType(fields=fields):
            schema["properties"] = {f.encode_name: _or_expansion(_of_type(f.type)) for f in fields}
            schema["required"] = [field.encode_name for field in fields if field.required]
            schema["additionalProperties"] = False
    if "valid" in notes:
        # An editor completes from the valid type. A fixture may hold any value that is refused.
        others = {**schema, "description": "Any other value is refused."}
        return {"anyOf": [_of_type(types.type_info(notes["valid"])), others]}
    return {**schema, "description": notes["description"]} if "description" in notes else schema


def _or_expansion(*schemas: Schema) -> Schema:
    return {"anyOf": [*schemas, _ref("expansion")]}


def _of_form(form: Form, **details: Any) -> Schema:
    plain = {
        key: {"type": _TYPES[kind]} if kind in _TYPES else {} for key, kind in form.kinds.items()
    }
    return {
        "type": "object",
        "required": sorted(form.required),
        "properties": plain | details,
        "additionalProperties": False,
    }


def _one_of(words: list[str]) -> Schema:
    return {"anyOf": [{"enum": words}, _VARIABLE]}


def _list_of(items: Schema | bool) -> Schema:
    return {"type": "array", "items": items}


def _when(key: str, value: str, then: Schema) -> Schema:
    return {"if": {"required": [key], "properties": {key: {"const": value}}}, "then": then}


def _ref(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}
