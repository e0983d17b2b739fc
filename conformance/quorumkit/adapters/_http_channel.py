"""One socket to the server. Sending and receiving are apart, so one thread can use several."""

import socket
import time
from contextlib import suppress
from http import HTTPStatus
from http.client import HTTPException

from urllib3 import BaseHTTPResponse
from urllib3.exceptions import DecodeError, HTTPError, ProtocolError

from quorumkit.adapters import wire
from quorumkit.adapters._deadline import Watchdog
from quorumkit.adapters._http_endpoint import Endpoint
from quorumkit.adapters._interface import Breakdown, Broken

_NETWORK_ERRORS = (OSError, HTTPException, HTTPError)


class Dropped(Exception):
    """A reused connection ended with no reply: a crash, or a close that crossed the request."""


class Channel:
    def __init__(self, endpoint: Endpoint, timeout: float, watchdog: Watchdog) -> None:
        self.sent_at = 0.0
        self.failure: Broken | None = None
        """Why the request could not be sent. It waits for `receive`, to be raised in its turn."""
        self._endpoint = endpoint
        self._timeout = self._time_left = timeout
        self._watchdog = watchdog
        self._http = endpoint.connection(timeout)
        self._is_reused = False
        self._socket: socket.socket | None = None

    def send(self, message: bytes, *, keep_alive: bool) -> None:
        self.sent_at = time.monotonic()
        self.failure = None
        deadline = self.sent_at + self._timeout
        headers = self._endpoint.headers | ({} if keep_alive else {"Connection": "close"})
        self._is_reused = keep_alive and self._http.is_connected
        try:
            sock = self._socket if self._socket and self._is_reused else self._connect()
            # A server may answer and close without reading the body, so `receive` decides.
            with self._watchdog.guarding(sock, deadline), suppress(OSError):
                target = self._endpoint.target
                self._http.request("POST", target, message, headers, preload_content=False)
                if hasattr(socket, "TCP_QUICKACK"):
                    # A server that writes its headers and body apart would wait 40 ms for an ACK.
                    sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)
        except _NETWORK_ERRORS as error:
            self.failure = self._broken(error)
        self._time_left = deadline - time.monotonic()

    def receive(self) -> tuple[BaseHTTPResponse, bytes]:
        """The response and its whole body. Raises `Broken` or `Dropped`."""
        if self.failure:
            raise self.failure
        assert self._socket
        try:
            with (
                self._watchdog.guarding(self._socket, time.monotonic() + self._time_left),
                self._response() as response,
            ):
                body = _body(response)
        except _NETWORK_ERRORS as error:
            raise self._broken(error) from None
        if self._http.is_closed:
            self.close()
        return response, body

    def close(self) -> None:
        self._http.close()
        if self._socket:
            self._socket.close()

    def _connect(self) -> socket.socket:
        self.close()
        self._http.connect()
        # urllib3 closes its descriptor when it likes, so the watchdog gets a duplicate.
        sock = self._http.sock
        self._socket = socket.fromfd(sock.fileno(), sock.family, sock.type)
        return self._socket

    def _response(self) -> BaseHTTPResponse:
        try:
            response = self._http.getresponse()
        except OSError as error:
            if self._is_reused and not isinstance(error, TimeoutError):
                raise Dropped from None
            raise
        if self._is_reused and response.status == HTTPStatus.REQUEST_TIMEOUT:
            # Some servers send this as they close an idle connection.
            response.close()
            raise Dropped
        return response

    def _broken(self, error: Exception) -> Broken:
        cause = error.__cause__ or error
        if isinstance(cause, TimeoutError):
            message = f"the server gave no whole answer in {self._timeout:g} s"
            return Broken(Breakdown("hang", message, "If it is slow, raise --timeout."))
        why = self._endpoint.hide(str(cause)).strip()[:200] or type(cause).__name__
        hint = "Is the server running? See its log."
        return Broken(Breakdown("crash", f"the connection failed: {why}", hint))


def _body(response: BaseHTTPResponse) -> bytes:
    if (response.length_remaining or 0) > wire.MAX_MESSAGE:
        raise wire.too_large()
    body = bytearray()
    try:
        while chunk := response.read(2**16):
            body += chunk
            if len(body) > wire.MAX_MESSAGE:
                raise wire.too_large()
    except DecodeError:
        raise wire.breach("the body is not encoded as Content-Encoding says") from None
    except ProtocolError:
        if not response.length_remaining:
            raise
        hint = "Send as many bytes as Content-Length says."
        raise wire.breach("the body was cut short", hint) from None
    return bytes(body)
