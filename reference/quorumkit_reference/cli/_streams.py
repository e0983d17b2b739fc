"""Output in UTF-8, whatever the locale, to streams that may be full or closed."""

import errno
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import TextIO


def write(text: str) -> None:
    try:
        _send(sys.stdout, text)
    except OSError as error:
        cause = f"cannot write to standard output: {error.strerror}"
        raise OSError(error.errno, cause) from None


def complain(text: str) -> None:
    """One line on standard error. Control characters from a file or its name are escaped."""
    with suppress(OSError):  # The exit status is then all that can be said.
        _send(sys.stderr, "".join(map(_printable, text)) + "\n")


def discard_unwritable() -> None:
    """Python flushes at exit, where a failure would add a second error and change the status."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            with Path(os.devnull).open("wb") as nowhere:
                os.dup2(nowhere.fileno(), stream.fileno())


def _send(stream: TextIO | None, text: str) -> None:
    if stream is None:  # The process was started with it closed.
        raise OSError(errno.EBADF, os.strerror(errno.EBADF))
    stream.buffer.write(text.encode())
    stream.buffer.flush()


def _printable(char: str) -> str:
    if "\udc80" <= char <= "\udcff":  # Python keeps a byte of a name that is not UTF-8 so.
        return f"\\x{os.fsencode(char).hex()}"
    return char if char.isprintable() else ascii(char)[1:-1]
