"""One run of the suite against one implementation, from its `hello` to its report."""

import contextlib
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import Self, TypeAlias

from msgspec.structs import asdict, replace

from _quorumkit_common import __version__
from quorumkit._kit.cases import skipped
from quorumkit._kit.checks import Check
from quorumkit._kit.claims import Claims
from quorumkit._kit.corpus import Corpus
from quorumkit._kit.digests import corpus_digest, digests_of
from quorumkit._kit.disguises.checks import is_disguise
from quorumkit._kit.editions import NEWEST
from quorumkit._kit.failures import Outcome
from quorumkit._kit.inquiry import Inquiry
from quorumkit._kit.judge import Judge
from quorumkit._kit.plan import Plan, Settings, is_claimed, make_plan
from quorumkit._kit.probing.advice import Adviser
from quorumkit._kit.progress import Meter, Progress
from quorumkit._kit.report import model
from quorumkit._kit.report.display import as_unicode, shortened
from quorumkit._kit.report.grading import blocks, graded
from quorumkit._kit.report.model import CheckReport, Report
from quorumkit._kit.report.rerun import timeout_option
from quorumkit._kit.report.wording import on_only_fixtures
from quorumkit._kit.run_fixtures import run_fixtures
from quorumkit._kit.run_generated import GeneratedChecks, GeneratedJob, Task
from quorumkit._kit.run_house import HouseRun
from quorumkit._kit.session import Record, Session
from quorumkit._kit.survey import Fixtures, Survey
from quorumkit._kit.transports import Claim, Identity, Traits, Transport
from quorumkit._kit.transports.process import split_command
from quorumkit._kit.transports.secrets import hider, shown_command

_Tell: TypeAlias = Callable[[str, int], None]
"""Takes the string of a generated check that is under way, and the number of its cases so far."""
Excuse: TypeAlias = Callable[[str, CheckReport], CheckReport]
"""Takes a check's string and entry, and gives the entry as it stands under a baseline."""


def unexcused(name: str, entry: CheckReport) -> CheckReport:
    return entry


class Run:
    """Connects and plans when it is made. Use it in a `with`, which stops the adapter."""

    def __init__(self, corpus: Corpus, transport: Transport, settings: Settings) -> None:
        self.corpus = corpus
        self.settings = settings
        self._entries: dict[str, CheckReport] = {}
        self._advisers: dict[str, Adviser] = {}
        self._stopped_at: str | None = None
        connection = transport.connect()
        self.session = Session(transport, connection)
        self._generated = GeneratedChecks(self.session, settings, corpus.edition)
        try:
            self._hello = connection.hello
            self._claims = Claims(self._hello, transport.traits, corpus, settings)
            self.plan = make_plan(corpus, self._claims.by_profile, settings)
            self.digests = dict(self._digests())
            """Of every check of the claimed profiles, but for house rules."""
        except BaseException:
            self.session.close()
            raise
        self.judges = {
            name: Judge.over(transport.traits, corpus.suites[name], claim)
            for name, claim in self._claims.by_profile.items()
        }
        self._inquiries = {
            name: Inquiry(self._survey(judge)) for name, judge in self.judges.items()
        }
        self._causes: list[model.Cause] = []
        self.house = HouseRun(corpus, self.judges, transport)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.session.close()
        self.house.session.close()

    def execute(
        self, progress: Progress = lambda done, total: None, excuse: Excuse = unexcused
    ) -> Report:
        """Runs the plan. After Ctrl-C, the report has what finished and is marked `interrupted`.

        With `fail_fast`, it stops at the first check that blocks in spite of `excuse`.
        """
        fail_fast, strict = self.settings.fail_fast, self.settings.strict
        meter = Meter(self.plan.checks, self._size_of, progress)

        def run(*, house: bool) -> None:
            checks = [check for check in self.plan.checks if check.house == house]
            with contextlib.closing(self.results(checks, meter.reach)) as results:
                for name, entry in results:
                    meter.finish(name, entry.cases.total if entry.cases else 0)
                    if fail_fast and blocks(excuse(name, entry), strict=strict):
                        self._stopped_at = name
                        break
            self.close()  # What follows starts its own, and some cannot run twice at once.

        try:
            run(house=False)
            self._trace_causes()
            self._entries = self.advised(self._entries)
            # They come last, in case one takes down a server that cannot be started again.
            if not self._stopped_at:
                run(house=True)
        except KeyboardInterrupt:
            return self.report(interrupted=True)
        return self.report()

    def results(
        self, checks: Sequence[Check], tell: _Tell = lambda check, cases: None
    ) -> Generator[tuple[str, CheckReport]]:
        """Runs these checks of the plan, and gives each entry as it is ready."""
        if others := [check for check in checks if not check.house]:
            self.house.session.close()
            with contextlib.closing(self._results(others, tell)) as results:
                for name, entry in results:
                    self._entries[name] = entry
                    yield name, entry
        if house := [check for check in checks if check.house]:
            self.session.close()
            yield from self.house.results(house)

    def advised(self, entries: Mapping[str, CheckReport]) -> dict[str, CheckReport]:
        """These entries, with the other choices that would mend their failures, if any fit."""
        advised = dict(entries)
        for profile, judge in self.judges.items():
            own = {n: e for n, e in entries.items() if e.profile == profile and not e.house}
            failed = {name: entry for name, entry in own.items() if entry.failures}
            if failed and judge.claim.choices and profile not in self.session.record.abandoned:
                if profile not in self._advisers:
                    checks = self.corpus.checks_of(profile)
                    self._advisers[profile] = Adviser(judge, checks, self.session.transport)
                with self.session.containing(profile, "the search for better choices"):
                    advised |= self._advisers[profile].advised(failed)
        return advised

    def report(self, *, interrupted: bool = False) -> Report:
        """The report on the checks that have run so far."""
        depth = self.settings.depth
        entries = {
            name: self._entries.get(name)
            or skipped(check, self.plan.skipped.get(name, "not reached"), depth)
            for name, check in self.corpus.checks.items()
            if not check.house
        }
        report = assemble(
            corpus=self.corpus,
            digest=corpus_digest(self.digests),
            settings=self.settings,
            transport=self.session.transport,
            identity=self._hello.implementation,
            claims=self._claims,
            plan=self.plan,
            entries=entries,
            causes=self._causes,
            record=self.session.record,
            interrupted=interrupted,
            remarks=self._on_stopping(),
        )
        return self.house.added_to(report, self.plan)

    @cached_property
    def _selected(self) -> list[Check]:
        """The checks of this run and of its other shards, but for house rules."""
        reasons, checks = self.plan.skipped, self.corpus.checks.values()
        return [c for c in checks if reasons.get(c.name) in (None, "other shard") and not c.house]

    @property
    def _for_questions(self) -> Transport | None:
        """The transport, unless each further scenario would cost a process."""
        return None if self.session.transport.traits.sample else self.session.transport

    def _survey(self, judge: Judge) -> Survey:
        selected = {check.name for check in self._selected}
        # A generated failure is blamed with the help of every fixture.
        needs_all = any(c.generator and c.profile == judge.claim.profile for c in self._selected)

        def may_send(check: Check) -> bool:
            is_excluded = any(text in check.name for text in self.settings.excludes)
            return check.name in selected or (needs_all and not is_excluded)

        fixtures = Fixtures(judge, partial(self.corpus.checks_of, judge.claim.profile))
        return Survey(fixtures, self._for_questions, may_send)

    def _trace_causes(self) -> None:
        """It does not for just one fixture, whose rerun must be quick and send nothing else."""
        if self._stopped_at or [check.kind for check in self._selected] == ["fixture"]:
            return
        for profile, inquiry in self._inquiries.items():
            is_abandoned = profile in self.session.record.abandoned
            with self.session.containing(profile, "the search for causes"):
                transport = None if is_abandoned else self._for_questions
                self._causes += inquiry.causes(self._entries, transport)

    def _on_stopping(self) -> list[str]:
        done = self._entries.keys() | self.house.entries.keys()
        left = sum(check.name not in done for check in self.plan.checks)
        if self._stopped_at is None or not left:
            return []
        return [
            f"--fail-fast stopped the run at {self._stopped_at!r}, "
            f"so {left:,} of its {len(self.plan.checks):,} checks did not run."
        ]

    def _digests(self) -> Iterator[tuple[Check, list[str]]]:
        corpus = self.corpus
        for profile in self._claims.by_profile:
            digests = partial(digests_of, suite=corpus.suites[profile], edition=corpus.edition)
            checks = [c for c in corpus.checks.values() if c.profile == profile and not c.house]
            yield from ((check, digests(check)) for check in checks if check.assertions)
            # Hashing a third party's generator runs its code.
            for check in (check for check in checks if check.generator):
                with self.session.containing(profile, repr(check.name)):
                    yield check, digests(check)

    def _size_of(self, check: Check) -> int:
        if check.generator is None:
            return len(check.assertions)
        # A generator that raises is reported when its check runs.
        with contextlib.suppress(Exception):
            return self._generated.size_of(check, self.judges[check.profile])
        return 0

    def _results(self, checks: Sequence[Check], tell: _Tell) -> Generator[tuple[str, CheckReport]]:
        with contextlib.closing(self._outcomes(checks, tell)) as outcomes:
            for check, outcome in outcomes:
                entry = self._explained(check, outcome) if outcome.findings else outcome.entry
                if entry:
                    yield check.name, entry

    def _explained(self, check: Check, outcome: Outcome) -> CheckReport | None:
        with self.session.containing(check.profile, repr(check.name)):
            return self._inquiries[check.profile].entry(check, outcome)
        return None

    def _outcomes(self, checks: Sequence[Check], tell: _Tell) -> Generator[tuple[Check, Outcome]]:
        session = self.session
        for profile, inquiry in self._inquiries.items():
            if fixtures := [
                check for check in checks if check.assertions and check.profile == profile
            ]:
                with session.containing(profile, f"the rest of the fixtures of {profile}"):
                    yield from run_fixtures(fixtures, self.digests, inquiry.survey, session)
        generated = [
            check
            for check in checks
            if check.generator
            and check in self.digests
            and check.profile not in self.session.record.abandoned
        ]
        # This is the order of one job, and it decides where --fail-fast stops. A pool mixes it.
        generated.sort(key=lambda check: check.kind == "property")
        if self.settings.jobs > 1 and len(generated) > 1 and session.transport.traits.parallel:
            yield from self._in_parallel(generated, tell)
            return
        for check in generated:
            judge, digests = self.judges[check.profile], self.digests[check]
            if outcome := self._generated.run(check, digests, judge, partial(tell, check.name)):
                yield check, outcome

    def _in_parallel(self, checks: Sequence[Check], tell: _Tell) -> Iterator[tuple[Check, Outcome]]:
        from quorumkit._kit.pool import Death, UnderWay, in_parallel

        self.session.close()
        job = GeneratedJob(self.session.transport, self.settings, self.corpus.edition)
        folders = {each.profile.name: each.profile.folder for each in self.corpus.folder_suites}
        tasks = [
            Task(
                check.name,
                self.digests[check],
                self.judges[check.profile].claim,
                folders.get(check.profile),
            )
            for check in checks
        ]
        # In order, a run stops at the same check whichever worker is the quickest.
        news = in_parallel(
            job,
            tasks,
            self.settings.jobs,
            in_order=self.settings.fail_fast,
            group_of=lambda task: task.claim.profile if is_disguise(task.check) else None,
        )
        with contextlib.closing(news) as results:
            for task, result in results:
                if isinstance(result, UnderWay):
                    tell(task.check, result.done)
                elif not isinstance(result, Death):
                    self.session.record.add(result.record)
                    if result.outcome:
                        yield self.corpus.checks[task.check], result.outcome
                elif result.is_final:
                    why = f"{task.check!r}, since a second worker process {result.how} in it."
                    self.session.record.not_run.append(why)
                else:
                    self.session.record.notes.append(
                        f"A worker process {result.how}, so {task.check!r} was started again."
                    )


def assemble(
    *,
    corpus: Corpus,
    digest: str,
    settings: Settings,
    transport: Transport,
    identity: Identity,
    claims: Claims,
    plan: Plan,
    entries: dict[str, model.CheckReport],
    causes: list[model.Cause],
    record: Record,
    interrupted: bool,
    remarks: list[str],
) -> model.Report:
    notes = [*remarks, *claims.notes, *plan.notes, *transport.notes, *sorted(set(record.notes))]
    folders = [each.profile.name for each in corpus.folder_suites]
    hide = hider(transport.traits.secrets)

    def short(said: object) -> str:
        return shortened(as_unicode(hide(str(said))), 200)

    known = {key: said for key, said in asdict(identity).items() if said is not None}
    report = model.Report(
        verdict="partial",
        implementation=model.Implementation(**{key: short(said) for key, said in known.items()}),
        claims={
            name: model.Claims(
                features=sorted(claim.features),
                choices=dict(claim.choices),
                omits=list(map(short, sorted(claim.omits)[:100])),
            )
            for name, claim in claims.by_profile.items()
        },
        run=replace(
            _run_settings(corpus, digest, settings, plan, transport.traits, claims.overrides),
            specs=[name for name in folders if name in claims.by_profile],
        ),
        interrupted=interrupted,
        notes=list(map(as_unicode, notes + _giving_up(record.abandoned))),
        not_run=list(map(as_unicode, claims.not_run + sorted(record.not_run))),
        totals=model.Totals(scenarios=record.scenarios, steps=record.steps),
        causes=causes,
        checks=entries,
        requirements=dict(_requirements(corpus, claims.by_profile)),
        specifications={name: corpus.suites[name].spec.markdown for name in claims.by_profile},
    )
    return graded(replace(report, notes=[*report.notes, *on_only_fixtures(report)]))


def _requirements(
    corpus: Corpus, claims: Mapping[str, Claim]
) -> Iterator[tuple[str, model.RequirementReport]]:
    tested = {
        id
        for check in corpus.checks.values()
        if is_claimed(claims.get(check.profile), check.features, check.choices)
        for id in check.requirements
    }
    is_whole = corpus.built_in and not corpus.is_excerpt
    for name in corpus.suites:
        for id, requirement in corpus.requirements(name).items():
            binds = is_claimed(claims.get(name), requirement.features, requirement.choices)
            entry = model.RequirementReport(
                status="skip",
                checks=[],
                profile=name,
                level=requirement.level,
                text=requirement.text,
                lines=(requirement.line, requirement.last_line),
                untested=(is_whole or bool(corpus.suites[name].folder))
                and binds
                and id not in tested,
            )
            yield id, entry


def _run_settings(
    corpus: Corpus,
    digest: str,
    settings: Settings,
    plan: Plan,
    traits: Traits,
    overrides: list[str],
) -> model.RunSettings:
    base = ["quorumkit", "run", *traits.arguments, *_each("--fixtures", settings.fixtures)]
    base += _each("--spec", settings.specs)
    base += _each("--reference", map(shown_command, map(split_command, settings.references)))
    base += _each("--allow-python", settings.allowed)
    base += [] if corpus.built_in else ["--no-builtin"]
    base += _each("--feature", (override for override in overrides if "=" not in override))
    base += _each("--choice", (override for override in overrides if "=" in override))
    base += [] if corpus.edition == NEWEST else ["--edition", str(corpus.edition)]
    base += [] if settings.depth == "standard" else ["--depth", settings.depth]
    base += ["--seed", str(settings.seed)] if settings.seed else []
    base += ["--strict"] if settings.strict else []
    rest = timeout_option(settings.timeout) + _selection(settings, plan)
    rest += ["--fail-fast"] if settings.fail_fast else []
    # `merge` takes this off the end.
    rest += ["--shard", "{}/{}".format(*settings.shard)] if settings.shard else []
    return model.RunSettings(
        kit_version=__version__,
        edition=corpus.edition,
        corpus_digest=digest,
        depth=settings.depth,
        seed=settings.seed,
        transport=traits.name,
        command=list(map(as_unicode, base + rest)),
        base_command=list(map(as_unicode, base)),
        overrides=overrides,
        built_in=corpus.built_in,
        strict=settings.strict,
        shard=settings.shard,
        timeout=settings.timeout,
    )


def _selection(settings: Settings, plan: Plan) -> list[str]:
    # By name, the failed checks can be repeated anywhere. But that would move them between shards.
    if plan.failed and not settings.shard:
        return _each("--check", plan.failed)
    return [
        *_each("--profile", settings.profiles),
        *_each("--check", settings.checks),
        *_each("--requirement", settings.requirements),
        *_each("--match", settings.matches),
        *_each("--exclude", settings.excludes),
        *(["--last-failed"] if plan.failed else []),
    ]


def _each(option: str, values: Iterable[str]) -> list[str]:
    return [word for value in values for word in (option, value)]


def _giving_up(abandoned: Mapping[str, str]) -> list[str]:
    if not abandoned:
        return []
    why = next(iter(abandoned.values()))
    return [f"Gave up on the rest of {', '.join(sorted(abandoned))}: {why}"]
