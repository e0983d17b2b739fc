"""Scenarios that are enumerated in full up to a bound."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

from quorumkit.plugin import Context, Step, Steps
from quorumkit.profiles.quorum.operations import (
    FIXED_STRATEGIES,
    LARGEST_ROSTER,
    RECORD_EDITS,
    VOTE_EDITS,
)
from quorumkit.profiles.quorum.steps import (
    init,
    join,
    leave,
    members,
    propose,
    status,
    verify,
    vote,
)

_BOTH = (True, False)


def fixed_bars(context: Context) -> Iterator[Steps]:
    for size in range(1, LARGEST_ROSTER + 1):
        bars = zip(FIXED_STRATEGIES, (size // 2 + 1, 2 * size // 3 + 1, size), strict=True)
        yield from _around_bars(size, [({"strategy": name}, bar) for name, bar in bars])


def threshold_bars(context: Context) -> Iterator[Steps]:
    for size in range(1, LARGEST_ROSTER + 1):
        asked = [_threshold(number) for number in range(-1, size + 2)]
        asked.append({"strategy": "threshold"})
        yield [
            init(members(size)),
            *(propose(f"p{i}", f"t{i}", **each) for i, each in enumerate(asked)),
        ]
        bars = (
            range(1, size + 1, 1 + size // 12) if context.deep else [size * (size % 4 + 1) // 5 + 1]
        )
        yield from _around_bars(size, [(_threshold(bar), bar) for bar in bars])


def _threshold(min_votes: int) -> dict[str, Any]:
    return {"strategy": "threshold", "min_votes": min_votes}


def _around_bars(size: int, bars: Sequence[tuple[dict[str, Any], int]]) -> Iterator[Steps]:
    """Approvals up to the bar; one fewer, then objections; objections until either rule rejects."""
    roster = members(size)
    ayes, nays = ([vote("p", member, value) for member in roster] for value in _BOTH)
    for options, bar in bars:
        start = [init(roster), propose("p", **options)]
        enough = 1 if options["strategy"] == "unanimous" else max(bar, size - bar + 1)
        yield start + ayes[:bar]
        yield start + ayes[: bar - 1] + nays[bar - 1 :]
        yield start + nays[:enough]


def ballots(context: Context, **options: Any) -> Iterator[Steps]:
    """Every way in which a small roster can vote, under every bar."""
    for size in range(1, 10 if context.deep else 7):
        roster = members(size)
        bars = [{"strategy": name} for name in FIXED_STRATEGIES]
        bars += map(_threshold, range(1, size + 1))
        votes = [[vote("p", member, value) for value in _BOTH] for member in roster]
        for bar, cast in product(bars, product(*votes)):
            yield [init(roster), propose("p", **bar, **options), *cast]


def waiting_ballots(context: Context) -> Iterator[Steps]:
    return ballots(context, wait_for_all=True)


def roster_sequences(context: Context) -> Iterator[Steps]:
    moves = [vote("p", voter, value) for voter in "abd" for value in _BOTH]
    moves += [join("a"), join("d"), leave("a"), leave("b"), leave("c")]
    start, look = init(["a", "b", "c"]), status("p")
    # Among three or four members a supermajority differs little from the other two.
    bars = [{}, {"strategy": "unanimous"}]
    bars += [{"strategy": "supermajority"}, _threshold(1), _threshold(4)] if context.deep else []
    for bar in bars:
        proposal = propose("p", **bar)
        for sequence in product(moves, repeat=4 if context.deep else 3):
            yield [start, proposal, *sequence, look]


def rival_sequences(context: Context) -> Iterator[Steps]:
    first = [vote("p", "a", value) for value in _BOTH]
    moves = [*first, *(vote("q", "a", value) for value in _BOTH)]
    moves += [vote("p", "b", True), vote("q", "b", False), leave("a"), join("a")]
    start = [init(["a", "b", "c"]), propose("p"), propose("q")]
    end = [status("p"), status("q")]
    for sequence in product(first, *[moves] * (4 if context.deep else 3)):
        yield [*start, *sequence, *end]


def tamperings(context: Context) -> Iterator[Steps]:
    """Every edit of every record and vote in a short log, with and without a restart."""
    for length in range(1, 9 if context.deep else 5):
        ids = [f"p{number}" for number in range(length)]
        log = [init(["a", "b", "c"])]
        for number, proposal in enumerate(ids):
            values = (True, False, number % 2 == 0)
            log += [propose(proposal, proposal), *map(vote, [proposal] * 3, "abc", values)]
        for proposal, edit, pause in product(ids, _edits("abc"), ([], [{"op": "restart"}])):
            tamper = {"op": "tamper", "id": proposal, **edit}
            yield [*log, tamper, *pause, *map(verify, ids), *whole_log(context)]


def _edits(voters: Sequence[str]) -> list[Step]:
    of_votes = [{"edit": edit, "voter": voter} for edit in VOTE_EDITS for voter in voters]
    return of_votes + [{"edit": edit} for edit in RECORD_EDITS]


def whole_log(context: Context) -> Steps:
    return [{"op": "audit_verify_log"}] if "audit-chain" in context.features else []


def long_logs(context: Context) -> Iterator[Steps]:
    """Long enough to pass the usual sizes of pages and caches."""
    for length in (260, 520) if context.deep else (260,):
        ids = [f"p{number}" for number in range(length)]
        steps = [init(["a"]), *map(propose, ids, ids)]
        steps += (vote(proposal, "a", number % 3 > 0) for number, proposal in enumerate(ids))
        look: Steps = [{"op": "audit_list"}, verify(ids[0]), verify(ids[-1]), *whole_log(context)]
        yield [*steps, status(ids[0]), *look, {"op": "restart"}, *look]
