"""Mistakes in writing a record and in adopting one."""

from collections.abc import Hashable, Sequence
from typing import Any

from quorumkit.plugin import Step
from quorumkit.profiles._faulty import Catalogue
from quorumkit.profiles.assent.faults.specimen import Assent, Json, Pair
from quorumkit.profiles.assent.operations import QUESTION

FAULTS = Catalogue()


@FAULTS.breaking("ASN-20")
class EmptyNoteLost(Assent):
    """An empty note is recorded as none."""

    def entry(self, step: Step) -> Json:
        return {**super().entry(step), "note": step.get("note") or None}


@FAULTS.breaking("ASN-20")
class OldNoteLingers(Assent):
    """An answer with no note keeps the note of the question that it replaces."""

    def entry(self, step: Step) -> Json:
        earlier = self.answer(self.owner(step), step["item"])["note"]
        return {**super().entry(step), "note": step.get("note", earlier)}


@FAULTS.breaking("ASN-20")
class ScopeRecordedAsGiven(Assent):
    """A scope keeps the order and the repeats of its grant."""

    def scope(self, step: Step) -> list[str]:
        return list(step["scope"])


@FAULTS.breaking("ASN-20")
class GrantsSortedByCodeUnit(Assent):
    """Grants are sorted by UTF-16 code unit, as JavaScript and Java do."""

    def listed_grants(self) -> list[Pair]:
        return sorted(self.grants, key=lambda pair: [name.encode("utf-16-be") for name in pair])


@FAULTS.breaking("ASN-20")
class GrantsUnsorted(Assent):
    """Grants are listed in the order in which they were made."""

    def listed_grants(self) -> list[Pair]:
        return list(self.grants)


@FAULTS.breaking("ASN-20")
class ExpiryHidesGrants(Assent):
    """An expired proposal's record has no grants."""

    def listed_grants(self) -> list[Pair]:
        return [] if self.is_expired() else super().listed_grants()


@FAULTS.breaking("ASN-20")
class AnswerShowsCurrentScope(Assent):
    """An answer shows the delegate's present scope, not the one held at the time."""

    def record(self) -> Json:
        record = super().record()
        for entry in record["answers"]:
            entry["scope"] = self.grants.get((entry["recipient"], entry["by"]), entry["scope"])
        return record


@FAULTS.breaking("ASN-20")
class RecordOmitsSilence(Assent):
    """The record has no entry for an item that nobody answered."""

    def record(self) -> Json:
        record = super().record()
        return {**record, "answers": [entry for entry in record["answers"] if entry["by"]]}


@FAULTS.breaking("ASN-20")
class TermsCarryDigest(Assent):
    """The terms in the record have the digest as one more key."""

    def record(self) -> Json:
        return {**super().record(), "terms": {**self.terms, "digest": self.digest}}


@FAULTS.breaking("ASN-21")
class AdoptRestartsClock(Assent):
    """The successor's clock starts at 0."""

    def restore(self, record: Json) -> None:
        super().restore({**record, "as_of": 0})


@FAULTS.breaking("ASN-21")
class AdoptDropsGrants(Assent):
    """The successor forgets the grants."""

    def restore(self, record: Json) -> None:
        super().restore({**record, "delegations": []})


@FAULTS.breaking("ASN-21")
class AdoptDropsNotes(Assent):
    """The successor forgets the notes."""

    def restore(self, record: Json) -> None:
        super().restore({**record, "answers": [{**a, "note": None} for a in record["answers"]]})


@FAULTS.breaking("ASN-21")
class AdoptForgetsWhoAsked(Assent):
    """The successor takes a delegate's question for the recipient's own."""

    def restore(self, record: Json) -> None:
        super().restore(record)
        for (recipient, _), entry in self.answers.items():
            if entry["state"] == QUESTION:
                entry["by"] = recipient


@FAULTS.breaking("ASN-22")
class AdoptTrustsDigest(Assent):
    """The record's digest is not compared with its terms."""

    def valid_digest(self, record: Json) -> bool:
        return True


@FAULTS.breaking("ASN-22")
class AdoptCountsEntries(Assent):
    """A record is complete when it has the right number of entries."""

    def complete(self, cells: Sequence[Hashable], wanted: Sequence[Hashable]) -> bool:
        return len(cells) == len(wanted)


@FAULTS.breaking("ASN-22")
class AdoptFillsGaps(Assent):
    """A missing entry is read as NO_RESPONSE."""

    def complete(self, cells: Sequence[Hashable], wanted: Sequence[Hashable]) -> bool:
        return len(set(cells)) == len(cells) and set(cells) <= set(wanted)


@FAULTS.breaking("ASN-22")
class AdoptTrustsScopes(Assent):
    """A delegated answer need not lie in its scope."""

    def valid_entry(self, entry: Any) -> bool:
        return super().valid_entry({**entry, "scope": [entry["item"]]})


@FAULTS.breaking("ASN-22")
class AdoptTrustsGrants(Assent):
    """The grants of a record are not validated."""

    def valid_grant(self, grant: Any, terms: Any) -> bool:
        return True


@FAULTS.breaking("ASN-22")
class AdoptMergesGrants(Assent):
    """A grant may be listed twice."""

    def distinct_grants(self, grants: list[Any]) -> bool:
        return True


@FAULTS.breaking("ASN-22")
class AdoptDemandsGrant(Assent):
    """A delegated answer is refused once its grant has ended."""

    def valid_record(self, record: Any) -> bool:
        held = [(grant["delegator"], grant["delegate"]) for grant in record["delegations"]]
        used = [(entry["recipient"], entry["by"]) for entry in record["answers"] if entry["scope"]]
        return super().valid_record(record) and set(used) <= set(held)
