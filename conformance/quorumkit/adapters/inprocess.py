"""Engines in the kit's own process: each profile's reference, and the known faults."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from quorumkit.adapters._interface import Breakdown, Claim, Declared, Hello, Identity, Reply, Traits
from quorumkit.plugin import Engine, Fault, Profile, Steps


@dataclass(frozen=True, slots=True)
class InProcess:
    """Trusted code only, since no time-out can hold. An engine follows the choices of the claim."""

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


@dataclass(frozen=True, slots=True)
class _Engines:
    hello: Hello
    engines: Mapping[str, Engine]

    def exchange(self, claim: Claim, scenarios: Sequence[Steps]) -> Iterator[Reply]:
        engine = self.engines[claim.profile]
        for steps in scenarios:
            try:
                reply: Reply = engine(steps, claim.choices)
            except Exception as error:
                reply = Breakdown("fault", f"the implementation crashed: {error!r}")
            yield reply

    def close(self) -> None:
        pass
