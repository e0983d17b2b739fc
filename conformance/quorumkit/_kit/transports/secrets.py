"""Keeps credentials out of what a report says about the adapter."""

import html
import re
import shlex
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeAlias

HIDDEN = "***"
SECRET_NAME = re.compile(
    r"token|secret|passw|credential|auth|cookie|(\b|_|api)key\b", re.IGNORECASE
)
_USER_IN_URL = re.compile(r"(?<=://)[^/@\s]+@")

Hide: TypeAlias = Callable[[str], str]
"""Takes the secrets out of a text. Call it before cutting the text, which could split one."""


def shown_command(words: Sequence[str]) -> str:
    """Hides the value in `API_TOKEN=x`, `--token=x` and `--token x`, and the login in a URL."""
    shown = []
    for previous, word in zip(["", *words], words, strict=False):
        name, equals, _ = word.partition("=")
        if equals and SECRET_NAME.search(name):
            word = f"{name}={HIDDEN}"
        elif re.fullmatch(r"-[\w-]+", previous) and SECRET_NAME.search(previous):
            word = HIDDEN
        shown.append(_USER_IN_URL.sub(f"{HIDDEN}@", word))
    return shlex.join(shown)


def hider(secrets: Sequence[str]) -> Hide:
    """Also finds a secret whose characters are escaped, as in JSON, a URL or HTML."""
    longest_first = sorted(filter(None, secrets), key=len, reverse=True)
    pattern = "|".join("".join(map(_spellings, secret)) for secret in longest_first)
    return partial(re.sub, pattern, HIDDEN) if pattern else str


def hidden_in(value: Any, secrets: Sequence[str]) -> Any:
    """A JSON value from an adapter, as a report may show it."""
    if not secrets:
        return value
    hide = hider(secrets)

    def shown(part: Any) -> Any:
        if isinstance(part, dict):
            return {hide(key): shown(inner) for key, inner in part.items()}
        if isinstance(part, list):
            return list(map(shown, part))
        if type(part) in (str, int, float) and (text := hide(str(part))) != str(part):
            return text
        return part

    return shown(value)


def _spellings(character: str) -> str:
    if character.isascii() and character.isalnum():
        return rf"(?:{character}|\\u00(?i:{ord(character):x}))"
    utf16 = character.encode("utf-16-be", "surrogatepass").hex(" ", 2).split()
    utf8 = character.encode(errors="surrogatepass")
    named = f"{html.escape(character)}|" if character in '&<>"' else ""
    spellings = (
        "".join(rf"\\{{1,2}}u{unit}" for unit in utf16),
        "".join(f"%{byte:02x}" for byte in utf8),
        f"&#0*{ord(character)};|&#x0*{ord(character):x};",
        # JSON may put a backslash before it, and quoting that text adds more.
        rf"\\{{0,3}}{re.escape(character)}",
    )
    return f"(?i:{named}{'|'.join(spellings)})"
