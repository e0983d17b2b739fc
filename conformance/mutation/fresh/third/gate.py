"""Mistakes of production code about names, text, sizes and time, in `gate`."""

import html
import re
import unicodedata
from typing import Any, ClassVar

from quorumkit.faulty.gate.correct import Arbiter
from quorumkit.plugin import FaultCatalogue, Result, Step, Steps

FAULTS = FaultCatalogue()

ABSTAINS = {"verdict": "abstain"}
REJECTS = {"verdict": "should-not-implement"}


def panel(
    builders: tuple[str, ...] = ("engineer",),
    customers: tuple[str, ...] = ("pm",),
    adversaries: tuple[str, ...] = ("skeptic",),
    *,
    but: dict[str, dict[str, str]] | None = None,
) -> Step:
    """A step on which every role approves, except for the fields in `but`."""
    groups = {"builders": builders, "customers": customers, "adversaries": adversaries}
    roster = [{"name": name, "group": group} for group, names in groups.items() for name in names]
    approval = {
        "verdict": "should-implement",
        "confidence": "high",
        "cost": "🟢",
        "complexity": "🟢",
        "argument": "Worth doing.",
    }
    votes = [
        {"role": entry["name"], **approval, **(but or {}).get(entry["name"], {})}
        for entry in roster
    ]
    return {"op": "verdict", "roster": roster, "votes": votes}


@FAULTS.breaking("GAT-6")
class ExcludedRolesSearchedByWord(Arbiter):
    """A role is sought as a whole word in the joined exclusions, so `qa-lead` takes `qa` out."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [panel(("qa", "qa-lead"), but={"qa-lead": ABSTAINS})]

    def denominator(self, group: str) -> int:
        out = ",".join(self.excluded())
        names = (entry["name"] for entry in self.roster if entry["group"] == group)
        return sum(not re.search(rf"(?<!\w){re.escape(name)}(?!\w)", out) for name in names)


@FAULTS.breaking("GAT-9", "GAT-10")
class RoleInheritsGroupOfItsName(Arbiter):
    """Roles and groups share one namespace, so a role called `customers` counts in that group."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [
        panel(
            adversaries=("skeptic", "customers"),
            but={"customers": {"verdict": "no-opinion"}},
        )
    ]

    def counted(self, group: str | None = None) -> list[Any]:
        votes = super().counted()
        return [vote for vote in votes if group in (None, vote["role"], self.group_of(vote))]


@FAULTS.breaking("GAT-1")
class NamesComparedWithoutAccents(Arbiter):
    """Names are unique under a collation that ignores accents as well as letter case."""

    KIND = "names"
    WITNESS: ClassVar[Steps] = [panel(customers=("rene", "rené"))]

    def names_differ(self) -> bool:
        keys = {
            re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", name)).lower()
            for name in self.names()
        }
        return len(keys) == len(self.roster)


@FAULTS.breaking("GAT-3")
class ArgumentMeasuredAfterEscaping(Arbiter):
    """An argument is escaped for HTML before it is measured, so an apostrophe counts as six."""

    KIND = "text"
    WITNESS: ClassVar[Steps] = [panel(but={"pm": {"argument": "It's fine. " * 25}})]

    def length(self, argument: str) -> int:
        return len(html.escape(argument))


@FAULTS.breaking("GAT-3")
class ArgumentReadAsMissingValue(Arbiter):
    """Votes pass through a data frame, which reads an argument such as `N/A` as a missing value."""

    KIND = "text"
    WITNESS: ClassVar[Steps] = [panel(but={"skeptic": {**ABSTAINS, "argument": "N/A"}})]

    def argument_ok(self, argument: Any) -> bool:
        missing = ("N/A", "n/a", "NA", "#N/A", "<NA>", "NULL", "null", "None", "NaN", "nan")
        return argument not in missing and super().argument_ok(argument)


@FAULTS.breaking("GAT-3")
class LineEndingsFoldedBeforeMeasuring(Arbiter):
    """CRLF becomes LF before an argument is measured, so one that is too long is accepted."""

    KIND = "text"
    WITNESS: ClassVar[Steps] = [
        panel(but={"pm": {"argument": "Cheap. " * 20 + "\r\n" + "Useful." * 19 + " Do it"}})
    ]

    def length(self, argument: str) -> int:
        return len(argument.replace("\r\n", "\n"))


@FAULTS.breaking("GAT-9", "GAT-10")
class GroupDissentKeptInOneByte(Arbiter):
    """A group's dissent is an 8-bit mask by seat, so its ninth and tenth roles always approve."""

    KIND = "sizes"
    WITNESS: ClassVar[Steps] = [
        panel(customers=tuple(f"user-{i}" for i in range(9)), but={"user-8": REJECTS})
    ]

    def stances(self, group: str) -> list[str]:
        seats = [entry["name"] for entry in self.roster if entry["group"] == group]
        return [
            vote["verdict"] if vote["role"] in seats[:8] else "should-implement"
            for vote in self.counted(group)
        ]


@FAULTS.breaking("GAT-6")
class ExcludedListCutToItsColumn(Arbiter):
    """The excluded roles are stored, joined, in a column of 255 characters that cuts the rest."""

    KIND = "sizes"
    WITNESS: ClassVar[Steps] = [
        panel(
            tuple(f"platform-reliability-reviewer-{i}" for i in range(10)),
            but={f"platform-reliability-reviewer-{i}": ABSTAINS for i in range(9)},
        )
    ]

    def op_verdict(self, step: Step) -> Result:
        result = super().op_verdict(step)
        stored = "\x1f".join(self.excluded())[:255]
        return {**result, "excluded_votes": stored.split("\x1f") if stored else []}


@FAULTS.breaking("GAT-12", "GAT-13", "GAT-14")
class MediansReadFirstTenVotes(Arbiter):
    """The query behind the medians keeps its default page size of ten votes."""

    KIND = "sizes"
    WITNESS: ClassVar[Steps] = [
        panel(
            tuple(f"dev-{i}" for i in range(9)),
            but={role: {"cost": "🔴"} for role in ("skeptic", *(f"dev-{i}" for i in range(5)))},
        )
    ]

    def sample(self, scale: str) -> list[Any]:
        return self.counted()[:10]


@FAULTS.breaking("GAT-8", "GAT-9", "GAT-10")
class NumericRolesMatchedAsDoubles(Arbiter):
    """A vote finds its group by loose equality, so long numeric names that round alike match."""

    KIND = "numbers"
    WITNESS: ClassVar[Steps] = [
        panel(
            ("1234567890123456781",),
            adversaries=("1234567890123456782",),
            but={"1234567890123456782": REJECTS},
        )
    ]

    def group_of(self, vote: Any) -> str | None:
        def loose(name: str) -> float | str:
            return float(name) if re.fullmatch("[0-9]+", name) else name

        role = loose(vote["role"])
        return next((entry["group"] for entry in self.roster if loose(entry["name"]) == role), None)


@FAULTS.breaking("GAT-8", "GAT-20")
class GroupsCachedByRosterNames(Arbiter):
    """The map from role to group is kept until the roster's names change, whatever its groups."""

    KIND = "caches"
    WITNESS: ClassVar[Steps] = [
        panel(customers=("pm", "legal")),
        panel(adversaries=("legal", "skeptic"), but={"legal": REJECTS}),
    ]
    groups: dict[str, str] | None = None

    def group_of(self, vote: Any) -> str | None:
        if self.groups is None or set(self.groups) != set(self.names()):
            self.groups = {entry["name"]: entry["group"] for entry in self.roster}
        return self.groups.get(vote["role"])


@FAULTS.breaking("GAT-3", "GAT-20")
class ValidationCachedWithoutArguments(Arbiter):
    """A retry of the last panel is known by all but its arguments, and is not validated again."""

    KIND = "caches"
    WITNESS: ClassVar[Steps] = [panel(), panel(but={"pm": {"argument": "Worth doing. " * 22}})]
    last: tuple[str, Result] | None = None

    def op_verdict(self, step: Step) -> Result:
        votes = [
            {**vote, "argument": None} if isinstance(vote, dict) else vote for vote in step["votes"]
        ]
        key = repr((votes, step["roster"], step.get("gate")))
        if self.last is None or self.last[0] != key:
            self.last = key, super().op_verdict(step)
        return self.last[1]
