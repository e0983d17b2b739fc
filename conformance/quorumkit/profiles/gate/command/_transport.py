"""The transport: one process for each step, several at once."""

import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import PurePath

from quorumkit.adapters import Claim, Connection, Declared, Hello, Identity, Reply, Traits
from quorumkit.adapters._secrets import shown_command
from quorumkit.plugin import Steps
from quorumkit.profiles.gate.command._anchoring import anchored
from quorumkit.profiles.gate.command._examiner import Examiner, Memory

_SAMPLE = 6
"""Scenarios of each sweep, so that with the fixtures a run takes some hundreds of processes."""


class GateCommand:
    """`command` is the part before `--votes`. Its relative paths start where this is made."""

    notes = ()

    def __init__(self, command: Sequence[str], *, timeout: float, jobs: int) -> None:
        self.traits = Traits(
            name="gate-cli",
            arguments=("--gate-cli", shown_command(command)),
            sample=_SAMPLE,
            parallel=False,
            runs_command=True,
        )
        self._hello = Hello(1, Identity(_name_of(command)), {"gate": Declared(features=["cli"])})
        self._command = anchored(command)
        self._timeout = timeout
        self._jobs = jobs
        self._memory = Memory()

    def connect(self) -> Connection:
        examiner = Examiner(self._command, self._timeout, self._memory, threading.Event())
        return _Connection(self._hello, examiner, self._jobs)


def _name_of(command: Sequence[str]) -> str:
    """The program, with the script or module if it is given one."""
    words = [PurePath(word).name for word in command if not word.startswith("-")]
    return " ".join(word for word in words[:2] if word not in ("consilium", "verdict")) or "command"


class _Connection:
    """Every run is in a worker thread, where Ctrl-C cannot break into its cleaning up."""

    def __init__(self, hello: Hello, examiner: Examiner, jobs: int) -> None:
        self.hello = hello
        self._examiner = examiner
        self._workers = ThreadPoolExecutor(jobs, thread_name_prefix="gate-cli")
        try:
            if not examiner.memory.has_started:
                self._workers.submit(examiner.start).result()
        except BaseException:
            self.close()
            raise

    def exchange(self, claim: Claim, scenarios: Sequence[Steps]) -> Iterator[Reply]:
        return self._workers.map(partial(self._examiner.reply, claim), scenarios)

    def close(self) -> None:
        self._examiner.stop.set()
        self._workers.shutdown(cancel_futures=True)
