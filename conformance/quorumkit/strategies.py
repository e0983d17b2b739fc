"""Hypothesis strategies for a Python engine's own tests, the same that `quorumkit explore` uses.

`features` and `choices` are those of the engine, as in an adapter's `hello`. By default it has no
feature, and makes the default choices. An unknown name raises `KitError`.
"""

import json
from collections.abc import Iterable
from functools import cache

from hypothesis.strategies import SearchStrategy

from quorumkit._kit.checks import Check
from quorumkit._kit.choices import defaults
from quorumkit._kit.corpus import load_corpus
from quorumkit._kit.errors import BadUsage, unknown
from quorumkit._kit.exploring import drafts, edges
from quorumkit._kit.exploring.drawing import Grammar
from quorumkit._kit.failures import FailedCase, explained
from quorumkit._kit.judge import Judge
from quorumkit._kit.oracles import compare
from quorumkit._kit.profile import Level
from quorumkit._kit.suites import Suites
from quorumkit._kit.transports import Claim
from quorumkit._kit.transports.inprocess import claimable_features
from quorumkit._kit.values import Choices, Results, Steps

__all__ = ["assert_right", "look_alikes", "scenarios"]

_suites = cache(Suites)


def scenarios(
    profile: str,
    *,
    features: Iterable[str] = (),
    choices: Choices | None = None,
    level: Level = "MUST",
) -> SearchStrategy[Steps]:
    """Specified scenarios, each a list of steps. The level `SHOULD` adds those that are one."""
    if level not in ("MUST", "SHOULD"):
        raise BadUsage(unknown("level", level, ("MUST", "SHOULD")))
    grammar = _grammar(profile, frozenset(features), frozenset((choices or {}).items()))
    # Steps share parts with the fixtures and with one another, and an engine may change them.
    return drafts.scenarios(grammar, level).map(lambda steps: json.loads(json.dumps(steps)))


def assert_right(
    profile: str,
    steps: Steps,
    results: Results,
    *,
    features: Iterable[str] = (),
    choices: Choices | None = None,
) -> None:
    """Raises `AssertionError` unless these are right results of a specified scenario.

    They are compared as an adapter's are, so extra keys and every freedom are allowed.
    """
    __tracebackhide__ = True
    judge = _grammar(profile, frozenset(features), frozenset((choices or {}).items())).judge
    if not judge.level_of(steps):
        raise BadUsage("the scenario is unspecified, or needs a feature that is not in `features`")
    if len(results) != len(steps):
        raise AssertionError(f"{len(steps)} steps need as many results, not {len(results)}")
    outcome = compare(steps, results, judge)
    if isinstance(outcome, FailedCase):
        message = explained(outcome, judge, ()).message
        raise AssertionError(f"step {len(outcome.steps)} ({outcome.steps[-1]['op']}): {message}")
    if outcome.unsupported:
        raise AssertionError(f"`{outcome.not_implemented}` is not implemented")


def look_alikes() -> SearchStrategy[list[str]]:
    """Lists of different identifiers that careless code takes for one another."""
    return edges.families().map(list)


@cache
def _grammar(name: str, features: frozenset[str], choices: frozenset[tuple[str, str]]) -> Grammar:
    if name not in _suites():
        raise BadUsage(unknown("profile", name, _suites()))
    suite = _suites()[name]
    profile = suite.profile
    claimable = claimable_features(profile)
    for feature in features.difference(claimable):
        raise BadUsage(unknown(f"feature of {name}:", feature, claimable))
    for problem in filter(None, (suite.choice_problem(*choice) for choice in choices)):
        raise BadUsage(problem)
    features = features.union(*(profile.features[feature] for feature in features))
    claim = Claim(name, features, {**defaults(profile.choices), **dict(choices)})
    return Grammar(Judge(suite, claim), _checks(name))


@cache
def _checks(name: str) -> list[Check]:
    return list(load_corpus(suites={name: _suites()[name]}).checks_of(name))
