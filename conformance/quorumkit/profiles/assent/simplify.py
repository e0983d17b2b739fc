"""Scenarios that reach the same state by plainer means, so that what remains is evidence."""

from collections.abc import Iterator

from quorumkit.plugin import Step, Steps
from quorumkit.profiles.assent import steps as build
from quorumkit.profiles.assent.operations import ACCEPTED, SILENT
from quorumkit.profiles.assent.symptoms import owner
from quorumkit.profiles.assent.terms import DIGEST, are_valid, timeline


def simplify(steps: Steps) -> Iterator[Steps]:
    history = list(timeline(steps))
    if len(steps) == 1 or not are_valid(history[0][0]):
        return
    if steps[0]["op"] == "adopt":
        yield [*_replay(steps[0]["record"]), *steps[1:]]
    for index, (step, (terms, clock)) in enumerate(zip(steps, history, strict=True)):
        if step["op"] == "amend":
            yield [build.opening(terms), build.advance(clock), *steps[index + 1 :]]
        elif step["op"] in ("respond", "delegate"):
            for plainer in _plainer(step):
                if plainer != step:
                    yield [*steps[:index], plainer, *steps[index + 1 :]]


def _replay(record: build.Json) -> Iterator[Step]:
    """Steps that lead to the record, except that a grant which has ended stays in force."""
    yield build.opening(record["terms"])
    for entry in record["answers"]:
        if entry["state"] != SILENT:
            answer = build.respond(entry["recipient"], entry["item"], entry["state"])
            if entry["scope"]:
                yield build.delegate(entry["recipient"], entry["by"], entry["scope"])
                answer = build.on_behalf(answer, entry["by"], entry["scope"])
            yield answer if entry["note"] is None else {**answer, "note": entry["note"]}
    for grant in record["delegations"]:
        yield build.delegate(grant["delegator"], grant["delegate"], grant["scope"])
    yield build.advance(record["as_of"])


def _plainer(step: Step) -> Iterator[Step]:
    """The step with one flaw or one complication fewer."""
    if "on_behalf_of" in step:
        in_person = {key: value for key, value in step.items() if key != "on_behalf_of"}
        yield {**in_person, "by": owner(step)}
    if "state" in step:
        yield {**step, "state": ACCEPTED}
    yield {**step, "digest": DIGEST}
