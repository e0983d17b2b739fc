"""The sweeps of the feature `validation`."""

from collections.abc import Iterator, Sequence
from itertools import product
from random import Random

from quorumkit.plugin import Context, Step, Steps, Sweep
from quorumkit.profiles.threshold.proposals import (
    EXPIRES,
    KINDS,
    OPEN,
    TYPES,
    Votes,
    cast,
    group,
    proposal,
    requirements,
    without,
)
from quorumkit.profiles.threshold.walks import look_alikes, random_proposal, walk

_UNKNOWN_TYPES = ("plurality", "", "Majority", "THRESHOLD", " consensus", "Ranked", "unanimous")
_UNKNOWN_KINDS = ("maybe", "", "Approve", "reject ", "ABSTAIN", "yes", "false", "approved", "1")
_NO_INTEGERS = (0.5, 1.5, 1.000001, -0.5, "1", "", "all", True, False)


def _vote_lists(longest: int) -> Iterator[Votes]:
    """From `a` and `b`, who take part, and `z`, who does not."""
    votes = [{"voter": voter, "vote": kind} for voter in "abz" for kind in (*KINDS, "maybe")]
    for length in range(longest + 1):
        yield from map(list, product(votes, repeat=length))


def _bad_votes(context: Context) -> Iterator[Steps]:
    for votes in _vote_lists(4 if context.deep else 3):
        yield from ([proposal(type_, group(2), votes)] for type_ in TYPES)


def _bad_settings(context: Context) -> Iterator[Steps]:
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


def _spoilt(random: Random, step: Step) -> Step:
    """The step with one flaw. What is changed beside it keeps the step specified."""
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


def _flawed_proposals(random: Random) -> Steps:
    members = look_alikes(random) if random.random() < 0.3 else group(random.choice((1, 3, 8, 70)))
    step = random_proposal(random, members)
    return [_spoilt(random, step), _spoilt(random, step), step]


VALIDATION_SWEEPS = (
    Sweep(
        check="every short list of good and bad votes gets the first refusal that applies",
        protects="Each test covers all the votes before the next is tried",
        requirements=requirements(*range(8, 17), 18),
        features=("validation",),
        scenarios=_bad_votes,
        bound="every list of up to 3 votes from two participants and an outsider, under each type",
        deep_bound="the same, with up to 4 votes",
        exhaustive=True,
    ),
    Sweep(
        check="every mix of good and bad proposal fields gets the first refusal that applies",
        protects="Refusals keep their order, whatever else is wrong",
        requirements=requirements(2, 3, *range(5, 19)),
        features=("validation",),
        scenarios=_bad_settings,
        bound="every mix of 5 groups, 5 lists of votes, 8 thresholds, 8 quorums and 2 times",
        deep_bound="every mix of 5 groups, 5 lists of votes, 15 thresholds, 15 quorums and 2 times",
        exhaustive=True,
    ),
    walk(
        "one flaw in any proposal is refused and leaves no trace",
        "Validation holds at every size, position and state",
        requirements(*range(2, 17), 18),
        _flawed_proposals,
        500,
        "proposals of up to 70 participants, each spoilt twice and then sent whole",
        features=("validation",),
    ),
)
