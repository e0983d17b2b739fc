"""Proposes the requirement that a shrunk failure breaks.

The first send that differs gives a symptom. In a shrunk scenario every step is needed, so a restart
or a command that is still there tells which requirement lies behind that symptom.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from quorumkit.plugin import Mismatch, Steps
from quorumkit.profiles.sensor.scope import kind_of
from quorumkit.profiles.sensor.steps import (
    DETAILS,
    ENVELOPE,
    Config,
    Message,
    advance,
    configure,
    copies_in,
    events_in,
)

_OF_COMMAND = {
    "query": "SEN-7",
    "disable": "SEN-24",
    "enable": "SEN-24",
    "reset": "SEN-26",
    "remove": "SEN-27",
    "settrigger": "SEN-28",
    "setrelease": "SEN-28",
    "setstale": "SEN-31",
}
_OF_EVALUATION = {"quorumlost": "SEN-14", "quorumregained": "SEN-14", "minorityreport": "SEN-23"}
_OF_FORM = ("SEN-1", "SEN-2", "SEN-4", "SEN-7", "SEN-32")
"""Symptoms that no earlier step explains."""
_PAST_THE_QUORUM = ("SEN-16", "SEN-17", "SEN-18", "SEN-21", "SEN-22", "SEN-23")


def blame(mismatch: Mismatch) -> Sequence[str]:
    case = _Case(mismatch)
    symptom = case.symptom()
    return (symptom,) if symptom in _OF_FORM else tuple(dict.fromkeys(case.causes(symptom)))


class _Case:
    def __init__(self, mismatch: Mismatch) -> None:
        self.mismatch = mismatch
        self.config = msgspec.convert(mismatch.steps[0]["config"], Config)
        self.boolean = self.config.mode == "boolean"
        self.history = list(map(kind_of, mismatch.steps))

    def symptom(self) -> str:
        path, sends = self.mismatch.path, self.mismatch.actual[-1].get("sends")
        if path[:1] != ("sends",):
            return self._of_step()
        if type(sends) is not list or not all(copies_in(send) and len(send) == 4 for send in sends):
            return "SEN-1"
        index = path[1] if len(path) > 1 and type(path[1]) is int else 0
        expected = events_in(self.mismatch.expected[-1])[index:]
        sent = events_in(self.mismatch.actual[-1])[index:]
        names = [event.get("consensusEvent") for event in sent]
        if None in names:
            return "SEN-3"
        if expected and expected[0]["consensusEvent"] not in names:
            return self._of_event(expected[0])
        if not expected or expected[0]["consensusEvent"] != names[0]:
            return self._of_event(sent[0]) if sent else self._of_step()
        return self._of_send(self.mismatch.expected[-1]["sends"][index], sends[index])

    def causes(self, symptom: str) -> Sequence[str]:
        if "restart" in self.history:
            return self._of_restart(symptom)
        if "reset" in self.history:
            return ("SEN-26",)
        commands = [name for name in self.history if name in _OF_COMMAND and name != "query"]
        if symptom in _PAST_THE_QUORUM and self.config.quorum:
            return (symptom, "SEN-14")
        if not commands or (commands[-1] == "disable" and symptom == "SEN-25"):
            return (symptom,)
        return (symptom, self._of_command(commands[-1]))

    def _of_restart(self, symptom: str) -> Sequence[str]:
        if not self.config.persist:
            return ("SEN-33",)
        about_resuming = symptom in ("SEN-3", "SEN-12", "SEN-14", "SEN-30", "SEN-35")
        if self.history[-1] == "restart" or about_resuming:
            return ("SEN-34", "SEN-35")
        return ("SEN-34",)

    def _of_command(self, name: str) -> str:
        return "SEN-29" if self.boolean and _OF_COMMAND[name] == "SEN-28" else _OF_COMMAND[name]

    def _of_step(self) -> str:
        last = self.history[-1]
        if last in _OF_COMMAND:
            return self._of_command(last)
        if last == "advance":
            return "SEN-30" if self.config.stale_ms else "SEN-32"
        return {"reading": "SEN-11", "restart": "SEN-35"}.get(last, "SEN-3")

    def _of_reading(self) -> str:
        topic = self.mismatch.steps[-1].get("msg", {}).get("topic")
        if type(topic) is not str or not topic.strip():
            return "SEN-8"
        return "SEN-20" if self.boolean else "SEN-9"

    def _of_event(self, event: Message) -> str:
        """The requirement for an event that is missing, unexpected or out of order."""
        name = str(event["consensusEvent"])
        if self.history[-1] == "query":
            return "SEN-7"
        if name in ("triggered", "released"):
            return self._of_latch(event, releasing=name == "released")
        if name in _OF_EVALUATION:
            return _OF_EVALUATION[name]
        if self.history[-1] == "advance":
            return "SEN-32" if name == "query" else "SEN-30"
        if self.history[-1] != "reading":
            return self._of_step()
        expected, sent = (
            self._is_refusal(self.mismatch.expected),
            self._is_refusal(self.mismatch.actual),
        )
        if expected == sent:
            return "SEN-11"
        return self._of_reading() if events_in(self.mismatch.actual[-1]) else "SEN-8"

    def _is_refusal(self, results: Sequence[dict[str, Any]]) -> bool:
        return any(event.get("ignored") is True for event in events_in(results[-1])[:1])

    def _of_latch(self, event: Message, *, releasing: bool) -> str:
        if event.get("disabled") is True:
            return "SEN-25"
        if event.get("releaseReason") == "quorumlost" or not event.get("quorum", True):
            return "SEN-15"
        if self.boolean:
            return "SEN-22" if releasing else "SEN-21"
        if not releasing:
            return "SEN-16"
        return "SEN-17" if self._has_own_release() else "SEN-18"

    def _has_own_release(self) -> bool:
        trigger, release = self.config.trigger, self.config.release
        if "setrelease" in self.history or trigger is None or release is None:
            return "setrelease" in self.history or release is not None
        return release < trigger if self.config.direction == "above" else release > trigger

    def _of_send(self, expected: list[Any], sent: list[Any]) -> str:
        """The requirement for the right event on the wrong outputs, or with a wrong field."""
        right, (wrong, *others) = copies_in(expected)[0], copies_in(sent)
        if wrong.get("ignored") is not right["ignored"]:
            decided = right["consensusEvent"] != "query" and type(wrong.get("ignored")) is bool
            return self._of_event(right) if decided else "SEN-2"
        if [slot is None for slot in expected] != [slot is None for slot in sent]:
            return "SEN-2" if right["ignored"] else "SEN-1"
        key = next(iter(self.mismatch.path[3:]), None)
        if any(other.get(str(key)) != wrong.get(str(key)) for other in others):
            return "SEN-1"
        return self._of_field(str(key), right, wrong)

    def _of_field(self, key: str, right: Message, wrong: Message) -> str:
        if key == DETAILS.get(right["consensusEvent"]):
            return "SEN-8" if key == "rejectedValue" else self._of_event(right)
        if key not in ENVELOPE:
            return "SEN-4" if right["source"] == "external" else "SEN-5"
        if key in self.mismatch.steps[-1].get("msg", {}):
            return "SEN-4"
        if key == "consensusState" and key in wrong and right["disabled"]:
            return "SEN-25"
        if self.history[-1] == "advance" and wrong.get("freshCount") != right["freshCount"]:
            return "SEN-30" if self.config.stale_ms and "freshCount" in wrong else "SEN-3"
        if key == "quorum" and key in wrong and right["consensusEvent"] != "sourceadded":
            return "SEN-14" if "reading" in self.history else "SEN-3"
        if key in ("sourceCount", "sources") and "rejectedValue" in right:
            return "SEN-8"
        if key == "sources" and len(self.mismatch.path) > 5:
            is_read = self.mismatch.path[5] == "value" and right["consensusEvent"] == "sourceadded"
            return self._of_reading() if is_read else "SEN-6"
        if key in ("aggregate", "aggregation") and right[key] is not None and key in wrong:
            if self.boolean:
                return "SEN-20"
            return "SEN-13" if self.config.aggregation == "trimmedmean" else "SEN-12"
        return "SEN-3"


def simplify(steps: Steps) -> Iterator[Steps]:
    """Tries a wait in place of a restart, and a setting in place of the command that sets it."""
    settings = {"settrigger": "trigger", "setrelease": "release", "setstale": "stale_ms"}
    for index, step in enumerate(steps):
        kind, before, after = kind_of(step), steps[1:index], steps[index + 1 :]
        if kind == "restart":
            yield [steps[0], *before, advance(step["downtime_ms"]), *after]
        elif kind in settings:
            config = steps[0]["config"] | {settings[kind]: step["msg"][kind]}
            yield [configure(**config), *before, *after]
