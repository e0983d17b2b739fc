"""Draws a motion's sums as bars, against the quorum and the bar for support."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from quorumkit.figures import Bar, Bars, Cell, Figure, Segment, Tone
from quorumkit.plugin import Choices, Result, Results, Steps
from quorumkit.profiles.motion.scope import History
from quorumkit.profiles.motion.steps import KINDS
from quorumkit_reference.motion import Body, Tally, support_base, weight_present

_TONES: Mapping[str, Tone] = {"approve": "yes", "reject": "no", "abstain": "plain", "veto": "open"}
_OUTCOMES: Mapping[str, Tone] = {"approved": "yes", "rejected": "no", "pending": "plain"}
_DRAWABLE_SUM = re.compile(r"0|[1-9][0-9]{0,78}")


def figures(steps: Steps, expected: Results, actual: Results, choices: Choices) -> list[Figure]:
    """The motion of the last step, as it stands after that step."""
    history, motion = History(choices, steps), steps[-1].get("id")
    if motion not in history.motions:
        return []
    body = history.sitting.body
    tally = body.tally(motion)
    bars = [_sums("Votes", {kind: getattr(tally, kind) for kind in KINDS}), *_bounds(body, tally)]
    outcome = None
    if steps[-1]["op"] == "status":
        bars[1:1] = _wrong_sums(expected[-1], actual[-1])
        outcome = _outcome(expected[-1]["outcome"], actual[-1].get("outcome"))
    if not any(bar.segments for bar in bars):
        return []
    is_wrong = any(bar.is_actual for bar in bars) or (outcome and outcome.actual)
    state = "open" if body.is_open(motion) else "closed"
    # While it is open, the weight that has yet to vote matters, so the track is the whole body.
    parts = 1 if body.is_open(motion) else _magnification(bars, tally.total)
    share = "" if parts == 1 else f"1/{parts:,} of "
    return [
        Bars(
            title=f"The votes on “{motion}” at step {len(steps)}, when it is {state}.",
            whole=tally.total / parts,
            whole_label=f"{share}the body's weight of {tally.total:,}",
            bars=bars,
            outcome=outcome,
            agrees=not is_wrong,
        )
    ]


def _magnification(bars: list[Bar], total: int) -> int:
    """The power of ten by which to enlarge bars that would be slivers of the body's weight."""
    reach = max(max(sum(part.size for part in bar.segments), bar.mark or 0) for bar in bars)
    factor = 1
    while reach * factor * 10 < total:
        factor *= 10
    return factor


def _outcome(expected: Any, actual: Any) -> Cell:
    right = expected["$one_of"] if isinstance(expected, dict) else [expected]
    is_wrong = isinstance(actual, str) and actual in _OUTCOMES and actual not in right
    tone = _OUTCOMES[right[0]] if len(right) == 1 else "plain"
    return Cell(text=" or ".join(right), tone=tone, actual=actual if is_wrong else None)


def _wrong_sums(expected: Result, actual: Result) -> list[Bar]:
    """A bar of the sums that were given, if they differ and each is a number that can be drawn."""
    given: dict[str, Any] = {kind: actual.get(kind) for kind in KINDS if kind in expected}
    if given.items() <= expected.items():
        return []
    if not all(type(text) is str and _DRAWABLE_SUM.fullmatch(text) for text in given.values()):
        return []
    sums = {kind: int(text) for kind, text in given.items()}
    return [_sums("Votes as reported", sums, is_actual=True)]


def _sums(label: str, sums: Mapping[str, int], *, is_actual: bool = False) -> Bar:
    cast = {kind: weight for kind, weight in sums.items() if weight}
    text = ", ".join(f"{weight:,} {kind}" for kind, weight in cast.items()) or "none"
    return Bar(label=label, text=text, segments=_segments(cast), is_actual=is_actual)


def _segments(sums: Mapping[str, int]) -> list[Segment]:
    return [
        Segment(size=float(weight), tone=_TONES[kind], label=kind)
        for kind, weight in sums.items()
        if weight
    ]


def _bounds(body: Body, tally: Tally) -> Iterator[Bar]:
    """Each limit is a hundredfold here, so that it is exact. The text tells which side wins."""
    present, rules = weight_present(tally, body.rules), body.rules
    if body.quorum_weight is not None:
        limit, source = 100 * body.quorum_weight, ""
    else:
        limit, source = tally.quorum * tally.total, f" ({tally.quorum}% of {tally.total:,})"
        if rules.quorum_rounding == "down" and limit % 100:
            limit, source = limit - limit % 100, f"{source[:-1]}, rounded down)"
    if limit:
        counted = KINDS if rules.quorum_counts == "cast" else rules.quorum_counts.split("-")
        text = f"{present:,} present; it needs at least {_exact(limit)}{source}"
        text += ": met" if 100 * present >= limit else ": not met"
        yield _against("Quorum", text, {kind: getattr(tally, kind) for kind in counted}, limit)

    base = support_base(tally, rules)
    limit = body.support * base
    is_inclusive = rules.support_bound == "at-least" and limit > 0  # MOT-15
    text = f"{tally.approve:,} approve; it needs {'at least' if is_inclusive else 'more than'} "
    text += f"{_exact(limit)} ({body.support}% of {base:,})"
    is_met = 100 * tally.approve > limit or (is_inclusive and 100 * tally.approve == limit)
    text += ": met" if is_met else ": not met"
    yield _against("Support", text, {"approve": tally.approve}, limit)

    if body.veto is not None:
        limit = body.veto * tally.cast
        text = f"{tally.veto:,} veto; it is stopped by more than {_exact(limit)} "
        text += f"({body.veto}% of {tally.cast:,})"
        text += ": stopped" if 100 * tally.veto > limit else ": not stopped"
        yield _against("Veto", text, {"veto": tally.veto}, limit)


def _against(label: str, text: str, sums: Mapping[str, int], hundredfold: int) -> Bar:
    return Bar(label=label, text=text, segments=_segments(sums), mark=hundredfold / 100)


def _exact(hundredfold: int) -> str:
    whole, hundredths = divmod(hundredfold, 100)
    return f"{whole:,}" + f".{hundredths:02}".rstrip("0").rstrip(".")
