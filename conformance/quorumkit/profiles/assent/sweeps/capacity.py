"""Many of one thing at a time. A scenario this long may not shrink, so each is kept plain."""

from collections.abc import Iterator

from quorumkit.plugin import Context, Steps
from quorumkit.profiles.assent.operations import ACCEPTED, QUESTION
from quorumkit.profiles.assent.steps import (
    DECIDE,
    RECORD,
    adopt,
    amend,
    blank_record,
    delegate,
    grant,
    items_of,
    on_behalf,
    opening,
    respond,
    terms_of,
)


def many(context: Context) -> Iterator[Steps]:
    for size in (300, 1100) if context.deep else (300,):
        names = [f"n{number:04}" for number in range(size)]
        yield from _many_answers(names)
        yield from _many_grants(names)
        start = opening(terms_of("a", "i"))
        yield [start, *[respond("a", "i", QUESTION)] * size, respond("a", "i"), DECIDE]
        if "amend" in context.features:
            yield [start, *[amend(items_of("i"))] * size, respond("a", "i"), DECIDE]
        yield _large_record(names)


def _many_answers(names: list[str]) -> Iterator[Steps]:
    for recipients, items in (names, ["i", "j", "k", "l"]), (["a"], names):
        answers = [respond(name, item) for name in recipients for item in items]
        yield [opening(terms_of(recipients, items, rule="all")), *answers, DECIDE, RECORD]


def _many_grants(names: list[str]) -> Iterator[Steps]:
    answer = on_behalf(respond("a", "i"), names[0])
    yield [opening(terms_of("a", "i")), *(delegate("a", to, "i") for to in names), answer, RECORD]
    grants = [delegate(by, "e", "i") for by in names]
    yield [opening(terms_of(names, "i")), *grants, on_behalf(respond(names[0], "i"), "e"), RECORD]
    answer = on_behalf(respond("a", names[-1]), "e", names)
    yield [opening(terms_of("a", names)), delegate("a", "e", names), answer, RECORD]


def _large_record(names: list[str]) -> Steps:
    record = blank_record(terms_of(names, "ij", rule="all"))
    answers = [
        {**entry, "state": ACCEPTED, "by": entry["recipient"]} for entry in record["answers"]
    ]
    grants = [grant(by, "e", "i") for by in names]
    return [adopt(record, answers=answers, delegations=grants), DECIDE, RECORD]
