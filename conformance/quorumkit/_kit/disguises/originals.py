"""The scenarios that are disguised: a profile's fixtures, and a few draws of each of its walks."""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice
from random import Random

import msgspec

from quorumkit._kit.checks import Check
from quorumkit._kit.corpus import load_corpus
from quorumkit._kit.disguises.leaves import Leaf, Leaves, casts
from quorumkit._kit.disguises.variety import Variety
from quorumkit._kit.editions import DISGUISED_EDITION
from quorumkit._kit.errors import BadUsage
from quorumkit._kit.judge import Judge
from quorumkit._kit.plan import is_claimed
from quorumkit._kit.profile import Context, Profile, Sweep, Unspecified
from quorumkit._kit.spec import read_spec
from quorumkit._kit.steps import StepType, StepTypes
from quorumkit._kit.suites import Suite
from quorumkit._kit.transports import Claim
from quorumkit._kit.values import Results, Step, Steps, replaced

_DRAWS_OF_A_WALK = 6
_LARGEST_ORIGINAL = 5000
"""In bytes of JSON."""
_COST_OF_A_STEP = 100
_OUTCOME = re.compile(rb'"(\w+)":(?:"([a-zA-Z_-]+)"|(true|false|\[(?="[^"]*",)|\[?"(?=[^"]*"\])))')
"""A key of a result with a word, a truth value, or a list of one name or of several."""
_encode = msgspec.json.Encoder().encode


def cost_of(steps: Steps, results: Results) -> int:
    """An estimate of the work that a scenario makes, in units of about one byte of its steps."""
    return _COST_OF_A_STEP * (len(steps) + 1) + len(_encode(steps)) + len(_encode(results)) // 4


class Original:
    """A specified scenario. Its names, such as `$digest`, are not bound."""

    def __init__(self, steps: Steps, originals: "Originals") -> None:
        self._written = steps
        self._originals = originals
        results = originals.results(steps)
        self.cost = cost_of(steps, results)
        self.acts = [
            index
            for index, (step, result) in enumerate(zip(steps, results, strict=True))
            if "error" not in result and not originals.is_query(step)
        ]
        """The steps that are neither refused nor just read."""
        self.traits_by_step = list(originals.traits_of(steps, results))
        self.traits = list(dict.fromkeys(chain.from_iterable(self.traits_by_step)))
        self.kinds = self.traits

    @cached_property
    def steps(self) -> Steps:
        """They end by reading all that can be read, since a fixture reads only what it checks."""
        originals, written = self._originals, self._written
        queries = [step for step in originals.queries_after(written) if step != written[-1]]
        ending = queries + originals.epilogue
        if not ending or originals.admits(written + ending):
            return written + ending
        # One step of each operation shows whether that operation may follow.
        ops = {step["op"]: step for step in ending}
        allowed = {op for op, step in ops.items() if originals.admits([*written, step])}
        steps = written + [step for step in ending if step["op"] in allowed]
        return steps if originals.admits(steps) else written

    @cached_property
    def last_named_act(self) -> int:
        named = (leaf.step for leaf in self.leaves if leaf.is_name and leaf.step in self.acts)
        return max(named, default=0)

    @cached_property
    def with_encore(self) -> Steps:
        """Each act about a name comes again after the last, to show that it is remembered."""
        cut = self.last_named_act + 1
        steps, rest = self.steps[:cut], self.steps[cut:]
        for index in dict.fromkeys(leaf.step for leaf in self.leaves if leaf.is_name):
            again = [*steps, self.steps[index]]
            if index and index in self.acts and self._originals.admits(again + rest):
                steps = again
        return steps + rest

    @cached_property
    def leaves(self) -> list[Leaf]:
        return self._originals.leaves.of(self.steps)

    @cached_property
    def casts(self) -> list[list[str]]:
        return casts(self.leaves)

    def traits_at(self, index: int) -> Sequence[Hashable]:
        """Those of one step, which may be in the ending."""
        return self._traits_with_ending[index]

    @cached_property
    def _traits_with_ending(self) -> list[list[Hashable]]:
        return list(self._originals.traits_of(self.steps, self.results))

    @cached_property
    def results(self) -> Results:
        return self._originals.results(self.steps)

    def cast_of(self, name: str) -> list[str]:
        return next(cast for cast in self.casts if name in cast)


class Originals:
    """Those of one profile under one claim. They do not depend on the seed."""

    def __init__(self, profile: Profile, claim: Claim) -> None:
        if not isinstance(profile.operations, StepTypes):
            raise BadUsage(f"the profile {profile.name!r} needs typed steps to be disguised")
        self.operations = profile.operations
        self.leaves = Leaves(profile.operations)
        self._suite = suite = Suite(profile, read_spec(profile.folder / "spec.md"))
        self._judge = Judge(suite, claim)
        self._given_words = {word.encode() for word in self.operations.literals}
        self._said_words: set[bytes] = set()
        checks = load_corpus(
            suites={profile.name: suite}, edition=DISGUISED_EDITION
        ).checks.values()
        self.all = Variety((Original(each, self) for each in self._usable(checks)), self.admits)
        said = sorted(word.decode() for word in self._said_words if word)
        self.words = list(dict.fromkeys([*self.operations.literals, *said, *self.operations]))
        """The profile's own words: what its steps may say, and what its results say."""

    def bound(self, steps: Steps) -> Steps:
        return self._suite.bind(steps)

    def admits(self, steps: Steps) -> bool:
        return self._judge.admits(self.bound(steps), "MUST")

    def specified_start(self, steps: Steps) -> Steps:
        """The steps before the first that is unspecified, at any level and with any features."""
        return steps[: len(self._specified(self.bound(steps)))]

    def specified_results(self, steps: Steps, more_than: int) -> Results:
        """The results of the specified start, or none unless it has more than so many steps."""
        start = self._specified(self.bound(steps))
        if len(start) <= more_than:
            return []
        return self._suite.profile.reference(start, self._judge.claim.choices)

    def _specified(self, bound: Steps) -> Steps:
        try:
            self._suite.scope(bound, self._judge.claim.choices)
        except Unspecified as error:
            return bound[: error.step]
        return bound

    def results(self, steps: Steps) -> Results:
        return self._suite.profile.reference(self.bound(steps), self._judge.claim.choices)

    def traits_of(self, steps: Steps, results: Results, start: int = 0) -> Iterator[list[Hashable]]:
        """For each result: its step's operation and keys, with each of its words, and alone."""
        given = _encode(steps)
        for step, result in zip(steps[start:], results, strict=False):
            form = step["op"], *sorted(step)
            traits: list[Hashable] = []
            for key, word, other in dict.fromkeys(_OUTCOME.findall(_encode(result))):
                # Any other word that the steps have too is a name.
                if other or word in self._given_words or b'"%s"' % word not in given:
                    traits.append((form, key, word or other))
                    self._said_words.add(word)
            yield [*traits, form]

    def is_query(self, step: Step) -> bool:
        return self.operations.classes[step["op"]].READS_ONLY

    def queries_after(self, steps: Steps) -> Steps:
        """Each claimed step that only reads, for each identifier that these steps have for it."""
        queries: Steps = []
        for op, step_type in self.operations.classes.items():
            if step_type.READS_ONLY and self._is_claimed(step_type):
                asked: Steps = [{"op": op}]
                for key in self.operations[op].required:
                    names = dict.fromkeys(step[key] for step in steps if key in step)
                    asked = [{**each, key: name} for each in asked for name in names]
                queries += asked
        return queries

    @cached_property
    def epilogue(self) -> Steps:
        """The claimed steps that have no fields, such as a restart, and a look at their effect."""
        plain = [
            {"op": op}
            for op, step_type in self.operations.classes.items()
            if not self.operations.fields[op] and self._is_claimed(step_type)
        ]
        acts = [step for step in plain if not self.is_query(step)]
        return acts and acts + self.queries_after([])

    def _is_claimed(self, step_type: type[StepType]) -> bool:
        return self._judge.claim.features >= set(step_type.FEATURES)

    def _usable(self, checks: Iterable[Check]) -> Iterator[Steps]:
        claim, seen = self._judge.claim, set()
        for check in checks:
            if check.level == "MUST" and is_claimed(claim, check.features, check.choices):
                for steps in self._scenarios_of(check):
                    encoded = _encode(steps)
                    if len(encoded) <= _LARGEST_ORIGINAL and encoded not in seen:
                        seen.add(encoded)
                        if self.admits(steps):
                            yield self._unbound(steps)

    def _scenarios_of(self, check: Check) -> Iterable[Steps]:
        sweep, claim = check.generator, self._judge.claim
        if isinstance(sweep, Sweep) and not sweep.exhaustive:
            context = Context(
                features=claim.features, choices=claim.choices, deep=False, random=Random(0)
            )
            return islice(sweep.scenarios(context), _DRAWS_OF_A_WALK)
        return (assertion.scenario.steps for assertion in check.assertions)

    def _unbound(self, steps: Steps) -> Steps:
        """The steps with `$digest` in place of the digest, so that it follows a change of terms."""
        names = self._suite.profile.names
        if names is None:
            return steps
        return [
            replaced(step, {value: name for name, value in known.items() if type(value) is str})
            for step, known in zip(steps, names(steps), strict=False)
        ]
