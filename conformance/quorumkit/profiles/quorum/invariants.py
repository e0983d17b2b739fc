"""The generated checks that need no reference."""

from collections.abc import Callable
from random import Random

from quorumkit.plugin import Context, Invariant, Steps
from quorumkit.profiles._common import BUILT_IN_NAMES
from quorumkit.profiles.quorum import laws
from quorumkit.profiles.quorum.steps import init, members, propose, vote
from quorumkit.profiles.quorum.walks import Mix, Walk


def _walk(mix: Mix) -> Callable[[Context], Steps]:
    def scenario(context: Context) -> Steps:
        size, length = context.random.randint(2, 6), context.random.randint(20, 40)
        return Walk(Random(context.random.getrandbits(32)), mix, size).steps(length)

    return scenario


def _ballot(context: Context) -> Steps:
    roster = members(context.random.randint(3, 8))
    strategy = context.random.choice(("majority", "supermajority"))
    ayes = len(roster) - context.random.randint(1, len(roster) // 2)
    votes = [vote("p", member, place < ayes) for place, member in enumerate(roster)]
    return [init(roster), propose("p", strategy=strategy), *votes]


def _with_built_in_names(context: Context) -> Steps:
    steps = _walk(Mix(rivals=True))(context)
    first = next(step for step in steps if step["op"] == "propose")
    chosen = dict.fromkeys([first["id"], first["type"], *steps[0]["members"]])
    turn = context.random.randrange(len(BUILT_IN_NAMES))
    names = dict(zip(chosen, BUILT_IN_NAMES[turn:] + BUILT_IN_NAMES[:turn], strict=False))
    return [laws.renamed(step, names) for step in steps]


INVARIANTS = (
    Invariant(
        check="a decided yes-or-no proposal never changes again",
        protects="A final view that follows later votes or the roster",
        requirements=("QRM-13",),
        scenario=_walk(Mix()),
        verify=laws.decisions_are_final,
    ),
    Invariant(
        check="a counted vote approves exactly when the view shows the required votes",
        protects="A status that disagrees with the numbers beside it",
        requirements=("QRM-11",),
        scenario=_walk(Mix(churn=0)),
        verify=laws.approval_is_reaching_the_bar,
    ),
    Invariant(
        check="a proposal never holds more votes than it has had voters",
        protects="One voter counted twice",
        requirements=("QRM-15", "QRM-16"),
        scenario=_walk(Mix(churn=0, stray=0.6)),
        verify=laws.nobody_counts_twice,
    ),
    Invariant(
        check="leaving out the refused yes-or-no votes changes no other result",
        protects="A vote that is stored or flagged before it is refused",
        requirements=("QRM-7", "QRM-13", "QRM-16"),
        scenario=_walk(Mix(churn=0, stray=0.6)),
        verify=laws.refused_votes_change_nothing,
    ),
    Invariant(
        check="the same yes and no votes in reverse order give the same status",
        protects="An early decision that the remaining votes could have overturned",
        requirements=("QRM-11", "QRM-12"),
        scenario=_ballot,
        verify=laws.order_of_votes_is_irrelevant,
    ),
    Invariant(
        check="proposals of other types never decide whether a vote counts",
        protects="A search for double votes that reaches too far",
        requirements=("QRM-18",),
        scenario=_walk(Mix(churn=0)),
        verify=laws.types_are_independent,
    ),
    Invariant(
        check="leaving out later joins and leaves changes nothing for a snapshot",
        protects="Any path by which the current roster reaches an older proposal",
        requirements=("QRM-8",),
        choices={"electorate": "snapshot"},
        scenario=_walk(Mix(churn=0.3)),
        verify=laws.snapshots_ignore_the_roster,
    ),
    Invariant(
        check="a pending proposal in a live electorate has the bar of a new one",
        protects="A size or a bar that is remembered from an earlier roster",
        requirements=("QRM-9",),
        choices={"electorate": "live"},
        scenario=_walk(Mix(churn=0.3)),
        verify=laws.live_bars_follow_the_roster,
    ),
    Invariant(
        check="a proposal's report agrees with its view",
        protects="A report that counts or decides by rules of its own",
        requirements=("QRM-19", "QRM-20"),
        features=("report",),
        scenario=_walk(Mix(churn=0)),
        verify=laws.reports_agree_with_views,
    ),
    Invariant(
        check="the audit log lists exactly the proposals that are decided",
        protects="A way to a decision that writes no record, or two",
        requirements=("QRM-21",),
        features=("audit",),
        scenario=_walk(Mix()),
        verify=laws.records_are_the_decisions,
    ),
    Invariant(
        check="the audit log reads the same on both sides of a restart",
        protects="A record or a key that exists only in memory",
        requirements=("QRM-25",),
        features=("audit",),
        scenario=_walk(Mix()),
        verify=laws.restarts_change_nothing,
    ),
    Invariant(
        check="members, proposals and types with built-in names behave as with plain ones",
        protects="A plain object used as a map, anywhere on the way of a vote",
        requirements=("QRM-28",),
        scenario=_with_built_in_names,
        verify=laws.built_in_names_are_ordinary,
    ),
)
