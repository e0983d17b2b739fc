"""The command that repeats one check of a report, as one printable line for any POSIX shell."""

import re
import shlex
from collections.abc import Iterable

from quorumkit._kit.report.display import printable
from quorumkit._kit.report.model import Report

_NOT_IN_AN_ARGUMENT = re.compile("[\x00\ud800-\udfff]")


def rerun_command(report: Report, name: str) -> str:
    """The command that runs just this check, whatever the folder's settings say."""
    base, timeout = report.run.base_command, timeout_option(report.run.timeout)
    options = shell_line([*base[:2], "--no-config", *base[2:], *timeout])
    if report.run.explored:  # A search has no single checks, and tries its stored failures first.
        return f"{options} --profile {_quoted(report.checks[name].profile)}"
    if _NOT_IN_AN_ARGUMENT.search(name):
        name = printable(name)  # `--check` takes this spelling too.
    # Many strings have an apostrophe, which `shlex` quotes in a way that is hard to read.
    quoted = f'"{name}"' if re.fullmatch(r"[\w ,.:-]*('[\w ,.:-]*)+", name) else _quoted(name)
    return f"{options} --check{'=' if name.startswith('-') else ' '}{quoted}"


def timeout_option(seconds: float | None) -> list[str]:
    return [] if seconds is None else ["--timeout", str(seconds).removesuffix(".0")]


def shell_line(words: Iterable[str]) -> str:
    """Like `shlex.join`, but the line can be printed without any change."""
    return " ".join(map(_quoted, words))


def _quoted(word: str) -> str:
    if printable(word) == word:
        # A terminal would get `##[` with an escape in it, since GitHub Actions obeys it.
        return shlex.quote(word).replace("##[", "##''[")
    escaped = _quoted("".join(map(_for_printf, word)))
    # Not every `sh` has $'…', so `printf` writes the characters that cannot be shown.
    return f'"$(printf %b {escaped})"'


def _for_printf(character: str) -> str:
    if printable(character) == character:
        return character.replace("\\", "\\\\")
    return "".join(f"\\0{byte:03o}" for byte in character.encode(errors="surrogatepass"))
