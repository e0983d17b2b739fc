"""Mistakes in what `decide` counts, requires and lists."""

from quorumkit.faulty.assent.correct import Assent, Json
from quorumkit.plugin import FaultCatalogue, Result, Step
from quorumkit.profiles.assent.steps import ACCEPTED, DECLINED, QUESTION, SILENT

FAULTS = FaultCatalogue()


@FAULTS.breaking("ASN-14")
class HalfIsAMajority(Assent):
    """Half of an even group is a majority."""

    def required(self) -> int:
        size = len(self.terms["recipients"])
        return (size + 1) // 2 if self.terms["rule"] == "majority" else super().required()


@FAULTS.breaking("ASN-14")
class MajorityIsFiftyOnePercent(Assent):
    """A majority is 51% of the group, rounded up."""

    def required(self) -> int:
        size = len(self.terms["recipients"])
        return -(-size * 51 // 100) if self.terms["rule"] == "majority" else super().required()


@FAULTS.breaking("ASN-14")
class AuthorizedOnlyAtTheCount(Assent):
    """An item with more acceptances than it needs is not authorized."""

    def decision(self, item: str) -> Json:
        decision = super().decision(item)
        return {**decision, "authorized": decision["accepts"] == decision["required"]}


@FAULTS.breaking("ASN-14")
class AuthorizedListSorted(Assent):
    """The authorized items are sorted by identifier."""

    def op_decide(self, step: Step) -> Result:
        result = super().op_decide(step)
        return {**result, "authorized": sorted(result["authorized"])}


@FAULTS.breaking("ASN-14", "ASN-15")
class DeclineIsAVeto(Assent):
    """One decline blocks an item under any rule."""

    def decision(self, item: str) -> Json:
        vetoed = DECLINED in self.states(item).values()
        return {**super().decision(item), **({"authorized": False} if vetoed else {})}


@FAULTS.breaking("ASN-15")
class QuestionCounts(Assent):
    """A question adds to the acceptances."""

    def counts(self, recipient: str, state: str) -> bool:
        return state == QUESTION or super().counts(recipient, state)


@FAULTS.breaking("ASN-16")
class TimeoutIsApproval(Assent):
    """Silence counts after expiry, agreed or not."""

    def silence_agreed(self, recipient: str) -> bool:
        return True


@FAULTS.breaking("ASN-16")
class SilenceAgreedOneByOne(Assent):
    """The silence of each recipient who agreed counts."""

    def silence_agreed(self, recipient: str) -> bool:
        return recipient in self.terms["silence_agreed_by"]


@FAULTS.breaking("ASN-17")
class SilenceNeverCounts(Assent):
    """The agreement on silence is ignored."""

    def silence_agreed(self, recipient: str) -> bool:
        return False


@FAULTS.breaking("ASN-17")
class SilenceCountsAtOnce(Assent):
    """Agreed silence counts before expiry."""

    def counts(self, recipient: str, state: str) -> bool:
        return self.silence_agreed(recipient) if state == SILENT else state == ACCEPTED


@FAULTS.breaking("ASN-17")
class QuestionIsSilence(Assent):
    """An open question counts like agreed silence."""

    def counts(self, recipient: str, state: str) -> bool:
        return super().counts(recipient, SILENT if state == QUESTION else state)


@FAULTS.breaking("ASN-17")
class AgreementComparedInOrder(Assent):
    """The agreement holds only when it lists the recipients in their order."""

    def silence_agreed(self, recipient: str) -> bool:
        return bool(self.terms["silence_agreed_by"] == self.terms["recipients"])


@FAULTS.breaking("ASN-17")
class SilenceStoredAsAcceptance(Assent):
    """Agreed silence becomes ACCEPTED in the record."""

    def record(self) -> Json:
        record = super().record()
        for entry in record["answers"]:
            if self.counts(entry["recipient"], entry["state"]):
                entry["state"] = ACCEPTED
        return record


@FAULTS.breaking("ASN-18")
class TimeoutIsRefusal(Assent):
    """Silence past the deadline is followed up like a decline."""

    def action(self, state: str) -> str:
        return super().action(DECLINED if state == SILENT and self.is_expired() else state)


@FAULTS.breaking("ASN-18")
class QuestionsExpire(Assent):
    """A question is followed up like silence after expiry."""

    def action(self, state: str) -> str:
        return super().action(SILENT if state == QUESTION and self.is_expired() else state)


@FAULTS.breaking("ASN-18")
class NoFollowUpOnceAuthorized(Assent):
    """An authorized item lists nobody to follow up."""

    def decision(self, item: str) -> Json:
        decision = super().decision(item)
        return {**decision, "follow_up": []} if decision["authorized"] else decision


@FAULTS.breaking("ASN-18")
class FollowUpSorted(Assent):
    """The follow-up is sorted by name."""

    def states(self, item: str) -> dict[str, str]:
        return dict(sorted(super().states(item).items()))


@FAULTS.breaking("ASN-18")
class NumericNamesFirst(Assent):
    """Names that look like numbers come first, as the keys of a JavaScript object do."""

    def states(self, item: str) -> dict[str, str]:
        states = super().states(item)
        numeric = sorted(filter(str.isdecimal, states), key=int)
        return {name: states[name] for name in [*numeric, *states]}


@FAULTS.breaking("ASN-14")
class DeclinesLeaveTheGroup(Assent):
    """Those who declined are left out of `all`."""

    def decision(self, item: str) -> Json:
        decision = super().decision(item)
        if self.terms["rule"] == "all":
            decision["required"] -= list(self.states(item).values()).count(DECLINED)
        return decision


@FAULTS.breaking("ASN-14")
class DecisionsSorted(Assent):
    """The items of a decision are sorted by identifier."""

    def op_decide(self, step: Step) -> Result:
        result = super().op_decide(step)
        return {**result, "items": sorted(result["items"], key=lambda item: item["id"])}
