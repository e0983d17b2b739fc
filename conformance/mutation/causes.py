"""Measures whether a report has one cause for each bug, with those bugs out of the catalogue."""

import dataclasses
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from random import Random
from typing import NamedTuple

from quorumkit._kit.corpus import Corpus
from quorumkit._kit.plan import Settings
from quorumkit._kit.report.model import Depth, Report
from quorumkit._kit.run import Run
from quorumkit._kit.suites import Suite
from quorumkit._kit.transports.inprocess import InProcess
from quorumkit.plugin import Fault

ONE_IN_AT_STANDARD = 6
TRIPLES = 60


class Count(NamedTuple):
    """What the report on an engine with known bugs says about them."""

    bugs: int
    causes: int
    rightly_named: int
    """The bugs for which a cause names a requirement that the bug breaks."""
    lookalikes: int
    """The causes that are said to behave like a written fault."""
    wrong_lookalikes: int
    """Those whose written fault breaks no requirement that one of the bugs does."""


def count(corpus: Corpus, bugs: Sequence[Fault], depth: Depth) -> Count:
    return count_in(_report(corpus, bugs, depth), bugs, _suite(corpus).profile.faults())


def count_in(report: Report, bugs: Sequence[Fault], catalogue: Sequence[Fault]) -> Count:
    causes = report.causes or []
    named = {id for cause in causes for id in cause.requirements}
    broken = {id for bug in bugs for id in bug.breaks}
    plausible = {fault.mistake for fault in catalogue if broken.intersection(fault.breaks)}
    alike = [cause.behaves_like for cause in causes if cause.behaves_like]
    return Count(
        bugs=len(bugs),
        causes=len(causes),
        rightly_named=sum(not named.isdisjoint(bug.breaks) for bug in bugs),
        lookalikes=len(alike),
        wrong_lookalikes=sum(mistake not in plausible for mistake in alike),
    )


def triples(corpus: Corpus, how_many: int = TRIPLES) -> list[Sequence[Fault]]:
    """Seeded sets of three faults, in which each fails some check that the other two do not."""
    faults = [fault for fault in _suite(corpus).profile.faults() if not fault.choices]

    @cache
    def failing(*places: int) -> set[str]:
        bugs = [faults[place] for place in places]
        with _run(corpus, bugs, "fixtures") as run:
            return {name for name, entry in run.results(run.plan.checks) if entry.failures}

    def visible() -> Iterator[Sequence[Fault]]:
        random = Random(0)
        while True:
            a, b, c = places = random.sample(range(len(faults)), 3)
            own = [
                failing(x) - failing(y) - failing(z)
                for x, y, z in ((a, b, c), (b, c, a), (c, a, b))
            ]
            bugs = [faults[place] for place in places]
            if all(own) and _can_be_combined(bugs) and all(each & failing(*places) for each in own):
                yield bugs

    return list(islice(visible(), how_many))


def _report(corpus: Corpus, bugs: Sequence[Fault], depth: Depth) -> Report:
    with _run(corpus, bugs, depth) as run:
        return run.execute()


def _run(corpus: Corpus, bugs: Sequence[Fault], depth: Depth) -> Run:
    suite = _suite(corpus)
    others = [fault for fault in suite.profile.faults() if fault not in bugs]
    profile = dataclasses.replace(suite.profile, faults=lambda: others)
    corpus = dataclasses.replace(corpus, suites={profile.name: Suite(profile, suite.spec)})
    return Run(corpus, InProcess.faulty(profile, _combined(bugs)), Settings(depth=depth))


def _suite(corpus: Corpus) -> Suite:
    (suite,) = corpus.suites.values()
    return suite


def _combined(bugs: Sequence[Fault]) -> Fault:
    """An engine with all these faults. Each is a class, and `start` one of its class methods."""
    classes = tuple(bug.start.__self__ for bug in bugs)
    return dataclasses.replace(bugs[0], start=type("Combined", classes, {}).start)


def _can_be_combined(bugs: Sequence[Fault]) -> bool:
    try:
        _combined(bugs)
    except TypeError:  # One extends another, and comes after it.
        return False
    return True
