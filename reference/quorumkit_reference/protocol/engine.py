"""The reference as one adapter: its profiles, under the choices that were asked for."""

from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import Any

from quorumkit_reference import __version__
from quorumkit_reference.errors import EngineError
from quorumkit_reference.protocol._steps import Result, Step

PROFILES = ("threshold", "quorum", "assent", "sensor", "gate", "motion")


class BadChoice(EngineError):
    """A `K=V` that names no choice, or no value of it."""


class Engine:
    def __init__(self, settings: Iterable[str], *, profiles: Sequence[str] = PROFILES) -> None:
        """Each setting is `K=V` or `PROFILE:K=V`. Of two for one choice, the later holds."""
        self._modules = {name: import_module(f"{__package__}.{name}") for name in profiles}
        self.choices: dict[str, dict[str, str]] = {
            name: {choice: values[0] for choice, values in module.CHOICES.items()}
            for name, module in self._modules.items()
        }
        for setting in settings:
            self._choose(setting)

    def hello(self) -> dict[str, Any]:
        identity = {"name": "quorumkit-reference", "version": __version__, "language": "python"}
        claims = {
            name: {"features": list(module.FEATURES), "choices": self.choices[name]}
            for name, module in self._modules.items()
        }
        return {"protocol": 1, "implementation": identity, "profiles": claims}

    def run(self, profile: str, steps: list[Step]) -> list[Result]:
        if profile not in self._modules:
            raise ValueError(f"unknown profile {profile!r}; use {', '.join(self._modules)}")
        results: list[Result] = self._modules[profile].run(steps, self.choices[profile])
        return results

    def _choose(self, setting: str) -> None:
        key, _, value = setting.partition("=")
        known = [(profile, name) for profile, names in self.choices.items() for name in names]
        matches = [(profile, name) for profile, name in known if key in (name, f"{profile}:{name}")]
        if not matches:
            names = ", ".join(name for _, name in known)
            raise BadChoice(f"there is no choice {key!r}; use one of {names}")
        # Two profiles may have a choice of one name, each with values of its own.
        offers = {each: self._modules[each[0]].CHOICES[each[1]] for each in matches}
        values = dict.fromkeys(offered for each in offers.values() for offered in each)
        if value not in values:
            raise BadChoice(f"{setting!r} is not valid; use {key}={'|'.join(values)}")
        for (profile, name), offered in offers.items():
            if value in offered:
                self.choices[profile][name] = value
