"""Written faults: small subclasses of a second implementation, each with one known mistake."""

import inspect
import re
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any, ClassVar, TypeVar

from _quorumkit_common.errors import KitError
from quorumkit._kit.profile import Engine, Fault
from quorumkit._kit.values import Choices, Result, Results, Step, Steps


class Refused(KitError):
    """A second implementation raises this with the refusal's code."""


class SecondImplementation:
    """An implementation that is independent of the reference. A fault is a subclass of one.

    One instance runs one scenario. The step with `op: vote` goes to the method `op_vote`.
    """

    process: ClassVar[dict[str, Any]]
    """State that outlives a scenario, for the faults that leak state."""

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


_Faulty = TypeVar("_Faulty", bound=type[SecondImplementation])


class FaultCatalogue(list[Fault]):
    """Collects faults. A class's name becomes the fault's name, and its docstring the mistake."""

    def breaking(
        self, *requirements: str, choices: Choices | None = None
    ) -> Callable[[_Faulty], _Faulty]:
        def add(faulty: _Faulty) -> _Faulty:
            self.append(
                Fault(
                    name=re.sub(
                        r"(?<!^)(?=[A-Z])|(?<=[a-z])(?=\d+[A-Z])", "-", faulty.__name__
                    ).lower(),
                    mistake=" ".join(inspect.cleandoc(faulty.__doc__ or "").split()),
                    breaks=requirements,
                    start=faulty.start,
                    choices=choices or {},
                )
            )
            return faulty

        return add


def faults_in(module: str) -> Callable[[], Sequence[Fault]]:
    """The `faults` of a `Profile`: the module's `FAULTS`, imported when they are first needed."""
    return lambda: import_module(module).FAULTS
