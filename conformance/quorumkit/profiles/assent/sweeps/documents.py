"""Terms and records: their digests, and every way to break one part of them."""

from collections.abc import Iterator
from itertools import chain, product
from typing import Any

from quorumkit.plugin import Context, Steps
from quorumkit.profiles.assent.operations import ACCEPTED, ANSWERS, QUESTION, SILENT
from quorumkit.profiles.assent.steps import (
    DEADLINE,
    DECIDE,
    RECORD,
    Json,
    adopt,
    advance,
    blank_record,
    delegate,
    grant,
    items_of,
    on_behalf,
    opening,
    respond,
    terms_of,
)

_BOTH = ("i1", "i2")
_NOT_COUNTS = (-1, -(2**31), 0.5, 1.5, "1", "", True, False, None, [1])
_NOT_TEXT: tuple[Any, ...] = (0, 7, True, None, ["a"], {})
_NOT_LISTS: tuple[Any, ...] = ("a", "", None, {}, 1)
_RARE_CHARACTERS = (0x301, 0x7FF, 0x800, 0x2028, 0x2029, 0x212B, 0xD7FF, 0xE000, 0xFEFF, 0xFFFD)


def digests(context: Context) -> Iterator[Steps]:
    codes = chain(range(0x3000 if context.deep else 0x100), _RARE_CHARACTERS, (0x10000, 0x1F525))
    # The lengths cross SHA-256's blocks, and give digests that begin with zeros.
    for text in chain((f"a{chr(code)}z" for code in codes), ("x" * size for size in range(130))):
        yield [opening(terms_of("a", "i", items=items_of("i", text)))]
    for number in chain((10**power for power in range(16)), (2**power for power in range(53))):
        yield [opening(terms_of("a", "i", expires=number, version=number))]


def _replaced(values: list[Any], index: int, *others: Any) -> list[Any]:
    return [*values[:index], *others, *values[index + 1 :]]


def _without(mapping: Json, key: str) -> Json:
    return {other: value for other, value in mapping.items() if other != key}


def _changes(terms: Json) -> Iterator[tuple[str, Any]]:
    """Values for each key of the terms: the invalid ones, and the valid ones next to them."""
    recipients, items = terms["recipients"], terms["items"]
    counts = (*range(len(recipients) + 2), *_NOT_COUNTS)
    yield from product(["id", "note"], _NOT_TEXT)
    yield from product(["version", "expires"], (0, 1, *_NOT_COUNTS))
    yield from product(["recipients", "items", "silence_agreed_by"], ([], *_NOT_LISTS))
    yield from product(["rule"], ("all", "All", "any", "at_least", "", 1, None, ["all"], {}))
    yield from (("rule", {"at_least": count}) for count in counts)
    for index, (name, item) in enumerate(zip(recipients, items, strict=True)):
        for other in (*recipients, *_NOT_TEXT):
            yield "recipients", _replaced(recipients, index, other)
        yield "silence_agreed_by", _replaced(recipients, index)
        yield "silence_agreed_by", _replaced(recipients, index, name.upper())
        flawed = [{**item, key: value} for key in ("id", "text", "note") for value in _NOT_TEXT]
        flawed += [{**other, "text": ""} for other in items]
        for other in (*flawed, _without(item, "id"), _without(item, "text"), item["id"], None):
            yield "items", _replaced(items, index, other)


def changed_terms(context: Context) -> Iterator[Steps]:
    for size in range(1, 9) if context.deep else (1, 3):
        terms = terms_of("abcdefgh"[:size], "ijklmnop"[:size])
        yield from ([opening(_without(terms, key))] for key in terms)
        yield from ([opening({**terms, key: value})] for key, value in _changes(terms))


def _entries() -> Iterator[Json]:
    yield {}
    for state in ANSWERS:
        yield {"state": state, "by": "a", "note": "Mine"}
        yield {"state": state, "by": "e", "scope": ["i1"], "note": ""}
        yield {"state": state, "by": "b", "scope": list(_BOTH)}


def valid_records(context: Context) -> Iterator[Steps]:
    record = blank_record(terms_of("ab", _BOTH, version=3))
    blank, *rest = record["answers"]
    grants: tuple[list[Json], ...] = (
        [],
        [grant("a", "e", ["i2"])],
        [grant("a", "b", ["i1"]), grant("a", "e", _BOTH)],
    )
    sequels = (
        respond("a", "i1"),
        on_behalf(respond("a", "i1"), "e"),
        delegate("a", "e", ["i1"]),
        advance(1),
    )
    for entry, held, as_of in product(_entries(), grants, (0, DEADLINE, DEADLINE + 1)):
        start = adopt(record, as_of=as_of, answers=[blank | entry, *rest], delegations=held)
        for steps in product(sequels, repeat=3 if context.deep else 1):
            yield [start, *steps, DECIDE, RECORD]


def _damaged_entries(entry: Json, items: list[str]) -> Iterator[list[Json]]:
    """What may stand in the place of one blank entry."""
    answered = {**entry, "state": ACCEPTED, "by": entry["recipient"]}
    yield from ([], [entry, entry], [entry, answered], [answered, entry])
    for unknown in ({**entry, "recipient": "z"}, {**entry, "item": "z"}):
        yield from ([unknown], [entry, unknown])
    yield from ([{**answered, "state": state}] for state in ("accepted", "READ", SILENT))
    others = [item for item in items if item != entry["item"]]
    for state in (ACCEPTED, QUESTION):
        yield [{**entry, "state": state}]
        for scope in (None, [], others):
            yield [{**entry, "state": state, "by": "e", "scope": scope}]


def _damaged_grants(held: Json) -> Iterator[list[Json]]:
    """What may stand in the place of one grant, and keeps the list sorted."""
    yield from ([held, held], [held, {**held, "scope": ["i2"]}])
    yield [{**held, "delegate": held["delegator"]}]
    yield [held, {**held, "delegator": held["delegator"] + "z"}]
    yield from ([{**held, "scope": scope}] for scope in ([], ["z"], ["i1", "z"], ["z", "i1"]))


def damaged_records(context: Context) -> Iterator[Steps]:
    items = ["i1", "i2", "i3", "i4"][: 4 if context.deep else 2]
    terms = terms_of("abcd" if context.deep else "abc", items)
    grants = [grant(name, "e", ["i1"]) for name in terms["recipients"]]
    record = {**blank_record(terms), "delegations": grants}
    yield from ([adopt(record, as_of=as_of)] for as_of in _NOT_COUNTS)
    yield from ([adopt(record, digest=digest)] for digest in ("", "sha256:" + "0" * 64))
    for index, entry in enumerate(record["answers"]):
        for damaged in _damaged_entries(entry, items):
            yield [adopt(record, answers=_replaced(record["answers"], index, *damaged))]
    for index, held in enumerate(grants):
        for damaged in _damaged_grants(held):
            yield [adopt(record, delegations=_replaced(grants, index, *damaged))]
