"""Finds out whether an implementation has a feature.

It is tried on the fixtures that it could not pass by ignoring the feature. It has the feature if it
passes most of them, or if over a sixth get another answer once the feature is left out. So a bug in
a feature does not hide the feature, and an option that is read past does not count as one.
"""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from quorumkit._kit.checks import Assertion, Check
from quorumkit._kit.judge import PASSED, Judge
from quorumkit._kit.matching import each_right_value, select, visible
from quorumkit._kit.probing.choosing import Chooser
from quorumkit._kit.probing.witness import LONGEST_SCENARIO, Witness
from quorumkit._kit.profile import Unspecified
from quorumkit._kit.transports import Crash
from quorumkit._kit.values import Choices, Results, Steps, without

_MOST_ROWS = 24
_FIRST_LOOK = 4


class Trial(NamedTuple):
    """How an implementation fared on the fixtures of one feature."""

    tried: int = 0
    passed: int = 0
    heeded: int = 0
    """In how many the feature changed its answer. It is counted only if most did not pass."""
    obstacle: str = ""
    """Why it answered none of them."""

    @property
    def is_passed(self) -> bool:
        return 2 * self.passed > self.tried or 6 * self.heeded > self.tried


class _Row(NamedTuple):
    check: Check
    assertion: Assertion
    without: Steps | None
    """The steps up to the assertion without the feature, with `{}` for each that is left out."""


def trial_of(feature: str | None, judge: Judge, checks: Sequence[Check], witness: Witness) -> Trial:
    """Tries one of the judge's features, or with `None` the part of the profile that needs none."""
    rows = _rows(feature, judge, checks)
    witness.next_question()
    if rows and not any(_is_answered(row, judge, witness) for row in rows[:_FIRST_LOOK]):
        crash = witness.last_crash
        return Trial(obstacle=crash.message if crash else "it answers `not-implemented`")
    most = witness.affords(_MOST_ROWS)
    if any(row.check.choices for row in rows[:most]):
        choices = Chooser(judge, checks, witness).nearest(judge.claim.choices)
        rows = [row for row in rows if row.check.choices.items() <= choices.items()]
    witness.next_question()
    passes = [_is_passed(row, judge, witness) for row in rows[:most]]
    trial = Trial(len(passes) - passes.count(None), passes.count(True))
    if trial.is_passed:
        return trial
    return trial._replace(heeded=sum(_is_heeded(row, judge, witness) for row in rows[:most]))


def _rows(feature: str | None, judge: Judge, checks: Sequence[Check]) -> list[_Row]:
    """The rows that tell most: a mix of the feature's fixtures, those for any choices first."""
    rows = [
        _Row(check, each, _stripped(feature, check, each, judge) if feature else None)
        for check in checks
        if check.profile == judge.claim.profile
        and check.features <= judge.claim.features
        and (feature in check.features if feature else not check.features)
        for each in check.assertions
        if each.step < LONGEST_SCENARIO
    ]
    Random(0).shuffle(rows)
    rows.sort(key=lambda row: (row.check.level, bool(row.check.choices)))
    return [row for row in rows if not (feature and _passes_without(feature, row, judge))] or rows


def _is_answered(row: _Row, judge: Judge, witness: Witness) -> bool:
    results = witness.results(judge.claim, row.assertion.scenario.steps)
    if results is None:
        return False
    return bool(judge.claim.omits) or not judge.assertion(row.assertion, results).unsupported


def _is_passed(row: _Row, judge: Judge, witness: Witness) -> bool | None:
    """It is `None` for a row that was not sent, or is about a field that is declared as omitted."""
    reply = witness.reply(judge.claim, row.assertion.scenario.steps)
    if reply is None:
        return None
    if isinstance(reply, Crash):
        return False
    judgement = judge.assertion(row.assertion, reply)
    return None if judgement.unsupported and judge.claim.omits else judgement == PASSED


def _is_heeded(row: _Row, judge: Judge, witness: Witness) -> bool:
    """Whether the feature changes the part of the answer that the row is about, rightly or not."""
    assertion, reply = row.assertion, witness.results(judge.claim, row.assertion.scenario.steps)
    if row.without is None or reply is None or any("error" in each for each in reply):
        return False
    plain = witness.results(judge.claim, list(filter(None, row.without)))
    if plain is None:
        return False
    shape = judge.suite.profile.operations[row.without[-1]["op"]].result
    paths = [assertion.at] if assertion.at else [(key,) for key in assertion.expect]
    one, other = (
        [visible(*select(result, path, shape)) for path in paths]
        for result in (plain[-1], reply[assertion.step])
    )
    return one != other


def _passes_without(feature: str, row: _Row, judge: Judge) -> bool:
    """Whether the assertion holds for a right engine that skips the feature's fields and steps."""
    if row.without is None:
        return False
    features, choices = judge.claim.features - {feature}, _choices_for(row.check, judge)
    ignoring = replace(judge, claim=replace(judge.claim, features=features, choices=choices))
    results = iter(ignoring.expected_results(list(filter(None, row.without))))
    padded: Results = [next(results) if step else {} for step in row.without]
    last = each_right_value(padded[-1])[0]
    return judge.assertion(row.assertion, [*padded[:-1], last]) == PASSED


def _stripped(feature: str, check: Check, assertion: Assertion, judge: Judge) -> Steps | None:
    """Leaves out one optional field or one operation, so that the feature is not needed."""
    if not judge.suite.has_whole_reference:
        return None
    steps = assertion.scenario.steps[: assertion.step + 1]
    operations, choices = judge.suite.profile.operations, _choices_for(check, judge)
    ops = dict.fromkeys(step["op"] for step in steps)
    keys = dict.fromkeys(k for step in steps for k in step if k in operations[step["op"]].optional)
    candidates = [
        steps,
        *([without(step, key) for step in steps] for key in keys),
        *([{} if step["op"] == op else step for step in steps] for op in ops),
    ]
    for kept in candidates:
        while kept[0] and kept[-1]:
            places = [index for index, step in enumerate(kept) if step]
            try:
                scope = judge.suite.scope([kept[index] for index in places], choices)
            except Unspecified as error:
                # The step means nothing without the feature, so it goes too.
                gone = places[min(error.step, len(places) - 1)]
                kept = [{} if index == gone else step for index, step in enumerate(kept)]
                continue
            if feature not in scope.features:
                return kept
            break
    return None


def _choices_for(check: Check, judge: Judge) -> Choices:
    return {**judge.claim.choices, **check.choices}
