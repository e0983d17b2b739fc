"""The scenarios of a sweep or an invariant. They follow from the settings and the claim alone."""

from collections.abc import Iterable, Iterator
from random import Random

from quorumkit._json import Steps
from quorumkit.corpus import Check
from quorumkit.corpus.editions import DRAWS
from quorumkit.plugin import Context, Invariant, Sweep
from quorumkit.running._settings import Settings
from quorumkit.running.judge import Judge

_DEEPER = 12
"""How many times as many cases are drawn or sampled at the depth `deep`."""


def context_for(check: Check, judge: Judge, settings: Settings) -> Context:
    return Context(
        features=judge.claim.features,
        choices=judge.claim.choices,
        deep=settings.depth == "deep",
        random=Random(f"{settings.seed} {check.name}"),
    )


def swept(
    check: Check, judge: Judge, context: Context, sample: int | None = None
) -> Iterator[tuple[Steps, Steps]]:
    """Each specified scenario of a sweep: as it was generated, and as it is sent."""
    sweep = check.generator
    assert isinstance(sweep, Sweep)
    scenarios = sweep.scenarios(context)
    if sample:
        scenarios = _sample(scenarios, sample * (_DEEPER if context.deep else 1))
    bind = judge.suite.bind
    for written in scenarios:
        steps = bind(written)
        if sweep.exhaustive or judge.admits(steps, check.level):
            yield written, steps


def drawn(
    invariant: Invariant, context: Context, edition: int, sample: int | None = None
) -> Iterator[Steps]:
    # An invariant runs several scenarios for each one that is drawn.
    count = min(DRAWS[edition], max(sample // 3, 1)) if sample else DRAWS[edition]
    return (invariant.scenario(context) for _ in range(count * (_DEEPER if context.deep else 1)))


def _sample(scenarios: Iterable[Steps], size: int) -> list[Steps]:
    """A reservoir sample, the same in every run."""
    random = Random(0)
    kept: list[Steps] = []
    for seen, steps in enumerate(scenarios):
        if seen < size:
            kept.append(steps)
        elif (place := random.randint(0, seen)) < size:
            kept[place] = steps
    return kept
