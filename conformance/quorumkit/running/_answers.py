"""Says what was wrong in a failing case, in the words that a baseline stores and compares.

Nothing here depends on which requirement is blamed. A change of wording would make every stored
answer look new, so the wording is part of the baseline's format.
"""

import hashlib
import json
import re
from typing import Any

from quorumkit._json import ABSENT
from quorumkit.adapters._secrets import hidden_in
from quorumkit.corpus import Probe
from quorumkit.corpus.matching import Difference, differences, select, visible
from quorumkit.running._finding import Finding, is_wrong_approval
from quorumkit.running.judge import Judge, expects_refusal

_MOST_ANSWERS = 4
_LONGEST_VALUE = 60
_WORD = re.compile(r"[A-Za-z][A-Za-z_-]{2,30}")
"""An outcome, a state or a refusal's code, as opposed to a digest or free text."""


def wrong_answers(finding: Finding, judge: Judge, probe: Probe | None = None) -> list[str]:
    """Each wrong part of the last result, by a fixture's expectation or else the reference's."""
    if finding.breakdown:
        return [finding.breakdown.kind]
    if finding.difference is None:
        return ["the invariant does not hold"]
    result = finding.results[-1]
    if "error" in result:
        return [_refusal(result, judge)]
    expected, at = (probe.expect, probe.at) if probe else ((finding.owed or [{}])[-1], ())
    shape = judge.suite.profile.operations[finding.steps[-1]["op"]].result
    if at == ("error",) or expects_refusal(expected, at):
        return [f"not refused: {_shown(visible(result, shape), judge)}"]
    if not at:
        expected = {key: part for key, part in expected.items() if key not in judge.claim.omits}
    found = [
        _answer(each.under(*at), judge)
        for each in differences(expected, *select(result, at, shape))
    ]
    first, rest = found[:_MOST_ANSWERS], found[_MOST_ANSWERS:]
    return [*first, f"and more, with the digest {_digest(str(rest))}"] if rest else first


def kind_of(finding: Finding, judge: Judge) -> str:
    """What the failure has in common with those of the same bug at another depth or seed."""
    op, difference = finding.steps[-1]["op"], finding.difference
    if difference is None:
        return str(op)
    if not difference.path:
        result = finding.results[-1]
        return f"{op}: {_refusal(result, judge) if 'error' in result else 'not refused'}"
    actual = difference.actual
    is_word = type(actual) is bool or (type(actual) is str and _WORD.fullmatch(actual))
    details = [_shown(actual, judge)] if is_word else []
    details += ["a wrong approval"] if is_wrong_approval(finding, judge) else []
    return ": ".join(filter(None, (f"{op} {difference.path[0]}", ", ".join(details))))


def _refusal(result: dict[str, Any], judge: Judge) -> str:
    if judge.any_code or "error-codes" in judge.claim.omits:
        return "refused"
    return f"refused with {_shown(result['error'], judge)}"


def _answer(difference: Difference, judge: Judge) -> str:
    place, actual = ".".join(map(str, difference.path)) or "the result", difference.actual
    return f"{place} is {'absent' if actual is ABSENT else _shown(actual, judge)}"


def _shown(value: Any, judge: Judge) -> str:
    """As short JSON. The last digits of a fraction may differ from one machine to the next."""
    value = hidden_in(value, judge.secrets)
    text = f"{value:.9g}" if type(value) is float else json.dumps(value, sort_keys=True)
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}... {_digest(text)}"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:8]
