"""Runs one profile's suite, in process, against its second implementation or one of its faults."""

import functools
from importlib import import_module
from itertools import combinations
from random import Random

from quorumkit._kit import choices
from quorumkit._kit.corpus import load_corpus
from quorumkit._kit.plan import Settings
from quorumkit._kit.run import Run
from quorumkit._kit.suites import Suites
from quorumkit._kit.transports.inprocess import InProcess
from quorumkit.plugin import Fault

FAILING = ("error", "fail", "warn")


@functools.cache
def corpus_of(profile):
    return load_corpus(suites={profile: Suites()[profile]})


def report_on(profile, fault, *, advised=False, **settings):
    """The search for better choices takes most of a short run, so it is made only if `advised`."""
    corpus = corpus_of(profile)
    transport = InProcess.faulty(corpus.suites[profile].profile, fault)
    with Run(corpus, transport, Settings(**settings)) as run:
        if advised:
            return run.execute()
        list(run.results(run.plan.checks))
        return run.report()


def second_implementation(profile, chosen):
    start = import_module(f"quorumkit.faulty.{profile}").CORRECT
    return Fault(name="correct", mistake="", breaks=(), start=start, choices=chosen)


def varied_choices(profile):
    """Every combination, the defaults first. Of over 16, enough to hold each pair of values."""
    every = list(choices.combinations(Suites()[profile].profile.choices))
    if len(every) <= 16:
        return every
    candidates = [every[0], *Random(0).sample(every, 200)]
    pairs = [set(combinations(each.items(), 2)) for each in candidates]
    chosen, missing = [0], set().union(*pairs) - pairs[0]
    while missing:
        chosen.append(max(range(len(pairs)), key=lambda index: len(missing & pairs[index])))
        missing -= pairs[chosen[-1]]
    return [candidates[index] for index in chosen]


def failing(entries):
    return [name for name, entry in entries.items() if entry.status in FAILING]
