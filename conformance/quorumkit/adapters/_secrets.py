"""Keeps credentials out of what a report says about the adapter."""

import re
import shlex
from collections.abc import Sequence

HIDDEN = "***"
SECRET_NAME = re.compile(
    r"token|secret|passw|credential|auth|cookie|(\b|_|api)key\b", re.IGNORECASE
)
_USER_IN_URL = re.compile(r"(?<=://)[^/@\s]+@")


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
