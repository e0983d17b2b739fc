"""`quorumkit probe`: an adapter's features and choices, whatever its `hello` declares."""

from collections.abc import Mapping, Sequence
from graphlib import TopologicalSorter
from typing import Any, NamedTuple

from quorumkit._kit.choices import defaults
from quorumkit._kit.corpus import Corpus
from quorumkit._kit.errors import BadUsage, unknown
from quorumkit._kit.judge import Judge
from quorumkit._kit.probing.choosing import Chooser, Finding
from quorumkit._kit.probing.features import Trial, trial_of
from quorumkit._kit.probing.witness import Witness
from quorumkit._kit.transports import Claim, Declared, Transport


class Probed(NamedTuple):
    """What was found in one profile."""

    declared: Declared
    basics: Trial
    """The trial of the part that needs no feature. After an obstacle, nothing else is known."""
    features: Mapping[str, Trial] = {}
    choices: Mapping[str, Finding] = {}

    def has(self, feature: str) -> bool:
        """Where no fixture shows a feature, `hello` is taken at its word."""
        trial = self.features[feature]
        if trial.tried or trial.obstacle:
            return trial.is_passed
        return feature in (self.declared.features or ())

    @property
    def declaration(self) -> dict[str, Any]:
        """The profile's entry in `hello`."""
        omits = {"omits": self.declared.omits} if self.declared.omits else {}
        return {
            "features": list(filter(self.has, self.features)),
            "choices": {name: finding.value for name, finding in self.choices.items()},
            **omits,
        }


def probe(corpus: Corpus, transport: Transport, profiles: Sequence[str]) -> dict[str, Probed]:
    """Probes these profiles, or else those in `hello`, or else all that the adapter answers."""
    for name in profiles:
        if name not in corpus.suites:
            raise BadUsage(corpus.broken.get(name) or unknown("profile", name, corpus.suites))
    connection = transport.connect()
    declared = connection.hello.profiles
    named = profiles or [name for name in declared if name in corpus.suites]
    with Witness(transport, connection) as witness:
        found = {
            name: _probe(corpus, name, declared.get(name, Declared()), witness, is_sure=bool(named))
            for name in named or corpus.suites
        }
    return {name: each for name, each in found.items() if named or each.basics.is_passed}


def _probe(
    corpus: Corpus, profile: str, declared: Declared, witness: Witness, *, is_sure: bool
) -> Probed:
    suite, traits = corpus.suites[profile], witness.traits
    checks = [check for check in corpus.checks.values() if not check.house]
    usual = defaults(suite.profile.choices)

    def judge_with(features: set[str]) -> Judge:
        claim = Claim(profile, frozenset(features), usual, declared.omitted)
        return Judge.over(traits, suite, claim)

    basics = trial_of(None, judge_with(set()), checks, witness)
    if not (basics.is_passed or is_sure) or (basics.obstacle and witness.last_crash):
        return Probed(declared, basics)
    trials: dict[str, Trial] = {}
    found: set[str] = set()
    needs = suite.profile.features
    for feature in TopologicalSorter(needs).static_order():
        if feature in suite.profile.command_features and not traits.runs_command:
            continue
        if missing := sorted(set(needs[feature]) - found):
            trials[feature] = Trial(obstacle=f"it needs {' and '.join(missing)}")
        else:
            trials[feature] = trial_of(feature, judge_with(found | {feature}), checks, witness)
        if Probed(declared, basics, trials).has(feature):
            found.add(feature)
    choices = Chooser(judge_with(found), checks, witness).findings(usual)
    in_order = {feature: trials[feature] for feature in needs if feature in trials}
    return Probed(declared, basics._replace(obstacle=""), in_order, choices)
