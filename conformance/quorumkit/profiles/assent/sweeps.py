"""The sweeps and walks of `assent`."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, product
from random import Random
from typing import Any

from quorumkit.plugin import BUILT_IN_NAMES, Context, Step, Steps, sweep, walk, without
from quorumkit.profiles.assent.steps import (
    ACCEPTED,
    ANSWERS,
    DEADLINE,
    DECIDE,
    DECLINED,
    DIGEST,
    EXPIRE,
    PREVIOUS_DIGEST,
    QUESTION,
    RECORD,
    SILENT,
    STATES,
    Json,
    adopt,
    advance,
    amend,
    blank_record,
    delegate,
    grant,
    items_of,
    on_behalf,
    opening,
    receipt,
    respond,
    revoke,
    terms_of,
)

_BOTH = ("i1", "i2")
_NOT_COUNTS = (-1, -(2**31), 0.5, 1.5, "1", "", True, False, None, [1])
_NOT_TEXT: tuple[Any, ...] = (0, 7, True, None, ["a"], {})
_NOT_LISTS: tuple[Any, ...] = ("a", "", None, {}, 1)
_RARE_CHARACTERS = (0x301, 0x7FF, 0x800, 0x2028, 0x2029, 0x212B, 0xD7FF, 0xE000, 0xFEFF, 0xFFFD)
_ITEMS = ("i1", "i2", "i3", "i4")


@sweep(
    "terms with any character, length or number have the canonical digest",
    protects="Encoding some character or number in a form that is not canonical JSON",
    covers="ASN-1",
    bound="the first {:,} code points and 12 rare ones, texts of 0 to 129 letters, and the "
    "powers of 2 and 10 below 2^53",
    sizes=(256, 12_288),
)
def canonical_digests(context: Context, code_points: int) -> Iterator[Steps]:
    codes = chain(range(code_points), _RARE_CHARACTERS, (0x10000, 0x1F525))
    # The lengths cross SHA-256's blocks, and give digests that begin with zeros.
    for text in chain((f"a{chr(code)}z" for code in codes), ("x" * size for size in range(130))):
        yield [opening(terms_of("a", "i", items=items_of("i", text)))]
    for number in chain((10**power for power in range(16)), (2**power for power in range(53))):
        yield [opening(terms_of("a", "i", expires=number, version=number))]


@sweep(
    "terms with one part changed are opened only when still valid",
    protects="Validating only some keys of the terms, or only some positions in a list",
    covers="ASN-4",
    bound="each key, recipient and item removed or replaced, in terms of size 1 and 3",
    deep_bound="each key, recipient and item removed or replaced, in terms of size 1 to 8",
)
def changed_terms(context: Context) -> Iterator[Steps]:
    for size in range(1, 9) if context.deep else (1, 3):
        terms = terms_of("abcdefgh"[:size], "ijklmnop"[:size])
        yield from ([opening(without(terms, key))] for key in terms)
        yield from ([opening({**terms, key: value})] for key, value in _changes(terms))


def _changes(terms: Json) -> Iterator[tuple[str, Any]]:
    """Values for each key of the terms: the invalid ones, and the valid ones next to them."""
    recipients, items = terms["recipients"], terms["items"]
    counts = (*range(len(recipients) + 2), *_NOT_COUNTS)
    yield from product(["id", "note"], _NOT_TEXT)
    yield from product(["version", "expires"], (0, 1, *_NOT_COUNTS))
    yield from product(["recipients", "items", "silence_agreed_by"], ([], *_NOT_LISTS))
    yield from product(["rule"], ("all", "All", "any", "at_least", "", 1, None, ["all"], {}))
    yield from (("rule", {"at_least": count}) for count in counts)
    for index, (name, item) in enumerate(zip(recipients, items, strict=True)):
        for other in (*recipients, *_NOT_TEXT):
            yield "recipients", _replaced(recipients, index, other)
        yield "silence_agreed_by", _replaced(recipients, index)
        yield "silence_agreed_by", _replaced(recipients, index, name.upper())
        flawed = [{**item, key: value} for key in ("id", "text", "note") for value in _NOT_TEXT]
        flawed += [{**other, "text": ""} for other in items]
        for other in (*flawed, without(item, "id"), without(item, "text"), item["id"], None):
            yield "items", _replaced(items, index, other)


def _replaced(values: list[Any], index: int, *others: Any) -> list[Any]:
    return [*values[:index], *others, *values[index + 1 :]]


@sweep(
    "every combination of recipients' states is decided by its rule",
    protects="A mix of answers that is counted or followed up wrongly",
    covers="ASN-5, ASN-8, ASN-14, ASN-15, ASN-16, ASN-18",
    bound="every state of up to {} recipients, under every rule, before and after expiry",
    sizes=(4, 6),
)
def states(context: Context, most: int) -> Iterator[Steps]:
    for group in _groups(most):
        yield from _every_state(group, "")


@sweep(
    "silence never counts when one recipient did not agree to it",
    protects="Asking only whether the silent recipients agreed that silence is consent",
    covers="ASN-5, ASN-8, ASN-14, ASN-15, ASN-16, ASN-18",
    bound="every state of up to {} recipients, under every rule, before and after expiry, with "
    "each recipient outside the agreement",
    sizes=(3, 4),
)
def states_under_partial_agreement(context: Context, most: int) -> Iterator[Steps]:
    for group in _groups(most)[1:]:
        for objector in group:
            yield from _every_state(group, group.replace(objector, ""))


@sweep(
    "every combination of recipients' states is decided with agreed silence",
    protects="A mix of answers in which silence is counted wrongly",
    covers="ASN-5, ASN-8, ASN-14, ASN-15, ASN-16, ASN-18, ASN-17",
    bound="every state of up to {} recipients, under every rule, before and after expiry",
    sizes=(4, 6),
    features=("silence-consent",),
)
def states_under_agreement(context: Context, most: int) -> Iterator[Steps]:
    for group in _groups(most):
        yield from _every_state(group, group[::-1])


def _groups(largest: int) -> list[str]:
    return ["dbfaec"[:size] for size in range(1, largest + 1)]


def _every_state(group: str, agreed: str) -> Iterator[Steps]:
    """The last recipient gives another state to each of four items, which saves scenarios."""
    openings = [
        opening(terms_of(group, _ITEMS, rule=rule, silence_agreed_by=list(agreed)))
        for rule in _rules(len(group))
    ]
    for others in product(STATES, repeat=len(group) - 1):
        answers = [
            respond(name, item, state)
            for item, last in zip(_ITEMS, STATES, strict=True)
            for name, state in zip(group, (*others, last), strict=True)
            if state != SILENT
        ]
        yield from ([start, *answers, DECIDE, EXPIRE, DECIDE] for start in openings)


def _rules(size: int) -> list[Any]:
    return ["all", "majority", *({"at_least": count} for count in range(1, size + 1))]


@sweep(
    "an item turns authorized at its required count for every number of recipients",
    protects="Rounding the required count wrongly for some numbers of recipients",
    covers="ASN-14, ASN-15",
    bound="one short and enough, for 1 to {} recipients, under each kind of rule",
    sizes=(100, 300),
)
def required_counts(context: Context, most: int) -> Iterator[Steps]:
    names = [f"r{number}" for number in range(most)]
    accepts = [respond(name, "i1") for name in names]
    for size in range(1, len(names) + 1):
        third = (size + 2) // 3
        for rule, count in ("all", size), ("majority", size // 2 + 1), ({"at_least": third}, third):
            start = opening(terms_of(names[:size], ["i1"], rule=rule))
            yield [start, *accepts[: count - 1], DECIDE, accepts[count - 1], DECIDE]


@sweep(
    "every short sequence of grants and answers leaves the right states",
    protects="Mishandling grants, questions and answers that come in an unusual order",
    covers="ASN-5, ASN-6, ASN-9 to ASN-12, ASN-15, ASN-18, ASN-20",
    bound="every sequence of {} out of 7 grants and answers",
    sizes=(4, 6),
)
def delegations(context: Context, length: int) -> Iterator[Steps]:
    return _every_sequence(
        length,
        delegate("a", "b", _BOTH),
        delegate("a", "b", ["i2"]),
        respond("a", "i1", DECLINED),
        {**respond("a", "i1", QUESTION), "note": "Why?"},
        on_behalf(respond("a", "i1"), "b"),
        on_behalf(respond("a", "i1", QUESTION), "b", _BOTH),
        respond("b", "i1"),
    )


def _every_sequence(length: int, *alphabet: Step) -> Iterator[Steps]:
    start = _open()
    return ([start, *steps, DECIDE, RECORD] for steps in product(alphabet, repeat=length))


def _open() -> Step:
    return opening(terms_of("ab", _BOTH))


@sweep(
    "every short sequence of receipts, answers and waits leaves the right states",
    protects="Mishandling receipts or the deadline in one particular order of steps",
    covers="ASN-6, ASN-7, ASN-8, ASN-16, ASN-18, ASN-20",
    bound="every sequence of {} out of 6 receipts, answers and waits",
    sizes=(3, 5),
)
def receipts(context: Context, length: int) -> Iterator[Steps]:
    return _every_sequence(
        length,
        receipt("a", "read"),
        receipt("a", "delivered"),
        respond("a", "i1"),
        respond("a", "i1", QUESTION),
        advance(DEADLINE),
        advance(1),
    )


@sweep(
    "every short sequence with revocations leaves the right grants",
    protects="A revocation that ends too much, such as another grant, or too little",
    covers="ASN-8, ASN-9, ASN-11, ASN-13, ASN-20",
    bound="every sequence of {} out of 7 grants, revocations, answers and waits",
    sizes=(3, 5),
    features=("revoke",),
)
def revocations(context: Context, length: int) -> Iterator[Steps]:
    return _every_sequence(
        length,
        delegate("a", "e", _BOTH),
        delegate("a", "f", ["i1"]),
        delegate("b", "e", ["i1"]),
        revoke("a", "e"),
        on_behalf(respond("a", "i1"), "e"),
        on_behalf(respond("a", "i1", QUESTION), "e"),
        EXPIRE,
    )


@sweep(
    "every short sequence with amendments leaves the right terms and states",
    protects="Keeping an answer, a grant, the digest or the deadline past an amendment",
    covers="ASN-2, ASN-8, ASN-19, ASN-20",
    bound="every sequence of {} out of 7 amendments, grants, answers and waits",
    sizes=(3, 5),
    features=("amend",),
)
def amendments(context: Context, length: int) -> Iterator[Steps]:
    return _every_sequence(
        length,
        amend(items_of(_BOTH)),
        amend(items_of(["i2", "i1"], "Do more"), 2 * DEADLINE),
        respond("a", "i1"),
        {**respond("b", "i1"), "digest": PREVIOUS_DIGEST},
        delegate("a", "e", ["i1"]),
        on_behalf(respond("a", "i1", DECLINED), "e"),
        EXPIRE,
    )


@sweep(
    "every combination of flaws in an answer or a grant gets the first refusal",
    protects="Giving refusals in the wrong order, or changing the record while refusing",
    covers="ASN-2, ASN-3, ASN-5, ASN-6, ASN-8 to ASN-12",
    bound="every combination of the refusals of `respond` and of `delegate`",
)
def refusals(context: Context) -> Iterator[Steps]:
    start = [_open(), delegate("a", "e", ["i1"]), delegate("a", "f", ["i2"])]
    scopes: tuple[list[str], ...] = (["i2"], [], ["i3"], ["i2", "i3"])
    grants = [delegate(by, to, scope) for by in "az" for to in (by, "e") for scope in scopes]
    answers = [
        step
        for item, state in product(("i1", "i3"), (ACCEPTED, SILENT))
        for step in _answerers(item, state)
    ]
    histories: list[Steps] = [[], [respond("a", "i1", DECLINED)], [respond("a", "i1", QUESTION)]]
    for digest, wait in product((DIGEST, "sha256:0"), ([], [EXPIRE])):
        for history, step in [*product(histories, answers), *product(histories[:1], grants)]:
            yield [*start, *history, *wait, {**step, "digest": digest}, RECORD]


def _answerers(item: str, state: str) -> Iterator[Step]:
    """`e` holds a grant of i1 from `a`, `f` one of i2, and `g` none. `z` is no recipient."""
    for recipient in "az":
        yield (in_person := respond(recipient, item, state))
        yield from (on_behalf(in_person, by, [named]) for by in "efg" for named in _BOTH)


@sweep(
    "a successor carries on from every kind of entry and grant",
    protects="Losing an answer, a note, a grant or the clock in the hand-over",
    covers="ASN-21, ASN-22",
    bound="10 entries, 3 sets of grants and 3 clocks, then every sequence of {} out of 4 steps",
    deep_bound="10 entries, {} sets of grants and 3 clocks, then every sequence of 3 out of 4 "
    "steps",
    sizes=(1, 3),
)
def valid_records(context: Context, length: int) -> Iterator[Steps]:
    record = blank_record(terms_of("ab", _BOTH, version=3))
    blank, *rest = record["answers"]
    grants: tuple[list[Json], ...] = (
        [],
        [grant("a", "e", ["i2"])],
        [grant("a", "b", ["i1"]), grant("a", "e", _BOTH)],
    )
    sequels = (
        respond("a", "i1"),
        on_behalf(respond("a", "i1"), "e"),
        delegate("a", "e", ["i1"]),
        advance(1),
    )
    for entry, held, as_of in product(_entries(), grants, (0, DEADLINE, DEADLINE + 1)):
        start = adopt(record, as_of=as_of, answers=[blank | entry, *rest], delegations=held)
        for steps in product(sequels, repeat=length):
            yield [start, *steps, DECIDE, RECORD]


def _entries() -> Iterator[Json]:
    yield {}
    for state in ANSWERS:
        yield {"state": state, "by": "a", "note": "Mine"}
        yield {"state": state, "by": "e", "scope": ["i1"], "note": ""}
        yield {"state": state, "by": "b", "scope": list(_BOTH)}


@sweep(
    "a record damaged in any one place is not adopted",
    protects="Validation that stops at the first entry or grant",
    covers="ASN-22",
    bound="each kind of damage to each entry and grant of a record of 3 recipients and 2 items",
    deep_bound="each kind of damage to each entry and grant of a record of 4 recipients and 4 "
    "items",
)
def damaged_records(context: Context) -> Iterator[Steps]:
    items = ["i1", "i2", "i3", "i4"][: 4 if context.deep else 2]
    terms = terms_of("abcd" if context.deep else "abc", items)
    grants = [grant(name, "e", ["i1"]) for name in terms["recipients"]]
    record = {**blank_record(terms), "delegations": grants}
    yield from ([adopt(record, as_of=as_of)] for as_of in _NOT_COUNTS)
    yield from ([adopt(record, digest=digest)] for digest in ("", "sha256:" + "0" * 64))
    for index, entry in enumerate(record["answers"]):
        for damaged in _damaged_entries(entry, items):
            yield [adopt(record, answers=_replaced(record["answers"], index, *damaged))]
    for index, held in enumerate(grants):
        for damaged in _damaged_grants(held):
            yield [adopt(record, delegations=_replaced(grants, index, *damaged))]


def _damaged_entries(entry: Json, items: list[str]) -> Iterator[list[Json]]:
    """What may stand in the place of one blank entry."""
    answered = {**entry, "state": ACCEPTED, "by": entry["recipient"]}
    yield from ([], [entry, entry], [entry, answered], [answered, entry])
    for unknown in ({**entry, "recipient": "z"}, {**entry, "item": "z"}):
        yield from ([unknown], [entry, unknown])
    yield from ([{**answered, "state": state}] for state in ("accepted", "READ", SILENT))
    others = [item for item in items if item != entry["item"]]
    for state in (ACCEPTED, QUESTION):
        yield [{**entry, "state": state}]
        for scope in (None, [], others):
            yield [{**entry, "state": state, "by": "e", "scope": scope}]


def _damaged_grants(held: Json) -> Iterator[list[Json]]:
    """What may stand in the place of one grant, and keeps the list sorted."""
    yield from ([held, held], [held, {**held, "scope": ["i2"]}])
    yield [{**held, "delegate": held["delegator"]}]
    yield [held, {**held, "delegator": held["delegator"] + "z"}]
    yield from ([{**held, "scope": scope}] for scope in ([], ["z"], ["i1", "z"], ["z", "i1"]))


@sweep(
    "built-in names serve as recipients, items and delegates",
    protects="Using identifiers as the keys of a plain object, which has inherited keys",
    covers="ASN-23",
    bound="5 names, in every combination of the three roles",
)
def built_in_names(context: Context) -> Iterator[Steps]:
    """No step asks for a decision, so that a bug in counting does not fail this check."""
    for name in BUILT_IN_NAMES:
        yield [_open(), respond(name, "i1"), respond("a", name), delegate("a", "e", [name])]
        for recipient, item, to in product(("a", name), ("i1", name), ("e", name)):
            if recipient != to and name in (recipient, item, to):
                answer = on_behalf(respond(recipient, item), to)
                start = opening(terms_of([recipient], [item]))
                yield [start, delegate(recipient, to, [item]), answer, answer]


@walk(
    "random answers, grants and receipts end in the right decision",
    protects="Mishandling an unusual name, or a longer history of answers and grants",
    covers="ASN-2, ASN-3, ASN-5, ASN-6, ASN-8 to ASN-12, ASN-7, ASN-14, ASN-15, ASN-16, ASN-18, "
    "ASN-20",
    bound="{:,} walks of 24 steps",
    counts=(100, 1500),
)
def plain_walk(context: Context) -> Steps:
    history = Walk(context.random, context.features & {"silence-consent"})
    return [history.opening(), *history.steps(24, observing=False), *_ending()]


@walk(
    "random histories that mix every claimed part of assent stay right",
    protects="Mishandling amendments, revocations and expiry when they come together",
    covers="ASN-2, ASN-3, ASN-5, ASN-6, ASN-8 to ASN-12, ASN-7, ASN-14, ASN-15, ASN-16, ASN-18, "
    "ASN-20",
    bound="{:,} walks of 30 steps",
    counts=(150, 2250),
)
def mixed_walk(context: Context) -> Steps:
    history = Walk(context.random, context.features)
    return [history.opening(), *history.steps(30), *_ending()]


@walk(
    "a successor carries on rightly from a random record",
    protects="Adopted state that behaves unlike state built step by step",
    covers="ASN-20, ASN-21, ASN-22",
    bound="{:,} records, each followed by 14 steps",
    counts=(120, 1800),
)
def adopted_walk(context: Context) -> Steps:
    history = Walk(context.random, context.features)
    return [history.adoption(), RECORD, *history.steps(14), *_ending()]


def _ending() -> Steps:
    return [DECIDE, RECORD, advance(2 * max(_DEADLINES)), DECIDE]


@sweep(
    "large proposals and long histories of answers stay right",
    protects="A cap on recipients, items, grants or history",
    covers="ASN-4, ASN-5, ASN-6, ASN-9, ASN-14, ASN-15, ASN-20, ASN-21",
    bound="300 each of recipients, items, delegates, delegators, questions and amendments",
    deep_bound="300 and 1,100 each of recipients, items, delegates, delegators, questions and "
    "amendments",
)
def many(context: Context) -> Iterator[Steps]:
    """Each scenario has many of just one thing, since one this long may not shrink."""
    for size in (300, 1100) if context.deep else (300,):
        names = [f"n{number:04}" for number in range(size)]
        yield from _many_answers(names)
        yield from _many_grants(names)
        start = opening(terms_of("a", "i"))
        yield [start, *[respond("a", "i", QUESTION)] * size, respond("a", "i"), DECIDE]
        if "amend" in context.features:
            yield [start, *[amend(items_of("i"))] * size, respond("a", "i"), DECIDE]
        yield _large_record(names)


def _many_answers(names: list[str]) -> Iterator[Steps]:
    for recipients, items in (names, ["i", "j", "k", "l"]), (["a"], names):
        answers = [respond(name, item) for name in recipients for item in items]
        yield [opening(terms_of(recipients, items, rule="all")), *answers, DECIDE, RECORD]


def _many_grants(names: list[str]) -> Iterator[Steps]:
    answer = on_behalf(respond("a", "i"), names[0])
    yield [opening(terms_of("a", "i")), *(delegate("a", to, "i") for to in names), answer, RECORD]
    grants = [delegate(by, "e", "i") for by in names]
    yield [opening(terms_of(names, "i")), *grants, on_behalf(respond(names[0], "i"), "e"), RECORD]
    answer = on_behalf(respond("a", names[-1]), "e", names)
    yield [opening(terms_of("a", names)), delegate("a", "e", names), answer, RECORD]


def _large_record(names: list[str]) -> Steps:
    record = blank_record(terms_of(names, "ij", rule="all"))
    answers = [
        {**entry, "state": ACCEPTED, "by": entry["recipient"]} for entry in record["answers"]
    ]
    grants = [grant(by, "e", "i") for by in names]
    return [adopt(record, answers=answers, delegations=grants), DECIDE, RECORD]


@sweep(
    "an amendment ends every one of many answers and grants",
    protects="Clearing only the first page of a list of answers or of grants",
    covers="ASN-19",
    bound="{:,} recipients who each answered, or who each delegated, or delegates of one",
    sizes=(300, 1100),
    features=("amend",),
)
def many_amended(context: Context, size: int) -> Iterator[Steps]:
    names = [f"n{number:04}" for number in range(size)]
    for recipients, acts in (
        (names, [respond(by, "i") for by in names]),
        (names, [delegate(by, "e", "i") for by in names]),
        (["a"], [delegate("a", to, "i") for to in names]),
    ):
        yield [opening(terms_of(recipients, "i")), *acts, amend(items_of("i")), RECORD]


# The terms stay in ASCII, so that a bug in hashing other text fails only ASN-1.
_RECIPIENTS = ("a", "b", "c", "A", "10", "9", "0", "a b", "a:b", "null", "i1", "z" * 70)
_ITEM_IDS = ("i1", "i2", "i10", "I1", "2", "1", "0", "b:i1", "a", "x,y")
_STRANGERS = ("e", "f", "E", "é", "e\u0301", "～", "😀", "00")
_NOTES = ("", " ", "Why?", "0", "null", "kg ou livres ? 磅 🤔", 'a\n"b"\\', "n" * 300)
_STATES = (ACCEPTED, ACCEPTED, ACCEPTED, DECLINED, QUESTION, QUESTION)
_DEADLINES = (100, 100, 3600, 0, 1, 2**31 - 1, 2**32 + 5, 1_800_000_000_000)


class Walk:
    """Draws steps that are mostly allowed, and so reach deep states. It only guesses the state."""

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
        return opening(self._terms())

    def adoption(self) -> Step:
        record = blank_record(self._terms())
        answers = [entry | self._recorded(entry) for entry in record["answers"]]
        self._grants = [self._valid_grant() for _ in range(self._random.randint(0, 4))]
        held = {(step["by"], step["to"]): step["scope"] for step in self._grants}
        grants = [grant(*pair, self._in_order(held[pair])) for pair in sorted(held)]
        self._clock = self._random.choice((0, self._expires // 2, self._expires, self._expires + 1))
        return adopt(record, as_of=self._clock, answers=answers, delegations=grants)

    def steps(self, count: int, *, observing: bool = True) -> Steps:
        """Time passes only in the second half, since little can happen after expiry."""
        moves: list[Callable[[], Step]] = [self._answer, self._delegated_answer, self._grant] * 4
        moves += [self._receipt, self._mistake, self._mistake]
        moves += [self._observation] * observing
        moves += [self._revocation] * 2 * ("revoke" in self._features)
        moves += [self._amendment] * ("amend" in self._features)
        later = [*moves, self._wait, self._wait]
        return [self._random.choice(later if 2 * n > count else moves)() for n in range(count)]

    def _terms(self) -> Json:
        random, size = self._random, len(self._recipients)
        everyone = size if "silence-consent" in self._features else 0
        agreeing = random.choice((0, everyone, everyone, size - 1))
        return terms_of(
            self._recipients,
            self._items,
            expires=self._expires,
            rule=random.choice(("all", "majority", {"at_least": random.randint(1, size)})),
            silence_agreed_by=list(self._recipients[::-1][:agreeing]),
            version=random.choice((1, 1, 9, 2**31 - 1)),
        )

    def _some_items(self) -> list[str]:
        return self._random.sample(_ITEM_IDS, self._random.randint(1, 4))

    def _in_order(self, scope: Sequence[str]) -> list[str]:
        return [item for item in self._items if item in scope]

    def _scope(self) -> list[str]:
        return self._random.choices(self._items, k=self._random.randint(1, len(self._items) + 1))

    def _anyone(self) -> str:
        return self._random.choice(self._random.choice((self._recipients, _STRANGERS)))

    def _anyone_but(self, name: str) -> str:
        other = self._anyone()
        return _STRANGERS[0] if other == name else other

    def _recorded(self, entry: Json) -> Json:
        kind, state = self._random.randrange(3), self._random.choice(_STATES)
        answer = {"state": state, "note": self._random.choice((None, *_NOTES))}
        if kind < 2:
            return {**answer, "by": entry["recipient"]} if kind else {}
        scope = self._in_order([entry["item"], *self._scope()])
        return {**answer, "by": self._anyone_but(entry["recipient"]), "scope": scope}

    def _response(self, recipient: str, items: Sequence[str]) -> Step:
        random = self._random
        step = respond(recipient, random.choice(items), random.choice(_STATES))
        return {**step, "note": random.choice(_NOTES)} if random.randrange(3) == 2 else step

    def _answer(self) -> Step:
        return self._response(self._random.choice(self._recipients), self._items)

    def _delegated_answer(self) -> Step:
        if not self._grants:
            return self._grant()
        given = self._random.choice(self._grants[-6:])
        held = self._in_order(given["scope"]) or self._items
        answer = self._response(given["by"], self._random.choice((held, held, self._items)))
        named = self._random.choice((held, self._items, [answer["item"]], self._items[-1:]))
        return on_behalf(answer, given["to"], named)

    def _valid_grant(self) -> Step:
        by = self._random.choice(self._recipients)
        return delegate(by, self._anyone_but(by), self._scope())

    def _grant(self) -> Step:
        grant = self._valid_grant()
        if self._grants and self._random.randrange(4) == 3:
            grant = {**self._random.choice(self._grants), "scope": grant["scope"]}
        self._grants.append(grant)
        return grant

    def _revocation(self) -> Step:
        grant = self._random.choice(self._grants[-6:] or [self._valid_grant()])
        return revoke(grant["by"], grant["to"])

    def _receipt(self) -> Step:
        return receipt(self._anyone(), self._random.choice(("read", "delivered")))

    def _mistake(self) -> Step:
        step = self._random.choice((self._answer, self._delegated_answer, self._valid_grant))()
        changes: list[dict[str, Any]] = [{"digest": PREVIOUS_DIGEST}, {"by": self._anyone()}]
        if step["op"] == "respond":
            changes += [{"state": SILENT}, {"item": self._random.choice(_ITEM_IDS)}]
        else:
            changes += [{"scope": []}, {"scope": [*step["scope"], "i99"]}, {"to": step["by"]}]
        return step | self._random.choice(changes)

    def _observation(self) -> Step:
        return self._random.choice((DECIDE, RECORD))

    def _amendment(self) -> Step:
        items = self._random.choice((self._items, self._items, self._some_items(), []))
        expires = self._expires + self._random.choice((0, 0, 1, 500, -1))
        if items and self._clock <= self._expires <= expires:
            self._items, self._expires = items, expires
        return amend(items_of(items, self._random.choice(("Do it", "Redo"))), expires)

    def _wait(self) -> Step:
        left = max(0, self._expires - self._clock)
        seconds = self._random.choice((0, 1, left // 2, left, left + 1))
        self._clock += seconds
        return advance(seconds)
