"""`--url`: each message is the body of a POST. No proxy is used, and no redirect is followed."""

import base64
import re
from collections.abc import Iterator, Sequence
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection
from urllib.parse import SplitResult, parse_qsl, quote, unquote, urlsplit

from quorumkit._json import Steps
from quorumkit.adapters import wire
from quorumkit.adapters._deadline import TimelyResponse
from quorumkit.adapters._interface import Breakdown, Broken, Claim, Reply, Traits
from quorumkit.adapters._secrets import HIDDEN, SECRET_NAME
from quorumkit.errors import AdapterDidNotStart, BadUsage

_HEADER = re.compile(r"([\w!#$%&'*+.^`|~-]+):[ \t]*([ -~]*)", re.ASCII)
_SHORTEST_SECRET = 6
"""Hiding anything shorter would damage honest replies."""


class Web:
    def __init__(self, url: str, headers: Sequence[str], timeout: float) -> None:
        self.timeout = timeout
        self.url = parts = _split(url)
        self.headers = dict(map(_header, headers))
        if parts.username:
            login = f"{unquote(parts.username)}:{unquote(parts.password or '')}"
            self.headers["Authorization"] = f"Basic {base64.b64encode(login.encode()).decode()}"
        named = [*self.headers.items(), *parse_qsl(parts.query), ("secret", parts.password or "")]
        self.secrets = [
            secret.encode()
            for name, value in named
            if SECRET_NAME.search(name) or not value.isalpha()
            for secret in (value, value.rpartition(" ")[2])
            if len(secret) >= _SHORTEST_SECRET
        ]
        shown = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
        self.traits = Traits(name="url", arguments=("--url", shown), parallel=False)
        # One socket and one request at a time, which is all that the simplest servers take.
        kind = HTTPSConnection if parts.scheme == "https" else HTTPConnection
        self.http = kind(parts.hostname or "", parts.port or kind.default_port, timeout=timeout)
        self.http.response_class = TimelyResponse

    def connect(self) -> "_WebConnection":
        return _WebConnection(self)


def _split(url: str) -> SplitResult:
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            HTTPConnection(parts.hostname.encode("idna").decode())
            return parts
    except (ValueError, HTTPException):
        pass
    raise BadUsage("--url takes an address such as http://127.0.0.1:8080/quorumkit")


def _header(written: str) -> tuple[str, str]:
    if not (header := _HEADER.fullmatch(written.strip())):
        raise BadUsage("--header takes one line of ASCII, as in 'Authorization: Bearer TOKEN'")
    return header[1].title(), header[2]


class _WebConnection:
    def __init__(self, web: Web) -> None:
        self._web = web
        url = web.url
        self._target = quote(f"{url.path or '/'}{url.query and '?'}{url.query}", "%/?&=:@+,;$!*'()")
        self._headers = {"Content-Type": "application/json", **web.headers}
        self._http = web.http
        self._id = 0
        try:
            self.hello = wire.decode_hello(self._post(wire.HELLO))
        except Broken as broken:
            self.close()
            raise AdapterDidNotStart(f"no valid `hello`: {broken.breakdown}") from None

    def exchange(self, claim: Claim, scenarios: Sequence[Steps]) -> Iterator[Reply]:
        for steps in scenarios:
            self._id += 1
            body = self._post(wire.encode_runs(claim.profile, [steps], self._id))
            yield wire.decode_reply(body, self._id, steps)

    def close(self) -> None:
        self._http.close()

    def _post(self, message: bytes) -> bytes:
        try:
            with self._response(message) as response:
                body = self._hidden(_body(response))
        except TimeoutError:
            cause = f"the server gave no whole answer in {self._web.timeout:g} s"
            raise Broken(Breakdown("hang", cause, "If it is slow, raise --timeout.")) from None
        except (OSError, HTTPException) as error:
            why = self._hidden(str(error).encode(errors="replace")).decode()[:200]
            cause = f"the connection failed: {why or type(error).__name__}"
            raise Broken(Breakdown("crash", cause, "Is the server running? See its log.")) from None
        if not HTTPStatus.OK <= response.status < HTTPStatus.MULTIPLE_CHOICES:
            raise _bad_status(response.status, body)
        return body

    def _response(self, message: bytes) -> HTTPResponse:
        if self._http.sock:
            self._http.sock.settimeout(self._web.timeout)
            try:
                return self._request(message)
            except ConnectionError:
                self._http.close()  # A server may close a kept connection at any time.
        return self._request(message)

    def _request(self, message: bytes) -> HTTPResponse:
        self._http.request("POST", self._target, message, self._headers)
        return self._http.getresponse()

    def _hidden(self, text: bytes) -> bytes:
        """A server may well echo a request's headers in an error."""
        for secret in self._web.secrets:
            text = text.replace(secret, HIDDEN.encode())
        return text


def _body(response: HTTPResponse) -> bytes:
    if (response.length or 0) > wire.MAX_MESSAGE:
        raise wire.too_large()
    body = bytearray()
    while chunk := response.read(2**16):
        body += chunk
        if len(body) > wire.MAX_MESSAGE:
            raise wire.too_large()
    if response.length:
        raise wire.breach("the body was cut short", "Send as many bytes as Content-Length says.")
    return bytes(body)


def _bad_status(status: int, body: bytes) -> Broken:
    if status < HTTPStatus.BAD_REQUEST:
        hint = "Redirects are not followed, so that a token goes nowhere else. Give the final URL."
    elif status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
        hint = "Give a token with --header 'Authorization: Bearer TOKEN'."
    else:
        hint = "Answer every POST with status 200, and a crash with `fault`."
    said = body[:200].decode(errors="replace").strip()
    return wire.breach(f"the server answered with status {status}{said and f': {said!r}'}", hint)
