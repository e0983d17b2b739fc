"""Finds out whether an implementation has a feature.

It has when it passes most of the fixtures that it could not pass by ignoring the feature. So a bug
in a feature does not hide the feature, and an option that is read past does not count as one.
"""

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from quorumkit._kit.checks import Assertion, Check
from quorumkit._kit.judge import PASSED, Judge
from quorumkit._kit.matching import each_right_value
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

    passed: int = 0
    tried: int = 0
    obstacle: str = ""
    """Why it answered none of them."""

    @property
    def is_passed(self) -> bool:
        return 2 * self.passed > self.tried


def trial_of(feature: str | None, judge: Judge, checks: Sequence[Check], witness: Witness) -> Trial:
    """Tries one of the judge's features, or with `None` the part of the profile that needs none."""
    own = [
        check
        for check in checks
        if check.profile == judge.claim.profile
        and check.features <= judge.claim.features
        and (feature in check.features if feature else not check.features)
    ]
    rows = [(check, each) for check in own for each in check.assertions if each.step < _LONGEST]
    Random(0).shuffle(rows)
    rows.sort(key=lambda row: (row[0].level, len(row[0].choices) > 0))
    if feature:
        rows = [row for row in rows if not _passes_by_ignoring(feature, *row, judge)] or rows
    witness.next_question()
    if rows and not any(_is_answered(each, judge, witness) for _, each in rows[:_FIRST_LOOK]):
        crash = witness.last_crash
        return Trial(obstacle=crash.message if crash else "it answers `not-implemented`")
    most = _MOST_COSTLY_ROWS if witness.transport.traits.sample else _MOST_ROWS
    if any(check.choices for check, _ in rows[:most]):
        choices = Chooser(judge, checks, witness).nearest(judge.claim.choices)
        rows = [row for row in rows if row[0].choices.items() <= choices.items()]
    witness.next_question()
    outcomes = list(_outcomes((each for _, each in rows[:most]), judge, witness))
    return Trial(sum(outcomes), len(outcomes))


def _is_answered(assertion: Assertion, judge: Judge, witness: Witness) -> bool:
    reply = witness.reply(judge.claim, assertion.scenario.steps)
    if reply is None or isinstance(reply, Crash):
        return False
    return bool(judge.claim.omits) or not judge.assertion(assertion, reply).unsupported


def _outcomes(assertions: Iterable[Assertion], judge: Judge, witness: Witness) -> Iterator[bool]:
    """Whether each assertion holds. One on a field that is declared as omitted does not count."""
    for assertion in assertions:
        reply = witness.reply(judge.claim, assertion.scenario.steps)
        if isinstance(reply, Crash):
            yield False
        elif reply is not None:
            judgement = judge.assertion(assertion, reply)
            if not (judgement.unsupported and judge.claim.omits):
                yield judgement == PASSED


def _passes_by_ignoring(feature: str, check: Check, assertion: Assertion, judge: Judge) -> bool:
    """Whether the assertion holds for an engine that skips the feature's steps and fields."""
    choices = {**judge.claim.choices, **check.choices}
    features = judge.claim.features - {feature}
    steps = assertion.scenario.steps[: assertion.step + 1]
    kept = _without_feature(feature, steps, judge, choices)
    if kept is None:
        return False
    ignoring = replace(judge, claim=replace(judge.claim, features=features, choices=choices))
    results = iter(ignoring.expected_results(list(filter(None, kept))))
    padded: Results = [next(results) if step else {} for step in kept]
    last = each_right_value(padded[-1])[0]
    return judge.assertion(assertion, [*padded[:-1], last]) == PASSED


def _without_feature(feature: str, steps: Steps, judge: Judge, choices: Choices) -> Steps | None:
    """The steps, with `{}` for those that are left out, once they no longer need the feature.

    It leaves out one optional field, or one operation, everywhere. `None` means that neither helps.
    """
    operations = judge.suite.profile.operations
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
