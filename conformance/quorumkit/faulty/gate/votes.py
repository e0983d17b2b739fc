"""Faults in reading the votes."""

from collections.abc import Callable
from typing import Any

from quorumkit.faulty.gate.correct import Arbiter
from quorumkit.plugin import FaultCatalogue, Result, Step
from quorumkit.profiles.gate.steps import ABSTAIN, DEFAULT_ROLES, LEVELS, NO_OPINION

FAULTS = FaultCatalogue()


@FAULTS.breaking("GAT-3")
class ArgumentInBytes(Arbiter):
    """The length of an argument is counted in bytes."""

    def length(self, argument: str) -> int:
        return len(argument.encode())


@FAULTS.breaking("GAT-3")
class ArgumentInUtf16(Arbiter):
    """The length of an argument is counted in UTF-16 units."""

    def length(self, argument: str) -> int:
        return len(argument.encode("utf-16-le")) // 2


@FAULTS.breaking("GAT-3")
class ArgumentLimitExclusive(Arbiter):
    """An argument of 280 code points is refused."""

    def argument_ok(self, argument: Any) -> bool:
        return super().argument_ok(argument) and len(argument) < 280


@FAULTS.breaking("GAT-3")
class ArgumentUnchecked(Arbiter):
    """Any argument will do, or none."""

    def argument_ok(self, argument: Any) -> bool:
        return True


@FAULTS.breaking("GAT-3")
class ArgumentReadAsYaml(Arbiter):
    """The argument `No` has become a boolean."""

    def argument_ok(self, argument: Any) -> bool:
        return super().argument_ok(argument) and argument.lower() not in ("no", "yes")


@FAULTS.breaking("GAT-3")
class AbstentionUnchecked(Arbiter):
    """An abstention is not validated beyond its confidence."""

    def vote_ok(self, vote: Any) -> bool:
        if isinstance(vote, dict) and vote.get("verdict") == ABSTAIN:
            return vote.get("confidence") in LEVELS
        return super().vote_ok(vote)


@FAULTS.breaking("GAT-3")
class ValuesFolded(Arbiter):
    """The values of a vote are trimmed and put in lower case."""

    def field_ok(self, field: str, value: Any) -> bool:
        return super().field_ok(field, str(value).strip().lower())


@FAULTS.breaking("GAT-3")
class MalformedVoteDropped(Arbiter):
    """A malformed vote is left out, and the rest are judged."""

    def op_verdict(self, step: Step) -> Result:
        return super().op_verdict({**step, "votes": list(filter(self.vote_ok, step["votes"]))})


@FAULTS.breaking("GAT-4")
class PartialPanelComplete(Arbiter):
    """A partial panel looks complete."""

    def is_full(self) -> bool:
        return True


@FAULTS.breaking("GAT-4")
class OnlyDefaultRolesOwed(Arbiter):
    """Only the default roles must vote."""

    def is_full(self) -> bool:
        voters = {vote["role"] for vote in self.votes}
        return all(name in voters for name in self.names() if name in DEFAULT_ROLES)


@FAULTS.breaking("GAT-4", choices={"missing-votes": "ignore"})
class DenominatorOfVotes(Arbiter):
    """Denominators count the votes cast, not the roster."""

    def denominator(self, group: str) -> int:
        return sum(self.group_of(v) == group and not self.is_excluded(v) for v in self.votes)


@FAULTS.breaking("GAT-4", "GAT-9", "GAT-10", choices={"missing-votes": "ignore"})
class SilenceIsDissent(Arbiter):
    """A silent role counts against its group."""

    def stances(self, group: str) -> list[str]:
        cast = super().stances(group)
        return cast + [NO_OPINION] * (self.denominator(group) - len(cast))


@FAULTS.breaking("GAT-5")
class VetoLostWithRole(Arbiter):
    """A vote with no role, or a stranger's, is in no group and is not refused."""

    def is_known(self, role: str | None) -> bool:
        return True


@FAULTS.breaking("GAT-5")
class InheritedRoleKnown(Arbiter):
    """The roster is a JavaScript object, which already has `constructor`."""

    def is_known(self, role: str | None) -> bool:
        return super().is_known(role) or role in ("constructor", "toString")


@FAULTS.breaking("GAT-5")
class BuiltInNameHasVoted(Arbiter):
    """The first vote of `toString` looks like its second."""

    def votes_once(self) -> bool:
        return super().votes_once() and all(vote["role"] != "toString" for vote in self.votes)


@FAULTS.breaking("GAT-5")
class RoleCountedTwice(Arbiter):
    """A second vote from one role is counted too."""

    def votes_once(self) -> bool:
        return True


@FAULTS.breaking("GAT-3", "GAT-4", "GAT-5")
class RefusalsBackwards(Arbiter):
    """After the roster and the knobs, the last refusal that applies is given."""

    def validations(self) -> list[tuple[str, Callable[[], bool]]]:
        roster, gate, *rest = super().validations()
        return [
            roster,
            gate,
            *(rest[::-1] if all(isinstance(v, dict) for v in self.votes) else rest),
        ]
