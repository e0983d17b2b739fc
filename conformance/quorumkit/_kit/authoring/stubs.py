"""What a stub says about each operation of a profile, in words that suit every language."""

import json
import re
import textwrap
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import count
from typing import Any, NamedTuple, TypeAlias

import msgspec
from msgspec import inspect as types

from quorumkit._kit.corpus import load_corpus
from quorumkit._kit.judge import Judge
from quorumkit._kit.profile import Operation, Shape
from quorumkit._kit.steps import StepType, StepTypes, type_in_words, unwrapped
from quorumkit._kit.suites import Suite
from quorumkit._kit.transports.inprocess import full_claim
from quorumkit._kit.values import Result, Step, parts_of

_WIDTH = 88
_LONGEST_EXAMPLE = 600

_Answered: TypeAlias = tuple[Step, Result]


class StubOperation(NamedTuple):
    op: str
    comment: list[str]
    """The lines that say what it does, and list its fields, result and refusals."""
    type: types.Type
    """That of its step. Where the profile has no step types, it is any object."""


class Names:
    """Makes distinct identifiers out of any text."""

    def __init__(self) -> None:
        self._taken: set[str] = set()

    def snake(self, text: str) -> str:
        return self._distinct("_".join(_words(text)).lower())

    def pascal(self, text: str) -> str:
        name = "".join(word[0].upper() + word[1:] for word in _words(text))
        return self._distinct(name if name[:1].isalpha() else f"X{name}")

    def _distinct(self, name: str) -> str:
        candidates = (f"{name}{number if number > 1 else ''}" for number in count(1))
        free = next(each for each in candidates if each not in self._taken)
        self._taken.add(free)
        return free


def _words(text: str) -> list[str]:
    return re.findall(r"[A-Za-z0-9]+", text)


def operations_of(suite: Suite) -> list[StubOperation]:
    """The operations that an adapter may be sent."""
    profile, accepted = suite.profile, _accepted_steps(suite)
    classes = profile.operations.classes if isinstance(profile.operations, StepTypes) else {}
    openers = [op for op, each in classes.items() if each.OPENS]
    listed = []
    for op, operation in profile.operations.items():
        step_type = classes.get(op)
        if step_type and set(step_type.FEATURES) & set(profile.command_features):
            continue
        info = types.type_info(step_type or dict[str, Any])
        fields = list(_typed_fields(info) if step_type else _untyped_fields(operation))
        lines = [
            *(_purpose(step_type, openers) if step_type else ()),
            *(["Fields:", *fields] if fields else ["Fields: none"]),
            f"Result: {_shape(operation.result, [result for _, result in accepted[op]]) or '{}'}",
            f"Refusals, in order: {', '.join(operation.refusals) or 'none'}",
            *_example(accepted[op]),
        ]
        listed.append(StubOperation(op, [part for line in lines for part in _wrapped(line)], info))
    return listed


def _wrapped(line: str) -> list[str]:
    indent = " " * (len(line) - len(line.lstrip()) + 4) if ": " in line else ""
    return textwrap.wrap(
        line, _WIDTH, subsequent_indent=indent, break_on_hyphens=False, break_long_words=False
    )


def _purpose(step_type: type[StepType], openers: list[str]) -> Iterator[str]:
    yield " ".join((step_type.__doc__ or "").split())
    if step_type.OPENS:
        yield f"A scenario begins with its only `{'` or `'.join(openers)}`."
    if features := step_type.FEATURES:
        yield f"It is sent only if you declare `{'` and `'.join(features)}`."


def _untyped_fields(operation: Operation) -> Iterator[str]:
    yield from (f"  - {name}: required" for name in operation.required)
    yield from (f"  - {name}: optional" for name in operation.optional)


def _typed_fields(info: types.Type, outer: tuple[type, ...] = ()) -> Iterator[str]:
    """A line for each field of the objects in this type, and below it those of its own objects."""
    for struct in _structs_in(info):
        for field in () if struct.cls in outer else struct.fields:
            feature = unwrapped(field.type)[1].get("feature")
            facts = [_type(field.type), _presence(field), feature and f"feature `{feature}`"]
            indent = "  " * (len(outer) + 1)
            yield f"{indent}- {field.encode_name}: {'; '.join(filter(None, facts))}"
            yield from _typed_fields(field.type, (*outer, struct.cls))


def _structs_in(info: types.Type) -> Iterator[types.StructType]:
    type_, notes = unwrapped(info)
    if "valid" in notes:
        yield from _structs_in(types.type_info(notes["valid"]))
    match type_:
        case types.StructType():
            yield type_
        case types.ListType(item_type=inner) | types.DictType(value_type=inner):
            yield from _structs_in(inner)
        case types.UnionType(types=alternatives):
            for alternative in alternatives:
                yield from _structs_in(alternative)


def _presence(field: types.Field) -> str:
    if field.required:
        return ""
    if words := unwrapped(field.type)[1].get("default"):
        return f"optional, by default {words}"
    default = field.default_factory() if callable(field.default_factory) else field.default
    if default is msgspec.NODEFAULT or default is msgspec.UNSET:
        return "optional"
    return f"optional, by default {_json(default)}"


def _type(info: types.Type) -> str:
    type_, notes = unwrapped(info)
    words = _bare_type(type_)
    if description := notes.get("description"):
        words = description
        if isinstance(type_, types.ListType):
            words += f", each {_type(type_.item_type)}"
    return (
        f"{words} (valid: {_type(types.type_info(notes['valid']))})" if "valid" in notes else words
    )


def _bare_type(type_: types.Type) -> str:
    match type_:
        case types.AnyType():
            return "any JSON"
        case types.StructType():
            return "an object as below"
        case types.LiteralType(values=values):
            return f"one of {', '.join(map(_json, values))}"
        case types.StrType(min_length=int(least), max_length=int(most)):
            return f"text of {least} to {most} characters"
        case types.ListType(item_type=inner):
            return f"a list, each {_type(inner)}"
        case types.DictType(value_type=inner) if _type(inner) != "any JSON":
            return f"an object, each value {_type(inner)}"
        case types.UnionType(types=alternatives):
            # After a list, "or null" would seem to be about its elements.
            words = sorted(map(_type, alternatives), key=lambda each: each.startswith("a list"))
            if "a number" in words:
                words = [each for each in words if not each.startswith("an integer")]
            return ", or ".join(words)
    return type_in_words(type_)


def _shape(shape: Shape, seen: list[Any]) -> str:
    """The keys of a part of a result, or nothing for a plain value.

    A shape does not tell a list from a map, so the values that were `seen` there do.
    """
    if shape.tolerance:
        return f"a number within {shape.tolerance:g}"
    objects = [each for each in seen if isinstance(each, dict)]
    if shape.each and not objects:
        elements = [part for each in seen if type(each) is list for part in each]
        return f"[{_shape(shape.each, elements) or 'VALUE'}, ...]"
    if shape.each:
        values = [part for each in objects for part in each.values()]
        keys = [f"ID: {_shape(shape.each, values) or 'VALUE'}", "..."]
    else:
        inner = {k: _shape(part, [o.get(k) for o in objects]) for k, part in shape.keys.items()}
        keys = [f"{key}: {part}" if part else key for key, part in inner.items()]
        keys += ["..."] * shape.open
    return f"{'exactly ' * shape.exact}{{{', '.join(keys)}}}" if keys else ""


def _accepted_steps(suite: Suite) -> Mapping[str, list[_Answered]]:
    """For each operation, the steps of fixtures that are not refused, with their results."""
    judge = Judge(suite, full_claim(suite.profile, {}))
    checks = load_corpus(suites={suite.profile.name: suite}).checks.values()
    scenarios = dict.fromkeys(each.scenario for check in checks for each in check.assertions)
    found: dict[str, list[_Answered]] = {op: [] for op in suite.profile.operations}
    for steps in (each.steps for each in scenarios if judge.level_of(each.steps) == "MUST"):
        is_whole = suite.has_whole_reference
        reference = suite.profile.reference
        results = reference(steps, judge.claim.choices) if is_whole else judge.known_results(steps)
        for step, result in zip(steps, results, strict=False):
            if "error" not in result:
                found[step["op"]].append((step, result))
    return found


def _example(answered: list[_Answered]) -> list[str]:
    """The short result that shows the most keys, with the most usual step that gives such a one."""
    short = [(_json(step), each) for step, each in answered if len(_json(each)) <= _LONGEST_EXAMPLE]
    if not short:
        return []
    uses = Counter(step for step, _ in short)
    step, result = max(short, key=lambda pair: (_keys_shown(pair[1]), uses[pair[0]]))
    if len(step) > _LONGEST_EXAMPLE:
        return [f"A result: {_json(result)}"]
    return [f"A step: {step}", f"Its result: {_json(result)}"]


def _keys_shown(result: Result) -> int:
    filled = (path for path, part in parts_of(result) if part not in (None, [], {}))
    return len({tuple(key for key in path if type(key) is str) for path in filled})


def _json(value: Any) -> str:
    return json.dumps(msgspec.to_builtins(value), ensure_ascii=False)
