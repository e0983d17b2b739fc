"""Runs one profile's suite, in process, against its specimen or one of its faults."""

import functools
from importlib import import_module

from quorumkit.adapters.inprocess import InProcess
from quorumkit.corpus import Suites, load_corpus
from quorumkit.plugin import Fault
from quorumkit.running import Run, Settings

FAILING = ("error", "fail", "warn")


@functools.cache
def corpus_of(profile):
    return load_corpus(suites={profile: Suites()[profile]})


def report_on(profile, fault, **settings):
    corpus = corpus_of(profile)
    transport = InProcess.faulty(corpus.suites[profile].profile, fault)
    with Run(corpus, transport, Settings(**settings)) as run:
        return run.execute()


def specimen(profile, choices):
    start = import_module(f"quorumkit.profiles.{profile}.faults").SPECIMEN
    return Fault(name="specimen", mistake="", breaks=(), start=start, choices=choices)


def failing(entries):
    return [name for name, entry in entries.items() if entry.status in FAILING]
