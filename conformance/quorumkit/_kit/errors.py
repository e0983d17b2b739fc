"""The errors that the kit raises on purpose, each with its exit status."""

from collections.abc import Iterable
from pathlib import Path

from _quorumkit_common.errors import BAD_USAGE, FileProblem, KitError

_ALIKE = 0.6
SURELY_ALIKE = 0.8
"""A `likeness` that two unrelated words seldom have."""
SPEC_MODULES = "_quorumkit_spec_"
"""How the name of a module begins that was imported from a folder given to `--spec`."""


class BadUsage(KitError):
    """The options ask for something that cannot be done."""

    exit_status = BAD_USAGE


class NoReference(BadUsage):
    """A scenario's expected results are needed, and no reference gives them."""


class BadFiles(KitError):
    """Files that cannot be used, with every problem that was found."""

    exit_status = BAD_USAGE

    def __init__(self, problems: Iterable[FileProblem]) -> None:
        self.problems = tuple(problems)
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class AdapterDidNotStart(KitError):
    """The adapter could not be started, or gave no valid `hello`."""

    exit_status = 3


class NotCertified(KitError):
    """A certificate does not hold."""

    exit_status = 1

    def __str__(self) -> str:
        return f"the certificate does not hold: {super().__str__()}"


def mistake_in_spec_code(error: BaseException) -> FileProblem | None:
    """The error as a problem at the last line of a folder's Python that it passed through."""
    import traceback

    if isinstance(error, FileProblem):
        return error
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        if str(frame.f_globals.get("__name__")).startswith(SPEC_MODULES):
            path = Path(frame.f_code.co_filename)
            near = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
            return FileProblem(near, line, f"{type(error).__name__}: {error!s:.300}")
    return None


def unknown(what: str, word: object, known: Iterable[str]) -> str:
    """Says that `word` is no known `what`, with the nearest one or else a short list of all."""
    names = list(dict.fromkeys(known))
    message = f"unknown {what} {word!r:.120}"
    if near := nearest(word, names):
        return f"{message}; did you mean {near!r}?"
    if 0 < len(names) <= 12:
        return f"{message}; expected one of: {', '.join(names)}"
    return message


def nearest(word: object, known: Iterable[str]) -> str | None:
    """The known word that `word` is most likely a misspelling of, if any."""
    scored = ((likeness(str(word), name), name) for name in known)
    score, name = max(scored, default=(0, None))
    return name if score else None


def likeness(word: str, other: str) -> float:
    """From 0.6 to 1 if one word may be a misspelling of the other, and else 0."""
    from difflib import SequenceMatcher

    word, other = word.casefold()[:300], other.casefold()
    matcher = SequenceMatcher(None, other, word)
    if (most := matcher.quick_ratio()) < _ALIKE:
        return 0
    ratio = matcher.ratio()
    # Two swapped letters leave little of a short word, as in `di` for `id`.
    return ratio if ratio >= _ALIKE else _ALIKE if most == 1 else 0
