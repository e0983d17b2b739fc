"""Turns a step into runs of the command, and tells a refusal from a crash."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from quorumkit.adapters import Breakdown, Broken, Claim, Reply
from quorumkit.adapters._process import describe_exit
from quorumkit.errors import AdapterDidNotStart
from quorumkit.plugin import Result, Step, Steps, Unspecified
from quorumkit.profiles.gate.command._files import laid_out
from quorumkit.profiles.gate.command._outcome import Outcome, observed
from quorumkit.profiles.gate.command._running import run_once, tail
from quorumkit.profiles.gate.flaws import is_valid
from quorumkit.profiles.gate.panels import DEFAULT_ROSTER, approvals, panel
from quorumkit.profiles.gate.scope import classify
from quorumkit.profiles.gate.vocabulary import DEFAULT_KNOBS, DEFAULT_ROLES

_LEAST_START_UP = 5.0
"""Seconds allowed for the first run, however short the time-out."""
_CLOCK_TICK = 1.0
"""Seconds before the last of several runs, so that a timestamp in the output shows."""


class _Twin(NamedTuple):
    """A valid panel that takes the same options and kinds of file as another input."""

    gate: bool = False
    role_file: bool = False
    explain: bool = False

    def step(self) -> Step:
        roster = DEFAULT_ROSTER + [{"name": "sre", "group": "builders"}] * self.role_file
        return panel(roster, approvals(roster), DEFAULT_KNOBS if self.gate else None)


@dataclass(slots=True)
class Memory:
    """What is known about a command, which outlives a connection."""

    has_started: bool = False
    twin_works: dict[_Twin, bool] = field(default_factory=dict)
    lock: threading.Lock = field(default_factory=threading.Lock)


@dataclass(frozen=True, slots=True)
class Examiner:
    """Its methods may run in several threads at once."""

    command: Sequence[str]
    timeout: float
    memory: Memory
    stop: threading.Event

    def start(self) -> None:
        """Raises `AdapterDidNotStart`. Output of the wrong form is left for GAT-21 to name."""
        step = _Twin().step()
        try:
            with laid_out(step) as (directory, options):
                timeout = max(self.timeout, _LEAST_START_UP)
                outcome = run_once([*self.command, *options], directory, timeout, self.stop)
            works = outcome.decision(step) is not None
            if outcome.status and not works:
                hint = "--gate-cli takes the part before `--votes`, as in 'acme consilium verdict'."
                raise _crash(outcome, "", hint)
        except Broken as broken:
            raise AdapterDidNotStart(f"on a plain, valid panel, {broken.breakdown}") from None
        self.memory.twin_works[_Twin()] = works
        self.memory.has_started = True

    def reply(self, claim: Claim, steps: Steps) -> Reply:
        try:
            return [self._result(claim, step) for step in steps]
        except Broken as broken:
            return broken.breakdown
        except AdapterDidNotStart as error:
            return Breakdown("crash", str(error))

    def _result(self, claim: Claim, step: Step) -> Result:
        try:
            classify([step], claim.choices)
        except Unspecified as error:
            # Only a user's fixture gets here. There is no saying what files would mean the same.
            return {"error": "not-implemented", "message": error.reason}
        if step["op"] == "verdict":
            return self._verdict(claim, step)
        runs = self._runs(step, explain=False)
        if runs[0].status and runs[0].decision(step) is None:
            self._confirm_refusal(step, runs[0], explain=False)
        return observed(step, runs)

    def _verdict(self, claim: Claim, step: Step) -> Result:
        explain = "explain" in claim.features
        (outcome,) = self._runs(step, explain=explain)
        decision = outcome.decision(step)
        # The status of a verdict is for GAT-21 to judge, and the output of a refusal for GAT-23.
        if decision and (not outcome.status or is_valid(step, claim.choices)):
            return decision
        if not outcome.status:
            printed = outcome.stdout[:200].decode(errors="replace")
            hint = "A verdict is one YAML mapping. A refusal exits with another status."
            raise _crash(outcome, f" but printed no verdict: {printed!r}", hint)
        self._confirm_refusal(step, outcome, explain=explain)
        return {"error": "refused", "message": f"status {outcome.status}: {tail(outcome.stderr)}"}

    def _confirm_refusal(self, step: Step, outcome: Outcome, *, explain: bool) -> None:
        has_own_role = any(entry["name"] not in DEFAULT_ROLES for entry in step["roster"])
        twin = _Twin(bool(step.get("gate")), has_own_role, explain)
        with self.memory.lock:
            if twin not in self.memory.twin_works:
                self.memory.twin_works[twin] = self._works(twin)
        if not self.memory.twin_works[twin]:
            parts = zip(("a gate file", "a role file", "--explain"), twin, strict=True)
            shared = " and ".join(part for part, is_shared in parts if is_shared)
            also = f", and also fails on a valid panel{shared and ' with '}{shared}"
            raise _crash(outcome, also, "That makes it a crash, not a refusal.")

    def _works(self, twin: _Twin) -> bool:
        step = twin.step()
        try:
            return self._runs(step, explain=twin.explain)[0].decision(step) is not None
        except Broken:
            return False

    def _runs(self, step: Step, *, explain: bool) -> list[Outcome]:
        count = step.get("runs", 1)
        outcomes: list[Outcome] = []
        with laid_out(step) as (directory, options):
            command = [*self.command, *options, *(["--explain"] if explain else [])]
            while len(outcomes) < count:
                if outcomes and len(outcomes) == count - 1:
                    self.stop.wait(_CLOCK_TICK)
                outcomes.append(run_once(command, directory, self.timeout, self.stop))
        return outcomes


def _crash(outcome: Outcome, detail: str, hint: str) -> Broken:
    message = f"the command {describe_exit(outcome.status)}{detail}"
    return Broken(Breakdown("fault", message, hint, tail(outcome.stderr)))
