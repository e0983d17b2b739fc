"""Measures which kinds of check catch each fresh fault, and whether `explore` finds it."""

from functools import partial

from mutation.faults import catch_in, corpus_for_many_runs, run_of
from mutation.fresh import class_of, fresh_faults
from mutation.scores import FreshCatch
from mutation.workers import mapped
from quorumkit._kit.corpus import Corpus
from quorumkit._kit.disguises.checks import is_disguise
from quorumkit._kit.exploring.exploration import explore_fault, found_a_failure
from quorumkit._kit.suites import Suite
from quorumkit.plugin import Fault

EXPLORED_SCENARIOS = 400


def fresh_catches(suite: Suite, jobs: int) -> list[FreshCatch]:
    # Faults with the same choices meet the same scenarios, which are kept from one to the next.
    entries = sorted(fresh_faults(suite.profile.name), key=lambda each: [*each[1].choices.items()])
    return mapped(partial(_measured, corpus_for_many_runs(suite)), entries, jobs)


def _measured(corpus: Corpus, entry: tuple[str, Fault]) -> FreshCatch:
    batch, fault = entry
    (profile,) = corpus.suites
    with run_of(corpus, [fault], "standard") as run:
        report = run.execute()
    explored = explore_fault(
        corpus, profile, fault, scenarios=EXPLORED_SCENARIOS, seed=0, fail_fast=True
    )
    caught = catch_in(report, [fault], corpus.suites[profile].profile.faults())
    failing = {name: check for name, check in report.checks.items() if check.failures}
    kinds = {"disguise" if is_disguise(name) else check.kind for name, check in failing.items()}
    return FreshCatch(
        fault=fault.name,
        batch=batch,
        kind=class_of(fault).KIND,
        caught_by=sorted(kinds),
        is_explored=found_a_failure(explored),
        is_rightly_named=bool(caught.named_by_a_cause),
        causes=caught.causes,
        says_when=any(each.only_when for check in failing.values() for each in check.failures),
        lookalikes=caught.lookalikes,
        wrong_lookalikes=caught.wrong_lookalikes,
    )
