"""An adapter for the second implementation of a profile: `buggy.py PROFILE [FAULT ...]`.

It has all the written faults that are named, and with none it conforms.
"""

import sys
from importlib import import_module
from typing import Any

import quorumkit


class Buggy:
    def __init__(self, profile: str, *names: str) -> None:
        self._profile = profile
        self._reference = import_module(f"quorumkit_reference.protocol.{profile}")
        self._choices = {name: values[0] for name, values in self._reference.CHOICES.items()}
        faulty = import_module(f"quorumkit.faulty.{profile}")
        # Each fault is a class, and `start` one of its class methods.
        classes = {fault.name: fault.start.__self__ for fault in faulty.FAULTS}
        bases = tuple(classes[name] for name in names) or (faulty.CORRECT.__self__,)
        combined: Any = type("Combined", bases, {})
        self._engine = combined.start()

    def hello(self) -> dict[str, Any]:
        claim = {"features": list(self._reference.FEATURES), "choices": self._choices}
        return {"implementation": {"name": "buggy"}, "profiles": {self._profile: claim}}

    def run(self, profile: str, steps: list[dict[str, Any]]) -> list[dict[str, Any]]:
        results: list[dict[str, Any]] = self._engine(steps, self._choices)
        return results


if __name__ == "__main__":
    quorumkit.serve(Buggy(*sys.argv[1:]))
