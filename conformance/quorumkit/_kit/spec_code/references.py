"""`--reference`: an adapter command that stands as the reference of a profile from a folder."""

import weakref
from collections.abc import Mapping, Sequence

from quorumkit._kit.choices import defaults
from quorumkit._kit.errors import AdapterDidNotStart, BadUsage, NoReference
from quorumkit._kit.matching import visible
from quorumkit._kit.profile import Operation, PartialReference
from quorumkit._kit.session import GaveUp, Session
from quorumkit._kit.suites import Suite
from quorumkit._kit.transports import Claim, Crash, Traits
from quorumkit._kit.transports.executable import Executable
from quorumkit._kit.transports.process import split_command
from quorumkit._kit.transports.secrets import shown_command
from quorumkit._kit.transports.wire import NOT_IMPLEMENTED
from quorumkit._kit.values import Choices, Result, Results, Steps

_LEAST_TIMEOUT = 30.0
"""In seconds. The command may have to compile first, and `lint` has no --timeout."""


class ReferenceCommand:
    """One running reference. It is stopped when it is dropped, or when the kit exits."""

    def __init__(self, written: str, timeout: float | None) -> None:
        words = split_command(written)
        self._shown = shown_command(words)
        transport = Executable(words, Traits(name="exec"), max(timeout or 0, _LEAST_TIMEOUT))
        try:
            connection = transport.connect()
        except AdapterDidNotStart as error:
            raise BadUsage(f"{self} did not start: {error}") from None
        self.hello = connection.hello
        self._session = Session(transport, connection)
        weakref.finalize(self, self._session.close)

    def __str__(self) -> str:
        return f"the reference `{self._shown}`"

    def claim_in(self, suite: Suite) -> Claim:
        """What its `hello` declares. Raises `BadUsage` if that is not fit for a reference."""
        profile = suite.profile
        declared = self.hello.profiles[profile.name]
        if declared.omitted:
            raise BadUsage(f"{self} omits {min(declared.omitted)!r}, and must give every field")
        choices = {k: v for k, v in (declared.choices or {}).items() if v is not None}
        for name, value in choices.items():
            if problem := suite.choice_problem(name, value):
                raise BadUsage(f"{self} declares an {problem}")
        features = frozenset(declared.features or ())
        return Claim(profile.name, features, defaults(profile.choices) | choices)

    def results(self, claim: Claim, steps: Steps) -> Results:
        try:
            reply = self._session.run_one(claim, steps)
        except GaveUp:
            raise NoReference(f"{self} broke down again and again") from None
        if isinstance(reply, Crash):
            raise NoReference(f"{self} gave no results: {reply.message}")
        for step, result in zip(steps, reply, strict=True):
            if result.get("error") == NOT_IMPLEMENTED:
                raise NoReference(f"{self} answers {NOT_IMPLEMENTED} to `{step['op']}`")
        return reply


class CommandReference(PartialReference):
    """A request cannot carry choices, so each command answers only for those that it declares."""

    def __init__(self, commands: Sequence[ReferenceCommand], suite: Suite) -> None:
        self._commands = commands
        self._operations: Mapping[str, Operation] = suite.profile.operations
        claims = [(command.claim_in(suite), command) for command in commands]
        self._claims = sorted(claims, key=lambda each: -len(each[0].features))

    def for_suite(self, suite: Suite) -> "CommandReference":
        """The same commands, with the choices and the results that this suite declares."""
        return CommandReference(self._commands, suite)

    def covers(self, features: frozenset[str], choices: Choices) -> bool:
        found = self._for_choices(choices)
        return found is not None and features <= found[0].features

    def __call__(self, steps: Steps, choices: Choices) -> Results:
        if (found := self._for_choices(choices)) is None:
            return super().__call__(steps, choices)
        claim, command = found
        results = command.results(claim, steps)
        return [self._named(step["op"], each) for step, each in zip(steps, results, strict=True)]

    def _for_choices(self, choices: Choices) -> tuple[Claim, ReferenceCommand] | None:
        return next((each for each in self._claims if each[0].choices == dict(choices)), None)

    def _named(self, op: str, result: Result) -> Result:
        """The result without the further keys that any adapter may add."""
        if "error" in result:
            return {"error": result["error"]}
        if op not in self._operations:
            return result
        shape = self._operations[op].result
        named: Result = visible(result, shape) if shape.keys or shape.each or shape.exact else {}
        return named
