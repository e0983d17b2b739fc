"""The installed profiles, each with its specification."""

from collections.abc import Iterator, Mapping
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from shlex import quote

from msgspec import Struct

from quorumkit._kit.classify import Classifier
from quorumkit._kit.errors import BadUsage, unknown
from quorumkit._kit.profile import PartialReference, Profile, Scope, Unspecified, misspelling
from quorumkit._kit.spec import Spec, read_spec
from quorumkit._kit.values import Choices, Results, Steps, replaced


class Folder(Struct, frozen=True):
    """What is known of a profile that comes from `--spec`, and is not installed."""

    unread: Path | None = None
    """Its Python file, if the user has not allowed it to run."""
    code_digest: str = ""
    """Of its Python files, if they ran."""
    places: Mapping[str, tuple[Path, int | None]] = {}
    """Where each generated check is declared."""
    foreign: tuple[Path, ...] = ()
    """Its YAML and JSON files that are no fixtures."""

    @property
    def unread_checks(self) -> str:
        """Names the checks that cannot run, and says how to allow them."""
        return (
            f"the checks in {self.unread}, which is code. If you trust it, add "
            f"--allow-python {quote(str(self.unread.parent))}"
            if self.unread
            else ""
        )


class Suite(Struct, frozen=True):
    """A profile and its specification, with what the kit derives from the two."""

    profile: Profile
    spec: Spec
    folder: Folder | None = None

    def has_reference(self, features: frozenset[str], choices: Choices) -> bool:
        """Whether `expected_results` can be asked for, under a value for every choice."""
        reference = self.profile.reference
        return not isinstance(reference, PartialReference) or reference.covers(features, choices)

    @property
    def has_whole_reference(self) -> bool:
        """Whether it has one for every claim."""
        return not isinstance(self.profile.reference, PartialReference)

    def choice_problem(self, name: str, value: object) -> str | None:
        """A message, if the profile has no such choice or the choice has no such value."""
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

    def scope(self, steps: Steps, choices: Choices) -> Scope:
        """Raises `Unspecified` for a scenario that no check may depend on."""
        # A classifier of typed steps checks the names of operations and fields by itself.
        if type(self.profile.classify) is not Classifier:
            for index, step in enumerate(steps):
                if misspelt := misspelling(step, self.profile.operations):
                    raise Unspecified(index, misspelt[1])
        return self.profile.classify(steps, choices)

    def expected_results(self, steps: Steps, features: frozenset[str], choices: Choices) -> Results:
        """The results that an implementation with these features and choices must give.

        A value may be `one_of` several.
        """
        return self.loosened(steps, self.profile.reference(steps, choices), features, choices)

    def loosened(
        self, steps: Steps, results: Results, features: frozenset[str], choices: Choices
    ) -> Results:
        """The reference's results, without what this implementation need not give in that way."""
        if self.profile.expectation:
            results = self.profile.expectation(steps, results, features)
        alternatives = self.profile.alternatives
        return alternatives(steps, results, choices) if alternatives else results


@cache
def _entry_points() -> Mapping[str, EntryPoint]:
    """The profiles' entry points by name. The kit's own win over a third party's."""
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
