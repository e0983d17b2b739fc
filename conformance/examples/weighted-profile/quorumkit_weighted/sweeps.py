"""Generated scenarios, whose results must be those of the reference."""

from typing import get_args

from quorumkit.plugin import Context, Steps, walk
from quorumkit_weighted.steps import MOST_SHARES, Vote


def meeting(context: Context) -> Steps:
    random, votes = context.random, get_args(Vote)
    holders = [
        {"shares": random.randint(0, random.choice((3, MOST_SHARES))), "vote": random.choice(votes)}
        for _ in range(random.randint(0, 12))
    ]
    return [{"op": "count", "holders": holders}]


@walk(
    "random meetings of holders are counted as the reference counts them",
    protects="A miscount that only many holders or large holdings show",
    covers="WGT-1, WGT-2, WGT-3",
    bound="{:,} meetings of up to 12 holders",
    counts=(500, 5000),
)
def meetings(context: Context) -> Steps:
    return meeting(context)
