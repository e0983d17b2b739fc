import json
import os
import time

from _base import HELLO, leave_pid, raw

leave_pid(os.getpid())
while chunk := os.read(0, 2**16):
    requests = [json.loads(line) for line in chunk.splitlines()]
    time.sleep(0.4 * len(requests))
    replies = [
        {"id": r["id"], "results": [{"approve": 1}]} if "id" in r else HELLO for r in requests
    ]
    raw("".join(f"{json.dumps(reply)}\n" for reply in replies).encode())
