"""The JSON report, format 1. A later release may add keys with defaults, and removes none."""

from typing import Any, Literal, TypeAlias, get_args

from msgspec import Struct

from quorumkit.figures import Figure

FORMAT = 1
REFERENCE_NAME = "quorumkit-reference"

Status: TypeAlias = Literal["error", "fail", "known", "warn", "unsupported", "pass", "skip"]
STATUSES: tuple[Status, ...] = get_args(Status)
"""A requirement takes the first of these that one of its checks has."""
Verdict: TypeAlias = Literal["conforms", "fails", "partial"]
Depth: TypeAlias = Literal["fixtures", "standard", "deep"]
SkipReason: TypeAlias = Literal[
    "not claimed", "not selected", "other shard", "not reached", "no cases"
]


class _Part(Struct, frozen=True, kw_only=True, omit_defaults=True):
    pass


class Difference(_Part, frozen=True, kw_only=True):
    """A path into a result, and the two values there. The expected one may hold matchers."""

    at: list[str | int]
    expected: Any
    actual: Any


class Failure(_Part, frozen=True, kw_only=True):
    """One scenario that went wrong. What came from the adapter is cut to a readable size."""

    message: str
    requirements: list[str]
    steps: list[dict[str, Any]]
    """They end with the step that went wrong, if that is known."""
    results: list[Any] = []
    """What the implementation gave for each step."""
    difference: Difference | None = None
    title: str = ""
    wrong_approval: bool = False
    recurs: bool = True
    """False when the scenario passed alone in a fresh process."""
    after: list[dict[str, Any]] = []
    """An earlier scenario that makes it go wrong again."""
    disguise: str = ""
    """What it depends on, if the kit found out: `names`, `text`, `numbers`, `sizes` or `order`."""
    only_when: str = ""
    """The same in words, such as "only when one item's id begins with another's"."""
    passes_with: list[str] = []
    """Other choices, as `name=value`, under which the results are right."""
    hint: str = ""
    stderr: str = ""
    figures: list[Figure] = []


class Cause(_Part, frozen=True, kw_only=True):
    """One bug, as far as the failures tell, with all that fails because of it."""

    requirements: list[str]
    """What the bug breaks."""
    checks: list[str]
    """The checks that it fails, the clearest first."""
    failures: list[tuple[str, int]]
    """Each of its failures, as a check string and a place in that check's `failures`."""
    consequences: list[str] = []
    """The other requirements of those checks, which only suffer from it."""
    behaves_like: str = ""
    """The mistake of a written fault that gives the same wrong answers."""
    only_when: str = ""
    """What all its sweeps' failures depend on, if the clearest failure is not one of them."""
    leaks: bool = False
    """Its failures depend on the scenarios before them, or on chance."""
    key: str = ""
    """The same in every shard of a run. A cause with none is found anew from the failures alone."""
    near: str = ""
    """The key of a larger cause, of which this one may be a splinter."""
    house: bool = False


class Cases(_Part, frozen=True, kw_only=True):
    passed: int = 0
    failed: int = 0
    unsupported: int = 0
    not_implemented: dict[str, int] = {}
    """How many of the unsupported cases ended with `not-implemented`, for each operation."""
    omitted: dict[str, int] = {}
    """How many of the unsupported cases needed each field that is declared as omitted."""

    @property
    def total(self) -> int:
        return self.passed + self.failed + self.unsupported


class Fingerprint(_Part, frozen=True, kw_only=True):
    """Which cases failed and how, so that a new failure can be told from a known one."""

    population: str
    """Equal in two runs of one check when it had the same cases in the same order."""
    failed: str
    """One bit for each case, lowest bit first, compressed with zlib, in base 64."""
    kinds: list[str]
    """Each way in which cases failed, for comparing runs of different populations."""
    rows: dict[str, list[str]] = {}
    """Of a fixture: the wrong answers in each row that did not pass, by the row's digest."""
    answers: str = ""
    """Of a generated check: its wrong answers, as `answers.py` packs them."""


class Excuse(_Part, frozen=True, kw_only=True):
    """The baseline has this check's failures, so they do not make the run exit 1."""

    reason: str = ""


class CheckReport(_Part, frozen=True, kw_only=True):
    profile: str
    kind: Literal["fixture", "sweep", "property"]
    level: Literal["MUST", "SHOULD"]
    requirements: list[str]
    """What it tests. For a generated check that failed: only what the failures break."""
    status: Status
    reason: SkipReason | None = None
    protects: str = ""
    source: str = ""
    scenario: str = ""
    """The title of a fixture's scenario."""
    built_in: bool = True
    bound: str = ""
    digests: list[str] = []
    """Of a check that ran: one for each row of a fixture, or one for a generator's scenarios."""
    cases: Cases | None = None
    whole: bool = True
    """False when the adapter broke down before every case had run."""
    failures: list[Failure] = []
    fingerprint: Fingerprint | None = None
    """Present when a case failed or was unsupported."""
    figures: list[Figure] = []
    """Of a passed check, at the last step of a scenario that is marked `illustrate`."""
    baseline: Excuse | None = None
    house: bool = False
    """It tests house rules, and counts towards no built-in requirement, cause or verdict."""
    builds_on: list[str] = []
    """The built-in requirements that a house check also cites."""


class RequirementReport(_Part, frozen=True, kw_only=True):
    status: Status
    checks: list[str]
    profile: str
    level: Literal["MUST", "SHOULD"]
    text: str
    lines: tuple[int, int]
    """The first and the last line of it in the profile's specification."""
    in_part: bool = False
    """Some of its claimed checks ran, and some did not."""
    untested: bool = False
    """It binds the implementation, and the corpus has no check of it under these claims."""
    consequence_of: list[str] = []
    """Its checks fail only through the bugs that break these other requirements."""
    house: bool = False
    """It is a house rule. Its `lines` are in the specification under `house`."""


class Claims(Struct, frozen=True, kw_only=True):
    features: list[str]
    choices: dict[str, str]
    omits: list[str]


class Implementation(_Part, frozen=True, kw_only=True):
    name: str
    version: str | None = None
    language: str | None = None
    url: str | None = None


class Totals(Struct, frozen=True, kw_only=True):
    """What the checks ran, without the scenarios that confirmed or shrank a failure."""

    scenarios: int
    steps: int


class RunSettings(_Part, frozen=True, kw_only=True):
    """What is needed to repeat the run."""

    kit_version: str
    edition: int | None = None
    """Absent from the reports of quorumkit 0.1.0, which ran edition 1."""
    corpus_digest: str
    """Of the checks of the claimed profiles."""
    depth: Depth
    seed: int
    transport: str
    command: list[str]
    """The whole command, with no secret."""
    base_command: list[str]
    """The same with no selection, shard or baseline. Add `--check` to run one check."""
    overrides: list[str]
    """What the user added to the adapter's claims, as `profile:feature` or `profile:name=value`."""
    built_in: bool
    strict: bool
    shard: tuple[int, int] | None
    timeout: float | None = None
    """In seconds, unless it is the default. Shards may differ in it, so `base_command` lacks it."""
    specs: list[str] = []
    """The claimed profiles that came from a folder given to `--spec`."""
    explored: str = ""
    """In a report of `explore`, which never conforms: for how long it searched, such as `60 s`."""


class House(_Part, frozen=True, kw_only=True):
    """How the house rules fared. Their checks and requirements are with the others, and marked."""

    verdict: Verdict
    digest: str
    """Of the house checks of the claimed profiles."""
    totals: Totals
    notes: list[str] = []
    causes: list[Cause] = []
    specifications: dict[str, str]
    """The Markdown of each profile's house rules."""


class Report(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    verdict: Verdict
    implementation: Implementation
    claims: dict[str, Claims]
    run: RunSettings
    interrupted: bool = False
    notes: list[str] = []
    stale: list[str] = []
    """Each way in which the baseline no longer matches, as a sentence. Any of them blocks."""
    not_run: list[str] = []
    """What the kit should have run and could not, as sentences. Any of them blocks."""
    totals: Totals
    causes: list[Cause] | None = None
    """The gravest first. Absent from older reports."""
    house: House | None = None
    """Absent without house rules. The verdict, the totals and the causes above leave them out."""
    checks: dict[str, CheckReport]
    requirements: dict[str, RequirementReport]
    specifications: dict[str, str]
    """The Markdown of each claimed profile."""
