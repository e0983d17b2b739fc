"""A vote and the knobs. Each is checked as it is made, so an invalid one cannot exist."""

from msgspec import Struct

from quorumkit_reference.gate._errors import InvalidGate, MalformedVote
from quorumkit_reference.gate._fields import check_among, shown
from quorumkit_reference.gate._values import Ceiling, Confidence, Rating, Stance

MAX_ARGUMENT = 280

_STANCES = tuple(Stance)
_CONFIDENCES = tuple(Confidence)
_RATINGS = tuple(Rating)
_CEILINGS = tuple(Ceiling)


class Vote(Struct, frozen=True):
    """One role's vote. Raises `MalformedVote` (GAT-3)."""

    role: str
    verdict: Stance
    confidence: Confidence
    cost: Rating
    complexity: Rating
    argument: str

    def __post_init__(self) -> None:
        _check_vote(self)


class Knobs(Struct, frozen=True, kw_only=True):
    """How strict the arbiter is. Raises `InvalidGate` (GAT-2)."""

    adversary_veto_confidence: Confidence = Confidence.HIGH
    min_median_confidence: Confidence = Confidence.MEDIUM
    cost_ceiling: Ceiling = Ceiling.MEDIUM
    complexity_ceiling: Ceiling = Ceiling.MEDIUM
    require_all_builders: bool = True
    require_all_customers: bool = True

    def __post_init__(self) -> None:
        _check_knobs(self)


def _check_vote(vote: Vote) -> None:
    check_among("verdict", vote.verdict, _STANCES, MalformedVote)
    check_among("confidence", vote.confidence, _CONFIDENCES, MalformedVote)
    check_among("cost", vote.cost, _RATINGS, MalformedVote)
    check_among("complexity", vote.complexity, _RATINGS, MalformedVote)
    if not isinstance(vote.argument, str):
        raise MalformedVote(f"argument is {shown(vote.argument)}; use text", field="argument")
    if not 1 <= len(vote.argument) <= MAX_ARGUMENT:
        cause = f"argument has {len(vote.argument)} characters; use 1 to {MAX_ARGUMENT}"
        raise MalformedVote(cause, field="argument")


def _check_knobs(knobs: Knobs) -> None:
    for knob in ("adversary_veto_confidence", "min_median_confidence"):
        check_among(knob, getattr(knobs, knob), _CONFIDENCES, InvalidGate)
    for knob in ("cost_ceiling", "complexity_ceiling"):
        check_among(knob, getattr(knobs, knob), _CEILINGS, InvalidGate)
    for knob in ("require_all_builders", "require_all_customers"):
        if not isinstance(value := getattr(knobs, knob), bool):
            raise InvalidGate(f"{knob} is {shown(value)}; use true or false", field=knob)
