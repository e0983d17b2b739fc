"""Proposes the requirement that a shrunk failure breaks, and ways to simplify one."""

from collections.abc import Iterator, Mapping
from itertools import combinations

from quorumkit.plugin import Mismatch, Step, Steps, without
from quorumkit.profiles.motion.scope import History
from quorumkit.profiles.motion.steps import CHANGES, NARROW, advance, init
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
    """The suspect, if the failure needs more than one motion with one vote from each member."""
    steps, choices, step = mismatch.steps, mismatch.choices, mismatch.steps[-1]
    history = History(choices, steps[:-1])
    body, motion = history.sitting.body, step["id"]
    is_open, said = body.is_open(motion), mismatch.actual[-1].get("outcome")
    is_outcome = mismatch.path == ("outcome",)
    if step["op"] == "vote" or (is_outcome and (said == "pending") != is_open):
        if abs(history.sitting.now - body.deadline(motion)) <= 1:
            return "MOT-7"
        if step["op"] == "vote" and not is_open:
            return "MOT-8"
    voters = [each["voter"] for each in steps if each["op"] == "vote" and each["id"] == motion]
    members = {member["voter"] for member in steps[0]["members"] if member["weight"] != "0"}
    is_weightless = not members.issuperset(voters)
    if is_weightless and choices["weightless"] == "refuse":
        return "MOT-5"
    if len(set(voters)) < len(voters):
        return "MOT-3" if choices["revote"] == "refuse" else "MOT-4"
    if any(each["op"] in CHANGES for each in steps):
        return "MOT-19" if choices["snapshot"] == "propose" else "MOT-20"
    if any("error" in result for result in mismatch.expected[:-1]):
        return "MOT-8"
    if len(history.motions) > 1 or (step["op"] == "vote" and len(voters) > 1):
        return "MOT-2"
    if is_weightless and not is_outcome:
        return "MOT-5"
    if step["op"] == "vote":
        return "MOT-8"
    if not is_outcome:
        return "MOT-1"
    if is_open:
        return "MOT-9" if choices["early"] == "never" else "MOT-18"
    return "MOT-17" if said == "pending" else None


def _outcome(mismatch: Mismatch) -> str:
    """The suspect for the wrong outcome of a closed motion whose sums are right."""
    steps, expected, terms = mismatch.steps, mismatch.expected[-1], mismatch.steps[0]
    if expected["approve"] == "0":
        return "MOT-15"
    is_won = expected["outcome"] == "approved"
    for term in terms.keys() & {"quorum", "quorum_weight"}:
        if is_won or _turns_without(mismatch, term):
            has_others = any(step.get("vote", "approve") != "approve" for step in steps)
            return "MOT-10" if has_others else "MOT-11" if term == "quorum" else "MOT-12"
    if "veto" in terms:
        return "MOT-16" if is_won or _turns_without(mismatch, "veto") else "MOT-13"
    return "MOT-13" if _turns_with(mismatch, "support-of") else "MOT-14"


def _turns_with(mismatch: Mismatch, choice: str) -> bool:
    others = ({**mismatch.choices, choice: value} for value in CHOICES[choice])
    return any(run(mismatch.steps, other)[-1] != mismatch.expected[-1] for other in others)


def _turns_without(mismatch: Mismatch, term: str) -> bool:
    start, *rest = mismatch.steps
    lenient = {**start, term: 99 if term == "veto" else 0}
    return run([lenient, *rest], mismatch.choices)[-1] != mismatch.expected[-1]


def simplify(steps: Steps) -> Iterator[Steps]:
    if steps[0]["op"] == "init":
        yield from _more_ordinary(steps)
        yield from _lighter(steps)
        yield from _merged(steps)


def _more_ordinary(steps: Steps) -> Iterator[Steps]:
    """Takes out what would draw the blame if it stayed, such as a stranger or the last second."""
    start, *rest = steps
    weights = {member["voter"]: int(member["weight"]) for member in start["members"]}
    voters = {step["voter"]: 1 for step in rest if step["op"] == "vote"}
    enrolled = weights | {voter: weights.get(voter) or 1 for voter in voters}
    yield [{**start, "members": init(enrolled)["members"]}, *rest]
    if "veto" in start:
        plain = [
            {**step, "vote": "reject"} if step.get("vote") == "veto" else step for step in rest
        ]
        yield [without(start, "veto"), *plain]
    for index, step in enumerate(rest):
        before, after = rest[:index], rest[index + 1 :]
        if step["op"] == "reweigh":
            members = init({**weights, step["voter"]: int(step["weight"])})["members"]
            yield [{**start, "members": members}, *before, *after]
        elif step["op"] == "set_quorum":
            yield [{**start, "quorum": step["quorum"]}, *before, *after]
        elif step["op"] == "advance" and step["seconds"] <= start["period"]:
            yield [start, *before, advance(start["period"] + 1), *after]
        if step["op"] in (*CHANGES, "propose"):
            yield [start, *before, advance(1), *after]


def _lighter(steps: Steps) -> Iterator[Steps]:
    """Lowers the weights. They are text, which the shrinker does not lower by itself."""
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


def _merged(steps: Steps) -> Iterator[Steps]:
    """Gives one member's weight to another, which keeps the total."""
    members = steps[0]["members"]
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
