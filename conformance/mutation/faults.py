"""Runs engines with known bugs through the whole runner, and reads each report as its user would.

The bugs are taken out of the profile's catalogue first, so that the kit cannot recognise them.
"""

import dataclasses
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from random import Random
from typing import Any, NamedTuple

from mutation.fresh import class_of
from quorumkit._kit.corpus import Corpus, load_corpus
from quorumkit._kit.plan import Settings
from quorumkit._kit.report.model import Depth, Report
from quorumkit._kit.run import Run
from quorumkit._kit.suites import Suite
from quorumkit._kit.transports.inprocess import InProcess
from quorumkit.plugin import Context, Fault, Steps, Sweep

TRIPLES = 40
_FAILING = ("error", "fail", "warn")


class Catch(NamedTuple):
    """What the report on one engine says about its bugs."""

    fault: str
    named: list[str]
    """The requirements that the report shows as broken."""
    is_rightly_named: bool
    wrong_answers: list[str]
    """The checks that failed for an answer, not for a crash."""
    causes: int
    named_by_a_cause: int
    """The bugs for which a cause names a requirement that the bug breaks."""
    lookalikes: int
    """The causes that are said to behave like a written fault."""
    wrong_lookalikes: int
    """Those whose written fault breaks no requirement that one of the bugs does."""


def catch(corpus: Corpus, bugs: Sequence[Fault], depth: Depth) -> Catch:
    with run_of(corpus, bugs, depth) as run:
        return catch_in(run.execute(), bugs, _suite(corpus).profile.faults())


def catch_in(report: Report, bugs: Sequence[Fault], catalogue: Sequence[Fault]) -> Catch:
    named = [id for id, entry in report.requirements.items() if entry.status in _FAILING]
    causes = report.causes or []
    heading_a_cause = {id for cause in causes for id in cause.requirements}
    broken = {id for bug in bugs for id in bug.breaks}
    plausible = {fault.mistake for fault in catalogue if broken.intersection(fault.breaks)}
    alike = [cause.behaves_like for cause in causes if cause.behaves_like]
    return Catch(
        fault=" + ".join(bug.name for bug in bugs),
        named=named,
        is_rightly_named=not broken.isdisjoint(named),
        wrong_answers=[name for name, c in report.checks.items() if c.status in ("fail", "warn")],
        causes=len(causes),
        named_by_a_cause=sum(not heading_a_cause.isdisjoint(bug.breaks) for bug in bugs),
        lookalikes=len(alike),
        wrong_lookalikes=sum(mistake not in plausible for mistake in alike),
    )


def triples(corpus: Corpus) -> list[Sequence[Fault]]:
    """Seeded sets of three faults, in which each fails some check that the other two do not."""
    faults = [fault for fault in _suite(corpus).profile.faults() if not fault.choices]

    @cache
    def failing(*places: int) -> set[str]:
        with run_of(corpus, [faults[place] for place in places], "fixtures") as run:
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

    return list(islice(visible(), TRIPLES))


def run_of(corpus: Corpus, bugs: Sequence[Fault], depth: Depth) -> Run:
    suite = _suite(corpus)
    others = [fault for fault in suite.profile.faults() if fault not in bugs]
    profile = dataclasses.replace(suite.profile, faults=lambda: others)
    corpus = dataclasses.replace(corpus, suites={profile.name: Suite(profile, suite.spec)})
    return Run(corpus, InProcess.faulty(profile, combined(bugs)), Settings(depth=depth))


def combined(bugs: Sequence[Fault]) -> Fault:
    """An engine with all these faults."""
    engine: Any = type("Combined", tuple(map(class_of, bugs)), {})
    return dataclasses.replace(bugs[0], start=engine.start)


def corpus_for_many_runs(suite: Suite) -> Corpus:
    """The profile's corpus, in which each sweep keeps its scenarios for the next run."""

    def keeping(sweep: Sweep) -> Sweep:
        kept: dict[object, list[Steps]] = {}

        def scenarios(context: Context) -> list[Steps]:
            key = context.features, tuple(context.choices.items())
            if key not in kept:
                kept.clear()
                kept[key] = list(sweep.scenarios(context))
            return kept[key]

        return dataclasses.replace(sweep, scenarios=scenarios)

    profile = dataclasses.replace(suite.profile, sweeps=list(map(keeping, suite.profile.sweeps)))
    return load_corpus(suites={profile.name: Suite(profile, suite.spec)})


def _suite(corpus: Corpus) -> Suite:
    (suite,) = corpus.suites.values()
    return suite


def _can_be_combined(bugs: Sequence[Fault]) -> bool:
    try:
        combined(bugs)
    except TypeError:  # One extends another, and comes after it.
        return False
    return True
