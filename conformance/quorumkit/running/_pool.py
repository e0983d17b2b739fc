"""Spreads work over forked processes, which inherit the corpus instead of loading it again."""

import contextlib
import multiprocessing
import signal
import traceback
from collections.abc import Callable, Generator
from multiprocessing.connection import Connection, wait
from typing import Any, NoReturn, TypeVar

_Result = TypeVar("_Result")
_STOPPING = {signal.SIGINT, signal.SIGTERM}


class WorkerFailed(Exception):
    """A fault of the kit itself, in another process."""


def in_parallel(
    work: Callable[[int], _Result], count: int, jobs: int, finish: Callable[[], None]
) -> Generator[_Result]:
    """The result of `work` for each index, in no fixed order. Each process ends with `finish`."""
    indices = iter(range(count))
    workers: dict[Connection, multiprocessing.process.BaseProcess] = {}
    try:
        for _ in range(min(jobs, count)):
            _start(workers, work, finish).send(next(indices))
        busy = list(workers)
        while busy:
            for pipe in (pipe for ready in wait(busy) for pipe in workers if pipe is ready):
                result = _receive(pipe)
                index = next(indices, None)
                pipe.send(index)
                if index is None:
                    busy.remove(pipe)
                yield result
    except BaseException:
        for process in workers.values():
            process.terminate()
        raise
    finally:
        for pipe, process in workers.items():
            pipe.close()
            process.join()


def _start(
    workers: dict[Connection, multiprocessing.process.BaseProcess],
    work: Callable[[int], object],
    finish: Callable[[], None],
) -> Connection:
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=(theirs, [ours, *workers], work, finish))
    # A signal must find the worker both known to us and ready for it.
    signal.pthread_sigmask(signal.SIG_BLOCK, _STOPPING)
    try:
        process.start()
        workers[ours] = process
    finally:
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOPPING)
    theirs.close()
    return ours


def _receive(pipe: Connection) -> Any:
    try:
        result = pipe.recv()
    except EOFError:
        raise WorkerFailed("a worker process died") from None
    if isinstance(result, WorkerFailed):
        raise result
    return result


def _serve(
    pipe: Connection,
    others: list[Connection],
    work: Callable[[int], object],
    finish: Callable[[], None],
) -> None:
    for other in others:
        other.close()
    # Ctrl-C reaches every process of the terminal. The parent alone acts on it.
    signal.signal(signal.SIGINT, lambda *_: None)
    signal.signal(signal.SIGTERM, _stop)
    try:
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOPPING)
        while (index := pipe.recv()) is not None:
            pipe.send(work(index))
    except (KeyboardInterrupt, EOFError, BrokenPipeError, ConnectionResetError):
        pass
    except Exception:
        with contextlib.suppress(OSError):
            pipe.send(WorkerFailed(traceback.format_exc()))
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        finish()


def _stop(*_: object) -> NoReturn:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    raise KeyboardInterrupt
