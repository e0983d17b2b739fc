"""Random panels, and walks that change one panel a little at a time."""

from collections.abc import Callable, Iterator, Sequence
from random import Random

from quorumkit.plugin import Context, Step, Steps
from quorumkit.profiles._common import BUILT_IN_NAMES
from quorumkit.profiles.gate.flaws import is_valid
from quorumkit.profiles.gate.panels import (
    DEFAULT_ROSTER,
    Roster,
    Vote,
    approvals,
    mixed,
    names_on,
    panel,
    vote,
)
from quorumkit.profiles.gate.spoiling import JUNK, malformed
from quorumkit.profiles.gate.vocabulary import (
    ABSTAIN,
    APPROVE,
    BEST_FIRST,
    DEFAULT_ROLES,
    GROUPS,
    KNOBS,
    LARGEST_ROSTER,
    NO_OPINION,
    REJECT,
)

WALKS, SPOILT, CONFUSED = 700, 300, 100
DEEPER = 15

_NAMES = (
    *("sre", "legal", "Auditor", "red-team", "qa2", "builders", "abstain", "no", "null", "false"),
    *("0", "00", "10", "9", "-1", "1e3", "2026-01-01", "a", "b", "a,b", "a:b", "a b", "a ", "a.b"),
    *("caf\u00e9", "cafe\u0301", "法務", "🦉", "\uff5e", "r" * 300, "r" * 301),
)
_ARGUMENTS = ("x", "No", "0", 'no: "true"\n# fine', " x ", "é" * 280, "🙂" * 280, "a\\b\t\u2028")

# A panel's mood is one die for the stances and one for each scale. Uniform votes would nearly
# always end in a veto.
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


def walks(context: Context) -> Iterator[Steps]:
    random = context.random
    for _ in _count(WALKS, context):
        steps = [random_panel(context)]
        for _ in range(random.choice((0, 0, 1, 3))):
            steps.append(_changed(steps[-1], random))
        yield steps


def _changed(step: Step, random: Random) -> Step:
    """The same roles, with other knobs or one other vote."""
    votes = list(step["votes"])
    if not votes or random.random() < 0.4:
        return panel(step["roster"], votes, _gate(random))
    at = random.randrange(len(votes))
    votes[at] = {**_mood(random)(votes[at]["role"]), "argument": random.choice(_ARGUMENTS)}
    return {**step, "votes": votes}


def spoilt_panels(context: Context) -> Iterator[Steps]:
    random = context.random
    for _ in _count(SPOILT, context):
        step = random_panel(context)
        spoilers = [_crowd_roster, _spoil_knob, _spoil_vote, _lose_vote]
        for spoil in random.sample(spoilers, random.choice((1, 1, 2))):
            step = spoil(step, random)
        # Under `ignore` a lost vote is no flaw, and the panel belongs to the walks.
        if not is_valid(step, context.choices):
            yield [step]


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
    return {**step, "gate": {**step.get("gate", {}), knob: random.choice(JUNK)}}


def _spoil_vote(step: Step, random: Random) -> Step:
    votes = list(step["votes"])
    if votes:
        at = random.randrange(len(votes))
        votes[at] = random.choice(list(malformed(votes[at])))
    return {**step, "votes": votes}


def _lose_vote(step: Step, random: Random) -> Step:
    return {**step, "votes": step["votes"][1:]}


def confused_panels(context: Context) -> Iterator[Steps]:
    """Each is refused for GAT-5, and is otherwise plain, so that no MUST can fail here."""
    random = context.random
    for _ in _count(CONFUSED, context):
        name = random.choice((*BUILT_IN_NAMES, "sre", "0", "no", "法務"))
        seat = {"name": name, "group": random.choice(GROUPS)}
        roster = [*DEFAULT_ROSTER, seat]
        votes = approvals(roster)
        extra = vote(random.choice(names_on(roster)), random.choice((APPROVE, REJECT, ABSTAIN)))
        nameless = {key: value for key, value in extra.items() if key != "role"}
        twin = {"name": name.upper(), "group": random.choice(GROUPS)}
        options = (
            panel(roster, [*votes, extra]),
            panel(roster, [*votes, nameless]),
            panel(DEFAULT_ROSTER, votes),
            panel([*roster, twin], [*votes, vote(twin["name"])]),
        )
        step = random.choice(options)
        yield [{**step, "votes": mixed(step["votes"], random.randrange(LARGEST_ROSTER))}]


def _count(standard: int, context: Context) -> range:
    return range(standard * DEEPER if context.deep else standard)
