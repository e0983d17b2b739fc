"""Mistakes in reports."""

from quorumkit.faulty.quorum.correct import Manager
from quorumkit.faulty.quorum.voting import Proposal
from quorumkit.plugin import FaultCatalogue, Result, Step

FAULTS = FaultCatalogue()


@FAULTS.breaking("QRM-19")
class MissingInLocaleOrder(Manager):
    """The missing are sorted without regard to case."""

    def missing(self, proposal: Proposal) -> list[str]:
        return sorted(super().missing(proposal), key=str.lower)


@FAULTS.breaking("QRM-19")
class ObjectorsAreMissing(Manager):
    """Someone who voted `false` is listed as missing."""

    def missing(self, proposal: Proposal) -> list[str]:
        return sorted(name for name in self.electorate(proposal) if not proposal.votes.get(name))


@FAULTS.breaking("QRM-19")
class MissingFromTheRoster(Manager):
    """The missing are always taken from the current roster."""

    def missing(self, proposal: Proposal) -> list[str]:
        return sorted(set(self.roster) - set(proposal.votes))


@FAULTS.breaking("QRM-19")
class OnlyApprovalsAreTallied(Manager):
    """`tallied` leaves out the objections."""

    def op_report(self, step: Step) -> Result:
        report = super().op_report(step)
        return {**report, "tallied": report["for"]}


@FAULTS.breaking("QRM-19")
class ThresholdInOtherWords(Manager):
    """The threshold is written as a fraction."""

    def op_report(self, step: Step) -> Result:
        report = super().op_report(step)
        return {**report, "threshold": report["threshold"].replace(" of ", "/")}


@FAULTS.breaking("QRM-20")
class PendingIsNotBlocked(Manager):
    """A pending proposal is reported as `pending`."""

    def op_report(self, step: Step) -> Result:
        return {**super().op_report(step), "decision": self.find(step["id"]).status}


@FAULTS.breaking("QRM-20")
class ReasonFollowsTheMissing(Manager):
    """An early decision is given the reason of a blocked one."""

    def op_report(self, step: Step) -> Result:
        report = super().op_report(step)
        return {**report, "reason": "incomplete-participation" if report["missing"] else None}
