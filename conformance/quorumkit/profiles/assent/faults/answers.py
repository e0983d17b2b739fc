"""Mistakes in answers, receipts and expiry."""

from collections.abc import Iterable

from quorumkit.plugin import Result, Step
from quorumkit.profiles._faulty import Catalogue
from quorumkit.profiles.assent.faults.specimen import UNANSWERED, Assent, Json
from quorumkit.profiles.assent.operations import ACCEPTED, ANSWERS, DECLINED, QUESTION, SILENT

FAULTS = Catalogue()


@FAULTS.breaking("ASN-5")
class SilenceIsAnAnswer(Assent):
    """NO_RESPONSE may be given as an answer."""

    def invalid_answer(self, step: Step) -> bool:
        return step["state"] != SILENT and super().invalid_answer(step)


@FAULTS.breaking("ASN-5")
class AnswersIgnoreCase(Assent):
    """An answer in lower case is taken."""

    def invalid_answer(self, step: Step) -> bool:
        return str(step["state"]).upper() not in ANSWERS


@FAULTS.breaking("ASN-5")
class DeclineSpreads(Assent):
    """Declining one item declines the recipient's unanswered ones too."""

    def store(self, step: Step) -> None:
        super().store(step)
        if step["state"] == DECLINED:
            for item in self.items():
                self.answers.setdefault((self.owner(step), item), self.entry(step))


@FAULTS.breaking("ASN-5")
class JoinedKeysCollide(Assent):
    """Answers are kept under the recipient and the item joined by a colon."""

    def answer(self, recipient: str, item: str) -> Json:
        joined = {":".join(cell): entry for cell, entry in self.answers.items()}
        return joined.get(f"{recipient}:{item}", UNANSWERED)


@FAULTS.breaking("ASN-5")
class AnswersOutliveTheScenario(Assent):
    """Answers are kept for each digest for as long as the process lives."""

    def op_open(self, step: Step) -> Result:
        result = super().op_open(step)
        self.answers = self.process.setdefault(self.digest, {})
        return result


@FAULTS.breaking("ASN-6")
class DeclineCanBeChanged(Assent):
    """A recipient who declined may answer again."""

    def already_answered(self, step: Step) -> bool:
        declined = self.answer(self.owner(step), step["item"])["state"] == DECLINED
        return not declined and super().already_answered(step)


@FAULTS.breaking("ASN-6")
class RepeatIsHarmless(Assent):
    """The same final answer is taken a second time."""

    def already_answered(self, step: Step) -> bool:
        repeated = self.answer(self.owner(step), step["item"])["state"] == step["state"] != QUESTION
        return not repeated and super().already_answered(step)


@FAULTS.breaking("ASN-6")
class QuestionIsFinal(Assent):
    """No answer replaces a question."""

    def already_answered(self, step: Step) -> bool:
        return bool(self.answer(self.owner(step), step["item"])["state"] != SILENT)


@FAULTS.breaking("ASN-6")
class DelegateSettlesAnyQuestion(Assent):
    """A delegate may settle a question that the recipient asked in person."""

    def already_answered(self, step: Step) -> bool:
        return self.answer(self.owner(step), step["item"])["state"] in (ACCEPTED, DECLINED)


@FAULTS.breaking("ASN-6")
class DelegatorOverrules(Assent):
    """A recipient may replace the final answer of their delegate."""

    def already_answered(self, step: Step) -> bool:
        delegated = self.answer(self.owner(step), step["item"])["scope"] is not None
        return not (delegated and "on_behalf_of" not in step) and super().already_answered(step)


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
