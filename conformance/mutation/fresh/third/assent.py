"""Mistakes of production code about names, text, sizes and time, in `assent`."""

import re
from collections.abc import Sequence
from typing import Any, ClassVar

from quorumkit.faulty.assent.correct import Assent, Json, Pair
from quorumkit.plugin import FaultCatalogue, Result, Step, Steps

FAULTS = FaultCatalogue()

_RECORD: Step = {"op": "record"}
_DECIDE: Step = {"op": "decide"}


def _items(count: int) -> list[Json]:
    return [{"id": f"i{number}", "text": "Order resin"} for number in range(1, count + 1)]


def _open(**changes: Any) -> Step:
    terms = {
        "id": "p1",
        "version": 1,
        "recipients": ["a", "b"],
        "items": _items(2),
        "rule": "all",
        "expires": 3600,
        "silence_agreed_by": [],
    }
    return {"op": "open", "terms": {**terms, **changes}}


def _respond(by: str, item: str = "i1", state: str = "ACCEPTED", **more: Any) -> Step:
    return {"op": "respond", "by": by, "digest": "$digest", "item": item, "state": state, **more}


def _delegate(by: str, to: str, scope: Sequence[str] = ("i1",)) -> Step:
    return {"op": "delegate", "by": by, "to": to, "digest": "$digest", "scope": list(scope)}


@FAULTS.breaking("ASN-13")
class RevokeDeletesByKeyPrefix(Assent):
    """Revoking deletes keys by prefix, so ending a grant to `bot-1` ends that to `bot-10` too."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [
        _open(),
        _delegate("a", "bot-1"),
        _delegate("a", "bot-10"),
        {"op": "revoke", "by": "a", "to": "bot-1"},
        _RECORD,
    ]

    def op_revoke(self, step: Step) -> Result:
        result = super().op_revoke(step)
        for by, to in list(self.grants):
            if by == step["by"] and to.startswith(step["to"]):
                del self.grants[by, to]
        return result


@FAULTS.breaking("ASN-6")
class AskerComparedIgnoringCase(Assent):
    """The asker of a question is compared ignoring case, so delegate `Ann` is taken for `ann`."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [
        _open(recipients=["ann", "bo"]),
        _delegate("ann", "Ann"),
        _respond(
            "Ann", state="NEEDS_CLARIFICATION", on_behalf_of={"delegator": "ann", "scope": ["i1"]}
        ),
        _respond("Ann", on_behalf_of={"delegator": "ann", "scope": ["i1"]}),
    ]

    def already_answered(self, step: Step) -> bool:
        earlier = self.answer(self.owner(step), step["item"])
        if earlier["state"] == "NEEDS_CLARIFICATION" and "on_behalf_of" in step:
            return bool(earlier["by"].lower() == self.owner(step).lower())
        return super().already_answered(step)


@FAULTS.breaking("ASN-20")
class GrantsSortedByJoinedKey(Assent):
    """Grants are sorted by the key `delegator:delegate`, which puts `agent10` before `agent1`."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [
        _open(recipients=["agent1", "agent10"]),
        _delegate("agent1", "e"),
        _delegate("agent10", "e"),
        _RECORD,
    ]

    def listed_grants(self) -> list[Pair]:
        return sorted(self.grants, key=":".join)


@FAULTS.breaking("ASN-20")
class NoteThatLooksLikeDateIsRevived(Assent):
    """A JSON reviver turns a note that is an ISO time into a date, which gains milliseconds."""

    KIND = "text"
    WITNESS: ClassVar[Steps] = [_open(), _respond("a", note="2025-03-01T09:00:00Z"), _RECORD]

    def entry(self, step: Step) -> Json:
        entry = super().entry(step)
        found = re.fullmatch(r"(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)Z", entry["note"] or "", re.ASCII)
        return {**entry, "note": f"{found[1]}.000Z"} if found else entry


@FAULTS.breaking("ASN-1")
class ControlCharactersEscapedInUpperCase(Assent):
    """The canonical JSON escapes control characters in upper-case hex, as Jackson does."""

    KIND = "text"
    WITNESS: ClassVar[Steps] = [_open(items=[{"id": "i1", "text": "Fix \x1b[31mFAILED\x1b[0m"}])]

    def canonical(self, terms: Any) -> str:
        return re.sub(
            r"\\(?:u([0-9a-f]{4})|.)",
            lambda escape: "\\u" + escape[1].upper() if escape[1] else escape[0],
            super().canonical(terms),
        )


@FAULTS.breaking("ASN-12")
class NamedScopeCheckedWithWrappingMask(Assent):
    """The scope that an answer names is a 64-bit mask, in which items 64 apart share a bit."""

    KIND = "sizes"
    WITNESS: ClassVar[Steps] = [
        _open(items=_items(65)),
        _delegate("a", "e", ["i1", "i65"]),
        _respond("e", "i65", on_behalf_of={"delegator": "a", "scope": ["i1"]}),
    ]

    def out_of_scope(self, step: Step) -> bool:
        if "on_behalf_of" not in step:
            return False
        bits = {item: place % 64 for place, item in enumerate(self.items())}
        named = {bits.get(item) for item in step["on_behalf_of"]["scope"]}
        return bits.get(step["item"]) not in named or step["item"] not in (self.granted(step) or [])


@FAULTS.breaking("ASN-19")
class AmendmentEndsOnePageOfGrants(Assent):
    """An amendment lists the grants to end them, but reads only the first page of 100."""

    KIND = "sizes"
    WITNESS: ClassVar[Steps] = [
        _open(recipients=[f"r{number}" for number in range(101)]),
        *(_delegate(f"r{number}", "e") for number in range(101)),
        {"op": "amend", "items": _items(2), "expires": 3600},
        _RECORD,
    ]

    def op_amend(self, step: Step) -> Result:
        missed = {pair: self.grants[pair] for pair in self.listed_grants()[100:]}
        result = super().op_amend(step)
        self.grants.update(missed)
        return result


@FAULTS.breaking("ASN-5", "ASN-20")
class OnlyFirstFiftyEventsOfAnswerRead(Assent):
    """An answer is read from the first 50 events of its history, so later ones have no effect."""

    KIND = "sizes"
    WITNESS: ClassVar[Steps] = [
        _open(),
        *(_respond("a", state="NEEDS_CLARIFICATION", note=f"Question {n}") for n in range(50)),
        _respond("a"),
        _DECIDE,
    ]

    history: dict[Pair, list[Json]]

    def bind(self, terms: Json) -> Result:
        self.history = {}
        return super().bind(terms)

    def store(self, step: Step) -> None:
        key = self.owner(step), step["item"]
        self.history.setdefault(key, []).append(self.entry(step))
        self.answers[key] = self.history[key][:50][-1]


@FAULTS.breaking("ASN-19")
class ExtensionComparedIn32Bits(Assent):
    """Two deadlines are compared by their difference cast to 32 bits, which can flip its sign."""

    KIND = "numbers"
    WITNESS: ClassVar[Steps] = [
        _open(),
        {"op": "amend", "items": _items(2), "expires": 4_102_444_800},
    ]

    def invalid_terms(self, step: Step) -> bool:
        if not self.valid_terms(self.amended(step)):
            return True
        extension = int(step["expires"] - self.terms["expires"])
        return (extension + 2**31) % 2**32 - 2**31 < 0


@FAULTS.breaking("ASN-20")
class RecordClockWrittenWithFourteenDigits(Assent):
    """The record's clock is written with 14 significant digits, as Lua's cjson does."""

    KIND = "numbers"
    WITNESS: ClassVar[Steps] = [
        _open(),
        {"op": "advance", "seconds": 1_700_000_000_123_456},
        _RECORD,
    ]

    def record(self) -> Json:
        return {**super().record(), "as_of": int(float(f"{self.clock:.14g}"))}


@FAULTS.breaking("ASN-18")
class DecisionCachedByAnswerCounts(Assent):
    """An item's decision is cached by its answers and accepts, so a declined question is missed."""

    KIND = "caches"
    WITNESS: ClassVar[Steps] = [
        _open(),
        _respond("a", state="NEEDS_CLARIFICATION"),
        _DECIDE,
        _respond("a", state="DECLINED"),
        _DECIDE,
    ]

    decisions: dict[tuple[str, bool, int, int], Json]

    def bind(self, terms: Json) -> Result:
        self.decisions = {}
        return super().bind(terms)

    def decision(self, item: str) -> Json:
        states = list(self.states(item).values())
        key = item, self.is_expired(), states.count("NO_RESPONSE"), states.count("ACCEPTED")
        if key not in self.decisions:
            self.decisions[key] = super().decision(item)
        return self.decisions[key]


@FAULTS.breaking("ASN-9", "ASN-12")
class UsedGrantCachedPastItsReplacement(Assent):
    """A grant is cached once an answer has used it, and a new grant does not clear the cache."""

    KIND = "caches"
    WITNESS: ClassVar[Steps] = [
        _open(),
        _delegate("a", "e", ["i1", "i2"]),
        _respond("e", on_behalf_of={"delegator": "a", "scope": ["i1", "i2"]}),
        _delegate("a", "e", ["i1"]),
        _respond("e", "i2", on_behalf_of={"delegator": "a", "scope": ["i1", "i2"]}),
    ]

    used: dict[Pair, list[str] | None]

    def bind(self, terms: Json) -> Result:
        self.used = {}
        return super().bind(terms)

    def granted(self, step: Step) -> list[str] | None:
        return self.used.get((self.owner(step), step["by"])) or super().granted(step)

    def store(self, step: Step) -> None:
        super().store(step)
        self.used[self.owner(step), step["by"]] = self.granted(step)

    def op_revoke(self, step: Step) -> Result:
        self.used.pop((step["by"], step["to"]), None)
        return super().op_revoke(step)
