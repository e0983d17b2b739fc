"""Draws a motion's sums as bars, against the quorum and the bar for support."""

from collections.abc import Iterator, Mapping
from typing import Any

from quorumkit.figures import Bar, Bars, Figure, Segment, Tone
from quorumkit.plugin import Choices, Results, Steps
from quorumkit.profiles.motion.scope import History
from quorumkit.profiles.motion.steps import KINDS
from quorumkit_reference.motion import Body, Tally, support_base, weight_present

_TONES: Mapping[str, Tone] = {"approve": "yes", "reject": "no", "abstain": "plain", "veto": "open"}


def figures(steps: Steps, expected: Results, actual: Results, choices: Choices) -> list[Figure]:
    """The motion of the last step, as it stands after that step."""
    history, motion = History(choices, steps), steps[-1].get("id")
    if motion not in history.motions:
        return []
    body = history.sitting.body
    tally = body.tally(motion)
    sums = {kind: getattr(tally, kind) for kind in KINDS}
    bars = [_sums("Votes", sums), *_bounds(body, tally)]
    state = "open" if body.is_open(motion) else "closed"
    title = f"The motion “{motion}” is {state}, in a body of weight {tally.total:,}."
    if steps[-1]["op"] == "status":
        given = {kind: _weight(actual[-1].get(kind, "0")) for kind in KINDS}
        if given != sums and None not in given.values():
            bars.insert(1, _sums("Votes as reported", given, is_actual=True))
        title += _verdict(expected[-1]["outcome"], actual[-1].get("outcome"))
    return [Bars(title=title, whole=float(tally.total), bars=bars)]


def _verdict(expected: Any, actual: Any) -> str:
    right = expected["$one_of"] if isinstance(expected, dict) else [expected]
    if actual in ("pending", "approved", "rejected") and actual not in right:
        return f" It should be {' or '.join(right)}, but was reported as {actual}."
    return f" It is {' or '.join(right)}."


def _weight(value: Any) -> int | None:
    """A sum that an implementation gave, unless it is no whole number of a size to draw."""
    return int(value) if type(value) is str and value.isdecimal() and len(value) < 80 else None


def _sums(label: str, sums: Mapping[str, Any], *, is_actual: bool = False) -> Bar:
    segments = [Segment(size=float(sums[kind]), tone=_TONES[kind]) for kind in KINDS if sums[kind]]
    text = ", ".join(f"{sums[kind]:,} {kind}" for kind in KINDS if sums[kind]) or "none"
    return Bar(label=label, text=text, segments=segments, is_actual=is_actual)


def _bounds(body: Body, tally: Tally) -> Iterator[Bar]:
    present, rules = weight_present(tally, body.rules), body.rules
    if body.quorum_weight is not None:
        bar, source = 100 * body.quorum_weight, ""
    else:
        bar, source = tally.quorum * tally.total, f" ({tally.quorum}% of {tally.total:,})"
        if rules.quorum_rounding == "down" and bar % 100:
            bar, source = bar - bar % 100, f"{source[:-1]}, rounded down)"
    if bar:
        yield _against("Quorum", present, "plain", "present; it needs at least", bar, source)
    base, needs = support_base(tally, rules), rules.support_bound.replace("-", " ")
    bar, source = body.support * base, f" ({body.support}% of {base:,})"
    yield _against("Support", tally.approve, "yes", f"approve; it needs {needs}", bar, source)
    if body.veto is not None:
        bar, source = body.veto * tally.cast, f" ({body.veto}% of {tally.cast:,})"
        yield _against("Veto", tally.veto, "open", "veto; it is stopped by more than", bar, source)


def _against(label: str, weight: int, tone: Tone, rule: str, hundredfold: int, source: str) -> Bar:
    whole, hundredths = divmod(hundredfold, 100)
    bar = f"{whole:,}" + f".{hundredths:02}".rstrip("0").rstrip(".")
    return Bar(
        label=label,
        text=f"{weight:,} {rule} {bar}{source}",
        segments=[Segment(size=float(weight), tone=tone)],
        mark=hundredfold / 100,
    )
