import json
import os
import select
import sys

from _base import HELLO, leave_pid, say

leave_pid(os.getpid())
held = []
for line in iter(sys.stdin.buffer.raw.readline, b""):
    if b"boom" in line:
        os.abort()
    request = json.loads(line)
    held.append({"id": request["id"], "results": [{"approve": 1}]} if "id" in request else HELLO)
    while held and not select.select([0], [], [], 0)[0]:
        say(held.pop(0))
