"""Reads `--url` and `--header`: where requests go, what they carry, and what of that is secret."""

import re
import ssl
from collections.abc import Iterator, Sequence
from urllib.parse import SplitResult, parse_qsl, quote, unquote, urlsplit

from urllib3 import make_headers
from urllib3.connection import HTTPConnection, HTTPSConnection

from _quorumkit_common import __version__
from quorumkit._kit.errors import BadUsage
from quorumkit._kit.transports.secrets import SECRET_NAME, hider

_HEADER = re.compile(r"([\w!#$%&'*+.^`|~-]+):[ \t]*([ -~]*)", re.ASCII)
_USUAL_HEADERS = {"Content-Type": "application/json", "User-Agent": f"quorumkit/{__version__}"}
_SHORTEST_SECRET = 6
"""Hiding anything shorter would make messages unreadable."""


class Endpoint:
    def __init__(self, url: str, headers: Sequence[str]) -> None:
        self._url = parts = _split(url)
        given = dict(map(_header, headers))
        if parts.username:
            login = f"{unquote(parts.username)}:{unquote(parts.password or '')}"
            # urllib3 would encode the login as Latin-1, which lacks most letters.
            basic = make_headers(basic_auth=login.encode().decode("latin-1"))
            given["Authorization"] = basic["authorization"]
        self.headers = _USUAL_HEADERS | given
        target = f"{parts.path or '/'}{parts.query and '?'}{parts.query}"
        self.target = quote(target, "%/?&=:@+,;$!*'()")
        self.shown_url = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
        self.secrets = tuple(dict.fromkeys(_secrets(parts, given)))
        self.hide = hider(self.secrets)
        # Loading the trusted certificates takes longer than many requests.
        self._tls = ssl.create_default_context() if parts.scheme == "https" else None

    def connection(self) -> HTTPConnection:
        """A bare connection knows no proxy, follows no redirect and retries nothing."""
        host, port = self._url.hostname or "", self._url.port
        if self._tls:
            return HTTPSConnection(host, port or 443, ssl_context=self._tls)
        return HTTPConnection(host, port or 80)


def _split(url: str) -> SplitResult:
    try:
        parts = urlsplit(url)
        host = (parts.hostname or "").encode("idna")
        if parts.scheme in ("http", "https") and re.fullmatch(b"[!-~]+", host) and parts.port != 0:
            return parts
    except ValueError:
        pass
    raise BadUsage("--url takes an address such as http://127.0.0.1:8080/quorumkit")


def _header(written: str) -> tuple[str, str]:
    if not (header := _HEADER.fullmatch(written.strip())):
        raise BadUsage("--header takes one line of ASCII, as in 'Authorization: Bearer TOKEN'")
    return header[1].title(), header[2]


def _secrets(url: SplitResult, headers: dict[str, str]) -> Iterator[str]:
    """Each value that may be a credential, in each form that a server may have read it."""
    login = url.password or url.username or ""
    named = [*headers.items(), ("password", login), ("password", unquote(login))]
    named += parse_qsl(url.query)
    for pair in url.query.split("&") + headers.get("Cookie", "").split(";"):
        name, _, value = pair.partition("=")
        named.append((name, value))
    for name, value in named:
        if SECRET_NAME.search(name) or not value.isalpha():
            forms = (value, value.rpartition(" ")[2])
            yield from (form for form in forms if len(form) >= _SHORTEST_SECRET)
