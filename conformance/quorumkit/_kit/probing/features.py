"""Finds out whether an implementation has a feature.

It is tried on the fixtures that it could not pass by ignoring the feature. It has the feature if in
most of them it passes, or at least answers otherwise than without the feature's fields. So a
bug in a feature does not hide the feature, and an option that is read past does not count as one.
"""

import contextlib
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from quorumkit._kit.checks import Assertion, Check
from quorumkit._kit.judge import PASSED, Judge
from quorumkit._kit.matching import each_right_value, visible
from quorumkit._kit.probing.choosing import Chooser
from quorumkit._kit.probing.witness import Witness
from quorumkit._kit.profile import Unspecified
from quorumkit._kit.transports import Crash
from quorumkit._kit.values import Choices, Results, Steps

_MOST_ROWS = 24
_MOST_COSTLY_ROWS = 6
_FIRST_LOOK = 4
_LONGEST = 40


class Trial(NamedTuple):
    """How an implementation fared on the fixtures of one feature."""

    tried: int = 0
    passed: int = 0
    heeded: int = 0
    """How many others it failed, although the feature changed its answer."""
    obstacle: str = ""
    """Why it answered none of them."""

    @property
    def is_passed(self) -> bool:
        return 2 * (self.passed + self.heeded) > self.tried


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
    most = _MOST_COSTLY_ROWS if witness.transport.traits.sample else _MOST_ROWS
    if any(row.check.choices for row in rows[:most]):
        choices = Chooser(judge, checks, witness).nearest(judge.claim.choices)
        rows = [row for row in rows if row.check.choices.items() <= choices.items()]
    witness.next_question()
    outcomes = [_outcome(row, judge, witness) for row in rows[:most]]
    tried = len(outcomes) - outcomes.count(None)
    return Trial(tried, outcomes.count("passed"), outcomes.count("heeded"))


def _rows(feature: str | None, judge: Judge, checks: Sequence[Check]) -> list[_Row]:
    """The rows that tell most: a mix of the feature's fixtures, those for any choices first."""
    rows = [
        _Row(check, each, _without(feature, check, each, judge) if feature else None)
        for check in checks
        if check.profile == judge.claim.profile
        and check.features <= judge.claim.features
        and (feature in check.features if feature else not check.features)
        for each in check.assertions
        if each.step < _LONGEST
    ]
    Random(0).shuffle(rows)
    rows.sort(key=lambda row: (row.check.level, bool(row.check.choices)))
    return [row for row in rows if not (feature and _passes_without(feature, row, judge))] or rows


def _is_answered(row: _Row, judge: Judge, witness: Witness) -> bool:
    reply = witness.reply(judge.claim, row.assertion.scenario.steps)
    if reply is None or isinstance(reply, Crash):
        return False
    return bool(judge.claim.omits) or not judge.assertion(row.assertion, reply).unsupported


def _outcome(row: _Row, judge: Judge, witness: Witness) -> str | None:
    """It is `None` for a row that was not sent, or is about a field that is declared as omitted."""
    reply = witness.reply(judge.claim, row.assertion.scenario.steps)
    if reply is None:
        return None
    if isinstance(reply, Crash):
        return "failed"
    judgement = judge.assertion(row.assertion, reply)
    if judgement.unsupported:
        return None if judge.claim.omits else "failed"
    if judgement == PASSED:
        return "passed"
    last = row.assertion.step
    if row.without is None or any("error" in result for result in reply[: last + 1]):
        return "failed"
    plain = witness.reply(judge.claim, list(filter(None, row.without)))
    if plain is None or isinstance(plain, Crash):
        return "failed"
    shape = judge.suite.profile.operations[row.without[-1]["op"]].result
    return "failed" if visible(plain[-1], shape) == visible(reply[last], shape) else "heeded"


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


def _without(feature: str, check: Check, assertion: Assertion, judge: Judge) -> Steps | None:
    """Leaves out one optional field or one operation, so that the feature is not needed."""
    steps = assertion.scenario.steps[: assertion.step + 1]
    operations, choices = judge.suite.profile.operations, _choices_for(check, judge)
    ops = dict.fromkeys(step["op"] for step in steps)
    keys = dict.fromkeys(k for step in steps for k in step if k in operations[step["op"]].optional)
    candidates = [
        steps,
        *([{k: v for k, v in step.items() if k != key} for step in steps] for key in keys),
        *([{} if step["op"] == op else step for step in steps] for op in ops),
    ]
    for kept in candidates:
        with contextlib.suppress(Unspecified):
            sent = list(filter(None, kept))
            if kept[-1] and feature not in judge.suite.scope(sent, choices).features:
                return kept
    return None


def _choices_for(check: Check, judge: Judge) -> Choices:
    return {**judge.claim.choices, **check.choices}
