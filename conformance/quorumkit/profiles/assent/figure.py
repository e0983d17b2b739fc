"""The state of each recipient and item after a scenario, with what came back where that differs."""

import json
from typing import Any, TypeAlias

from quorumkit.figures import Cell, Grid, Row, Tone
from quorumkit.plugin import Result, Results, Step, Steps
from quorumkit_reference.protocol import assent as reference

_MOST_RECIPIENTS, _MOST_ITEMS, _LONGEST_NAME = 12, 6, 24
_STATES: dict[str, tuple[str, Tone]] = {
    "ACCEPTED": ("accepted", "yes"),
    "DECLINED": ("declined", "no"),
    "NEEDS_CLARIFICATION": ("question", "open"),
    "NO_RESPONSE": ("silent", "plain"),
}

_Place: TypeAlias = tuple[str | None, str]
"""A recipient and an item. With no recipient, the decision on that item."""


def figures(steps: Steps, owed: Results, results: Results) -> list[Grid]:
    if "error" in owed[0]:
        return []
    *_, held, decided = reference.run([*steps, {"op": "record"}, {"op": "decide"}], {})
    cells = _expected(held["record"]["answers"], decided["items"])
    last = results[len(steps) - 1] if len(results) >= len(steps) else {}
    actual = _differences(steps[-1], owed[-1], last)
    terms = held["record"]["terms"]
    items = _chosen([item["id"] for item in terms["items"]], {i for _, i in actual}, _MOST_ITEMS)
    names = _chosen(terms["recipients"], {name for name, _ in actual}, _MOST_RECIPIENTS)

    def row(name: str | None) -> Row:
        drawn = [
            Cell(text=cells[name, id][0], tone=cells[name, id][1], actual=actual.get((name, id)))
            for id in items
        ]
        return Row(label=_short(name or "decision"), cells=drawn, total=name is None)

    is_whole = (len(names) + 1) * len(items) == len(cells)
    title = _title(terms, decided["expired"], len(steps)) + ("" if is_whole else "; in part")
    return [Grid(title=title, columns=list(map(_short, items)), rows=[*map(row, [*names, None])])]


def _title(terms: Any, expired: bool, step: int) -> str:
    rule = (
        terms["rule"] if isinstance(terms["rule"], str) else f"at least {terms['rule']['at_least']}"
    )
    consent = (
        "; silence is consent" if {*terms["recipients"]} <= {*terms["silence_agreed_by"]} else ""
    )
    return f"Answers after step {step}. Rule: {rule}{consent}; {'expired' if expired else 'open'}"


def _expected(answers: list[Any], items: list[Any]) -> dict[_Place, tuple[str, Tone]]:
    cells: dict[_Place, tuple[str, Tone]] = {}
    for answer in answers:
        cells[answer["recipient"], answer["item"]] = _answer(answer), _STATES[answer["state"]][1]
    for item in items:
        cells[None, item["id"]] = _decision(item), "yes" if item["authorized"] else "plain"
    return cells


def _chosen(names: list[str], differing: set[Any], most: int) -> list[str]:
    """In their own order. Those that differ are the last to be left out."""
    kept = sorted(names, key=lambda name: name not in differing)[:most]
    return [name for name in names if name in kept]


def _differences(step: Step, owed: Result, result: Any) -> dict[_Place, str]:
    """What the last result says, at each place where it is not what is owed."""
    if "record" in owed:
        return _in_record(owed["record"]["answers"], _at(_at(result, "record"), "answers"))
    if "items" in owed:
        return _in_decision(owed["items"], _at(result, "items"))
    was_refused = _at(result, "error") is not None
    if step["op"] != "respond" or was_refused == ("error" in owed):
        return {}
    recipient = _at(step.get("on_behalf_of"), "delegator") or step["by"]
    return {(recipient, step["item"]): "refused the answer" if was_refused else "took the answer"}


def _in_record(owed: list[Any], answers: Any) -> dict[_Place, str]:
    given = {
        (entry["recipient"], entry["item"]): (_answer(entry), _answer(found))
        for entry in (owed if isinstance(answers, list) else [])
        for found in [_find(answers, recipient=entry["recipient"], item=entry["item"])]
    }
    return {place: actual for place, (expected, actual) in given.items() if actual != expected}


def _in_decision(owed: list[Any], items: Any) -> dict[_Place, str]:
    differing: dict[_Place, str] = {}
    for entry in owed if isinstance(items, list) else []:
        found = _find(items, id=entry["id"])
        if _decision(found) != _decision(entry):
            differing[None, entry["id"]] = _decision(found)
        expected, actual = _actions(entry), _actions(found)
        for name in [*expected, *actual] if found else []:
            if expected.get(name) != actual.get(name):
                differing[name, entry["id"]] = actual.get(name, "no follow-up")
    return differing


def _answer(entry: Any) -> str:
    if entry is None:
        return "missing"
    state, by = _shown(entry.get("state")), entry.get("by")
    delegate = "" if by in (None, entry.get("recipient")) else f" by {_shown(by)}"
    return (_STATES[state][0] if state in _STATES else state) + delegate


def _decision(item: Any) -> str:
    if item is None:
        return "missing"
    flag = item.get("authorized")
    word = ("authorized" if flag else "not authorized") if type(flag) is bool else _shown(flag)
    return f"{word}: {_shown(item.get('accepts'))} of {_shown(item.get('required'))} needed"


def _actions(item: Any) -> dict[str, str]:
    entries = _at(item, "follow_up")
    return {
        entry["recipient"]: f"follow-up {_shown(entry.get('action'))}"
        for entry in (entries if isinstance(entries, list) else [])
        if isinstance(_at(entry, "recipient"), str)
    }


def _at(value: Any, key: str) -> Any:
    return value.get(key) if isinstance(value, dict) else None


def _find(entries: list[Any], **keys: str) -> Any:
    return next((e for e in entries if all(_at(e, k) == v for k, v in keys.items())), None)


def _shown(value: Any) -> str:
    """Any JSON in a few characters. `2.0` is the number 2, as in the protocol."""
    if isinstance(value, str):
        return _short(value)
    if isinstance(value, bool) or value is None:
        return json.dumps(value)
    return f"{value:g}" if isinstance(value, int | float) and abs(value) < 1e15 else "?"


def _short(name: str) -> str:
    name = name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…"
    return name.encode(errors="replace").decode()
