"""The vocabulary of the profile, as its specification lists it."""

from quorumkit.plugin import Operation, Shape, fields

FEATURES = {
    "report": (),
    "wait-for-all": (),
    "audit": (),
    "audit-chain": ("audit",),
    "validation": (),
}
CHOICES = {
    "electorate": ("snapshot", "live"),
    "rejection": ("unreachable", "symmetric"),
    "revote": ("refuse", "void"),
}

FIXED_STRATEGIES = ("majority", "supermajority", "unanimous")
STRATEGIES = (*FIXED_STRATEGIES, "threshold")
VOTE_EDITS = ("flip-vote", "drop-vote")
RECORD_EDITS = ("flip-decision", "drop-record")
ROSTER_CHANGES = ("join", "leave")
LARGEST_ROSTER = 100
VIEW = ("status", "strategy", "voters", "required", "for", "against", "flagged")

_RECORD = fields("id", "type", "strategy", "decision", "votes")

OPERATIONS = {
    "init": Operation(required=("members",), optional=("strategy",), result=fields("members")),
    "join": Operation(required=("member",), result=fields("members")),
    "leave": Operation(required=("member",), result=fields("members"), refusals=("not-member",)),
    "propose": Operation(
        required=("id", "type"),
        optional=("strategy", "min_votes", "wait_for_all"),
        result=fields(*VIEW),
        refusals=("unknown-strategy", "duplicate-proposal", "empty-roster"),
    ),
    "vote": Operation(
        required=("id", "voter", "vote"),
        result=fields("counted", *VIEW),
        refusals=(
            "unknown-proposal",
            "already-decided",
            "not-member",
            "invalid-vote",
            "already-voted",
        ),
    ),
    "status": Operation(required=("id",), result=fields(*VIEW), refusals=("unknown-proposal",)),
    "report": Operation(
        required=("id",),
        result=fields("decision", "reason", "threshold", "for", "against", "tallied", "missing"),
        refusals=("unknown-proposal",),
    ),
    "audit_list": Operation(result=fields(records=Shape(each=_RECORD))),
    "audit_verify": Operation(required=("id",), result=fields("valid", "invalid_votes")),
    "audit_verify_log": Operation(result=fields("valid")),
    "tamper": Operation(required=("id", "edit"), optional=("voter",)),
    "restart": Operation(),
}
