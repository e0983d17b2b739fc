"""A correct implementation that takes every liberty which the specification leaves."""

from itertools import count

from quorumkit._kit.matching import each_right_value, part_of
from quorumkit._kit.transports import Declared, Hello, Identity, Traits
from quorumkit._kit.transports.inprocess import InProcess
from quorumkit.plugin import Unspecified
from tests_support.strength import corpus_of, second_implementation


def free_spirit(profile, features, choices, *, keeps_shoulds=True, sample=None):
    """A correct engine with extra keys and odd numbers. It crashes on all that it need not take."""
    suite = corpus_of(profile).suites[profile]
    engine, serial = second_implementation(profile, choices).start(), count()

    def run(steps, _):
        steps = [_without_traces(s) if s["op"] == "adopt" else s for s in steps]
        scope = suite.scope(steps, choices)
        if not scope.features <= features:
            raise Unspecified(0, f"{set(scope.features)} is not claimed")
        if scope.level == "SHOULD" and not keeps_shoulds:
            return [{"error": "unheard-of"}] * len(steps)
        shapes = [suite.profile.operations[step["op"]].result for step in steps]
        results = engine(steps, choices)
        if suite.profile.alternatives:
            right = map(each_right_value, suite.profile.alternatives(steps, results, choices))
            results = [each[next(serial) % len(each)] for each in right]
        return [
            {"message": f"refusal {next(serial)}", **result}
            if "error" in result
            else _odd(result, shape, serial)
            for result, shape in zip(results, shapes, strict=True)
        ]

    class Transport(InProcess):
        traits = Traits(name="in-process", sample=sample)

    declared = {profile: Declared(sorted(features), dict(choices))}
    return Transport(Hello(1, Identity("free spirit"), declared), {profile: lambda: run})


def _odd(value, shape, serial):
    if type(value) in (int, float):
        return value + shape.tolerance * max(1, abs(value)) * (0.4 if next(serial) % 2 else -0.4)
    if isinstance(value, list):
        return [_odd(part, part_of(shape, 0), serial) for part in value]
    if not isinstance(value, dict):
        return value
    odd = {key: _odd(value[key], part_of(shape, key), serial) for key in reversed(value)}
    return odd if shape.exact else {"_trace": next(serial), **odd}


def _without_traces(value):
    """It knows its own extra key, when a result is sent back to it."""
    if isinstance(value, list):
        return list(map(_without_traces, value))
    if not isinstance(value, dict):
        return value
    return {key: _without_traces(part) for key, part in value.items() if key != "_trace"}
