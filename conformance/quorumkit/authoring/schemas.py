"""JSON Schemas, made from the same definitions that read and write the files."""

from collections.abc import Mapping
from typing import Any

import msgspec

from quorumkit.corpus import Suite
from quorumkit.corpus.form import CHECK, FILE, FORMAT, SCENARIO, Form
from quorumkit.plugin import Operation
from quorumkit.reporting.model import Report
from quorumkit_reference.yamlfile import Located

Schema = dict[str, Any]

_DIALECT = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
_TYPES = {str: "string", int: "integer", bool: "boolean", list: "array", Located: "object"}
_VARIABLE = {"type": "string", "pattern": r"\$\{"}
_MACRO = {"type": "object", "anyOf": [{"required": [key]} for key in ("$for", "$splice", "<<")]}


def report_schema() -> Schema:
    return {**_DIALECT, "title": "A quorumkit report", **msgspec.json.schema(Report)}


def fixture_schema(suites: Mapping[str, Suite]) -> Schema:
    """For completion in an editor. What only `lint` can know, it lets pass."""
    definitions: Schema = {}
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
        "allOf": [_when("op", op, _step(each, name)) for op, each in profile.operations.items()],
    }
    requirements = _list_of(_one_of(list(suite.spec.requirements)))
    return {
        f"{name}-file": {"properties": {**needs, "scenarios": _list_of(scenario)}},
        f"{name}-steps": _list_of({"anyOf": [step, _ref(f"{name}-steps"), _MACRO, _VARIABLE]}),
        f"{name}-check": _of_form(CHECK, requirements=requirements),
    }


def _step(operation: Operation, profile: str) -> Schema:
    keys: Schema = {key: {} for key in operation.result.keys}
    keys["error"] = {"examples": list(operation.refusals)}
    check = {**_ref(f"{profile}-check"), "properties": {"expect": {"properties": keys}}}
    fields: Schema = {field: {} for field in ("op", *operation.required, *operation.optional)}
    return {
        "required": list(operation.required),
        "properties": {**fields, "checks": _list_of({"anyOf": [check, _MACRO, _VARIABLE]})},
        "additionalProperties": False,
    }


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
