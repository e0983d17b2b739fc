"""Mistakes in digests and in who the recipients are."""

import json
import unicodedata
from collections.abc import Iterable
from typing import Any

from quorumkit.faulty.assent.correct import Assent
from quorumkit.plugin import BUILT_IN_NAMES, FaultCatalogue, Result, Step

FAULTS = FaultCatalogue()


@FAULTS.breaking("ASN-1")
class DigestEscapesUnicode(Assent):
    """Text outside ASCII is escaped before it is hashed."""

    def canonical(self, terms: Any) -> str:
        return json.dumps(terms, sort_keys=True, separators=(",", ":"))


@FAULTS.breaking("ASN-1")
class DigestEscapesMarkup(Assent):
    """Angle brackets and ampersands are escaped, as Go's encoder does."""

    def canonical(self, terms: Any) -> str:
        return super().canonical(terms).translate({ord(c): f"\\u{ord(c):04x}" for c in "<>&"})


@FAULTS.breaking("ASN-1")
class DigestKeepsKeyOrder(Assent):
    """Keys are hashed in the order in which they came."""

    def canonical(self, terms: Any) -> str:
        return json.dumps(terms, separators=(",", ":"), ensure_ascii=False)


@FAULTS.breaking("ASN-1")
class DigestSortsRecipients(Assent):
    """The recipients are sorted before they are hashed."""

    def canonical(self, terms: Any) -> str:
        return super().canonical({**terms, "recipients": sorted(terms["recipients"])})


@FAULTS.breaking("ASN-1")
class DigestNormalizesText(Assent):
    """Text is put in a normal form before it is hashed."""

    def canonical(self, terms: Any) -> str:
        return unicodedata.normalize("NFC", super().canonical(terms))


@FAULTS.breaking("ASN-1")
class DigestWithSpaces(Assent):
    """A space follows each comma and colon of the canonical text."""

    def canonical(self, terms: Any) -> str:
        return json.dumps(terms, sort_keys=True, ensure_ascii=False)


@FAULTS.breaking("ASN-2")
class GrantIgnoresDigest(Assent):
    """A grant is taken whatever its digest."""

    def stale_digest(self, step: Step) -> bool:
        return step["op"] == "respond" and super().stale_digest(step)


@FAULTS.breaking("ASN-2")
class DelegateIgnoresDigest(Assent):
    """A delegated answer is taken whatever its digest."""

    def stale_digest(self, step: Step) -> bool:
        return "on_behalf_of" not in step and super().stale_digest(step)


@FAULTS.breaking("ASN-2")
class DigestMatchedByPrefix(Assent):
    """Any beginning of the digest passes for it."""

    def stale_digest(self, step: Step) -> bool:
        return not self.digest.startswith(step["digest"])


@FAULTS.breaking("ASN-2", "ASN-8")
class ExpiryBeforeDigest(Assent):
    """Expiry is tested before the digest."""

    def refusals(self, step: Step) -> Iterable[str]:
        return sorted(super().refusals(step), key=lambda c: c not in ("invalid-answer", "expired"))


@FAULTS.breaking("ASN-3")
class RecipientsIgnoreCase(Assent):
    """A name in another case passes for a recipient's."""

    def is_recipient(self, name: str) -> bool:
        return name.lower() in map(str.lower, self.terms["recipients"])


@FAULTS.breaking("ASN-3")
class AnyoneSendsReceipts(Assent):
    """A stranger's receipt is taken."""

    def op_receipt(self, step: Step) -> Result:
        return {}


@FAULTS.breaking("ASN-3")
class AnyoneAnswers(Assent):
    """A stranger's own answer is taken."""

    def not_recipient(self, step: Step) -> bool:
        return step["op"] != "respond" and super().not_recipient(step)


@FAULTS.breaking("ASN-3")
class OnlyFirstGrantedItemChecked(Assent):
    """Only the first item of a grant is looked up in the terms."""

    def unknown_item(self, step: Step) -> bool:
        return super().unknown_item({"scope": step["scope"][:1]} if "scope" in step else step)


@FAULTS.breaking("ASN-23")
class InheritedRecipients(Assent):
    """Every object already has the built-in names, so they pass for recipients."""

    def is_recipient(self, name: str) -> bool:
        return name in BUILT_IN_NAMES or super().is_recipient(name)


@FAULTS.breaking("ASN-23")
class ProtoAnswerLost(Assent):
    """What is stored under `__proto__` is lost."""

    def store(self, step: Step) -> None:
        if "__proto__" not in (self.owner(step), step["item"]):
            super().store(step)


@FAULTS.breaking("ASN-3")
class RosterMangled(Assent):
    """The roster is read as Latin-1, and each later name as UTF-8."""

    def is_recipient(self, name: str) -> bool:
        return name in [known.encode().decode("latin-1") for known in self.terms["recipients"]]
