"""Finds all that is wrong with fixtures, and warns of what is probably a slip.

A problem stops only the examinations that it would mislead. Names and types are examined in every
step, and results are compared with the reference up to the first step that is in doubt.
"""

from collections.abc import Collection, Iterable, Iterator
from functools import cache, cached_property, partial
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from _quorumkit_common.errors import FileProblem
from quorumkit._kit.authoring import expectations
from quorumkit._kit.authoring.mistypes import Mistype, mistypes
from quorumkit._kit.checks import Assertion, Check, Scenario
from quorumkit._kit.choices import branches, narrowed
from quorumkit._kit.corpus import Corpus
from quorumkit._kit.editions import read_lock
from quorumkit._kit.errors import NoReference, likeness, unknown
from quorumkit._kit.fixtures import Draft
from quorumkit._kit.profile import Level, Operation, Scope, Unspecified
from quorumkit._kit.report.display import as_written, brief
from quorumkit._kit.steps import StepTypes, is_of_type
from quorumkit._kit.suites import Suite
from quorumkit._kit.values import ABSENT, Choices, Results, Step, Steps

_A_SLIP = 0.9
"""A house rule may name a refusal of its own, but hardly one this like a built-in one."""


class Remark(NamedTuple):
    path: Path
    line: int | None
    cause: str
    is_warning: bool = False

    def __str__(self) -> str:
        return str(FileProblem(self.path, self.line, "warning: " * self.is_warning + self.cause))


def lint(corpus: Corpus) -> list[FileProblem]:
    """The problems of a corpus, without the warnings."""
    return [FileProblem(*each[:3]) for each in remarks(corpus) if not each.is_warning]


def remarks(corpus: Corpus, only: Collection[Path] | None = None) -> list[Remark]:
    """Every problem and warning of a corpus that was loaded as `tolerant`, by file and line.

    `only` holds the resolved paths of the files to examine.
    """
    is_examined = cache(lambda path: only is None or path.resolve() in only)
    found = [Remark(p.path, p.line, p.cause) for p in corpus.problems if is_examined(p.path)]
    found += (each for each in _on_house_rules(corpus) if is_examined(each.path))
    for draft in (*corpus.drafts, *_other_drafts(corpus)):
        if is_examined(draft.scenario.path):
            found += _Examination(draft, corpus.suites[draft.profile]).remarks()
    return sorted(dict.fromkeys(found), key=lambda each: (each.path, each.line or 0))


def _on_house_rules(corpus: Corpus) -> Iterator[Remark]:
    for profile, rules in corpus.house.rules.items():
        own = corpus.suites[profile].spec.requirements if profile in corpus.suites else {}
        prefixes = {id.partition("-")[0] for id in own}
        for id, rule in rules.items():
            if id in corpus.house.paths and id.partition("-")[0] in prefixes:
                cause = (
                    f"{id} has the prefix of the profile {profile}, which may take that id later"
                )
                yield Remark(corpus.house.paths[id], rule.line, cause, is_warning=True)


def _other_drafts(corpus: Corpus) -> Iterator[Draft]:
    """A draft of each scenario that was loaded without one, and so has no problem of form."""
    drafted = {draft.scenario for draft in corpus.drafts}
    users: dict[Scenario, list[Check]] = {}
    for check in corpus.checks.values():
        for assertion in (each for each in check.assertions if each.scenario not in drafted):
            users.setdefault(assertion.scenario, []).append(replace(check, assertions=(assertion,)))
    for scenario, checks in users.items():
        yield Draft(checks[0].profile, scenario, (), checks, len(scenario.steps))


class _Reach(NamedTuple):
    """The first steps of a scenario, as far as they are specified, and what they need."""

    steps: Steps
    scope: Scope
    obstacle: tuple[int, str] | None
    """The line of the unspecified step that follows them, and a message."""


class _Examination:
    """Of one scenario."""

    def __init__(self, draft: Draft, suite: Suite) -> None:
        self._draft = draft
        self._scenario = draft.scenario
        self._suite = suite
        self._checked = {check.assertions[0].step for check in draft.checks}
        self._checked.update(n for n, step in enumerate(draft.written) if step.get("checks"))
        self._is_house = bool(draft.checks) and all(check.house for check in draft.checks)
        self._reaches: dict[frozenset[tuple[str, str]], _Reach] = {}

    def remarks(self) -> Iterator[Remark]:
        yield from self._on_types()
        try:
            for check in self._draft.checks:
                yield from self._on_check(check)
            yield from self._on_set_up()
        except NoReference as error:
            yield from self._problems([(self._scenario.step_lines[0], str(error))])

    def _problems(self, found: Iterable[tuple[int, str]]) -> Iterator[Remark]:
        return (Remark(self._scenario.path, line, cause) for line, cause in found)

    def _warning(self, line: int, cause: str) -> Remark:
        return Remark(self._scenario.path, line, cause, is_warning=True)

    def _operation(self, index: int) -> Operation | None:
        op = self._scenario.steps[index].get("op")
        return self._suite.profile.operations.get(op) if type(op) is str else None

    def _mistypes(self, index: int) -> list[Mistype]:
        operations, written = self._suite.profile.operations, self._draft.written
        if not (written and isinstance(operations, StepTypes) and self._operation(index)):
            return []
        return list(mistypes(written[index], operations))

    @cached_property
    def _mistyped(self) -> dict[int, list[Mistype]]:
        """For each step whose types leave it unspecified, all that is mistyped in it."""
        operations, found = self._suite.profile.operations, {}
        for index, step in enumerate(self._scenario.steps):
            if not (isinstance(operations, StepTypes) and self._operation(index)):
                continue
            own = [] if is_of_type(step, operations.classes[step["op"]]) else self._mistypes(index)
            if not all(each.is_specified for each in own):
                found[index] = own
        return found

    def _wrong_keys(self, index: int) -> list[tuple[int, str]]:
        """Those of a step's objects, unless a check expects the step to be refused for them."""
        assertions = (check.assertions[0] for check in self._draft.checks)
        is_meant = any(a.step == index and expectations.is_about_a_refusal(a) for a in assertions)
        found = (each for each in self._mistypes(index) if each.is_key)
        return [each[:2] for each in found if not (each.is_specified and is_meant)]

    def _on_types(self) -> Iterator[Remark]:
        for index, found in self._mistyped.items():
            yield from self._problems(self._wrong_keys(index))
            for each in (each for each in found if not (each.is_key or each.is_specified)):
                cause = f"the input is unspecified: {each.cause}"
                if not self._is_house:
                    yield from self._problems([(each.line, cause)])
                elif index not in self._checked:
                    advice = "if a house rule decides it, give the step a check"
                    yield self._warning(each.line, f"{cause}; {advice}")

    def _on_check(self, check: Check) -> Iterator[Remark]:
        (assertion,) = check.assertions
        if not check.protects:
            cause = "say under `protects` which mistake the check is there to catch"
            yield from self._problems([(assertion.line, cause)])
        reach = self._reach(check)
        if self._draft.has_all_needs and check.house:
            for feature in sorted(reach.scope.features - check.features):
                cause = f"the scenario uses the feature `{feature}`, and runs even without it"
                yield self._warning(self._scenario.step_lines[0], f"{cause}; name it in `features`")
        elif self._draft.has_all_needs:
            yield from self._problems(self._scope_problems(check, reach))
        operation = self._operation(assertion.step)
        if operation is None or assertion.expect is ABSENT:
            return
        if assertion.expect == {} and (assertion.at or operation.result.keys):
            cause = "the check asserts nothing: `expect` is empty"
            yield from self._problems([(assertion.line, cause)])
            return
        check = replace(check, features=check.features | reach.scope.features)
        can_compare = self._draft.has_all_needs and assertion.step < len(reach.steps)
        parts = expectations.parts(assertion, operation)
        if can_compare and len(parts) > 1 and expectations.has_right_matchers(assertion):
            # Nearly always the whole is right, which one comparison shows.
            can_compare = bool(
                expectations.contradiction(check, assertion, reach.steps, self._suite)
            )
        for part in parts:
            misnamed = list(self._on_names(check, part, operation))
            yield from misnamed
            if misnamed or not (can_compare and expectations.has_right_matchers(part)):
                continue
            if found := expectations.contradiction(check, part, reach.steps, self._suite):
                yield from self._on_contradiction(check, part, found)
                can_compare = not found.is_refusal

    def _on_names(
        self, check: Check, assertion: Assertion, operation: Operation
    ) -> Iterator[Remark]:
        yield from self._problems(expectations.unknown_keys(assertion, operation))
        if (code := expectations.unknown_refusal(assertion, operation)) is not None:
            op = self._scenario.steps[assertion.step]["op"]
            cause = unknown(f"refusal of `{op}`:", code, operation.refusals)
            if not check.house:
                yield from self._problems([(assertion.line, cause)])
            elif any(likeness(code, known) >= _A_SLIP for known in operation.refusals):
                yield self._warning(assertion.line, cause)

    def _on_contradiction(
        self, check: Check, assertion: Assertion, found: expectations.Contradiction
    ) -> Iterator[Remark]:
        # The keys that made the reference refuse the step say more than its refusal does.
        keys = self._wrong_keys(assertion.step) if found.is_refusal else []
        if keys or not check.house:
            yield from self._problems(keys or [(assertion.line, found.cause)])
        elif found.is_total and check.requirements and self._is_binding(check, assertion):
            both = f"{', '.join(check.requirements)} and the profile {check.profile}"
            yield self._warning(assertion.line, f"{found.cause}, so no engine can meet both {both}")

    def _is_binding(self, check: Check, assertion: Assertion) -> bool:
        """Whether a built-in MUST settles the result of the step that is checked."""
        scope = self._specified(self._scenario.steps[: assertion.step + 1], check).scope
        return scope.level == "MUST"

    def _reach(self, check: Check) -> _Reach:
        key = frozenset(check.choices.items())
        if key not in self._reaches:
            steps = self._scenario.steps[: min([self._draft.sound, *self._mistyped])]
            self._reaches[key] = self._specified(steps, check)
        return self._reaches[key]

    def _specified(self, steps: Steps, check: Check) -> _Reach:
        options = narrowed(self._suite.profile.choices, check.choices)
        scopes = []
        for choices, scope in branches(options, partial(self._scope, steps)) if steps else ():
            if isinstance(scope, Unspecified):
                index = min(scope.step, len(steps) - 1)
                free = expectations.open_choices(choices, check)
                cause = f"the input is unspecified{free and f' under {free}'}: {scope.reason}"
                shorter = self._specified(steps[:index], check)
                return shorter._replace(obstacle=(self._scenario.step_lines[index], cause))
            scopes.append(scope)
        level: Level = "SHOULD" if any(scope.level == "SHOULD" for scope in scopes) else "MUST"
        features = frozenset[str]().union(*(scope.features for scope in scopes))
        return _Reach(steps, Scope(level, features), None)

    def _scope(self, steps: Steps, choices: Choices) -> Scope | Unspecified:
        try:
            return self._suite.scope(steps, choices)
        except Unspecified as error:
            return error

    def _scope_problems(self, check: Check, reach: _Reach) -> Iterator[tuple[int, str]]:
        scenario, start = self._scenario, self._scenario.step_lines[0]
        for index in range(len(reach.steps), len(scenario.steps)):
            yield from self._wrong_keys(index)
        if reach.obstacle and not self._wrong_keys(len(reach.steps)):
            yield reach.obstacle
        for feature in sorted((reach.scope.features | check.features) - scenario.features):
            yield start, f"the scenario needs `{feature}` among its `features`"
        for name in sorted(check.choices.keys() - scenario.choices.keys()):
            yield start, f"the scenario needs `{name}: {check.choices[name]}` among its `choices`"
        if reach.scope.level == "SHOULD" and check.level == "MUST" and check.requirements:
            cause = "the check mixes levels: it is a MUST, and its input is only a SHOULD"
            yield check.assertions[0].line, cause

    def _on_set_up(self) -> Iterator[Remark]:
        """Warns of each step that has no check, and is refused whatever the open choices are."""
        checks = self._draft.checks
        # A built-in scenario can never be given another check, and has such steps on purpose.
        if not self._draft.has_all_needs or all(check.name in read_lock() for check in checks):
            return
        steps = self._reach(checks[0]).steps
        if self._checked.issuperset(range(len(steps))):
            return
        features = checks[0].features | self._reach(checks[0]).scope.features
        options = narrowed(self._suite.profile.choices, checks[0].choices)

        def reference(choices: Choices) -> Results:
            is_known = self._suite.has_reference(features, choices)
            return self._suite.expected_results(steps, features, choices) if is_known else []

        runs = [results for _, results in branches(options, reference) if results]
        warned: list[Step] = []
        for index, step in enumerate(steps if runs else ()):
            if index in self._checked or not all("error" in results[index] for results in runs):
                continue
            if not any(_may_follow_from(earlier, step) for earlier in warned):
                warned.append(step)
                code = brief(as_written(runs[0][index]["error"]))
                slips = "".join(f" ({each.cause})" for each in self._mistypes(index)[:3])
                yield self._warning(
                    self._scenario.step_lines[index],
                    f"this `{step['op']}` is refused with {code}{slips}, so it sets nothing up; "
                    f"if that is meant, give it a check with `expect: {{error: {code}}}`",
                )


def _may_follow_from(refused: Step, later: Step) -> bool:
    """Whether a later step names something that the refused one may have been meant to create."""
    names = [value for key, value in refused.items() if key != "op" and type(value) is str]
    return later["op"] != refused["op"] and any(value in names for value in later.values())
