"""Which scenarios of `quorum` are specified, and which of them need `validation`."""

from msgspec import UNSET

from quorumkit.plugin import Choices, Steps, TypedScenario, classifier, unspecified
from quorumkit.profiles.quorum.steps import (
    LARGEST_ROSTER,
    OPERATIONS,
    STRATEGIES,
    VOTE_EDITS,
    AuditList,
    AuditVerify,
    AuditVerifyLog,
    Init,
    Join,
    Leave,
    Propose,
    Restart,
    Tamper,
    Vote,
    status,
)
from quorumkit_reference.protocol.quorum import run

_AFTER_VOTING = (AuditList, AuditVerify, AuditVerifyLog, Restart)


@classifier(OPERATIONS)
def classify(scenario: TypedScenario) -> None:
    roster: set[str] = set()
    proposals: set[str] = set()
    is_voting, is_edited = True, False
    for step in scenario:
        if not is_voting and not isinstance(step, _AFTER_VOTING):
            unspecified("only `audit_` operations and `restart` may follow `tamper` or `restart`")
        # Comparing types is several times as quick as `match`.
        if type(step) is Vote:
            if type(step.vote) is not bool:
                scenario.features.add("validation")
        elif type(step) is Propose:
            if step.id in proposals:
                scenario.features.add("validation")
            has_electorate = roster or scenario.choices["electorate"] == "live"
            if has_electorate and step.strategy in STRATEGIES:
                proposals.add(step.id)
        elif type(step) is Init:
            roster = set(step.members)
            if len(roster) < len(step.members):
                unspecified("`members` must be distinct")
        elif type(step) is Join:
            roster.add(step.member)
        elif type(step) is Leave:
            roster.discard(step.member)
        elif type(step) is AuditList and is_edited:
            unspecified("what `audit_list` shows for an edited record is unspecified")
        elif type(step) is Tamper:
            _check_tamper(step, scenario.steps[: scenario.index], scenario.choices)
            is_voting, is_edited = False, step.edit != "drop-record"
        elif type(step) is Restart:
            is_voting = False
        if len(roster) > LARGEST_ROSTER:
            unspecified(f"a roster holds at most {LARGEST_ROSTER} members")


def _check_tamper(step: Tamper, earlier: Steps, choices: Choices) -> None:
    if (step.voter is not UNSET) != (step.edit in VOTE_EDITS):
        unspecified("`voter` goes with an edit of a vote, and with no other")
    voters = voters_on_record(earlier, choices, step.id)
    if not voters:
        unspecified("`tamper` needs the `id` of a decided proposal")
    if step.voter is not UNSET and step.voter not in voters:
        unspecified("`tamper` needs a `voter` whose vote is in the record")


def voters_on_record(steps: Steps, choices: Choices, proposal: str) -> list[str]:
    """The voters in the proposal's audit record after these steps, or none if it is undecided."""
    probed: Steps = []
    for step in steps:
        if step["op"] == "leave":
            # A leave withdraws a vote only if the proposal is pending just before it.
            probed += [status(proposal), step]
        elif not OPERATIONS.classes[step["op"]].READS_ONLY:
            # With no `audit_` step, the reference need not sign its records.
            probed.append(step)
    voters: dict[str, None] = {}
    probed.append(status(proposal))
    for step, result in zip(probed, run(probed, choices), strict=True):
        if step["op"] == "leave" and choices["electorate"] == "live":
            voters.pop(step["member"], None)
        elif step.get("id") == proposal and "status" in result:
            if result.get("counted"):
                voters[step["voter"]] = None
            elif step["op"] == "vote":
                voters.pop(step["voter"], None)
            if result["status"] != "pending":
                return list(voters)
    return []
