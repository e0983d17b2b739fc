"""Seeded random scenarios of valid input, which mix what the exhaustive sweeps keep apart."""

from collections.abc import Callable, Iterator
from random import Random

from quorumkit.plugin import Context, Step, Steps, Sweep
from quorumkit.profiles._common import BUILT_IN_NAMES
from quorumkit.profiles.threshold.proposals import (
    EXPIRES,
    KINDS,
    LOOK_ALIKES,
    TYPES,
    UNSUPPORTED_TYPES,
    group,
    proposal,
    random_votes,
    requirements,
    tally,
    without,
)

_DEEPER = 20
_EXPIRIES = (0, 9, 100, 1_767_225_600, EXPIRES, 2**31 - 1, 2**32, 2**40)
_VALID_INPUT = requirements(*range(1, 18))


def random_proposal(random: Random, members: list[str]) -> Step:
    size = len(members)
    turnout = max(random.randint(0, size), random.randint(0, size))
    votes = random_votes(random, random.sample(members, turnout))
    step = proposal(random.choice(TYPES), members, votes)
    if random.random() < 0.5:
        step["threshold"] = random.randint(1, size)
    if random.random() < 0.5:
        step["quorum"] = min(size, random.choice((turnout, turnout + 1, random.randint(0, size))))
    if random.random() < 0.5:
        step["expires"] = random.choice(_EXPIRIES)
        step["now"] = max(0, step["expires"] + random.choice((-1000, -1, 0, 1, 1000)))
    return step


def look_alikes(random: Random) -> list[str]:
    names = [name for family in random.sample(LOOK_ALIKES, 2) for name in family]
    return random.sample(names, random.randint(2, len(names)))


def _vote_by_vote(random: Random) -> Steps:
    """What a caller does, kept to the part of the profile that partial implementations have."""
    members = group(random.randint(2, 9))
    votes = random_votes(random, random.sample(members, len(members)))
    bar = random.randint(1, len(members))
    ends = range(len(votes) + 1)
    return [proposal("threshold", members, votes[:end], threshold=bar) for end in ends]


def _revisions(random: Random) -> Steps:
    """Each step differs from the last in one field, so that no incomplete cache key will do."""
    members = group(random.randint(1, 7))
    step = random_proposal(random, members)
    steps = [step]
    for _ in range(random.choice((3, 6, 12, 12, 70))):
        other = random_proposal(random, members)
        field = random.choice(("type", "votes", "threshold", "quorum", "expires", "now"))
        step = {**step, field: other[field]} if field in other else without(step, field)
        steps.append(_aside(random, step) if random.random() < 0.2 else step)
    return steps


def _aside(random: Random, step: Step) -> Step:
    recast = [{**vote, "vote": random.choice(KINDS)} for vote in step["votes"]]
    return random.choice(
        (
            tally(step["votes"]),
            {**step, "votes": recast},
            {**step, "participants": [*step["participants"], "y", "z"]},
            {**without(step, "quorum"), "type": random.choice(UNSUPPORTED_TYPES)},
        )
    )


def _odd_identifiers(random: Random) -> Steps:
    step = random_proposal(random, look_alikes(random))
    return [step, tally(step["votes"])]


def _larger_group(random: Random) -> Steps:
    members = group(random.randint(10, 80))
    return [random_proposal(random, random.sample(members, len(members)))]


def _built_in_names(context: Context) -> Iterator[Steps]:
    """Far from every boundary, so that a fault of a rule is not laid at the door of a name."""
    for name in BUILT_IN_NAMES:
        members = ["a", name, "b"]
        for kind in KINDS:
            yield [tally([{"voter": name, "vote": kind}])]
        for type_ in TYPES:
            for kind in ("approve", "reject"):
                yield [proposal(type_, members, [{"voter": v, "vote": kind} for v in members])]
        yield [proposal("consensus", members, [{"voter": name, "vote": "reject"}])]


def walk(
    check: str,
    protects: str,
    covered: tuple[str, ...],
    draw: Callable[[Random], Steps],
    number: int,
    what: str,
    *,
    features: tuple[str, ...] = (),
) -> Sweep:
    """A sweep of `number` scenarios from `draw` at standard depth."""

    def scenarios(context: Context) -> Iterator[Steps]:
        return (draw(context.random) for _ in range(number * (_DEEPER if context.deep else 1)))

    return Sweep(
        check=check,
        protects=protects,
        requirements=covered,
        features=features,
        scenarios=scenarios,
        bound=f"{number:,} random {what}",
        deep_bound=f"{number * _DEEPER:,} random {what}",
        exhaustive=False,
    )


_NAMES_BOUND = f"each of {len(BUILT_IN_NAMES)} names, in a tally and under each type"

WALKS = (
    walk(
        "a threshold asked again after each vote is right every time",
        "Nothing is kept from one call to the next",
        requirements(4, 14, 16),
        _vote_by_vote,
        200,
        "proposals of 2 to 9 participants, evaluated after each vote",
    ),
    walk(
        "evaluations that differ in one field do not affect each other",
        "No cache key lacks a field, and no setting outlives its step",
        _VALID_INPUT,
        _revisions,
        150,
        "sequences of up to 71 steps with the same identifiers",
    ),
    walk(
        "proposals among look-alike identifiers have the right outcome",
        "Identifiers are not folded, trimmed, parsed, cut or joined",
        requirements(*range(1, 17)),
        _odd_identifiers,
        600,
        "proposals with unusual identifiers",
    ),
    walk(
        "shuffled proposals of larger groups have the right outcome",
        "The options still work together past the exhaustive bound",
        requirements(*range(2, 17)),
        _larger_group,
        800,
        "proposals of 10 to 80 participants",
    ),
    Sweep(
        check="a participant with a built-in name votes like any other under every type",
        protects="A plain object is not used as a map of voters",
        requirements=requirements(19),
        scenarios=_built_in_names,
        bound=_NAMES_BOUND,
        deep_bound=_NAMES_BOUND,
        exhaustive=True,
    ),
)
