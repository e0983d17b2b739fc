"""Reads a text file as people save it."""

import json
import re
from contextlib import suppress
from pathlib import Path

from _quorumkit_common.errors import FileProblem

MAX_BYTES = 16 * 2**20

_LEFT_BY_PASTING = (
    (r"(?m)^```", "a Markdown fence does not belong here; delete the lines that start with ```"),
    (r"[:=-]\xa0|\xa0=", "a no-break space (U+00A0) stands where a plain space is needed"),
)


def read_text(path: Path, *, limit: int = MAX_BYTES) -> str:
    """The file's text with `\\n` line ends, from UTF-8, UTF-16 or UTF-32."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise FileProblem(path, None, f"cannot be read: {error.strerror}") from None
    if len(data) > limit:
        raise FileProblem(path, None, f"is larger than the limit of {limit // 2**20} MiB")
    encoding = json.detect_encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = error.object[: error.start].decode(encoding, "replace").count("\n") + 1
        cause = f"is not valid {encoding.upper().removesuffix('-SIG')} text; save it as UTF-8"
        raise FileProblem(path, line, cause) from None
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def skim_text(path: Path) -> str:
    """What can be made out of any file, which is enough to tell what it is meant to be."""
    with suppress(FileProblem):
        return read_text(path)
    with suppress(OSError), path.open("rb") as file:
        return file.read(MAX_BYTES).decode(errors="replace")
    return ""


def left_by_pasting(text: str, path: Path) -> FileProblem | None:
    """The likely cause of a syntax error in text that was copied from a chat or a page."""
    for pattern, cause in _LEFT_BY_PASTING:
        if found := re.search(pattern, text):
            return FileProblem(path, text.count("\n", 0, found.start()) + 1, cause)
    return None
