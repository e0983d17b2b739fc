"""Mistakes of production code about names, text, sizes and time, in `gate`."""

import html
import json
import re
from collections.abc import Mapping
from typing import Any, ClassVar

from quorumkit.faulty.gate.correct import Arbiter
from quorumkit.plugin import FaultCatalogue, Result, Step, Steps

FAULTS = FaultCatalogue()

_Vote = dict[str, Any]
_PANEL = {
    **dict.fromkeys(("engineer", "architect", "qa"), "builders"),
    **dict.fromkeys(("pm", "ux", "marketing"), "customers"),
    **dict.fromkeys(("yagni-cop", "skeptic", "security-ops"), "adversaries"),
}
_APPROVAL = {
    "verdict": "should-implement",
    "confidence": "high",
    "cost": "🟢",
    "complexity": "🟢",
    "argument": "Worth it.",
}
_REJECTS = {"verdict": "should-not-implement"}
_ABSTAINS = {"verdict": "abstain"}


def _verdict(
    roles: Mapping[str, str],
    changes: Mapping[str, Mapping[str, str]] | None = None,
    absent: str | None = None,
    **fields: Any,
) -> Step:
    """Every role but the absent one approves, except as changed."""
    voters = [role for role in roles if role != absent]
    return {
        "op": "verdict",
        "roster": [{"name": name, "group": group} for name, group in roles.items()],
        "votes": [{"role": role, **_APPROVAL, **(changes or {}).get(role, {})} for role in voters],
        **fields,
    }


@FAULTS.breaking("GAT-1", "GAT-16")
class LookAlikeIgnoresSeparators(Arbiter):
    """A name is refused as a default role's look-alike when it differs by separators alone."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [_verdict({**_PANEL, "security_ops": "adversaries"})]

    def is_look_alike(self, name: str) -> bool:
        bare = re.sub("[-_ ]", "", name.lower())
        return name not in _PANEL and any(bare == role.replace("-", "") for role in _PANEL)


@FAULTS.breaking("GAT-8", "GAT-9", "GAT-10")
class GroupComesFromTheNamesEnd(Arbiter):
    """A vote takes the group of the first role whose name ends the voter's after a hyphen."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [
        _verdict({**_PANEL, "chaos-engineer": "adversaries"}, {"chaos-engineer": _REJECTS})
    ]

    def group_of(self, vote: _Vote) -> str | None:
        role = f"-{vote.get('role')}"
        return next((e["group"] for e in self.roster if role.endswith(f"-{e['name']}")), None)


@FAULTS.breaking("GAT-6")
class ExcludedRolesAreSearchedByWord(Arbiter):
    """A role leaves its denominator when its name is a whole word of the excluded list's text."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [
        _verdict({**_PANEL, "ux-writer": "customers"}, {"ux-writer": _ABSTAINS})
    ]

    def denominator(self, group: str) -> int:
        text = ",".join(self.excluded())
        names = (entry["name"] for entry in self.roster if entry["group"] == group)
        return sum(not re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text) for name in names)


@FAULTS.breaking("GAT-4")
class TurnoutIsKeyedByHashCode(Arbiter):
    """Who has voted is a set of Java hash codes, so one role can stand in for another."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [
        _verdict({**_PANEL, "dev-an": "builders", "dev-c0": "builders"}, absent="dev-c0")
    ]

    def hash_code(self, name: str) -> int:
        code = 0
        for character in name:
            code = (31 * code + ord(character)) % 2**32
        return code

    def is_full(self) -> bool:
        voted = {self.hash_code(vote["role"]) for vote in self.votes}
        return voted >= set(map(self.hash_code, self.names()))


@FAULTS.breaking("GAT-6")
class ExcludedDigitsLoseLeadingZeros(Arbiter):
    """An excluded role whose name is all digits is written back as a number's text."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [_verdict({**_PANEL, "007": "adversaries"}, {"007": _ABSTAINS})]

    def op_verdict(self, step: Step) -> Result:
        result = super().op_verdict(step)
        shown = [re.sub(r"\A0+(?=[0-9]+\Z)", "", role) for role in result["excluded_votes"]]
        return {**result, "excluded_votes": shown}


@FAULTS.breaking("GAT-3")
class ArgumentIsMeasuredAfterEscaping(Arbiter):
    """An argument is measured after its `&`, `<` and `>` were escaped for HTML."""

    KIND = "text"
    WITNESS: ClassVar[Steps] = [_verdict(_PANEL, {"qa": {"argument": "R&D".ljust(280, ".")}})]

    def length(self, argument: str) -> int:
        return len(html.escape(argument, quote=False))


@FAULTS.breaking("GAT-12", "GAT-13", "GAT-14")
class ArgumentOverridesAScale(Arbiter):
    """The scales are scraped from a vote's text, where `confidence: low` in the argument wins."""

    KIND = "text"
    WITNESS: ClassVar[Steps] = [
        _verdict(_PANEL, {role: {"argument": "Last time, confidence: low."} for role in _PANEL})
    ]

    def sample(self, scale: str) -> list[_Vote]:
        pattern = re.compile(rf'{scale}"?: *"?(low|medium|high|🟢|🟡|🔴)', re.IGNORECASE)
        found = ((vote, pattern.findall(vote["argument"])) for vote in super().sample(scale))
        return [{**vote, scale: hits[-1].lower()} if hits else vote for vote, hits in found]


@FAULTS.breaking("GAT-3")
class CodeFenceEndsTheVote(Arbiter):
    """A vote is read from a fenced block, which three backticks in its argument end too soon."""

    KIND = "text"
    WITNESS: ClassVar[Steps] = [_verdict(_PANEL, {"qa": {"argument": "Run ```make``` first."}})]

    def argument_ok(self, argument: Any) -> bool:
        return super().argument_ok(argument) and "```" not in argument


@FAULTS.breaking("GAT-3")
class ArgumentsShareOneBuffer(Arbiter):
    """A panel's arguments share a buffer of 8,192 bytes, and the vote that overflows it fails."""

    KIND = "sizes"
    WITNESS: ClassVar[Steps] = [
        _verdict(_PANEL, {role: {"argument": "🚀" * 280} for role in _PANEL})
    ]
    used = 0

    def op_verdict(self, step: Step) -> Result:
        self.used = 0
        return super().op_verdict(step)

    def argument_ok(self, argument: Any) -> bool:
        if not super().argument_ok(argument):
            return False
        self.used += len(argument.encode())
        return self.used <= 8192


@FAULTS.breaking("GAT-17")
class RejectionsArePackedInThreeBits(Arbiter):
    """A group's rejections are counted in a field of three bits."""

    KIND = "sizes"
    WITNESS: ClassVar[Steps] = [
        _verdict(
            {**{f"b{n}": "builders" for n in range(8)}, "pm": "customers", "z": "adversaries"},
            {**{f"b{n}": _REJECTS for n in range(8)}, "pm": _REJECTS},
        )
    ]

    def is_majority(self, count: int, size: int) -> bool:
        return super().is_majority(count & 7, size)


@FAULTS.breaking("GAT-1")
class RosterSizeIsOneByte(Arbiter):
    """The roster's size is narrowed to one byte before it is compared with the limit."""

    KIND = "sizes"
    WITNESS: ClassVar[Steps] = [_verdict({**_PANEL, **{f"b{n}": "builders" for n in range(250)}})]

    def size_ok(self) -> bool:
        return len(self.roster) & 0xFF <= 12


@FAULTS.breaking("GAT-6")
class LongNumericRolesCompareAsDoubles(Arbiter):
    """Denominators compare roles that are all digits as doubles, which merge long neighbours."""

    KIND = "numbers"
    WITNESS: ClassVar[Steps] = [
        _verdict(
            {**_PANEL, "1180000000000000001": "builders", "1180000000000000002": "builders"},
            {"1180000000000000001": _ABSTAINS},
        )
    ]

    def cell(self, name: str) -> str | float:
        return float(name) if re.fullmatch("[1-9][0-9]*", name) else name

    def denominator(self, group: str) -> int:
        out = set(map(self.cell, self.excluded()))
        return sum(e["group"] == group and self.cell(e["name"]) not in out for e in self.roster)


@FAULTS.breaking("GAT-20", "GAT-8", "GAT-9", "GAT-10")
class GroupsAreCachedByNamesAndSizes(Arbiter):
    """The roles' groups are cached for the process by the roster's names and its groups' sizes."""

    KIND = "caches"
    EARLIER: ClassVar[Steps] = [_verdict({**_PANEL, "legal": "customers", "risk": "adversaries"})]
    WITNESS: ClassVar[Steps] = [
        _verdict({**_PANEL, "legal": "adversaries", "risk": "customers"}, {"legal": _REJECTS})
    ]

    def decide(self) -> Result:
        key = json.dumps([sorted(self.names()), sorted(entry["group"] for entry in self.roster)])
        groups = {entry["name"]: entry["group"] for entry in self.roster}
        self.groups: dict[str, str] = self.process.setdefault(key, groups)
        return super().decide()

    def group_of(self, vote: _Vote) -> str | None:
        return self.groups.get(vote["role"])


@FAULTS.breaking("GAT-3", "GAT-20")
class ArgumentCheckIsCachedByItsStart(Arbiter):
    """An argument passes unchecked when one with the same first 256 characters passed before."""

    KIND = "caches"
    WITNESS: ClassVar[Steps] = [
        _verdict(_PANEL, {"qa": {"argument": "x" * 280}, "pm": {"argument": "x" * 281}})
    ]
    passed: frozenset[str] = frozenset()

    def argument_ok(self, argument: Any) -> bool:
        if super().argument_ok(argument):
            self.passed |= {argument[:256]}
        return isinstance(argument, str) and argument[:256] in self.passed
