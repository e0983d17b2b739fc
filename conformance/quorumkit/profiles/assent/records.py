"""Whether a record given to `adopt` is valid, refused (ASN-22) or unspecified."""

from collections.abc import Sequence
from itertools import pairwise, product
from typing import Any

from quorumkit.profiles._common import is_text
from quorumkit.profiles.assent.operations import ANSWERS, SILENT
from quorumkit.profiles.assent.reading import Reading, require
from quorumkit.profiles.assent.terms import digest_of, elements, is_count, item_ids, member

_Positions = dict[str, int]


def read_record(reading: Reading, record: Any) -> bool:
    """Whether the record is valid. Raises `Undefined` where it is unspecified."""
    reading.fields(record, "the record", "terms", "digest", "as_of", "answers", "delegations")
    terms, answers, grants = record["terms"], record["answers"], record["delegations"]
    valid_terms = reading.terms(terms)
    reading.portable(record["as_of"])
    require(is_text(record["digest"]), "`digest` is not text")
    require(isinstance(answers, list), "`answers` is not a list")
    require(isinstance(grants, list), "`delegations` is not a list")
    recipients = _positions(elements(member(terms, "recipients")))
    items = _positions(item_ids(terms))
    valid_answers = _read_answers(reading, answers, recipients, items)
    valid_grants = _read_grants(reading, grants, recipients, items)
    valid_parts = valid_terms and valid_answers and valid_grants and is_count(record["as_of"])
    return valid_parts and record["digest"] == digest_of(terms)


def _positions(names: list[Any]) -> _Positions:
    return {name: index for index, name in enumerate(names) if is_text(name)}


def _require_order(keys: Sequence[Any], what: str) -> None:
    ordered = all(first <= second for first, second in pairwise(keys))
    require(ordered, f"{what} is in another order than `record` gives")


def _read_answers(
    reading: Reading, answers: list[Any], recipients: _Positions, items: _Positions
) -> bool:
    sound = [_read_answer(reading, answer, items) for answer in answers]
    cells = [(answer["recipient"], answer["item"]) for answer in answers]
    known = [(recipients[who], items[it]) for who, it in cells if who in recipients and it in items]
    _require_order(known, "`answers`")
    return all(sound) and cells == list(product(recipients, items))


def _read_answer(reading: Reading, answer: Any, items: _Positions) -> bool:
    reading.fields(answer, "an answer", "recipient", "item", "state", "by", "scope", "note")
    state, by, scope, note = answer["state"], answer["by"], answer["scope"], answer["note"]
    reading.identifier(answer["recipient"], "recipient")
    reading.identifier(answer["item"], "item")
    reading.state(state)
    if by is not None:
        reading.identifier(by, "by")
    if note is not None:
        require(is_text(note), "`note` is not text")
        require(state != SILENT, "a NO_RESPONSE has a `note`")
    delegated = state != SILENT and by not in (None, answer["recipient"])
    if scope is not None:
        require(delegated, "an entry that is not delegated has a `scope`")
        require(_read_scope(reading, scope, items), "an answer's `scope` has an unknown item")
    if state == SILENT:
        return by is None
    covered = not delegated or answer["item"] in (scope or ())
    return state in ANSWERS and by is not None and covered


def _read_scope(reading: Reading, scope: Any, items: _Positions) -> bool:
    """Whether the terms have every item of the scope."""
    known = [items[item] for item in reading.scope(scope) if item in items]
    require(len(set(scope)) == len(scope), "a `scope` in the record repeats an item")
    _require_order(known, "a `scope`")
    return len(known) == len(scope)


def _read_grants(
    reading: Reading, grants: list[Any], recipients: _Positions, items: _Positions
) -> bool:
    sound = [_read_grant(reading, grant, recipients, items) for grant in grants]
    parties = [(grant["delegator"], grant["delegate"]) for grant in grants]
    _require_order(parties, "`delegations`")
    return all(sound) and len(set(parties)) == len(parties)


def _read_grant(reading: Reading, grant: Any, recipients: _Positions, items: _Positions) -> bool:
    reading.fields(grant, "a grant", "delegator", "delegate", "scope")
    delegator, delegate = grant["delegator"], grant["delegate"]
    reading.identifier(delegator, "delegator")
    reading.identifier(delegate, "delegate")
    known = _read_scope(reading, grant["scope"], items)
    return known and bool(grant["scope"]) and delegator in recipients and delegator != delegate
