"""The sweeps and walks of `threshold`. Steps share their lists, so each costs little.

The sweeps of the type `threshold` with no quorum and no expiry are checks of their own, so that an
implementation of only that much can pass them.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations, product
from random import Random

from quorumkit.plugin import BUILT_IN_NAMES, Context, Step, Steps, Sweep, sweep, walk, without
from quorumkit.profiles.threshold.steps import (
    EXPIRES,
    KINDS,
    LOOK_ALIKES,
    OPEN,
    TYPES,
    UNSUPPORTED_TYPES,
    Votes,
    bare_majority,
    cast,
    group,
    proposal,
    tally,
)

_LARGE = (127, 128, 255, 256, 257, 1000, 1025)
_LARGE_DEEP = (*_LARGE, 4097, 10_001)
_EPOCHS = (0, 9, 59, 99, 86_399, 2**15, 2**16, 2**24, 10**9, 1_767_225_600, 2**31, 2**32, 10**10)
_FAR_EPOCHS = (10**11, 253_402_300_799, 10**12, 10**13, 2**53 - 2)
_EXPIRIES = (0, 9, 100, 1_767_225_600, EXPIRES, 2**31 - 1, 2**32, 2**40)
_UNKNOWN_TYPES = ("plurality", "", "Majority", "THRESHOLD", " consensus", "Ranked", "unanimous")
_UNKNOWN_KINDS = ("maybe", "", "Approve", "reject ", "ABSTAIN", "yes", "false", "approved", "1")
_NO_INTEGERS = (0.5, 1.5, 1.000001, -0.5, "1", "", "all", True, False)


def _every_tally(size: int) -> Iterator[Votes]:
    for approve in range(size + 1):
        for reject in range(size + 1 - approve):
            for abstain in range(size + 1 - approve - reject):
                yield cast(size, approve, reject, abstain)


@sweep(
    "every tally of a few votes is counted exactly",
    protects="Miscounting one particular mix of votes",
    covers="THR-1",
    bound="every tally of up to {} votes, and some long lists",
    sizes=(9, 16),
    counts=(241, 996),
)
def tallies(context: Context, most: int) -> Iterator[Steps]:
    for votes in _every_tally(most):
        yield [tally(votes)]
    for size in _LARGE_DEEP if context.deep else _LARGE:
        yield from ([tally(votes)] for votes in (cast(size, size), cast(size, 1, size - 2, 1)))
        yield [tally(cast(size, 0, 0, size))]


@sweep(
    "every small consensus has the right outcome",
    protects="A wrong outcome of a consensus for one mix of votes, quorum and time",
    covers="THR-2, THR-3, THR-5 to THR-10",
    bound="every tally, quorum and expiry state for up to {} participants",
    sizes=(9, 16),
)
def consensus_states(context: Context, most: int) -> Iterator[Steps]:
    return _states("consensus", most)


@sweep(
    "every small majority vote has the right outcome",
    protects="A wrong outcome of a majority vote for one mix of votes, quorum and time",
    covers="THR-2, THR-3, THR-5, THR-6, THR-7, THR-11, THR-12, THR-13",
    bound="every tally, quorum and expiry state for up to {} participants",
    sizes=(9, 16),
)
def majority_states(context: Context, most: int) -> Iterator[Steps]:
    return _states("majority", most)


def _states(type_: str, most: int) -> Iterator[Steps]:
    """Every tally, quorum and expiry state of a type that takes no threshold."""
    for size, votes in _small_tallies(most):
        for now in (OPEN, EXPIRES, EXPIRES + 1):
            step = proposal(type_, group(size), votes, now=now)
            yield [step]
            yield from ([{**step, "quorum": quorum}] for quorum in range(size + 1))


def _small_tallies(most: int, first: int = 1, stride: int = 1) -> Iterator[tuple[int, Votes]]:
    sizes = range(first, most + 1, stride)
    return ((size, votes) for size in sizes for votes in _every_tally(size))


@sweep(
    "every small open threshold without a quorum has the right outcome",
    protects="A wrong outcome for one mix of votes and threshold",
    covers="THR-14, THR-15, THR-16",
    bound="every tally and threshold for up to {} participants",
    sizes=(9, 16),
)
def open_thresholds(context: Context, most: int) -> Iterator[Steps]:
    return _with_every_threshold(["threshold"], [OPEN], most)


@sweep(
    "every small threshold without a quorum has the right outcome at and after expiry",
    protects="Expiry that leaves a threshold pending, or changes an outcome that was decided",
    covers="THR-2, THR-3, THR-14, THR-15, THR-16",
    bound="every tally and threshold for up to {} participants, in two seconds",
    sizes=(9, 16),
)
def expiring_thresholds(context: Context, most: int) -> Iterator[Steps]:
    return _with_every_threshold(["threshold"], [EXPIRES, EXPIRES + 1], most)


def _with_every_threshold(types: Sequence[str], times: Sequence[int], most: int) -> Iterator[Steps]:
    for size, votes in _small_tallies(most):
        for type_, now in product(types, times):
            step = proposal(type_, group(size), votes, now=now)
            yield from ([step | threshold] for threshold in _thresholds(size))


def _thresholds(size: int) -> list[dict[str, int]]:
    return [{}, *({"threshold": threshold} for threshold in range(1, size + 1))]


def _quorum_sweep(check: str, first_size: int, now: int) -> Sweep:
    """Takes every other size of group, so that the work falls into two checks."""
    of_time = {OPEN: "", EXPIRES: "THR-2, ", EXPIRES + 1: "THR-2, THR-3, "}[now]

    @sweep(
        check,
        protects="A wrong outcome that shows only with a threshold, a quorum and a time together",
        covers=f"{of_time}THR-5, THR-6, THR-7, THR-14, THR-15, THR-16",
        bound="every tally, threshold and quorum, for every other size of group up to {}",
        sizes=(9, 16),
    )
    def thresholds_and_quorums(context: Context, most: int) -> Iterator[Steps]:
        for size, votes in _small_tallies(most, first_size, 2):
            for threshold in _thresholds(size):
                step = proposal("threshold", group(size), votes, now=now, **threshold)
                for quorum in range(size + 1):
                    yield [{**step, "quorum": quorum}]

    return thresholds_and_quorums


odd_while_open = _quorum_sweep(
    "every threshold and quorum of a small odd group is right while open", 1, OPEN
)
even_while_open = _quorum_sweep(
    "every threshold and quorum of a small even group is right while open", 2, OPEN
)
odd_at_expiry = _quorum_sweep(
    "every threshold and quorum of a small odd group is right at expiry", 1, EXPIRES
)
even_at_expiry = _quorum_sweep(
    "every threshold and quorum of a small even group is right at expiry", 2, EXPIRES
)
odd_after_expiry = _quorum_sweep(
    "every threshold and quorum of a small odd group is right after expiry", 1, EXPIRES + 1
)
even_after_expiry = _quorum_sweep(
    "every threshold and quorum of a small even group is right after expiry", 2, EXPIRES + 1
)


@sweep(
    "every small consensus and majority vote ignores every valid threshold",
    protects="Letting `threshold` affect a consensus or a majority vote",
    covers="THR-8 to THR-13, THR-15",
    bound="every tally and threshold for up to {} participants",
    sizes=(9, 16),
)
def ignored_thresholds(context: Context, most: int) -> Iterator[Steps]:
    return _with_every_threshold(["consensus", "majority"], [OPEN], most)


@sweep(
    "every threshold of every group size approves at exactly its count",
    protects="A rounding error or a cap that moves approval at one size and threshold",
    covers="THR-14, THR-16",
    bound="both sides of every threshold for every group of up to {}",
    sizes=(100, 160),
)
def approval_bars(context: Context, most: int) -> Iterator[Steps]:
    for size in range(1, most + 1):
        for bar in range(1, size + 1):
            for approve in (bar - 1, bar):
                yield [proposal("threshold", group(size), cast(size, approve), threshold=bar)]


@sweep(
    "every threshold of every group size is rejected exactly when out of reach",
    protects="A rounding error or a cap that moves rejection at one size and threshold",
    covers="THR-16",
    bound="both sides of every threshold for every group of up to {}",
    sizes=(100, 160),
)
def rejection_bars(context: Context, most: int) -> Iterator[Steps]:
    for size in range(1, most + 1):
        for bar in range(1, size + 1):
            for reject in (size - bar, size - bar + 1):
                yield [proposal("threshold", group(size), cast(size, 0, reject), threshold=bar)]


@sweep(
    "every group size has its majority, its default threshold and its consensus in place",
    protects="A rounding error or a cap that shows at only one size of group",
    covers="THR-5 to THR-16",
    bound="both sides of each bar for every group of up to {}",
    sizes=(100, 160),
)
def implied_bars(context: Context, most: int) -> Iterator[Steps]:
    for size in range(1, most + 1):
        yield from _edges(size)


@sweep(
    "proposals of very large groups are decided at the same bars",
    protects="A counter that overflows, or a list that is cut short",
    covers="THR-5 to THR-16",
    bound="both sides of each bar for chosen groups of 127 to 1,025",
    deep_bound="both sides of each bar for chosen groups of 127 to 10,001",
    counts=(154, 198),
)
def large_groups(context: Context) -> Iterator[Steps]:
    for size in _LARGE_DEEP if context.deep else _LARGE:
        yield from _edges(size)
        for approve in (size - 2, size - 1):
            yield [proposal("threshold", group(size), cast(size, approve), threshold=size - 1)]


@sweep(
    "every tally of a group with counts of two digits has the right outcome",
    protects="Comparing counts as text, or running them together into the key of a cache",
    covers="THR-4, THR-8 to THR-16",
    bound="every tally of {} participants, under each type",
    sizes=(12, 23),
)
def two_digit_counts(context: Context, size: int) -> Iterator[Steps]:
    for type_, votes in product(TYPES, _every_tally(size)):
        yield [proposal(type_, group(size), votes)]


def _edges(size: int) -> Iterator[Steps]:
    """Both sides of each bar that follows from the size of the group, and of a full turnout."""
    members, most = group(size), bare_majority(size)
    for counts in ((size - 1,), (size,), (size - 1, 1), (size - 1, 0, 1), (0, 1), (0, 0, size - 1)):
        yield [proposal("consensus", members, cast(size, *counts))]
    for side in (most - 1, most):
        rest = size - side
        for counts in ((side,), (0, side), (side, rest), (0, side, rest)):
            yield [proposal("majority", members, cast(size, *counts))]
        for counts in ((side,), (0, rest)):
            yield [proposal("threshold", members, cast(size, *counts))]
        votes = cast(size, min(side, 1), 0, max(side - 1, 0))
        yield [proposal("threshold", members, votes, threshold=1, quorum=most)]


@sweep(
    "every order of the votes of a small group gives the right outcome",
    protects="Stopping early in the list, or pairing a vote with the wrong participant",
    covers="THR-4, THR-8 to THR-16",
    bound="every sequence of two or more votes from {} participants, under each type",
    sizes=(4, 5),
)
def orders(context: Context, size: int) -> Iterator[Steps]:
    members = group(size)
    for turnout in range(2, len(members) + 1):
        for voters, kinds in product(
            permutations(members, turnout), product(KINDS, repeat=turnout)
        ):
            votes = [{"voter": v, "vote": kind} for v, kind in zip(voters, kinds, strict=True)]
            yield from ([proposal(type_, members, votes)] for type_ in TYPES)


@sweep(
    "every pair of notable times is compared exactly by an evaluation",
    protects="Wrapping a time, rounding it, or reading it in another unit",
    covers="THR-2, THR-3",
    bound="every pair among {} seconds around each of 18 times from 0 to 2^53",
    sizes=(3, 5),
)
def times(context: Context, seconds: int) -> Iterator[Steps]:
    """Each pair of times around the values at which clocks and integers change their form."""
    offsets = range(2 - seconds, 2)
    moments = sorted({max(0, epoch + by) for epoch in _EPOCHS + _FAR_EPOCHS for by in offsets})
    for expires, now in product(moments, repeat=2):
        for type_ in TYPES if abs(expires - now) <= 1 else ("majority",):
            yield [proposal(type_, group(3), [], expires=expires, now=now)]


@sweep(
    "every small ranked or allocation proposal is refused",
    protects="A shortcut that gives an outcome before the type is looked at",
    covers="THR-17",
    bound="every tally for up to {} participants, open and expired, with and without options",
    sizes=(4, 8),
)
def unsupported_types(context: Context, most: int) -> Iterator[Steps]:
    for size in range(1, most + 1):
        for votes, type_, now in product(
            _every_tally(size), UNSUPPORTED_TYPES, (OPEN, EXPIRES + 1)
        ):
            step = proposal(type_, group(size), votes, now=now)
            yield from ([step], [{**step, "quorum": len(votes)}], [{**step, "threshold": size}])


@walk(
    "a threshold asked again after each vote is right every time",
    protects="Keeping state from one evaluation to the next",
    covers="THR-4, THR-14, THR-16",
    bound="{:,} random proposals of 2 to 9 participants, evaluated after each vote",
    counts=(200, 4000),
)
def vote_by_vote(context: Context) -> Steps:
    """Uses only the type `threshold`, which is all that some implementations have."""
    random = context.random
    members = group(random.randint(2, 9))
    votes = _random_votes(random, random.sample(members, len(members)))
    bar = random.randint(1, len(members))
    ends = range(len(votes) + 1)
    return [proposal("threshold", members, votes[:end], threshold=bar) for end in ends]


def _random_votes(random: Random, voters: Iterable[str]) -> Votes:
    """Most votes are of one kind, since even odds would seldom reach a decision."""
    leaning = random.choice(("approve", "approve", "reject"))
    kinds = (*KINDS, *[leaning] * random.choice((0, 3, 30)))
    return [{"voter": voter, "vote": random.choice(kinds)} for voter in voters]


@walk(
    "evaluations that differ in one field do not affect each other",
    protects="A cache key that lacks a field, or a setting that outlives its step",
    covers="THR-1 to THR-17",
    bound="{:,} random sequences of up to 71 steps with the same identifiers",
    counts=(150, 3000),
)
def revisions(context: Context) -> Steps:
    """Each step differs from the last in one field, which shows a cache key that lacks it."""
    random = context.random
    members = group(random.randint(1, 7))
    step = _random_proposal(random, members)
    steps = [step]
    for _ in range(random.choice((3, 6, 12, 12, 70))):
        other = _random_proposal(random, members)
        field = random.choice(("type", "votes", "threshold", "quorum", "expires", "now"))
        step = {**step, field: other[field]} if field in other else without(step, field)
        steps.append(_related_step(random, step) if random.random() < 0.2 else step)
    return steps


def _related_step(random: Random, step: Step) -> Step:
    recast = [{**vote, "vote": random.choice(KINDS)} for vote in step["votes"]]
    return random.choice(
        (
            tally(step["votes"]),
            {**step, "votes": recast},
            {**step, "participants": [*step["participants"], "y", "z"]},
            {**without(step, "quorum"), "type": random.choice(UNSUPPORTED_TYPES)},
        )
    )


def _random_proposal(random: Random, members: list[str]) -> Step:
    size = len(members)
    turnout = max(random.randint(0, size), random.randint(0, size))
    votes = _random_votes(random, random.sample(members, turnout))
    step = proposal(random.choice(TYPES), members, votes)
    if random.random() < 0.5:
        step["threshold"] = random.randint(1, size)
    if random.random() < 0.5:
        step["quorum"] = min(size, random.choice((turnout, turnout + 1, random.randint(0, size))))
    if random.random() < 0.5:
        step["expires"] = random.choice(_EXPIRIES)
        step["now"] = max(0, step["expires"] + random.choice((-1000, -1, 0, 1, 1000)))
    return step


@walk(
    "proposals among look-alike identifiers have the right outcome",
    protects="Case-folding, trimming, parsing, cutting or joining identifiers",
    covers="THR-1 to THR-16",
    bound="{:,} random proposals with unusual identifiers",
    counts=(600, 12_000),
)
def odd_identifiers(context: Context) -> Steps:
    step = _random_proposal(context.random, _look_alikes(context.random))
    return [step, tally(step["votes"])]


def _look_alikes(random: Random) -> list[str]:
    names = [name for family in random.sample(LOOK_ALIKES, 2) for name in family]
    return random.sample(names, random.randint(2, len(names)))


@walk(
    "shuffled proposals of larger groups have the right outcome",
    protects="Mishandling a mix of options only in groups too large to try exhaustively",
    covers="THR-2 to THR-16",
    bound="{:,} random proposals of 10 to 80 participants",
    counts=(800, 16_000),
)
def larger_group(context: Context) -> Steps:
    random = context.random
    members = group(random.randint(10, 80))
    return [_random_proposal(random, random.sample(members, len(members)))]


@sweep(
    "a participant with a built-in name votes like any other under every type",
    protects="Keeping voters in a plain object, where a name such as `__proto__` is special",
    covers="THR-19",
    bound="each of 5 names, in a tally and under each type",
)
def built_in_names(context: Context) -> Iterator[Steps]:
    """The votes are far from every boundary, so that a bug in a rule does not fail this check."""
    for name in BUILT_IN_NAMES:
        members = ["a", name, "b"]
        for kind in KINDS:
            yield [tally([{"voter": name, "vote": kind}])]
        for type_ in TYPES:
            for kind in ("approve", "reject"):
                yield [proposal(type_, members, [{"voter": v, "vote": kind} for v in members])]
        yield [proposal("consensus", members, [{"voter": name, "vote": "reject"}])]


@sweep(
    "every short list of good and bad votes gets the first refusal that applies",
    protects="Refusing the first bad vote in the list, when a later one fails an earlier test",
    covers="THR-8 to THR-16, THR-18",
    bound="every list of up to {} votes from two participants and an outsider, under each type",
    deep_bound="the same, with up to {} votes",
    sizes=(3, 4),
    features=("validation",),
)
def bad_votes(context: Context, longest: int) -> Iterator[Steps]:
    offered = [{"voter": voter, "vote": kind} for voter in "abz" for kind in (*KINDS, "maybe")]
    for length in range(longest + 1):
        for votes in map(list, product(offered, repeat=length)):
            yield from ([proposal(type_, group(2), votes)] for type_ in TYPES)


@sweep(
    "every mix of good and bad proposal fields gets the first refusal that applies",
    protects="Giving the wrong refusal when several fields are invalid",
    covers="THR-2, THR-3, THR-5 to THR-18",
    bound="every mix of 5 groups, 5 lists of votes, 8 thresholds, 8 quorums and 2 times",
    deep_bound="every mix of 5 groups, 5 lists of votes, 15 thresholds, 15 quorums and 2 times",
    features=("validation",),
)
def bad_settings(context: Context) -> Iterator[Steps]:
    groups: Sequence[list[str]] = ([], ["a"], ["a", "a"], ["a", "b"], ["a", "b", "a"])
    flawed_votes: Sequence[Votes] = (
        [],
        cast(1, 1),
        cast(1, 1) * 2,
        [{"voter": "z", "vote": "approve"}],
        [{"voter": "a", "vote": "maybe"}],
    )
    numbers = (-1, 0, 1, 2, 3, *(_NO_INTEGERS if context.deep else (1.5, "1")))
    thresholds = [{}, *({"threshold": number} for number in numbers)]
    quorums = [{}, *({"quorum": number} for number in numbers)]
    for members, votes, now in product(groups, flawed_votes, (OPEN, EXPIRES + 1)):
        for type_ in ("plurality", "ranked"):
            yield [proposal(type_, members, votes, now=now)]
        for quorum in quorums:
            for type_ in ("consensus", "majority"):
                yield [proposal(type_, members, votes, now=now, **quorum)]
            for threshold in thresholds:
                yield [proposal("threshold", members, votes, now=now, **quorum, **threshold)]


@sweep(
    "a flaw at the far end of a long list is refused",
    protects="Checking only the start of a list, or each batch of it apart from the others",
    covers="THR-18",
    bound="a repeat of the first entry, an outsider and a bad vote, last of 127 to 1,025",
    deep_bound="a repeat of the first entry, an outsider and a bad vote, last of 127 to 10,001",
    features=("validation",),
)
def distant_flaws(context: Context) -> Iterator[Steps]:
    for size in _LARGE_DEEP if context.deep else _LARGE:
        members, votes = group(size), cast(size, size - 1)
        for voter, kind in ((members[0], "approve"), ("z", "approve"), (members[-1], "maybe")):
            yield [proposal("threshold", members, [*votes, {"voter": voter, "vote": kind}])]
        yield [proposal("threshold", [*members[:-1], members[0]], [])]


@walk(
    "one flaw in any proposal is refused and leaves no trace",
    protects="Missing a flaw at some size, position or state, or keeping state after a refusal",
    covers="THR-2 to THR-16, THR-18",
    bound="{:,} random proposals of up to 70 participants, each spoilt twice and then sent whole",
    counts=(500, 10_000),
    features=("validation",),
)
def flawed_proposals(context: Context) -> Steps:
    random = context.random
    members = _look_alikes(random) if random.random() < 0.3 else group(random.choice((1, 3, 8, 70)))
    step = _random_proposal(random, members)
    return [_with_a_flaw(random, step), _with_a_flaw(random, step), step]


def _with_a_flaw(random: Random, step: Step) -> Step:
    """One field becomes invalid. Another may change too, so that the step stays specified."""
    members, votes = step["participants"], step["votes"]
    member = random.choice(members)
    too_many = random.choice((1, 2, 256, 2**32)) + len(members)
    number = random.choice((-1, too_many, too_many, random.choice(_NO_INTEGERS)))

    def with_votes(*added: tuple[str, str]) -> Step:
        spoilt = list(votes)
        for voter, kind in added:
            spoilt.insert(random.randint(0, len(spoilt)), {"voter": voter, "vote": kind})
        return {**step, "votes": spoilt}

    kind = random.choice(KINDS)
    match random.randrange(7):
        case 0:
            return {**without(step, "quorum"), "type": random.choice(_UNKNOWN_TYPES)}
        case 1:
            return {**step, "participants": [*members, member]}
        case 2:
            return {**step, "type": "threshold", "threshold": random.choice((0, number, number))}
        case 3:
            return {**step, "quorum": number}
        case 4:
            return with_votes((member, random.choice(_UNKNOWN_KINDS)))
        case 5:
            outsider = random.choice((member + " ", member.upper(), member[:-1], member * 2))
            return with_votes((outsider or "outsider", kind))
        case _:
            return with_votes((member, kind), (member, random.choice(KINDS)))
