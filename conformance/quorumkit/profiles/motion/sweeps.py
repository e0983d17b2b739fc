"""The sweeps and walks of `motion`.

A contract runs a few hundred scenarios a second, so nearly every one sits on a bound.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import combinations_with_replacement, count, islice, pairwise, permutations, product
from random import Random

from quorumkit.plugin import Context, Step, Steps, sweep, walk
from quorumkit.profiles.motion.scope import History
from quorumkit.profiles.motion.steps import (
    END_OF_TIME,
    KINDS,
    LONGEST_PERIOD,
    MOST_NAMES,
    NARROW,
    SHORTEST_PERIOD,
    WIDE,
    advance,
    init,
    propose,
    reweigh,
    set_quorum,
    status,
    vote,
)
from quorumkit_reference.motion import Tally

_PLAIN_KINDS = KINDS[:3]
_CLOSE = advance(SHORTEST_PERIOD + 1)
_ALL_OUTCOMES = "MOT-1, MOT-13 to MOT-15, MOT-17"


def specified(context: Context, steps: Iterable[Step]) -> Steps:
    """The steps, without those that the claimed choices leave unspecified."""
    history = History(context.choices)
    for step in steps:
        history.offer(step)
    return history.steps


def _ballot(context: Context, sums: Mapping[str, int], absent: int = 0, **terms: int) -> Steps:
    """One motion with these sums, seen while open and once closed. Each kind has one voter."""
    voters = {f"to-{kind}": weight for kind, weight in sums.items() if weight}
    start = [init({**voters, "away": absent} if absent else voters, **terms), propose("m")]
    votes = [vote("m", f"to-{kind}", kind) for kind, weight in sums.items() if weight]
    end = [status("m"), _CLOSE, status("m")]
    if context.choices["early"] == "never" and (voters or absent):
        return [*start, *reversed(votes), *end]
    # No vote may follow an early decision, so look for an order that keeps the motion undecided.
    longest: Steps = []
    for order in permutations(reversed(votes)):
        steps = specified(context, [*start, *order, *end])
        longest = max(longest, steps, key=len)
        if len(steps) == len(votes) + 5:
            break
    return longest


def _around(percent: int, whole: int) -> list[int]:
    """The whole weights just under, on and just over that share of `whole`."""
    floor = percent * whole // 100
    return [near for near in (floor - 1, floor, floor + 1) if 0 <= near <= whole]


def _shares_around(part: int, whole: int) -> list[int]:
    """The percentages at which `part` of `whole` stops being enough, rounded down or not."""
    exact, down = 100 * part // whole, (100 * (part + 1) - 1) // whole
    return sorted({share for share in (exact, exact + 1, down, down + 1) if share <= 100})


# --- Votes ---


@sweep(
    "every order of weighted votes in a body of three gives the exact sums",
    protects="A sum that counts heads, loses a vote or depends on the order",
    covers="MOT-1, MOT-2",
    bound="weights 1, 2 and 4 beside a bystander; every order and kind of their votes",
)
def orders(context: Context) -> Iterator[Steps]:
    start = [init({"a": 1, "b": 2, "c": 4, "away": 8}), propose("m")]
    for voters, kinds in product(permutations("abc"), product(_PLAIN_KINDS, repeat=3)):
        cast = [(vote("m", *each), status("m")) for each in zip(voters, kinds, strict=True)]
        yield [*start, *(step for pair in cast for step in pair)]


def _repeated_votes(context: Context, voters: Sequence[str], length: int) -> Iterator[Steps]:
    start = [init({"a": 2, "b": 3, "zero": 0, "away": 8}), propose("m")]
    votes = [vote("m", voter, kind) for voter in voters for kind in _PLAIN_KINDS]
    for cast in product(votes, repeat=length):
        steps = [*start, *cast, status("m"), _CLOSE, status("m")]
        if specified(context, steps) == steps:
            yield steps


@sweep(
    "every short run of repeated votes on a motion keeps the first",
    protects="A second vote that is taken, or that leaves a trace although it is refused",
    covers="MOT-3",
    bound="every run of {} votes by two members",
    sizes=(3, 5),
    choices={"revote": "refuse"},
)
def refused_revotes(context: Context, length: int) -> Iterator[Steps]:
    return _repeated_votes(context, "ab", length)


@sweep(
    "a vote that is changed hundreds of times counts as it was cast last",
    protects="A small counter or a capped history of one voter's ballots",
    covers="MOT-4",
    bound="300 changes of one vote, with the sums after each of the last three",
    choices={"revote": "replace"},
)
def often_replaced_votes(context: Context) -> Iterator[Steps]:
    """An engine that is stuck on any one kind is wrong at two of the three looks."""
    changes = [vote("m", "a", kind) for kind in _PLAIN_KINDS]
    looks = (step for change in changes for step in (change, status("m")))
    yield [init({"a": 2, "away": 8}), propose("m"), *changes * 99, *looks]


@sweep(
    "every short run of changed votes on a motion keeps the last",
    protects="A replaced vote whose weight stays in its sum, or leaves the wrong one",
    covers="MOT-4",
    bound="every run of {} votes by two members",
    sizes=(3, 5),
    choices={"revote": "replace"},
)
def replaced_votes(context: Context, length: int) -> Iterator[Steps]:
    return _repeated_votes(context, "ab", length)


@sweep(
    "every short run of weightless votes is taken or refused as declared",
    protects="Treating a weightless vote as no vote, or a stranger unlike a weightless member",
    covers="MOT-5",
    bound="every run of {} votes by a member, one of weight 0 and a stranger",
    sizes=(2, 4),
)
def weightless_votes(context: Context, length: int) -> Iterator[Steps]:
    return _repeated_votes(context, ("a", "zero", "stranger"), length)


@sweep(
    "a motion is taken or refused as declared while the body gains and loses all its weight",
    protects="A test for an empty body that counts members, or looks at an earlier total",
    covers="MOT-6",
    bound="every run of {} motions and changes of weight, from three small bodies",
    sizes=(3, 5),
    features=("reweigh",),
)
def empty_bodies(context: Context, length: int) -> Iterator[Steps]:
    changes = [reweigh("a", 0), reweigh("a", 1), reweigh("b", 0), None]
    for weights, run in product(({}, {"a": 0}, {"a": 1}), product(changes, repeat=length)):
        steps = [change or propose(f"m{place}") for place, change in enumerate(run)]
        last = [propose("m"), vote("m", "a", "approve"), _CLOSE, status("m")]
        yield specified(context, [init(weights), *steps, *last])


_LOOK_ALIKES = [
    *(("ada", "Ada"), ("m1", "m10"), ("1", "01"), ("1", "1.0"), ("a", "a "), ("a b", "ab")),
    *(("a:b", "a"), ("a|b", "a/b"), ("zo\u00eb", "zoe\u0308"), ("\u00e9", "\u00e8"), ("0", "null")),
    *(("a", "\u0430"), ("\U0001f600", "\U0001f601"), ('"', "\\"), ("Aa", "BB")),
    *(("x" * length + "1", "x" * length + "2") for length in (8, 20, 32, 64, 127)),
    *(("1" + "x" * 127, "2" + "x" * 127), ("\U0001f600" * 128, "\U0001f600" * 127)),
]


@sweep(
    "voters and motions whose names are nearly the same stay apart",
    protects="A name that is folded, cut, parsed or joined to another to make a key",
    covers="MOT-2",
    bound=f"{len(_LOOK_ALIKES)} pairs of names, as voters and as motions; keys joined in 8 ways",
)
def look_alikes(context: Context) -> Iterator[Steps]:
    def crossed(one: tuple[str, str], other: tuple[str, str]) -> Steps:
        motions = dict.fromkeys((one[0], other[0]))
        start = [init({one[1]: 1, other[1]: 2, "away": 8}), *map(propose, motions)]
        return [*start, vote(*one, "approve"), vote(*other, "reject"), *map(status, motions)]

    for first, second in _LOOK_ALIKES:
        yield crossed(("m", first), ("m", second))
        yield crossed((first, "v"), (second, "v"))
    for joint in ("", ":", "|", "/", "-", "_", ",", " "):
        yield crossed((f"a{joint}b", "c"), ("a", f"b{joint}c"))
        yield crossed(("c", f"a{joint}b"), (f"b{joint}c", "a"))


@sweep(
    "large bodies and long lists of motions count every vote once",
    protects="Losing votes when a bit mask, a small counter or a page of results runs out",
    covers="MOT-1, MOT-2",
    bound=f"33, 65 and {MOST_NAMES} voters on one motion, and as many motions",
)
def crowds(context: Context) -> Iterator[Steps]:
    for size in (33, 65, MOST_NAMES):
        voters = [f"v{number}" for number in range(size)]
        # The sides take turns, so that the motion stays undecided.
        votes = [vote("m", voter, KINDS[place % 2]) for place, voter in enumerate(voters)]
        again = [vote("m", voter, "abstain") for voter in (voters[0], voters[-2])]
        start = [init(dict.fromkeys(voters, 3)), propose("m")]
        yield specified(context, [*start, *votes[:-1], *again, votes[-1], _CLOSE, status("m")])
        motions = [f"m{number}" for number in range(size)]
        votes = [vote(motion, "a", KINDS[place % 3]) for place, motion in enumerate(motions)]
        start = [init({"a": 2, "b": 1}), *map(propose, motions)]
        yield [*start, *votes, _CLOSE, *map(status, motions)]


# --- Time ---


@sweep(
    "every second around a motion's deadline is open or closed as declared",
    protects="A deadline that is a second out, or is counted from the wrong moment",
    covers="MOT-7, MOT-8",
    bound="4 periods, each after every kind of step that moves the clock; 5 seconds of each",
)
def deadlines(context: Context) -> Iterator[Steps]:
    ticks = [advance(0), advance(7), propose("other")]
    ticks += [reweigh("away", 1)] * ("reweigh" in context.features)
    ticks += [set_quorum(0)] * ("rule-change" in context.features)
    late = advance(END_OF_TIME - LONGEST_PERIOD - 10)
    openings = [[propose("m")], [late, propose("m")]]
    openings += [order for tick in ticks for order in ([tick, propose("m")], [propose("m"), tick])]
    for period, opening in product((SHORTEST_PERIOD, 3601, 86_400, LONGEST_PERIOD), openings):
        start = [init({"a": 4, "b": 3, "c": 2, "away": 1}, period), *opening]
        history = History(context.choices, [*start, vote("m", "a", "approve")])
        for offset in range(-2, 3):
            wait = advance(history.motions["m"] + offset - history.sitting.now)
            last = [status("m"), vote("m", "b", "approve"), advance(1), status("m")]
            yield [*history.steps, wait, *last]


@sweep(
    "an open motion is pending however the whole body has voted",
    protects="A motion that is decided once it is certain, or once everyone has voted",
    covers="MOT-9",
    bound="every body with sums from 0 to {}, in the last second but one",
    sizes=(2, 6),
    choices={"early": "never"},
)
def never_early(context: Context, most: int) -> Iterator[Steps]:
    for sums in product(range(most + 1), repeat=3):
        steps = _ballot(context, dict(zip(KINDS, sums, strict=False)))
        yield specified(context, [*steps[:-2], advance(SHORTEST_PERIOD - 2), status("m")])


# --- Quorum ---


def _turnouts(context: Context) -> Iterator[tuple[dict[str, int], int, dict[str, int]]]:
    """Sums that have support under any base, with the weight away and the terms that they need."""
    vetoes = (0, 1) if "veto" in context.features else (0,)
    for reject, abstain, veto, absent in product((0, 1), (0, 2), vetoes, (0, 3)):
        sums = {"approve": 8, "reject": reject, "abstain": abstain, "veto": veto}
        yield sums, absent, {"veto": 33} if veto else {}


@sweep(
    "each kind of vote counts towards a quorum in percent as declared",
    protects="Counting other kinds of vote towards the quorum than the declared ones",
    covers="MOT-10, MOT-11",
    bound="every mix of kinds, under the quorums on both sides of each possible weight present",
    features=("quorum-share",),
)
def present_in_percent(context: Context) -> Iterator[Steps]:
    for sums, absent, terms in _turnouts(context):
        cast = sum(sums.values())
        bars = {each for part in range(8, cast + 1) for each in _shares_around(part, cast + absent)}
        yield from (_ballot(context, sums, absent, quorum=bar, **terms) for bar in sorted(bars))


@sweep(
    "each kind of vote counts towards a fixed quorum as declared",
    protects="A fixed quorum that counts the wrong kinds, or must be exceeded",
    covers="MOT-10, MOT-12",
    bound="every mix of kinds under every quorum near it; quorums up to 10^12, met and just missed",
    features=("quorum-weight",),
)
def present_in_weight(context: Context) -> Iterator[Steps]:
    for sums, absent, terms in _turnouts(context):
        for bar in (0, *range(7, sum(sums.values()) + 2)):
            yield _ballot(context, sums, absent, quorum_weight=bar, **terms)
    for bar, miss in product((1, 2, 10, 101, 2**24 + 1, 2**31, 2**32 + 1, NARROW - 1), (-1, 0, 1)):
        yield _ballot(context, {"approve": bar + miss}, quorum_weight=bar)


@sweep(
    "every quorum in percent is met by just the weight that it asks for",
    protects="A bar that is rounded the wrong way, or worked out in doubles or in 32 bits",
    covers="MOT-11",
    bound="every turnout of bodies up to {}; every percentage of 100, 1,001 and 10^12 - 1",
    sizes=(10, 40),
    features=("quorum-share",),
)
def quorum_bars(context: Context, most: int) -> Iterator[Steps]:
    cases = [
        (total, present, share)
        for total in range(1, most + 1)
        for present in range(1, total + 1)
        for share in _shares_around(present, total)
    ]
    for total, share in product((100, 1001, NARROW - 1), range(1, 101)):
        cases += [(total, present, share) for present in _around(share, total)]
    for total, present, share in cases:
        # Against a base of the whole body, a smaller turnout would lose on support alone.
        if context.choices["support-of"] == "decisive" or 2 * present >= total:
            yield _ballot(context, {"approve": present}, total - present, quorum=share)


# --- Outcome ---


@sweep(
    "every small body decides a motion by its support",
    protects="A wrong base, a tie on the wrong side, or a motion that passes with no approval",
    covers=_ALL_OUTCOMES,
    bound="every body whose three sums and absent weight are each from 0 to {}",
    sizes=(4, 8),
)
def small_bodies(context: Context, most: int) -> Iterator[Steps]:
    for *sums, absent in product(range(most + 1), repeat=4):
        yield _ballot(context, dict(zip(KINDS, sums, strict=False)), absent)


def _with_base(context: Context, approve: int, base: int, other: int) -> tuple[dict[str, int], int]:
    """Sums and an absent weight that give this base. `other` is weight that is no part of it."""
    rest = base - approve
    if context.choices["support-of"] == "decisive":
        return {"approve": approve, "reject": rest, "abstain": other // 2}, other - other // 2
    third = rest // 3
    if context.choices["support-of"] == "total":
        return {"approve": approve, "reject": third, "abstain": third}, rest - 2 * third
    return {"approve": approve, "reject": third, "abstain": other}, rest - third


@sweep(
    "every share of support is reached by just the weight that it asks for",
    protects="A bar for support that is rounded, or worked out in doubles or in 32 bits",
    covers="MOT-13, MOT-14",
    bound="every percentage of the bases 7, 50, 100 and 10^12 - 101",
    features=("support-share",),
)
def support_bars(context: Context) -> Iterator[Steps]:
    for base, share in product((7, 50, 100, NARROW - 101), range(50, 100)):
        for approve in _around(share, base):
            yield _ballot(context, *_with_base(context, approve, base, share % 4), support=share)


@sweep(
    "every share of vetoes stops a motion at just the weight that it asks for",
    protects="A veto that is measured against the wrong weight, or is no part of the base",
    covers="MOT-13, MOT-16",
    bound="small bodies under 2 percentages; every percentage up to 50 of 100 and of 10^12 - 1",
    features=("veto",),
)
def veto_bars(context: Context) -> Iterator[Steps]:
    for *sums, absent, share in product((2, 3, 6), (0, 1), (0, 2), range(4), (0, 1), (25, 99)):
        yield _ballot(context, dict(zip(KINDS, sums, strict=True)), absent, veto=share)
    for cast, share in product((100, NARROW - 1), range(1, 51)):
        for veto in _around(share, cast):
            yield _ballot(context, {"approve": cast - veto, "veto": veto}, 1, veto=share)


@sweep(
    "every small body approves a motion early just when that is certain",
    protects="An early outcome that forgets the quorum, the veto or those who have yet to vote",
    covers="MOT-18",
    bound="every body with up to {} for, 2 against, 1 abstaining and 3 away; each term in turn",
    sizes=(5, 12),
    choices={"early": "certain"},
)
def certainty(context: Context, most: int) -> Iterator[Steps]:
    offered = {
        "quorum-share": {"quorum": 70},
        "quorum-weight": {"quorum_weight": 5},
        "support-share": {"support": 75},
        "veto": {"veto": 25},
    }
    for terms in [{}, *(offered[name] for name in offered if name in context.features)]:
        kinds = ("approve", "veto" if "veto" in terms else "reject", "abstain")
        for *sums, absent in product(range(most + 1), range(3), range(2), range(4)):
            yield _ballot(context, dict(zip(kinds, sums, strict=True)), absent, **terms)


# --- Changes ---


def _interrupted(context: Context, start: Step, changes: Steps) -> Iterator[Steps]:
    """Two motions in a row, with one or two changes at every place in the life of the first."""
    life = [propose("m"), vote("m", "a", "approve"), vote("m", "b", "reject"), _CLOSE]
    after = [status("m"), propose("n"), vote("n", "a", "approve"), _CLOSE, status("n")]
    placed = list(product(range(len(life) + 1), changes))
    for pair in combinations_with_replacement(placed, 2):
        steps = list(life)
        for place, change in pair[:1] if pair[0] == pair[1] else reversed(pair):
            steps.insert(place, change)
        yield specified(context, [start, *steps, *after])


def _long_histories(
    context: Context, start: Step, change: Callable[[int], Step]
) -> Iterator[Steps]:
    """Many changes around three motions, which an engine must find again among its checkpoints."""
    for length in (3, 6, 11, 45, 101):
        changes, motions = map(change, count()), ("m", "n", "o")
        steps = [start]
        for motion in motions:
            steps += [propose(motion), *islice(changes, length)]
        steps += (vote(motion, "a", "approve") for motion in motions)
        yield specified(context, [*steps, _CLOSE, *map(status, motions)])


def _reweighed(context: Context) -> Iterator[Steps]:
    terms = {"quorum": 50} if "quorum-share" in context.features else {}
    changes = [reweigh("a", 0), reweigh("a", 4), reweigh("b", 7), reweigh("new", 20)]
    start = init({"a": 5, "away": 3}, **terms)
    yield from _interrupted(context, start, changes)
    yield from _long_histories(context, start, lambda turn: reweigh("a", turn % 7 + 1))


def _requorumed(context: Context) -> Iterator[Steps]:
    for first, second in permutations((10, 100)):
        start = init({"a": 5, "b": 1, "away": 2}, quorum=first)
        yield from _interrupted(context, start, [set_quorum(second), set_quorum(first)])
    yield from _long_histories(context, start, lambda turn: set_quorum(turn % 2 * 90))


_AT_EVERY_PLACE = "one or two changes at every place in and around a motion; runs of up to 303"


@sweep(
    "a change of weight at any moment reaches only later motions",
    protects="Reading a weight or the total at the vote or the count, not at the `propose`",
    covers="MOT-19",
    bound=_AT_EVERY_PLACE,
    features=("reweigh",),
    choices={"snapshot": "propose"},
)
def weights_at_propose(context: Context) -> Iterator[Steps]:
    return _reweighed(context)


@sweep(
    "a change of weight at any moment reaches the motions that are not closed",
    protects="A vote that keeps the weight that it was cast with, or a closed sum that moves",
    covers="MOT-20",
    bound=_AT_EVERY_PLACE,
    features=("reweigh",),
    choices={"snapshot": "close"},
)
def weights_at_close(context: Context) -> Iterator[Steps]:
    return _reweighed(context)


@sweep(
    "a change of quorum at any moment reaches only later motions",
    protects="A new quorum that revives a lost motion, or defeats a won one",
    covers="MOT-19",
    bound=_AT_EVERY_PLACE,
    features=("quorum-share", "rule-change"),
    choices={"snapshot": "propose"},
)
def quorum_at_propose(context: Context) -> Iterator[Steps]:
    return _requorumed(context)


@sweep(
    "a change of quorum at any moment reaches the motions that are not closed",
    protects="An open motion that keeps the old quorum, or a closed one that takes the new",
    covers="MOT-20",
    bound=_AT_EVERY_PLACE,
    features=("quorum-share", "rule-change"),
    choices={"snapshot": "close"},
)
def quorum_at_close(context: Context) -> Iterator[Steps]:
    return _requorumed(context)


# --- Walks ---

_NARROW_TOTALS = (3, 12, 100, 1000, 2**24, 2**31, 2**32, NARROW)
_WIDE_TOTALS = (2**53, 2**57, 2**63, 2**64, 10**18, 10**24, 2**90, WIDE)


def _total(random: Random, sizes: Sequence[int]) -> int:
    size = random.choice(sizes)
    near = random.choice((size, size + random.randint(-2, 2), random.randint(size // 2, size * 2)))
    # A multiple of 100 puts every percentage on a whole weight.
    total = min(near, sizes[-1])
    return total - total % 100 if total > 100 and random.random() < 0.4 else total


def _split(random: Random, whole: int, parts: int) -> list[int]:
    cuts = sorted(random.randint(0, whole) for _ in range(parts - 1))
    return [high - low for low, high in pairwise([0, *cuts, whole])]


def _terms(context: Context, total: int) -> dict[str, int]:
    random, features = context.random, context.features
    terms = {}
    if "quorum-weight" in features and random.random() < 0.4:
        terms["quorum_weight"] = random.randint(0, total)
    elif "quorum-share" in features and random.random() < 0.7:
        terms["quorum"] = random.randint(0, 100)
    if "support-share" in features and random.random() < 0.4:
        terms["support"] = random.choice((50, 51, 60, 66, 67, 75, random.randint(50, 99)))
    if "veto" in features and random.random() < 0.4:
        terms["veto"] = random.randint(1, 50)
    return terms


def _on_the_edge(context: Context, sizes: Sequence[int]) -> Steps:
    """A motion that one unit of weight would turn, whichever bound it is that decides."""
    random, total = context.random, _total(context.random, sizes)
    terms = _terms(context, total)
    kinds = KINDS[1:] if "veto" in terms else KINDS[1:3]
    others = dict(
        zip(kinds, _split(random, random.randint(0, total // 3), len(kinds)), strict=True)
    )
    giver = random.choice((*kinds, "away"))
    free = total - sum(others.values())
    body = History(context.choices, [init({}, **terms)]).sitting.body

    def ballot(approve: int) -> tuple[dict[str, int], int]:
        """The sums and the absent weight, where `giver` has all that does not approve."""
        sums = {"approve": approve, **others, "away": 0}
        sums[giver] += free - approve
        return sums, sums.pop("away")

    def passes(approve: int) -> bool:
        tally = Tally(total=total, quorum=terms.get("quorum", 0), **ballot(approve)[0])
        return body.would_pass(tally)

    low, high = 0, free
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if passes(middle) else (middle, high)
    sums, absent = ballot(random.choice((low, high)))
    return _ballot(context, sums, absent, **terms)


@walk(
    "a motion that one unit of weight would turn is decided on the right side",
    protects="Misjudging a bound only when rules are combined, or only for some sizes",
    covers=_ALL_OUTCOMES,
    bound="{} random sets of terms and sums, in bodies up to 10^12",
    counts=(800, 20_000),
)
def edges(context: Context) -> Steps:
    return _on_the_edge(context, _NARROW_TOTALS)


@walk(
    "a motion of wide weights that one unit would turn is decided on the right side",
    protects="A sum or a product that overflows, or passes through a double",
    covers="MOT-21",
    bound="{} random sets of terms and sums, in bodies from 2^52 to 2^96 - 1",
    counts=(600, 15_000),
    features=("wide",),
)
def wide_edges(context: Context) -> Steps:
    return _on_the_edge(context, _WIDE_TOTALS)


def overlapping(
    context: Context, length: int, sizes: Sequence[int] = _NARROW_TOTALS, *, changes: bool = True
) -> Steps:
    """Up to three motions that are open together, with time passing and changes in between."""
    random, total = context.random, _total(context.random, sizes)
    weights = dict(zip("abcde", _split(random, total, random.randint(2, 5)), strict=False))
    period, terms = random.choice((SHORTEST_PERIOD, 5000, 604_800)), _terms(context, total)
    history = History(context.choices, [init(weights, period, **terms), propose("m0")])
    kinds = ("approve", "approve", *(KINDS if "veto" in terms else _PLAIN_KINDS))
    ops = ["vote"] * 8 + ["status"] * 3 + ["propose", "advance"] * 2
    ops += ["reweigh"] * 2 * (changes and "reweigh" in context.features)
    ops += ["set_quorum"] * (changes and "rule-change" in context.features and "quorum" in terms)
    # The stranger is a member in other walks, which shows weights that outlive a scenario.
    motions, stranger = ["m0"], "abcdef"[len(weights)]
    for op in random.choices(ops, k=length):
        motion, voter = random.choice(motions), random.choice([*weights, *weights, stranger])
        if op == "vote":
            history.offer(vote(motion, voter, random.choice(kinds)))
        elif op == "status":
            history.offer(status(motion))
        elif op == "propose" and len(motions) < 3:
            motions.append(f"m{len(motions)}")
            history.offer(propose(motions[-1]))
        elif op == "advance":
            left = history.motions.get(motion, 0) - history.sitting.now + random.randint(-1, 1)
            history.offer(advance(random.choice((max(left, 0), period // 3, period // 2))))
        elif op == "reweigh":
            room = min(total, sizes[-1] - sum(weights.values()) + weights.get(voter, 0))
            weight = random.choice((0, room, random.randint(0, room)))
            if history.offer(reweigh(voter, weight)):
                weights[voter] = weight
        elif op == "set_quorum":
            history.offer(set_quorum(random.choice((0, 100, random.randint(0, 100)))))
    history.add(advance(period + 1), *map(status, history.motions))
    return history.steps


@walk(
    "overlapping motions follow the specification through random votes and changes",
    protects="State that motions share, or a rule that fails only after certain other steps",
    covers="MOT-1, MOT-2, MOT-5, MOT-7, MOT-8, MOT-17",
    bound="{} walks of about 20 steps over up to three motions",
    counts=(800, 8000),
)
def overlaps(context: Context) -> Steps:
    return overlapping(context, 18)


@walk(
    "overlapping motions keep exact sums of wide weights",
    protects="A wide weight that is cut when it is stored, replaced or changed",
    covers="MOT-21",
    bound="{} walks of about 15 steps, in bodies from 2^52 to 2^96 - 1",
    counts=(200, 2000),
    features=("wide",),
)
def wide_overlaps(context: Context) -> Steps:
    return overlapping(context, 12, _WIDE_TOTALS)
