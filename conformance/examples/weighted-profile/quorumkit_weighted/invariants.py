"""Properties that compare an implementation with itself, and so need no reference."""

from collections.abc import Iterator

from quorumkit.plugin import Context, Run, Step, Steps, Violation, invariant
from quorumkit_weighted.blame import REQUIREMENT_OF_FIELD
from quorumkit_weighted.sweeps import meeting


@invariant(
    "splitting a holding in two changes nothing",
    protects="Letting a holder gain or lose votes by handing shares to a friend",
    covers="WGT-1, WGT-2, WGT-3",
    scenario=meeting,
)
def splitting_changes_nothing(steps: Steps, run: Run, context: Context) -> None:
    split = [{**step, "holders": list(_halves(step))} for step in steps]
    for before, after in zip(run(steps), run(split), strict=True):
        for field, requirement in REQUIREMENT_OF_FIELD.items():
            if before[field] != after[field]:
                raise Violation("splitting each holding in two changed the result", requirement)


def _halves(step: Step) -> Iterator[dict[str, object]]:
    for holder in step["holders"]:
        yield {**holder, "shares": holder["shares"] // 2}
        yield {**holder, "shares": (holder["shares"] + 1) // 2}
