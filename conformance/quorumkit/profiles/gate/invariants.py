"""Laws of the arbiter, which need no reference."""

from collections.abc import Callable

from quorumkit.plugin import Context, Invariant, Result, Run, Step, Steps, Violation
from quorumkit.profiles.gate.flaws import is_valid
from quorumkit.profiles.gate.panels import mixed
from quorumkit.profiles.gate.vocabulary import (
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
    REQUIREMENT_OF,
    REVIEW,
)
from quorumkit.profiles.gate.walks import random_panel

_Ask = Callable[[Step], Result]
_Law = Callable[[Step, Result, _Ask], None]

INVARIANTS: list[Invariant] = []


def _law(
    check: str, protects: str, *requirements: str, features: tuple[str, ...] = ()
) -> Callable[[_Law], _Law]:
    """A law is about one valid panel and its result. Wrong refusals are for other checks."""

    def register(law: _Law) -> _Law:
        def verify(steps: Steps, run: Run, context: Context) -> None:
            for step in steps:
                if is_valid(step, context.choices) and "error" not in (result := run([step])[0]):
                    law(step, result, lambda other: run([other])[0])

        INVARIANTS.append(
            Invariant(
                check=check,
                protects=protects,
                requirements=requirements,
                features=features,
                scenario=lambda context: [random_panel(context)],
                verify=verify,
            )
        )
        return law

    return register


@_law(
    "shuffling the votes and the roster leaves the arbiter's decision as it was",
    "A median of unsorted votes, or votes matched to roles by position",
    "GAT-20",
)
def _order(step: Step, result: Result, ask: _Ask) -> None:
    if ask({**step, "roster": step["roster"][::-1]}) != result:
        raise Violation("the result changed with the order of the roster")
    shuffled = ask({**step, "votes": mixed(step["votes"], 1)})
    if {**shuffled, "excluded_votes": None} != {**result, "excluded_votes": None}:
        raise Violation("more than `excluded_votes` changed with the order of the votes")


@_law(
    "spelling out the default knobs changes nothing",
    "A default that differs from the documented one",
    "GAT-2",
)
def _defaults(step: Step, result: Result, ask: _Ask) -> None:
    if ask({**step, "gate": {**DEFAULT_KNOBS, **step.get("gate", {})}}) != result:
        raise Violation("the result changed when the knobs left out were set to their defaults")


@_law(
    "a confident abstainer might as well be off the roster",
    "An excluded vote that still counts somewhere",
    "GAT-6",
)
def _exclusion(step: Step, result: Result, ask: _Ask) -> None:
    roster, votes = step["roster"], step["votes"]
    for vote in step["votes"]:
        others = [entry for entry in roster if entry["name"] != vote["role"]]
        is_excluded = (vote["verdict"], vote["confidence"]) == (ABSTAIN, "high")
        if is_excluded and {entry["group"] for entry in others} == set(GROUPS):
            roster, votes = others, [each for each in votes if each is not vote]
    if roster is not step["roster"]:
        without = ask({**step, "roster": roster, "votes": votes})
        if any(without.get(key) != result.get(key) for key in ("verdict", "denominators")):
            raise Violation("the decision changed when the abstainers left the roster")


@_law(
    "one unsure abstention vetoes whatever the rest of the panel says",
    "A veto that other votes or the knobs can outweigh",
    "GAT-7",
)
def _abstain_veto(step: Step, result: Result, ask: _Ask) -> None:
    if step["votes"]:
        *others, last = step["votes"]
        unsure = {**last, "verdict": ABSTAIN, "confidence": "medium"}
        vetoed = ask({**step, "votes": [*others, unsure]})
        if (vetoed["verdict"], vetoed["rule_trace"]) != (REVIEW, ABSTAIN_VETO):
            raise Violation("an abstention with medium confidence did not end it")


@_law(
    "winning over a group's dissenters never undoes should-implement",
    "A bar that must be met exactly, where it is a least number",
    "GAT-9",
    "GAT-10",
)
def _more_approvals(step: Step, result: Result, ask: _Ask) -> None:
    for group in GROUPS[:2] if result["verdict"] == APPROVE else ():
        members = {entry["name"] for entry in step["roster"] if entry["group"] == group}
        votes = [
            {**vote, "verdict": APPROVE}
            if vote["role"] in members and vote["verdict"] in (REJECT, NO_OPINION)
            else vote
            for vote in step["votes"]
        ]
        if votes != step["votes"] and ask({**step, "votes": votes})["verdict"] != APPROVE:
            raise Violation(f"more approvals among the {group} undid it", REQUIREMENT_OF[group])


@_law(
    "loosening a knob never undoes should-implement",
    "A bound that is compared for equality, or the wrong way round",
    *REQUIREMENT_OF.values(),
)
def _looser_knobs(step: Step, result: Result, ask: _Ask) -> None:
    gate = step.get("gate", {})
    for name, knob in KNOB_OF.items() if result["verdict"] == APPROVE else ():
        if gate.get(knob) != (loosest := KNOBS[knob][-1]):
            loosened = ask({**step, "gate": {**gate, knob: loosest}})
            if loosened["verdict"] != APPROVE:
                raise Violation(f"loosening `{knob}` undid it", REQUIREMENT_OF[name])


@_law(
    "a trace without a veto ends in the verdict that was given",
    "A trace that tells another story than the verdict",
    "GAT-19",
)
def _trace(step: Step, result: Result, ask: _Ask) -> None:
    trace = result["rule_trace"]
    has_veto = any(veto in trace for veto in (*ABSTAIN_VETO, *ADVERSARY_VETO))
    if not has_veto and trace[-1:] != [result["verdict"]]:
        raise Violation("the last entry of the trace is not the verdict")


@_law(
    "the explained gates all pass just when the verdict is should-implement",
    "An explanation that is worked out apart from the verdict",
    "GAT-26",
    features=("explain",),
)
def _explanation(step: Step, result: Result, ask: _Ask) -> None:
    gates = result["gates"]
    if gates is not None and all(gates.values()) != (result["verdict"] == APPROVE):
        raise Violation("the gates and the verdict disagree")
