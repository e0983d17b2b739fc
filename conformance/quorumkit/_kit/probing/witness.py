"""An implementation that is being questioned: it gets each scenario once, and may crash on any."""

from typing import Self

import msgspec

from quorumkit._kit.session import GaveUp, Session
from quorumkit._kit.transports import Claim, Connection, Crash, Reply, Transport
from quorumkit._kit.values import Results, Steps

LONGEST_SCENARIO = 40
"""In steps. A longer one is slow, and shows nothing that a short one cannot."""
_MOST_IF_COSTLY = 6
_COST = {"crash": 1, "protocol": 1, "hang": 3, "fault": 0}
_PATIENCE = 3
"""What its crashes may cost in all, before one question is given up."""


class Witness:
    def __init__(self, transport: Transport, connection: Connection | None = None) -> None:
        self.traits = transport.traits
        self._transport = transport
        self.last_crash: Crash | None = None
        self._session = Session(transport, connection)
        self._replies: dict[bytes, Reply] = {}
        self._patience = _PATIENCE

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._session.close()

    def next_question(self) -> None:
        """Forgives the crashes so far, since they were about something else."""
        self._patience = _PATIENCE
        self.last_crash = None

    def affords(self, scenarios: int) -> int:
        """How many of so many to send for one question: few, where each one costs a process."""
        return _MOST_IF_COSTLY if self.traits.sample else scenarios

    def results(self, claim: Claim, steps: Steps) -> Results | None:
        reply = self.reply(claim, steps)
        return None if isinstance(reply, Crash) else reply

    def reply(self, claim: Claim, steps: Steps) -> Reply | None:
        """The reply, or `None` for a new scenario once this question has crashed it too often."""
        key = msgspec.json.encode([claim.profile, steps])
        if key not in self._replies:
            if self._patience <= 0:
                return None
            self._replies[key] = reply = self._ask(claim, steps)
            if isinstance(reply, Crash):
                self._patience -= _COST[reply.kind]
        if isinstance(reply := self._replies[key], Crash):
            self.last_crash = reply
        return reply

    def _ask(self, claim: Claim, steps: Steps) -> Reply:
        try:
            return self._session.run_one(claim, steps)
        except GaveUp:
            self._session.close()
            self._session = Session(self._transport)
            return self._session.run_one(claim, steps)
