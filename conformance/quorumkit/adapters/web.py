"""`--url`: each message is the body of a POST. No proxy is used, and no redirect is followed."""

from collections.abc import Generator, Iterator, Sequence

from quorumkit._json import Steps
from quorumkit.adapters import wire
from quorumkit.adapters._http_client import Client
from quorumkit.adapters._http_endpoint import Endpoint
from quorumkit.adapters._interface import Broken, Claim, Reply, Traits
from quorumkit.adapters._secrets import Hide
from quorumkit.errors import AdapterDidNotStart


class Web:
    def __init__(self, url: str, headers: Sequence[str], timeout: float, jobs: int = 1) -> None:
        endpoint = Endpoint(url, headers)
        arguments = ("--url", endpoint.shown_url)
        self.traits = Traits(
            name="url", arguments=arguments, parallel=False, secrets=endpoint.secrets
        )
        # All connections share the sockets, since the simplest servers take only one.
        self._client = Client(endpoint, timeout, jobs)
        self._hide = endpoint.hide
        self.notes: list[str] = self._client.notes

    def connect(self) -> "_WebConnection":
        return _WebConnection(self._client, self._hide)


class _WebConnection:
    def __init__(self, client: Client, hide: Hide) -> None:
        self._client = client
        self._hide = hide
        self._next_id = 1
        self._bodies: Generator[bytes] | None = None
        try:
            self.hello = wire.decode_hello(client.post(wire.HELLO), hide)
        except BaseException as error:
            self.close()
            if isinstance(error, Broken):
                raise AdapterDidNotStart(f"no valid `hello`: {error.breakdown}") from None
            raise

    def exchange(self, claim: Claim, scenarios: Sequence[Steps]) -> Iterator[Reply]:
        runs = list(enumerate(scenarios, self._next_id))
        self._next_id += len(runs)
        messages = [wire.encode_runs(claim.profile, [steps], id) for id, steps in runs]
        self._bodies = self._client.post_all(messages)
        for (id, steps), body in zip(runs, self._bodies, strict=False):
            yield wire.decode_reply(body, id, steps, self._hide)

    def close(self) -> None:
        if self._bodies:
            self._bodies.close()
        self._client.close()
