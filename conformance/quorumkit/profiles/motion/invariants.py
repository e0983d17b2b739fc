"""The invariants of `motion`."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from quorumkit.plugin import (
    BUILT_IN_NAMES,
    Context,
    Result,
    Results,
    Run,
    Step,
    Steps,
    Violation,
    invariant,
    is_built_in_name,
)
from quorumkit.profiles.motion.steps import CHANGES, KINDS, advance, status
from quorumkit.profiles.motion.sweeps import overlapping, specified


def _changing(context: Context) -> Steps:
    return overlapping(context, 12)


def _steady(context: Context) -> Steps:
    return overlapping(context, 10, changes=False)


def _watched(context: Context) -> Steps:
    """A walk with a `status` after each vote, and a wait in which its first motion closes."""
    start, *rest = overlapping(context, 10)
    rest.insert(context.random.randint(4, 8), advance(start["period"]))
    looks = ([step, status(step.get("id", "m0"))] for step in rest if step["op"] != "status")
    return specified(context, [start, *(step for pair in looks for step in pair)])


class _Seen(NamedTuple):
    place: int
    result: Result
    is_closed: bool


def _statuses(steps: Steps, results: Results, context: Context) -> Iterator[tuple[str, _Seen]]:
    """Each `status` with its motion. The clock is worked out here, and not by the reference."""
    now, deadlines = 0, {}
    grace = context.choices["last-second"] == "open"
    for index, (step, result) in enumerate(zip(steps, results, strict=True)):
        if step["op"] == "propose":
            deadlines[step["id"]] = now + steps[0]["period"]
        elif step["op"] == "status":
            yield step["id"], _Seen(index, result, now >= deadlines[step["id"]] + grace)
        now += step.get("seconds", step["op"] not in ("vote", "status"))


def _answers(steps: Steps, run: Run, context: Context) -> Results:
    """The results, with `pending` for an open motion that is lost, since MOT-18 allows both."""
    results = list(run(steps))
    for _, seen in _statuses(steps, results, context):
        if not seen.is_closed and seen.result["outcome"] == "rejected":
            results[seen.place] = {**seen.result, "outcome": "pending"}
    return results


@invariant(
    "a motion's sums are the weights of the votes that it took",
    protects="Weight that is lost, counted twice, or added by a refused vote",
    covers="MOT-1",
    scenario=_steady,
)
def weight_is_conserved(steps: Steps, run: Run, context: Context) -> None:
    weights = {member["voter"]: int(member["weight"]) for member in steps[0]["members"]}
    taken: dict[str, dict[str, str]] = {}
    revoted = False
    for step, result in zip(steps, run(steps), strict=True):
        if step["op"] == "reweigh":
            return
        if step["op"] == "vote":
            votes = taken.setdefault(step["id"], {})
            revoted |= step["voter"] in votes
            if "error" not in result:
                votes[step["voter"]] = step["vote"]
        for kind in KINDS if step["op"] == "status" else ():
            cast = taken.get(step["id"], {}).items()
            due = sum(weights.get(voter, 0) for voter, each in cast if each == kind)
            if result.get(kind, "0") != str(due):
                revote = "MOT-3" if context.choices["revote"] == "refuse" else "MOT-4"
                message = f"the votes to {kind} {step['id']} weigh {due}, and its sum differs"
                raise Violation(message, revote if revoted else "MOT-1")


@invariant(
    "a closed motion never changes again",
    protects="An outcome or a sum that follows late votes, or a later change",
    covers="MOT-8",
    scenario=_watched,
)
def closed_is_final(steps: Steps, run: Run, context: Context) -> None:
    final: dict[str, _Seen] = {}
    for motion, seen in _statuses(steps, run(steps), context):
        first = final.setdefault(motion, seen) if seen.is_closed else seen
        if first.result != seen.result:
            was_changed = any(step["op"] in CHANGES for step in steps[first.place : seen.place])
            snapshot = "MOT-19" if context.choices["snapshot"] == "propose" else "MOT-20"
            was_late = first.result["outcome"] == "pending"
            broken = "MOT-7" if was_late else snapshot if was_changed else "MOT-8"
            raise Violation(f"{motion} changed after it closed", broken)


@invariant(
    "an outcome that is given early is the motion's final one",
    protects="Giving an early outcome that the remaining votes could still overturn",
    covers="MOT-18",
    scenario=_watched,
    choices={"early": "certain"},
)
def early_is_final(steps: Steps, run: Run, context: Context) -> None:
    if any(step["op"] in CHANGES for step in steps):
        steps = specified(context, (step for step in steps if step["op"] not in CHANGES))
    called: dict[str, str] = {}
    for motion, seen in _statuses(steps, run(steps), context):
        outcome = seen.result["outcome"]
        if seen.is_closed and called.get(motion, outcome) != outcome:
            raise Violation(f"{motion} was {called[motion]} while open, and closed as {outcome}")
        if not seen.is_closed and outcome != "pending":
            called[motion] = outcome


@invariant(
    "no motion is approved while nobody with weight approves",
    protects="Approving a motion with no approving weight, since 0 is at least half of 0",
    covers="MOT-15",
    scenario=lambda context: specified(
        context,
        [
            {**step, "vote": "abstain"} if step.get("vote") == "approve" else step
            for step in overlapping(context, 6)
        ],
    ),
)
def approval_needs_weight(steps: Steps, run: Run, context: Context) -> None:
    for motion, seen in _statuses(steps, run(steps), context):
        if seen.result["outcome"] == "approved" and seen.result["approve"] == "0":
            raise Violation(f"{motion} is approved, and its sum for `approve` is 0")


@invariant(
    "a motion goes the same way without the votes on the others",
    protects="Sums, or a record of who has voted, that motions share",
    covers="MOT-2",
    scenario=_steady,
)
def motions_are_apart(steps: Steps, run: Run, context: Context) -> None:
    motion = steps[-1].get("id")
    kept = [
        index
        for index, step in enumerate(steps)
        if step["op"] not in ("vote", "status") or step["id"] == motion
    ]
    together = _answers(steps, run, context)
    if len(kept) < len(steps):
        alone = _answers([steps[index] for index in kept], run, context)
        if alone != [together[index] for index in kept]:
            raise Violation(f"{motion} goes another way once the other motions get no votes")


@invariant(
    "a motion goes the same way with its members renamed and in reverse",
    protects="A result that depends on a name, or on a place in the list",
    covers="MOT-2",
    scenario=_changing,
)
def names_do_not_matter(steps: Steps, run: Run, context: Context) -> None:
    names = {name: f"Z {9 - place}" for place, name in enumerate(_names(steps))}
    start, *rest = (_renamed(step, names) for step in steps)
    other = [{**start, "members": start["members"][::-1]}, *rest]
    if _answers(steps, run, context) != _answers(other, run, context):
        raise Violation("other names, with the members in reverse, give other results")


def _with_built_in_names(context: Context) -> Steps:
    steps = overlapping(context, 6)
    chosen = context.random.sample(_names(steps), 2)
    names = dict(zip(chosen, context.random.sample(BUILT_IN_NAMES, 2), strict=True))
    return [_renamed(step, names) for step in steps]


@invariant(
    "a motion goes the same way when a built-in name is replaced by a plain one",
    protects="A plain object that is used as a map of voters or motions",
    covers="MOT-22",
    scenario=_with_built_in_names,
)
def built_in_names_are_plain(steps: Steps, run: Run, context: Context) -> None:
    names = {name: f"plain {name}" for name in _names(steps) if is_built_in_name(name)}
    plain = [_renamed(step, names) for step in steps]
    if names and _answers(steps, run, context) != _answers(plain, run, context):
        raise Violation(f"plain names in place of {', '.join(names)} give other results")


def _names(steps: Steps) -> list[str]:
    parts = [*steps[0]["members"], *steps]
    return list(
        dict.fromkeys(part[key] for part in parts for key in ("id", "voter") if key in part)
    )


def _renamed(part: Step, names: Mapping[str, str]) -> Step:
    renamed: Step = {key: names.get(part[key], part[key]) for key in ("id", "voter") if key in part}
    if "members" in part:
        return {**part, "members": [_renamed(member, names) for member in part["members"]]}
    return {**part, **renamed}
