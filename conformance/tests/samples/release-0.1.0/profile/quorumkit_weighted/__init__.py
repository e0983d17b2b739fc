"""A profile for weighted voting, which lives outside the kit."""

from collections.abc import Iterator
from pathlib import Path

from quorumkit import plugin
from quorumkit.plugin import Choices, Context, Mismatch, Run, Steps
from quorumkit_weighted import reference

VOTES = ("for", "against", "none")
MOST_SHARES = 1_000_000


def classify(steps: Steps, choices: Choices) -> plugin.Scope:
    """The shrinker tries all sorts of input, and keeps only what passes here."""
    for index, step in enumerate(steps):
        if type(step["holders"]) is not list or not all(map(_is_holder, step["holders"])):
            raise plugin.Unspecified(index, "`holders` must be a list of {shares, vote}")
    return plugin.Scope()


def _is_holder(holder: object) -> bool:
    return (
        isinstance(holder, dict)
        and holder.keys() == {"shares", "vote"}
        and type(holder["shares"]) is int
        and 0 <= holder["shares"] <= MOST_SHARES
        and holder["vote"] in VOTES
    )


def meeting(context: Context) -> Steps:
    random = context.random
    holders = [
        {"shares": random.randint(0, random.choice((3, MOST_SHARES))), "vote": random.choice(VOTES)}
        for _ in range(random.randint(0, 12))
    ]
    return [{"op": "count", "holders": holders}]


def meetings(context: Context) -> Iterator[Steps]:
    return (meeting(context) for _ in range(5000 if context.deep else 500))


def splitting_changes_nothing(steps: Steps, run: Run, context: Context) -> None:
    split = [{**step, "holders": list(_halves(step))} for step in steps]
    for before, after in zip(run(steps), run(split), strict=True):
        if changed := [BREAKS[field] for field in BREAKS if before[field] != after[field]]:
            raise plugin.Violation("splitting each holding in two changed the result", changed[0])


def _halves(step: plugin.Step) -> Iterator[dict[str, object]]:
    for holder in step["holders"]:
        yield {**holder, "shares": holder["shares"] // 2}
        yield {**holder, "shares": (holder["shares"] + 1) // 2}


BREAKS = {"total": "WGT-1", "in_favour": "WGT-2", "carried": "WGT-3"}


def blame(mismatch: Mismatch) -> list[str]:
    return [id for field, id in BREAKS.items() if mismatch.path[:1] == (field,)]


PROFILE = plugin.Profile(
    name="weighted",
    folder=Path(__file__).parent / "fixtures",
    operations={"count": plugin.Operation(required=("holders",), result=plugin.fields(*BREAKS))},
    reference=reference.run,
    classify=classify,
    blame=blame,
    approves=lambda step, result: result.get("carried") is True,
    sweeps=[
        plugin.Sweep(
            check="random meetings of holders are counted as the reference counts them",
            protects="Mistakes that only many holders or large holdings show",
            requirements=tuple(BREAKS.values()),
            scenarios=meetings,
            bound="500 meetings of up to 12 holders",
            deep_bound="5,000 meetings of up to 12 holders",
            exhaustive=False,
        )
    ],
    invariants=[
        plugin.Invariant(
            check="splitting a holding in two changes nothing",
            protects="Nobody gains votes by handing shares to a friend",
            requirements=tuple(BREAKS.values()),
            scenario=meeting,
            verify=splitting_changes_nothing,
        )
    ],
)
