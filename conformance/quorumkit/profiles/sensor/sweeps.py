"""The sweeps of the profile."""

from collections.abc import Callable, Iterable

from quorumkit.plugin import Context, Steps, Sweep
from quorumkit.profiles.sensor import groups, sequences, walks


def _sweep(
    scenarios: Callable[[Context], Iterable[Steps]],
    *,
    check: str,
    protects: str,
    covers: Iterable[int],
    bound: str,
    sizes: tuple[object, object] = (3, 5),
    features: tuple[str, ...] = (),
) -> Sweep:
    """`sizes` go into `bound`, at the depths `standard` and `deep`."""
    return Sweep(
        check=check,
        protects=protects,
        requirements=tuple(f"SEN-{number}" for number in covers),
        features=features,
        scenarios=scenarios,
        bound=bound.format(sizes[0]),
        deep_bound=bound.format(sizes[1]),
        exhaustive=scenarios.__module__ != walks.__name__,
    )


_ANY_NODE = (*range(1, 9), 11, 14, 15)
_NUMERIC_NODE = sorted((*_ANY_NODE, 9, 12, 13, 16, 17, 18))

SWEEPS = (
    _sweep(
        sequences.around_thresholds,
        check="every short run of readings around the trigger and the release value",
        protects="Each boundary holds from each state, in both directions and at 0",
        covers=(16, 17, 18),
        bound="{} readings of 5 values, with a release value that is good, null, equal or wrong",
    ),
    _sweep(
        sequences.aggregates,
        check="every small set of readings under each aggregation",
        protects="Repeated, negative and many-digit values fuse rightly in any order",
        covers=(12, 13),
        bound="every assignment of {} sources",
        sizes=("3 values to 4", "5 values to 5"),
    ),
    _sweep(
        sequences.number_texts,
        check="every short text of digits, signs, points and exponents as a reading",
        protects="The number pattern is neither narrower nor wider than specified",
        covers=(8, 9),
        bound="up to {} of the characters 1, 0, point, e, plus, minus and space",
        sizes=(4, 5),
    ),
    _sweep(
        sequences.gathering_a_quorum,
        check="every short run of readings from three sources towards a quorum",
        protects="The wait ends, and the right events are sent, in whatever order sources report",
        covers=(11, 14, 15, 16),
        bound="{} high or low readings, with quorums of 1 to 3",
    ),
    _sweep(
        sequences.losing_a_quorum,
        check="every short run of removals and readings under each quorum policy",
        protects="A quorum can be lost and regained in any state",
        covers=(14, 15, 27),
        bound="{} steps on a triggered node of two sources, with quorums of 0 and 2",
        features=("commands",),
    ),
    _sweep(
        groups.rule_pairs,
        check="every pair of trigger rule and release rule over small boolean groups",
        protects="The two rules work together at every count of true sources",
        covers=(20, 21, 22),
        bound="groups of 1 to {}, counted up and down",
        sizes=(5, 12),
        features=("boolean",),
    ),
    _sweep(
        groups.growing_groups,
        check="both sides of each boolean rule for groups of up to 100 sources",
        protects="No rule rounds wrongly at some size, or stops counting",
        covers=(21, 22),
        bound="any, majority and all at each size to 100; atleastn with counts of {}",
        sizes=("9, 10 and 33", "1 to 100"),
        features=("boolean",),
    ),
    _sweep(
        groups.fractions,
        check="every simple fraction as a trigger rule and as a release rule",
        protects="A fraction is inclusive on both sides of the latch, from 0 to 1",
        covers=(29,),
        bound="each multiple of 1/{0}, over groups of 3 and {0} counted up and down",
        sizes=(4, 16),
        features=("boolean", "commands"),
    ),
    _sweep(
        sequences.minorities,
        check="every short run of boolean readings that moves a minority",
        protects="Dissent is reported when it changes, and only then",
        covers=(23,),
        bound="{} readings from three sources that join a tied pair",
        features=("boolean",),
    ),
    _sweep(
        sequences.switches,
        check="every short run of disable, enable, reset, remove and readings",
        protects="Commands work in any order and in any state",
        covers=(24, 25, 26, 27),
        bound="{} steps of 6 kinds on a triggered node",
        features=("commands",),
    ),
    _sweep(
        sequences.moving_thresholds,
        check="every short run of settrigger and setrelease",
        protects="The two thresholds never cross, however they are moved",
        covers=(18, 28),
        bound="{} steps of 7 kinds, with and without a configured release value",
        features=("commands",),
    ),
    _sweep(
        sequences.ageing,
        check="every short run of readings and waits around the stale window",
        protects="Sources turn stale on time, alone or together, and recover",
        covers=(11, 15, 30),
        bound="{} steps of 5 kinds over two sources, under each quorum policy",
        features=("staleness",),
    ),
    _sweep(
        sequences.moving_windows,
        check="every short run of setstale, waits and readings",
        protects="A new window marks sources either way and moves their timers",
        covers=(31,),
        bound="{} steps of 6 kinds over two sources of different ages",
        features=("staleness", "commands"),
    ),
    _sweep(
        sequences.beats,
        check="every short run of waits and inputs around the heartbeat",
        protects="The beat keeps time and copies the right message",
        covers=(5, 32),
        bound="{} steps of 5 kinds",
        features=("heartbeat",),
    ),
    _sweep(
        sequences.restarts,
        check="every short run of restarts, readings and waits",
        protects="A node comes back rightly from any state, again and again",
        covers=(33, 34, 35),
        bound="{} steps of up to 6 kinds with persist, and one fewer without",
        features=("persistence",),
    ),
    _sweep(
        walks.numeric_walks,
        check="random lives of a numeric sensor node",
        protects="Readings, commands, time and restarts work together, as far as they are claimed",
        covers=_NUMERIC_NODE,
        bound="{} walks of up to 30 steps over up to 6 sources",
        sizes=(220, "2,640"),
    ),
    _sweep(
        walks.boolean_walks,
        check="random lives of a boolean sensor node",
        protects="Rules and minorities hold up under commands, time and restarts",
        covers=(*_ANY_NODE, 20, 21, 22, 23),
        bound="{} walks of up to 30 steps over up to 6 sources",
        sizes=(120, "1,440"),
        features=("boolean",),
    ),
    _sweep(
        walks.long_walks,
        check="long random lives of a sensor node",
        protects="Nothing drifts, fills up or wears out",
        covers=_NUMERIC_NODE,
        bound="{} walks of up to 300 steps",
        sizes=(4, 48),
    ),
    _sweep(
        walks.crowds,
        check="random readings from a crowd of sources",
        protects="Each aggregation holds for many sources with many-digit values",
        covers=(12, 13, 14),
        bound="{} groups of 20 to 130 sources",
        sizes=(5, 60),
    ),
)
