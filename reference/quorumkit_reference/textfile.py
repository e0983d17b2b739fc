"""Reads a text file as people save it. The arbiter command and the kit share this."""

import codecs
import re
from pathlib import Path

from quorumkit_reference.errors import EngineError

__all__ = ["MAX_BYTES", "FileProblem", "left_by_pasting", "read_text"]

MAX_BYTES = 16 * 2**20

# UTF-32 comes first: its little-endian mark begins with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_LEFT_BY_PASTING = (
    (r"(?m)^```", "a Markdown fence does not belong here; delete the lines that start with ```"),
    (r"[:=-]\xa0|\xa0=", "a no-break space (U+00A0) stands where a plain space is needed"),
)


class FileProblem(EngineError):
    """A file that cannot be used. It reads as `file:line: cause`."""

    def __init__(self, path: Path, line: int | None, cause: str) -> None:
        super().__init__(path, line, cause)
        self.path = path
        self.line = line
        self.cause = cause

    def __str__(self) -> str:
        place = self.path if self.line is None else f"{self.path}:{self.line}"
        return f"{place}: {self.cause}"


def read_text(path: Path, *, limit: int = MAX_BYTES) -> str:
    """The file's text with `\\n` line ends, from UTF-8, UTF-16 or UTF-32."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise FileProblem(path, None, f"cannot be read: {error.strerror}") from None
    if len(data) > limit:
        raise FileProblem(path, None, f"is larger than the limit of {limit // 2**20} MiB")
    encoding = _encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        cause = f"is not valid {encoding.upper()} text; save it as UTF-8"
        raise FileProblem(path, line, cause) from None
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def left_by_pasting(text: str, path: Path) -> FileProblem | None:
    """The likely cause of a syntax error in text that was copied from a chat or a page."""
    for pattern, cause in _LEFT_BY_PASTING:
        if found := re.search(pattern, text):
            return FileProblem(path, text.count("\n", 0, found.start()) + 1, cause)
    return None


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # With no mark, UTF-16 shows by the zero byte in an ASCII first character.
    if len(data) >= 2 and (data[0] == 0) != (data[1] == 0):
        return "utf-16-be" if data[0] == 0 else "utf-16-le"
    return "utf-8"
