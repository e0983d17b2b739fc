"""Measures which kinds of check catch each fresh fault."""

from functools import partial

from msgspec import Struct

from mutation.faults import catch_in, run_of
from mutation.fresh import class_of, fresh_faults
from mutation.workers import mapped
from quorumkit._kit.corpus import Corpus
from quorumkit._kit.disguises.checks import is_disguise
from quorumkit.plugin import Fault

KINDS_OF_CHECK = ("fixture", "sweep", "property", "disguise")


class FreshCatch(Struct, frozen=True, kw_only=True):
    fault: str
    batch: str
    kind: str
    caught_by: list[str]
    """The kinds of check that it fails at standard depth."""
    is_explored: bool = False
    """Whether `explore` finds it."""
    is_rightly_named: bool
    named: int
    causes: int
    says_when: bool
    """Whether some failure says what it depends on."""


def fresh_catches(corpus: Corpus, jobs: int) -> list[FreshCatch]:
    (profile,) = corpus.suites
    return mapped(partial(_measured, corpus), fresh_faults(profile), jobs)


def _measured(corpus: Corpus, entry: tuple[str, Fault]) -> FreshCatch:
    batch, fault = entry
    with run_of(corpus, [fault], "standard") as run:
        report = run.execute()
    caught = catch_in(report, [fault], ())
    failing = {name: check for name, check in report.checks.items() if check.failures}
    kinds = {"disguise" if is_disguise(name) else check.kind for name, check in failing.items()}
    return FreshCatch(
        fault=fault.name,
        batch=batch,
        kind=class_of(fault).KIND,
        caught_by=[kind for kind in KINDS_OF_CHECK if kind in kinds],
        is_rightly_named=bool(caught.named_by_a_cause),
        named=len(caught.named),
        causes=caught.causes,
        says_when=any(each.only_when for check in failing.values() for each in check.failures),
    )
