"""Engines in the kit's own process: each profile's reference, and the written faults."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

from msgspec import Struct

from _quorumkit_common import __version__
from quorumkit._kit.choices import defaults
from quorumkit._kit.corpus import Corpus
from quorumkit._kit.profile import Engine, Fault, Profile
from quorumkit._kit.report.model import REFERENCE_NAME
from quorumkit._kit.suites import Suite, Suites
from quorumkit._kit.transports import (
    Claim,
    Crash,
    Declared,
    Hello,
    Identity,
    Reply,
    Traits,
)
from quorumkit._kit.values import Choices, Steps


@dataclass(frozen=True, slots=True)
class InProcess:
    """A transport for trusted code only, since it has no time-out."""

    hello: Hello
    starts: Mapping[str, Callable[[], Engine]]
    traits = Traits(name="in-process", parallel=False)
    notes = ()

    @classmethod
    def faulty(cls, profile: Profile, fault: Fault) -> Self:
        declared = {profile.name: Declared(claimable_features(profile), dict(fault.choices))}
        return cls(Hello(1, Identity(fault.name), declared), {profile.name: fault.start})

    def connect(self) -> "_Engines":
        return _Engines(self.hello, {name: start() for name, start in self.starts.items()})


def claimable_features(profile: Profile) -> list[str]:
    return [feature for feature in profile.features if feature not in profile.command_features]


def full_claim(profile: Profile, choices: Choices) -> Claim:
    """Every claimable feature, with these choices and the defaults of the others."""
    features = frozenset(claimable_features(profile))
    return Claim(profile.name, features, {**defaults(profile.choices), **choices})


class _Engines(Struct, frozen=True):
    hello: Hello
    engines: Mapping[str, Engine]

    def exchange(self, claim: Claim, scenarios: Sequence[Steps]) -> Iterator[Reply]:
        engine = self.engines[claim.profile]
        for steps in scenarios:
            try:
                reply: Reply = engine(steps, claim.choices)
            except Exception as error:
                reply = Crash("fault", f"the implementation crashed: {error!r}")
            yield reply

    def close(self) -> None:
        pass


class _Reference(InProcess):
    # It finds each engine by the name of its profile, so a worker can be given a copy.
    traits = Traits(name="in-process", parallel=True)


def reference_transport(corpus: Corpus) -> InProcess:
    """The reference of each profile that has one in Python."""
    suites = {name: suite for name, suite in corpus.suites.items() if suite.has_whole_reference}
    declared = {name: Declared(claimable_features(suite.profile)) for name, suite in suites.items()}
    hello = Hello(1, Identity(REFERENCE_NAME, __version__, "python"), declared)
    if any(suite.folder for suite in suites.values()):
        return InProcess(hello, {name: partial(_engine, name, suites) for name in suites})
    return _Reference(hello, {name: partial(_engine, name) for name in suites})


def _engine(profile: str, suites: Mapping[str, Suite] | None = None) -> Engine:
    return (suites or Suites())[profile].profile.reference
