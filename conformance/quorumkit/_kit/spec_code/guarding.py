"""Checks what a folder's Python returns, before a wrong value can fail somewhere in the kit."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

import msgspec

from _quorumkit_common.errors import FileProblem
from quorumkit._kit.profile import (
    Context,
    Engine,
    Invariant,
    PartialReference,
    Profile,
    Sweep,
    Unspecified,
)
from quorumkit._kit.suites import Suite
from quorumkit._kit.values import Choices, Results, Steps

_Place: TypeAlias = tuple[Path, int | None]


def guarded(suite: Suite, places: Mapping[str, _Place], declared_at: _Place) -> Profile:
    """The profile, whose functions now raise `FileProblem` for a value of the wrong kind."""
    profile = suite.profile
    is_own = not isinstance(profile.reference, PartialReference)
    return replace(
        profile,
        reference=_reference(profile.reference, declared_at) if is_own else profile.reference,
        sweeps=[_sweep(each, suite, places[each.check]) for each in profile.sweeps],
        invariants=[_invariant(each, places[each.check]) for each in profile.invariants],
    )


def _reference(reference: Engine, place: _Place) -> Engine:
    def results(steps: Steps, choices: Choices) -> Results:
        given = reference(steps, choices)
        if not _are_objects(given) or len(given) != len(steps):
            cause = (
                f"the reference must return a list with a dict for each step, not {given!r:.200}"
            )
            raise FileProblem(*place, cause)
        return given

    return results


def _sweep(sweep: Sweep, suite: Suite, place: _Place) -> Sweep:
    def scenarios(context: Context) -> Iterator[Steps]:
        given = sweep.scenarios(context)
        if not isinstance(given, Iterable):
            raise FileProblem(*place, f"the sweep must yield scenarios, not return {given!r:.200}")
        for steps in given:
            _require_steps(steps, place)
            if sweep.exhaustive:  # The kit sends these without asking whether they are specified.
                _require_specified(steps, suite, context, place)
            yield steps

    return replace(sweep, scenarios=scenarios)


def _invariant(invariant: Invariant, place: _Place) -> Invariant:
    def scenario(context: Context) -> Steps:
        steps = invariant.scenario(context)
        _require_steps(steps, place)
        return steps

    return replace(invariant, scenario=scenario)


def _require_steps(steps: Any, place: _Place) -> None:
    if not steps or not _are_objects(steps):
        cause = f"a scenario must be a list of steps, each a dict of JSON, not {steps!r:.200}"
        raise FileProblem(*place, cause)


def _require_specified(steps: Steps, suite: Suite, context: Context, place: _Place) -> None:
    try:
        needed = suite.scope(suite.bind(steps), context.choices).features
    except Unspecified as error:
        cause = f"the sweep yields what is unspecified: {error.reason}, in {steps!r:.200}"
        raise FileProblem(*place, cause) from None
    if unclaimed := needed - context.features:
        cause = f"the sweep yields a step of the feature `{min(unclaimed)}`, which is not claimed"
        raise FileProblem(*place, f"{cause}; name it in `features`, or read `context.features`")


def _are_objects(value: Any) -> bool:
    try:
        msgspec.json.encode(value)
    except (TypeError, ValueError, RecursionError):
        return False
    return type(value) is list and all(isinstance(each, dict) for each in value)
