"""A deadline for a whole exchange. A socket's time-out holds only for one read."""

import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_POLL = 0.05
"""Seconds between looks at the clock. Waking the thread for each request would cost more."""


class Watchdog:
    """Guards one socket at a time. Its thread starts when it is needed, and ends in `stop`."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._stopping = threading.Event()
        self._thread: threading.Thread | None = None
        self._guarded: tuple[socket.socket, float] | None = None

    @contextmanager
    def guarding(self, sock: socket.socket, deadline: float) -> Iterator[None]:
        """Shuts the socket down at the deadline, and then raises `TimeoutError`."""
        if self._thread is None:
            self._stopping.clear()
            self._thread = threading.Thread(target=self._watch, name="watchdog", daemon=True)
            self._thread.start()
        self._guarded = sock, deadline
        try:
            yield
        except Exception:
            if time.monotonic() < deadline:
                raise
        finally:
            with self._lock:
                self._guarded = None
        # A shutdown can look like a crash, or like the end of a body.
        if time.monotonic() >= deadline:
            raise TimeoutError

    def stop(self) -> None:
        thread, self._thread = self._thread, None
        self._stopping.set()
        if thread and thread.is_alive():
            thread.join()

    def _watch(self) -> None:
        while not self._stopping.wait(_POLL):
            with self._lock, suppress(OSError):
                if self._guarded and time.monotonic() >= self._guarded[1]:
                    self._guarded[0].shutdown(socket.SHUT_RDWR)
