"""A complete adapter for the profile `threshold`. It needs only the standard library.

Either command runs it:

    quorumkit run --python adapter.py:ThresholdAdapter
    quorumkit run --exec "python adapter.py"

Replace `tally` and `evaluate` by calls to your own implementation. An adapter translates and
decides nothing: for a step that yours cannot express, return {"error": "not-implemented"}.
"""

import fileinput
import json
import os
import sys
from typing import Any

Json = dict[str, Any]


def tally(votes: list[Json]) -> dict[str, int]:
    kinds = [vote["vote"] for vote in votes]
    return {kind: kinds.count(kind) for kind in ("approve", "reject", "abstain")}


def evaluate(proposal: Json) -> str:
    outcome = _decide(proposal)
    is_expired = proposal["now"] > proposal["expires"]
    return "inconclusive" if outcome == "pending" and is_expired else outcome


def _decide(proposal: Json) -> str:
    size, votes = len(proposal["participants"]), proposal["votes"]
    if len(votes) < proposal.get("quorum", 0):
        return "pending"
    counts, majority, silent = tally(votes), size // 2 + 1, size - len(votes)
    if proposal["type"] == "threshold":
        needed = proposal.get("threshold", majority)
        if counts["approve"] >= needed:
            return "approved"
        return "rejected" if counts["approve"] + silent < needed else "pending"
    to_approve, to_reject = (size, 1) if proposal["type"] == "consensus" else (majority, majority)
    if counts["approve"] >= to_approve:
        return "approved"
    if counts["reject"] >= to_reject:
        return "rejected"
    return "pending" if silent else "inconclusive"


class ThresholdAdapter:
    def hello(self) -> Json:
        return {
            "implementation": {"name": "threshold-python", "version": "1.0.0"},
            "profiles": {"threshold": {"features": []}},
        }

    def run(self, profile: str, steps: list[Json]) -> list[Json]:
        return [self._perform(step) for step in steps]

    def _perform(self, step: Json) -> Json:
        if step["op"] == "tally":
            return tally(step["votes"])
        if step["type"] in ("ranked", "allocation"):
            return {"error": "unsupported-type"}
        return {"outcome": evaluate(step)}


def main() -> None:
    """Answers each line of JSON on standard input, or in a named file. Only `--exec` needs this."""
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    with replies, fileinput.FileInput(mode="rb") as requests:
        # Whatever your own code prints goes to standard error, so it is not taken for a reply.
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        sys.stdout = sys.stderr
        adapter = ThresholdAdapter()
        for line in requests:
            print(json.dumps(_answer(adapter, json.loads(line))), file=replies, flush=True)


def _answer(adapter: ThresholdAdapter, request: Json) -> Json:
    if request["cmd"] == "hello":
        return {"protocol": 1, **adapter.hello()}
    try:
        return {"id": request["id"], "results": adapter.run(request["profile"], request["steps"])}
    except Exception as error:
        return {"id": request["id"], "fault": f"{type(error).__name__}: {error}"}


if __name__ == "__main__":
    main()
