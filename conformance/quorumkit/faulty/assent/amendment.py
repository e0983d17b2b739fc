"""Mistakes in what an amendment changes, ends and refuses."""

from quorumkit.faulty.assent.correct import Assent, Json
from quorumkit.plugin import FaultCatalogue, Result, Step

FAULTS = FaultCatalogue()


@FAULTS.breaking("ASN-19")
class ApprovalOutlivesEdit(Assent):
    """Answers survive an amendment."""

    def op_amend(self, step: Step) -> Result:
        answers, result = self.answers, super().op_amend(step)
        self.answers = answers
        return result


@FAULTS.breaking("ASN-19")
class UnchangedItemsKeepAnswers(Assent):
    """The answers to an item survive while its text is the same."""

    def op_amend(self, step: Step) -> Result:
        answers, before = self.answers, self.terms["items"]
        result = super().op_amend(step)
        same = [item["id"] for item in step["items"] if item in before]
        self.answers = {cell: entry for cell, entry in answers.items() if cell[1] in same}
        return result


@FAULTS.breaking("ASN-19")
class GrantsOutliveEdit(Assent):
    """Grants survive an amendment."""

    def op_amend(self, step: Step) -> Result:
        grants, result = self.grants, super().op_amend(step)
        self.grants = grants
        return result


@FAULTS.breaking("ASN-19")
class AgreementOutlivesEdit(Assent):
    """Silence is still consent after an amendment."""

    def amended(self, step: Step) -> Json:
        return {**super().amended(step), "silence_agreed_by": self.terms["silence_agreed_by"]}


@FAULTS.breaking("ASN-19")
class VersionStays(Assent):
    """An amendment leaves the version as it is."""

    def amended(self, step: Step) -> Json:
        return {**super().amended(step), "version": self.terms["version"]}


@FAULTS.breaking("ASN-19")
class DeadlineShortened(Assent):
    """An amendment may bring the deadline forward."""

    def invalid_terms(self, step: Step) -> bool:
        return not self.valid_terms(self.amended(step))


@FAULTS.breaking("ASN-19")
class DeadlineMustGrow(Assent):
    """An amendment that keeps the deadline is refused."""

    def invalid_terms(self, step: Step) -> bool:
        return super().invalid_terms(step) or step["expires"] == self.terms["expires"]


@FAULTS.breaking("ASN-19")
class AmendmentRestartsClock(Assent):
    """The clock returns to 0 with each amendment."""

    def op_amend(self, step: Step) -> Result:
        result = super().op_amend(step)
        self.clock = 0
        return result


@FAULTS.breaking("ASN-19")
class RefusedAmendmentClearsAnswers(Assent):
    """The answers are cleared before the new items are validated."""

    def invalid_terms(self, step: Step) -> bool:
        self.answers = {}
        return super().invalid_terms(step)


@FAULTS.breaking("ASN-2", "ASN-19")
class OldDigestStillTaken(Assent):
    """The digest from before the last amendment is still taken."""

    def op_amend(self, step: Step) -> Result:
        before, result = self.digest, super().op_amend(step)
        self.previous = before
        return result

    def stale_digest(self, step: Step) -> bool:
        return super().stale_digest(step) and step["digest"] != getattr(self, "previous", None)


@FAULTS.breaking("ASN-19")
class AmendmentOnlyAdds(Assent):
    """The items that an amendment leaves out are kept."""

    def amended(self, step: Step) -> Json:
        terms = super().amended(step)
        if self.valid_items(step["items"]):
            named = [item["id"] for item in step["items"]]
            terms["items"] = step["items"] + [
                i for i in self.terms["items"] if i["id"] not in named
            ]
        return terms


@FAULTS.breaking("ASN-19")
class AmendmentResetsRule(Assent):
    """The rule returns to `majority` with each amendment."""

    def amended(self, step: Step) -> Json:
        return {**super().amended(step), "rule": "majority"}
