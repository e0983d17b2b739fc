"""Valid panels, by the counts that matter.

Each panel puts one rule to the test and leaves the others at ease, so that the rule shows in the
verdict, and a wrong verdict can be laid to it.
"""

from collections.abc import Iterator
from itertools import product

from quorumkit.plugin import Context, Steps
from quorumkit.profiles.gate.panels import (
    DEFAULT_ROSTER,
    Roster,
    Vote,
    approvals,
    mixed,
    names_on,
    panel,
    roles,
    roster_of,
    tallies,
    vote,
)
from quorumkit.profiles.gate.vocabulary import (
    ABSTAIN,
    APPROVE,
    BEST_FIRST,
    DEFAULT_ROLES,
    GROUPS,
    KNOB_OF,
    KNOBS,
    LARGEST_ROSTER,
    LEVELS,
    REJECT,
    STANCES,
)

_LARGEST_GROUP = LARGEST_ROSTER - 2


def group_tallies(group: str, context: Context) -> Iterator[Steps]:
    for size in range(1, _LARGEST_GROUP + 1):
        members = roles(group, size)
        for roster in _rosters_around(group, size, every=context.deep):
            others = [vote(name) for name in names_on(roster) if name not in members]
            for stances, strict in product(tallies(size, STANCES), (True, False)):
                votes = [*others, *map(vote, members, mixed(stances))]
                yield [panel(roster, votes, {KNOB_OF[group]: strict})]


def _rosters_around(group: str, size: int, *, every: bool) -> Iterator[Roster]:
    spare = LARGEST_ROSTER - size
    for other, adversaries in product(range(1, spare if every else 2), repeat=2):
        if other + adversaries <= spare:
            sizes = (size, other) if group == "builders" else (other, size)
            yield roster_of(*sizes, adversaries)


def medians(scale: str, context: Context) -> Iterator[Steps]:
    knob = KNOB_OF[scale]
    for counted in range(2, LARGEST_ROSTER + 1):
        sizes = range(max(counted, 3), LARGEST_ROSTER + 1)
        for size in sizes if context.deep else sizes[:1]:
            roster = roster_of((size + 2) // 3, (size + 1) // 3, size // 3)
            # A builder and a customer always count, so that their gates pass.
            names = sorted(names_on(roster), key=lambda name: name not in ("engineer", "pm"))
            absent = [vote(name, ABSTAIN) for name in names[counted:]]
            turns = range(3 if context.deep else 1)
            for values, turn in product(tallies(counted, BEST_FIRST[scale]), turns):
                cast = zip(names, mixed(values, turn), strict=False)
                votes = [vote(name, **{scale: value}) for name, value in cast] + absent
                yield from ([panel(roster, votes, {knob: bound})] for bound in KNOBS[knob])


def rejections(context: Context) -> Iterator[Steps]:
    for builders, customers in product(range(1, _LARGEST_GROUP + 1), repeat=2):
        if builders + customers < LARGEST_ROSTER:
            roster = roster_of(builders, customers, 1)
            names = names_on(roster)
            for stances in _split_stances(builders, customers, every=context.deep):
                yield [panel(roster, map(vote, names, [*stances, APPROVE]))]


def _split_stances(builders: int, customers: int, *, every: bool) -> Iterator[list[str]]:
    offered = STANCES if every or builders + customers <= 4 else (REJECT, APPROVE)
    for first, second in product(tallies(builders, offered), tallies(customers, offered)):
        yield mixed(first) + mixed(second)


def smallest_panels(context: Context) -> Iterator[Steps]:
    """The one sweep where rules meet."""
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


def knob_settings(context: Context) -> Iterator[Steps]:
    options = [(*values, None) if context.deep else values for values in KNOBS.values()]
    panels = list(_panels_on_one_edge())
    for values in product(*options):
        gate = {knob: value for knob, value in zip(KNOBS, values, strict=True) if value is not None}
        yield from ([panel(DEFAULT_ROSTER, votes, gate)] for votes in panels)


def _panels_on_one_edge() -> Iterator[list[Vote]]:
    """Each is decided by one knob."""
    for scale, (_, *worse) in BEST_FIRST.items():
        yield from ([vote(name, **{scale: value}) for name in DEFAULT_ROLES] for value in worse)
    for dissenter, level in (("qa", "high"), ("ux", "high"), *product(["skeptic"], LEVELS[:2])):
        yield [
            vote(name, REJECT, level) if name == dissenter else vote(name) for name in DEFAULT_ROLES
        ]


def attendance(context: Context) -> Iterator[Steps]:
    for roster in (DEFAULT_ROSTER, roster_of(4, 4, 4)) if context.deep else (DEFAULT_ROSTER,):
        everyone = approvals(roster)
        for present in product((True, False), repeat=len(roster)):
            votes = [each for each, is_there in zip(everyone, present, strict=True) if is_there]
            yield [panel(roster, votes)]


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
