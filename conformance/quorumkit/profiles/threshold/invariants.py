"""Laws of an evaluator that need no reference."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import TypeAlias

from quorumkit.plugin import Context, Invariant, Run, Step, Steps, Violation
from quorumkit.profiles.threshold.blame import DECISIONS, RULES, quorum_rule
from quorumkit.profiles.threshold.proposals import (
    EXPIRES,
    KINDS,
    LOOK_ALIKES,
    OPEN,
    TYPES,
    bare_majority,
    cast,
    group,
    identifiers,
    proposal,
    renamed,
    requirements,
    tally,
    without,
)
from quorumkit.profiles.threshold.scope import needs_validation

_Outcome: TypeAlias = Callable[[Step], object]
_Law: TypeAlias = Callable[[Step, _Outcome], None]


def _draw(types: tuple[str, ...], context: Context) -> Steps:
    random = context.random
    type_, size = random.choice(types), random.randint(2, 7)
    approve = random.randint(0, size)
    reject = random.randint(0, size - approve)
    votes = cast(size, approve, reject, random.randint(0, size - approve - reject))
    bar = {"threshold": random.randint(1, size)} if type_ == "threshold" else {}
    return [proposal(type_, group(size), votes, **bar)]


def _verify(law: _Law, steps: Steps, run: Run, context: Context) -> None:
    """Each step is a scenario of its own, and only valid evaluations are bound by a law."""
    for step in steps:
        if step.get("type") in TYPES and not needs_validation(step):
            law(step, lambda each: run([each])[0].get("outcome"))


def _require_same(outcome: _Outcome, one: Step, other: Step, change: str, *broken: str) -> None:
    before, after = outcome(one), outcome(other)
    if before != after:
        raise Violation(f"{change} turned {before!r} into {after!r}", *broken)


def _order_is_ignored(step: Step, outcome: _Outcome) -> None:
    for field in ("votes", "participants"):
        _require_same(outcome, step, {**step, field: step[field][::-1]}, f"reversing `{field}`")


def _spelling_is_ignored(step: Step, outcome: _Outcome) -> None:
    names = dict(zip(identifiers(step), chain.from_iterable(LOOK_ALIKES), strict=False))
    if len(names) == len(step["participants"]):
        _require_same(outcome, step, renamed(step, names), "renaming the participants")


def _one_more_vote(step: Step) -> Iterator[Step]:
    voted = {vote["voter"] for vote in step["votes"]}
    for voter in [name for name in step["participants"] if name not in voted][:1]:
        for kind in KINDS:
            yield {**step, "votes": [*step["votes"], {"voter": voter, "vote": kind}]}


def _decisions_are_final(step: Step, outcome: _Outcome) -> None:
    """Replays the votes one by one, and then tries each kind of vote that could follow."""
    for end in range(len(step["votes"]) + 1):
        earlier = {**step, "votes": step["votes"][:end]}
        if (decision := outcome(earlier)) in DECISIONS:
            broken = RULES[step["type"]][str(decision)]
            for later in (*_one_more_vote(earlier), step):
                _require_same(outcome, earlier, later, "further voting", broken)
            return


def _expiry_only_ends_waiting(step: Step, outcome: _Outcome) -> None:
    before = outcome({**step, "expires": EXPIRES, "now": OPEN})
    after = outcome({**step, "expires": 100, "now": 5000})
    if after != ("inconclusive" if before == "pending" else before):
        raise Violation(f"expiry turned {before!r} into {after!r}")


def _met_quorum_is_no_quorum(step: Step, outcome: _Outcome) -> None:
    met = {**step, "quorum": len(step["votes"])}
    _require_same(outcome, without(step, "quorum"), met, "a quorum that is met", quorum_rule(met))


def _default_can_be_spelt_out(step: Step, outcome: _Outcome) -> None:
    spelt_out = {**step, "threshold": bare_majority(len(step["participants"]))}
    _require_same(outcome, without(step, "threshold"), spelt_out, "giving the default threshold")


def _tallies_add_up(steps: Steps, run: Run, context: Context) -> None:
    for step in steps:
        if not needs_validation(step):
            counts = run([tally(step["votes"])])[0]
            if (total := sum(counts[kind] for kind in KINDS)) != len(step["votes"]):
                raise Violation(f"the counts of {len(step['votes'])} votes add up to {total}")


def _invariant(
    check: str, protects: str, numbers: tuple[int, ...], law: _Law, types: tuple[str, ...] = TYPES
) -> Invariant:
    return Invariant(
        check=check,
        protects=protects,
        requirements=requirements(*numbers),
        scenario=partial(_draw, types),
        verify=partial(_verify, law),
    )


INVARIANTS = (
    Invariant(
        check="the three counts of a tally add up to the votes given",
        protects="No vote is lost or counted twice",
        requirements=requirements(1),
        scenario=partial(_draw, ("majority",)),
        verify=_tallies_add_up,
    ),
    _invariant(
        "reversing the votes or the participants never changes an outcome",
        "Neither the first nor the last vote has a say of its own",
        (4,),
        _order_is_ignored,
    ),
    _invariant(
        "renaming the participants never changes an outcome",
        "Identifiers are opaque",
        (4,),
        _spelling_is_ignored,
    ),
    _invariant(
        "no further vote undoes an approved or rejected proposal",
        "A caller can act on the first decision that it sees",
        (8, 9, 11, 12, 14, 16),
        _decisions_are_final,
    ),
    _invariant(
        "expiry turns pending into inconclusive and changes no other outcome",
        "A timeout neither decides nor undoes a decision",
        (3,),
        _expiry_only_ends_waiting,
    ),
    _invariant(
        "a quorum that is met gives the same outcome as no quorum",
        "The quorum is a gate, and no part of any rule",
        (6, 7),
        _met_quorum_is_no_quorum,
    ),
    _invariant(
        "spelling out the default threshold never changes an outcome",
        "The default is floor(n/2) + 1, for approval and for rejection",
        (15,),
        _default_can_be_spelt_out,
        ("threshold",),
    ),
)
