"""One socket to the server. Sending and receiving are apart, so one thread can use several."""

import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from http.client import HTTPException

from urllib3 import BaseHTTPResponse
from urllib3.exceptions import DecodeError, HTTPError, ProtocolError

from _quorumkit_common.errors import KitError
from quorumkit._kit.transports import ConnectionLost, Crash, wire
from quorumkit._kit.transports.http_endpoint import Endpoint

_NETWORK_ERRORS = (OSError, HTTPException, HTTPError)


class Dropped(KitError):
    """A reused connection ended with no reply. The server crashed, or was just closing it."""


class Channel:
    def __init__(self, endpoint: Endpoint, watchdog: "Watchdog") -> None:
        self.sent_at = 0.0
        self.failure: ConnectionLost | None = None
        """Why the request could not be sent. It waits for `receive`, to be raised in its turn."""
        self._endpoint = endpoint
        self._timeout = self._time_left = 0.0
        self._watchdog = watchdog
        self._http = endpoint.connection()
        self._is_reused = False
        self._socket: socket.socket | None = None

    def send(self, message: bytes, timeout: float, *, keep_alive: bool) -> None:
        self._timeout = self._http.timeout = timeout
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
        """The response and its whole body. Raises `ConnectionLost` or `Dropped`."""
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

    def _broken(self, error: Exception) -> ConnectionLost:
        cause = error.__cause__ or error
        if isinstance(cause, TimeoutError):
            message = f"the server gave no whole answer in {self._timeout:g} s"
            return ConnectionLost(Crash("hang", message, "If it is slow, raise --timeout."))
        why = self._endpoint.hide(str(cause)).strip()[:200] or type(cause).__name__
        hint = "Is the server running? See its log."
        return ConnectionLost(Crash("crash", f"the connection failed: {why}", hint))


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


_POLL = 0.05
"""Seconds between looks at the clock. Waking the thread for each request would cost more."""


class Watchdog:
    """Guards one socket at a time. Its thread starts when it is needed, and ends in `stop`."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._stopping = threading.Event()
        self._thread: threading.Thread | None = None
        self._guarded: tuple[socket.socket, float] | None = None

    @contextmanager
    def guarding(self, sock: socket.socket, deadline: float) -> Iterator[None]:
        """Shuts the socket down at the deadline, and then raises `TimeoutError`."""
        if self._thread is None:
            self._stopping.clear()
            self._thread = threading.Thread(target=self._watch, name="watchdog", daemon=True)
            self._thread.start()
        self._guarded = sock, deadline
        try:
            yield
        except Exception:
            if time.monotonic() < deadline:
                raise
        finally:
            with self._lock:
                self._guarded = None
        # A shutdown can look like a crash, or like the end of a body.
        if time.monotonic() >= deadline:
            raise TimeoutError

    def stop(self) -> None:
        thread, self._thread = self._thread, None
        self._stopping.set()
        if thread and thread.is_alive():
            thread.join()

    def _watch(self) -> None:
        while not self._stopping.wait(_POLL):
            with self._lock, suppress(OSError):
                if self._guarded and time.monotonic() >= self._guarded[1]:
                    self._guarded[0].shutdown(socket.SHUT_RDWR)
