"""Finds the wrong answers that a check did not have before."""

from collections.abc import Iterator, Mapping, Sequence

from quorumkit.reporting.answers import Answer, unpacked


def new_rows(before: Mapping[str, Sequence[str]], now: Mapping[str, Sequence[str]]) -> list[str]:
    """The rows of a fixture that have a wrong answer which they did not have."""
    return [row for row, answers in now.items() if not set(answers) <= set(before.get(row, ()))]


def new_answers(before: str, now: str) -> Iterator[tuple[Answer, int | None]]:
    """Each new wrong answer of a generated check, with the step at which its case failed before."""
    known = set(unpacked(before))
    failed_at = {answer.case: answer.step for answer in known}
    return ((answer, failed_at.get(answer.case)) for answer in unpacked(now) if answer not in known)
