"""The sweeps and walks of `quorum`."""

from collections.abc import Iterator, Sequence
from itertools import product
from random import Random
from typing import Any

from msgspec import Struct

from quorumkit.plugin import Context, Step, Steps, sweep, walk
from quorumkit.profiles.quorum.scope import voters_on_record
from quorumkit.profiles.quorum.steps import (
    FIXED_STRATEGIES,
    LARGEST_ROSTER,
    RECORD_EDITS,
    STRATEGIES,
    VOTE_EDITS,
    init,
    join,
    leave,
    members,
    propose,
    status,
    verify,
    vote,
)

_BOTH = (True, False)


class Mix(Struct, frozen=True, kw_only=True):
    """What a walk is made of."""

    features: frozenset[str] = frozenset()
    strategies: tuple[str, ...] = FIXED_STRATEGIES
    rivals: bool = False
    """Whether proposals share types."""
    churn: float = 0.2
    """The chance of a join or a leave."""
    stray: float = 0.2
    """The chance that a vote comes from anyone at all, and not from the next elector."""


@sweep(
    "every roster size decides on the right vote under each fixed strategy",
    protects="A formula that is wrong for only a few sizes",
    covers="QRM-1, QRM-2, QRM-3, QRM-11, QRM-12",
    bound="rosters of 1 to 100: an approval, a near miss and a rejection under each",
)
def fixed_bars(context: Context) -> Iterator[Steps]:
    for size in range(1, LARGEST_ROSTER + 1):
        bars = zip(FIXED_STRATEGIES, (size // 2 + 1, 2 * size // 3 + 1, size), strict=True)
        yield from _around_bars(size, [({"strategy": name}, bar) for name, bar in bars])


@sweep(
    "every roster size clamps and applies min_votes",
    protects="A threshold that is clamped, compared or stored wrongly for some sizes",
    covers="QRM-4, QRM-11, QRM-12",
    bound="rosters of 1 to 100 with every min_votes from -1 to n + 1; votes on one",
    deep_bound="rosters of 1 to 100 with every min_votes from -1 to n + 1; votes on up to 12",
)
def threshold_bars(context: Context) -> Iterator[Steps]:
    for size in range(1, LARGEST_ROSTER + 1):
        asked = [_threshold(number) for number in range(-1, size + 2)]
        asked.append({"strategy": "threshold"})
        yield [
            init(members(size)),
            *(propose(f"p{i}", f"t{i}", **each) for i, each in enumerate(asked)),
        ]
        bars = (
            range(1, size + 1, 1 + size // 12) if context.deep else [size * (size % 4 + 1) // 5 + 1]
        )
        yield from _around_bars(size, [(_threshold(bar), bar) for bar in bars])


def _threshold(min_votes: int) -> dict[str, Any]:
    return {"strategy": "threshold", "min_votes": min_votes}


def _around_bars(size: int, bars: Sequence[tuple[dict[str, Any], int]]) -> Iterator[Steps]:
    """For each required count: a proposal that just reaches it, a near miss and a rejection."""
    roster = members(size)
    ayes, nays = ([vote("p", member, value) for member in roster] for value in _BOTH)
    for options, bar in bars:
        start = [init(roster), propose("p", **options)]
        enough = 1 if options["strategy"] == "unanimous" else max(bar, size - bar + 1)
        yield start + ayes[:bar]
        yield start + ayes[: bar - 1] + nays[bar - 1 :]
        yield start + nays[:enough]


@sweep(
    "every run of yes and no votes in a small roster is decided at the right moment",
    protects="A decision that comes a vote early or late in some order of votes",
    covers="QRM-11, QRM-12, QRM-13",
    bound="every strategy, threshold and run of votes for 1 to {} members",
    sizes=(6, 9),
)
def ballots(context: Context, most: int) -> Iterator[Steps]:
    return _ballots(most)


@sweep(
    "every run of votes on a waiting proposal is decided by the last",
    protects="A shortcut that skips the wait, or a wrong outcome after it",
    covers="QRM-14",
    bound="every strategy, threshold and run of votes for 1 to {} members",
    sizes=(6, 9),
    features=("wait-for-all",),
)
def waiting_ballots(context: Context, most: int) -> Iterator[Steps]:
    return _ballots(most, wait_for_all=True)


def _ballots(most: int, **options: Any) -> Iterator[Steps]:
    """Every way in which a small roster can vote, under every bar."""
    for size in range(1, most + 1):
        roster = members(size)
        bars = [{"strategy": name} for name in FIXED_STRATEGIES]
        bars += map(_threshold, range(1, size + 1))
        votes = [[vote("p", member, value) for value in _BOTH] for member in roster]
        for bar, cast in product(bars, product(*votes)):
            yield [init(roster), propose("p", **bar, **options), *cast]


@sweep(
    "every short run of joins, leaves and votes suits a snapshot electorate",
    protects="A join or a leave that changes a snapshot, or fails to change the roster",
    covers="QRM-6, QRM-7, QRM-8",
    bound="every 3 of 11 moves among three members, under 2 bars",
    deep_bound="every 4 of 11 moves among three members, under 5 bars",
    choices={"electorate": "snapshot"},
)
def snapshot_sequences(context: Context) -> Iterator[Steps]:
    return _roster_sequences(context)


@sweep(
    "every short run of joins, leaves and votes suits a live electorate",
    protects="A join or a leave that changes too much of a live proposal, or too little",
    covers="QRM-6, QRM-7, QRM-9, QRM-10",
    bound="every 3 of 11 moves among three members, under 2 bars",
    deep_bound="every 4 of 11 moves among three members, under 5 bars",
    choices={"electorate": "live"},
)
def live_sequences(context: Context) -> Iterator[Steps]:
    return _roster_sequences(context)


def _roster_sequences(context: Context) -> Iterator[Steps]:
    moves = [vote("p", voter, value) for voter in "abd" for value in _BOTH]
    moves += [join("a"), join("d"), leave("a"), leave("b"), leave("c")]
    start, look = init(["a", "b", "c"]), status("p")
    # Among three or four members a supermajority differs little from the other two.
    bars = [{}, {"strategy": "unanimous"}]
    bars += [{"strategy": "supermajority"}, _threshold(1), _threshold(4)] if context.deep else []
    for bar in bars:
        proposal = propose("p", **bar)
        for sequence in product(moves, repeat=4 if context.deep else 3):
            yield [start, proposal, *sequence, look]


@sweep(
    "every short run of votes on two rival proposals is counted and flagged rightly",
    protects="Applying the rules on double votes in the wrong order, or to stale votes",
    covers="QRM-15 to QRM-18",
    bound="a vote, then every {} of 8 moves",
    sizes=(3, 4),
)
def rival_sequences(context: Context, length: int) -> Iterator[Steps]:
    first = [vote("p", "a", value) for value in _BOTH]
    moves = [*first, *(vote("q", "a", value) for value in _BOTH)]
    moves += [vote("p", "b", True), vote("q", "b", False), leave("a"), join("a")]
    start = [init(["a", "b", "c"]), propose("p"), propose("q")]
    end = [status("p"), status("q")]
    for sequence in product(first, *[moves] * length):
        yield [*start, *sequence, *end]


@sweep(
    "every edit of a short audit log is found, and only where it was made",
    protects="Missing an edit of a record or a vote because of its position",
    covers="QRM-22 to QRM-25",
    bound="every edit of logs of 1 to {} records, with and without a restart",
    sizes=(4, 8),
    features=("audit",),
)
def tamperings(context: Context, longest: int) -> Iterator[Steps]:
    for length in range(1, longest + 1):
        ids = [f"p{number}" for number in range(length)]
        log = [init(["a", "b", "c"])]
        for number, proposal in enumerate(ids):
            values = (True, False, number % 2 == 0)
            log += [propose(proposal, proposal), *map(vote, [proposal] * 3, "abc", values)]
        for proposal, edit, pause in product(ids, _edits("abc"), ([], [{"op": "restart"}])):
            tamper = {"op": "tamper", "id": proposal, **edit}
            yield [*log, tamper, *pause, *map(verify, ids), *_verify_log(context)]


def _edits(voters: Sequence[str]) -> list[Step]:
    of_votes = [{"edit": edit, "voter": voter} for edit in VOTE_EDITS for voter in voters]
    return of_votes + [{"edit": edit} for edit in RECORD_EDITS]


def _verify_log(context: Context) -> Steps:
    return [{"op": "audit_verify_log"}] if "audit-chain" in context.features else []


@sweep(
    "an audit log of hundreds of decisions is kept whole",
    protects="A cap on the history, in memory or in storage",
    covers="QRM-21, QRM-22, QRM-25",
    bound="a log of 260 records",
    deep_bound="logs of 260 and 520 records",
    features=("audit",),
)
def long_logs(context: Context) -> Iterator[Steps]:
    """The logs are longer than the usual sizes of pages and caches."""
    for length in (260, 520) if context.deep else (260,):
        ids = [f"p{number}" for number in range(length)]
        steps = [init(["a"]), *map(propose, ids, ids)]
        steps += (vote(proposal, "a", number % 3 > 0) for number, proposal in enumerate(ids))
        look: Steps = [{"op": "audit_list"}, verify(ids[0]), verify(ids[-1]), *_verify_log(context)]
        yield [*steps, status(ids[0]), *look, {"op": "restart"}, *look]


@walk(
    "several proposals follow a snapshot electorate through many roster changes",
    protects="A leave or a join that is handled for one proposal but not for the next",
    covers="QRM-6, QRM-7, QRM-13, QRM-8",
    bound="{} walks of about 35 steps, with fixed strategies and no rival proposals",
    counts=(400, 4800),
    choices={"electorate": "snapshot"},
)
def snapshot_walk(context: Context) -> Steps:
    return _small_walk(context, Mix(churn=0.3, stray=0.1), 30)


@walk(
    "several proposals follow a live electorate through many roster changes",
    protects="A leave or a join that is handled for one proposal but not for the next",
    covers="QRM-6, QRM-7, QRM-13, QRM-9, QRM-10",
    bound="{} walks of about 35 steps, with fixed strategies and no rival proposals",
    counts=(400, 4800),
    choices={"electorate": "live"},
)
def live_walk(context: Context) -> Steps:
    return _small_walk(context, Mix(churn=0.3, stray=0.1), 30)


@walk(
    "double votes and flags hold up among rival proposals and a changing roster",
    protects="An index of votes that goes stale after a void, a leave or a decision",
    covers="QRM-4, QRM-5, QRM-15 to QRM-18",
    bound="{} walks of about 45 steps",
    counts=(300, 3600),
)
def rival_walk(context: Context) -> Steps:
    return _small_walk(context, Mix(strategies=STRATEGIES, rivals=True, churn=0.1, stray=0.45), 40)


@walk(
    "yes-or-no voting holds up with every claimed feature in use at once",
    protects="Features that are each right alone, and wrong together",
    covers="QRM-7, QRM-11, QRM-12, QRM-13",
    bound="{} walks of about 50 steps",
    counts=(300, 3600),
)
def mixed_walk(context: Context) -> Steps:
    return _small_walk(context, _everything(context), 45)


@walk(
    "large rosters vote on several proposals while members come and go",
    protects="A bit mask, a cache or a list that overflows in a large roster",
    covers="QRM-6, QRM-11, QRM-12",
    bound="{} walks of 100 to 600 steps among 17 to 100 members",
    counts=(12, 144),
)
def large_walk(context: Context) -> Steps:
    size = context.random.choice((17, 33, 65, 99, 100))
    mix = Mix(
        features=context.features, rivals=context.random.random() < 0.3, churn=0.04, stray=0.05
    )
    return Walk(context.random, mix, size).steps(6 * size)


@walk(
    "reports follow each proposal through votes, flags and roster changes",
    protects="A report that is cached while pending, or worked out again after the decision",
    covers="QRM-19, QRM-20",
    bound="{} walks of about 25 steps",
    counts=(150, 1800),
    features=("report",),
)
def report_walk(context: Context) -> Steps:
    return _small_walk(context, Mix(features=frozenset({"report"}), rivals=True), 20)


@walk(
    "the audit log records a tangled history and survives restarts and tampering",
    protects="A record that holds withdrawn or voided votes, or misses a decision by a leave",
    covers="QRM-21 to QRM-25",
    bound="{} walks of about 50 steps that end in the audit log",
    counts=(120, 1440),
    features=("audit",),
)
def audit_walk(context: Context) -> Steps:
    """A walk, then the whole log before and after a restart or some tampering."""
    random = context.random
    walk = Walk(random, _everything(context), random.randint(1, 5))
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
    return [*steps, *ending, *map(verify, walk.ids), *_verify_log(context)]


def _everything(context: Context) -> Mix:
    return Mix(features=context.features, strategies=STRATEGIES, rivals=True, churn=0.15, stray=0.3)


def _small_walk(context: Context, mix: Mix, length: int) -> Steps:
    return Walk(context.random, mix, context.random.randint(0, 7)).steps(length)


# Names that differ only in case, look like numbers, sort oddly or run together when joined.
_LONG = "x" * 127
_NAMES = ("ada", "Ada", "bob", "Zoe", "0", "9", "10", "010", "y-", "_x", "a", "a-b", "b", "null")
_IDS = ("p1", "P1", "p10", "p2", "10", "9", "0", "zeta", "a", "a-b", "b", _LONG + "a", _LONG + "b")
_TYPES = ("deploy", "deploy", "deploy", "deploy", "Deploy", "0", "0")
_NOT_VOTES = ("false", "true", "", 0, 1, None)
_MOST_OPEN = 4


class _Open(
    Struct,
):
    id: str
    lean: float
    to_vote: list[str]


class Walk:
    """Draws steps that keep several proposals moving. It guesses which are still pending."""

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
            # A `status` after each change would hide an engine that decides only when it is asked.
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
