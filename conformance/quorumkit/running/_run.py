"""One run of the suite against one implementation."""

import contextlib
from collections.abc import Callable, Generator, Iterator, Sequence
from functools import partial
from typing import Self

from quorumkit.adapters import Transport
from quorumkit.corpus import Check, Corpus
from quorumkit.reporting.model import CheckReport, Report
from quorumkit.running._assembly import assemble
from quorumkit.running._claims import Claims
from quorumkit.running._fixtures import run_fixtures
from quorumkit.running._generated import run_generated
from quorumkit.running._job import GeneratedJob, Task
from quorumkit.running._settings import Settings
from quorumkit.running._tally import skipped
from quorumkit.running.digests import corpus_digest, digests_of
from quorumkit.running.judge import Judge
from quorumkit.running.plan import make_plan
from quorumkit.running.session import Session


class Run:
    """Connects and plans when it is made. Use it in a `with`, which stops the adapter."""

    def __init__(self, corpus: Corpus, transport: Transport, settings: Settings) -> None:
        self.corpus = corpus
        self._settings = settings
        self._entries: dict[str, CheckReport] = {}
        connection = transport.connect()
        self.session = Session(transport, connection)
        try:
            self._hello = connection.hello
            self._claims = Claims(self._hello, transport.traits, corpus, settings)
            self.plan = make_plan(corpus, self._claims.by_profile, settings)
            self.digests = dict(self._digests())
            """Of every check of the claimed profiles."""
        except BaseException:
            self.session.close()
            raise
        self.judges = {
            name: Judge.over(transport.traits, corpus.suites[name], claim)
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
        with contextlib.closing(self._results(checks)) as results:
            for name, entry in results:
                self._entries[name] = entry
                yield name, entry

    def report(self, *, interrupted: bool = False) -> Report:
        """Of the checks that have run so far."""
        depth = self._settings.depth
        entries = {
            name: self._entries.get(name)
            or skipped(check, self.plan.skipped.get(name, "not reached"), depth)
            for name, check in self.corpus.checks.items()
        }
        return assemble(
            corpus=self.corpus,
            digest=corpus_digest(self.digests),
            settings=self._settings,
            transport=self.session.transport,
            identity=self._hello.implementation,
            claims=self._claims,
            plan=self.plan,
            entries=entries,
            record=self.session.record,
            interrupted=interrupted,
        )

    def _digests(self) -> Iterator[tuple[Check, list[str]]]:
        corpus = self.corpus
        for profile in self._claims.by_profile:
            digests = partial(digests_of, suite=corpus.suites[profile], edition=corpus.edition)
            checks = [check for check in corpus.checks.values() if check.profile == profile]
            yield from ((check, digests(check)) for check in checks if check.probes)
            # Hashing a third party's generator runs its code.
            for check in (check for check in checks if check.generator):
                with self.session.containing(profile, repr(check.name)):
                    yield check, digests(check)

    def _results(self, checks: Sequence[Check]) -> Generator[tuple[str, CheckReport]]:
        session = self.session
        for profile, judge in self.judges.items():
            if fixtures := [check for check in checks if check.probes and check.profile == profile]:
                with session.containing(profile, f"the rest of the fixtures of {profile}"):
                    yield from run_fixtures(fixtures, self.digests, judge, session)
        generated = [
            check
            for check in checks
            if check.generator
            and check in self.digests
            and check.profile not in self.session.record.abandoned
        ]
        # Invariants are short, and so fill the gaps at the end.
        generated.sort(key=lambda check: check.kind == "property")
        if self._settings.jobs > 1 and len(generated) > 1 and session.transport.traits.parallel:
            yield from self._in_parallel(generated)
            return
        for check in generated:
            judge, digests, edition = (
                self.judges[check.profile],
                self.digests[check],
                self.corpus.edition,
            )
            if entry := run_generated(check, digests, judge, session, self._settings, edition):
                yield check.name, entry

    def _in_parallel(self, checks: Sequence[Check]) -> Iterator[tuple[str, CheckReport]]:
        from quorumkit.running._workers import Death, in_parallel

        self.session.close()
        job = GeneratedJob(self.session.transport, self._settings, self.corpus.edition)
        tasks = [
            Task(check.name, self.digests[check], self.judges[check.profile].claim)
            for check in checks
        ]
        with contextlib.closing(in_parallel(job, tasks, self._settings.jobs)) as results:
            for task, result in results:
                if not isinstance(result, Death):
                    self.session.record.add(result.record)
                    if result.entry:
                        yield task.check, result.entry
                elif result.is_final:
                    why = f"{task.check!r}, since a second worker process {result.how} in it."
                    self.session.record.not_run.append(why)
                else:
                    self.session.record.notes.append(
                        f"A worker process {result.how}, so {task.check!r} was started again."
                    )
