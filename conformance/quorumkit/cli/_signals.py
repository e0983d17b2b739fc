"""Lets SIGTERM and Ctrl-C stop a run once, and never the writing of its report."""

import signal
from typing import Self

_STOPPING = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class Stoppable:
    """Inside a `with`, the first stopping signal raises `KeyboardInterrupt`, until `shield`."""

    def __init__(self) -> None:
        self.exit_status = 0
        """As a shell reports a process that the signal killed, or 0 while none has come."""
        self._shielded = False

    def __enter__(self) -> Self:
        numbers = [number for number in _STOPPING if signal.getsignal(number) != signal.SIG_IGN]
        self._previous = {number: signal.signal(number, self._stop) for number in numbers}
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self._previous.items():
            signal.signal(number, handler)

    def shield(self) -> None:
        self._shielded = True

    def _stop(self, number: int, _: object) -> None:
        if not self._shielded:
            self._shielded = True
            self.exit_status = 128 + number
            raise KeyboardInterrupt
