"""Generated checks leave alone whatever the specification leaves open."""

from itertools import islice
from random import Random

import pytest

from quorumkit._kit.matching import difference
from quorumkit.faulty.sensor.correct import Node
from quorumkit.plugin import Context
from quorumkit.profiles.sensor import PROFILE, sweeps


class FreeNode(Node):
    """Takes the other way at each open point that a walk comes near."""

    def mean(self, values):
        return sum(reversed(values)) / len(values)

    def changing(self):
        return sorted(super().changing(), key=lambda topic: not topic.isdigit())

    def minority(self):
        return sorted(super().minority(), key=lambda topic: not topic.isdigit())

    def age(self):
        if self.now == self.next_beat:
            self.beat()
        super().age()

    def restore(self):
        if all(source.at is None for source in self.sources.values()):
            self.begin()
        super().restore()


def context():
    return Context(features=frozenset(PROFILE.features), choices={}, deep=False, random=Random(1))


def some_walks(count):
    yield from islice(sweeps.numeric_walk.scenarios(context()), count)
    yield from islice(sweeps.boolean_walk.scenarios(context()), count)


def test_a_node_that_uses_its_freedoms_agrees_with_the_reference_on_walks():
    run, shape = FreeNode.start(), PROFILE.operations["input"].result
    for steps in some_walks(100):
        for expected, result in zip(PROFILE.reference(steps, {}), run(steps, {}), strict=True):
            assert difference(expected, result, shape) is None, steps


@pytest.mark.parametrize("invariant", PROFILE.invariants, ids=lambda invariant: invariant.check)
def test_a_law_holds_for_scenarios_that_it_did_not_draw(invariant):
    runs = []

    class Dropped(Exception):
        pass

    def run(steps):
        if sweeps._specified(steps) != steps:
            raise Dropped
        runs.append(steps)
        return PROFILE.reference(steps, {})

    others = [other.scenario(context()) for other in PROFILE.invariants]
    for steps in (*others, *some_walks(8)):
        try:
            invariant.verify(steps, run, context())
        except Dropped:
            continue
    assert runs
