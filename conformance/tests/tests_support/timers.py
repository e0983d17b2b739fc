"""Sensor adapters that are right, except that each breaks down in one way on a long heartbeat.

Each works with `--python FILE:NAME`. As a program, it takes `NAME`, or `NAME --http`.
"""

import json
import os
import signal
import sys
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from quorumkit import serve
from quorumkit.faulty.sensor.timing import LongIntervalBeatsAtOnce

HELLO = {
    "implementation": {"name": "timers"},
    "profiles": {"sensor": {"features": ["heartbeat"]}},
}


class Overflowing:
    """Its long heartbeat beats every millisecond. A subclass says what a long wait then does."""

    engine = staticmethod(LongIntervalBeatsAtOnce.start())

    def hello(self):
        return HELLO

    def run(self, profile, steps):
        results = self.engine(steps, {})
        for result in results if steps[0]["config"].get("heartbeat_ms", 0) >= 2**31 else ():
            if len(result["sends"]) >= 100:
                self.break_down(result["sends"])
                break
        return results


class Floods(Overflowing):
    """Its reply stays within the limit on a message."""

    def break_down(self, sends):
        sends += sends * 200


class FloodsPastTheLimit(Overflowing):
    def break_down(self, sends):
        sends += ["x" * 14] * 2_000_000


class Hangs(Overflowing):
    def break_down(self, sends):
        time.sleep(60)


class RunsOutOfMemory(Overflowing):
    def break_down(self, sends):
        raise MemoryError


class IsKilledForItsMemory(Overflowing):
    def break_down(self, sends):
        os.kill(os.getpid(), signal.SIGKILL)


class NeverEndsItsReply(Overflowing):
    def write(self, data):
        os.write(REPLIES, data)

    def break_down(self, sends):
        while True:
            self.write(json.dumps(sends).encode())


def serve_http(adapter):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response(200)
            self.end_headers()
            adapter.write = self.wfile.write
            reply = {"protocol": 1, **HELLO}
            if request["cmd"] == "run":
                reply = {"id": request["id"], "results": adapter.run("sensor", request["steps"])}
            self.wfile.write(json.dumps(reply).encode())

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    print(f"http://127.0.0.1:{server.server_port}", flush=True)
    server.serve_forever()


if __name__ == "__main__":
    REPLIES = os.dup(sys.stdout.fileno())
    (serve_http if "--http" in sys.argv else serve)(globals()[sys.argv[1]]())
