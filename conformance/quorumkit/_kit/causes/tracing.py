"""Finds the causes of one profile's wrong answers.

The failing fixtures are grouped first, since they show nearly every bug. Each generated failure
then joins the nearest group, if one is near. `report/causes.py` groups what is left, and crashes.
"""

import contextlib
import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from quorumkit._kit.causes.grouping import grouped, nearness, varied_first
from quorumkit._kit.causes.likeness import Likeness
from quorumkit._kit.causes.lookalikes import Catalogue
from quorumkit._kit.causes.sightings import Sighter, Sighting, wrong_parts
from quorumkit._kit.failures import FailedCase, Finding
from quorumkit._kit.matching import select
from quorumkit._kit.profile import Fault, Shape
from quorumkit._kit.report.model import Cause, CheckReport
from quorumkit._kit.session import GaveUp, Session
from quorumkit._kit.survey import Survey
from quorumkit._kit.transports import Crash, Transport
from quorumkit._kit.values import Result

_NEAR_ENOUGH = {False: 0.01, True: 0.1}
"""For a generated failure to join a group. Few bugs show in generated scenarios alone, so it is far
lower than among fixtures. It is higher for a failure that needs a disguise."""
_NEAR_ENOUGH_FOR_A_SPLINTER = 0.05
_MOST_OF_A_SPLINTER = 2
_SHARE_TO_BEHAVE_LIKE = 0.75
"""How many of a group's sightings a written fault must explain, to give the group its name."""
_MOST_COMPARED_WITH_A_FAULT = 20
_SHARE_OF_THE_MOST_VOTES = 0.5
_MOST_REQUIREMENTS = 3
_MOST_FRESH_PROCESSES = 20


class Tracer:
    def __init__(self, survey: Survey, transport: Transport | None) -> None:
        """It needs the transport only to tell whether state leaks."""
        self._survey = survey
        self._judge = survey.fixtures.judge
        self._transport = transport
        self._sighter = Sighter(survey)
        self._catalogue = Catalogue(survey, self._judge.suite.profile.faults())
        self._likeness = Likeness(survey, self._catalogue)

    def causes(
        self, entries: Mapping[str, CheckReport], findings: Mapping[str, Sequence[Finding]]
    ) -> list[Cause]:
        """The causes of these findings. Each is one of the failures of its check's entry."""
        sightings = varied_first(self._sighter.in_fixtures(self._survey.failed))
        self._catalogue.search(sightings)
        groups = grouped(sightings, self._likeness.of)
        suspect = any(not each.recurs for own in findings.values() for each in own)
        leaked = self._leaked(groups, suspect) if suspect or len(groups) > 1 else []
        if leaked:
            groups = grouped([each for each in sightings if each not in leaked], self._likeness.of)
            leaked += [each for group in self._failing_only_later(groups) for each in group]
            groups = [group for group in groups if group[0] not in leaked]
        causes = [
            *(self._cause(group, groups) for group in groups),
            self._leak(leaked, [entries[name] for name in findings]),
        ]
        place_of = {
            id(row.assertion): place
            for place, group in enumerate([*groups, leaked])
            for sighting in group
            for row in sighting.rows
        }
        for name, own in findings.items():
            for index, finding in enumerate(own):
                if finding.case.crash:
                    continue
                if not finding.recurs:
                    place: int | None = len(groups)
                elif finding.assertion:
                    place = place_of.get(id(finding.assertion))
                else:
                    cited = entries[name].failures[index].requirements
                    sighting = self._sighter.in_generated(finding.case, cited)
                    least = _NEAR_ENOUGH[bool(finding.condition)]
                    candidates = [*groups, leaked]
                    if finding.condition and self._judge.suite.folder:
                        # Among a folder's few fixtures, any two failures seem near.
                        candidates = [each if _cites(each, cited) else [] for each in candidates]
                    place = self._nearest(sighting, candidates, least)
                if place is not None:
                    causes[place].failures.append((name, index))
        return [cause for cause in causes if cause.failures]

    def _nearest(
        self, sighting: Sighting, groups: Sequence[list[Sighting]], least: float
    ) -> int | None:
        near = [nearness(sighting, each, self._likeness.of) if each else 0 for each in groups]
        if max(near) < least:
            return None
        return near.index(max(near))

    def _cause(self, group: list[Sighting], groups: Sequence[list[Sighting]]) -> Cause:
        fault = self._lookalike(group)
        return Cause(
            key=self._key_of(group),
            near="" if fault else self._whole_of(group, groups),
            requirements=self._broken(group, fault.breaks if fault else ()),
            checks=[],
            failures=[],
            behaves_like=fault.mistake if fault else "",
        )

    def _whole_of(self, group: list[Sighting], groups: Sequence[list[Sighting]]) -> str:
        """The key of a larger group, if this one may be a splinter of it.

        A written fault that explains the larger one would have explained this one too.
        """
        level = group[0].rows[0].check.level
        larger = [
            each
            for each in groups
            if len(group) < len(each) and each[0].rows[0].check.level == level
            if len(group) <= _MOST_OF_A_SPLINTER and not self._lookalike(each)
        ]
        near = self._nearest(group[0], larger, _NEAR_ENOUGH_FOR_A_SPLINTER) if larger else None
        return "" if near is None else self._key_of(larger[near])

    def _key_of(self, group: Sequence[Sighting]) -> str:
        first = group[0].rows[0]
        return self._key(first.check.name, first.assertion.scenario.steps, group[0].case.difference)

    def _leak(self, leaked: Sequence[Sighting], failed: Iterable[CheckReport]) -> Cause:
        """It breaks the rule on repeatability, and any that all its failing fixtures cite."""
        cited = {id for entry in failed for id in entry.requirements} if leaked else set()
        common = cited.intersection(*(each.cited for each in leaked))
        stated = [id for id in self._judge.suite.profile.repeatability if id in cited]
        broken = list(dict.fromkeys([*stated, *sorted(common)]))
        return Cause(key=self._key("leak"), requirements=broken, checks=[], failures=[], leaks=True)

    def _key(self, *parts: object) -> str:
        said = repr((self._judge.claim.profile, *parts))
        return hashlib.sha256(said.encode(errors="replace")).hexdigest()[:12]

    def _lookalike(self, group: Sequence[Sighting]) -> Fault | None:
        """The written fault that explains most of the group, if one explains nearly all."""
        sample = group[:: len(group) // _MOST_COMPARED_WITH_A_FAULT + 1]
        counts = Counter(each for one in sample for each in self._likeness.likes(one).explaining)
        best = max(self._catalogue.in_order(counts), key=counts.__getitem__, default=None)
        return best.fault if best and counts[best] >= _SHARE_TO_BEHAVE_LIKE * len(sample) else None

    def _broken(self, group: Sequence[Sighting], named: Iterable[str]) -> list[str]:
        """Those requirements of the failing checks that the bug itself most likely breaks."""
        known = self._judge.suite.spec.requirements
        cited = [id for id in known if any(id in each.cited for each in group)]
        cited = [id for id in cited if known[id].level == "MUST"] or cited
        if broken := [id for id in cited if id in named]:
            return broken
        votes: defaultdict[str, float] = defaultdict(float)
        for each in group:
            for ids in (each.cited, each.blamed):
                for id in ids:
                    votes[id] += 1 / len(ids)
        for id in cited:
            votes[id] *= self._likeness.share_that_fails(id) ** 0.5
        cited.sort(key=lambda id: -votes[id])
        least = _SHARE_OF_THE_MOST_VOTES * votes[cited[0]]
        return [id for id in cited[:_MOST_REQUIREMENTS] if votes[id] >= least]

    def _leaked(self, groups: Sequence[Sequence[Sighting]], suspect: bool) -> list[Sighting]:
        """The sightings that go another way in a new process, and in the opposite order."""
        order = {scenario: place for place, scenario in enumerate(self._survey.replies)}
        sightings = [each for group in groups for each in group]
        sightings.sort(key=lambda each: -order[each.rows[0].assertion.scenario])
        changed = list(self._changing(sightings))
        if suspect and not changed:
            return [each for group in self._failing_only_later(groups) for each in group]
        return changed

    def _failing_only_later(
        self, groups: Sequence[Sequence[Sighting]]
    ) -> Iterator[Sequence[Sighting]]:
        """The groups whose first sighting goes another way when it is alone in a new process."""
        return (group for group in groups[:_MOST_FRESH_PROCESSES] if any(self._changing(group[:1])))

    def _changing(self, sightings: Sequence[Sighting]) -> list[Sighting]:
        changed = []
        if self._transport and sightings:
            with Session(self._transport) as fresh, contextlib.suppress(GaveUp):
                replies = fresh.run(self._judge.claim, [each.case.steps for each in sightings])
                for reply, each in zip(replies, sightings, strict=False):
                    if not isinstance(reply, Crash) and self._differs(each.case, reply[-1]):
                        changed.append(each)
        return changed

    def _differs(self, case: FailedCase, result: Result) -> bool:
        if not case.expected:
            # Other keys may hold anything, such as a time.
            paths = [("error",), case.difference.path if case.difference else ()]
            return any(
                select(result, path, Shape())[0] != select(case.results[-1], path, Shape())[0]
                for path in filter(None, paths)
            )
        step, expected = case.steps[-1], case.expected[-1]
        before, now = (
            wrong_parts(step, expected, r, self._judge) for r in (case.results[-1], result)
        )
        return [each.path for each in before] != [each.path for each in now]


def _cites(group: Iterable[Sighting], requirements: Sequence[str]) -> bool:
    return any(not each.cited.isdisjoint(requirements) for each in group)
