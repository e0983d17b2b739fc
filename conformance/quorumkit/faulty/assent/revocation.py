"""Mistakes in ending a grant."""

from collections.abc import Iterable

from quorumkit.faulty.assent.correct import Assent
from quorumkit.plugin import FaultCatalogue, Result, Step

FAULTS = FaultCatalogue()


@FAULTS.breaking("ASN-13")
class RevokeDoesNothing(Assent):
    """A revoked grant stays in force."""

    def op_revoke(self, step: Step) -> Result:
        self.screen(step)
        return {}


@FAULTS.breaking("ASN-13")
class RevokeUndoesAnswers(Assent):
    """Revoking a grant removes the answers given under it."""

    def op_revoke(self, step: Step) -> Result:
        for item in self.items():
            if self.answer(step["by"], item)["by"] == step["to"] != step["by"]:
                del self.answers[step["by"], item]
        return super().op_revoke(step)


@FAULTS.breaking("ASN-13")
class RevokeEndsEveryGrant(Assent):
    """Revoking one grant ends all that the delegate holds."""

    def op_revoke(self, step: Step) -> Result:
        self.screen(step)
        self.grants = {pair: held for pair, held in self.grants.items() if pair[1] != step["to"]}
        return {}


@FAULTS.breaking("ASN-13")
class LateRevokeRefused(Assent):
    """A grant cannot be revoked after expiry."""

    def refusals(self, step: Step) -> Iterable[str]:
        return [*["expired"] * (step["op"] == "revoke"), *super().refusals(step)]


@FAULTS.breaking("ASN-13")
class RevokeNeverRefuses(Assent):
    """Revoking a grant that does not exist succeeds."""

    def no_delegation(self, step: Step) -> bool:
        return step["op"] != "revoke" and super().no_delegation(step)
