"""Whether a scenario is specified, at which level, and with which features."""

import re
from collections.abc import Callable
from typing import Any, NoReturn

from quorumkit.plugin import Choices, Level, Scope, Step, Steps, Unspecified
from quorumkit.profiles._common import is_built_in_name, is_identifier, is_integer, is_text
from quorumkit.profiles.quorum.operations import (
    LARGEST_ROSTER,
    OPERATIONS,
    RECORD_EDITS,
    STRATEGIES,
    VOTE_EDITS,
)
from quorumkit.profiles.quorum.records import voters_on_record

_NAME = re.compile(r"[A-Za-z0-9_-]{1,128}")
_AFTER_VOTING = frozenset({"audit_list", "audit_verify", "audit_verify_log", "restart"})


def classify(steps: Steps, choices: Choices) -> Scope:
    if not steps or steps[0]["op"] != "init":
        raise Unspecified(0, "a scenario must begin with `init`")
    return _Reading(steps, choices).scope()


class _Reading:
    """Follows as much of a scenario's state as decides what is specified."""

    def __init__(self, steps: Steps, choices: Choices) -> None:
        self._steps = steps
        self._choices = choices
        self._index = 0
        self._level: Level = "MUST"
        self._features: set[str] = set()
        self._names: set[str] = set()
        self._roster: set[str] = set()
        self._proposals: set[str] = set()
        self._is_voting = True
        self._is_edited = False

    def scope(self) -> Scope:
        for index, step in enumerate(self._steps):
            self._index = index
            if not self._is_voting and step["op"] not in _AFTER_VOTING:
                self._stop(
                    "only `audit_` operations and `restart` may follow `tamper` or `restart`"
                )
            _READERS[step["op"]](self, step)
        return Scope(self._level, frozenset(self._features))

    def _stop(self, reason: str) -> NoReturn:
        raise Unspecified(self._index, reason)

    def _name(self, value: Any, field: str) -> str:
        if type(value) is str and value in self._names:
            return value
        if type(value) is not str or not _NAME.fullmatch(value):
            self._stop(f"{field} must be 1 to 128 of the characters A-Z a-z 0-9 _ -")
        if is_built_in_name(value):
            self._level = "SHOULD"
        self._names.add(value)
        return value

    def _seat(self, member: str) -> None:
        self._roster.add(member)
        if len(self._roster) > LARGEST_ROSTER:
            self._stop(f"a roster holds at most {LARGEST_ROSTER} members")

    def init(self, step: Step) -> None:
        if self._index:
            self._stop("a scenario has only one `init`")
        if type(step["members"]) is not list:
            self._stop("`members` must be a list")
        for member in step["members"]:
            self._seat(self._name(member, "each of `members`"))
        if len(self._roster) < len(step["members"]):
            self._stop("`members` must be distinct")
        if step.get("strategy", "majority") not in STRATEGIES:
            self._stop(f"the `strategy` of `init` must be one of {', '.join(STRATEGIES)}")

    def join(self, step: Step) -> None:
        self._seat(self._name(step["member"], "`member`"))

    def leave(self, step: Step) -> None:
        self._roster.discard(self._name(step["member"], "`member`"))

    def propose(self, step: Step) -> None:
        proposal = self._name(step["id"], "`id`")
        self._name(step["type"], "`type`")
        self._options(step)
        if proposal in self._proposals:
            self._features.add("validation")
        has_electorate = self._roster or self._choices["electorate"] == "live"
        if has_electorate and step.get("strategy", "majority") in STRATEGIES:
            self._proposals.add(proposal)

    def _options(self, step: Step) -> None:
        strategy = step.get("strategy", "majority")
        if not is_identifier(strategy):
            self._stop("`strategy` must be a name")
        if not is_integer(step.get("min_votes", 1)):
            self._stop("`min_votes` must be an integer")
        if "wait_for_all" in step:
            if type(step["wait_for_all"]) is not bool:
                self._stop("`wait_for_all` must be a boolean")
            self._features.add("wait-for-all")

    def vote(self, step: Step) -> None:
        self._name(step["id"], "`id`")
        self._name(step["voter"], "`voter`")
        if type(step["vote"]) is not bool:
            if not _is_plain(step["vote"]):
                self._stop("an invalid `vote` must be text, an integer, `null`, `[]` or `{}`")
            self._features.add("validation")

    def status(self, step: Step) -> None:
        self._name(step["id"], "`id`")

    def report(self, step: Step) -> None:
        self._name(step["id"], "`id`")
        self._features.add("report")

    def audit_list(self, step: Step) -> None:
        if self._is_edited:
            self._stop("what `audit_list` shows for an edited record is unspecified")
        self._features.add("audit")

    def audit_verify(self, step: Step) -> None:
        self._name(step["id"], "`id`")
        self._features.add("audit")

    def audit_verify_log(self, step: Step) -> None:
        self._features.update(("audit", "audit-chain"))

    def tamper(self, step: Step) -> None:
        proposal, edit = self._name(step["id"], "`id`"), step["edit"]
        if edit not in VOTE_EDITS + RECORD_EDITS:
            self._stop(f"`edit` must be one of {', '.join(VOTE_EDITS + RECORD_EDITS)}")
        if ("voter" in step) != (edit in VOTE_EDITS):
            self._stop("`voter` goes with an edit of a vote, and with no other")
        voters = voters_on_record(self._steps[: self._index], self._choices, proposal)
        if not voters:
            self._stop("`tamper` needs the `id` of a decided proposal")
        if "voter" in step and step["voter"] not in voters:
            self._stop("`tamper` needs a `voter` whose vote is in the record")
        self._features.add("audit")
        self._is_voting, self._is_edited = False, edit != "drop-record"

    def restart(self, step: Step) -> None:
        self._features.add("audit")
        self._is_voting = False


def _is_plain(value: object) -> bool:
    """Whether every JSON reader takes the value alike."""
    return value is None or is_text(value) or is_integer(value) or value in ([], {})


_READERS: dict[str, Callable[[_Reading, Step], None]] = {
    op: getattr(_Reading, op) for op in OPERATIONS
}
