"""The causes of a report's failures, the gravest first."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from msgspec.structs import replace

from quorumkit._kit.report.model import STATUSES, Cause, CheckReport, Failure, Report, Status
from quorumkit._kit.values import Steps, parts_of

_Place: TypeAlias = tuple[str, int]
"""A check string, and the place of a failure among that check's."""

_MOST_REQUIREMENTS = 3


class Symptom(NamedTuple):
    name: str
    check: CheckReport
    failure: Failure

    @property
    def status(self) -> Status:
        return status_of(self.check, self.failure)


class Group(NamedTuple):
    """A cause, with its failures. The clearest is first."""

    cause: Cause
    symptoms: list[Symptom]

    @property
    def lead(self) -> Symptom:
        return self.symptoms[0]


def status_of(check: CheckReport, failure: Failure) -> Status:
    """The check's status, unless that comes from a crash and this failure is a wrong answer."""
    if check.status == "error" and failure.results:
        return "fail" if check.level == "MUST" else "warn"
    return check.status


def causes(report: Report) -> list[Group]:
    stored = settled(report) if report.causes is None else report.causes
    return [Group(cause, [_symptom(report, at) for at in cause.failures]) for cause in stored]


def settled(report: Report) -> list[Cause]:
    """The report's causes, complete and in order, so that each failure is in just one.

    Causes with one key are joined. A failure that none of them has joins those with which it shares
    a requirement or, if it is a crash, a message. Crashes join a cause that breaks every
    requirement that they cite, as when one timer both fires early and floods.
    """
    traced: dict[str, Cause] = {}
    for cause in filter(lambda cause: cause.key, report.causes or ()):
        earlier = traced[cause.key].failures if cause.key in traced else []
        answers = [place for place in cause.failures if _symptom(report, place).failure.results]
        if answers:
            traced[cause.key] = replace(cause, failures=earlier + answers)
    _join_splinters(traced, report)
    places = [
        (name, n) for name, check in report.checks.items() for n in range(len(check.failures))
    ]
    places.sort(key=lambda place: _gravity(_symptom(report, place)))
    rank = {place: rank for rank, place in enumerate(places)}
    taken = {place for cause in traced.values() for place in cause.failures}
    found = list(traced.values())
    for rest in _by_signs(report, [each for each in places if each not in taken]):
        if same := _behind(rest, traced.values(), report):
            same.failures.extend(rest.failures)
        else:
            found.append(rest)
    found.sort(key=lambda cause: min(map(rank.__getitem__, cause.failures)))
    return [_completed(cause, report, rank) for cause in found]


def _join_splinters(traced: dict[str, Cause], report: Report) -> None:
    """A bug of its own would show in generated scenarios too, as the larger cause's bug does."""

    def is_generated_too(cause: Cause) -> bool:
        return any(report.checks[name].kind != "fixture" for name, _ in cause.failures)

    # Another shard may have those failures.
    for key, cause in [] if report.run.shard else list(traced.items()):
        larger = traced.get(cause.near)
        if larger and is_generated_too(larger) and not is_generated_too(cause):
            larger.failures.extend(traced.pop(key).failures)


def _symptom(report: Report, place: _Place) -> Symptom:
    name, index = place
    return Symptom(name, report.checks[name], report.checks[name].failures[index])


def _by_signs(report: Report, places: Iterable[_Place]) -> Iterator[Cause]:
    groups: list[list[_Place]] = []
    group_of: dict[Hashable, list[_Place]] = {}
    for place in places:
        _, check, failure = _symptom(report, place)
        signs: Sequence[Hashable] = failure.requirements
        if failure.disguise:
            signs = [(check.profile, _kind_of(failure)), *signs]
        if not failure.results:
            signs = [
                (check.profile, crash_signature(failure.message, failure.stderr, failure.steps))
            ]
        group = next((group_of[sign] for sign in signs if sign in group_of), None)
        if group is None:
            groups.append(group := [])
            group_of.update(dict.fromkeys(signs, group))
        elif failure.disguise:
            group_of.setdefault(signs[0], group)
        group.append(place)
    return (Cause(requirements=[], checks=[], failures=group) for group in groups)


def _kind_of(failure: Failure) -> str:
    """A limit on size shows in some scenarios as a dependence on order, and in others not."""
    return "sizes" if failure.disguise == "order" else failure.disguise


def _behind(rest: Cause, traced: Iterable[Cause], report: Report) -> Cause | None:
    """The traced cause of these failures too, if they are crashes or need the same disguise."""

    def failures(cause: Cause) -> list[Failure]:
        return [_symptom(report, place).failure for place in cause.failures]

    cited = {id for failure in failures(rest) for id in failure.requirements}
    are_crashes = not any(failure.results for failure in failures(rest))
    kinds = set(map(_kind_of, failures(rest))) - {""}
    for cause in traced:
        if are_crashes and cited and cited.issubset(cause.requirements):
            return cause
        if kinds.intersection(map(_kind_of, failures(cause))) and cited & {*cause.requirements}:
            return cause
    return None


def crash_signature(message: str, stderr: str, steps: Steps) -> tuple[str, ...]:
    """The words of a crash's message, without the names and numbers of its scenario."""
    said = " ".join([message, *stderr.rstrip().splitlines()[-1:]])
    names = {part for _, part in parts_of(steps) if type(part) is str}
    words = re.findall(r"[\w-]+", re.sub(r"""(["'`]).*?\1""", " ", said))
    return tuple(word for word in words if word not in names and not re.search(r"\d", word))


def _completed(cause: Cause, report: Report, rank: Mapping[_Place, int]) -> Cause:
    places = sorted(cause.failures, key=rank.__getitem__)
    failures = [_symptom(report, place).failure for place in places]
    cited = Counter(id for failure in failures for id in failure.requirements)
    most = max(cited.values(), default=0)
    broken = cause.requirements or [id for id in cited if cited[id] == most][:_MOST_REQUIREMENTS]
    # A limit on position fails every counting rule. The rule that it contradicts is that on order.
    if on_order := [
        id for each in failures if each.disguise == "order" for id in each.requirements
    ]:
        broken = list(dict.fromkeys([on_order[0], *cause.requirements[:1]]))

    def obscurity(place: _Place) -> tuple[bool, ...]:
        symptom = _symptom(report, place)
        return (
            symptom.status not in ("error", "fail"),
            symptom.status == "known",
            cause.leaks and not symptom.failure.after,
            cause.leaks and symptom.failure.recurs,
            set(broken).isdisjoint(symptom.failure.requirements),
            not symptom.failure.results,
        )

    places.sort(key=obscurity)
    return replace(
        cause,
        requirements=broken,
        only_when=_common_condition([_symptom(report, place) for place in places]),
        checks=list(dict.fromkeys(name for name, _ in places)),
        failures=places,
        consequences=[id for id in report.requirements if id in cited and id not in broken],
    )


def _common_condition(symptoms: Sequence[Symptom]) -> str:
    """The commonest, unless the clearest failure says it, or another does without its kind."""
    failures = [each.failure for each in symptoms if each.check.kind == "sweep"]
    if symptoms[0].failure.only_when or len(set(map(_kind_of, failures))) != 1:
        return ""
    return Counter(failure.only_when for failure in failures).most_common(1)[0][0]


def _gravity(symptom: Symptom) -> tuple[bool, bool, int, bool, int]:
    _, check, failure = symptom
    return (
        symptom.status not in ("error", "fail"),
        not failure.wrong_approval,
        STATUSES.index(symptom.status),
        check.kind != "fixture",
        len(str(failure.steps)),
    )


def remarks(failure: Failure) -> list[str]:
    """What else a reader should know about a failure, a sentence each."""
    said = [failure.hint] if failure.hint else []
    if failure.only_when:
        said.append(f"It fails {failure.only_when}.")
    if failure.passes_with:
        choices = " and ".join(failure.passes_with)
        said.append(
            f"It would have passed with the choice {choices}, which fits its other answers too. "
            "If that is meant, declare it in `hello`; `quorumkit probe` shows the evidence."
        )
    if failure.after:
        said.append(
            "It passes alone, and fails after an earlier scenario: state leaks between them."
        )
    elif not failure.recurs:
        said.append("It did not recur in a fresh process: state leaks, or answers vary by chance.")
    return said
