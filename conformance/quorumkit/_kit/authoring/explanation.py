"""A check or a requirement in full, as lines for a terminal."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from quorumkit._kit.checks import Assertion, Check
from quorumkit._kit.corpus import Corpus
from quorumkit._kit.errors import BadUsage, unknown
from quorumkit._kit.plan import in_words
from quorumkit._kit.profile import Sweep
from quorumkit._kit.report.display import describe_path, printable, show
from quorumkit._kit.report.terminal import step_lines, wrapped
from quorumkit._kit.spec import Requirement, Spec


def candidates(text: str, corpus: Corpus) -> list[str]:
    """The check string or requirement id that is `text`, or else all that contain it."""
    names = [*_requirements(corpus), *corpus.checks]
    folded = text.casefold()
    found = (
        [name for name in names if name == text]
        or [name for name in names if name.casefold() == folded]
        or [name for name in names if folded in name.casefold()]
    )
    if not found:
        raise BadUsage(unknown("check or requirement", text, names))
    return found


def explanation(name: str, corpus: Corpus) -> Iterator[str]:
    if name in corpus.checks:
        return _check_lines(corpus.checks[name], corpus)
    return _requirement_lines(*_requirements(corpus)[name], corpus)


def _requirements(corpus: Corpus) -> dict[str, tuple[Requirement, Spec]]:
    specs = [suite.spec for suite in corpus.suites.values()]
    specs += (spec for own in corpus.house.specs.values() for spec in own)
    return {id: (each, spec) for spec in specs for id, each in spec.requirements.items()}


def _requirement_lines(requirement: Requirement, spec: Spec, corpus: Corpus) -> Iterator[str]:
    yield f"{requirement.id} ({requirement.level})"
    yield from (f"  {printable(line)}" for line in requirement.text.split("\n"))
    yield from _needs(requirement)
    yield printable(f"  Defined at {spec.path}:{requirement.line}")
    yield ""
    yield "Its checks:"
    for check in corpus.checks.values():
        if requirement.id in check.requirements:
            yield f"  {check.kind:<8}  {printable(check.name)}"


def _check_lines(check: Check, corpus: Corpus) -> Iterator[str]:
    yield printable(check.name)
    owner = "the house rules on the profile" if check.house else "the profile"
    yield f"  A {check.level} {check.kind} of {owner} {check.profile}"
    yield from wrapped(f"Protects against: {check.protects}")
    yield from _needs(check)
    yield printable(f"  Defined at {check.source}")
    yield ""
    known = corpus.citable(check.profile)
    for id in (*check.requirements, *check.builds_on):
        requirement = known[id]
        yield from wrapped(f"{id} ({requirement.level}) {requirement.text}", indent=0)
    if isinstance(check.generator, Sweep):
        yield ""
        yield from wrapped(f"At the depth standard: {check.generator.bound}", indent=0)
        yield from wrapped(f"At the depth deep: {check.generator.deep_bound}", indent=0)
    for title, assertions in groupby(check.assertions, lambda assertion: assertion.scenario.title):
        yield ""
        yield printable(f"Scenario: {title}")
        yield from _assertion_lines(list(assertions))


def _assertion_lines(assertions: Sequence[Assertion]) -> Iterator[str]:
    for assertion in assertions:
        yield from step_lines(assertion.scenario.steps[: assertion.step + 1], [])
        place = f" at {describe_path(assertion.at)}" if assertion.at else ""
        yield f"       expects{place} {show(assertion.expect)}"


def _needs(bound: Check | Requirement) -> Iterator[str]:
    if needs := in_words(bound.features, bound.choices):
        yield f"  Needs {', '.join(needs)}"
