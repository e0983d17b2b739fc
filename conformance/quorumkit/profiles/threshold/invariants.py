"""The invariants of `threshold`. Each step is judged alone, as a scenario of its own."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, product
from typing import Any

from quorumkit.plugin import Context, Run, Step, Steps, Violation, invariant, without
from quorumkit.profiles.threshold.blame import REQUIREMENT_OF_OUTCOME, quorum_requirement
from quorumkit.profiles.threshold.scope import is_valid
from quorumkit.profiles.threshold.steps import (
    EXPIRES,
    KINDS,
    LOOK_ALIKES,
    OPEN,
    TYPES,
    bare_majority,
    cast,
    group,
    proposal,
    tally,
)


def _draw(context: Context, types: Sequence[str] = TYPES) -> Steps:
    random = context.random
    type_, size = random.choice(types), random.randint(2, 7)
    approve = random.randint(0, size)
    reject = random.randint(0, size - approve)
    votes = cast(size, approve, reject, random.randint(0, size - approve - reject))
    bar = {"threshold": random.randint(1, size)} if type_ == "threshold" else {}
    return [proposal(type_, group(size), votes, **bar)]


def _valid_evaluations(steps: Steps) -> Steps:
    return [step for step in steps if step.get("type") in TYPES and is_valid(step)]


def _outcome(step: Step, run: Run) -> Any:
    return run([step])[0].get("outcome")


def _require_same(run: Run, one: Step, other: Step, change: str, *broken: str) -> None:
    before, after = _outcome(one, run), _outcome(other, run)
    if before != after:
        raise Violation(f"{change} turned {before!r} into {after!r}", *broken)


@invariant(
    "the three counts of a tally add up to the votes given",
    protects="Losing a vote, or counting one twice",
    covers="THR-1",
    scenario=partial(_draw, types=["majority"]),
)
def tallies_add_up(steps: Steps, run: Run, context: Context) -> None:
    for step in filter(is_valid, steps):
        counts = run([tally(step["votes"])])[0]
        if (total := sum(counts[kind] for kind in KINDS)) != len(step["votes"]):
            raise Violation(f"the counts of {len(step['votes'])} votes add up to {total}")


@invariant(
    "reversing the votes or the participants never changes an outcome",
    protects="Giving the first or the last vote a say of its own",
    covers="THR-4",
    scenario=_draw,
)
def order_is_ignored(steps: Steps, run: Run, context: Context) -> None:
    for step, field in product(_valid_evaluations(steps), ("votes", "participants")):
        _require_same(run, step, {**step, field: step[field][::-1]}, f"reversing `{field}`")


@invariant(
    "renaming the participants never changes an outcome",
    protects="An outcome that depends on how the identifiers are spelt",
    covers="THR-4",
    scenario=_draw,
)
def spelling_is_ignored(steps: Steps, run: Run, context: Context) -> None:
    for step in _valid_evaluations(steps):
        names = dict(zip(step["participants"], chain.from_iterable(LOOK_ALIKES), strict=False))
        if len(names) == len(step["participants"]):
            votes = [{**vote, "voter": names[vote["voter"]]} for vote in step["votes"]]
            renamed = {**step, "participants": list(names.values()), "votes": votes}
            _require_same(run, step, renamed, "renaming the participants")


@invariant(
    "no further vote undoes an approved or rejected proposal",
    protects="Giving a decision that a later vote overturns, after a caller may have acted on it",
    covers="THR-8, THR-9, THR-11, THR-12, THR-14, THR-16",
    scenario=_draw,
)
def decisions_are_final(steps: Steps, run: Run, context: Context) -> None:
    """Replays the votes one by one, and then tries each kind of vote that could follow."""
    for step in _valid_evaluations(steps):
        for end in range(len(step["votes"]) + 1):
            earlier = {**step, "votes": step["votes"][:end]}
            if (decision := _outcome(earlier, run)) in ("approved", "rejected"):
                broken = REQUIREMENT_OF_OUTCOME[step["type"]][decision]
                for later in (*_one_more_vote(earlier), step):
                    _require_same(run, earlier, later, "further voting", broken)
                break


def _one_more_vote(step: Step) -> Iterator[Step]:
    voted = {vote["voter"] for vote in step["votes"]}
    for voter in [name for name in step["participants"] if name not in voted][:1]:
        for kind in KINDS:
            yield {**step, "votes": [*step["votes"], {"voter": voter, "vote": kind}]}


@invariant(
    "expiry turns pending into inconclusive and changes no other outcome",
    protects="Expiry that makes a decision, or undoes one",
    covers="THR-3",
    scenario=_draw,
)
def expiry_only_ends_waiting(steps: Steps, run: Run, context: Context) -> None:
    for step in _valid_evaluations(steps):
        before = _outcome({**step, "expires": EXPIRES, "now": OPEN}, run)
        after = _outcome({**step, "expires": 100, "now": 5000}, run)
        if after != ("inconclusive" if before == "pending" else before):
            raise Violation(f"expiry turned {before!r} into {after!r}")


@invariant(
    "a quorum that is met gives the same outcome as no quorum",
    protects="Letting a quorum that is met change what the rule decides",
    covers="THR-6, THR-7",
    scenario=_draw,
)
def met_quorum_is_no_quorum(steps: Steps, run: Run, context: Context) -> None:
    for step in _valid_evaluations(steps):
        met = {**step, "quorum": len(step["votes"])}
        _require_same(
            run, without(step, "quorum"), met, "a quorum that is met", quorum_requirement(met)
        )


@invariant(
    "spelling out the default threshold never changes an outcome",
    protects="A default threshold other than floor(n/2) + 1, for approval or for rejection",
    covers="THR-15",
    scenario=partial(_draw, types=["threshold"]),
)
def default_can_be_spelt_out(steps: Steps, run: Run, context: Context) -> None:
    for step in _valid_evaluations(steps):
        spelt_out = {**step, "threshold": bare_majority(len(step["participants"]))}
        _require_same(run, without(step, "threshold"), spelt_out, "giving the default threshold")
