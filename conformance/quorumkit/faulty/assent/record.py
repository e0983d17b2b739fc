"""Mistakes in writing a record."""

from quorumkit.faulty.assent.correct import Assent, Json, Pair
from quorumkit.plugin import FaultCatalogue, Step

FAULTS = FaultCatalogue()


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


@FAULTS.breaking("ASN-20")
class EmptyValuesAreNull(Assent):
    """A clock of 0 and an empty list of grants are recorded as null."""

    def record(self) -> Json:
        return {key: value or None for key, value in super().record().items()}
