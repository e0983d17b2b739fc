"""Mistakes in receipts, the clock and the deadline."""

from collections.abc import Iterable

from quorumkit.faulty.assent.correct import Assent
from quorumkit.plugin import FaultCatalogue, Result, Step
from quorumkit.profiles.assent.steps import ACCEPTED, QUESTION

FAULTS = FaultCatalogue()


@FAULTS.breaking("ASN-7")
class ReadingIsAccepting(Assent):
    """A read receipt accepts every unanswered item."""

    def op_receipt(self, step: Step) -> Result:
        self.screen(step)
        for item in self.items() if step["kind"] == "read" else ():
            self.answers.setdefault((step["by"], item), self.entry({**step, "state": ACCEPTED}))
        return {}


@FAULTS.breaking("ASN-7")
class ReceiptClearsQuestion(Assent):
    """A receipt takes the place of an open question."""

    def op_receipt(self, step: Step) -> Result:
        self.screen(step)
        for item in self.items():
            if self.answer(step["by"], item)["state"] == QUESTION:
                del self.answers[step["by"], item]
        return {}


@FAULTS.breaking("ASN-7", "ASN-8")
class LateReceiptRefused(Assent):
    """A receipt after expiry is refused."""

    def refusals(self, step: Step) -> Iterable[str]:
        return [*super().refusals(step), *["expired"] * (step["op"] == "receipt")]


@FAULTS.breaking("ASN-7")
class ReceiptOnlyOnce(Assent):
    """A second receipt is refused like a second answer."""

    def op_receipt(self, step: Step) -> Result:
        self.screen(step)
        readers = vars(self).setdefault("readers", [])
        readers.append(step["by"])
        return {"error": "already-answered"} if readers.count(step["by"]) > 1 else {}


@FAULTS.breaking("ASN-8")
class ExpiresOnTheSecond(Assent):
    """The proposal is expired as soon as the clock reaches `expires`."""

    def is_expired(self) -> bool:
        return bool(self.clock >= self.terms["expires"] > 0)


@FAULTS.breaking("ASN-8")
class ZeroNeverExpires(Assent):
    """An `expires` of 0 is read as no deadline."""

    def is_expired(self) -> bool:
        return bool(self.terms["expires"]) and super().is_expired()


@FAULTS.breaking("ASN-8")
class LateGrantTaken(Assent):
    """A grant is taken after expiry."""

    def expired(self, step: Step) -> bool:
        return step["op"] != "delegate" and self.is_expired()


@FAULTS.breaking("ASN-8")
class LateAmendmentTaken(Assent):
    """An amendment revives an expired proposal."""

    def expired(self, step: Step) -> bool:
        return step["op"] != "amend" and self.is_expired()


@FAULTS.breaking("ASN-8")
class QuestionKeepsItemOpen(Assent):
    """A recipient who asked a question may answer after expiry."""

    def expired(self, step: Step) -> bool:
        return (
            self.is_expired()
            and self.answer(step.get("by", ""), step.get("item", ""))["state"] != QUESTION
        )


@FAULTS.breaking("ASN-8")
class ClockWraps(Assent):
    """The clock has 32 bits."""

    def op_advance(self, step: Step) -> Result:
        self.clock = (self.clock + step["seconds"] + 2**31) % 2**32 - 2**31
        return {"now": self.clock}


@FAULTS.breaking("ASN-8")
class ExpiryVoidsAnswers(Assent):
    """Nothing counts once the proposal is expired."""

    def counts(self, recipient: str, state: str) -> bool:
        return not (state == ACCEPTED and self.is_expired()) and super().counts(recipient, state)


@FAULTS.breaking("ASN-8")
class ClockStopsAtExpiry(Assent):
    """The clock goes no further than one second past the deadline."""

    def op_advance(self, step: Step) -> Result:
        self.clock = min(self.clock + step["seconds"], self.terms["expires"] + 1)
        return {"now": self.clock}


@FAULTS.breaking("ASN-8")
class LateAnswerStored(Assent):
    """A late answer is stored before it is refused."""

    def expired(self, step: Step) -> bool:
        if self.is_expired() and step["op"] == "respond":
            self.answers.setdefault((self.owner(step), step["item"]), self.entry(step))
        return self.is_expired()


@FAULTS.breaking("ASN-7")
class DeliveryReceiptRefused(Assent):
    """Only a read receipt is taken."""

    def op_receipt(self, step: Step) -> Result:
        self.screen(step)
        return {} if step["kind"] == "read" else {"error": "invalid-answer"}


@FAULTS.breaking("ASN-8")
class ZeroSecondsReadAsOne(Assent):
    """An advance of 0 seconds is read as the default of 1."""

    def op_advance(self, step: Step) -> Result:
        return super().op_advance({"seconds": step["seconds"] or 1})


@FAULTS.breaking("ASN-8")
class SettledNeverExpires(Assent):
    """A proposal whose items are all authorized is not shown as expired."""

    def op_decide(self, step: Step) -> Result:
        result = super().op_decide(step)
        return {**result, "expired": result["expired"] and result["authorized"] != self.items()}


@FAULTS.breaking("ASN-7")
class ReceiptTurnsSilenceRound(Assent):
    """At expiry a receipt makes silence count where it should not, and not where it should."""

    informed: frozenset[str] = frozenset()

    def op_receipt(self, step: Step) -> Result:
        result = super().op_receipt(step)
        self.informed |= {step["by"]}
        return result

    def silence_agreed(self, recipient: str) -> bool:
        return super().silence_agreed(recipient) != (recipient in self.informed)


@FAULTS.breaking("ASN-15")
class DelegatedQuestionAccepts(Assent):
    """A delegate's question is counted as an acceptance."""

    def counts(self, recipient: str, state: str) -> bool:
        by_others = {who for (who, _), answer in self.answers.items() if answer["by"] != who}
        return super().counts(recipient, state) or (state == QUESTION and recipient in by_others)
