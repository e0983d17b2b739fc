"""The words of the profile, and the parts from which generators build its steps."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from random import Random
from string import ascii_lowercase
from typing import TypeAlias

from quorumkit.plugin import Step

Votes: TypeAlias = list[dict[str, str]]

TYPES = ("consensus", "majority", "threshold")
UNSUPPORTED_TYPES = ("ranked", "allocation")
KINDS = ("approve", "reject", "abstain")

# Still open to an implementation that reads the real clock, compares text or counts milliseconds,
# so that such a fault fails only the checks of time.
EXPIRES = 2_000_000_000
OPEN = 1000

LOOK_ALIKES = (
    ("a", "A", " a", "a ", "a\t", "а"),
    ("é", "e\u0301", "É", "e"),
    ("ss", "ß", "SS", "ı", "i", "İ"),
    ("1", "01", "1.0", "1e0", "+1", "１"),
    ("0", "-0", "00", "9", "10", "-1"),
    ("9007199254740992", "9007199254740993", "NaN"),
    ("名", "前", "😀", "😁", "\uff5e", "❤", "❤\ufe0f"),
    ("b", "c", "b,c", "b|c", "b:approve", "b c", "b\nc"),
    ("b.c", "b*", "b/c", "b\\c", 'b"c', "b\0c", "b\0d"),
    ("Aa", "BB", "null", "undefined", "true", "false", "no"),
    ("approve", "reject", "abstain", "voter", "pending"),
    ("x" * 64, "x" * 65, "x" * 300 + "a", "x" * 300 + "b"),
)
"""Families of different identifiers that careless handling would merge or mangle."""


def requirements(*numbers: int) -> tuple[str, ...]:
    return tuple(f"THR-{number}" for number in numbers)


def bare_majority(size: int) -> int:
    return size // 2 + 1


@lru_cache(maxsize=16)
def group(size: int) -> list[str]:
    if size <= len(ascii_lowercase):
        return list(ascii_lowercase[:size])
    return [f"p{number}" for number in range(1, size + 1)]


@lru_cache(maxsize=16)
def _unanimous(size: int, kind: str) -> Votes:
    return [{"voter": voter, "vote": kind} for voter in group(size)]


def cast(size: int, approve: int, reject: int = 0, abstain: int = 0) -> Votes:
    """Votes from the first members of `group(size)`."""
    sided = approve + reject
    return (
        _unanimous(size, "approve")[:approve]
        + _unanimous(size, "reject")[approve:sided]
        + _unanimous(size, "abstain")[sided : sided + abstain]
    )


def every_tally(size: int) -> Iterator[Votes]:
    for approve in range(size + 1):
        for reject in range(size + 1 - approve):
            for abstain in range(size + 1 - approve - reject):
                yield cast(size, approve, reject, abstain)


def proposal(type_: str, participants: list[str], votes: Votes, **others: object) -> Step:
    """An `evaluate` step, open unless `others` gives the times."""
    return {
        "op": "evaluate",
        "type": type_,
        "participants": participants,
        "votes": votes,
        "expires": EXPIRES,
        "now": OPEN,
        **others,
    }


def tally(votes: Votes) -> Step:
    return {"op": "tally", "votes": votes}


def random_votes(random: Random, voters: Iterable[str]) -> Votes:
    """Most lean one way, since even odds would seldom decide anything."""
    leaning = random.choice(("approve", "approve", "reject"))
    kinds = (*KINDS, *[leaning] * random.choice((0, 3, 30)))
    return [{"voter": voter, "vote": random.choice(kinds)} for voter in voters]


def count(step: Step, kind: str) -> int:
    return sum(vote["vote"] == kind for vote in step["votes"])


def identifiers(step: Step) -> list[str]:
    """Each one once, the participants first."""
    voters = (vote["voter"] for vote in step["votes"])
    return list(dict.fromkeys((*step.get("participants", ()), *voters)))


def renamed(step: Step, names: Mapping[str, str]) -> Step:
    step = {**step, "votes": [{**vote, "voter": names[vote["voter"]]} for vote in step["votes"]]}
    if "participants" in step:
        step["participants"] = [names[name] for name in step["participants"]]
    return step


def without(step: Step, field: str) -> Step:
    return {key: value for key, value in step.items() if key != field}
