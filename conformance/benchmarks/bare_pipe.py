"""The floor: sends one small scenario again and again, and parses the replies without judging."""

import json
import subprocess
import sys

from workloads import PIPED

STEP = {
    "op": "evaluate",
    "type": "majority",
    "participants": list("abcdefgh"),
    "votes": [{"voter": voter, "vote": "approve"} for voter in "abcde"],
    "expires": 100,
    "now": 0,
}

if __name__ == "__main__":
    request = json.dumps({"cmd": "run", "id": 1, "profile": "threshold", "steps": [STEP]}) + "\n"
    replies = subprocess.run(sys.argv[1:], input=request.encode() * PIPED, capture_output=True)
    sys.exit(sum("results" in json.loads(line) for line in replies.stdout.splitlines()) != PIPED)
