"""Turns small subclasses of a correct implementation into faults."""

import inspect
import re
from collections.abc import Callable
from typing import Any, ClassVar, TypeVar

from quorumkit.plugin import Choices, Engine, Fault, Result, Results, Step, Steps


class Refused(Exception):
    """Raised by a specimen with the refusal's code."""


class Specimen:
    """A second implementation of a profile, independent of the reference, made to be broken.

    One instance runs one scenario. The step with `op: vote` goes to the method `op_vote`.
    """

    process: ClassVar[dict[str, Any]]
    """Outlives a scenario, for the faults that leak state."""

    def __init__(self, choices: Choices) -> None:
        self.choices = choices

    def perform(self, step: Step) -> Result:
        try:
            result: Result = getattr(self, f"op_{step['op']}")(step)
        except Refused as refusal:
            return {"error": str(refusal)}
        return result

    @classmethod
    def start(cls) -> Engine:
        started = type(cls.__name__, (cls,), {"process": {}})

        def run(steps: Steps, choices: Choices) -> Results:
            scenario = started(choices)
            return [scenario.perform(step) for step in steps]

        return run


_Broken = TypeVar("_Broken", bound=type[Specimen])


class Catalogue(list[Fault]):
    """Collects faults. A class's name becomes the fault's name, and its docstring the mistake."""

    def breaking(
        self, *requirements: str, choices: Choices | None = None
    ) -> Callable[[_Broken], _Broken]:
        def add(broken: _Broken) -> _Broken:
            self.append(
                Fault(
                    name=re.sub(r"(?<!^)(?=[A-Z])", "-", broken.__name__).lower(),
                    mistake=" ".join(inspect.cleandoc(broken.__doc__ or "").split()),
                    breaks=requirements,
                    start=broken.start,
                    choices=choices or {},
                )
            )
            return broken

        return add
