"""What a profile gives the kit, as records. `quorumkit.plugin` makes them public."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from types import ModuleType
from typing import Any, Literal, Protocol, Self, TypeAlias

from _quorumkit_common.errors import KitError
from quorumkit._kit.errors import NoReference, unknown
from quorumkit._kit.values import Choices, JsonPath, Result, Results, Step, Steps
from quorumkit.figures import Figure

Level: TypeAlias = Literal["MUST", "SHOULD"]
Engine: TypeAlias = Callable[[Steps, Choices], Results]


class PartialReference:
    """A reference that answers under some claims only. This one does under none."""

    def covers(self, features: frozenset[str], choices: Choices) -> bool:
        return False

    def __call__(self, steps: Steps, choices: Choices) -> Results:
        raise NoReference("no reference has these features and choices; name one with --reference")


class Run(Protocol):
    """How an invariant runs a scenario on the implementation."""

    def __call__(self, steps: Steps, /, *, verbatim: bool = False) -> Results:
        """The results, without the keys that the profile does not name.

        With `verbatim`, a field that was taken from the last result of an earlier scenario, and has
        the same key in its step, is sent as the implementation wrote it: with any extra keys.
        """


@dataclass(frozen=True, slots=True)
class Shape:
    """The keys that a profile names in one part of a result, and how that part is compared."""

    keys: Mapping[str, Shape] = field(default_factory=dict)
    each: Shape | None = None
    """The shape of every element of a list, or of every value of a map keyed by identifiers."""
    exact: bool = False
    """The object's own keys must be just those expected."""
    open: bool = False
    """The object also echoes keys of the input, so a key that is not named is no mistake."""
    tolerance: float = 0.0
    """How far a number may be off: absolute, or relative above 1."""


def fields(*plain: str, **shaped: Shape) -> Shape:
    """The shape of an object with these keys."""
    return Shape(keys={**dict.fromkeys(plain, Shape()), **shaped})


@dataclass(frozen=True, slots=True, kw_only=True)
class Operation:
    """One value of `op`: its fields, its result and its refusals in order."""

    required: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()
    result: Shape = field(default_factory=Shape)
    refusals: tuple[str, ...] = ()


def misspelling(step: Step, operations: Mapping[str, Operation]) -> tuple[str, str] | None:
    """The first key at which a step is not one of these operations, and a message.

    A profile that declares no operation takes any.
    """
    op = step.get("op")
    if op is None:
        return "op", "a step needs `op`"
    if not operations:
        is_named = type(op) is str and op
        return _misplaced_check(step) if is_named else ("op", "`op` must name an operation")
    operation = operations.get(op) if type(op) is str else None
    if operation is None:
        return "op", unknown("operation", op, operations)
    for key in step:
        if key not in operation.required and key not in operation.optional and key != "op":
            known = (*operation.required, *operation.optional, "checks")
            return key, unknown(f"field of `{op}`:", key, known)
    for key in operation.required:
        if key not in step:
            return "op", f"`{op}` needs the field `{key}`"
    return None


def _misplaced_check(step: Step) -> tuple[str, str] | None:
    """Where any field is taken, a check outside `checks` would be sent as one, and never judged."""
    for key, part in (("expect", step), *step.items()):
        for each in part if type(part) is list else [part]:
            if (
                isinstance(each, dict)
                and "expect" in each
                and each.keys() & {"check", "requirements"}
            ):
                return key, "a check belongs in a list under the step's `checks`"
    return None


@dataclass(frozen=True, slots=True)
class Scope:
    """The level at which a scenario is specified, and the features that it needs."""

    level: Level = "MUST"
    features: frozenset[str] = frozenset()


class Unspecified(KitError):
    """Raised by `Profile.classify`: any behaviour conforms at this step, counted from 0."""

    def __init__(self, step: int, reason: str) -> None:
        super().__init__(reason)
        self.step = step
        self.reason = reason


@dataclass(frozen=True, slots=True, kw_only=True)
class Context:
    """All that a generator may depend on."""

    features: frozenset[str]
    choices: Choices
    """A value for every choice of the profile."""
    deep: bool
    random: Random
    """Seeded by the run's seed and the check string."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Mismatch:
    """The first place where an implementation differs from the reference."""

    steps: Steps
    """The scenario, up to and including the step that differs."""
    expected: Results
    actual: Results
    """One untrusted result for each step. Where the implementation crashed, the last is `{}`."""
    path: JsonPath
    """A path into the last result: `("error",)` when either side refused, `()` for a crash."""
    choices: Choices


@dataclass(frozen=True, slots=True, kw_only=True)
class _Generated:
    check: str
    protects: str
    requirements: tuple[str, ...]
    """They all have one level, which is the level of the check."""
    features: tuple[str, ...] = ()
    choices: Choices = field(default_factory=dict)
    """The check runs only if these and its `features` are claimed."""

    @classmethod
    def all_in(cls, module: ModuleType) -> tuple[Self, ...]:
        """The checks of this kind that a module declares, in its order."""
        return tuple(value for value in vars(module).values() if isinstance(value, cls))


@dataclass(frozen=True, slots=True, kw_only=True)
class Sweep(_Generated):
    """Scenarios whose results must be those of the reference.

    `requirements` is all that the sweep covers. A failure names only what it breaks.
    """

    scenarios: Callable[[Context], Iterable[Steps]]
    bound: str
    deep_bound: str
    """What is enumerated or drawn at each depth, in words, for the report."""
    exhaustive: bool
    """An exhaustive sweep uses no randomness, and the profile's tests show that it is specified.
    Each scenario of any other sweep goes through `Profile.classify` before it is sent."""
    counts: tuple[int, int] | None = None
    """How many scenarios there are at each depth, which saves making them just to show progress."""
    guarded: bool = False
    """The generator has put each scenario through `classify` itself, so that is not done again."""


class Violation(KitError):
    """Raised by `Invariant.verify`. It may narrow the invariant's requirements to those broken."""

    def __init__(self, message: str, *requirements: str) -> None:
        super().__init__(message)
        self.requirements = requirements


@dataclass(frozen=True, slots=True, kw_only=True)
class Invariant(_Generated):
    """A property that holds in every specified scenario, and needs no reference."""

    scenario: Callable[[Context], Steps]
    verify: Callable[[Steps, Run, Context], None]
    """Runs the steps, and any scenarios that it derives from them, and raises `Violation`.

    It uses no randomness, and holds for *every* specified scenario, since the shrinker hands it
    others than `scenario` made. Results come without the keys that the profile does not name, and
    with 2 for 2.0. A derived scenario that is unspecified or not claimed is not sent. The case is
    then dropped, unless the reference's results would have led to a specified one.
    """


@dataclass(frozen=True, slots=True, kw_only=True)
class Fault:
    """An implementation with one known mistake, which the suite must catch."""

    name: str
    mistake: str
    breaks: tuple[str, ...]
    """The report must name at least one of these requirements."""
    start: Callable[[], Engine]
    """Makes the implementation afresh, as starting its process would."""
    choices: Choices = field(default_factory=dict)
    """The choices, other than the defaults, under which the mistake shows."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Profile:
    """One specification, with all that the kit needs to test an implementation of it."""

    name: str
    folder: Path
    """Holds `spec.md` and the fixtures."""
    operations: Mapping[str, Operation]
    reference: Engine
    """Gives each step's result, with every feature on."""
    classify: Callable[[Steps, Choices], Scope]
    """The guard against false alarms. It takes any JSON in the fields of a step, and raises
    `Unspecified`. The kit has already checked each `op`, and the names of its fields."""
    features: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Each feature, with the features that it needs."""
    command_features: tuple[str, ...] = ()
    """Features that the kit tests by running a command itself, which no adapter can claim."""
    choices: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Each choice with its values, the default first."""
    sweeps: Sequence[Sweep] = ()
    invariants: Sequence[Invariant] = ()
    blame: Callable[[Mismatch], Sequence[str]] | None = None
    """Proposes the one or two requirements that a shrunk mismatch breaks, or none. The kit names
    those of the nearest fixtures if it proposes none, or if failing fixtures contradict it."""
    approves: Callable[[Step, Result], bool] | None = None
    """Whether an untrusted result lets something go ahead. Wrong approvals are shown first."""
    repeatability: tuple[str, ...] = ()
    """What is broken when a result depends on earlier scenarios or on chance."""
    indifference: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """What is broken when a result depends on what should not matter: the spelling of `names`, what
    free `text` says, or the `order` of a list."""
    expectation: Callable[[Steps, Results, frozenset[str]], Results] | None = None
    """Turns the reference's results into those expected under these features: it drops what is
    not required, and puts `ABSENT` for a key that must not be there."""
    alternatives: Callable[[Steps, Results, Choices], Results] | None = None
    """Puts `one_of(...)` in the expected results, for each value where several are right."""
    names: Callable[[Steps], Iterable[Mapping[str, Any]]] | None = None
    """For each step, the values of names such as `$digest`. The kit puts them in for text equal to
    a name, in fixtures and generated scenarios, before anything else sees the steps. So they stay
    right while a scenario shrinks. It takes any JSON."""
    simplify: Callable[[Steps], Iterable[Steps]] | None = None
    """Simpler scenarios for the shrinker to try. By itself it drops steps, list elements and keys,
    removes or renames an identifier everywhere, and lowers numbers."""
    figures: Callable[[Steps, Results, Results], Sequence[Figure]] | None = None
    """Pictures of a specified scenario, from its steps, the expected results and the actual."""
    figures_under: Callable[[Steps, Results, Results, Choices], Sequence[Figure]] | None = None
    """The same, for pictures that also depend on the choices."""
    faults: Callable[[], Sequence[Fault]] = tuple
    """Returns the written faults. It is a function, so that a run need not import them."""
