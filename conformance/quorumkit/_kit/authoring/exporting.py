"""Turns the selected checks, or the failures of a report, into vectors."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

import msgspec
from msgspec import UNSET

from _quorumkit_common.errors import FileProblem
from quorumkit._kit.authoring.vectors import Origin, Vector, expected_result
from quorumkit._kit.checks import Assertion, Check
from quorumkit._kit.choices import defaults
from quorumkit._kit.claims import Claims
from quorumkit._kit.corpus import Corpus
from quorumkit._kit.errors import BadUsage, unknown
from quorumkit._kit.judge import Judge
from quorumkit._kit.matching import each_right_value
from quorumkit._kit.oracles import InvariantOracle
from quorumkit._kit.plan import Settings, is_claimed, select
from quorumkit._kit.profile import Invariant, Unspecified
from quorumkit._kit.report.model import CheckReport, Report
from quorumkit._kit.report.wording import counted
from quorumkit._kit.run_generated import context_for, drawn, swept
from quorumkit._kit.spec import Requirement
from quorumkit._kit.transports import Claim, Declared, Hello, Identity, Traits
from quorumkit._kit.values import Steps

_NO_REQUEST = "the kit tests that by running a command, and sends no request"


class Export:
    """Yields vectors one at a time. Afterwards, `notes` says what it left out, and why."""

    def __init__(self, corpus: Corpus, settings: Settings) -> None:
        self.notes: list[str] = []
        self._corpus = corpus
        self._settings = settings
        self._ids = count(1)

    def of_checks(self) -> Iterator[Vector]:
        """The scenarios that the selected checks send. Raises `BadUsage` before the first."""
        selected = select(self._corpus, self._settings)
        claims = self._claims(selected)
        judges: dict[Check, Judge] = {}
        left_out: list[Check] = []
        for check in selected:
            claim = self._claim_for(check, claims)
            if is_claimed(claim, check.features, check.choices):
                judges[check] = Judge(self._corpus.suites[check.profile], claim)
            else:
                left_out.append(check)
        self.notes += self._why_left_out(left_out, claims.by_profile)
        if not judges:
            raise BadUsage("\n".join(["there is nothing to export:", *self.notes]))
        if deeper := len(select(self._corpus, replace(self._settings, depth="deep"))) - len(
            selected
        ):
            self.notes.append(
                f"left out {counted(deeper, 'generated check')}: add --depth standard"
            )
        yield from self._of_fixtures(judges)
        for check, judge in judges.items():
            if check.generator and not judge.has_reference:
                self.notes.append(f"left out {check.name!r}, for want of a --reference")
                continue
            for steps in self._generated(check, judge) if check.generator else ():
                yield self._vector(steps, check.name, [_origin(check)], judge)

    def of_failures(self, report: Report, path: Path) -> Iterator[Vector]:
        """The scenario of each selected failure, under the claims of its report."""
        checks = {name: _as_check(name, entry) for name, entry in report.checks.items()}
        selected = select(replace(self._corpus, checks=checks), self._settings)
        failed = [check for check in selected if report.checks[check.name].failures]
        self.notes += (
            f"left out {name!r}, which did not fail"
            for name in self._settings.checks
            if not report.checks[name].failures
        )
        if not failed:
            self.notes.append(f"{path} has no failure among the selected checks")
        judges = {check.profile: self._judge_in(report, check.profile, path) for check in failed}
        for check in failed:
            judge, origins = judges[check.profile], [_origin(check)]
            for failure in report.checks[check.name].failures:
                if _needs_a_command(failure.steps, judge):
                    self.notes.append(f"left out a failure of {check.name!r}: {_NO_REQUEST}")
                    continue
                if failure.after:
                    yield self._vector(failure.after, "Sent before the failure", origins, judge)
                vector = self._vector(failure.steps, failure.message, origins, judge)
                if report.checks[check.name].house and vector.expected:
                    vector = msgspec.structs.replace(vector, expected=UNSET)
                    self._note_no_expected(vector, "the reference does not know house rules")
                yield vector

    def _claims(self, selected: Sequence[Check]) -> Claims:
        """The claims of an adapter that declares every profile and nothing else, overridden."""
        suites = self._corpus.suites
        for override in (*self._settings.features, *self._settings.choices):
            prefix = override.partition("=")[0].rpartition(":")[0]
            if prefix and prefix not in suites:
                raise BadUsage(f"{override}: {unknown('profile', prefix, suites)}")
        hello = Hello(1, Identity("export"), dict.fromkeys(suites, Declared()))
        # A name that two profiles share is then taken to be of the one that is exported.
        settings = replace(self._settings, profiles=tuple(check.profile for check in selected))
        return Claims(hello, Traits(name="export"), self._corpus, settings)

    def _claim_for(self, check: Check, claims: Claims) -> Claim:
        """The profile's claim, and what the check or its requirement needs if it was named."""
        suite, claim = self._corpus.suites[check.profile], claims.by_profile[check.profile]
        named: dict[str, Check | Requirement] = {
            f"--requirement {id}": self._corpus.citable(check.profile)[id]
            for id in check.requirements
            if id in self._settings.requirements
        }
        if check.name in self._settings.checks:
            named[f"--check {check.name!r}"] = check
        for option, needs in named.items():
            if not needs.features.isdisjoint(suite.profile.command_features):
                raise BadUsage(f"{option} cannot be exported: {_NO_REQUEST}")
            for name, value in needs.choices.items():
                given = claim.choices[name]
                if given != value and f"{check.profile}:{name}={given}" in claims.overrides:
                    raise BadUsage(f"{option} needs {name}={value}, and --choice says {given}")
            implied = (suite.profile.features[feature] for feature in needs.features)
            features = claim.features.union(needs.features, *implied)
            claim = Claim(claim.profile, features, {**claim.choices, **needs.choices})
        return claim

    def _why_left_out(self, checks: Sequence[Check], claims: Mapping[str, Claim]) -> Iterator[str]:
        for name, suite in self._corpus.suites.items():
            own = [check for check in checks if check.profile == name]
            plain = [c for c in own if c.features.isdisjoint(suite.profile.command_features)]
            if plain:
                options = {option for c in plain for option in _options_for(c, claims[name])}
                needs = ", ".join(sorted(options))
                yield f"left out {counted(len(plain), 'check')} of {name}, for want of {needs}"
            if commands := len(own) - len(plain):
                yield f"left out {counted(commands, 'check')} of {name}: {_NO_REQUEST}"

    def _of_fixtures(self, judges: Mapping[Check, Judge]) -> Iterator[Vector]:
        """One vector for each scenario and claim, with all the checks that share them."""
        shared: dict[tuple[object, ...], list[tuple[Check, Assertion]]] = {}
        for check, judge in judges.items():
            for assertion in check.assertions:
                key = (assertion.scenario, judge.claim.features, *judge.claim.choices.values())
                shared.setdefault(key, []).append((check, assertion))
        for uses in shared.values():
            scenario, judge = uses[0][1].scenario, judges[uses[0][0]]
            origins = [_origin(*use) for use in uses]
            vector = self._vector(scenario.steps, scenario.title, origins, judge)
            for check, assertion in uses:
                if vector.expected and not _agrees_with_the_reference(assertion, judge):
                    vector = msgspec.structs.replace(vector, expected=UNSET)
                    self._note_no_expected(vector, f"{check.source} contradicts the reference")
            yield vector

    def _generated(self, check: Check, judge: Judge) -> Iterator[Steps]:
        """The scenarios of a sweep, or those that an invariant sends when every answer is right."""
        context = context_for(check, judge, self._settings)
        if isinstance(check.generator, Invariant):
            oracle = InvariantOracle(judge, check.level, check.generator, context)
            for steps in drawn(check.generator, context, self._corpus.edition):
                yield from oracle.sent_to_the_reference(steps)
        else:
            yield from (steps for _, steps in swept(check, judge, context))

    def _judge_in(self, report: Report, profile: str, path: Path) -> Judge:
        suite, claimed = self._corpus.suites.get(profile), report.claims.get(profile)
        if suite is None or claimed is None:
            cause = f"has failures of the profile {profile!r}, which is not installed or claimed"
            remedy = "name its folder with --spec, or " if profile in report.run.specs else ""
            raise FileProblem(path, None, f"{cause}; {remedy}name the others with --profile")
        for name, value in claimed.choices.items():
            if problem := suite.choice_problem(name, value):
                raise FileProblem(path, None, f"has an {problem}")
        features = frozenset(claimed.features).difference(suite.profile.command_features)
        return Judge(
            suite, Claim(profile, features, defaults(suite.profile.choices) | claimed.choices)
        )

    def _vector(self, steps: Steps, title: str, origins: list[Origin], judge: Judge) -> Vector:
        level, operations = judge.level_of(steps), judge.suite.profile.operations
        is_binding = level != "SHOULD" and any(origin.level == "MUST" for origin in origins)
        results = zip(steps, judge.known_results(steps), strict=False)
        vector = Vector(
            id=next(self._ids),
            profile=judge.claim.profile,
            steps=steps,
            format=1,
            title=title,
            level="MUST" if is_binding else "SHOULD",
            features=sorted(judge.claim.features),
            choices=dict(judge.claim.choices),
            checks=origins,
            expected=[expected_result(r, operations[s["op"]].result) for s, r in results] or UNSET,
        )
        if not level:
            self._note_no_expected(vector, "its input is unspecified, or needs another feature")
        elif not judge.has_reference:
            note = (
                f"the lines of {vector.profile} have no `expected`, for want of a --reference with "
                "their features and choices; what a fixture expects is under `checks`"
            )
            self.notes += [] if note in self.notes else [note]
        elif not vector.expected:
            self._note_no_expected(vector, "the reference does not answer it")
        return vector

    def _note_no_expected(self, vector: Vector, why: str) -> None:
        self.notes.append(f"line {vector.id} ({vector.checks[0].check}) has no `expected`: {why}")


def _origin(check: Check, assertion: Assertion | None = None) -> Origin:
    origin = Origin(check=check.name, requirements=list(check.requirements), level=check.level)
    if assertion is None:
        return origin
    step, at, expect = assertion.step, list(assertion.at) or UNSET, assertion.expect
    return msgspec.structs.replace(origin, step=step, at=at, expect=expect)


def _options_for(check: Check, claim: Claim) -> Iterator[str]:
    """The options that the check needs beyond this claim."""
    yield from (f"--feature {feature}" for feature in check.features - claim.features)
    for name, value in check.choices.items() - claim.choices.items():
        yield f"--choice {name}={value}"


def _agrees_with_the_reference(assertion: Assertion, judge: Judge) -> bool:
    *earlier, last = judge.expected_results(assertion.scenario.steps)[: assertion.step + 1]
    right = each_right_value(last)
    return any(not judge.assertion(assertion, [*earlier, each]).difference for each in right)


def _needs_a_command(steps: Steps, judge: Judge) -> bool:
    try:
        needed = judge.suite.scope(steps, judge.claim.choices).features
    except Unspecified:
        return False
    return not needed.isdisjoint(judge.suite.profile.command_features)


def _as_check(name: str, entry: CheckReport) -> Check:
    """A report's check, with enough of it to be selected. Its fixture file may be gone."""
    return Check(
        name=name,
        profile=entry.profile,
        level=entry.level,
        requirements=tuple(entry.requirements),
        protects=entry.protects,
        features=frozenset(),
        choices={},
        built_in=entry.built_in,
        source=entry.source,
    )
