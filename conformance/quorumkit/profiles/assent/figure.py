"""The state of each recipient and item after a scenario, with what came back where that differs."""

import json
from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

from quorumkit.figures import Cell, Grid, Row, Tone
from quorumkit.plugin import Result, Results, Step, Steps

_MOST_RECIPIENTS, _MOST_ITEMS, _LONGEST_NAME = 12, 6, 24
_STATES: dict[str, tuple[str, Tone]] = {
    "ACCEPTED": ("accepted", "yes"),
    "DECLINED": ("declined", "no"),
    "NEEDS_CLARIFICATION": ("question", "open"),
    "NO_RESPONSE": ("silent", "plain"),
}

_Place: TypeAlias = tuple[str | None, str]
"""A recipient and an item. With no recipient, the decision on that item."""


def figures(steps: Steps, expected: Results, results: Results) -> list[Grid]:
    if "error" in expected[0]:
        return []
    record, decision = _outcome(steps)
    last = results[len(steps) - 1] if len(results) >= len(steps) else {}
    cells = _expected(record["answers"], decision["items"])
    differing = {
        place: Cell(text=wanted, actual=actual, context=_context(cells[place], wanted))
        for place, wanted, actual in _compared(steps[-1], expected[-1], last)
        if wanted != actual and place in cells
    }
    title = _title(record["terms"], decision["expired"], len(steps))
    return [_grid(title, cells | differing)]


def _context(cell: Cell, compared: str) -> str:
    """Keeps the recipient's state in view when it is something else that differs."""
    return "" if compared == cell.text else cell.text


def _outcome(steps: Steps) -> tuple[Any, Any]:
    """The record and the decision that the steps lead to, whether or not they ask for them."""
    from quorumkit_reference.protocol import assent

    *_, held, decision = assent.run([*steps, {"op": "record"}, {"op": "decide"}], {})
    return held["record"], decision


def _title(terms: Any, expired: bool, step: int) -> str:
    rule = terms["rule"]
    facts = [f"Rule: {rule if isinstance(rule, str) else 'at least ' + str(rule['at_least'])}"]
    if {*terms["recipients"]} <= {*terms["silence_agreed_by"]}:
        facts.append("silence is consent")
    return f"Answers after step {step}. {'; '.join(facts)}; {'expired' if expired else 'open'}"


def _expected(answers: list[Any], items: list[Any]) -> dict[_Place, Cell]:
    cells: dict[_Place, Cell] = {}
    for answer in answers:
        tone = _STATES[answer["state"]][1]
        cells[answer["recipient"], answer["item"]] = Cell(text=_answer(answer), tone=tone)
    for item in items:
        tone = "yes" if item["authorized"] else "plain"
        cells[None, item["id"]] = Cell(text=_decision(item), tone=tone)
    return cells


def _grid(title: str, cells: dict[_Place, Cell]) -> Grid:
    differing = [place for place, cell in cells.items() if cell.actual is not None]
    recipients = (name for name, _ in cells if name is not None)
    names = _chosen(recipients, {name for name, _ in differing}, _MOST_RECIPIENTS)
    items = _chosen((i for _, i in cells), {i for _, i in differing}, _MOST_ITEMS)
    rows = [Row(label=_short(name), cells=[cells[name, i] for i in items]) for name in names]
    rows.append(Row(label="decision", cells=[cells[None, i] for i in items], total=True))
    cut = "" if len(rows) * len(items) == len(cells) else ". Not all are shown"
    columns = list(map(_short, items))
    return Grid(title=title + cut, columns=columns, rows=rows, agrees=not differing)


def _chosen(names: Iterable[str], differing: set[Any], most: int) -> list[str]:
    """Each once, in their own order. Those that differ are the last to be left out."""
    distinct = list(dict.fromkeys(names))
    kept = sorted(distinct, key=lambda name: name not in differing)[:most]
    return [name for name in distinct if name in kept]


def _compared(step: Step, expected: Result, result: Any) -> Iterator[tuple[_Place, str, str]]:
    """What is expected and what the result says, at each place that the last step speaks of."""
    answers, items = _at(_at(result, "record"), "answers"), _at(result, "items")
    if "record" in expected and isinstance(answers, list):
        for entry in expected["record"]["answers"]:
            found = _find(answers, recipient=entry["recipient"], item=entry["item"])
            yield (entry["recipient"], entry["item"]), _answer(entry), _answer(found)
    elif "items" in expected and isinstance(items, list):
        for entry in expected["items"]:
            yield from _compared_item(entry, _find(items, id=entry["id"]))
    elif step["op"] == "respond":
        recipient = _at(step.get("on_behalf_of"), "delegator") or step["by"]
        yield (recipient, step["item"]), _reception(expected), _reception(result)


def _compared_item(expected: Any, found: Any) -> Iterator[tuple[_Place, str, str]]:
    yield (None, expected["id"]), _decision(expected), _decision(found)
    wanted, actual = _actions(expected), _actions(found)
    for name in wanted | actual if isinstance(_at(found, "follow_up"), list) else {}:
        yield (
            (name, expected["id"]),
            wanted.get(name, "no follow-up"),
            actual.get(name, "no follow-up"),
        )


def _reception(result: Any) -> str:
    code = _at(result, "error")
    return "answer taken" if code is None else f"answer refused: {_word(code)}"


def _answer(entry: Any) -> str:
    if entry is None:
        return "missing"
    state, by = entry.get("state"), entry.get("by")
    delegate = "" if by in (None, entry.get("recipient")) else f" by {_word(by)}"
    is_known = isinstance(state, str) and state in _STATES
    return (_STATES[state][0] if is_known else _shown(state)) + delegate


def _decision(item: Any) -> str:
    if item is None:
        return "missing"
    flag = item.get("authorized")
    word = ("authorized" if flag else "not authorized") if type(flag) is bool else _shown(flag)
    return f"{word} (has {_shown(item.get('accepts'))}, needs {_shown(item.get('required'))})"


def _actions(item: Any) -> dict[str, str]:
    entries = _at(item, "follow_up")
    return {
        entry["recipient"]: f"follow-up: {_word(entry.get('action'))}"
        for entry in (entries if isinstance(entries, list) else [])
        if isinstance(_at(entry, "recipient"), str)
    }


def _at(value: Any, key: str) -> Any:
    return value.get(key) if isinstance(value, dict) else None


def _find(entries: list[Any], **keys: str) -> Any:
    return next((e for e in entries if all(_at(e, k) == v for k, v in keys.items())), None)


def _word(value: Any) -> str:
    """A value that should be text."""
    return _short(value) if isinstance(value, str) else _shown(value)


def _shown(value: Any) -> str:
    """Any JSON in a few characters. `2.0` is the number 2, as in the protocol, and `"2"` is not."""
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "an object"
    return _short(json.dumps(value, ensure_ascii=False).removesuffix(".0"))


def _short(name: str) -> str:
    """Cuts the middle, since long names tend to differ at one end."""
    half = _LONGEST_NAME // 2
    name = name if len(name) <= _LONGEST_NAME else f"{name[:half]}…{name[1 - half :]}"
    return name.encode(errors="replace").decode()
