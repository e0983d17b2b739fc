"""A right adapter for `tally`, with a place to go wrong when the voter `boom` comes."""

import json
import os
import sys
import time
from pathlib import Path

HELLO = {"protocol": 1, "implementation": {"name": "tiny"}, "profiles": {"threshold": {}}}


def say(reply, end="\n"):
    print(json.dumps(reply), end=end, flush=True)


def raw(data):
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


def leave_pid(pid):
    with Path("pids").open("a") as pids:
        print(pid, file=pids)


def hang_the_first_time(reply):
    if not Path("hung").exists():
        Path("hung").touch()
        time.sleep(60)
    say(reply)


def serve(on_boom=None, answer=say, greet=say):
    leave_pid(os.getpid())
    for line in sys.stdin:
        request = json.loads(line)
        if request["cmd"] == "hello":
            greet(HELLO)
            continue
        results = [{"approve": len(step["votes"])} for step in request["steps"]]
        (on_boom if on_boom and "boom" in line else answer)(
            {"id": request["id"], "results": results}
        )
