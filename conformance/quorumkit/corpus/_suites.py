"""The installed profiles, each with its specification."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from itertools import product

from quorumkit._json import replaced
from quorumkit.errors import BadUsage, unknown
from quorumkit.plugin import Choices, Profile, Results, Scope, Step, Steps, Unspecified
from quorumkit.spec import Spec, read_spec


@dataclass(frozen=True, slots=True)
class Suite:
    """A profile and its specification, with what the kit derives from the two."""

    profile: Profile
    spec: Spec

    def every_choice(self, fixed: Choices) -> Iterator[Choices]:
        """Each full set of choices that agrees with `fixed`, the defaults first."""
        choices = self.profile.choices
        free = [(fixed[name],) if name in fixed else values for name, values in choices.items()]
        return (dict(zip(choices, values, strict=True)) for values in product(*free))

    def choice_fault(self, name: str, value: object) -> str | None:
        """Why the profile has no such choice, or no such value of it."""
        if name not in self.profile.choices:
            return unknown("choice", name, self.profile.choices)
        if value not in self.profile.choices[name]:
            return unknown(f"value of `{name}`:", value, self.profile.choices[name])
        return None

    def bind(self, steps: Steps) -> Steps:
        """The steps with each name, such as `$digest`, replaced by its value."""
        if self.profile.names is None:
            return steps
        return list(map(replaced, steps, self.profile.names(steps)))

    def misspelling(self, step: Step) -> tuple[str, str] | None:
        """The first key at which a step is not one of the profile's operations, and why."""
        op = step.get("op")
        if op is None:
            return "op", "a step needs `op`"
        operation = self.profile.operations.get(op) if type(op) is str else None
        if operation is None:
            return "op", unknown("operation", op, self.profile.operations)
        for key in step:
            if key not in operation.required and key not in operation.optional and key != "op":
                known = (*operation.required, *operation.optional, "checks")
                return key, unknown(f"field of `{op}`:", key, known)
        for key in operation.required:
            if key not in step:
                return "op", f"`{op}` needs the field `{key}`"
        return None

    def scope(self, steps: Steps, choices: Choices) -> Scope:
        """Raises `Unspecified` for a scenario that no check may depend on."""
        for index, step in enumerate(steps):
            if misspelt := self.misspelling(step):
                raise Unspecified(index, misspelt[1])
        return self.profile.classify(steps, choices)

    def owed(self, steps: Steps, features: frozenset[str], choices: Choices) -> Results:
        """The results that an implementation with these features and choices must give."""
        results = self.profile.reference(steps, choices)
        if self.profile.expectation is None:
            return results
        return self.profile.expectation(steps, results, features)


@cache
def _entry_points() -> Mapping[str, EntryPoint]:
    """By name. A third party cannot take the name of one of the kit's own profiles."""
    entries = sorted(entry_points(group="quorumkit.profiles"), key=_is_the_kits)
    return {entry.name: entry for entry in entries}


def _is_the_kits(entry: EntryPoint) -> bool:
    return entry.value.startswith("quorumkit.profiles.")


def is_shipped(profile: str) -> bool:
    """Whether the profile comes with the kit, and so has editions and is in the lock file."""
    entry = _entry_points().get(profile)
    return entry is not None and _is_the_kits(entry)


class Suites(Mapping[str, Suite]):
    """Every installed profile by name. One is imported when it is first asked for."""

    def __init__(self) -> None:
        self._entries = _entry_points()
        self._loaded: dict[str, Suite] = {}

    def __getitem__(self, name: str) -> Suite:
        if name not in self._loaded:
            entry = self._entries[name]
            try:
                profile = entry.load()
            except (Exception, SystemExit) as error:
                raise BadUsage(f"the profile {name!r} cannot be loaded: {error!r}") from error
            if not isinstance(profile, Profile) or profile.name != name:
                raise BadUsage(f"the entry point {entry.value} is not a Profile named {name!r}")
            self._loaded[name] = Suite(profile, read_spec(profile.folder / "spec.md"))
        return self._loaded[name]

    def __contains__(self, name: object) -> bool:
        return name in self._entries

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self._entries))

    def __len__(self) -> int:
        return len(self._entries)
