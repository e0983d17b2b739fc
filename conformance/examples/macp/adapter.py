"""An adapter for the part of the profile `threshold` that macp-sdk-python covers.

    quorumkit run --python adapter.py:MacpAdapter

It translates and decides nothing. What the package cannot express is `not-implemented`.
"""

from importlib.metadata import version
from typing import Any

from macp.modes.quorum.v1 import quorum_pb2  # type: ignore[import-untyped]
from macp_sdk.envelope import build_envelope, serialize_message
from macp_sdk.quorum import QuorumProjection

import quorumkit

Json = dict[str, Any]

PACKAGE = "macp-sdk-python"
REQUEST = "request"
BALLOTS = {
    "approve": ("Approve", quorum_pb2.ApprovePayload),
    "reject": ("Reject", quorum_pb2.RejectPayload),
    "abstain": ("Abstain", quorum_pb2.AbstainPayload),
}


class MacpAdapter:
    def hello(self) -> Json:
        return {
            "implementation": {"name": PACKAGE, "version": version(PACKAGE), "language": "python"},
            "profiles": {"threshold": {"features": []}},
        }

    def run(self, profile: str, steps: list[Json]) -> list[Json]:
        return [tally(step) if step["op"] == "tally" else evaluate(step) for step in steps]


def tally(step: Json) -> Json:
    # The package counts ballots only for a request. Its threshold has no part in the counts.
    projection = project(step["votes"], required_approvals=1)
    return {
        "approve": projection.approval_count(REQUEST),
        "reject": projection.rejection_count(REQUEST),
        "abstain": projection.abstention_count(REQUEST),
    }


def evaluate(step: Json) -> Json:
    if not can_express(step):
        return {"error": "not-implemented"}
    projection = project(step["votes"], required_approvals=step["threshold"])
    if projection.has_quorum(REQUEST):
        return {"outcome": "approved"}
    if projection.is_threshold_unreachable(REQUEST, len(step["participants"])):
        return {"outcome": "rejected"}
    return {"outcome": "pending"}


def can_express(step: Json) -> bool:
    """The package has one type, no default threshold, no quorum and no expiry."""
    return (
        step["type"] == "threshold"
        and "threshold" in step
        and step.get("quorum", 0) == 0
        # In the second of expiry, saying "still open" would be the adapter's decision.
        and step["now"] < step["expires"]
    )


def project(votes: list[Json], *, required_approvals: int) -> QuorumProjection:
    projection = QuorumProjection()
    request = quorum_pb2.ApprovalRequestPayload(
        request_id=REQUEST, required_approvals=required_approvals
    )
    deliver(projection, "ApprovalRequest", request, sender="coordinator")
    for vote in votes:
        message_type, payload = BALLOTS[vote["vote"]]
        deliver(projection, message_type, payload(request_id=REQUEST), sender=vote["voter"])
    return projection


def deliver(projection: QuorumProjection, message_type: str, payload: Any, *, sender: str) -> None:
    envelope = build_envelope(
        mode=QuorumProjection.MODE,
        message_type=message_type,
        session_id="session",
        sender=sender,
        payload=serialize_message(payload),
    )
    projection.apply_envelope(envelope)


if __name__ == "__main__":
    quorumkit.serve(MacpAdapter())
