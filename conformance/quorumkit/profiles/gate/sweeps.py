"""The sweeps and walks of `gate`.

Most panels put one rule near its limit and pass the others easily, so the verdict shows that rule.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from random import Random
from typing import Any

from quorumkit.plugin import BUILT_IN_NAMES, Context, Step, Steps, sweep, walk, without
from quorumkit.profiles.gate.scope import is_valid
from quorumkit.profiles.gate.steps import (
    ABSTAIN,
    APPROVE,
    BEST_FIRST,
    COLOURS,
    DEFAULT_KNOBS,
    DEFAULT_ROLES,
    DEFAULT_ROSTER,
    GROUPS,
    KNOB_OF,
    KNOBS,
    LARGEST_ROSTER,
    LEVELS,
    LONGEST_ARGUMENT,
    NO_OPINION,
    REJECT,
    STANCES,
    VOTE_VALUES,
    Roster,
    Vote,
    approvals,
    mixed,
    names_on,
    panel,
    roles,
    roster_of,
    vote,
)

_LARGEST_GROUP = LARGEST_ROSTER - 2
_JUNK: tuple[Any, ...] = (None, "", 0, 1, 1.5, [], {}, "unknown")
"""Wrong for every knob, and for every field of a vote but `argument`."""
_BAD_ARGUMENTS: tuple[Any, ...] = (None, "", [], ["x"], {}, "x" * (LONGEST_ARGUMENT + 1))


@sweep(
    "every tally of the builders meets the right bar",
    protects="Rounding the approvals needed wrongly at one size, or counting the wrong votes",
    covers="GAT-9, GAT-11",
    bound="every tally of the four stances among 1 to 10 builders, strict and relaxed",
    deep_bound="the same, beside every size of the other two groups",
)
def builders(context: Context) -> Iterator[Steps]:
    return _group_tallies("builders", context)


@sweep(
    "every tally of the customers meets the right bar",
    protects="Rounding the approvals needed wrongly at one size, or counting the wrong votes",
    covers="GAT-10, GAT-11",
    bound="every tally of the four stances among 1 to 10 customers, strict and relaxed",
    deep_bound="the same, beside every size of the other two groups",
)
def customers(context: Context) -> Iterator[Steps]:
    return _group_tallies("customers", context)


def _group_tallies(group: str, context: Context) -> Iterator[Steps]:
    for size in range(1, _LARGEST_GROUP + 1):
        members = roles(group, size)
        for roster in _rosters_around(group, size, every=context.deep):
            others = [vote(name) for name in names_on(roster) if name not in members]
            for stances, strict in product(_tallies(size, STANCES), (True, False)):
                votes = [*others, *map(vote, members, mixed(stances))]
                yield [panel(roster, votes, {KNOB_OF[group]: strict})]


def _rosters_around(group: str, size: int, *, every: bool) -> Iterator[Roster]:
    spare = LARGEST_ROSTER - size
    for other, adversaries in product(range(1, spare if every else 2), repeat=2):
        if other + adversaries <= spare:
            sizes = (size, other) if group == "builders" else (other, size)
            yield roster_of(*sizes, adversaries)


def _tallies(total: int, values: Sequence[str]) -> Iterator[list[str]]:
    """Each way to share `total` votes among the values, as a list of `total` values."""
    first, *others = values
    for count in range(total, -1, -1) if others else (total,):
        for rest in _tallies(total - count, others) if others else ([],):
            yield [first] * count + rest


@sweep(
    "every spread of confidence has the right median",
    protects="A median that is off by one place, or wrong only for an even number of votes",
    covers="GAT-12, GAT-15",
    bound="every tally of confidence among 2 to 12 counted votes, under each value of its knob",
    deep_bound="the same in three orders, with every number of abstainers that fits",
)
def confidence_medians(context: Context) -> Iterator[Steps]:
    return _medians("confidence", context)


@sweep(
    "every spread of cost has the right median",
    protects="A median that is off by one place, or wrong only for an even number of votes",
    covers="GAT-13, GAT-15",
    bound="every tally of cost among 2 to 12 counted votes, under each value of its knob",
    deep_bound="the same in three orders, with every number of abstainers that fits",
)
def cost_medians(context: Context) -> Iterator[Steps]:
    return _medians("cost", context)


@sweep(
    "every spread of complexity has the right median",
    protects="A median that is off by one place, or wrong only for an even number of votes",
    covers="GAT-14, GAT-15",
    bound="every tally of complexity among 2 to 12 counted votes, under each value of its knob",
    deep_bound="the same in three orders, with every number of abstainers that fits",
)
def complexity_medians(context: Context) -> Iterator[Steps]:
    return _medians("complexity", context)


def _medians(scale: str, context: Context) -> Iterator[Steps]:
    knob = KNOB_OF[scale]
    for counted in range(2, LARGEST_ROSTER + 1):
        sizes = range(max(counted, 3), LARGEST_ROSTER + 1)
        for size in sizes if context.deep else sizes[:1]:
            roster = roster_of((size + 2) // 3, (size + 1) // 3, size // 3)
            # A builder and a customer always count, so that their gates pass.
            names = sorted(names_on(roster), key=lambda name: name not in ("engineer", "pm"))
            absent = [vote(name, ABSTAIN) for name in names[counted:]]
            turns = range(3 if context.deep else 1)
            for values, turn in product(_tallies(counted, BEST_FIRST[scale]), turns):
                cast = zip(names, mixed(values, turn), strict=False)
                votes = [vote(name, **{scale: value}) for name, value in cast] + absent
                yield from ([panel(roster, votes, {knob: bound})] for bound in KNOBS[knob])


@sweep(
    "every split of builders and customers rejects only on two majorities",
    protects="A majority that is wrong for one pair of group sizes",
    covers="GAT-17, GAT-18",
    bound="every number of rejections in both groups, on rosters of 3 to 12 with one adversary",
    deep_bound="every tally of the four stances in both groups, on the same rosters",
)
def rejections(context: Context) -> Iterator[Steps]:
    for builders, customers in product(range(1, _LARGEST_GROUP + 1), repeat=2):
        if builders + customers < LARGEST_ROSTER:
            roster = roster_of(builders, customers, 1)
            names = names_on(roster)
            for stances in _split_stances(builders, customers, every=context.deep):
                yield [panel(roster, map(vote, names, [*stances, APPROVE]))]


def _split_stances(builders: int, customers: int, *, every: bool) -> Iterator[list[str]]:
    offered = STANCES if every or builders + customers <= 4 else (REJECT, APPROVE)
    for first, second in product(_tallies(builders, offered), _tallies(customers, offered)):
        yield mixed(first) + mixed(second)


@sweep(
    "every panel of three roles takes the steps in order",
    protects="A veto that is missed, or that comes at the wrong step",
    covers="GAT-6, GAT-7, GAT-8, GAT-11, GAT-16 to GAT-19",
    bound="every stance of three roles, with each confidence that a veto reads, at each bar",
    deep_bound="every stance and confidence of three roles, and of four, at each bar",
)
def smallest_panels(context: Context) -> Iterator[Steps]:
    """Unlike the other sweeps, this one puts several rules near their limits at once."""
    shapes = [(1, 1, 1), (1, 1, 2)] if context.deep else [(1, 1, 1)]
    bars = KNOBS["adversary_veto_confidence"]
    for roster in (roster_of(*shape) for shape in shapes):
        options = [list(_votes_of(entry, every=context.deep)) for entry in roster]
        for votes, bar in product(product(*options), bars):
            gate = {"adversary_veto_confidence": bar, "min_median_confidence": "low"}
            yield [panel(roster, votes, gate)]


def _votes_of(entry: dict[str, str], *, every: bool) -> Iterator[Vote]:
    for stance in STANCES:
        confidence_matters = stance == ABSTAIN or entry["group"] == "adversaries"
        levels = LEVELS if every or confidence_matters else ("high",)
        yield from (vote(entry["name"], stance, level) for level in levels)


@sweep(
    "in every setting of the six knobs each moves only its own rule",
    protects="A knob that is ignored, or that is read in place of another",
    covers="GAT-2, GAT-8, GAT-9, GAT-10, GAT-12, GAT-13, GAT-14",
    bound="all 144 settings, on ten panels that each turn on one knob",
    deep_bound="the same, with each subset of the knobs left out",
)
def knob_settings(context: Context) -> Iterator[Steps]:
    options = [(*values, None) if context.deep else values for values in KNOBS.values()]
    panels = list(_panels_on_one_edge())
    for values in product(*options):
        gate = {knob: value for knob, value in zip(KNOBS, values, strict=True) if value is not None}
        yield from ([panel(DEFAULT_ROSTER, votes, gate)] for votes in panels)


def _panels_on_one_edge() -> Iterator[list[Vote]]:
    """Panels whose verdict depends on a single knob."""
    for scale, (_, *worse) in BEST_FIRST.items():
        yield from ([vote(name, **{scale: value}) for name in DEFAULT_ROLES] for value in worse)
    for dissenter, level in (("qa", "high"), ("ux", "high"), *product(["skeptic"], LEVELS[:2])):
        yield [
            vote(name, REJECT, level) if name == dissenter else vote(name) for name in DEFAULT_ROLES
        ]


@sweep(
    "every shape of roster reports its exclusions and denominators",
    protects="Counts that are right only for three groups of three",
    covers="GAT-6",
    bound="every three group sizes up to 12 roles, with none, half or all but one abstaining",
    deep_bound="the same, with every number of abstainers in each group",
)
def exclusions(context: Context) -> Iterator[Steps]:
    for sizes in product(range(1, _LARGEST_GROUP + 1), repeat=3):
        if sum(sizes) <= LARGEST_ROSTER:
            roster = roster_of(*sizes)
            few = [(0, 0, 0), tuple(size // 2 for size in sizes), tuple(size - 1 for size in sizes)]
            every = product(*(range(size + 1) for size in sizes))
            for counts in every if context.deep else dict.fromkeys(few):
                out = {name for pair in zip(GROUPS, counts, strict=True) for name in roles(*pair)}
                names = mixed(names_on(roster))
                yield [panel(roster, (vote(n, ABSTAIN if n in out else APPROVE) for n in names))]


@sweep(
    "every subset of the panel that votes is treated as declared",
    protects="Taking a partial panel for a complete one",
    covers="GAT-4, GAT-11",
    bound="every subset of the default nine",
    deep_bound="the same, and every subset of twelve roles",
)
def attendance(context: Context) -> Iterator[Steps]:
    for roster in (DEFAULT_ROSTER, roster_of(4, 4, 4)) if context.deep else (DEFAULT_ROSTER,):
        everyone = approvals(roster)
        for present in product((True, False), repeat=len(roster)):
            votes = [each for each, is_there in zip(everyone, present, strict=True) if is_there]
            yield [panel(roster, votes)]


@sweep(
    "every size of roster and each look-alike role is validated",
    protects="A limit or a name that is checked for one group only",
    covers="GAT-1",
    bound="every three group sizes up to {} roles; each letter of each default name a capital",
    deep_bound="the same, up to {} roles",
    sizes=(13, 20),
)
def rosters(context: Context, most: int) -> Iterator[Steps]:
    for sizes in product(range(most + 1), repeat=3):
        if sum(sizes) <= most:
            roster = roster_of(*sizes)
            yield [panel(roster, approvals(roster))]
    for name in DEFAULT_ROLES:
        capitals = [name[:at] + name[at].upper() + name[at + 1 :] for at in range(len(name))]
        for other in (*capitals, name.upper(), name.upper() + "S", name.title()[:-1]):
            roster = [{**e, "name": other} if e["name"] == name else e for e in DEFAULT_ROSTER]
            yield [panel(roster, approvals(roster))]


@sweep(
    "each wrong value and misspelling of each knob is refused",
    protects="A knob that escapes validation",
    covers="GAT-2",
    bound="17 values and 4 misspellings of each knob, alone and beside the other five",
    deep_bound="the same",
)
def wrong_knobs(context: Context) -> Iterator[Steps]:
    votes = approvals(DEFAULT_ROSTER)
    for others in ({}, DEFAULT_KNOBS):
        for knob, values in KNOBS.items():
            for value in (*_JUNK, *LEVELS, True, False, "LOW", " low", "med", [values[0]]):
                yield [panel(DEFAULT_ROSTER, votes, {**others, knob: value})]
            for misspelt in (knob.upper(), knob.replace("_", "-"), knob[:-1], knob + " "):
                yield [panel(DEFAULT_ROSTER, votes, {**others, misspelt: values[0]})]


@sweep(
    "each wrong field of each kind of vote refuses the panel",
    protects="A field that escapes validation in one kind of vote, or at one place",
    covers="GAT-3",
    bound="each field missing or wrong, in each stance at 3 places; 11 argument lengths",
    deep_bound="the same at each of 12 places; every argument length up to 599",
)
def wrong_votes(context: Context) -> Iterator[Steps]:
    roster = roster_of(4, 4, 4) if context.deep else roster_of(1, 1, 1)
    everyone = approvals(roster)
    for (at, name), stance in product(enumerate(names_on(roster)), STANCES):
        for spoilt in _malformed(vote(name, stance)):
            yield [panel(roster, [*everyone[:at], spoilt, *everyone[at + 1 :]])]
    lengths = range(1, 600) if context.deep else (70, 71, 93, 94, 140, 141, 255, 256, 279, 280, 281)
    for letter, length in product("xé語🙂", lengths):
        yield [panel(roster, [{**everyone[0], "argument": letter * length}, *everyone[1:]])]


def _malformed(good: Vote) -> Iterator[Vote]:
    """The vote with one field missing or wrong."""
    for field in (*VOTE_VALUES, "argument"):
        yield without(good, field)
    for field, values in VOTE_VALUES.items():
        own = good[field]
        near = (own.upper(), own + " ", own[:-1], [own], True, LEVELS[0], COLOURS[0])
        yield from ({**good, field: value} for value in (*_JUNK, *near) if value not in values)
    yield from ({**good, "argument": argument} for argument in _BAD_ARGUMENTS)


@walk(
    "random panels get the arbiter's verdict as votes and knobs change",
    protects="A bug that needs several rules at once, an unusual name, or an earlier panel",
    covers="GAT-4, GAT-6 to GAT-20",
    bound="{:,} walks of 1 to 4 panels, of 3 to 12 roles",
    deep_bound="{:,} such walks",
    counts=(700, 10_500),
)
def changing_panel(context: Context) -> Steps:
    steps = [random_panel(context)]
    for _ in range(context.random.choice((0, 0, 1, 3))):
        steps.append(_changed(steps[-1], context.random))
    return steps


def _changed(step: Step, random: Random) -> Step:
    """The same roles, with other knobs or one other vote."""
    votes = list(step["votes"])
    if not votes or random.random() < 0.4:
        return panel(step["roster"], votes, _gate(random))
    at = random.randrange(len(votes))
    votes[at] = {**_mood(random)(votes[at]["role"]), "argument": random.choice(_ARGUMENTS)}
    return {**step, "votes": votes}


@walk(
    "random panels with one or two flaws get the first refusal",
    protects="Missing a flaw behind a veto, an abstention or another flaw",
    covers="GAT-1 to GAT-4",
    bound="up to {:,} panels",
    counts=(300, 4500),
)
def flawed_panel(context: Context) -> Steps | None:
    random, step = context.random, random_panel(context)
    flaws = [_crowd_roster, _spoil_knob, _spoil_vote, _lose_vote]
    for add_flaw in random.sample(flaws, random.choice((1, 1, 2))):
        step = add_flaw(step, random)
    # Under `missing-votes: ignore` a lost vote is no flaw.
    return None if is_valid(step, context.choices) else [step]


def _crowd_roster(step: Step, random: Random) -> Step:
    crowd = range(len(step["roster"]), LARGEST_ROSTER + 1)
    added = random.choice(
        (
            [{"name": f"guest{number}", "group": random.choice(GROUPS)} for number in crowd],
            [{"name": "guest", "group": "observers"}],
            [{"name": "Skeptic", "group": "adversaries"}],
        )
    )
    return {**step, "roster": step["roster"] + added, "votes": step["votes"] + approvals(added)}


def _spoil_knob(step: Step, random: Random) -> Step:
    knob = random.choice([*KNOBS, "quorum"])
    return {**step, "gate": {**step.get("gate", {}), knob: random.choice(_JUNK)}}


def _spoil_vote(step: Step, random: Random) -> Step:
    votes = list(step["votes"])
    if votes:
        at = random.randrange(len(votes))
        votes[at] = random.choice(list(_malformed(votes[at])))
    return {**step, "votes": votes}


def _lose_vote(step: Step, random: Random) -> Step:
    return {**step, "votes": step["votes"][1:]}


@walk(
    "random panels with a stranger, a double vote or a double seat are refused",
    protects="Missing a stranger or a repeat because of its name, its stance or its place",
    covers="GAT-5",
    bound="{:,} panels",
    counts=(100, 1500),
)
def confused_panel(context: Context) -> Steps:
    """GAT-5 refuses the panel. It is otherwise plain, so that no MUST can fail here."""
    random = context.random
    name = random.choice((*BUILT_IN_NAMES, "sre", "0", "no", "法務"))
    roster = [*DEFAULT_ROSTER, {"name": name, "group": random.choice(GROUPS)}]
    votes = approvals(roster)
    extra = vote(random.choice(names_on(roster)), random.choice((APPROVE, REJECT, ABSTAIN)))
    twin = {"name": name.upper(), "group": random.choice(GROUPS)}
    options = (
        panel(roster, [*votes, extra]),
        panel(roster, [*votes, without(extra, "role")]),
        panel(DEFAULT_ROSTER, votes),
        panel([*roster, twin], [*votes, vote(twin["name"])]),
    )
    step = random.choice(options)
    return [{**step, "votes": mixed(step["votes"], random.randrange(LARGEST_ROSTER))}]


_NAMES = (
    *("sre", "legal", "Auditor", "red-team", "qa2", "builders", "abstain", "no", "null", "false"),
    *("0", "00", "10", "9", "-1", "1e3", "2026-01-01", "a", "b", "a,b", "a:b", "a b", "a ", "a.b"),
    *("caf\u00e9", "cafe\u0301", "法務", "🦉", "\uff5e", "r" * 300, "r" * 301),
)
_ARGUMENTS = ("x", "No", "0", 'no: "true"\n# fine', " x ", "é" * 280, "🙂" * 280, "a\\b\t\u2028")

# Each panel draws its votes from one loaded die for the stances, and one for each scale. Uniform
# votes would nearly always end in a veto.
_SIDES = 8
_STANCE_DICE = (
    (APPROVE,) * 7 + (ABSTAIN,),
    (APPROVE,) * 5 + (REJECT, NO_OPINION, ABSTAIN),
    (APPROVE,) * 6 + (REJECT,) * 2,
    (REJECT,) * 5 + (APPROVE, NO_OPINION, ABSTAIN),
    (APPROVE,) * 3 + (ABSTAIN,) * 4 + (REJECT,),
)
_SCALE_DICE = ((0, 0, 0, 0, 0, 0, 1, 2), (0, 0, 0, 0, 1, 1, 1, 2), (0, 1, 0, 1, 0, 2, 2, 2))


def random_panel(context: Context) -> Step:
    """A valid panel, with about one draw for each role."""
    random = context.random
    roster = _roster(random)
    cast = _mood(random)
    votes = [cast(name) for name in mixed(names_on(roster), random.randrange(LARGEST_ROSTER))]
    if context.choices["missing-votes"] == "ignore":
        votes = votes[max(random.randrange(-8, 4), 0) :]
    return panel(roster, votes, _gate(random))


def _roster(random: Random) -> Roster:
    if (size := random.randrange(-2, LARGEST_ROSTER + 1)) < len(GROUPS):
        return DEFAULT_ROSTER
    start, *picks = _digits(random, [len(_NAMES)] + [2 * len(GROUPS)] * size)
    unused = dict(DEFAULT_ROLES)
    roster = []
    for seat, pick in enumerate(picks):
        group = GROUPS[(seat if seat < len(GROUPS) else pick) % len(GROUPS)]
        default = next((name for name in unused if unused[name] == group), None)
        name = default if default and pick < len(GROUPS) else _NAMES[start - seat]
        unused.pop(name, None)
        roster.append({"name": name, "group": group})
    return roster


def _mood(random: Random) -> Callable[[str], Vote]:
    """Picks the dice for one panel, and returns a function that draws a role's vote with them."""
    stance_die, *dice = _digits(random, [len(_STANCE_DICE)] + [len(_SCALE_DICE)] * 3)

    def cast(role: str) -> Vote:
        side, unsure, *sides = _digits(random, [_SIDES, 12, _SIDES, _SIDES, _SIDES])
        stance = _STANCE_DICE[stance_die][side]
        rolls = zip(BEST_FIRST.values(), dice, sides, strict=True)
        confidence, *estimates = (scale[_SCALE_DICE[die][up]] for scale, die, up in rolls)
        is_sure = stance == ABSTAIN and unsure < 10
        return vote(role, stance, "high" if is_sure else confidence, *estimates)

    return cast


def _gate(random: Random) -> dict[str, object]:
    """About half of the knobs are left out."""
    picks = _digits(random, [2 * len(values) for values in KNOBS.values()])
    return {
        knob: values[pick - len(values)]
        for (knob, values), pick in zip(KNOBS.items(), picks, strict=True)
        if pick >= len(values)
    }


def _digits(random: Random, bases: Sequence[int]) -> list[int]:
    """A number below each base, all from one draw."""
    number = random.getrandbits(48)
    digits = []
    for base in bases:
        number, digit = divmod(number, base)
        digits.append(digit)
    return digits
