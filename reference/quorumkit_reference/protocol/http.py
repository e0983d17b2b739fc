"""Serves an implementation over HTTP: one message in each POST, to any path."""

import socket
import sys
from collections.abc import Mapping
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any

from _quorumkit_common.lines import MAX_MESSAGE, fault
from _quorumkit_common.serving import TOO_LARGE, BadMessage, Responder, Run, encode_strictly


class Server(ThreadingTCPServer):
    """Listens once it is made, and answers in `serve_forever`. Port 0 takes any free one."""

    allow_reuse_address = True
    daemon_threads = True
    request_queue_size = 128

    def __init__(
        self, hello: Mapping[str, Any], run: Run, *, host: str = "127.0.0.1", port: int = 0
    ) -> None:
        self.responder = Responder(hello, run, encode_strictly)
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        super().__init__((host, port), _Handler)

    @property
    def url(self) -> str:
        host, port = self.socket.getsockname()[:2]
        return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), OSError):  # A client may hang up at any time.
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    timeout = 600

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "").strip()
        if not length.isdecimal() or "Transfer-Encoding" in self.headers:
            self._refuse(HTTPStatus.LENGTH_REQUIRED, "send the message with a Content-Length")
        elif float(length) > MAX_MESSAGE:
            self._refuse(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, TOO_LARGE)
        else:
            self._answer(self.rfile.read(int(float(length))))

    def do_GET(self) -> None:
        self._refuse(HTTPStatus.METHOD_NOT_ALLOWED, "send each message as the body of a POST")

    def log_message(self, format: str, *args: Any) -> None:
        """A line for each of some hundred thousand scenarios would help nobody."""

    def _answer(self, message: bytes) -> None:
        try:
            self._send(HTTPStatus.OK, self.server.responder.reply(message))
        except BadMessage as error:
            self._send(HTTPStatus.BAD_REQUEST, fault(str(error)))

    def _refuse(self, status: HTTPStatus, cause: str) -> None:
        self.close_connection = True  # The body was not read, so no request can follow it.
        self._send(status, fault(cause))

    def _send(self, status: HTTPStatus, body: bytes) -> None:
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        if status is HTTPStatus.METHOD_NOT_ALLOWED:
            self.send_header("Allow", "POST")
        if self.close_connection:
            self.send_header("Connection", "close")
        self.end_headers()
        self.wfile.write(body)
