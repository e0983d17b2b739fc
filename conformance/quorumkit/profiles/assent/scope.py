"""Which scenarios of `assent` are specified, and which terms are in force at each step."""

import hashlib
from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from typing import Any, TypeAlias

import msgspec
import rfc8785
from msgspec import UNSET

from quorumkit.plugin import (
    Step,
    Steps,
    TypedScenario,
    classifier,
    is_built_in_name,
    is_integer,
    is_of_type,
    parts_of,
    unspecified,
)
from quorumkit.profiles.assent.steps import (
    ANSWERS,
    DIGEST,
    OPERATIONS,
    PREVIOUS_DIGEST,
    SILENT,
    STATES,
    Adopt,
    Amend,
    Entry,
    Grant,
    Open,
    Record,
    Respond,
    Terms,
    elements,
    item_ids,
    member,
)

_LARGEST = 2**53 - 1
"""The largest integer that RFC 8785 advises."""
_Positions: TypeAlias = dict[str, int]


@classifier(OPERATIONS)
def classify(scenario: TypedScenario) -> None:
    is_open = False
    for step, (terms, clock) in zip(scenario, timeline(scenario.steps), strict=True):
        if scenario.index and not is_open:
            unspecified("no step may follow an `open` or `adopt` that must be refused")
        # Comparing types is several times as quick as `match`.
        if type(step) is Respond:
            _check_state(step.state, scenario)
            claim = step.on_behalf_of
            if claim is not UNSET and not set(claim.scope) <= set(item_ids(terms)):
                unspecified("the answer's scope names an unknown item")
        elif type(step) is Open:
            is_open = _check_terms(step.terms, scenario)
        elif type(step) is Adopt:
            is_open = _check_record(step.record, scenario)
        elif type(step) is Amend:
            _check_identifiers(item_ids({"items": step.items}))
            _check_integers([step.items, step.expires])
        if is_open and (clock > _LARGEST or terms["version"] > _LARGEST):
            unspecified("the clock or version reaches 2^53")


def _check_terms(terms: Any, scenario: TypedScenario) -> bool:
    """Returns whether the terms are valid."""
    rule, agreed = member(terms, "rule"), elements(member(terms, "silence_agreed_by"))
    names = [name for name in agreed if type(name) is str]
    if len(set(names)) < len(names):
        unspecified("`silence_agreed_by` repeats a name")
    if silence_is_consent(terms):
        scenario.features.add("silence-consent")
    if are_valid(terms):
        _check_integers([terms["version"], terms["expires"]])
        return True
    _check_integers(terms)
    recipients = elements(member(terms, "recipients"))
    _check_identifiers([member(terms, "id"), *recipients, *item_ids(terms), *agreed])
    if isinstance(rule, dict) and "at_least" in rule and len(rule) > 1:
        unspecified("`rule` has another key beside `at_least`")
    if is_built_in_name(rule):
        scenario.level = "SHOULD"
    return False


def _check_identifiers(names: list[Any]) -> None:
    """In terms, an identifier that is not text is refused, so only an empty one is unspecified."""
    if "" in names:
        unspecified("an identifier is empty")


def _check_integers(value: Any) -> None:
    if any(type(part) is int and abs(part) > _LARGEST for _, part in parts_of([value])):
        unspecified("an integer reaches 2^53")


def _check_state(state: Any, scenario: TypedScenario) -> None:
    if state in STATES:
        return
    if isinstance(state, list | dict):
        unspecified("`state` is a list or an object")
    _check_integers(state)
    if is_built_in_name(state):
        scenario.level = "SHOULD"


def _check_record(record: Record, scenario: TypedScenario) -> bool:
    """Returns whether the record is valid, or is to be refused under ASN-22."""
    terms = record.terms
    _check_integers(record.as_of)
    recipients = _positions(elements(member(terms, "recipients")))
    items = _positions(item_ids(terms))
    cells = [(entry.recipient, entry.item) for entry in record.answers]
    parties = [(grant.delegator, grant.delegate) for grant in record.delegations]
    known = [(recipients[who], items[it]) for who, it in cells if who in recipients and it in items]
    _check_order(known, "`answers`")
    _check_order(parties, "`delegations`")
    # A list, so that every part is checked even after an invalid one.
    validity = [
        _check_terms(terms, scenario),
        *(_check_entry(entry, items, scenario) for entry in record.answers),
        *(_check_grant(grant, recipients, items) for grant in record.delegations),
        cells == list(product(recipients, items)),
        len(set(parties)) == len(parties),
        _is_count(record.as_of),
    ]
    return all(validity) and record.digest == digest_of(terms)


def _positions(names: list[Any]) -> _Positions:
    return {name: index for index, name in enumerate(names) if type(name) is str}


def _check_order(keys: list[Any], what: str) -> None:
    if keys != sorted(keys):
        unspecified(f"{what} is in another order than `record` gives")


def _check_entry(entry: Entry, items: _Positions, scenario: TypedScenario) -> bool:
    _check_state(entry.state, scenario)
    if entry.note is not None and entry.state == SILENT:
        unspecified("a NO_RESPONSE has a `note`")
    is_delegated = entry.state != SILENT and entry.by not in (None, entry.recipient)
    if entry.scope is not None and not is_delegated:
        unspecified("an entry that is not delegated has a `scope`")
    if entry.scope is not None and not _check_scope(entry.scope, items):
        unspecified("an answer's `scope` has an unknown item")
    if entry.state == SILENT:
        return entry.by is None
    is_covered = not is_delegated or entry.item in (entry.scope or ())
    return entry.state in ANSWERS and entry.by is not None and is_covered


def _check_grant(grant: Grant, recipients: _Positions, items: _Positions) -> bool:
    has_items = _check_scope(grant.scope, items) and bool(grant.scope)
    return has_items and grant.delegator in recipients and grant.delegator != grant.delegate


def _check_scope(scope: list[str], items: _Positions) -> bool:
    """Returns whether the terms have every item of the scope."""
    if len(set(scope)) < len(scope):
        unspecified("a `scope` in the record repeats an item")
    known = [items[item] for item in scope if item in items]
    _check_order(known, "a `scope`")
    return len(known) == len(scope)


def are_valid(terms: Any) -> bool:
    """Whether ASN-4 accepts these terms, which may be any JSON."""
    if not is_of_type(terms, Terms):
        return False
    recipients, items = terms["recipients"], item_ids(terms)
    return (
        0 < len(recipients) == len(set(recipients))
        and 0 < len(items) == len(set(items))
        and (member(terms["rule"], "at_least") or 1) <= len(recipients)
        and set(terms["silence_agreed_by"]) <= set(recipients)
    )


def silence_is_consent(terms: Any) -> bool:
    recipients = elements(member(terms, "recipients"))
    agreed = elements(member(terms, "silence_agreed_by"))
    return bool(recipients) and all(name in agreed for name in recipients)


def _is_count(value: object) -> bool:
    return is_integer(value) and value >= 0


def timeline(steps: Steps) -> Iterator[tuple[Any, int]]:
    """The terms and the clock after each step. Terms that did not change are the same object."""
    terms: Any = None
    clock = 0
    for step in steps:
        op = step.get("op")
        if op == "open":
            terms, clock = step.get("terms"), 0
        elif op == "adopt":
            terms, as_of = member(step.get("record"), "terms"), member(step.get("record"), "as_of")
            clock = as_of if _is_count(as_of) else 0
        elif op == "advance" and _is_count(step.get("seconds")):
            clock += step["seconds"]
        elif op == "amend":
            terms = _amended(terms, step, clock)
        yield terms, clock


def _amended(terms: Any, step: Step, clock: int) -> Any:
    """The terms after an `amend`, which stay as they are if it is refused (ASN-19)."""
    if not are_valid(terms):
        return terms
    changes = {"items": step.get("items"), "expires": step.get("expires")}
    amended = {**terms, **changes, "version": terms["version"] + 1, "silence_agreed_by": []}
    is_accepted = are_valid(amended) and clock <= terms["expires"] <= amended["expires"]
    return amended if is_accepted else terms


def digest_of(terms: Any) -> str | None:
    """The digest of ASN-1, or `None` for a value that has no canonical form."""
    try:
        return _digest_of_json(msgspec.json.encode(terms))
    except (rfc8785.CanonicalizationError, UnicodeError, RecursionError):
        return None


@lru_cache(maxsize=64)
def _digest_of_json(encoded: bytes) -> str:
    terms = msgspec.json.decode(encoded)
    # `rfc8785` is slow. With ASCII keys and safe integers alone, sorted JSON is the same bytes.
    is_plain = is_of_type(terms, Terms) and b"%d" % (_LARGEST + 1) not in encoded
    canonical = msgspec.json.encode(terms, order="sorted") if is_plain else rfc8785.dumps(terms)
    return "sha256:" + hashlib.sha256(canonical).hexdigest()


def digests(steps: Steps) -> Iterator[dict[str, str]]:
    """The digests that each step may name. Before any amendment there is no previous one."""
    known: dict[str, str] = {}
    current = None
    for terms, _ in timeline(steps):
        if terms is not current:
            current = terms
            named = {DIGEST: digest_of(terms), PREVIOUS_DIGEST: known.get(DIGEST)}
            known = {name: digest for name, digest in named.items() if digest}
        yield known
