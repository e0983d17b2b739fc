"""The invariants of `assent`.

Each compares an implementation with itself, so that a bug in counting does not fail it.
"""

from collections.abc import Iterator
from typing import Any

from quorumkit.plugin import Context, Result, Run, Step, Steps, Violation, invariant
from quorumkit.profiles.assent.blame import requirement_of
from quorumkit.profiles.assent.scope import silence_is_consent, timeline
from quorumkit.profiles.assent.steps import (
    ACCEPTED,
    DECIDE,
    DECLINED,
    RECORD,
    adopt,
    advance,
    amend,
    item_ids,
    opening,
    receipt,
    respond,
)
from quorumkit.profiles.assent.sweeps import Walk

_LOOK = [DECIDE, RECORD]


def _small_walk(context: Context, *features: str) -> Steps:
    """Two recipients and two items, so that a dozen steps affect each other."""
    claimed = context.features & set(features)
    history = Walk(context.random, claimed, recipients=["a", "b"], items=["i1", "i2"])
    return [history.opening(), *history.steps(12, observing=False)]


def _walk(context: Context) -> Steps:
    return _small_walk(context, *context.features)


def _unamended_walk(context: Context) -> Steps:
    return _small_walk(context, "revoke")


def _with_receipts(context: Context) -> Steps:
    return [*_walk(context), receipt("a", "read"), receipt("b", "delivered")]


def _answered_twice(context: Context) -> Steps:
    start, *rest = _unamended_walk(context)
    return [start, *rest[:6], *rest]


def _declined_then_amended(context: Context) -> Steps:
    start, *rest = _small_walk(context, "silence-consent")
    terms = start["terms"]
    amendment = amend(terms["items"], terms["expires"])
    return [start, respond("a", "i1", DECLINED), *rest[:5], amendment]


def _final_look(steps: Steps, run: Run) -> list[Result]:
    return run([*steps, *_LOOK])[-len(_LOOK) :]


def _past_expiry(steps: Steps) -> Steps:
    *_, (terms, clock) = timeline(steps)
    return [*steps, advance(max(0, terms["expires"] + 1 - clock))]


def _accepts(steps: Steps, run: Run) -> list[Any]:
    return [item["accepts"] for item in run([*steps, DECIDE])[-1]["items"]]


@invariant(
    "leaving out every receipt changes no decision and no record",
    protects="Letting a receipt change a count or the record",
    covers="ASN-7",
    scenario=_with_receipts,
)
def receipts_never_count(steps: Steps, run: Run, context: Context) -> None:
    others = [step for step in steps if step["op"] != "receipt"]
    if _final_look(steps, run) != _final_look(others, run):
        raise Violation("the decision or the record differs when the receipts are left out")


@invariant(
    "a refused answer, grant or amendment leaves the record as it was",
    protects="Changing the record before refusing the step",
    covers="ASN-2, ASN-3, ASN-6, ASN-9, ASN-11, ASN-12",
    scenario=_walk,
)
def refusals_change_nothing(steps: Steps, run: Run, context: Context) -> None:
    watched = [steps[0], RECORD]
    for step in steps[1:]:
        watched += [step, RECORD]
    results = run(watched)
    for index in range(2, len(watched), 2):
        code = results[index].get("error")
        if code is not None and results[index - 1] != results[index + 1]:
            message = f"a step refused with {code} changed the record"
            raise Violation(message, requirement_of(watched[index], code))


@invariant(
    "no history lets a recipient answer again after accepting or declining",
    protects="Reopening a final answer after some other step",
    covers="ASN-6",
    scenario=_answered_twice,
)
def answers_are_final(steps: Steps, run: Run, context: Context) -> None:
    if any(step["op"] == "amend" for step in steps):
        return
    settled = set()
    for cell, step in _answers_in_person(steps, run):
        if cell in settled:
            raise Violation(f"{step['by']} answered {step['item']} again after a final answer")
        if step["state"] in (ACCEPTED, DECLINED):
            settled.add(cell)


def _answers_in_person(steps: Steps, run: Run) -> Iterator[tuple[tuple[str, ...], Step]]:
    for step, result in zip(steps, run(steps), strict=True):
        if step["op"] == "respond" and "on_behalf_of" not in step and "error" not in result:
            yield (step["digest"], step["by"], step["item"]), step


@invariant(
    "an item is decided alike whatever is answered to the other items",
    protects="Letting an answer to one item change the decision on another",
    covers="ASN-5",
    scenario=_unamended_walk,
)
def items_are_independent(steps: Steps, run: Run, context: Context) -> None:
    whole = run([*steps, DECIDE])[-1]
    *_, (terms, _) = timeline(steps)
    first = item_ids(terms)[0]
    alone = [step for step in steps if step["op"] != "respond" or step["item"] == first]
    decisions = (whole, run([*alone, DECIDE])[-1])
    one, other = ([item for item in each["items"] if item["id"] == first] for each in decisions)
    if one != other:
        raise Violation(f"answers to other items changed the decision on {first}")


@invariant(
    "waiting never adds an acceptance unless everyone agreed to that",
    protects="Counting silence as acceptance after expiry when not everyone agreed to that",
    covers="ASN-16",
    scenario=_unamended_walk,
)
def waiting_adds_nothing(steps: Steps, run: Run, context: Context) -> None:
    before = _accepts(steps, run)
    if any(silence_is_consent(terms) for terms, _ in timeline(steps)):
        return
    after = _accepts(_past_expiry(steps), run)
    if any(late > early for early, late in zip(before, after, strict=True)):
        raise Violation(f"waiting raised the acceptances from {before} to {after}")


@invariant(
    "no sequence of amendments turns a decline into consent",
    protects="Carrying answers, or the agreement on silence, over to amended terms",
    covers="ASN-19",
    scenario=_declined_then_amended,
    features=("amend",),
)
def amendments_start_afresh(steps: Steps, run: Run, context: Context) -> None:
    history = [terms for terms, _ in timeline(steps)]
    last = next(index for index, terms in enumerate(history) if terms is history[-1])
    if last:
        amended = _accepts(_past_expiry(steps[: last + 1]), run)
        fresh = _accepts(_past_expiry([opening(history[-1])]), run)
        if sum(amended) > sum(fresh):
            raise Violation(f"nobody answered the amended terms, yet they have {amended} accepts")


@invariant(
    "a successor who adopts the record at any point decides alike",
    protects="State that the record leaves out, or that `adopt` drops",
    covers="ASN-21",
    scenario=_walk,
)
def successor_decides_alike(steps: Steps, run: Run, context: Context) -> None:
    # A bug in receipts leaves state that no record can hold, which is not this check's concern.
    steps = [step for step in steps if step["op"] != "receipt"]
    half = (len(steps) + 1) // 2
    rest = [*steps[half:], *_LOOK]
    written, *original = run([*steps[:half], RECORD, *rest])[half:]
    adopted, *successor = run([adopt(written["record"]), *rest])
    if "error" in adopted:
        raise Violation("the implementation refuses its own record", "ASN-22")
    if successor != original:
        raise Violation("the successor's results differ from the original's")


@invariant(
    "an implementation adopts its own record with the extra keys that it wrote",
    protects="Writing keys into a record that `adopt` then refuses or misreads",
    covers="ASN-24",
    scenario=_walk,
)
def own_record_is_adopted(steps: Steps, run: Run, context: Context) -> None:
    handover = [adopt(run([*steps, RECORD])[-1]["record"]), *_LOOK]
    if "error" in run(handover[:1])[0]:
        return  # That is a matter for ASN-22, whatever the extra keys are.
    # A scenario must end at an `adopt` that is refused.
    if "error" in run(handover[:1], verbatim=True)[0]:
        raise Violation("`adopt` refuses this record, and takes it without its extra keys")
    if run(handover) != run(handover, verbatim=True):
        raise Violation("after `adopt`, the extra keys of this record change the results")
