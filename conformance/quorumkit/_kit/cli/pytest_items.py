"""Each planned check as a pytest item, whose id is `quorumkit::<check string>`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NoReturn

import click
import pytest

from _quorumkit_common.errors import KitError
from quorumkit._kit.checks import Check
from quorumkit._kit.cli.options import Options
from quorumkit._kit.cli.run_commands import run
from quorumkit._kit.cli.running import baseline_from, run_from
from quorumkit._kit.errors import unknown
from quorumkit._kit.gating.baseline import Excuser, applied, newer_edition
from quorumkit._kit.gating.baseline_file import Baseline
from quorumkit._kit.report import terminal
from quorumkit._kit.report.causes import Symptom
from quorumkit._kit.report.display import printable
from quorumkit._kit.report.grading import blocks
from quorumkit._kit.report.model import CheckReport

_ROOT = "quorumkit"


class Conformance:
    """The plug-in's state: one run, with one adapter, for each pytest process."""

    def __init__(self, arguments: list[str], names: list[str]) -> None:
        """`names` are the check strings of the test ids that were given as arguments."""
        self._arguments = arguments
        self._names = names
        self._notes: list[str] = []

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(
        self, session: pytest.Session, items: list[pytest.Item]
    ) -> None:
        try:
            parameters = run.make_context("run", self._arguments).params
            options = Options.parsed(parameters)._replace(jobs=1, update_baseline=False)
            baseline = baseline_from(options)
            self.run = run_from(options, baseline)
        except (KitError, click.ClickException) as error:
            lines = map(printable, f"quorumkit: {error}".split("\n"))
            root = _Checks.from_parent(session, name=_ROOT, nodeid=_ROOT, source="\n".join(lines))
        else:
            session.config.add_cleanup(self.run.close)
            self._unrun = applied(baseline or Baseline(), self.run.report())
            self._excuser = Excuser(baseline or Baseline(), self._unrun)
            self._notes = self._unrun.notes
            if baseline and not options.edition:
                self._notes = self._notes + newer_edition(self.run.corpus, self._unrun)
            self.checks = self._selected()
            root = _Checks.from_parent(session, name=_ROOT, nodeid=_ROOT, source=self)
        items.extend(session.genitems(root))

    def _selected(self) -> list[Check]:
        if not self._names:
            return self.run.plan.checks
        planned = {printable(check.name): check for check in self.run.plan.checks}
        for name in self._names:
            if name not in planned:
                cause = f"among what is claimed and selected: {unknown('check', name, planned)}"
                raise pytest.UsageError(printable(f"quorumkit: {cause}"))
        return [planned[name] for name in dict.fromkeys(self._names)]

    def obstacles(self) -> list[str]:
        """The reasons for which the run fails that are known before any check runs."""
        stale = [f"the baseline is stale: {why}" for why in self._unrun.stale]
        return stale + [f"not run: {why}" for why in self._unrun.not_run]

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        for note in self._notes:
            terminalreporter.write_line(printable(f"quorumkit: {note}"))

    def examine(self, check: Check) -> None:
        entry = self.run.advised(dict(self.run.results([check]))).get(check.name)
        record = (self.run.house.session if check.house else self.run.session).record
        if entry is None and check.profile not in record.abandoned:
            pytest.fail(printable(f"not run: {record.not_run[-1]}"), pytrace=False)
        if entry is None or entry.status == "skip":
            pytest.skip(record.abandoned.get(check.profile, "it has no case to run"))
        if why := self._excuser.staleness(check.name, entry):
            pytest.fail(f"the baseline is stale: this check {why}", pytrace=False)
        entry = self._excuser.excused(check.name, entry)
        if entry.status != "pass":
            self._conclude(check.name, entry)

    def _conclude(self, name: str, entry: CheckReport) -> NoReturn:
        if blocks(entry, strict=self._unrun.run.strict):
            symptoms = (Symptom(name, entry, failure) for failure in entry.failures)
            shown = "\n\n".join(terminal.in_full(self._unrun, symptom) for symptom in symptoms)
            raise CheckFailed(shown or "a MUST is unsupported")
        reason = printable(
            f"{entry.status} {entry.baseline.reason if entry.baseline else ''}".strip()
        )
        if entry.status == "unsupported":
            pytest.skip(reason)
        pytest.xfail(reason)


class CheckFailed(KitError):
    """A check failed. Under `--pdb`, `entry.failures` has the steps and the results."""


class _Checks(pytest.Collector):
    def __init__(self, *, source: Conformance | str, **node: Any) -> None:
        """`source` is the message, where the run could not be set up."""
        super().__init__(**node)
        self._source = source

    def collect(self) -> Iterator[pytest.Item]:
        if isinstance(self._source, str):
            raise self.CollectError(self._source)
        if obstacles := self._source.obstacles():
            raise self.CollectError("\n".join(map(printable, obstacles)))
        for check in self._source.checks:
            name = printable(check.name)
            # Given whole, an id with brackets or `::` is split as `--lf` splits the stored one.
            yield _Item.from_parent(
                self, name=name, nodeid=f"{_ROOT}::{name}", check=check, conformance=self._source
            )


class _Item(pytest.Item):
    def __init__(self, *, check: Check, conformance: Conformance, **node: Any) -> None:
        super().__init__(**node)
        self._check = check
        self._conformance = conformance
        self.extra_keyword_matches.update((check.profile, check.kind, *check.requirements))
        self.extra_keyword_matches.update(["house"] if check.house else [])

    def runtest(self) -> None:
        self._conformance.examine(self._check)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, CheckFailed):
            return str(excinfo.value)
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, None, str]:
        # Where the id ends with this heading, `-v` prints each dot in it as `::`.
        heading = f"{self.name} " if "." in self.name else self.name
        return self.config.rootpath / _ROOT, None, heading
