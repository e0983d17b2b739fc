"""Output in UTF-8, whatever the locale."""

import sys


def write(text: str) -> None:
    sys.stdout.buffer.write(text.encode())
    sys.stdout.buffer.flush()


def complain(text: str) -> None:
    """One line on standard error. Control characters from a file or its name are escaped."""
    line = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
    sys.stderr.buffer.write(f"{line}\n".encode())
    sys.stderr.buffer.flush()
