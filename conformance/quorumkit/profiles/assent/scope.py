"""Whether a scenario is specified, at which level, and which features it needs."""

from collections.abc import Callable
from typing import Any

from quorumkit.plugin import Choices, Level, Scope, Step, Steps, Unspecified
from quorumkit.profiles._common import is_built_in_name, is_text
from quorumkit.profiles.assent.reading import LARGEST, Reading, Undefined, require
from quorumkit.profiles.assent.records import read_record
from quorumkit.profiles.assent.terms import is_count, item_ids, timeline


def classify(steps: Steps, choices: Choices) -> Scope:
    reading = Reading()
    opened = False
    for index, (step, (terms, clock)) in enumerate(zip(steps, timeline(steps), strict=True)):
        try:
            if index == 0:
                opened = _opens(reading, step)
                continue
            require(opened, "no step may follow an `open` or `adopt` that must be refused")
            require(step["op"] in _READERS, "a scenario has only one `open` or `adopt`")
            _READERS[step["op"]](reading, step, terms)
            require(max(clock, terms["version"]) <= LARGEST, "the clock or version reaches 2^53")
        except Undefined as undefined:
            raise Unspecified(index, str(undefined)) from None
    level: Level = "SHOULD" if any(map(is_built_in_name, reading.names)) else "MUST"
    return Scope(level, frozenset(reading.features))


def _opens(reading: Reading, step: Step) -> bool:
    if step["op"] == "open":
        require("terms" in step, "`terms` is missing")
        return reading.terms(step["terms"])
    require(step["op"] == "adopt", "a scenario begins with `open` or `adopt`")
    return read_record(reading, step.get("record"))


def _respond(reading: Reading, step: Step, terms: Any) -> None:
    reading.identifier(step.get("by"), "by")
    reading.identifier(step.get("item"), "item")
    reading.state(step.get("state"))
    require(is_text(step.get("digest")), "`digest` is not text")
    require(is_text(step.get("note", "")), "`note` is not text")
    if "on_behalf_of" in step:
        claim = reading.fields(step["on_behalf_of"], "`on_behalf_of`", "delegator", "scope")
        reading.identifier(claim["delegator"], "delegator")
        named = reading.scope(claim["scope"])
        require(set(named) <= set(item_ids(terms)), "the answer's scope names an unknown item")


def _delegate(reading: Reading, step: Step, terms: Any) -> None:
    reading.identifier(step.get("by"), "by")
    reading.identifier(step.get("to"), "to")
    reading.scope(step.get("scope"))
    require(is_text(step.get("digest")), "`digest` is not text")


def _revoke(reading: Reading, step: Step, terms: Any) -> None:
    reading.features.add("revoke")
    reading.identifier(step.get("by"), "by")
    reading.identifier(step.get("to"), "to")


def _receipt(reading: Reading, step: Step, terms: Any) -> None:
    reading.identifier(step.get("by"), "by")
    require(step.get("kind") in ("delivered", "read"), "`kind` is neither delivered nor read")


def _amend(reading: Reading, step: Step, terms: Any) -> None:
    reading.features.add("amend")
    require("items" in step and "expires" in step, "`items` or `expires` is missing")
    reading.portable([step["items"], step["expires"]])
    reading.claimed_identifiers(item_ids(step))


def _advance(reading: Reading, step: Step, terms: Any) -> None:
    require(is_count(step.get("seconds")), "`seconds` is not a whole number from 0")


def _no_fields(reading: Reading, step: Step, terms: Any) -> None:
    """Always specified."""


_READERS: dict[str, Callable[[Reading, Step, Any], None]] = {
    "respond": _respond,
    "delegate": _delegate,
    "revoke": _revoke,
    "receipt": _receipt,
    "amend": _amend,
    "advance": _advance,
    "record": _no_fields,
    "decide": _no_fields,
}
