"""Runs one profile's suite, in process, against its second implementation or one of its faults."""

import functools
from importlib import import_module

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


def report_on(profile, fault, **settings):
    corpus = corpus_of(profile)
    transport = InProcess.faulty(corpus.suites[profile].profile, fault)
    with Run(corpus, transport, Settings(**settings)) as run:
        return run.execute()


def second_implementation(profile, choices):
    start = import_module(f"quorumkit.faulty.{profile}").CORRECT
    return Fault(name="correct", mistake="", breaks=(), start=start, choices=choices)


def failing(entries):
    return [name for name, entry in entries.items() if entry.status in FAILING]
