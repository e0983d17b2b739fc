"""Every short sequence of operations, and every combination of refusals."""

from collections.abc import Iterator
from itertools import product

from quorumkit.plugin import Context, Step, Steps
from quorumkit.profiles._common import BUILT_IN_NAMES
from quorumkit.profiles.assent.operations import ACCEPTED, DECLINED, QUESTION, SILENT
from quorumkit.profiles.assent.steps import (
    DEADLINE,
    DECIDE,
    EXPIRE,
    RECORD,
    advance,
    amend,
    delegate,
    items_of,
    on_behalf,
    opening,
    receipt,
    respond,
    revoke,
    terms_of,
)
from quorumkit.profiles.assent.terms import DIGEST, PREVIOUS_DIGEST

_BOTH = ("i1", "i2")


def _open() -> Step:
    return opening(terms_of("ab", _BOTH))


def _every_sequence(length: int, *alphabet: Step) -> Iterator[Steps]:
    start = _open()
    return ([start, *steps, DECIDE, RECORD] for steps in product(alphabet, repeat=length))


def delegations(context: Context) -> Iterator[Steps]:
    return _every_sequence(
        6 if context.deep else 4,
        delegate("a", "b", _BOTH),
        delegate("a", "b", ["i2"]),
        respond("a", "i1", DECLINED),
        {**respond("a", "i1", QUESTION), "note": "Why?"},
        on_behalf(respond("a", "i1"), "b"),
        on_behalf(respond("a", "i1", QUESTION), "b", _BOTH),
        respond("b", "i1"),
    )


def receipts(context: Context) -> Iterator[Steps]:
    return _every_sequence(
        5 if context.deep else 3,
        receipt("a", "read"),
        receipt("a", "delivered"),
        respond("a", "i1"),
        respond("a", "i1", QUESTION),
        advance(DEADLINE),
        advance(1),
    )


def revocations(context: Context) -> Iterator[Steps]:
    return _every_sequence(
        5 if context.deep else 3,
        delegate("a", "e", _BOTH),
        delegate("a", "f", ["i1"]),
        delegate("b", "e", ["i1"]),
        revoke("a", "e"),
        on_behalf(respond("a", "i1"), "e"),
        on_behalf(respond("a", "i1", QUESTION), "e"),
        EXPIRE,
    )


def amendments(context: Context) -> Iterator[Steps]:
    return _every_sequence(
        5 if context.deep else 3,
        amend(items_of(_BOTH)),
        amend(items_of(["i2", "i1"], "Do more"), 2 * DEADLINE),
        respond("a", "i1"),
        {**respond("b", "i1"), "digest": PREVIOUS_DIGEST},
        delegate("a", "e", ["i1"]),
        on_behalf(respond("a", "i1", DECLINED), "e"),
        EXPIRE,
    )


def _answerers(item: str, state: str) -> Iterator[Step]:
    """`e` holds a grant of i1 from `a`, `f` one of i2, and `g` none. `z` is no recipient."""
    for recipient in "az":
        yield (in_person := respond(recipient, item, state))
        yield from (on_behalf(in_person, by, [named]) for by in "efg" for named in _BOTH)


def refusals(context: Context) -> Iterator[Steps]:
    start = [_open(), delegate("a", "e", ["i1"]), delegate("a", "f", ["i2"])]
    scopes: tuple[list[str], ...] = (["i2"], [], ["i3"], ["i2", "i3"])
    grants = [delegate(by, to, scope) for by in "az" for to in (by, "e") for scope in scopes]
    answers = [
        step
        for item, state in product(("i1", "i3"), (ACCEPTED, SILENT))
        for step in _answerers(item, state)
    ]
    histories: list[Steps] = [[], [respond("a", "i1", DECLINED)], [respond("a", "i1", QUESTION)]]
    for digest, wait in product((DIGEST, "sha256:0"), ([], [EXPIRE])):
        for history, step in [*product(histories, answers), *product(histories[:1], grants)]:
            yield [*start, *history, *wait, {**step, "digest": digest}, RECORD]


def built_in_names(context: Context) -> Iterator[Steps]:
    """Only refusals are observed, so that a fault in counting is not taken for one in names."""
    for name in BUILT_IN_NAMES:
        yield [_open(), respond(name, "i1"), respond("a", name), delegate("a", "e", [name])]
        for recipient, item, to in product(("a", name), ("i1", name), ("e", name)):
            if recipient != to and name in (recipient, item, to):
                answer = on_behalf(respond(recipient, item), to)
                start = opening(terms_of([recipient], [item]))
                yield [start, delegate(recipient, to, [item]), answer, answer]
