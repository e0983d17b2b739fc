"""Mistakes of production code about names, text, sizes and time, in `assent`."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any, ClassVar

from quorumkit.faulty.assent.correct import Assent, Json, Pair
from quorumkit.plugin import FaultCatalogue, Result, Step, Steps

FAULTS = FaultCatalogue()

RECORD: Step = {"op": "record"}


def _names(count: int, prefix: str) -> list[str]:
    return [f"{prefix}{index:04}" for index in range(count)]


def _terms(
    recipients: Sequence[str] = ("a", "b"),
    items: Sequence[str] = ("i",),
    text: str = "Order resin",
    **more: Any,
) -> Json:
    return {
        "id": "p",
        "version": 1,
        "recipients": list(recipients),
        "items": [{"id": item, "text": text} for item in items],
        "rule": "all",
        "expires": 3600,
        "silence_agreed_by": [],
        **more,
    }


def _scenario(terms: Json, *steps: Step) -> list[Step]:
    """Opens the terms, and gives each answer and grant their digest."""
    digest = {"digest": Assent({}).digest_of(terms)}
    bound = ({**step, **digest} if "by" in step else step for step in steps)
    return [{"op": "open", "terms": terms}, *bound]


def _accept(by: str, item: str, **more: Any) -> Step:
    return {"op": "respond", "by": by, "item": item, "state": "ACCEPTED", **more}


def _accept_for(delegator: str, by: str, item: str) -> Step:
    return _accept(by, item, on_behalf_of={"delegator": delegator, "scope": [item]})


def _delegate(by: str, to: str, *scope: str) -> Step:
    return {"op": "delegate", "by": by, "to": to, "scope": list(scope)}


def _adopt(terms: Json, *steps: Step) -> Step:
    """Adopts the record that a correct implementation has after the steps."""
    record = Assent.start()(_scenario(terms, *steps, RECORD), {})[-1]["record"]
    return {"op": "adopt", "record": record}


@FAULTS.breaking("ASN-11")
class GrantsFoundByJoinedPath(Assent):
    """A grant is looked up under `delegator/delegate`, so two pairs can share a path."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = _scenario(
        _terms(["org", "org/ops"]),
        _delegate("org", "ops/bot", "i"),
        _accept_for("org/ops", "bot", "i"),
    )

    def granted(self, step: Step) -> list[str] | None:
        paths = {f"{by}/{to}": scope for (by, to), scope in self.grants.items()}
        return paths.get(f"{self.owner(step)}/{step['by']}")


@FAULTS.breaking("ASN-12")
class ScopeCoversDottedChildren(Assent):
    """A scope is matched as a hierarchy, so a grant of item `1` also covers item `1.2`."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = _scenario(
        _terms(items=["1", "1.2"]), _delegate("a", "e", "1"), _accept_for("a", "e", "1.2")
    )

    def out_of_scope(self, step: Step) -> bool:
        if "on_behalf_of" not in step:
            return False
        scopes = (self.granted(step) or [], step["on_behalf_of"]["scope"])
        path = f"{step['item']}."
        return not all(any(path.startswith(f"{each}.") for each in scope) for scope in scopes)


@FAULTS.breaking("ASN-9")
class SelfGrantJudgedByMailbox(Assent):
    """The test for a grant to oneself ignores the `+tag` in a name that looks like an address."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = _scenario(
        _terms(["ada@example.org"]), _delegate("ada@example.org", "ada+bot@example.org", "i")
    )

    def invalid_delegation(self, step: Step) -> bool:
        by, to = (re.sub(r"\+[^@]*@", "@", step[key]) for key in ("by", "to"))
        return not step["scope"] or by == to


@FAULTS.breaking("ASN-20")
class GrantsSortedByJoinedKey(Assent):
    """Grants are sorted by the text `delegator:delegate`, which puts `a1` before `a`."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = _scenario(
        _terms(["a", "a1"]), _delegate("a", "e", "i"), _delegate("a1", "e", "i"), RECORD
    )

    def listed_grants(self) -> list[Pair]:
        return sorted(self.grants, key=":".join)


@FAULTS.breaking("ASN-13")
class RevokeMatchesCompatibleForms(Assent):
    """`revoke` compares delegates in NFKC, and so also ends the grant to a look-alike."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [
        *_scenario(_terms(), _delegate("a", "bot2", "i"), _delegate("a", "bot²", "i")),
        {"op": "revoke", "by": "a", "to": "bot2"},
        RECORD,
    ]

    def op_revoke(self, step: Step) -> Result:
        result, gone = super().op_revoke(step), unicodedata.normalize("NFKC", step["to"])
        for by, to in list(self.grants):
            if by == step["by"] and unicodedata.normalize("NFKC", to) == gone:
                del self.grants[by, to]
        return result


@FAULTS.breaking("ASN-1")
class SpacesStrippedFromJsonByPattern(Assent):
    """JSON is made compact by dropping the space after `":` and `",`, inside text as well."""

    KIND = "text"
    WITNESS: ClassVar[Steps] = _scenario(_terms(text='Set {"mode": "safe"}'))

    def canonical(self, terms: Any) -> str:
        return re.sub(r'(\\"[:,]) ', r"\1", super().canonical(terms))


@FAULTS.breaking("ASN-20")
class NoteCutToColumnWidth(Assent):
    """A note is stored in a column of 4,000 bytes, which drops the rest in silence."""

    KIND = "text"
    WITNESS: ClassVar[Steps] = _scenario(_terms(), _accept("a", "i", note="Fine. " * 700), RECORD)

    def entry(self, step: Step) -> Json:
        entry = super().entry(step)
        if entry["note"]:
            entry["note"] = entry["note"].encode()[:4000].decode(errors="ignore")
        return entry


@FAULTS.breaking("ASN-5", "ASN-15", "ASN-20")
class StateTakenFromLastKeywordInReply(Assent):
    """The state is the last state word in the answer and its note, so a note can override it."""

    KIND = "text"
    WITNESS: ClassVar[Steps] = _scenario(
        _terms(), _accept("a", "i", note="Last week I DECLINED this."), RECORD
    )

    def entry(self, step: Step) -> Json:
        reply = f"{step['state']}: {step.get('note')}"
        words = re.findall(r"\b(ACCEPTED|DECLINED|NEEDS_CLARIFICATION)\b", reply)
        return {**super().entry(step), "state": words[-1]}


@FAULTS.breaking("ASN-12", "ASN-9", "ASN-20")
class ScopeInThirtyTwoBitMask(Assent):
    """A scope is a 32-bit mask whose shift wraps, so a grant covers every 32nd item too."""

    KIND = "sizes"
    WITNESS: ClassVar[Steps] = _scenario(
        _terms(items=_names(33, "i")), _delegate("a", "e", "i0000"), _accept_for("a", "e", "i0032")
    )

    def scope(self, step: Step) -> list[str]:
        bits = {place % 32 for place, item in enumerate(self.items()) if item in step["scope"]}
        return [item for place, item in enumerate(self.items()) if place % 32 in bits]


@FAULTS.breaking("ASN-21")
class AdoptLoadsFirstThousandAnswers(Assent):
    """`adopt` validates every entry of `answers` but loads only the first batch of 1,000."""

    KIND = "sizes"
    WITNESS: ClassVar[Steps] = [
        _adopt(_terms(_names(32, "r"), _names(32, "i")), _accept("r0031", "i0031")),
        {"op": "decide"},
    ]

    def restore(self, record: Json) -> None:
        super().restore({**record, "answers": record["answers"][:1000]})


@FAULTS.breaking("ASN-18")
class FollowUpCutToOnePage(Assent):
    """`follow_up` holds only the first page of 250 recipients."""

    KIND = "sizes"
    WITNESS: ClassVar[Steps] = _scenario(_terms(_names(251, "r")), {"op": "decide"})

    def decision(self, item: str) -> Json:
        decision = super().decision(item)
        return {**decision, "follow_up": decision["follow_up"][:250]}


@FAULTS.breaking("ASN-1")
class LongIntegersWrittenWithExponent(Assent):
    """The canonical form prints numbers with `%.15g`, so one of 16 digits gets an exponent."""

    KIND = "numbers"
    WITNESS: ClassVar[Steps] = _scenario(_terms(expires=2**53 - 1))

    def canonical(self, terms: Any) -> str:
        return re.sub(
            r'("(?:expires|version)":)([0-9]+)',
            lambda found: f"{found[1]}{int(found[2]):.15g}",
            super().canonical(terms),
        )


@FAULTS.breaking("ASN-21", "ASN-8")
class AdoptedClockInThirtyTwoBits(Assent):
    """`as_of` is read as an unsigned 32-bit integer, so a late record comes back unexpired."""

    KIND = "numbers"
    WITNESS: ClassVar[Steps] = [
        _adopt(_terms(), {"op": "advance", "seconds": 2**32 + 5}),
        {"op": "decide"},
    ]

    def restore(self, record: Json) -> None:
        super().restore({**record, "as_of": record["as_of"] % 2**32})


@FAULTS.breaking("ASN-22")
class VerifiedDigestTrustedForAnyTerms(Assent):
    """The process remembers each digest that it verified, and then accepts it for any terms."""

    KIND = "caches"
    EARLIER: ClassVar[Steps] = [_adopt(_terms())]
    WITNESS: ClassVar[Steps] = [
        {"op": "adopt", "record": {**EARLIER[0]["record"], "terms": _terms(text="Order gold")}}
    ]

    def valid_digest(self, record: Json) -> bool:
        key = str(record["digest"])
        self.process[key] = self.process.get(key) or super().valid_digest(record)
        return bool(self.process[key])
