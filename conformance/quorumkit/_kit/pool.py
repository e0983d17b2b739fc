"""Runs generated checks in other processes, each with an adapter of its own.

A worker is a new Python process, and not a fork, which is unsafe on macOS. This module is also its
program: it takes tasks from a pipe, and sends back how far it is and what each one gave.
"""

import contextlib
import os
import selectors
import signal
import subprocess
import sys
import traceback
from collections import deque
from collections.abc import Callable, Generator, Hashable, Iterator, Sequence
from multiprocessing.connection import Connection, Pipe
from random import Random
from typing import Any, Generic, NamedTuple, NoReturn, Protocol, TypeVar

from _quorumkit_common.errors import KitError
from quorumkit._kit.transports.process import Child, describe_exit

_Task = TypeVar("_Task")
_Result = TypeVar("_Result")
_Given = TypeVar("_Given", contravariant=True)
_Made = TypeVar("_Made", covariant=True)

_PROGRAM = "import sys; sys.path[:] = sys.argv[2:]; import {1}, {0}; {0}.serve(int(sys.argv[1]))"
_LATEST_GROUP = 0.8
"""The share of the tasks after which no group starts."""
_CLEAN_UP = 3.0
"""Seconds that a worker has to stop its adapter."""


class Job(Protocol[_Given, _Made]):
    """What a worker does. It is pickled once for each worker."""

    def perform(self, task: _Given, tell: Callable[[int], None], /) -> _Made:
        """Does one task, and may call `tell` with how far it is."""

    def close(self) -> None: ...


class Death(NamedTuple):
    """A worker ended in the middle of a task. The task is tried in one more worker."""

    how: str
    is_final: bool


class UnderWay(NamedTuple):
    """A worker has told how far it is with its task."""

    done: int


class WorkerFailed(KitError):
    """A bug in the kit itself raised an exception in a worker."""


_spares: list["_Worker[Any]"] = []


@contextlib.contextmanager
def workers_starting_early(kind: type[Job[Any, Any]], count: int) -> Iterator[None]:
    """Lets workers for the next `in_parallel` load their code while the caller is busy."""
    try:
        _spares.extend(_Worker(kind) for _ in range(count))
        yield
    finally:
        unused, _spares[:] = _spares[:], []
        _end(unused)


def in_parallel(
    job: Job[_Task, _Result],
    tasks: Sequence[_Task],
    jobs: int,
    *,
    in_order: bool = False,
    group_of: Callable[[_Task], Hashable] = lambda task: None,
) -> Generator[tuple[_Task, _Result | UnderWay | Death]]:
    """Each task with its news, as it comes. Closing the iterator stops the workers.

    With `in_order`, the end of a task is kept back until the tasks before it have ended. The
    tasks of one group share some preparation, so one worker gets them while others have other work.
    """
    ended: dict[int, _Result | Death] = {}
    due = 0
    groups = list(map(group_of, tasks))
    places = range(len(tasks)) if in_order else _mixed(groups)
    with contextlib.closing(_news(job, tasks, jobs, places, groups)) as news:
        for place, result in news:
            is_retried = isinstance(result, Death) and not result.is_final
            if not in_order or is_retried or isinstance(result, UnderWay):
                yield tasks[place], result
                continue
            ended[place] = result
            while due in ended:
                yield tasks[due], ended.pop(due)
                due += 1


def _mixed(groups: Sequence[Hashable]) -> list[int]:
    """An order that mixes quick and slow tasks, so that the time left can be estimated.

    A group stays together, and does not start near the end, where no worker has other work.
    """
    names = list(dict.fromkeys(group for group in groups if group is not None))
    starts = {group: _LATEST_GROUP * n / len(names) for n, group in enumerate(names)}
    random = Random(0)
    return sorted(range(len(groups)), key=lambda n: starts.get(groups[n], random.random()))


def _news(
    job: Job[_Task, _Result],
    tasks: Sequence[_Task],
    jobs: int,
    places: Sequence[int],
    groups: Sequence[Hashable],
) -> Generator[tuple[int, _Result | UnderWay | Death]]:
    """Starts the tasks at these places in turn, and yields the news of each with its place."""
    waiting = deque((place, False) for place in places)
    workers: list[_Worker[_Task]] = []
    owners: dict[Hashable, _Worker[_Task]] = {}
    busy = selectors.DefaultSelector()

    def assign(worker: _Worker[_Task] | None) -> None:
        """Gives the next task to this worker, or to a new one."""
        if waiting:
            if worker is None:
                workers.append(worker := _spares.pop() if _spares else _Worker(type(job)))
                worker.send(job)
            own = (each for each in waiting if owners.get(groups[each[0]], worker) is worker)
            waiting.remove(entry := next(own, waiting[0]))
            place, is_last_try = entry
            if groups[place] is not None:
                owners[groups[place]] = worker
            worker.begin(place, tasks[place], is_last_try)
            busy.register(worker.channel.fileno(), selectors.EVENT_READ, worker)
        elif worker:
            worker.dismiss()

    try:
        for _ in range(jobs):
            assign(None)
        while busy.get_map():
            for key, _ in busy.select():
                worker = key.data
                place, result = worker.place, worker.result()
                if isinstance(result, Death) and not result.is_final:
                    waiting.appendleft((place, True))
                if not isinstance(result, UnderWay):
                    busy.unregister(key.fd)
                    assign(None if isinstance(result, Death) else worker)
                yield place, result
    finally:
        busy.close()
        _end(workers)


def _end(workers: Sequence["_Worker[Any]"]) -> None:
    # All are told before any is waited for, so that they stop their adapters together.
    for worker in workers:
        worker.dismiss()
    for worker in workers:
        worker.close()


class _Worker(Generic[_Task]):
    def __init__(self, kind: type[Job[_Task, Any]]) -> None:
        self.channel, theirs = Pipe()
        with theirs:
            program = [sys.executable, "-P", "-c", _PROGRAM.format(__name__, kind.__module__)]
            self._child = Child(
                [*program, str(theirs.fileno()), *sys.path],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
            )
        self._is_busy = False

    def begin(self, place: int, task: _Task, is_last_try: bool) -> None:
        self.place, self._is_last_try, self._is_busy = place, is_last_try, True
        self.send(task)

    def result(self) -> Any:
        try:
            result = self.channel.recv()
        except (EOFError, OSError):
            self.dismiss()
            self.close()
            return Death(describe_exit(self._child.process.returncode), self._is_last_try)
        self._is_busy = isinstance(result, UnderWay)
        if isinstance(result, WorkerFailed):
            raise result
        return result

    def dismiss(self) -> None:
        """Tells the worker to end: an idle one by closing its pipe, a busy one by a signal."""
        self.channel.close()
        if self._is_busy:
            self._child.process.terminate()

    def close(self) -> None:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._child.process.wait(_CLEAN_UP)
        self._child.stop()

    def send(self, value: object) -> None:
        with contextlib.suppress(OSError):  # If it has died, `result` will say so.
            self.channel.send(value)


def serve(descriptor: int) -> None:
    """The main loop of a worker."""
    signal.signal(signal.SIGTERM, _stop)
    with (
        contextlib.suppress(KeyboardInterrupt, EOFError, ConnectionError),
        Connection(descriptor) as channel,
    ):
        os.set_inheritable(descriptor, False)
        job: Job[Any, Any] = channel.recv()
        try:
            while True:
                channel.send(_caught(job, channel.recv(), lambda n: channel.send(UnderWay(n))))
        finally:
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
            job.close()


def _caught(job: Job[Any, Any], task: Any, tell: Callable[[int], None]) -> Any:
    try:
        return job.perform(task, tell)
    except Exception:
        return WorkerFailed(traceback.format_exc())


def _stop(*_: object) -> NoReturn:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    raise KeyboardInterrupt
