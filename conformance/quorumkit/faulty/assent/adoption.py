"""Mistakes in adopting a record."""

from collections.abc import Hashable, Sequence
from typing import Any

from quorumkit.faulty.assent.correct import Assent, Json
from quorumkit.plugin import FaultCatalogue
from quorumkit.profiles.assent.steps import ANSWERS, QUESTION, SILENT

FAULTS = FaultCatalogue()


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


@FAULTS.breaking("ASN-22")
class AdoptTrustsStates(Assent):
    """An entry may have any state."""

    def valid_entry(self, entry: Any) -> bool:
        return entry["state"] not in (SILENT, *ANSWERS) or super().valid_entry(entry)


@FAULTS.breaking("ASN-22")
class AdoptIgnoresWhoAnswered(Assent):
    """An answer needs no `by`, and silence may have one."""

    def valid_entry(self, entry: Any) -> bool:
        by = None if entry["state"] == SILENT else entry["by"] or entry["recipient"]
        return super().valid_entry({**entry, "by": by})


@FAULTS.breaking("ASN-24")
class AdoptRefusesOwnKey(Assent):
    """A record names its writer in an extra key, and `adopt` refuses every extra key."""

    def record(self) -> Json:
        return {**super().record(), "written_by": "assent"}

    def valid_record(self, record: Any) -> bool:
        return "written_by" not in record and super().valid_record(record)


@FAULTS.breaking("ASN-24")
class AdoptMisreadsOwnKey(Assent):
    """A record has the clock in milliseconds too, which `adopt` prefers and takes for seconds."""

    def record(self) -> Json:
        return {**super().record(), "clock": self.clock * 1000}

    def restore(self, record: Json) -> None:
        super().restore({**record, "as_of": record.get("clock", record["as_of"])})
