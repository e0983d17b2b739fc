"""The root of the kit's errors, and the error for a file that cannot be used."""

from __future__ import annotations

from pathlib import Path
from typing import ClassVar

BAD_USAGE = 2
KIT_BUG = 70


class KitError(Exception):
    """The root of the kit's errors. The message gives the cause and, where known, the remedy."""

    exit_status: ClassVar[int] = KIT_BUG
    """The status with which a command exits. An error that sets none should have been handled."""


class FileProblem(KitError):
    """A file cannot be used. The message reads `file:line: cause`."""

    exit_status = BAD_USAGE

    def __init__(self, path: Path, line: int | None, cause: str) -> None:
        super().__init__(path, line, cause)
        self.path = path
        self.line = line
        self.cause = cause

    def __str__(self) -> str:
        place = self.path if self.line is None else f"{self.path}:{self.line}"
        return f"{place}: {self.cause}"
