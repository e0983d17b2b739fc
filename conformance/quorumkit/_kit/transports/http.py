"""`--url`: each message is the body of a POST. No proxy is used, and no redirect is followed."""

import time
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from http import HTTPStatus

from urllib3 import BaseHTTPResponse, Retry
from urllib3.exceptions import InvalidHeader

from quorumkit._kit.errors import AdapterDidNotStart
from quorumkit._kit.transports import (
    Claim,
    ConnectionLost,
    Reply,
    Traits,
    time_for_a_reply,
    wire,
)
from quorumkit._kit.transports.http_channel import Channel, Dropped, Watchdog
from quorumkit._kit.transports.http_endpoint import Endpoint
from quorumkit._kit.transports.secrets import Hide
from quorumkit._kit.transports.transcripts import Exchange, Posts
from quorumkit._kit.values import Steps


class HttpTransport:
    def __init__(self, url: str, headers: Sequence[str], timeout: float, jobs: int = 1) -> None:
        endpoint = Endpoint(url, headers)
        arguments = ("--url", endpoint.shown_url)
        self.traits = Traits(
            name="url", arguments=arguments, parallel=False, secrets=endpoint.secrets
        )
        # All connections share the sockets, since the simplest servers take only one.
        self._client = _Client(endpoint, jobs)
        self._timeout = timeout
        self._hide = endpoint.hide
        self.notes: list[str] = self._client.notes

    def connect(self) -> "_HttpConnection":
        if self._client.transcripts is not None:
            self._client.transcripts.append(Posts())
        return _HttpConnection(self._client, self._hide, self._timeout)

    def transcribe(self) -> Sequence[Posts]:
        self._client.transcripts = []
        return self._client.transcripts


class _HttpConnection:
    def __init__(self, client: "_Client", hide: Hide, timeout: float) -> None:
        self._client = client
        self._timeout = timeout
        self._hide = hide
        self._next_id = 1
        self._bodies: Generator[bytes] | None = None
        try:
            self.hello = wire.decode_hello(client.post(wire.HELLO, timeout), hide)
        except BaseException as error:
            self.close()
            if isinstance(error, ConnectionLost):
                raise AdapterDidNotStart(f"no valid `hello`: {error.crash}") from None
            raise

    def exchange(self, claim: Claim, scenarios: Sequence[Steps]) -> Iterator[Reply]:
        runs = list(enumerate(scenarios, self._next_id))
        self._next_id += len(runs)
        messages = [wire.encode_runs(claim.profile, [steps], id) for id, steps in runs]
        self._bodies = self._client.post_all(messages, time_for_a_reply(self._timeout, scenarios))
        for (id, steps), body in zip(runs, self._bodies, strict=False):
            yield wire.decode_reply(body, id, steps, self._hide)

    def close(self) -> None:
        if self._bodies:
            self._bodies.close()
        self._client.close()


_PATIENCE = 60.0
"""Seconds of waiting on Retry-After for one message, and in a whole run for those given up."""
_BUSY = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE)

_DROPPED_NOTE = (
    "The server closed a reused connection without answering, which may have been a crash. "
    "The request was sent again, and each later one had a connection of its own."
)
_BUSY_NOTE = (
    "The server answered with status 429 or 503 and Retry-After, "
    "so the kit waited and sent the request again."
)
_CROWDED_NOTE = (
    "A request timed out among others and was answered when sent alone, "
    "so the later ones were sent one at a time."
)


class _Client:
    """Serves a whole run, so that what it learns of the server outlasts a restart."""

    def __init__(self, endpoint: Endpoint, jobs: int) -> None:
        self.notes: list[str] = []
        self.transcripts: list[Posts] | None = None
        self._endpoint = endpoint
        self._jobs = jobs
        self._watchdog = Watchdog()
        self._idle: list[Channel] = []
        self._keep_alive = True
        self._patience = _PATIENCE
        self._resumed_at = 0.0

    def post(self, message: bytes, timeout: float) -> bytes:
        (body,) = self._post_overlapping([message], 1, timeout)
        return body

    def post_all(self, messages: Sequence[bytes], timeout: float) -> Generator[bytes]:
        """The bodies of the replies, in order. Raises `ConnectionLost`. Close it to stop early."""
        answered = 0
        try:
            with closing(self._post_overlapping(messages, self._jobs, timeout)) as bodies:
                for body in bodies:
                    answered += 1
                    yield body
        except ConnectionLost as lost:
            if lost.crash.kind != "hang" or min(self._jobs, len(messages)) == 1:
                raise
            # A single-threaded server ignores every connection but one, and that is no hang.
            self.close()
            body = self.post(messages[answered], timeout)
            self._jobs = 1
            self._note(_CROWDED_NOTE)
            yield body
            yield from self._post_overlapping(messages[answered + 1 :], 1, timeout)

    def close(self) -> None:
        """Ends the idle connections and the thread. A later request starts them again."""
        self._watchdog.stop()
        while self._idle:
            self._idle.pop().close()

    def _post_overlapping(
        self, messages: Sequence[bytes], jobs: int, timeout: float
    ) -> Generator[bytes]:
        unsent = deque(messages)
        in_flight: deque[Channel] = deque()
        try:
            for message in messages:
                while unsent and len(in_flight) < jobs:
                    if in_flight and in_flight[-1].failure:
                        break  # Each further attempt to connect could cost a time-out.
                    in_flight.append(self._free_channel())
                    in_flight[-1].send(unsent.popleft(), timeout, keep_alive=self._keep_alive)
                body = self._reply(in_flight[0], message, timeout)
                if not self._keep_alive:
                    in_flight[0].close()
                self._idle.append(in_flight.popleft())
                yield body
        finally:
            for channel in in_flight:
                channel.close()

    def _free_channel(self) -> Channel:
        if self._idle:
            return self._idle.pop()
        return Channel(self._endpoint, self._watchdog)

    def _reply(self, channel: Channel, message: bytes, timeout: float) -> bytes:
        waited = 0.0
        while True:
            try:
                response, body = self._receive(channel, message)
            except Dropped:
                # From here on each connection is new, and a drop on one is certainly a crash.
                self._keep_alive = False
                self._note(_DROPPED_NOTE)
                self.close()
            else:
                if HTTPStatus.OK <= response.status < HTTPStatus.MULTIPLE_CHOICES:
                    return body
                if (asked := _retry_after(response)) is None:
                    raise self._bad_status(response.status, body, _hint(response.status))
                channel.close()
                # One wait serves all the requests that were in flight together.
                if channel.sent_at >= self._resumed_at:
                    # Where a server asks for no wait at all, the waits double up to a second.
                    pause = max(asked, min(waited, 1.0), 0.01)
                    if waited + pause > self._patience:
                        self._patience -= waited
                        hint = f"The kit waits on Retry-After for at most {_PATIENCE:g} s."
                        raise self._bad_status(response.status, body, hint)
                    self._wait(pause)
                    waited += pause
            channel.send(message, timeout, keep_alive=self._keep_alive)

    def _receive(self, channel: Channel, message: bytes) -> tuple[BaseHTTPResponse, bytes]:
        if not self.transcripts:
            return channel.receive()
        posts = self.transcripts[-1].posts
        posts.append(Exchange(message, b"", "not sent" if channel.failure else "no whole reply"))
        response, body = channel.receive()
        is_usual = response.status == HTTPStatus.OK and body
        posts[-1] = Exchange(message, body, "" if is_usual else f"status {response.status}")
        return response, body

    def _wait(self, seconds: float) -> None:
        self._note(_BUSY_NOTE)
        time.sleep(seconds)
        self._resumed_at = time.monotonic()

    def _note(self, note: str) -> None:
        if note not in self.notes:
            self.notes.append(note)

    def _bad_status(self, status: int, body: bytes, hint: str) -> ConnectionLost:
        said = self._endpoint.hide(body.decode(errors="replace"))[:200].strip()
        message = f"the server answered with status {status}{said and f': {said!r}'}"
        return wire.breach(message, hint)


def _retry_after(response: BaseHTTPResponse) -> float | None:
    try:
        return Retry().get_retry_after(response) if response.status in _BUSY else None
    except (InvalidHeader, ValueError, OverflowError):
        return None


def _hint(status: int) -> str:
    if status < HTTPStatus.BAD_REQUEST:
        return "Redirects are not followed, so that a token goes nowhere else. Give the final URL."
    if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
        return "Give a token with --header 'Authorization: Bearer TOKEN'."
    if status in _BUSY:
        return "To make the kit wait, send Retry-After with whole seconds or a date."
    return "Answer every POST with status 200, and a crash with `fault`."
