"""Mistakes in keeping and verifying the record of decisions."""

from quorumkit.faulty.quorum.correct import Manager, Record
from quorumkit.faulty.quorum.voting import Proposal
from quorumkit.plugin import FaultCatalogue, Result, Step

FAULTS = FaultCatalogue()


@FAULTS.breaking("QRM-21")
class RejectionsAreNotRecorded(Manager):
    """Only approvals add a record."""

    def record(self, proposal: Proposal) -> None:
        if proposal.status == "approved":
            super().record(proposal)


@FAULTS.breaking("QRM-21")
class RecordsListedById(Manager):
    """Records are listed in the order of their ids."""

    def op_audit_list(self, step: Step) -> Result:
        return {"records": [self.entry(each) for each in sorted(self.log, key=lambda r: r.id)]}


@FAULTS.breaking("QRM-21")
class RecordCountsApprovals(Manager):
    """A record's `votes` leaves out the objections."""

    def entry(self, record: Record) -> Result:
        return {**super().entry(record), "votes": sum(record.votes.values())}


@FAULTS.breaking("QRM-21")
class ListIsCapped(Manager):
    """Only the latest 200 records are listed."""

    def op_audit_list(self, step: Step) -> Result:
        return {"records": [self.entry(record) for record in self.log[-200:]]}


@FAULTS.breaking("QRM-22")
class NoRecordIsValid(Manager):
    """An id with no record verifies."""

    def op_audit_verify(self, step: Step) -> Result:
        result = super().op_audit_verify(step)
        return {**result, "valid": result["valid"] or self.stored(step["id"]) is None}


@FAULTS.breaking("QRM-22")
class BrokenChainCondemnsAll(Manager):
    """No record verifies once any was tampered with."""

    def op_audit_verify(self, step: Step) -> Result:
        result = super().op_audit_verify(step)
        return {**result, "valid": result["valid"] and self.op_audit_verify_log(step)["valid"]}


@FAULTS.breaking("QRM-22")
class NothingVerifies(Manager):
    """What is signed is not what is stored."""

    def sign(self, record: Record) -> None:
        super().sign(record)
        record.seal = None


@FAULTS.breaking("QRM-23")
class OnlyTheFirstVoteIsVerified(Manager):
    """Later votes of a record are not checked."""

    def forged(self, record: Record) -> list[str]:
        return [voter for voter in super().forged(record) if voter == next(iter(record.votes))]


@FAULTS.breaking("QRM-23")
class ForgeryBlamesEveryVoter(Manager):
    """One flipped vote makes all of them invalid."""

    def forged(self, record: Record) -> list[str]:
        return list(record.votes) if super().forged(record) else []


@FAULTS.breaking("QRM-24")
class SetOfVotesIsUnsigned(Manager):
    """A vote can be dropped unnoticed."""

    def sealed(self, record: Record) -> object:
        return record.decision


@FAULTS.breaking("QRM-24")
class DecisionIsUnsigned(Manager):
    """The decision can be flipped unnoticed."""

    def sealed(self, record: Record) -> object:
        return sorted(record.votes)


@FAULTS.breaking("QRM-25")
class RestartLosesTheLastRecord(Manager):
    """The latest record is still in a buffer at a restart."""

    def op_restart(self, step: Step) -> Result:
        del self.log[-1:], self.chain[-1:]
        return super().op_restart(step)


@FAULTS.breaking("QRM-25")
class RestartSignsAgain(Manager):
    """Loading signs each record as it is found."""

    def op_restart(self, step: Step) -> Result:
        for record in self.log:
            self.sign(record)
        return super().op_restart(step)


@FAULTS.breaking("QRM-26")
class ShortenedLogVerifies(Manager):
    """The chain has no signed head, so the last record can be dropped."""

    def op_audit_verify_log(self, step: Step) -> Result:
        return {"valid": [self.link(record) for record in self.log] == self.chain[: len(self.log)]}


@FAULTS.breaking("QRM-26")
class ChainSkipsTheVotes(Manager):
    """The chain does not cover the votes."""

    def link(self, record: Record) -> object:
        return record.id, record.decision


@FAULTS.breaking("QRM-26")
class EmptyLogIsInvalid(Manager):
    """A log with no records does not verify."""

    def op_audit_verify_log(self, step: Step) -> Result:
        return {"valid": bool(self.log) and super().op_audit_verify_log(step)["valid"]}


@FAULTS.breaking("QRM-26", "QRM-25")
class RestartRebuildsTheChain(Manager):
    """Loading links whatever records are left."""

    def op_restart(self, step: Step) -> Result:
        self.chain = [self.link(record) for record in self.log]
        return super().op_restart(step)


@FAULTS.breaking("QRM-26")
class ChainLosesItsStart(Manager):
    """Only the latest 1,000 records are verified, as if the chain began with them."""

    def op_audit_verify_log(self, step: Step) -> Result:
        return {"valid": [self.link(record) for record in self.log[-1000:]] == self.chain}
