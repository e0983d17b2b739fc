"""The errors that the kit raises on purpose, each with its exit status."""

from collections.abc import Iterable

from _quorumkit_common.errors import BAD_USAGE, FileProblem, KitError


class BadUsage(KitError):
    """The options ask for something that cannot be done."""

    exit_status = BAD_USAGE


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


def unknown(what: str, word: object, known: Iterable[str]) -> str:
    """Says that `word` is no known `what`, with the nearest one or else a short list of all."""
    import difflib

    by_fold = {name.casefold(): name for name in known}
    message = f"unknown {what} {word!r:.120}"
    if near := difflib.get_close_matches(str(word).casefold()[:300], by_fold, n=1):
        return f"{message}; did you mean {by_fold[near[0]]!r}?"
    if 0 < len(by_fold) <= 12:
        return f"{message}; expected one of: {', '.join(by_fold.values())}"
    return message
