"""Which requirement a wrong answer about one proposal breaks, judged from its history."""

from functools import cached_property

from quorumkit.plugin import Mismatch

_BY_STRATEGY = {
    "majority": "QRM-1",
    "supermajority": "QRM-2",
    "unanimous": "QRM-3",
    "threshold": "QRM-4",
}
_BY_REFUSAL = {
    "unknown-strategy": "QRM-5",
    "duplicate-proposal": "QRM-27",
    "empty-roster": "QRM-8",
    "unknown-proposal": "QRM-13",
    "already-decided": "QRM-13",
    "not-member": "QRM-7",
    "invalid-vote": "QRM-27",
    "already-voted": "QRM-15",
}
# A wrong field explains the wrong fields that come after it here.
_CAUSES_FIRST = ("counted", "strategy", "voters", "required", "for", "against", "flagged", "status")


class History:
    """The history of the proposal that the last step is about, as the reference saw it."""

    def __init__(self, mismatch: Mismatch) -> None:
        self._step = mismatch.steps[-1]
        self._expected, self._actual = mismatch.expected[-1], mismatch.actual[-1]
        self._is_live = mismatch.choices["electorate"] == "live"
        self._electorate = "QRM-9" if self._is_live else "QRM-8"
        self._path = mismatch.path
        self._all = list(zip(mismatch.steps, mismatch.expected, strict=True))
        self._own = [pair for pair in self._all if pair[0].get("id") == self._step["id"]]

    @cached_property
    def _made(self) -> int:
        """The place of its `propose`, or of the last step if there is none."""
        made = (
            index
            for index, (step, result) in enumerate(self._all)
            if step["op"] == "propose" and step["id"] == self._step["id"] and "error" not in result
        )
        return next(made, len(self._all) - 1)

    @cached_property
    def _moved(self) -> set[str]:
        """Who joined or left since it was made."""
        since = self._all[self._made :]
        return {
            step["member"] for step, result in since if "member" in step and "error" not in result
        }

    def broken(self) -> str:
        if "error" in self._expected or "error" in self._actual:
            return self._refusal()
        if self._step["op"] == "report":
            return "QRM-20" if self._path[:1] in (("decision",), ("reason",)) else "QRM-19"
        if self._was_seen_decided():
            return "QRM-13"
        return self._view(next(filter(self._differs, _CAUSES_FIRST), "status"))

    def _was_seen_decided(self) -> bool:
        """A decision that a join or a leave makes shows in no result of its own."""
        return any(result.get("status", "pending") != "pending" for _, result in self._own[:-1])

    def _differs(self, field: str) -> bool:
        """A field that is absent may be omitted, so it counts only where the kit found it."""
        if field in self._expected and field in self._actual:
            return bool(self._expected[field] != self._actual[field]) or self._path[:1] == (field,)
        return self._path[:1] == (field,)

    def _refusal(self) -> str:
        if type(self._step.get("vote", True)) is not bool:
            return "QRM-27"
        code = self._expected.get("error") or str(self._actual["error"])
        if self._step["op"] == "propose" and code == "empty-roster" and self._is_live:
            return "QRM-10"
        if code == "already-voted":
            return self._double_vote()
        if code == "not-member" and self._step.get("voter") in self._moved:
            return self._electorate
        if code == "already-decided" and self._moved and not self._was_seen_decided():
            return self._electorate
        default = {"propose": "QRM-5", "vote": "QRM-7", "report": "QRM-19"}
        return _BY_REFUSAL.get(code) or default.get(self._step["op"], "QRM-13")

    def _double_vote(self) -> str:
        """The rule that governs this vote, given what its voter did before."""
        voter, value = self._step.get("voter"), self._step.get("vote")
        own = [(step, result) for step, result in self._own[:-1] if step.get("voter") == voter]
        counted = [step["vote"] for step, result in own if result.get("counted")]
        if "error" in self._expected:
            return "QRM-15" if counted and counted[-1] == value else "QRM-16"
        if voter in self._moved and self._expected.get("counted"):
            return self._electorate
        if self._expected.get("counted") is False:
            return self._cause_of_flag()
        return "QRM-16" if counted else "QRM-18"

    def _cause_of_flag(self) -> str:
        """Whether the latest vote that did not count voided one here, or contradicted a rival."""
        holders, cause = set(), "QRM-18"
        for step, result in self._all[self._made :]:
            if step["op"] == "leave" and self._is_live:
                holders.discard(step["member"])
            elif "counted" in result and step["id"] == self._step["id"]:
                if result["counted"]:
                    holders.add(step["voter"])
                else:
                    cause = "QRM-16" if step["voter"] in holders else "QRM-17"
                    holders.discard(step["voter"])
        return cause

    def _view(self, field: str) -> str:
        if field == "counted":
            return self._double_vote()
        if field == "strategy":
            return "QRM-5"
        if field == "flagged":
            return self._flags()
        if self._expected["voters"] == 0 and field in ("required", "status"):
            return "QRM-10"
        if field in ("for", "against"):
            return self._count(field)
        if field == "status":
            return self._decision()
        if self._moved or self._expected["voters"] == 0:
            return self._electorate
        if field == "voters":
            return "QRM-6"
        has_number = "min_votes" in self._all[self._made][0]
        return "QRM-4" if has_number else _BY_STRATEGY[self._expected["strategy"]]

    def _flags(self) -> str:
        if self._moved and self._expected["flagged"] and self._expected.get("counted") is not False:
            return "QRM-18"
        return "QRM-18" if self._expected.get("counted") else self._cause_of_flag()

    def _count(self, field: str) -> str:
        if self._expected.get("counted") is False:
            return self._cause_of_flag()
        if self._moved:
            return self._electorate
        for step, result in reversed(self._all[self._made : -1]):
            if "error" in result:
                return _BY_REFUSAL[result["error"]]
            if result.get("counted") is False:
                earlier = (each for each, _ in self._all if each.get("id") == step["id"])
                is_second = sum(each.get("voter") == step["voter"] for each in earlier) > 1
                return "QRM-16" if is_second else "QRM-17"
        return "QRM-11" if field == "for" else "QRM-12"

    def _decision(self) -> str:
        outcomes = (self._expected["status"], self._actual.get("status"))
        if "wait_for_all" in self._all[self._made][0] and "pending" in outcomes:
            return "QRM-14"
        if self._moved:
            return self._electorate
        return "QRM-11" if "approved" in outcomes else "QRM-12"
