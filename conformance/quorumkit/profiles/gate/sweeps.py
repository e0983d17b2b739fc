"""The checks that compare an implementation with the reference."""

from functools import partial

from quorumkit.plugin import Sweep
from quorumkit.profiles.gate import spoiling, tallying, walks
from quorumkit.profiles.gate.vocabulary import REQUIREMENT_OF


def _ids(*numbers: int) -> tuple[str, ...]:
    return tuple(f"GAT-{number}" for number in numbers)


def _group(check: str, group: str) -> Sweep:
    return Sweep(
        check=check,
        protects="A bar that is rounded wrongly at one size of group, or taken of the wrong votes",
        requirements=(REQUIREMENT_OF[group], "GAT-11"),
        scenarios=partial(tallying.group_tallies, group),
        bound=f"every tally of the four stances among 1 to 10 {group}, strict and relaxed",
        deep_bound="the same, beside every size of the other two groups",
        exhaustive=True,
    )


def _median(check: str, scale: str) -> Sweep:
    return Sweep(
        check=check,
        protects="A median that is off by one place, or wrong only for an even number of votes",
        requirements=(REQUIREMENT_OF[scale], "GAT-15"),
        scenarios=partial(tallying.medians, scale),
        bound=f"every tally of {scale} among 2 to 12 counted votes, under each value of its knob",
        deep_bound="the same in three orders, with every number of abstainers that fits",
        exhaustive=True,
    )


SWEEPS = (
    _group("every tally of the builders meets the right bar", "builders"),
    _group("every tally of the customers meets the right bar", "customers"),
    _median("every spread of confidence has the right median", "confidence"),
    _median("every spread of cost has the right median", "cost"),
    _median("every spread of complexity has the right median", "complexity"),
    Sweep(
        check="every split of builders and customers rejects only on two majorities",
        protects="A majority that is wrong for one pair of group sizes",
        requirements=_ids(17, 18),
        scenarios=tallying.rejections,
        bound="every number of rejections in both groups, on rosters of 3 to 12 with one adversary",
        deep_bound="every tally of the four stances in both groups, on the same rosters",
        exhaustive=True,
    ),
    Sweep(
        check="every panel of three roles takes the steps in order",
        protects="A veto that is missed, or that comes at the wrong step",
        requirements=_ids(6, 7, 8, 11, 16, 17, 18, 19),
        scenarios=tallying.smallest_panels,
        bound="every stance of three roles, with each confidence that a veto reads, at each bar",
        deep_bound="every stance and confidence of three roles, and of four, at each bar",
        exhaustive=True,
    ),
    Sweep(
        check="in every setting of the six knobs each moves only its own rule",
        protects="A knob that is ignored, or that is read in place of another",
        requirements=_ids(2, 8, 9, 10, 12, 13, 14),
        scenarios=tallying.knob_settings,
        bound="all 144 settings, on ten panels that each turn on one knob",
        deep_bound="the same, with each subset of the knobs left out",
        exhaustive=True,
    ),
    Sweep(
        check="every shape of roster reports its exclusions and denominators",
        protects="Counts that are right only for three groups of three",
        requirements=_ids(6),
        scenarios=tallying.exclusions,
        bound="every three group sizes up to 12 roles, with none, half or all but one abstaining",
        deep_bound="the same, with every number of abstainers in each group",
        exhaustive=True,
    ),
    Sweep(
        check="every subset of the panel that votes is treated as declared",
        protects="A partial panel that looks complete",
        requirements=_ids(4, 11),
        scenarios=tallying.attendance,
        bound="every subset of the default nine",
        deep_bound="the same, and every subset of twelve roles",
        exhaustive=True,
    ),
    Sweep(
        check="every size of roster and each look-alike role is validated",
        protects="A limit or a name that is checked for one group only",
        requirements=_ids(1),
        scenarios=spoiling.rosters,
        bound="every three group sizes up to 13 roles; each letter of each default name a capital",
        deep_bound="the same, up to 20 roles",
        exhaustive=True,
    ),
    Sweep(
        check="each wrong value and misspelling of each knob is refused",
        protects="A knob that escapes validation",
        requirements=_ids(2),
        scenarios=spoiling.knobs,
        bound="17 values and 4 misspellings of each knob, alone and beside the other five",
        deep_bound="the same",
        exhaustive=True,
    ),
    Sweep(
        check="each wrong field of each kind of vote refuses the panel",
        protects="A field that escapes validation in one kind of vote, or at one place",
        requirements=_ids(3),
        scenarios=spoiling.votes,
        bound="each field missing or wrong, in each stance at 3 places; 11 argument lengths",
        deep_bound="the same at each of 12 places; every argument length up to 599",
        exhaustive=True,
    ),
    Sweep(
        check="random panels get the arbiter's verdict as votes and knobs change",
        protects="Rules that go wrong only together, unusual names, and state that is kept",
        requirements=_ids(4, *range(6, 21)),
        scenarios=walks.walks,
        bound=f"{walks.WALKS:,} walks of 1 to 4 panels, of 3 to 12 roles",
        deep_bound=f"{walks.WALKS * walks.DEEPER:,} such walks",
        exhaustive=False,
    ),
    Sweep(
        check="random panels with one or two flaws get the first refusal",
        protects="A flaw that a veto, an abstention or another flaw hides",
        requirements=_ids(1, 2, 3, 4),
        scenarios=walks.spoilt_panels,
        bound=f"up to {walks.SPOILT:,} panels",
        deep_bound=f"up to {walks.SPOILT * walks.DEEPER:,} panels",
        exhaustive=False,
    ),
    Sweep(
        check="random panels with a stranger, a double vote or a double seat are refused",
        protects="A check of roles that depends on the name, the stance or the place",
        requirements=_ids(5),
        scenarios=walks.confused_panels,
        bound=f"{walks.CONFUSED:,} panels",
        deep_bound=f"{walks.CONFUSED * walks.DEEPER:,} panels",
        exhaustive=False,
    ),
)
