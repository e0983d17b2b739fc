"""The invariants of `gate`. Each is about one valid panel, so wrong refusals do not fail them."""

from collections.abc import Iterator

from quorumkit.plugin import Context, Result, Run, Step, Steps, Violation, invariant
from quorumkit.profiles.gate.blame import REQUIREMENT_OF_GATE
from quorumkit.profiles.gate.scope import is_valid
from quorumkit.profiles.gate.steps import (
    ABSTAIN,
    ABSTAIN_VETO,
    ADVERSARY_VETO,
    APPROVE,
    DEFAULT_KNOBS,
    GROUPS,
    KNOB_OF,
    KNOBS,
    NO_OPINION,
    REJECT,
    REVIEW,
    mixed,
)
from quorumkit.profiles.gate.sweeps import random_panel


def _one_panel(context: Context) -> Steps:
    return [random_panel(context)]


def _decided(steps: Steps, run: Run, context: Context) -> Iterator[tuple[Step, Result]]:
    """Each valid panel that the implementation does not refuse, with its result."""
    for step in steps:
        if is_valid(step, context.choices) and "error" not in (result := run([step])[0]):
            yield step, result


def _ask(run: Run, step: Step) -> Result:
    return run([step])[0]


@invariant(
    "shuffling the votes and the roster leaves the arbiter's decision as it was",
    protects="A median of unsorted votes, or votes matched to roles by position",
    covers="GAT-20",
    scenario=_one_panel,
)
def order_is_ignored(steps: Steps, run: Run, context: Context) -> None:
    for step, result in _decided(steps, run, context):
        if _ask(run, {**step, "roster": step["roster"][::-1]}) != result:
            raise Violation("the result changed with the order of the roster")
        shuffled = _ask(run, {**step, "votes": mixed(step["votes"], 1)})
        if {**shuffled, "excluded_votes": None} != {**result, "excluded_votes": None}:
            raise Violation("more than `excluded_votes` changed with the order of the votes")


@invariant(
    "spelling out the default knobs changes nothing",
    protects="A default that differs from the documented one",
    covers="GAT-2",
    scenario=_one_panel,
)
def defaults_can_be_spelt_out(steps: Steps, run: Run, context: Context) -> None:
    for step, result in _decided(steps, run, context):
        if _ask(run, {**step, "gate": {**DEFAULT_KNOBS, **step.get("gate", {})}}) != result:
            raise Violation("the result changed when the knobs left out were set to their defaults")


@invariant(
    "a confident abstainer might as well be off the roster",
    protects="An excluded vote that still counts somewhere",
    covers="GAT-6",
    scenario=_one_panel,
)
def abstainers_are_excluded(steps: Steps, run: Run, context: Context) -> None:
    for step, result in _decided(steps, run, context):
        roster, votes = step["roster"], step["votes"]
        for vote in step["votes"]:
            others = [entry for entry in roster if entry["name"] != vote["role"]]
            is_excluded = (vote["verdict"], vote["confidence"]) == (ABSTAIN, "high")
            if is_excluded and {entry["group"] for entry in others} == set(GROUPS):
                roster, votes = others, [each for each in votes if each is not vote]
        if roster is not step["roster"]:
            without = _ask(run, {**step, "roster": roster, "votes": votes})
            if any(without.get(key) != result.get(key) for key in ("verdict", "denominators")):
                raise Violation("the decision changed when the abstainers left the roster")


@invariant(
    "one unsure abstention vetoes whatever the rest of the panel says",
    protects="A veto that other votes or the knobs can outweigh",
    covers="GAT-7",
    scenario=_one_panel,
)
def unsure_abstention_vetoes(steps: Steps, run: Run, context: Context) -> None:
    for step, _ in _decided(steps, run, context):
        if step["votes"]:
            *others, last = step["votes"]
            unsure = {**last, "verdict": ABSTAIN, "confidence": "medium"}
            vetoed = _ask(run, {**step, "votes": [*others, unsure]})
            if (vetoed["verdict"], vetoed["rule_trace"]) != (REVIEW, ABSTAIN_VETO):
                raise Violation("an abstention with medium confidence did not end it")


@invariant(
    "winning over a group's dissenters never undoes should-implement",
    protects="Requiring exactly the number of approvals needed, instead of at least that many",
    covers="GAT-9, GAT-10",
    scenario=_one_panel,
)
def more_approvals_never_hurt(steps: Steps, run: Run, context: Context) -> None:
    for step, result in _decided(steps, run, context):
        for group in GROUPS[:2] if result["verdict"] == APPROVE else ():
            members = {entry["name"] for entry in step["roster"] if entry["group"] == group}
            votes = [
                {**vote, "verdict": APPROVE}
                if vote["role"] in members and vote["verdict"] in (REJECT, NO_OPINION)
                else vote
                for vote in step["votes"]
            ]
            if votes != step["votes"] and _ask(run, {**step, "votes": votes})["verdict"] != APPROVE:
                raise Violation(
                    f"more approvals among the {group} undid it", REQUIREMENT_OF_GATE[group]
                )


@invariant(
    "loosening a knob never undoes should-implement",
    protects="A bound that is compared for equality, or the wrong way round",
    covers="GAT-9, GAT-10, GAT-12, GAT-13, GAT-14",
    scenario=_one_panel,
)
def looser_knobs_never_hurt(steps: Steps, run: Run, context: Context) -> None:
    for step, result in _decided(steps, run, context):
        gate = step.get("gate", {})
        for name, knob in KNOB_OF.items() if result["verdict"] == APPROVE else ():
            if gate.get(knob) != (loosest := KNOBS[knob][-1]):
                loosened = _ask(run, {**step, "gate": {**gate, knob: loosest}})
                if loosened["verdict"] != APPROVE:
                    raise Violation(f"loosening `{knob}` undid it", REQUIREMENT_OF_GATE[name])


@invariant(
    "a trace without a veto ends in the verdict that was given",
    protects="A trace that ends in another verdict than the one given",
    covers="GAT-19",
    scenario=_one_panel,
)
def trace_ends_in_the_verdict(steps: Steps, run: Run, context: Context) -> None:
    for _, result in _decided(steps, run, context):
        trace = result["rule_trace"]
        has_veto = any(veto in trace for veto in (*ABSTAIN_VETO, *ADVERSARY_VETO))
        if not has_veto and trace[-1:] != [result["verdict"]]:
            raise Violation("the last entry of the trace is not the verdict")


@invariant(
    "the explained gates all pass just when the verdict is should-implement",
    protects="An explanation that is worked out apart from the verdict, and disagrees with it",
    covers="GAT-26",
    scenario=_one_panel,
    features=("explain",),
)
def gates_agree_with_the_verdict(steps: Steps, run: Run, context: Context) -> None:
    for _, result in _decided(steps, run, context):
        gates = result["gates"]
        if gates is not None and all(gates.values()) != (result["verdict"] == APPROVE):
            raise Violation("the gates and the verdict disagree")
