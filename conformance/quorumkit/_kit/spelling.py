"""Reports every misspelt key of a mapping, and puts right those whose meaning is plain.

Reading then goes on as if the key were spelt right, so that it neither hides nor causes a problem.
"""

from collections.abc import Callable, Collection, Mapping
from typing import Any, TypeAlias

from _quorumkit_common.yamlfile import Located
from quorumkit._kit.errors import likeness, nearest, unknown
from quorumkit._kit.profile import Operation, misspelling
from quorumkit._kit.values import without

Note: TypeAlias = Callable[[int, str], None]
"""Takes the line of a problem, and its cause."""

_MOST_GUESSES = 50


def meanings(written: Collection[str], known: Collection[str]) -> dict[str, str]:
    """For each unknown key, the missing one that it most resembles, if any does."""
    strays = [key for key in written if key not in known][:_MOST_GUESSES]
    missing = [key for key in known if key not in written]
    pairs = [(likeness(stray, key), stray, key) for stray in strays for key in missing]
    meant: dict[str, str] = {}
    for score, stray, key in sorted(pairs, key=lambda pair: -pair[0]):
        if score and stray not in meant and key not in meant.values():
            meant[stray] = key
    return meant


def respelt(written: Located, known: Collection[str], what: str, note: Note) -> Located:
    """Notes each unknown key. The copy has it under the name that was meant, or else lacks it."""
    meant = meanings(written, known)
    for key in written:
        if key not in known:
            note(written.line_of(key), unknown(what, key, [meant[key]] if key in meant else known))
    return _renamed(written, {**{key: key for key in known}, **meant})


def respelt_step(
    written: Located, operations: Mapping[str, Operation], note: Note
) -> tuple[Located, bool]:
    """Notes all that is misspelt or missing. It also says whether the step is now as meant."""
    step = written
    if not operations and (problem := misspelling(without(step, "checks"), operations)):
        note(step.line_of(problem[0]), problem[1])
        return _renamed(step, {"checks": "checks"}), False
    if "op" not in step:
        for key in meanings(step, ["op"]):
            note(step.line_of(key), unknown("key of a step:", key, ["op"]))
            step = _renamed(step, {**{each: each for each in step}, key: "op"})
    op = _operation_of(step, operations, note)
    if op is None:
        return _renamed(step, {"checks": "checks", **meanings(step, ["checks"])}), False
    operation = operations[op]
    known = ("op", *operation.required, *operation.optional, "checks")
    fields = respelt(step, known, f"field of `{op}`:", note)
    fields["op"] = op
    if "checks" not in step and not isinstance(fields.get("checks", []), list | Located):
        del fields["checks"]  # It is the `check` of a check that was written into its step.
    missing = [key for key in operation.required if key not in fields]
    for key in missing:
        note(step.line_of("op"), f"`{op}` needs the field `{key}`")
    return fields, not missing and len(fields) == len(step)


def _operation_of(step: Located, operations: Mapping[str, Operation], note: Note) -> str | None:
    op: Any = step.get("op")
    if type(op) is str and op in operations:
        return op
    cause = "a step needs `op`" if op is None else unknown("operation", op, operations)
    note(step.line_of("op"), cause)
    guess = nearest(op, operations) if type(op) is str else None
    required = operations[guess].required if guess else ()
    fits = not required or not step.keys().isdisjoint(required) or meanings(step, required)
    return guess if fits else None


def _renamed(written: Located, names: Mapping[str, str]) -> Located:
    """A copy with just these keys, each under its new name. It keeps the lines of all."""
    copy = Located((names[key], part) for key, part in written.items() if key in names)
    copy.line = written.line
    copy.lines = {names.get(key, key): written.line_of(key) for key in written}
    return copy
