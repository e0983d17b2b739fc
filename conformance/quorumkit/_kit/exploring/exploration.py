"""One exploration of one implementation, from its `hello` to its report."""

import hashlib
import math
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Self, TypeAlias

from hypothesis.database import DirectoryBasedExampleDatabase, ExampleDatabase
from msgspec.structs import replace

from quorumkit._kit.claims import Claims
from quorumkit._kit.corpus import Corpus
from quorumkit._kit.digests import corpus_digest
from quorumkit._kit.errors import BadUsage
from quorumkit._kit.exploring.drawing import Grammar, Untyped
from quorumkit._kit.exploring.search import Limits, Search
from quorumkit._kit.exploring.trials import TimedSession
from quorumkit._kit.inquiry import Inquiry
from quorumkit._kit.judge import Judge
from quorumkit._kit.plan import Settings, make_plan
from quorumkit._kit.probing.advice import Adviser
from quorumkit._kit.profile import Fault
from quorumkit._kit.report.grading import blocks, graded
from quorumkit._kit.report.model import Cause, CheckReport, Report, RunSettings
from quorumkit._kit.run import assemble
from quorumkit._kit.survey import Fixtures, Survey
from quorumkit._kit.transports import Claim, Transport
from quorumkit._kit.transports.inprocess import InProcess

Progress: TypeAlias = Callable[[int, int], None]
"""Takes the number of scenarios that were sent, and of the kinds of failure that were found."""

OVERRUN = 5.0
"""The seconds for which a failure may still be shrunk when its profile's turn is over."""
_LONGEST_TURN = 30.0
"""In seconds. The profiles take turns, so that a long search that is interrupted has seen all."""


class Exploration:
    """Connects when it is made. Use it in a `with`, which stops the adapter."""

    def __init__(
        self,
        corpus: Corpus,
        transport: Transport,
        settings: Settings,
        database: Path | None = None,
        progress: Progress = lambda scenarios, findings: None,
    ) -> None:
        """Raises `BadUsage` if there is nothing to search, or a selected profile cannot be."""
        self._corpus = corpus
        self._settings = settings
        self._database = database
        self._progress = progress
        self._notes: list[str] = []
        self._entries: dict[str, CheckReport] = {}
        self._causes: list[Cause] = []
        self._is_interrupted = False
        connection = transport.connect()
        self._session = TimedSession(transport, connection)
        try:
            self._hello = connection.hello
            self._claims = Claims(self._hello, transport.traits, corpus, settings)
            self._plan = make_plan(corpus, self._claims.by_profile, settings)
            self.judges = {
                name: Judge.over(transport.traits, corpus.suites[name], claim)
                for name, claim in self._claims.by_profile.items()
                if name in settings.profiles or not settings.profiles
            }
            self._searches = dict(self._prepared())
            if not self._searches:
                said = [*self._notes, *self._claims.not_run, *self._session.record.not_run]
                why = " ".join(said or self._claims.notes) or "`hello` names no profile."
                raise BadUsage(f"there is nothing to explore. {why}")
        except BaseException:
            self._session.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._session.close()

    def for_seconds(self, seconds: float) -> Report:
        """Searches for this long. After Ctrl-C, the report has what was found by then."""
        options = ["--seconds", f"{seconds:.10g}"]
        return self._report(partial(self._take_turns, seconds), f"{seconds:.10g} s", options)

    def for_scenarios(self, scenarios: int, findings: float = math.inf) -> Report:
        """Draws this many scenarios in each profile, whatever the machine's speed."""

        def search() -> None:
            for name in self._searches:
                self._give_turn(
                    name, Search.explore, Limits(scenarios=scenarios, findings=findings)
                )

        return self._report(search, f"{scenarios:,} draws", [])

    def _prepared(self) -> Iterator[tuple[str, Search]]:
        for name, judge in self.judges.items():
            grammar = None
            with self._session.containing(name, f"the search in {name}"):
                try:
                    grammar = Grammar(judge, self._corpus.checks_of(name))
                except Untyped as why:
                    self._notes.append(f"Not explored: {why}")
            if grammar:
                database = self._database_for(judge.claim)
                yield name, Search(grammar, self._session, self._settings, database, self._tell)
            elif name in self._settings.profiles and self._notes:
                raise BadUsage(f"--profile {name}: {self._notes[-1]}")

    def _database_for(self, claim: Claim) -> ExampleDatabase | None:
        """Each implementation and claim has its own, since a stored failure that passes is lost."""
        if self._database is None:
            return None
        owner = (self._hello.implementation.name, sorted(claim.features), *claim.choices.items())
        digest = hashlib.sha256(ascii(owner).encode()).hexdigest()[:12]
        return DirectoryBasedExampleDatabase(self._database / f"{claim.profile}-{digest}")

    def _tell(self) -> None:
        findings = sum(len(search.trials.findings) for search in self._searches.values())
        self._progress(self._session.record.scenarios, findings)

    def _take_turns(self, seconds: float) -> None:
        end, names = time.monotonic() + seconds, list(self._searches)
        for name in names:
            self._give_turn(name, Search.replay, Limits(end + OVERRUN, end + OVERRUN))
        while names:
            cycles = max(math.ceil((end - time.monotonic()) / len(names) / _LONGEST_TURN), 1)
            turns = cycles * len(names)
            for done, name in enumerate(tuple(names)):
                now = time.monotonic()
                turn = (end - now) / (turns - done)
                grace = min(max(turn / 2, 1), OVERRUN)
                limits = Limits(now + turn, min(now + turn, end) + grace)
                if not self._give_turn(name, Search.explore, limits):
                    names.remove(name)
            if time.monotonic() >= end:
                return

    def _give_turn(self, name: str, act: Callable[[Search, Limits], None], limits: Limits) -> bool:
        """Returns whether the profile can be searched any further."""
        with self._session.containing(name, f"the rest of the search in {name}"):
            act(self._searches[name], limits)
            return name not in self._session.record.abandoned
        return False

    def _report(self, search: Callable[[], None], extent: str, options: list[str]) -> Report:
        try:
            search()
        except KeyboardInterrupt:
            self._is_interrupted = True
        self._session.close()  # What follows starts its own, and some cannot run twice at once.
        for name, each in self._searches.items():
            self._explain(name, each)
        for name in self._claims.by_profile.keys() - self._searches.keys():
            del self._claims.by_profile[name]
        report = assemble(
            corpus=self._corpus,
            digest=corpus_digest({}),
            settings=self._settings,
            transport=self._session.transport,
            identity=self._hello.implementation,
            claims=self._claims,
            plan=self._plan,
            entries=self._entries,
            causes=self._causes,
            record=self._session.record,
            interrupted=self._is_interrupted,
            remarks=[self._summary(), *self._notes],
        )
        return graded(replace(report, run=self._as_explored(report, extent, options)))

    def _explain(self, name: str, search: Search) -> None:
        """Blames and groups the failures as a run does, for which it may send the fixtures."""
        search.keep_undiagnosed()
        self._notes += search.trials.notes()
        outcomes = list(search.trials.outcomes())
        judge, transport = self.judges[name], self._session.transport
        fixtures = Fixtures(judge, partial(self._corpus.checks_of, name))
        may_ask = not (transport.traits.sample or name in self._session.record.abandoned)
        while True:
            asked = transport if may_ask and not self._is_interrupted else None
            inquiry = Inquiry(Survey(fixtures, asked))
            try:
                with self._session.containing(name, f"the report on {name}"):
                    entries = {check.name: inquiry.entry(check, each) for check, each in outcomes}
                    self._entries |= entries
                    causes = inquiry.causes(entries, asked)
                    if asked and judge.claim.choices and search.trials.findings:
                        adviser = Adviser(judge, self._corpus.checks_of(name), asked)
                        self._entries |= adviser.advised(entries)
                    self._causes += causes
                return
            except KeyboardInterrupt:  # Once more, then, without the adapter.
                self._is_interrupted = True

    def _summary(self) -> str:
        record = self._session.record
        drawn = ", ".join(
            f"{each.trials.drawn:,} in {name}" for name, each in self._searches.items()
        )
        return (
            f"Scenarios drawn: {drawn}. With those that the invariants derived, "
            f"{record.scenarios:,} ran, of {record.steps:,} steps in all."
        )

    def _as_explored(self, report: Report, extent: str, options: list[str]) -> RunSettings:
        settings, run = self._settings, report.run
        base = ["quorumkit", "explore", *run.base_command[2:]]
        base += [] if settings.seed else ["--seed", "0"]
        base += options
        rest = run.command[len(run.base_command) :]
        return replace(run, explored=extent, base_command=base, command=base + rest)


def explore_fault(
    corpus: Corpus,
    profile: str,
    fault: Fault,
    *,
    scenarios: int,
    seed: int,
    fail_fast: bool = False,
) -> Report:
    """Explores a written fault in this process, with no database and no limit on the time."""
    transport = InProcess.faulty(corpus.suites[profile].profile, fault)
    with Exploration(corpus, transport, Settings(seed=seed)) as exploration:
        return exploration.for_scenarios(scenarios, findings=1 if fail_fast else math.inf)


def found_a_failure(report: Report) -> bool:
    """As in a run, except that what the implementation does not support is no failure."""
    failed = (check for check in report.checks.values() if check.failures)
    return any(blocks(check, strict=report.run.strict) for check in failed) or bool(report.not_run)
