"""Mistakes of production code about names, text, sizes and time, in `gate`."""

import html
import json
import re
import unicodedata
from typing import Any, ClassVar

from quorumkit.faulty.gate.correct import Arbiter
from quorumkit.plugin import Choices, FaultCatalogue, Result, Step, Steps

FAULTS = FaultCatalogue()

Vote = dict[str, Any]

PANEL = {
    "builders": ("engineer", "architect", "qa"),
    "customers": ("pm", "ux", "marketing"),
    "adversaries": ("yagni-cop", "skeptic", "security-ops"),
}
APPROVAL: Vote = {
    "verdict": "should-implement",
    "confidence": "high",
    "cost": "🟢",
    "complexity": "🟢",
    "argument": "Worth it.",
}
REJECTS: Vote = {"verdict": "should-not-implement"}
ABSTAINS: Vote = {"verdict": "abstain"}


def _verdict(changes: dict[str, Vote] | None = None, **groups: tuple[str, ...]) -> Step:
    """The default panel but for the groups given, all approving but for the changes."""
    seats = [(name, group) for group, names in (PANEL | groups).items() for name in names]
    return {
        "op": "verdict",
        "roster": [{"name": name, "group": group} for name, group in seats],
        "votes": [{"role": name, **APPROVAL, **(changes or {}).get(name, {})} for name, _ in seats],
    }


@FAULTS.breaking("GAT-8", "GAT-9", "GAT-10", "GAT-20")
class GroupFoundByNamePrefix(Arbiter):
    """A vote gets the group of the first role whose name, with a hyphen, begins its own."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [_verdict({"qa-critic": REJECTS}, adversaries=("qa-critic",))]

    def group_of(self, vote: Vote) -> str | None:
        role = f"{vote.get('role')}-"
        return next((e["group"] for e in self.roster if role.startswith(f"{e['name']}-")), None)


@FAULTS.breaking("GAT-1", "GAT-16")
class LookAlikesIgnoreSeparators(Arbiter):
    """The test for look-alikes takes an underscore or a space for a default role's hyphen."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [_verdict(adversaries=("security_ops",))]

    def is_look_alike(self, name: str) -> bool:
        slug = re.sub("[_ ]", "-", name)
        return super().is_look_alike(slug) or (slug != name and slug in PANEL["adversaries"])


@FAULTS.breaking("GAT-6")
class ExcludedRolesSplitAtCommas(Arbiter):
    """The excluded roles are kept as one text with commas, and split again for the result."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [_verdict({"legal,eu": ABSTAINS}, customers=("pm", "legal,eu"))]

    def excluded(self) -> list[str]:
        return [part for role in super().excluded() for part in role.split(",")]


@FAULTS.breaking("GAT-6")
class ExclusionsMatchedOnShortenedNames(Arbiter):
    """`denominators` matches roles on their first 63 characters, so one exclusion takes two."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [
        _verdict({"r" * 63 + "1": ABSTAINS}, builders=("r" * 63 + "1", "r" * 63 + "2"))
    ]

    def denominator(self, group: str) -> int:
        out = {role[:63] for role in self.excluded()}
        return sum(e["group"] == group and e["name"][:63] not in out for e in self.roster)


@FAULTS.breaking("GAT-6")
class ExcludedRolesWrittenWithoutQuotes(Arbiter):
    """An excluded role is written without quotes, so `42` or `true` comes back as another type."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [_verdict({"42": ABSTAINS}, customers=("pm", "42"))]

    def op_verdict(self, step: Step) -> Result:
        result, scalar = super().op_verdict(step), re.compile("0|[1-9][0-9]*|true|false|null")
        roles = [json.loads(r) if scalar.fullmatch(r) else r for r in result["excluded_votes"]]
        return {**result, "excluded_votes": roles}


@FAULTS.breaking("GAT-9", "GAT-10", "GAT-16")
class ArgumentLineOverridesVerdict(Arbiter):
    """A vote is read as `key: value` lines, so such a line in the argument sets the verdict."""

    KIND = "text"
    WITNESS: ClassVar[Steps] = [
        _verdict({"qa": {"argument": "My first draft said:\nverdict: should-not-implement"}})
    ]

    def stances(self, group: str) -> list[str]:
        texts = (f"verdict: {v['verdict']}\nargument: {v['argument']}" for v in self.counted(group))
        return [re.findall(r"(?m)^verdict: (\S+)", text)[-1] for text in texts]


@FAULTS.breaking("GAT-3")
class ArgumentMeasuredAfterEscaping(Arbiter):
    """The argument is escaped for HTML before it is measured, so `&` and `<` count for more."""

    KIND = "text"
    WITNESS: ClassVar[Steps] = [_verdict({"qa": {"argument": "R&D " * 70}})]

    def length(self, argument: str) -> int:
        return len(html.escape(argument, quote=False))


@FAULTS.breaking("GAT-3")
class ArgumentMeasuredAfterComposing(Arbiter):
    """The argument is measured in NFC, so combining accents let a long one pass."""

    KIND = "text"
    WITNESS: ClassVar[Steps] = [_verdict({"qa": {"argument": "e\u0301" * 141}})]

    def length(self, argument: str) -> int:
        return len(unicodedata.normalize("NFC", argument))


@FAULTS.breaking("GAT-3")
class CodeFenceInArgumentEndsTheVote(Arbiter):
    """A vote is cut out of a fenced block, so three backticks in its argument end it early."""

    KIND = "text"
    WITNESS: ClassVar[Steps] = [_verdict({"qa": {"argument": "Run ```make test``` first."}})]

    def vote_ok(self, vote: Any) -> bool:
        try:
            return super().vote_ok(json.loads(f"```{json.dumps(vote)}```".split("```")[1]))
        except json.JSONDecodeError:
            return False


@FAULTS.breaking("GAT-9", "GAT-10", "GAT-20")
class GroupStancesInOneByte(Arbiter):
    """A group's dissent is a mask of one byte, so its ninth and tenth votes read as approvals."""

    KIND = "sizes"
    WITNESS: ClassVar[Steps] = [
        _verdict(
            {"b8": REJECTS},
            builders=tuple(f"b{index}" for index in range(9)),
            customers=("pm",),
            adversaries=("skeptic",),
        )
    ]

    def stances(self, group: str) -> list[str]:
        stances = enumerate(super().stances(group))
        return [stance if place < 8 else "should-implement" for place, stance in stances]


@FAULTS.breaking("GAT-3")
class PanelOverflowsReadBuffer(Arbiter):
    """The votes are read into a buffer of 8,192 bytes, and a panel that is cut off is refused."""

    KIND = "sizes"
    WITNESS: ClassVar[Steps] = [
        _verdict({name: {"argument": "👍" * 280} for names in PANEL.values() for name in names})
    ]

    def op_verdict(self, step: Step) -> Result:
        self.fits = len(json.dumps(step["votes"], ensure_ascii=False).encode()) <= 8192
        return super().op_verdict(step)

    def vote_ok(self, vote: Any) -> bool:
        return self.fits and super().vote_ok(vote)


@FAULTS.breaking("GAT-3")
class ArgumentLengthInSixteenBits(Arbiter):
    """The argument's length is kept in 16 bits, so one just past 65,536 looks short."""

    KIND = "numbers"
    WITNESS: ClassVar[Steps] = [_verdict({"qa": {"argument": "x" * 65_600}})]

    def length(self, argument: str) -> int:
        return len(argument) % 2**16


@FAULTS.breaking("GAT-20", "GAT-8", "GAT-9", "GAT-10")
class GroupOfRoleCachedAcrossPanels(Arbiter):
    """The process caches each role's group by name, though a later roster may move the role."""

    KIND = "caches"
    EARLIER: ClassVar[Steps] = [_verdict(customers=("pm", "legal"))]
    WITNESS: ClassVar[Steps] = [_verdict({"legal": REJECTS}, adversaries=("skeptic", "legal"))]

    def group_of(self, vote: Vote) -> str | None:
        group: str | None = self.process.setdefault(vote["role"], super().group_of(vote))
        return group


@FAULTS.breaking("GAT-6", "GAT-20")
class ResultCachedBySortedVotes(Arbiter):
    """A result is cached under the sorted votes, so `excluded_votes` keeps an earlier order."""

    KIND = "caches"
    WITNESS: ClassVar[Steps] = [
        {**step, "votes": step["votes"][::direction]}
        for step in [_verdict({"qa": ABSTAINS, "ux": ABSTAINS})]
        for direction in (1, -1)
    ]

    def __init__(self, choices: Choices) -> None:
        super().__init__(choices)
        self.results: dict[str, Result] = {}

    def op_verdict(self, step: Step) -> Result:
        key = json.dumps({**step, "votes": sorted(map(json.dumps, step["votes"]))})
        return self.results.setdefault(key, super().op_verdict(step))
