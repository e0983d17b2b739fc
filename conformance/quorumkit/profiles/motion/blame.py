"""Proposes the requirement that a shrunk failure breaks, and ways to simplify one."""

from collections.abc import Iterator, Mapping
from itertools import combinations

from quorumkit.plugin import Mismatch, Step, Steps
from quorumkit.profiles.motion.scope import History
from quorumkit.profiles.motion.steps import CHANGES, NARROW, advance
from quorumkit_reference.protocol.motion import CHOICES, run

_WEIGHTS = ("weight", "quorum_weight")


def blame(mismatch: Mismatch) -> list[str]:
    """All that is left in a shrunk scenario is needed, so its rarest part is the suspect."""
    steps = mismatch.steps
    if steps[-1]["op"] == "propose" and mismatch.path:
        return ["MOT-6"]
    is_wide = sum(_weights(steps[:1], "weight")) > NARROW or any(
        weight > NARROW for weight in _weights(steps, *_WEIGHTS)
    )
    wide = ["MOT-21"] if is_wide else []
    if steps[-1]["op"] not in ("vote", "status"):
        return wide
    return [*wide, _history(mismatch) or _outcome(mismatch)]


def _history(mismatch: Mismatch) -> str | None:
    """The suspect, if the failure needs more than one motion with one vote from each voter."""
    steps, choices, step = mismatch.steps, mismatch.choices, mismatch.steps[-1]
    history = History(choices, steps[:-1])
    body, motion = history.sitting.body, step["id"]
    since = steps.index({"op": "propose", "id": motion})
    votes = [each for each in steps if each["op"] == "vote" and each["id"] == motion]
    was_refused = [each for each, result in zip(steps, mismatch.expected, strict=True)
                   if "error" in result and each in votes]  # fmt: skip
    is_about_time = step["op"] == "vote" or (
        (mismatch.actual[-1].get("outcome") == "pending") != body.is_open(motion)
        and mismatch.path == ("outcome",)
    )
    if is_about_time and abs(history.sitting.now - body.deadline(motion)) <= 1:
        return "MOT-7"
    if any(each["op"] in CHANGES for each in steps[since:]):
        return "MOT-19" if choices["snapshot"] == "propose" else "MOT-20"
    if step["op"] == "vote" and not body.is_open(motion):
        return "MOT-8"
    weights = {member["voter"]: member["weight"] for member in steps[0]["members"]}
    weights |= {each["voter"]: each["weight"] for each in steps if each["op"] == "reweigh"}
    is_weightless = any(weights.get(each["voter"], "0") == "0" for each in votes)
    if is_weightless and choices["weightless"] == "refuse":
        return "MOT-5"
    if len({each["voter"] for each in votes}) < len(votes):
        return "MOT-3" if choices["revote"] == "refuse" else "MOT-4"
    if was_refused:
        return "MOT-8"
    if len(history.motions) > 1 or (step["op"] == "vote" and len(votes) > 1):
        return "MOT-2"
    if is_weightless and mismatch.path != ("outcome",):
        return "MOT-5"
    if step["op"] == "vote":
        return "MOT-7" if history.sitting.now > since + 1 else "MOT-8"
    if mismatch.path != ("outcome",):
        return "MOT-1"
    if body.is_open(motion):
        return "MOT-9" if choices["early"] == "never" else "MOT-18"
    return "MOT-17" if mismatch.actual[-1].get("outcome") == "pending" else None


def _outcome(mismatch: Mismatch) -> str:
    """The suspect for the wrong outcome of a closed motion whose sums are right."""
    steps, expected, terms = mismatch.steps, mismatch.expected[-1], mismatch.steps[0]
    if expected["approve"] == "0":
        return "MOT-15"
    has_quorum = terms.keys() & {"quorum", "quorum_weight"} or any(
        step["op"] == "set_quorum" for step in steps
    )
    if "veto" in terms and not has_quorum:
        return "MOT-13" if _turns_with(mismatch, "support-of") else "MOT-16"
    if has_quorum and (expected["outcome"] == "approved" or _turns_without_quorum(mismatch)):
        has_others = any(step.get("vote", "approve") != "approve" for step in steps)
        return "MOT-10" if has_others else "MOT-12" if "quorum_weight" in terms else "MOT-11"
    return "MOT-13" if _turns_with(mismatch, "support-of") else "MOT-14"


def _turns_with(mismatch: Mismatch, choice: str) -> bool:
    others = ({**mismatch.choices, choice: value} for value in CHOICES[choice])
    return any(run(mismatch.steps, other)[-1] != mismatch.expected[-1] for other in others)


def _turns_without_quorum(mismatch: Mismatch) -> bool:
    start, *rest = mismatch.steps
    steps = [{key: part for key, part in start.items() if not key.startswith("quorum")}]
    steps += [advance(1) if step["op"] == "set_quorum" else step for step in rest]
    return run(steps, mismatch.choices)[-1] != mismatch.expected[-1]


def simplify(steps: Steps) -> Iterator[Steps]:
    """Weights are text, which the shrinker does not lower by itself."""
    for index, step in enumerate(steps):
        if step["op"] in (*CHANGES, "propose"):
            yield [*steps[:index], advance(1), *steps[index + 1 :]]
    weights = sorted(set(_weights(steps, *_WEIGHTS)) - {0})
    if not weights:
        return
    smaller = [{weight: rank for rank, weight in enumerate(weights, 1)}]
    for limit in (10, 100, 10**4, 10**9):
        smaller.append({weight: -(-weight * limit // weights[-1]) for weight in weights})
    # Lowering two weights by the same amount keeps their difference, as of a sum and its bar.
    smaller += [{low: 1, high: high - low + 1} for low, high in combinations(weights[-4:], 2)]
    for weight in weights:
        lower = (1, 2, 3, weight >> 32, weight >> 8, weight // 2, weight - weight // 8)
        smaller += [{weight: target} for target in lower if target]
    for new in smaller:
        if sum(new.values()) < sum(new):
            yield [_reweighed(step, new) for step in steps]
    yield from _merged(steps)


def _merged(steps: Steps) -> Iterator[Steps]:
    """Gives one member's weight to another, which keeps the total."""
    members = steps[0].get("members", [])
    for gone, heir in combinations(members[::-1] if len(members) <= 6 else [], 2):
        weight = str(int(gone["weight"]) + int(heir["weight"]))
        kept = [{**heir, "weight": weight} if each is heir else each for each in members]
        rest = [step for step in steps[1:] if step.get("voter") != gone["voter"]]
        yield [{**steps[0], "members": [each for each in kept if each is not gone]}, *rest]


def _weights(steps: Steps, *keys: str) -> Iterator[int]:
    parts = (part for step in steps for part in (step, *step.get("members", ())))
    return (int(part[key]) for part in parts for key in keys if key in part)


def _reweighed(part: Step, new: Mapping[int, int]) -> Step:
    changed = {key: str(new.get(int(part[key]), part[key])) for key in _WEIGHTS if key in part}
    if "members" in part:
        return {**part, **changed, "members": [_reweighed(each, new) for each in part["members"]]}
    return {**part, **changed}
