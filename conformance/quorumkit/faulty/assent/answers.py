"""Mistakes in which answers are taken and where they are kept."""

from collections.abc import Iterable

from quorumkit.faulty.assent.correct import UNANSWERED, Assent, Json
from quorumkit.plugin import FaultCatalogue, Result, Step
from quorumkit.profiles.assent.steps import ACCEPTED, ANSWERS, DECLINED, QUESTION, SILENT

FAULTS = FaultCatalogue()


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


@FAULTS.breaking("ASN-5")
class AnswerCheckedLast(Assent):
    """The answer itself is looked at after everything else."""

    def refusals(self, step: Step) -> Iterable[str]:
        return sorted(super().refusals(step), key=lambda code: code == "invalid-answer")


@FAULTS.breaking("ASN-6")
class SecondAnswerLeavesNote(Assent):
    """A refused second answer still replaces the note."""

    def already_answered(self, step: Step) -> bool:
        refused = super().already_answered(step)
        if refused and "note" in step:
            self.answers[self.owner(step), step["item"]]["note"] = step["note"]
        return refused


@FAULTS.breaking("ASN-5")
class OldAnswersEvicted(Assent):
    """Only the latest 128 answers are kept."""

    def store(self, step: Step) -> None:
        super().store(step)
        self.answers = dict(list(self.answers.items())[-128:])
