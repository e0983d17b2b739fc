"""Scenarios that do without a feature, so that only a guilty one is left to be blamed."""

from collections.abc import Iterator

from quorumkit.plugin import Step, Steps
from quorumkit.profiles.sensor.operations import advance, configure, kind_of, reading

_SETTING_OF = {"settrigger": "trigger", "setrelease": "release", "setstale": "stale_ms"}
_RULE_SETTINGS = ("mode", "rule", "rule_n", "release_rule", "release_n")


def simplify(steps: Steps) -> Iterator[Steps]:
    config = steps[0]["config"]
    for index, step in enumerate(steps):
        kind, before, after = kind_of(step), steps[1:index], steps[index + 1 :]
        if kind == "restart":
            yield [steps[0], *before, advance(step["downtime_ms"]), *after]
        elif kind in _SETTING_OF:
            yield [configure(**config | {_SETTING_OF[kind]: step["msg"][kind]}), *before, *after]
    if kind_of(steps[-1]) != "reading":
        # A repeated reading leads to an evaluation too.
        yield from ([*steps[:-1], step] for step in steps[-4:] if kind_of(step) == "reading")
    if config.get("mode") == "boolean":
        kept = {name: value for name, value in config.items() if name not in _RULE_SETTINGS}
        yield [configure(**kept | {"trigger": 1}), *map(_as_number, steps[1:])]


def _as_number(step: Step) -> Step:
    if kind_of(step) == "reading" and type(step["msg"]["payload"]) is bool:
        return reading(step["msg"].get("topic"), 2 * step["msg"]["payload"])
    return step
