"""Mistakes of production code about names, text, sizes and time, in `assent`."""

import hashlib
import json
import re
from collections.abc import Sequence
from typing import Any, ClassVar

from quorumkit.faulty.assent.correct import Assent, Json, Pair
from quorumkit.plugin import FaultCatalogue, Result, Step, Steps

FAULTS = FaultCatalogue()


def _terms(
    recipients: Sequence[str] = ("a", "b"),
    items: Sequence[str] = ("i1",),
    text: str = "Order resin",
    **fields: Any,
) -> Json:
    return {
        "id": "p1",
        "version": 1,
        "recipients": list(recipients),
        "items": [{"id": item, "text": text} for item in items],
        "rule": "all",
        "expires": 3600,
        "silence_agreed_by": [],
        **fields,
    }


def _digest(terms: Json) -> str:
    canonical = json.dumps(terms, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return "sha256:" + hashlib.sha256(canonical.encode()).hexdigest()


def _scenario(terms: Json, *steps: Step) -> list[Step]:
    """Opens the terms, and gives their digest to each step that needs it."""
    bound = {"digest": _digest(terms)}
    rest = [{**step, **bound} if step["op"] in ("respond", "delegate") else step for step in steps]
    return [{"op": "open", "terms": terms}, *rest]


def _accept(by: str, item: str = "i1", **fields: Any) -> Step:
    return {"op": "respond", "by": by, "item": item, "state": "ACCEPTED", **fields}


def _delegate(by: str, to: str, scope: Sequence[str] = ("i1",)) -> Step:
    return {"op": "delegate", "by": by, "to": to, "scope": list(scope)}


def _adopt(terms: Json, **fields: Any) -> Step:
    silent = {"state": "NO_RESPONSE", "by": None, "scope": None, "note": None}
    answers = [
        {"recipient": name, "item": item["id"], **silent}
        for name in terms["recipients"]
        for item in terms["items"]
    ]
    record = {"terms": terms, "digest": _digest(terms), "as_of": 0, "answers": answers}
    return {"op": "adopt", "record": {**record, "delegations": [], **fields}}


@FAULTS.breaking("ASN-12")
class ScopeCoversSubItems(Assent):
    """A scope is read as a list of paths, so the item `2` covers the item `2.1`."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = _scenario(
        _terms(items=["2", "2.1"]),
        _delegate("a", "e", ["2"]),
        _accept("e", "2.1", on_behalf_of={"delegator": "a", "scope": ["2.1"]}),
    )

    def out_of_scope(self, step: Step) -> bool:
        if "on_behalf_of" not in step:
            return False
        scopes = (self.granted(step) or [], step["on_behalf_of"]["scope"])
        path = f"{step['item']}."
        return not all(any(path.startswith(f"{item}.") for item in scope) for scope in scopes)


@FAULTS.breaking("ASN-9")
class SelfGrantComparesLocalParts(Assent):
    """A grant counts as one to oneself when the two names are the same before their `@`."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = _scenario(
        _terms(["ops@east", "b"]), _delegate("ops@east", "ops@west")
    )

    def invalid_delegation(self, step: Step) -> bool:
        return not step["scope"] or step["by"].partition("@")[0] == step["to"].partition("@")[0]


@FAULTS.breaking("ASN-20")
class GrantsAreSortedByJoinedKey(Assent):
    """Grants are sorted by the key `<delegator>#<delegate>`, not by one and then the other."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = _scenario(
        _terms(["ann", "ann lee"]),
        _delegate("ann", "e"),
        _delegate("ann lee", "e"),
        {"op": "record"},
    )

    def listed_grants(self) -> list[Pair]:
        return sorted(self.grants, key="#".join)


@FAULTS.breaking("ASN-11")
class DelegateKeyEscapesDots(Assent):
    """Delegates are document keys with each dot turned into an underscore, so two can be one."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = _scenario(
        _terms(),
        _delegate("a", "eve.ng"),
        _accept("eve_ng", on_behalf_of={"delegator": "a", "scope": ["i1"]}),
    )

    def granted(self, step: Step) -> list[str] | None:
        keyed = {(by, to.replace(".", "_")): scope for (by, to), scope in self.grants.items()}
        return keyed.get((self.owner(step), step["by"].replace(".", "_")))


@FAULTS.breaking("ASN-1")
class CompactingReachesIntoText(Assent):
    """The JSON is compacted by a pattern that drops a space after `":` or `",`, in text too."""

    KIND = "text"
    WITNESS: ClassVar[Steps] = _scenario(_terms(text='Send {"kg": 40} to the mill'))

    def canonical(self, terms: Any) -> str:
        return re.sub(r'(\\"[:,]) ', r"\1", super().canonical(terms))


@FAULTS.breaking("ASN-20")
class NoteLosesMarkup(Assent):
    """A note is stored without anything that looks like an HTML tag."""

    KIND = "text"
    WITNESS: ClassVar[Steps] = _scenario(
        _terms(), _accept("a", note="Bill it to Bo <bo@mill.example>"), {"op": "record"}
    )

    def entry(self, step: Step) -> Json:
        entry = super().entry(step)
        if isinstance(entry["note"], str):
            entry["note"] = re.sub(r"</?[A-Za-z][^<>]*>", "", entry["note"])
        return entry


@FAULTS.breaking("ASN-21", "ASN-20")
class AdoptedNoteIsCut(Assent):
    """A note from an adopted record is copied into a buffer of 1,000 bytes."""

    KIND = "text"
    WITNESS: ClassVar[Steps] = [
        _adopt(
            _terms(["a"]),
            answers=[
                {
                    "recipient": "a",
                    "item": "i1",
                    "state": "DECLINED",
                    "by": "a",
                    "scope": None,
                    "note": "Too dear. " * 101,
                }
            ],
        ),
        {"op": "record"},
    ]

    def restore(self, record: Json) -> None:
        super().restore(record)
        for answer in self.answers.values():
            if isinstance(answer["note"], str):
                answer["note"] = answer["note"].encode()[:1000].decode(errors="ignore")


@FAULTS.breaking("ASN-12")
class NamedScopeIsAMaskOf32(Assent):
    """The scope that an answer names is a 32-bit mask, whose shift wraps for later items."""

    KIND = "sizes"
    WITNESS: ClassVar[Steps] = _scenario(
        _terms(items=[f"i{n}" for n in range(33)]),
        _delegate("a", "e", ["i0", "i32"]),
        _accept("e", "i32", on_behalf_of={"delegator": "a", "scope": ["i0"]}),
    )

    def out_of_scope(self, step: Step) -> bool:
        if "on_behalf_of" not in step:
            return False
        bits = {item: index % 32 for index, item in enumerate(self.items())}
        named = {bits.get(item) for item in step["on_behalf_of"]["scope"]}
        return step["item"] not in (self.granted(step) or []) or bits[step["item"]] not in named


@FAULTS.breaking("ASN-16")
class AgreementMaskEndsAt64(Assent):
    """The agreement on silence is a 64-bit mask, so later recipients need not have agreed."""

    KIND = "sizes"
    WITNESS: ClassVar[Steps] = _scenario(
        _terms([f"m{n}" for n in range(65)], silence_agreed_by=[f"m{n}" for n in range(64)]),
        {"op": "advance", "seconds": 3601},
        {"op": "decide"},
    )

    def silence_agreed(self, recipient: str) -> bool:
        return set(self.terms["recipients"][:64]) <= set(self.terms["silence_agreed_by"])


@FAULTS.breaking("ASN-9", "ASN-20")
class OldestOfManyGrantsIsEvicted(Assent):
    """A recipient has 16 slots for grants, and one more delegate pushes out the oldest."""

    KIND = "sizes"
    WITNESS: ClassVar[Steps] = _scenario(
        _terms(),
        *(_delegate("a", f"e{n}") for n in range(17)),
        _accept("e0", on_behalf_of={"delegator": "a", "scope": ["i1"]}),
    )

    def op_delegate(self, step: Step) -> Result:
        result = super().op_delegate(step)
        for pair in [pair for pair in self.grants if pair[0] == step["by"]][:-16]:
            del self.grants[pair]
        return result


@FAULTS.breaking("ASN-19")
class ExtensionIsA32BitDifference(Assent):
    """An amendment's deadline is compared with the old one by their signed 32-bit difference."""

    KIND = "numbers"
    WITNESS: ClassVar[Steps] = _scenario(
        _terms(), {"op": "amend", "items": _terms()["items"], "expires": 4_102_444_800}
    )

    def invalid_terms(self, step: Step) -> bool:
        if not self.valid_terms(self.amended(step)):
            return True
        return bool((step["expires"] - self.terms["expires"]) & 2**31)


@FAULTS.breaking("ASN-19")
class NextVersionSaturates(Assent):
    """An amendment's version is stored in an INT column that saturates at 2^31 - 1."""

    KIND = "numbers"
    WITNESS: ClassVar[Steps] = _scenario(
        _terms(version=20_260_101_120_000),
        {"op": "amend", "items": _terms()["items"], "expires": 3600},
    )

    def amended(self, step: Step) -> Json:
        terms = super().amended(step)
        return {**terms, "version": min(terms["version"], 2**31 - 1)}


@FAULTS.breaking("ASN-22")
class VerifiedDigestIsTrusted(Assent):
    """A digest that one adopted record proved is not checked against the terms of the next."""

    KIND = "caches"
    EARLIER: ClassVar[Steps] = [_adopt(_terms())]
    WITNESS: ClassVar[Steps] = [_adopt(_terms(text="Order gold"), digest=_digest(_terms()))]

    def valid_digest(self, record: Json) -> bool:
        key = str(record["digest"])
        if key not in self.process and super().valid_digest(record):
            self.process[key] = True
        return key in self.process


@FAULTS.breaking("ASN-9")
class RepeatedGrantIsTakenForARetry(Assent):
    """A grant equal to any earlier one is skipped as a retry while that delegate holds a grant."""

    KIND = "caches"
    WITNESS: ClassVar[Steps] = _scenario(
        _terms(items=["i1", "i2"]),
        _delegate("a", "e", ["i1"]),
        _delegate("a", "e", ["i2"]),
        _delegate("a", "e", ["i1"]),
        {"op": "record"},
    )
    requests: frozenset[tuple[str, ...]] = frozenset()

    def op_delegate(self, step: Step) -> Result:
        self.screen(step)
        request = (step["digest"], step["by"], step["to"], *step["scope"])
        if request in self.requests and (step["by"], step["to"]) in self.grants:
            return {}
        self.requests |= {request}
        return super().op_delegate(step)
