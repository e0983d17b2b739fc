"""An implementation that conforms, with its adapter. It needs nothing but Python.

With the argument `keep`, approvals outlast a push.
"""

import json
import sys

ON_PUSH = "keep" if sys.argv[1:] == ["keep"] else "reset"


class Refused(Exception):
    pass


class Change:
    def __init__(self, author, required):
        self.author = author
        self.required = required
        self.state = "open"
        self.stances = {}

    def approve(self, reviewer):
        self.take_stance(reviewer, "approves")

    def object(self, reviewer):
        self.take_stance(reviewer, "objects")

    def take_stance(self, reviewer, stance):
        if reviewer == self.author:
            raise Refused("own-change")
        self.stances[reviewer] = stance

    def push(self):
        if ON_PUSH == "reset":
            self.stances = {name: each for name, each in self.stances.items() if each == "objects"}

    def dismiss(self, reviewer):
        self.stances.pop(reviewer, None)

    def merge(self):
        status = self.status()
        if status["approvals"] < self.required or status["objections"]:
            raise Refused("not-ready")
        self.state = "merged"

    def status(self):
        stances = list(self.stances.values())
        return {
            "state": self.state,
            "approvals": stances.count("approves"),
            "objections": stances.count("objects"),
        }


def results(steps, change_type):
    change = change_type(steps[0]["author"], steps[0]["required"])
    yield {}
    for fields in steps[1:]:
        op = fields.pop("op")
        try:
            if change.state == "merged" and op != "status":
                raise Refused("merged")
            yield getattr(change, op)(**fields) or {}
        except Refused as refusal:
            yield {"error": str(refusal)}


def serve(name, change_type):
    hello = {
        "protocol": 1,
        "implementation": {"name": name, "version": "1.0.0", "language": "python"},
        "profiles": {"review": {"features": ["dismissal"], "choices": {"on-push": ON_PUSH}}},
    }
    for line in sys.stdin.buffer:
        request = json.loads(line)
        if request["cmd"] == "hello":
            reply = hello
        else:
            reply = {"id": request["id"], "results": list(results(request["steps"], change_type))}
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    serve("careful-reviews", Change)
