"""The example profile, which is small enough to test the kit's core quickly."""

import sys
from dataclasses import replace

from quorumkit._kit.corpus import load_corpus
from quorumkit._kit.plan import Settings
from quorumkit._kit.run import Run
from quorumkit._kit.spec import read_spec
from quorumkit._kit.suites import Suite
from quorumkit._kit.transports.inprocess import InProcess
from quorumkit.plugin import Fault
from tests_support.samples import ROOT

sys.path.append(str(ROOT / "conformance/examples/weighted-profile"))
from quorumkit_weighted import PROFILE

SUITES = {"weighted": Suite(PROFILE, read_spec(PROFILE.folder / "spec.md"))}
SWEEP, INVARIANT = PROFILE.sweeps[0].check, PROFILE.invariants[0].check


def change_profile(monkeypatch, **fields):
    """Gives the profile other fields for the rest of a test."""
    suite = Suite(replace(PROFILE, **fields), SUITES["weighted"].spec)
    monkeypatch.setitem(SUITES, "weighted", suite)


def start(change, *, fixtures=(), **settings):
    """A run of the reference with `change(holders, result, memory)` applied to each result."""

    def process():
        memory = []

        def engine(steps, choices):
            results = PROFILE.reference(steps, choices)
            return [change(s["holders"], r, memory) for s, r in zip(steps, results, strict=True)]

        return engine

    transport = InProcess.faulty(
        PROFILE, Fault(name="sample", mistake="", breaks=(), start=process)
    )
    return Run(load_corpus(fixtures, suites=SUITES), transport, Settings(**settings))


def report_on(change, **options):
    with start(change, **options) as run:
        return run.execute()


def correct(holders, result, memory):
    return result


def loses_total(when):
    return lambda holders, result, memory: {**result, "total": -1} if when(holders) else result


def large_third(holders):
    return len(holders) > 2 and holders[2]["shares"] >= 70_000


def leaks(holders, result, memory):
    """Once it has seen a meeting of five, it is wrong about every later one."""
    memory += [True] * (len(holders) == 5)
    return {**result, "total": -1} if len(holders) == 5 and len(memory) > 1 else result
