"""Random scenarios that mostly do what is allowed, and so reach deep states."""

from collections.abc import Callable, Iterable, Sequence
from random import Random
from typing import Any

from quorumkit.plugin import Context, Step, Steps
from quorumkit.profiles.assent import steps as build
from quorumkit.profiles.assent.operations import ACCEPTED, DECLINED, QUESTION, SILENT
from quorumkit.profiles.assent.terms import PREVIOUS_DIGEST

# The terms stay in ASCII, so that a fault in hashing other text breaks only ASN-1.
_RECIPIENTS = ("a", "b", "c", "A", "10", "9", "0", "a b", "a:b", "null", "i1", "z" * 70)
_ITEMS = ("i1", "i2", "i10", "I1", "2", "1", "0", "b:i1", "a", "x,y")
_STRANGERS = ("e", "f", "E", "é", "e\u0301", "～", "😀", "00")
_NOTES = ("", " ", "Why?", "0", "null", "kg ou livres ? 磅 🤔", 'a\n"b"\\', "n" * 300)
_STATES = (ACCEPTED, ACCEPTED, ACCEPTED, DECLINED, QUESTION, QUESTION)
_DEADLINES = (100, 100, 3600, 0, 1, 2**31 - 1, 2**32 + 5, 1_800_000_000_000)


class Walk:
    """Tracks just enough to aim its steps. What it believes need not be true."""

    def __init__(
        self,
        random: Random,
        features: frozenset[str],
        *,
        recipients: Sequence[str] = (),
        items: Sequence[str] = (),
    ) -> None:
        self._random = random
        self._features = features
        self._recipients = recipients or random.sample(_RECIPIENTS, random.randint(1, 5))
        self._items = items or self._some_items()
        self._expires = random.choice(_DEADLINES)
        self._clock = 0
        self._grants: list[Step] = []

    def opening(self) -> Step:
        return build.opening(self._terms())

    def adoption(self) -> Step:
        record = build.blank_record(self._terms())
        answers = [entry | self._recorded(entry) for entry in record["answers"]]
        self._grants = [self._sound_grant() for _ in range(self._random.randint(0, 4))]
        held = {(step["by"], step["to"]): step["scope"] for step in self._grants}
        grants = [build.grant(*pair, self._in_order(held[pair])) for pair in sorted(held)]
        self._clock = self._random.choice((0, self._expires // 2, self._expires, self._expires + 1))
        return build.adopt(record, as_of=self._clock, answers=answers, delegations=grants)

    def steps(self, count: int, *, observing: bool = True) -> Steps:
        """Time passes only in the second half, since little can happen after expiry."""
        moves: list[Callable[[], Step]] = [self._answer, self._delegated_answer, self._grant] * 4
        moves += [self._receipt, self._mistake, self._mistake]
        moves += [self._observation] * observing
        moves += [self._revocation] * 2 * ("revoke" in self._features)
        moves += [self._amendment] * ("amend" in self._features)
        later = [*moves, self._wait, self._wait]
        return [self._random.choice(later if 2 * n > count else moves)() for n in range(count)]

    def _terms(self) -> build.Json:
        random, size = self._random, len(self._recipients)
        everyone = size if "silence-consent" in self._features else 0
        agreeing = random.choice((0, everyone, everyone, size - 1))
        return build.terms_of(
            self._recipients,
            self._items,
            expires=self._expires,
            rule=random.choice(("all", "majority", {"at_least": random.randint(1, size)})),
            silence_agreed_by=list(self._recipients[::-1][:agreeing]),
            version=random.choice((1, 1, 9, 2**31 - 1)),
        )

    def _some_items(self) -> list[str]:
        return self._random.sample(_ITEMS, self._random.randint(1, 4))

    def _in_order(self, scope: Sequence[str]) -> list[str]:
        return [item for item in self._items if item in scope]

    def _scope(self) -> list[str]:
        return self._random.choices(self._items, k=self._random.randint(1, len(self._items) + 1))

    def _anyone(self) -> str:
        return self._random.choice(self._random.choice((self._recipients, _STRANGERS)))

    def _anyone_but(self, name: str) -> str:
        other = self._anyone()
        return _STRANGERS[0] if other == name else other

    def _recorded(self, entry: build.Json) -> build.Json:
        kind, state = self._random.randrange(3), self._random.choice(_STATES)
        answer = {"state": state, "note": self._random.choice((None, *_NOTES))}
        if kind < 2:
            return {**answer, "by": entry["recipient"]} if kind else {}
        scope = self._in_order([entry["item"], *self._scope()])
        return {**answer, "by": self._anyone_but(entry["recipient"]), "scope": scope}

    def _response(self, recipient: str, items: Sequence[str]) -> Step:
        random = self._random
        step = build.respond(recipient, random.choice(items), random.choice(_STATES))
        return {**step, "note": random.choice(_NOTES)} if random.randrange(3) == 2 else step

    def _answer(self) -> Step:
        return self._response(self._random.choice(self._recipients), self._items)

    def _delegated_answer(self) -> Step:
        if not self._grants:
            return self._grant()
        grant = self._random.choice(self._grants[-6:])
        held = self._in_order(grant["scope"]) or self._items
        answer = self._response(grant["by"], self._random.choice((held, held, self._items)))
        named = self._random.choice((held, self._items, [answer["item"]], self._items[-1:]))
        return build.on_behalf(answer, grant["to"], named)

    def _sound_grant(self) -> Step:
        by = self._random.choice(self._recipients)
        return build.delegate(by, self._anyone_but(by), self._scope())

    def _grant(self) -> Step:
        grant = self._sound_grant()
        if self._grants and self._random.randrange(4) == 3:
            grant = {**self._random.choice(self._grants), "scope": grant["scope"]}
        self._grants.append(grant)
        return grant

    def _revocation(self) -> Step:
        grant = self._random.choice(self._grants[-6:] or [self._sound_grant()])
        return build.revoke(grant["by"], grant["to"])

    def _receipt(self) -> Step:
        return build.receipt(self._anyone(), self._random.choice(("read", "delivered")))

    def _mistake(self) -> Step:
        step = self._random.choice((self._answer, self._delegated_answer, self._sound_grant))()
        changes: list[dict[str, Any]] = [{"digest": PREVIOUS_DIGEST}, {"by": self._anyone()}]
        if step["op"] == "respond":
            changes += [{"state": SILENT}, {"item": self._random.choice(_ITEMS)}]
        else:
            changes += [{"scope": []}, {"scope": [*step["scope"], "i99"]}, {"to": step["by"]}]
        return step | self._random.choice(changes)

    def _observation(self) -> Step:
        return self._random.choice((build.DECIDE, build.RECORD))

    def _amendment(self) -> Step:
        items = self._random.choice((self._items, self._items, self._some_items(), []))
        expires = self._expires + self._random.choice((0, 0, 1, 500, -1))
        if items and self._clock <= self._expires <= expires:
            self._items, self._expires = items, expires
        return build.amend(build.items_of(items, self._random.choice(("Do it", "Redo"))), expires)

    def _wait(self) -> Step:
        left = max(0, self._expires - self._clock)
        seconds = self._random.choice((0, 1, left // 2, left, left + 1))
        self._clock += seconds
        return build.advance(seconds)


def _ending() -> Steps:
    return [build.DECIDE, build.RECORD, build.advance(2 * max(_DEADLINES)), build.DECIDE]


def _times(context: Context, count: int) -> range:
    return range(count * (15 if context.deep else 1))


def plain(context: Context) -> Iterable[Steps]:
    for _ in _times(context, 100):
        walk = Walk(context.random, context.features & {"silence-consent"})
        yield [walk.opening(), *walk.steps(24, observing=False), *_ending()]


def mixed(context: Context) -> Iterable[Steps]:
    for _ in _times(context, 150):
        walk = Walk(context.random, context.features)
        yield [walk.opening(), *walk.steps(30), *_ending()]


def handed_over(context: Context) -> Iterable[Steps]:
    for _ in _times(context, 120):
        walk = Walk(context.random, context.features)
        yield [walk.adoption(), build.RECORD, *walk.steps(14), *_ending()]
