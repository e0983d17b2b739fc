"""Draws an invariant's scenarios with Hypothesis, the same ones for the same seed."""

import gc
from dataclasses import replace
from random import Random
from unittest import mock

import hypothesis
from hypothesis import strategies
from hypothesis.internal.conjecture import providers

from quorumkit.plugin import Context, Invariant, Steps


def draw(invariant: Invariant, context: Context, count: int) -> list[Steps]:
    """Hypothesis only draws. The kit's own shrinker knows what is specified, and so shrinks."""
    drawn: list[Steps] = []

    @hypothesis.seed(context.random.getrandbits(64))
    @hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=count,
        phases=[hypothesis.Phase.generate],
        database=None,
        deadline=None,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(strategies.randoms(use_true_random=False))
    def collect(random: Random) -> None:
        drawn.append(invariant.scenario(replace(context, random=random)))

    # Hypothesis mixes in constants from whatever local modules are imported, and caches them in
    # `.hypothesis/`. It has no setting for that, and a run must neither vary nor leave files.
    with mock.patch.object(providers, "_get_local_constants", providers.Constants):  # type: ignore[attr-defined]
        collect()
    gc.collect()  # Its search tree is full of cycles, and would pile up from check to check.
    return drawn
