"""The code that completes a profile from a folder. None of it runs unless the user names it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from msgspec import structs

from quorumkit._kit.errors import BadUsage
from quorumkit._kit.plan import Settings
from quorumkit._kit.spec import read_spec
from quorumkit._kit.spec_code.python_file import imported
from quorumkit._kit.spec_code.references import CommandReference, ReferenceCommand
from quorumkit._kit.spec_folder import plain_suite
from quorumkit._kit.suites import Suite


class SpecCode:
    """What `--reference` and `--allow-python` name."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._allowed = {Path(folder).resolve() for folder in settings.allowed}

    def completed(self, suite: Suite) -> Suite:
        """A plain suite with its reference, and with what its Python file declares if allowed."""
        profile = suite.profile
        if commands := [each for each in self._commands if profile.name in each.hello.profiles]:
            reference = CommandReference(commands, suite)
            suite = structs.replace(suite, profile=replace(profile, reference=reference))
        if suite.folder and suite.folder.unread and profile.folder.resolve() in self._allowed:
            return imported(suite, suite.folder.unread)
        return suite

    def suite_in(self, folder: Path) -> Suite:
        """The folder's profile without its fixtures, as a worker needs it."""
        return self.completed(plain_suite(read_spec(folder / "spec.md")))

    def require_references_used(self, profiles: Sequence[str]) -> None:
        """Raises `BadUsage` for a reference that is of none of these profiles from folders."""
        for command in self._commands:
            if command.hello.profiles.keys().isdisjoint(profiles):
                raise BadUsage(
                    f"{command} does not claim the profile {' or '.join(profiles)} in its `hello`"
                )

    @cached_property
    def _commands(self) -> list[ReferenceCommand]:
        return [
            ReferenceCommand(each, self._settings.timeout) for each in self._settings.references
        ]
