"""The adapter that these samples were written for. Given `faulty`, it has a bug in each profile."""

import sys

from quorumkit import serve
from quorumkit_reference.protocol import gate, sensor

IS_FAULTY = "faulty" in sys.argv
CHOICES = {name: values[0] for name, values in gate.CHOICES.items()}


def with_bugs(step, result):
    roles = [vote["role"] for vote in step["votes"]] if "verdict" in result else []
    if len(roles) % 3 == 1 and roles[0] > roles[-1]:
        return {**result, "verdict": "should-implement"}
    if step["op"] == "input" and step["msg"].get("payload") == 130:
        return {"sends": []}
    return {"error": "not-implemented"} if step["op"] == "restart" else result


class Adapter:
    def hello(self):
        profiles = {"gate": {}, "sensor": {"features": ["persistence"]}}
        return {"implementation": {"name": "sample", "version": "1.0"}, "profiles": profiles}

    def run(self, profile, steps):
        results = gate.run(steps, CHOICES) if profile == "gate" else sensor.run(steps, {})
        return list(map(with_bugs, steps, results)) if IS_FAULTY else results


serve(Adapter())
