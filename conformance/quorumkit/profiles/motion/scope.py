"""Which scenarios of `motion` are specified, and where a step has two right results."""

from msgspec import UNSET

from quorumkit.plugin import (
    Choices,
    Results,
    Step,
    Steps,
    TypedScenario,
    classifier,
    one_of,
    unspecified,
)
from quorumkit.profiles.motion.steps import (
    CHANGES,
    END_OF_TIME,
    MOST_NAMES,
    NARROW,
    OPERATIONS,
    WIDE,
    Init,
    Propose,
    Reweigh,
    SetQuorum,
    Vote,
)
from quorumkit_reference.protocol.motion import Sitting


@classifier(OPERATIONS)
def classify(scenario: TypedScenario) -> None:
    history = History(scenario.choices)
    weights: dict[str, int] = {}
    total = 0
    asked: set[str] = set()
    for step in scenario:
        # Comparing types is several times as quick as `match`.
        if type(step) is Vote:
            weights.setdefault(step.voter, 0)
            if step.vote == "veto" and history.sitting.body.veto is None:
                unspecified("a `veto` vote needs a `veto` in `init`")
        elif type(step) is Propose:
            if step.id in asked:
                unspecified("an `id` is proposed only once, even if it was refused")
            asked.add(step.id)
        elif type(step) is Init:
            weights = {member.voter: int(member.weight) for member in step.members}
            total = sum(weights.values())
            _check_init(step, len(weights), scenario)
            _check_width(total, scenario)
        elif type(step) is Reweigh:
            total += int(step.weight) - weights.get(step.voter, 0)
            weights[step.voter] = int(step.weight)
            _check_width(total, scenario)
        elif type(step) is SetQuorum and history.sitting.body.quorum_weight is not None:
            unspecified("`set_quorum` does not go with a `quorum_weight`")
        written = scenario.steps[scenario.index]
        if reason := history.why_unspecified(written):
            unspecified(reason)
        if step.READS_ONLY:
            continue
        history.add(written)
        if len(weights) > MOST_NAMES or len(asked) > MOST_NAMES:
            unspecified(f"a scenario names at most {MOST_NAMES} voters and {MOST_NAMES} motions")
        if history.sitting.now >= END_OF_TIME:
            unspecified("the clock stays below 10^9")


def _check_init(step: Init, distinct_voters: int, scenario: TypedScenario) -> None:
    if distinct_voters < len(step.members):
        unspecified("`members` has each voter once")
    if step.quorum_weight is not UNSET:
        if step.quorum is not UNSET:
            unspecified("`init` has `quorum` or `quorum_weight`, and not both")
        _check_width(int(step.quorum_weight), scenario)


def _check_width(weight: int, scenario: TypedScenario) -> None:
    if weight > WIDE:
        unspecified("the weight of the body, and `quorum_weight`, stay below 2^96")
    if weight > NARROW:
        scenario.features.add("wide")


class History:
    """The steps so far, and the state to which they bring the reference."""

    def __init__(self, choices: Choices, steps: Steps | None = None) -> None:
        self.steps: Steps = []
        self.sitting = Sitting(choices)
        self.motions: dict[str, int] = {}
        """The deadline of each motion that was taken."""
        self._choices = choices
        self.add(*steps or ())

    def add(self, *steps: Step) -> None:
        self.steps += steps
        for step in steps:
            [result] = self.sitting.run([step])
            if step["op"] == "propose" and "error" not in result:
                self.motions[step["id"]] = self.sitting.body.deadline(step["id"])

    def offer(self, step: Step) -> bool:
        """Adds the step if it is specified here, and says whether it did."""
        is_specified = self.why_unspecified(step) is None
        if is_specified:
            self.add(step)
        return is_specified

    def why_unspecified(self, step: Step) -> str | None:
        """The reason, if the state and the choices leave this next step unspecified."""
        if step["op"] in ("vote", "status") and step["id"] not in self.motions:
            return "the `id` was never proposed, or was refused"
        if step["op"] in CHANGES:
            if self.sitting.now in self.motions.values() and self._choices["snapshot"] == "close":
                return "nothing is changed in the second of a deadline"
        elif step["op"] == "vote":
            body, motion = self.sitting.body, step["id"]
            is_repeated = body.vote_of(motion, step["voter"]) == step["vote"]
            if is_repeated and self._choices["revote"] == "replace":
                return "the voter's standing vote is of the same kind"
            if body.is_open(motion) and body.outcome(motion) != "pending":
                return "the motion is open, and its outcome is already certain"
        return None


def alternatives(steps: Steps, results: Results, choices: Choices) -> Results:
    """Lets an open motion that is lost be `pending` too (MOT-18)."""
    lost = [index for index, result in enumerate(results) if result.get("outcome") == "rejected"]
    if not lost or choices["early"] == "never":
        return results
    history, allowed = History(choices), list(results)
    for index in lost:
        history.add(*steps[len(history.steps) : index])
        if history.sitting.body.is_open(steps[index]["id"]):
            allowed[index] = {**results[index], "outcome": one_of("pending", "rejected")}
    return allowed
