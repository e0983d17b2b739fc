"""Suggests other choices after a failure, if the implementation plainly makes those instead."""

from collections.abc import Iterable, Mapping
from functools import cached_property

from msgspec.structs import replace

from quorumkit._kit.checks import Check
from quorumkit._kit.choices import rivals
from quorumkit._kit.judge import Judge
from quorumkit._kit.probing.choosing import Chooser
from quorumkit._kit.probing.witness import Witness
from quorumkit._kit.report.model import CheckReport, Failure
from quorumkit._kit.transports import Transport
from quorumkit._kit.values import Choices


class Adviser:
    """Advises on the failures of one implementation in one profile.

    One failure proves little, since a bug often looks like another choice. So choices are better
    only if the implementation sides with them in every test that tells them from the declared ones.
    """

    def __init__(self, judge: Judge, checks: Iterable[Check], transport: Transport) -> None:
        self._judge = judge
        self._witness = Witness(transport)
        self._checks = checks

    def advised(self, entries: Mapping[str, CheckReport]) -> dict[str, CheckReport]:
        """The entries, with `passes_with` in each failure that the better choices would mend."""
        with self._witness:
            return {
                name: replace(entry, failures=list(map(self._advised, entry.failures)))
                for name, entry in entries.items()
            }

    def _advised(self, failure: Failure) -> Failure:
        if not (failure.difference and self._depends_on_a_choice(failure) and self._better):
            return failure
        if not self._chooser.comparer.passes(self._better, failure.steps):
            return failure
        own = self._judge.claim.choices
        changes = [f"{name}={value}" for name, value in self._better.items() if value != own[name]]
        return replace(failure, passes_with=changes)

    @cached_property
    def _chooser(self) -> Chooser:
        return Chooser(self._judge, self._checks, self._witness)

    @cached_property
    def _better(self) -> Choices | None:
        return self._chooser.better_than(self._judge.claim.choices)

    def _depends_on_a_choice(self, failure: Failure) -> bool:
        """Whether another value of some choice expects another result. It sends nothing."""
        steps, judge, options = failure.steps, self._judge, self._judge.suite.profile.choices
        if not judge.suite.has_whole_reference:
            return True  # Only the fixtures can tell, and `_better` asks them.
        expected = judge.level_of(steps) and judge.expected_results(steps)[-1]
        others = (each for name in options for each in rivals(options, judge.claim.choices, name))
        return any(
            other.level_of(steps) and other.expected_results(steps)[-1] != expected
            for other in map(judge.under, others)
        )
