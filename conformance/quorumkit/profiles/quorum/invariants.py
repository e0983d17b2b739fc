"""The invariants of `quorum`."""

from collections.abc import Callable, Iterator, Mapping
from random import Random
from typing import Any

from quorumkit.plugin import (
    BUILT_IN_NAMES,
    Context,
    Result,
    Run,
    Step,
    Steps,
    Violation,
    invariant,
    is_built_in_name,
)
from quorumkit.profiles.quorum.steps import (
    ROSTER_CHANGES,
    VIEW,
    init,
    members,
    propose,
    status,
    verify,
    vote,
)
from quorumkit.profiles.quorum.sweeps import Mix, Walk

_NAME_FIELDS = ("member", "voter", "id", "type")


def _walk(mix: Mix) -> Callable[[Context], Steps]:
    def scenario(context: Context) -> Steps:
        size, length = context.random.randint(2, 6), context.random.randint(20, 40)
        return Walk(Random(context.random.getrandbits(32)), mix, size).steps(length)

    return scenario


def _ballot(context: Context) -> Steps:
    roster = members(context.random.randint(3, 8))
    strategy = context.random.choice(("majority", "supermajority"))
    ayes = len(roster) - context.random.randint(1, len(roster) // 2)
    votes = [vote("p", member, place < ayes) for place, member in enumerate(roster)]
    return [init(roster), propose("p", strategy=strategy), *votes]


def _with_built_in_names(context: Context) -> Steps:
    steps = _walk(Mix(rivals=True))(context)
    first = next(step for step in steps if step["op"] == "propose")
    chosen = dict.fromkeys([first["id"], first["type"], *steps[0]["members"]])
    turn = context.random.randrange(len(BUILT_IN_NAMES))
    names = dict(zip(chosen, BUILT_IN_NAMES[turn:] + BUILT_IN_NAMES[:turn], strict=False))
    return [_renamed(step, names) for step in steps]


def _answered(steps: Steps, run: Run) -> Iterator[tuple[Step, Result]]:
    return zip(steps, run(steps), strict=True)


def _ids(steps: Steps) -> list[str]:
    return list(dict.fromkeys(step["id"] for step in steps if step["op"] == "propose"))


def _voting(steps: Steps) -> Steps:
    """The steps that change something, followed by a `status` of every proposal."""
    changes = [step for step in steps if step["op"] in ("init", "propose", "vote", *ROSTER_CHANGES)]
    return changes + [status(proposal) for proposal in _ids(steps)]


@invariant(
    "a decided yes-or-no proposal never changes again",
    protects="A final view that follows later votes or the roster",
    covers="QRM-13",
    scenario=_walk(Mix()),
)
def decisions_are_final(steps: Steps, run: Run, context: Context) -> None:
    final: dict[str, Result] = {}
    for step, result in _answered(steps, run):
        view = {field: result.get(field) for field in VIEW}
        if step.get("id") not in final:
            if view["status"] in ("approved", "rejected"):
                final[step["id"]] = view
        elif step["op"] == "vote" and "error" not in result:
            raise Violation(f"{step['id']} took a vote after it was decided")
        elif step["op"] == "status" and view != final[step["id"]]:
            raise Violation(f"the view of {step['id']} changed after it was decided")


@invariant(
    "a counted vote approves exactly when the view shows the required votes",
    protects="A status that disagrees with the numbers beside it",
    covers="QRM-11",
    scenario=_walk(Mix(churn=0)),
)
def approval_is_reaching_the_bar(steps: Steps, run: Run, context: Context) -> None:
    waiting = {step["id"] for step in steps if "wait_for_all" in step}
    for step, result in _answered(steps, run):
        if result.get("counted") and step["id"] not in waiting:
            ayes, required, outcome = result["for"], result["required"], result["status"]
            if (outcome == "approved") != (ayes >= required):
                raise Violation(f"{step['id']} is {outcome} with {ayes} of {required} votes")


@invariant(
    "a proposal never holds more votes than it has had voters",
    protects="One voter counted twice",
    covers="QRM-15, QRM-16",
    scenario=_walk(Mix(churn=0, stray=0.6)),
)
def nobody_counts_twice(steps: Steps, run: Run, context: Context) -> None:
    voters: dict[str, set[str]] = {}
    for step, result in _answered(steps, run):
        if step["op"] == "vote" and "error" not in result:
            voters.setdefault(step["id"], set()).add(step["voter"])
            if result["for"] + result["against"] > len(voters[step["id"]]):
                raise Violation(f"{step['id']} has more votes than voters")


@invariant(
    "leaving out the refused yes-or-no votes changes no other result",
    protects="A vote that is stored or flagged before it is refused",
    covers="QRM-7, QRM-13, QRM-16",
    scenario=_walk(Mix(churn=0, stray=0.6)),
)
def refused_votes_change_nothing(steps: Steps, run: Run, context: Context) -> None:
    answered = list(_answered(_voting(steps), run))
    kept = [pair for pair in answered if pair[0]["op"] != "vote" or "error" not in pair[1]]
    if run([step for step, _ in kept]) != [result for _, result in kept]:
        codes = {
            result["error"] for step, result in answered if "voter" in step and "error" in result
        }
        broken = {"not-member": "QRM-7", "already-decided": "QRM-13", "already-voted": "QRM-16"}
        named = sorted(broken[code] for code in codes & broken.keys())
        raise Violation("the results differ once the refused votes are left out", *named)


@invariant(
    "the same yes and no votes in reverse order give the same status",
    protects="An early decision that the remaining votes could have overturned",
    covers="QRM-11, QRM-12",
    scenario=_ballot,
)
def order_of_votes_is_irrelevant(steps: Steps, run: Run, context: Context) -> None:
    for proposal in [step for step in steps if step["op"] == "propose"][:1]:
        strategy = proposal.get("strategy", steps[0].get("strategy"))
        # Under this rule, the first side to reach a low threshold wins.
        if strategy == "threshold" and context.choices["rejection"] == "symmetric":
            return
        own = (step for step in steps if step["op"] == "vote" and step["id"] == proposal["id"])
        votes = list({step["voter"]: step for step in own}.values())
        first, second = (
            run([steps[0], proposal, *order, status(proposal["id"])])[-1].get("status")
            for order in (votes, votes[::-1])
        )
        if first != second:
            broken = () if "approved" in (first, second) else ("QRM-12",)
            raise Violation(f"the same votes give {first}, and {second} in reverse", *broken)


@invariant(
    "proposals of other types never decide whether a vote counts",
    protects="A search for double votes that reaches proposals of other types",
    covers="QRM-18",
    scenario=_walk(Mix(churn=0)),
)
def types_are_independent(steps: Steps, run: Run, context: Context) -> None:
    proposals = [step for step in steps if step["op"] == "propose"]
    if not proposals or len(proposals) > len(_ids(steps)):
        return
    others = {step["id"] for step in proposals if step["type"] != proposals[0]["type"]}
    kept = [pair for pair in _answered(_voting(steps), run) if pair[0].get("id") not in others]
    alone = run([step for step, _ in kept])
    for (step, result), other in zip(kept, alone, strict=True):
        if result != other:
            # Past the first difference of another kind, the two runs cannot be compared.
            if {result.get("counted"), other.get("counted")} == {True, False}:
                raise Violation(f"a vote on {step['id']} depends on proposals of another type")
            return


@invariant(
    "leaving out later joins and leaves changes nothing for a snapshot",
    protects="Letting the current roster affect an older proposal in any way",
    covers="QRM-8",
    scenario=_walk(Mix(churn=0.3)),
    choices={"electorate": "snapshot"},
)
def snapshots_ignore_the_roster(steps: Steps, run: Run, context: Context) -> None:
    voting = _voting(steps)
    last = max((i for i, step in enumerate(voting) if step["op"] == "propose"), default=0)
    answered = enumerate(_answered(voting, run))
    kept = [pair for i, pair in answered if i <= last or pair[0]["op"] not in ROSTER_CHANGES]
    if run([step for step, _ in kept]) != [result for _, result in kept]:
        raise Violation("joins and leaves after the last proposal changed its results")


@invariant(
    "a pending proposal in a live electorate has the bar of a new one",
    protects="A size or a bar that is remembered from an earlier roster",
    covers="QRM-9",
    scenario=_walk(Mix(churn=0.3)),
    choices={"electorate": "live"},
)
def live_bars_follow_the_roster(steps: Steps, run: Run, context: Context) -> None:
    """A pending proposal has the electorate and the bar that a new one like it would have."""
    made = [step for step in steps if step["op"] == "propose"]
    if len(made) != len(_ids(steps)):
        return
    twins = [{**step, "id": f"twin-{number}"} for number, step in enumerate(made)]
    results = run(_voting(steps) + twins)
    views = results[len(results) - 2 * len(made) :]
    for step, old, new in zip(made, views, views[len(made) :], strict=False):
        is_stale = any(old.get(field) != new.get(field) for field in ("voters", "required"))
        if old.get("status") == "pending" and "error" not in new and is_stale:
            raise Violation(f"the bar of {step['id']} is not that of the current roster")


@invariant(
    "a proposal's report agrees with its view",
    protects="A report that counts or decides by rules of its own",
    covers="QRM-19, QRM-20",
    scenario=_walk(Mix(churn=0)),
    features=("report",),
)
def reports_agree_with_views(steps: Steps, run: Run, context: Context) -> None:
    for proposal in _ids(steps)[:2]:
        *_, view, report = run(
            [*_voting(steps), status(proposal), {"op": "report", "id": proposal}]
        )
        if "error" in view:
            continue
        if report["decision"] != ("blocked" if view["status"] == "pending" else view["status"]):
            raise Violation(f"{proposal} is {view['status']}, but not in its report", "QRM-20")
        if report["tallied"] != view["for"] + view["against"]:
            raise Violation(f"the report of {proposal} tallies other votes than its view", "QRM-19")


@invariant(
    "the audit log lists exactly the proposals that are decided",
    protects="A way to a decision that writes no record, or two",
    covers="QRM-21",
    scenario=_walk(Mix()),
    features=("audit",),
)
def records_are_the_decisions(steps: Steps, run: Run, context: Context) -> None:
    ids = _ids(steps)
    *results, listing = run([*_voting(steps), {"op": "audit_list"}])
    outcomes = zip(
        ids, (view.get("status") for view in results[len(results) - len(ids) :]), strict=True
    )
    decided = [pair for pair in outcomes if pair[1] in ("approved", "rejected")]
    if sorted(decided) != sorted((each["id"], each["decision"]) for each in listing["records"]):
        raise Violation("the audit log does not list exactly the decided proposals")


@invariant(
    "the audit log reads the same on both sides of a restart",
    protects="A record or a key that exists only in memory",
    covers="QRM-25",
    scenario=_walk(Mix()),
    features=("audit",),
)
def restarts_change_nothing(steps: Steps, run: Run, context: Context) -> None:
    look: Steps = [{"op": "audit_list"}, *map(verify, _ids(steps))]
    results = run([*_voting(steps), *look, {"op": "restart"}, *look])
    if results[-2 * len(look) - 1 : -len(look) - 1] != results[-len(look) :]:
        raise Violation("the audit log lists or verifies differently after a restart")


@invariant(
    "members, proposals and types with built-in names behave as with plain ones",
    protects="Using a plain object as a map of members, proposals or types",
    covers="QRM-28",
    scenario=_with_built_in_names,
)
def built_in_names_are_ordinary(steps: Steps, run: Run, context: Context) -> None:
    voting = _voting(steps)
    used = {
        *steps[0]["members"],
        *(step[key] for step in voting for key in _NAME_FIELDS if key in step),
    }
    # A suffix keeps the names in order, so a bug in sorting affects both runs alike.
    plain = {name: f"{name}-x" for name in used if is_built_in_name(name)}
    if used.isdisjoint(plain.values()):
        results = [_renamed(result, plain) for result in run(voting)]
        if results != run([_renamed(step, plain) for step in voting]):
            raise Violation("the results differ once built-in names are replaced by plain ones")


def _renamed(message: Mapping[str, Any], names: Mapping[str, str]) -> dict[str, Any]:
    """A step or a view with other identifiers."""
    changed = dict(message)
    for key, value in message.items():
        if key in _NAME_FIELDS:
            changed[key] = names.get(value, value)
        elif key in ("members", "flagged") and isinstance(value, list):
            changed[key] = [names.get(name, name) for name in value]
    return changed
