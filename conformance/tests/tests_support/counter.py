"""An adapter that starts quickly and only counts votes, for tests that run the kit many times."""

import json
import shlex
import sys
from pathlib import Path

from click.testing import CliRunner

from quorumkit._kit.cli import main

_SOURCE = """\
import json, os, sys

print(os.getpid(), file=open("pids", "a"), flush=True)
name, wrong = json.load(open(sys.argv[0] + ".json"))
for line in sys.stdin:
    request = json.loads(line)
    if request["cmd"] == "hello":
        reply = {"protocol": 1, "implementation": {"name": name}, "profiles": {"threshold": {}}}
    else:
        reply = {"id": request["id"], "results": []}
        for step in request["steps"]:
            votes = [vote["vote"] for vote in step["votes"]]
            result = {kind: votes.count(kind) for kind in ("approve", "reject", "abstain")}
            result["approve"] += "*" in wrong or any(v["voter"] in wrong for v in step["votes"])
            reply["results"].append(result)
    print(json.dumps(reply), flush=True)
"""
SUM = "the three counts of a tally add up to the votes given"


def counter(*wrong, file="counter.py", name="counter"):
    """Writes the adapter. It miscounts the votes of these voters, or all votes for `*`."""
    Path(file).write_text(_SOURCE)
    Path(f"{file}.json").write_text(json.dumps([name, wrong]))
    return "--exec", shlex.join([sys.executable, "-S", file])


def without_report(*words):
    """Calls the command as a user does in the loop. The fixture `kit` always adds a report."""
    return CliRunner().invoke(main, [*words], catch_exceptions=False)
