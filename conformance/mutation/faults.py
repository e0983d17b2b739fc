"""Runs a written fault through the whole runner, and reads the report as its user would."""

from typing import NamedTuple

from quorumkit._kit.corpus import Corpus
from quorumkit._kit.plan import Settings
from quorumkit._kit.report.model import Depth
from quorumkit._kit.run import Run
from quorumkit._kit.transports.inprocess import InProcess
from quorumkit.plugin import Fault, Profile

_FAILING = ("error", "fail", "warn")


class Catch(NamedTuple):
    fault: str
    named: list[str]
    """The requirements that the report shows as broken."""
    is_rightly_named: bool
    wrong_answers: list[str]
    """The checks that failed for an answer, not for a crash."""


def catch(corpus: Corpus, profile: Profile, fault: Fault, depth: Depth) -> Catch:
    with Run(corpus, InProcess.faulty(profile, fault), Settings(depth=depth)) as run:
        report = run.execute()
    named = [id for id, entry in report.requirements.items() if entry.status in _FAILING]
    checks = [name for name, entry in report.checks.items() if entry.status in ("fail", "warn")]
    return Catch(fault.name, named, not set(fault.breaks).isdisjoint(named), checks)
