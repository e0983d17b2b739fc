"""One run of the suite against one implementation."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, Self

from quorumkit.adapters import Transport
from quorumkit.corpus import Check, Corpus
from quorumkit.reporting.model import CheckReport, Report, Totals
from quorumkit.running._assembly import assemble
from quorumkit.running._claims import Claims
from quorumkit.running._fixtures import run_fixtures
from quorumkit.running._generated import run_generated
from quorumkit.running._settings import Settings
from quorumkit.running._tally import skipped
from quorumkit.running.judge import Judge
from quorumkit.running.plan import make_plan
from quorumkit.running.session import Session


class _Done(NamedTuple):
    name: str
    entry: CheckReport
    scenarios: int
    steps: int
    abandoned: dict[str, str]


class Run:
    """Connects and plans when it is made. Use it in a `with`, which stops the adapter."""

    def __init__(self, corpus: Corpus, transport: Transport, settings: Settings) -> None:
        self._corpus = corpus
        self._settings = settings
        self._entries: dict[str, CheckReport] = {}
        connection = transport.connect()
        self.session = Session(transport, connection)
        try:
            self._hello = connection.hello
            self._claims = Claims(self._hello, transport.traits, corpus, settings)
            self.plan = make_plan(corpus, self._claims.by_profile, settings)
        except BaseException:
            self.session.close()
            raise
        self.judges = {
            name: Judge(corpus.suites[name], claim, transport.traits.runs_command)
            for name, claim in self._claims.by_profile.items()
        }

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.session.close()

    def execute(self, progress: Callable[[int, int], None] = lambda done, total: None) -> Report:
        """Runs the plan. After Ctrl-C, the report has what finished and is marked `interrupted`."""
        try:
            for done, _ in enumerate(self.results(self.plan.checks), 1):
                progress(done, len(self.plan.checks))
        except KeyboardInterrupt:
            return self.report(interrupted=True)
        return self.report()

    def results(self, checks: Sequence[Check]) -> Iterator[tuple[str, CheckReport]]:
        """Runs these checks of the plan, and gives each entry as it is ready."""
        for name, entry in self._results(checks):
            self._entries[name] = entry
            yield name, entry

    def report(self, *, interrupted: bool = False) -> Report:
        """Of the checks that have run so far."""
        depth = self._settings.depth
        entries = {
            name: self._entries.get(name)
            or skipped(check, self.plan.skipped.get(name, "not reached"), depth)
            for name, check in self._corpus.checks.items()
        }
        return assemble(
            corpus=self._corpus,
            settings=self._settings,
            traits=self.session.transport.traits,
            identity=self._hello.implementation,
            claims=self._claims,
            entries=entries,
            totals=Totals(scenarios=self.session.scenarios, steps=self.session.steps),
            abandoned=self.session.abandoned,
            interrupted=interrupted,
        )

    def _results(self, checks: Sequence[Check]) -> Iterator[tuple[str, CheckReport]]:
        for profile, judge in self.judges.items():
            if fixtures := [check for check in checks if check.probes and check.profile == profile]:
                yield from run_fixtures(fixtures, judge, self.session)
        generated = [c for c in checks if c.generator and c.profile not in self.session.abandoned]
        # Invariants are short, and so fill the gaps at the end.
        generated.sort(key=lambda check: check.kind == "property")
        if (
            self._settings.jobs > 1
            and len(generated) > 1
            and self.session.transport.traits.parallel
        ):
            yield from self._in_parallel(generated)
        else:
            yield from (self._generate(check)[:2] for check in generated)

    def _in_parallel(self, checks: Sequence[Check]) -> Iterator[tuple[str, CheckReport]]:
        from quorumkit.running._pool import in_parallel

        session, jobs = self.session, self._settings.jobs
        session.close()
        results = in_parallel(
            lambda at: self._generate(checks[at]), len(checks), jobs, session.close
        )
        with contextlib.closing(results):
            for done in results:
                session.scenarios += done.scenarios
                session.steps += done.steps
                session.abandoned.update(done.abandoned)
                yield done.name, done.entry

    def _generate(self, check: Check) -> _Done:
        session = self.session
        scenarios, steps = session.scenarios, session.steps
        entry = run_generated(check, self.judges[check.profile], session, self._settings)
        return _Done(
            check.name,
            entry,
            session.scenarios - scenarios,
            session.steps - steps,
            session.abandoned,
        )
