"""The keys of each part of a fixture file, and the kind of value that each takes."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from quorumkit_reference.yamlfile import Located

FORMAT = 1

_WORDS = {str: "text", list: "a list", Located: "a mapping", int: "a number", bool: "true or false"}


@dataclass(frozen=True, slots=True)
class Form:
    name: str
    required: frozenset[str]
    kinds: Mapping[str, type]
    """`object` stands for any value."""

    def fits(self, value: Any) -> bool:
        """A quick test that passes most sound values, and no other."""
        if type(value) is not Located:
            return False
        kinds = self.kinds
        for key, part in value.items():
            if not part or kinds.get(key) not in (type(part), object):
                return False
        return self.required <= value.keys()

    def faults(self, value: Any, line: int) -> Iterator[tuple[int, str]]:
        """Each known key that is missing or has a wrong value, with its line."""
        if type(value) is not Located:
            yield line, f"a {self.name} must be a mapping, with the keys {', '.join(self.kinds)}"
            return
        for key, part in value.items():
            kind = self.kinds.get(key, object)
            if kind is not object and type(part) is not kind:
                yield value.line_of(key), f"`{key}` must be {_WORDS[kind]}"
            elif key in self.required and kind is not object and not part:
                yield value.line_of(key), f"`{key}` is empty"
        if not self.required <= value.keys():
            for key in sorted(self.required - value.keys()):
                cause = f"a {self.name} needs `{key}`"
                yield value.line, f"{cause}, or it asserts nothing" if key == "expect" else cause


_NEEDS = {"features": list, "choices": Located}
FILE = Form(
    "fixture file",
    frozenset({"profile", "scenarios"}),
    {"format": int, "profile": str, **_NEEDS, "define": object, "scenarios": list},
)
SCENARIO = Form(
    "scenario",
    frozenset({"title", "steps"}),
    {"title": str, **_NEEDS, "rows": list, "illustrate": bool, "steps": list},
)
CHECK = Form(
    "check",
    frozenset({"check", "requirements", "expect"}),
    {"check": str, "protects": str, "requirements": list, "at": object, "expect": object},
)
