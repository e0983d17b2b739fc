"""`--gate-cli`: tests an arbiter by running its command for each step, several at once."""

import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import PurePath
from typing import NamedTuple

import msgspec

from quorumkit._kit.errors import AdapterDidNotStart
from quorumkit._kit.transports import (
    Claim,
    Connection,
    ConnectionLost,
    Crash,
    Declared,
    Hello,
    Identity,
    Reply,
    Traits,
)
from quorumkit._kit.transports.command import CommandRun, anchored, run_once, tail
from quorumkit._kit.transports.process import describe_exit
from quorumkit.plugin import Result, Step, Steps, Unspecified
from quorumkit.profiles.gate.command import command_result, laid_out, printed_verdict
from quorumkit.profiles.gate.scope import classify, is_valid
from quorumkit.profiles.gate.steps import (
    DEFAULT_KNOBS,
    DEFAULT_ROLES,
    DEFAULT_ROSTER,
    approvals,
    panel,
)

_SUBCOMMANDS = ("consilium", "verdict")
_SAMPLE = 6
"""Scenarios of each sweep, so that with the fixtures a run takes some hundreds of processes."""
_LEAST_START_UP = 5.0
"""Seconds allowed for the first run, however short the time-out."""
_CLOCK_TICK = 1.0
"""Seconds before the last of several runs, so that a timestamp in the output shows."""


class ArbiterCommand:
    """`command` is the part before `--votes`. Its relative paths start in the working folder."""

    notes = ()

    def __init__(
        self, command: Sequence[str], traits: Traits, *, timeout: float, jobs: int
    ) -> None:
        self.traits = msgspec.structs.replace(
            traits, sample=_SAMPLE, parallel=False, runs_command=True
        )
        self._hello = Hello(1, Identity(_name_of(command)), {"gate": Declared(features=["cli"])})
        self._command = anchored(command, _SUBCOMMANDS)
        self._timeout = timeout
        self._jobs = jobs
        self._memory = _Memory()

    def connect(self) -> Connection:
        runner = _Runner(self._command, self._timeout, self._memory, threading.Event())
        return _Connection(self._hello, runner, self._jobs)


def _name_of(command: Sequence[str]) -> str:
    """The program, with the script or module if it is given one."""
    words = [PurePath(word).name for word in command if not word.startswith("-")]
    return " ".join(word for word in words[:2] if word not in _SUBCOMMANDS) or "command"


class _Connection:
    """Every run is in a worker thread, where Ctrl-C cannot break into its cleaning up."""

    def __init__(self, hello: Hello, runner: "_Runner", jobs: int) -> None:
        self.hello = hello
        self._runner = runner
        self._workers = ThreadPoolExecutor(jobs, thread_name_prefix="gate-cli")
        try:
            if not runner.memory.has_started:
                self._workers.submit(runner.start).result()
        except BaseException:
            self.close()
            raise

    def exchange(self, claim: Claim, scenarios: Sequence[Steps]) -> Iterator[Reply]:
        return self._workers.map(partial(self._runner.reply, claim), scenarios)

    def close(self) -> None:
        self._runner.stop.set()
        self._workers.shutdown(cancel_futures=True)


class _Twin(NamedTuple):
    """A valid panel with the same options and kinds of file as a refused one.

    If the command fails on this too, then it did not refuse: it crashed.
    """

    gate: bool = False
    role_file: bool = False
    explain: bool = False

    def step(self) -> Step:
        roster = DEFAULT_ROSTER + [{"name": "sre", "group": "builders"}] * self.role_file
        return panel(roster, approvals(roster), DEFAULT_KNOBS if self.gate else None)


@dataclass(slots=True)
class _Memory:
    """What is known about a command, which outlives a connection."""

    has_started: bool = False
    twin_works: dict[_Twin, bool] = field(default_factory=dict)
    lock: threading.Lock = field(default_factory=threading.Lock)


@dataclass(frozen=True, slots=True)
class _Runner:
    """Turns a step into runs of the command. Its methods may run in several threads at once."""

    command: Sequence[str]
    timeout: float
    memory: _Memory
    stop: threading.Event

    def start(self) -> None:
        """Raises `AdapterDidNotStart`. Output of the wrong form is left for GAT-21 to name."""
        step = _Twin().step()
        try:
            with laid_out(step) as (directory, options):
                timeout = max(self.timeout, _LEAST_START_UP)
                outcome = run_once([*self.command, *options], directory, timeout, self.stop)
            works = printed_verdict(outcome, step) is not None
            if outcome.status and not works:
                hint = "--gate-cli takes the part before `--votes`, as in 'acme consilium verdict'."
                raise _crash(outcome, "", hint)
        except ConnectionLost as lost:
            raise AdapterDidNotStart(f"on a plain, valid panel, {lost.crash}") from None
        self.memory.twin_works[_Twin()] = works
        self.memory.has_started = True

    def reply(self, claim: Claim, steps: Steps) -> Reply:
        try:
            return [self._result(claim, step) for step in steps]
        except ConnectionLost as lost:
            return lost.crash
        except AdapterDidNotStart as error:
            return Crash("crash", str(error))

    def _result(self, claim: Claim, step: Step) -> Result:
        try:
            classify([step], claim.choices)
        except Unspecified as error:
            # Only a user's fixture gets here. No files are known to mean the same.
            return {"error": "not-implemented", "message": error.reason}
        if step["op"] == "verdict":
            return self._verdict(claim, step)
        runs = self._runs(step, explain=False)
        if runs[0].status and printed_verdict(runs[0], step) is None:
            self._confirm_refusal(step, runs[0], explain=False)
        return command_result(step, runs)

    def _verdict(self, claim: Claim, step: Step) -> Result:
        explain = "explain" in claim.features
        (outcome,) = self._runs(step, explain=explain)
        decision = printed_verdict(outcome, step)
        # The status of a verdict is for GAT-21 to judge, and the output of a refusal for GAT-23.
        if decision and (not outcome.status or is_valid(step, claim.choices)):
            return decision
        if not outcome.status:
            printed = outcome.stdout[:200].decode(errors="replace")
            hint = "A verdict is one YAML mapping. A refusal exits with another status."
            raise _crash(outcome, f" but printed no verdict: {printed!r}", hint)
        self._confirm_refusal(step, outcome, explain=explain)
        return {"error": "refused", "message": f"status {outcome.status}: {tail(outcome.stderr)}"}

    def _confirm_refusal(self, step: Step, outcome: CommandRun, *, explain: bool) -> None:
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
            return printed_verdict(self._runs(step, explain=twin.explain)[0], step) is not None
        except ConnectionLost:
            return False

    def _runs(self, step: Step, *, explain: bool) -> list[CommandRun]:
        count = step.get("runs", 1)
        outcomes: list[CommandRun] = []
        with laid_out(step) as (directory, options):
            command = [*self.command, *options, *(["--explain"] if explain else [])]
            while len(outcomes) < count:
                if outcomes and len(outcomes) == count - 1:
                    self.stop.wait(_CLOCK_TICK)
                outcomes.append(run_once(command, directory, self.timeout, self.stop))
        return outcomes


def _crash(outcome: CommandRun, detail: str, hint: str) -> ConnectionLost:
    message = f"the command {describe_exit(outcome.status)}{detail}"
    return ConnectionLost(Crash("fault", message, hint, tail(outcome.stderr)))
