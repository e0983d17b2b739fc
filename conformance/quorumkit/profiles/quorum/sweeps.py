"""The generated checks that are compared with the reference."""

from collections.abc import Callable, Iterator

from quorumkit.plugin import Context, Steps, Sweep
from quorumkit.profiles.quorum import enumerations
from quorumkit.profiles.quorum.operations import STRATEGIES
from quorumkit.profiles.quorum.walks import Mix, Walk, audited, everything

_DEEPER = 12
_ELECTORATES = {"snapshot": ("QRM-8",), "live": ("QRM-9", "QRM-10")}


def _random(
    scenario: Callable[[Context], Steps],
    count: int,
    what: str,
    *,
    check: str,
    protects: str,
    requirements: tuple[str, ...],
    features: tuple[str, ...] = (),
    choices: dict[str, str] | None = None,
) -> Sweep:
    def scenarios(context: Context) -> Iterator[Steps]:
        return (scenario(context) for _ in range(count * _DEEPER if context.deep else count))

    return Sweep(
        check=check,
        protects=protects,
        requirements=requirements,
        features=features,
        choices=choices or {},
        scenarios=scenarios,
        bound=f"{count} {what}",
        deep_bound=f"{count * _DEEPER} {what}",
        exhaustive=False,
    )


def _small(mix: Callable[[Context], Mix], length: int) -> Callable[[Context], Steps]:
    return lambda context: Walk(context.random, mix(context), context.random.randint(0, 7)).steps(
        length
    )


def _large(context: Context) -> Steps:
    size = context.random.choice((17, 33, 65, 99, 100))
    mix = Mix(
        features=context.features, rivals=context.random.random() < 0.3, churn=0.04, stray=0.05
    )
    return Walk(context.random, mix, size).steps(6 * size)


_ENUMERATED = (
    Sweep(
        check="every roster size decides on the right vote under each fixed strategy",
        protects="A formula that is wrong for only a few sizes",
        requirements=("QRM-1", "QRM-2", "QRM-3", "QRM-11", "QRM-12"),
        scenarios=enumerations.fixed_bars,
        bound="rosters of 1 to 100: an approval, a near miss and a rejection under each",
        deep_bound="rosters of 1 to 100: an approval, a near miss and a rejection under each",
        exhaustive=True,
    ),
    Sweep(
        check="every roster size clamps and applies min_votes",
        protects="A threshold that is clamped, compared or stored wrongly for some sizes",
        requirements=("QRM-4", "QRM-11", "QRM-12"),
        scenarios=enumerations.threshold_bars,
        bound="rosters of 1 to 100 with every min_votes from -1 to n + 1; votes on one",
        deep_bound="rosters of 1 to 100 with every min_votes from -1 to n + 1; votes on up to 12",
        exhaustive=True,
    ),
    Sweep(
        check="every run of yes and no votes in a small roster is decided at the right moment",
        protects="A decision that comes a vote early or late in some order of votes",
        requirements=("QRM-11", "QRM-12", "QRM-13"),
        scenarios=enumerations.ballots,
        bound="every strategy, threshold and run of votes for 1 to 6 members",
        deep_bound="every strategy, threshold and run of votes for 1 to 9 members",
        exhaustive=True,
    ),
    Sweep(
        check="every run of votes on a waiting proposal is decided by the last",
        protects="A shortcut that skips the wait, or a wrong outcome after it",
        requirements=("QRM-14",),
        features=("wait-for-all",),
        scenarios=enumerations.waiting_ballots,
        bound="every strategy, threshold and run of votes for 1 to 6 members",
        deep_bound="every strategy, threshold and run of votes for 1 to 9 members",
        exhaustive=True,
    ),
    *(
        Sweep(
            check=f"every short run of joins, leaves and votes suits a {electorate} electorate",
            protects="A roster change that reaches too much of a proposal, or too little",
            requirements=("QRM-6", "QRM-7", *requirements),
            choices={"electorate": electorate},
            scenarios=enumerations.roster_sequences,
            bound="every 3 of 11 moves among three members, under 2 bars",
            deep_bound="every 4 of 11 moves among three members, under 5 bars",
            exhaustive=True,
        )
        for electorate, requirements in _ELECTORATES.items()
    ),
    Sweep(
        check="every short run of votes on two rival proposals is counted and flagged rightly",
        protects="The rules on double votes, applied in the wrong order or to stale votes",
        requirements=("QRM-15", "QRM-16", "QRM-17", "QRM-18"),
        scenarios=enumerations.rival_sequences,
        bound="a vote, then every 3 of 8 moves",
        deep_bound="a vote, then every 4 of 8 moves",
        exhaustive=True,
    ),
    Sweep(
        check="every edit of a short audit log is found, and only where it was made",
        protects="A record or a vote that is not covered because of its position",
        requirements=("QRM-22", "QRM-23", "QRM-24", "QRM-25"),
        features=("audit",),
        scenarios=enumerations.tamperings,
        bound="every edit of logs of 1 to 4 records, with and without a restart",
        deep_bound="every edit of logs of 1 to 8 records, with and without a restart",
        exhaustive=True,
    ),
    Sweep(
        check="an audit log of hundreds of decisions is kept whole",
        protects="A cap on the history, in memory or in storage",
        requirements=("QRM-21", "QRM-22", "QRM-25"),
        features=("audit",),
        scenarios=enumerations.long_logs,
        bound="a log of 260 records",
        deep_bound="logs of 260 and 520 records",
        exhaustive=True,
    ),
)

_WALKED = (
    *(
        _random(
            _small(lambda _: Mix(churn=0.3, stray=0.1), 30),
            400,
            "walks of about 35 steps, with fixed strategies and no rival proposals",
            check=f"several proposals follow a {electorate} electorate through many roster changes",
            protects="A leave or a join that is handled for one proposal but not for the next",
            requirements=("QRM-6", "QRM-7", "QRM-13", *requirements),
            choices={"electorate": electorate},
        )
        for electorate, requirements in _ELECTORATES.items()
    ),
    _random(
        _small(lambda _: Mix(strategies=STRATEGIES, rivals=True, churn=0.1, stray=0.45), 40),
        300,
        "walks of about 45 steps",
        check="double votes and flags hold up among rival proposals and a changing roster",
        protects="An index of votes that goes stale after a void, a leave or a decision",
        requirements=("QRM-4", "QRM-5", "QRM-15", "QRM-16", "QRM-17", "QRM-18"),
    ),
    _random(
        _small(everything, 45),
        300,
        "walks of about 50 steps",
        check="yes-or-no voting holds up with every claimed feature in use at once",
        protects="Features that are each right alone, and wrong together",
        requirements=("QRM-7", "QRM-11", "QRM-12", "QRM-13"),
    ),
    _random(
        _large,
        12,
        "walks of 100 to 600 steps among 17 to 100 members",
        check="large rosters vote on several proposals while members come and go",
        protects="A bit mask, a cache or a list that overflows in a large roster",
        requirements=("QRM-6", "QRM-11", "QRM-12"),
    ),
    _random(
        _small(lambda _: Mix(features=frozenset({"report"}), rivals=True), 20),
        150,
        "walks of about 25 steps",
        check="reports follow each proposal through votes, flags and roster changes",
        protects="A report that is cached too early, or worked out again too late",
        requirements=("QRM-19", "QRM-20"),
        features=("report",),
    ),
    _random(
        audited,
        120,
        "walks of about 50 steps that end in the audit log",
        check="the audit log records a tangled history and survives restarts and tampering",
        protects="A record that holds withdrawn or voided votes, or misses a decision by a leave",
        requirements=("QRM-21", "QRM-22", "QRM-23", "QRM-24", "QRM-25"),
        features=("audit",),
    ),
)

SWEEPS = (*_ENUMERATED, *_WALKED)
