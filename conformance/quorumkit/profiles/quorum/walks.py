"""Random scenarios that keep several proposals moving while the roster changes."""

from dataclasses import dataclass
from random import Random
from typing import Any

from quorumkit.plugin import Context, Step, Steps
from quorumkit.profiles.quorum.enumerations import whole_log
from quorumkit.profiles.quorum.operations import (
    FIXED_STRATEGIES,
    LARGEST_ROSTER,
    RECORD_EDITS,
    STRATEGIES,
    VOTE_EDITS,
)
from quorumkit.profiles.quorum.records import voters_on_record
from quorumkit.profiles.quorum.steps import (
    init,
    join,
    leave,
    members,
    propose,
    status,
    verify,
    vote,
)

# Names that differ only in case, look like numbers, sort oddly or run together when joined.
_LONG = "x" * 127
_NAMES = ("ada", "Ada", "bob", "Zoe", "0", "9", "10", "010", "y-", "_x", "a", "a-b", "b", "null")
_IDS = ("p1", "P1", "p10", "p2", "10", "9", "0", "zeta", "a", "a-b", "b", _LONG + "a", _LONG + "b")
_TYPES = ("deploy", "deploy", "deploy", "deploy", "Deploy", "0", "0")
_NOT_VOTES = ("false", "true", "", 0, 1, None)
_MOST_OPEN = 4


@dataclass(frozen=True, slots=True, kw_only=True)
class Mix:
    """What a walk is made of. The numbers are the chances at each step."""

    features: frozenset[str] = frozenset()
    strategies: tuple[str, ...] = FIXED_STRATEGIES
    rivals: bool = False
    """Proposals share types."""
    churn: float = 0.2
    stray: float = 0.2
    """That a vote comes from anyone at all, and not from the next elector."""


@dataclass(slots=True)
class _Open:
    id: str
    lean: float
    to_vote: list[str]


class Walk:
    """Guesses which proposals are still pending, so that it needs no engine."""

    def __init__(self, random: Random, mix: Mix, size: int) -> None:
        self._random = random
        self._mix = mix
        pool = (*_NAMES, _LONG + "a", _LONG + "b", *members(size if size > 8 else 0))
        self._people = random.sample(pool, min(size + 2, LARGEST_ROSTER))
        self._roster = self._people[:size]
        self._unused = random.sample(_IDS, len(_IDS))
        self._open: list[_Open] = []
        self._default = random.choice(mix.strategies) if self._chance(0.3) else None
        self.ids: list[str] = []

    def steps(self, length: int) -> Steps:
        start = init(list(self._roster))
        steps = [{**start, "strategy": self._default} if self._default else start]
        while len(steps) < length:
            steps += self._next()
        return steps + [self._look(proposal) for proposal in self.ids[-_MOST_OPEN:]]

    def _chance(self, chance: float) -> bool:
        return self._random.random() < chance

    def _next(self) -> Steps:
        if not self._open or (len(self._open) < _MOST_OPEN and self._chance(0.15)):
            return [self._propose()]
        if self._chance(self._mix.churn):
            # Not always followed by a look, since looking can hide judging that is done too late.
            looks = [status(each.id) for each in self._open] if self._chance(0.3) else []
            return [self._change_roster(), *looks]
        if self._chance(0.1):
            return [self._look(self._some_id())]
        return [self._vote()]

    def _some_id(self) -> str:
        return self._random.choice(_IDS if self._chance(0.15) else self.ids)

    def _look(self, proposal: str) -> Step:
        if "report" in self._mix.features and self._chance(0.7):
            return {"op": "report", "id": proposal}
        return status(proposal)

    def _change_roster(self) -> Step:
        member = self._random.choice(self._people)
        is_member = member in self._roster
        if self._chance(0.15):
            return join(member) if is_member else leave(member)
        if is_member:
            self._roster.remove(member)
            return leave(member)
        self._roster.append(member)
        for proposal in self._open:
            proposal.to_vote.append(member)
        return join(member)

    def _propose(self) -> Step:
        if self.ids and "validation" in self._mix.features and self._chance(0.1):
            return propose(self._random.choice(self.ids), **self._options())
        name = self._unused.pop() if self._unused else f"q{len(self.ids)}"
        self.ids.append(name)
        to_vote = self._random.sample(self._roster, len(self._roster))
        self._open.append(_Open(name, self._random.choice((0.15, 0.5, 0.7, 0.95)), to_vote))
        kind = self._random.choice(_TYPES) if self._mix.rivals else name
        return propose(name, kind, **self._options())

    def _options(self) -> dict[str, Any]:
        options: dict[str, Any] = {}
        if self._chance(0.7):
            options["strategy"] = self._random.choice(self._mix.strategies)
        if "threshold" in self._mix.strategies:
            if self._chance(0.85 if options.get("strategy", self._default) == "threshold" else 0.1):
                options["min_votes"] = self._random.randint(-1, len(self._people))
            if self._chance(0.03):
                options["strategy"] = "raft"
        if "wait-for-all" in self._mix.features and self._chance(0.5):
            options["wait_for_all"] = self._chance(0.8)
        return options

    def _vote(self) -> Step:
        proposal = self._random.choice(self._open)
        value: object = self._chance(proposal.lean)
        if "validation" in self._mix.features and self._chance(0.05):
            value = self._random.choice(_NOT_VOTES)
        if not proposal.to_vote:
            self._open.remove(proposal)
        elif not self._chance(self._mix.stray):
            return vote(proposal.id, proposal.to_vote.pop(), value)
        target = self._some_id() if self._chance(0.1) else proposal.id
        return vote(target, self._random.choice(self._people), value)


def everything(context: Context) -> Mix:
    return Mix(features=context.features, strategies=STRATEGIES, rivals=True, churn=0.15, stray=0.3)


def audited(context: Context) -> Steps:
    """A walk, then the whole log before and after a restart or some tampering."""
    random = context.random
    walk = Walk(random, everything(context), random.randint(1, 5))
    steps = walk.steps(35)
    listing: Step = {"op": "audit_list"}
    steps.insert(random.randint(1, len(steps)), listing)
    target = random.choice(walk.ids[:3])
    ending: Steps = [listing]
    if random.random() < 0.7 and (voters := voters_on_record(steps, context.choices, target)):
        edit = random.choice(VOTE_EDITS + RECORD_EDITS)
        whose = {"voter": random.choice(voters)} if edit in VOTE_EDITS else {}
        ending += [verify(target), {"op": "tamper", "id": target, "edit": edit, **whose}]
    if random.random() < 0.5:
        ending.append({"op": "restart"})
    if all(step.get("edit", "drop-record") == "drop-record" for step in ending):
        ending.append(listing)
    return [*steps, *ending, *map(verify, walk.ids), *whole_log(context)]
