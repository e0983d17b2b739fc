"""Which terms are valid, and which are in force at each step. All of it takes any JSON."""

import hashlib
from collections.abc import Iterator
from typing import Any

import rfc8785

from quorumkit.plugin import Step, Steps
from quorumkit.profiles._common import is_identifier, is_integer, is_text
from quorumkit.profiles.assent.operations import TERMS_KEYS

DIGEST = "$digest"
PREVIOUS_DIGEST = "$previous-digest"


def digest_of(terms: Any) -> str | None:
    """`None` for a value that has no canonical form."""
    try:
        return "sha256:" + hashlib.sha256(rfc8785.dumps(terms)).hexdigest()
    except (rfc8785.CanonicalizationError, UnicodeError, RecursionError):
        return None


def is_count(value: object) -> bool:
    return is_integer(value) and value >= 0


def member(value: Any, key: str) -> Any:
    return value.get(key) if isinstance(value, dict) else None


def elements(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def item_ids(terms: Any) -> list[Any]:
    return [member(item, "id") for item in elements(member(terms, "items"))]


def are_valid(terms: Any) -> bool:
    return (
        isinstance(terms, dict)
        and terms.keys() == TERMS_KEYS
        and is_identifier(terms["id"])
        and is_integer(terms["version"])
        and terms["version"] >= 1
        and _are_distinct_identifiers(terms["recipients"])
        and _are_items(terms["items"])
        and _is_rule(terms["rule"], len(terms["recipients"]))
        and is_count(terms["expires"])
        and isinstance(terms["silence_agreed_by"], list)
        and all(name in terms["recipients"] for name in terms["silence_agreed_by"])
    )


def silence_is_consent(terms: Any) -> bool:
    recipients = elements(member(terms, "recipients"))
    agreed = elements(member(terms, "silence_agreed_by"))
    return bool(recipients) and all(name in agreed for name in recipients)


def _are_distinct_identifiers(names: Any) -> bool:
    return all(map(is_identifier, elements(names))) and (
        0 < len(elements(names)) == len(set(names))
    )


def _are_items(items: Any) -> bool:
    return all(
        isinstance(item, dict) and item.keys() == {"id", "text"} and is_text(item["text"])
        for item in elements(items)
    ) and _are_distinct_identifiers([item["id"] for item in elements(items)])


def _is_rule(rule: Any, size: int) -> bool:
    if not isinstance(rule, dict):
        return rule in ("all", "majority")
    count = rule.get("at_least")
    return len(rule) == 1 and is_integer(count) and 1 <= count <= size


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
            clock = as_of if is_count(as_of) else 0
        elif op == "advance" and is_count(step.get("seconds")):
            clock += step["seconds"]
        elif op == "amend":
            terms = _amended(terms, step, clock)
        yield terms, clock


def _amended(terms: Any, step: Step, clock: int) -> Any:
    """ASN-19. A refused amendment leaves the terms as they are."""
    items, expires = step.get("items"), step.get("expires")
    if not (are_valid(terms) and _are_items(items) and is_integer(expires)):
        return terms
    if not clock <= terms["expires"] <= expires:
        return terms
    changes = {"items": items, "expires": expires, "version": terms["version"] + 1}
    return {**terms, **changes, "silence_agreed_by": []}


def names(steps: Steps) -> Iterator[dict[str, str]]:
    """The digests that each step may name. Before any amendment there is no previous one."""
    known: dict[str, str] = {}
    current = None
    for terms, _ in timeline(steps):
        if terms is not current:
            current = terms
            digests = {DIGEST: digest_of(terms), PREVIOUS_DIGEST: known.get(DIGEST)}
            known = {name: digest for name, digest in digests.items() if digest}
        yield known
