"""Stands plain names in for those that a file's name, Markdown or YAML could change."""

import re

from quorumkit.plugin import Step
from quorumkit.profiles.gate.flaws import ascii_lower

_PREFIX = "stand-in-"
_PLAIN = re.compile(rf"(?!(?i:{_PREFIX}|(true|false|null)$))[A-Za-z][A-Za-z0-9-]{{0,40}}")


def stand_ins(step: Step) -> dict[str, str]:
    """Names are opaque, so the verdict is the same. Those that differ only in case still do."""
    names = [entry["name"] for entry in step["roster"]]
    names += [vote["role"] for vote in step["votes"] if isinstance(vote, dict) and "role" in vote]
    spellings: dict[str, list[str]] = {}
    for name in dict.fromkeys(names):
        if not _PLAIN.fullmatch(name):
            spellings.setdefault(ascii_lower(name), []).append(name)
    return {
        name: f"{_PREFIX}{number}" + ("X" * capitals).ljust(len(alike) - 1, "x")
        for number, alike in enumerate(spellings.values(), 1)
        for capitals, name in enumerate(alike)
    }


def renamed(step: Step) -> Step:
    names = stand_ins(step)

    def rename(part: object, key: str) -> object:
        if isinstance(part, dict) and part.get(key) in names:
            return {**part, key: names[part[key]]}
        return part

    return {
        **step,
        "roster": [rename(entry, "name") for entry in step["roster"]],
        "votes": [rename(vote, "role") for vote in step["votes"]],
    }
