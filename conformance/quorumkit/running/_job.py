"""A worker's part of a run. It loads the profiles by name, and none of their fixtures."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from quorumkit.adapters import Claim, Transport
from quorumkit.corpus import Suites, generated_checks
from quorumkit.reporting.model import CheckReport
from quorumkit.running._generated import run_generated
from quorumkit.running._record import Record
from quorumkit.running._settings import Settings
from quorumkit.running.collector import tune_for_scenarios
from quorumkit.running.judge import Judge
from quorumkit.running.session import Session


class Task(NamedTuple):
    check: str
    digests: list[str]
    claim: Claim


class Done(NamedTuple):
    entry: CheckReport | None
    record: Record


@dataclass
class GeneratedJob:
    transport: Transport
    settings: Settings
    edition: int

    @cached_property
    def _session(self) -> Session:
        tune_for_scenarios()
        return Session(self.transport)

    @cached_property
    def _suites(self) -> Suites:
        return Suites()

    def perform(self, task: Task) -> Done:
        session, suite = self._session, self._suites[task.claim.profile]
        session.record = Record(abandoned=session.record.abandoned)
        check = next(check for check in generated_checks(suite) if check.name == task.check)
        judge = Judge.over(self.transport.traits, suite, task.claim)
        entry = run_generated(check, task.digests, judge, session, self.settings, self.edition)
        return Done(entry, session.record)

    def close(self) -> None:
        self._session.close()
