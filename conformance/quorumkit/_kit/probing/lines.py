"""What `quorumkit probe` found, as lines for a terminal."""

import json
from collections.abc import Iterator, Mapping, Sequence

from click import style

from quorumkit._kit.probing.choosing import Finding
from quorumkit._kit.probing.comparing import Test
from quorumkit._kit.probing.features import Trial
from quorumkit._kit.probing.probe import Probed
from quorumkit._kit.report.display import as_written, brief, clipped, printable, shortened
from quorumkit._kit.report.terminal import step_lines, wrapped
from quorumkit._kit.transports.secrets import hidden_in
from quorumkit._kit.values import ABSENT, Result

_UNKNOWN = {
    "unobservable": "with these features and choices, every value acts alike",
    "unanswered": "the adapter crashed, or had no answer, wherever its values differ",
}


def declaration(found: Mapping[str, Probed]) -> str:
    profiles = {name: each.declaration for name, each in found.items() if not each.basics.obstacle}
    return json.dumps({"profiles": profiles}, indent=2)


def probe_lines(found: Mapping[str, Probed], secrets: tuple[str, ...]) -> Iterator[str]:
    for profile, probed in found.items():
        yield style(printable(profile), bold=True)
        for name, trial in probed.features.items():
            yield printable(f"  feature {name}: {_feature(trial)}")
        for name, finding in probed.choices.items():
            yield ""
            yield from _choice(name, finding, secrets)
        if not (probed.features or probed.choices or probed.basics.obstacle):
            yield "  It has no features and no choices."
        yield ""
    for warning in warnings(found):
        yield from wrapped(warning, indent=0)
    if any(not probed.basics.obstacle for probed in found.values()):
        yield "Declare this in the adapter's `hello`:"
        yield from declaration(found).split("\n")


def warnings(found: Mapping[str, Probed]) -> Iterator[str]:
    """All that makes the declaration less than certain, a sentence each."""
    for profile, probed in found.items():
        if probed.basics.obstacle:
            yield f"Nothing is known about {profile}: {shortened(probed.basics.obstacle, 300)}"
        elif probed.basics.tried and not probed.basics.is_passed:
            yield f"In {profile} it passes {_share(probed.basics)} that need no feature."
        for name in probed.features:
            if name in (probed.declared.features or ()) and not probed.has(name):
                yield (
                    f"`hello` declares {profile}:{name}, which was not found. If it should be "
                    "there, keep it: a run will show what is wrong with it."
                )
            elif probed.features[name].passed and not probed.has(name):
                yield (
                    f"{profile}:{name} is left out, since it passes only "
                    f"{_share(probed.features[name])}. If it should be there, declare it."
                )
        for name, finding in probed.choices.items():
            if finding.state in _UNKNOWN:
                yield f"{profile}:{name} cannot be observed, so the default is given."
            elif finding.state == "nearest":
                yield f"No value of {profile}:{name} fits; {finding.value} is the nearest."


def _feature(trial: Trial) -> str:
    if trial.obstacle:
        return f"no; {shortened(trial.obstacle, 120)}"
    if not trial.tried:
        return "no fixture shows it, so it stays as `hello` declares"
    return f"{'yes' if trial.is_passed else 'no'}; it passes {_share(trial)} of it"


def _share(trial: Trial) -> str:
    return f"{trial.passed} of {trial.tried} fixtures"


def _choice(name: str, finding: Finding, secrets: tuple[str, ...]) -> Iterator[str]:
    heading = style(printable(f"  choice {name}: {finding.value}"), bold=True)
    every = [test for tests in finding.tests.values() for test in tests]
    if finding.state in _UNKNOWN:
        yield f"{heading}, the default"
        is_untold = finding.by_fixtures and finding.state == "unobservable"
        why = "no fixture tells its values apart" if is_untold else _UNKNOWN[finding.state]
        yield f"    It cannot be observed: {why}."
        return
    if finding.state == "nearest":
        fitting = sum(not test.our_misses for test in every)
        yield f"{heading}, the nearest"
        yield f"    No value fits. This one does in {fitting} of {len(every)} tests, but not here:"
        misfits = {value: [t for t in ts if t.our_misses] for value, ts in finding.tests.items()}
        value = next(value for value in misfits if misfits[value])
        yield from _scenario(finding.value, {value: misfits[value][0]}, secrets)
        return
    yield heading
    remaining = {value: tests for value, tests in finding.tests.items() if tests}
    while remaining:
        shown = _most_telling(remaining)
        yield from _scenario(finding.value, shown, secrets)
        remaining = {value: tests for value, tests in remaining.items() if value not in shown}
    for value in (value for value, tests in finding.tests.items() if not tests):
        alike = f"With these features and choices, {value} acts alike."
        yield printable(f"    {f'No fixture rules out {value}.' if finding.by_fixtures else alike}")


def _most_telling(tests: Mapping[str, Sequence[Test]]) -> dict[str, Test]:
    """The tests, by value, of the first scenario that rules out most values."""
    by_scenario: dict[str, dict[str, Test]] = {}
    for value, each in tests.items():
        for test in each:
            by_scenario.setdefault(repr(test.steps), {})[value] = test
    return max(by_scenario.values(), key=len)


def _scenario(value: str, tests: Mapping[str, Test], secrets: tuple[str, ...]) -> Iterator[str]:
    first = next(iter(tests.values()))
    yield from step_lines(first.steps, [])
    yield f"       -> {brief(clipped(hidden_in(first.results[-1], secrets)), 160)}"
    sides = {value: first.split.ours} | {other: test.split.theirs for other, test in tests.items()}
    gives = (f"{name} gives {_field(fields)}" for name, fields in sides.items() if fields)
    yield from wrapped(f"{'; '.join(gives)}.", indent=7)


def _field(fields: Result) -> str:
    """The first of these fields of a result, in words."""
    key, value = next(iter(fields.items()))
    if key == "error":
        return "no refusal" if value is ABSENT else f"the refusal {brief(value)}"
    return f"{key} {brief(as_written(value), 80)}"
