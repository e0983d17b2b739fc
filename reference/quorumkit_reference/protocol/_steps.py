"""Runs the steps of a scenario, and turns a refusal into a result."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from quorumkit_reference.errors import Refusal

Step = dict[str, Any]
Result = dict[str, Any]


def perform(
    operations: Mapping[str, Callable[[Step], Result]], steps: Iterable[Step]
) -> list[Result]:
    """One result for each step. Any error but a refusal ends the scenario."""
    results = []
    for step in steps:
        operation = operations.get(step["op"])
        if operation is None:
            raise ValueError(f"unknown operation {step['op']!r}; use {', '.join(operations)}")
        try:
            results.append(operation(step))
        except Refusal as refusal:
            results.append({"error": refusal.code, "message": str(refusal)})
    return results
