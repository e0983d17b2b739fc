import json
import os

from _base import HELLO, say

while chunk := os.read(0, 2**16):
    request = json.loads(chunk.splitlines()[0])
    say({"id": request["id"], "results": [{"approve": 1}]} if "id" in request else HELLO)
