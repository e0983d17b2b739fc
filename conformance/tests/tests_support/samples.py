"""Small adapters and fixtures that tests write where they need them."""

import pkgutil
import shlex
import sys
from importlib import import_module
from pathlib import Path
from textwrap import dedent

ROOT = Path(__file__).parents[3]
TIE = "two approvals of four are not a majority"

_ADAPTER = """\
from quorumkit import serve
from quorumkit_reference.protocol import {profile} as reference

{change}

class Adapter:
    def hello(self):
        return {{"implementation": {{"name": "sample"}}, "profiles": {{"{profile}": {declared!r}}}}}

    def run(self, profile, steps):
        choices = {{name: values[0] for name, values in reference.CHOICES.items()}}
        results = reference.run(steps, choices | {choices!r})
        return [change(step, result) for step, result in zip(steps, results)]

if __name__ == "__main__":
    serve(Adapter())
"""

HALF_APPROVES = """
def change(step, result):
    approvals = sum(vote["vote"] == "approve" for vote in step["votes"])
    if step.get("type") == "majority" and len(step["votes"]) >= step.get("quorum", 0):
        if 2 * approvals == len(step["participants"]):
            return {"outcome": "approved"}
    return result
"""


def adapter(change="def change(step, result): return result", *, profile="threshold", **declared):
    """Writes `sample.py`, the reference with each result passed through `change`."""
    choices = declared.pop("really", {})
    source = _ADAPTER.format(
        profile=profile, change=dedent(change), declared=declared, choices=choices
    )
    Path("sample.py").write_text(source)
    return "--exec", shlex.join([sys.executable, "-B", "sample.py"])


def tallies(*voters):
    """Writes `tallies.yaml`: for each voter, a check of that name with a scenario of its own."""
    lines = ["profile: threshold", "scenarios:"]
    for voter in voters:
        lines += [
            f"  - title: The vote of {voter}",
            "    steps:",
            "      - op: tally",
            f"        votes: [{{voter: {voter}, vote: approve}}]",
            "        checks:",
            f"          - check: {voter}",
            "            protects: A count",
            "            requirements: [THR-1]",
            "            expect: {approve: 1}",
        ]
    Path("tallies.yaml").write_text("\n".join(lines) + "\n")
    return "--no-builtin", "--fixtures", "tallies.yaml"


def with_rows(*voters):
    """Writes `rows.yaml`: the one check `counts`, with a row for each voter."""
    rows = ", ".join(f"{{voter: {voter}}}" for voter in voters)
    Path("rows.yaml").write_text(
        dedent(f"""\
        profile: threshold
        scenarios:
          - title: One vote
            rows: [{rows}]
            steps:
              - op: tally
                votes: [{{voter: "${{voter}}", vote: approve}}]
                checks:
                  - {{check: counts, requirements: [THR-1], expect: {{approve: 1, reject: 0}}}}
        """)
    )
    return "--no-builtin", "--fixtures", "rows.yaml"


def miscounts(*voters, result=None):
    """A `change` that gets the tally of these voters wrong."""
    wrong = result or {"approve": 0}
    return f"""
    def change(step, result):
        return {wrong!r} if any(vote["voter"] in {voters!r} for vote in step["votes"]) else result
    """


def source_modules():
    """Every module of the three packages, imported."""
    for name in ("quorumkit", "quorumkit_reference", "_quorumkit_common"):
        yield (package := import_module(name))
        for found in pkgutil.walk_packages(package.__path__, f"{name}."):
            if not found.name.endswith("__main__"):
                yield import_module(found.name)
