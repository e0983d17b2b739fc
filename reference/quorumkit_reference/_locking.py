"""A lock on a directory, which holds among the threads and the processes of one machine."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_held: set[tuple[int, int, int, int]] = set()
"""The process, thread, device and inode of each lock that is held."""


@contextmanager
def locked(directory: Path) -> Iterator[None]:
    """Waits for the lock. Its holder may take it again, and a process that dies gives it up.

    A lock file would need write access, and could be deleted from under its holder.
    """
    import fcntl  # Only POSIX has it, and a store in memory should not need it.

    descriptor = os.open(directory, os.O_RDONLY)
    try:
        status = os.fstat(descriptor)
        claim = os.getpid(), threading.get_ident(), status.st_dev, status.st_ino
        if claim in _held:
            yield
            return
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        try:
            _held.add(claim)
            yield
        finally:
            _held.discard(claim)
            # Closing is not enough, since a child that was forked meanwhile shares the descriptor.
            fcntl.flock(descriptor, fcntl.LOCK_UN)
    finally:
        os.close(descriptor)
