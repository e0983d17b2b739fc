"""Mistakes of machine numbers: words that overflow, and fractions that are not exact."""

import math
from decimal import Context

from quorumkit.faulty.motion.correct import Governor
from quorumkit.plugin import FaultCatalogue

FAULTS = FaultCatalogue()


@FAULTS.breaking("MOT-1")
class SumsWrapAt32Bits(Governor):
    """The sums wrap at 32 bits."""

    def add(self, subtotal: int, weight: int) -> int:
        return (subtotal + weight) % 2**32


@FAULTS.breaking("MOT-11")
class QuorumProductWrapsAt32Bits(Governor):
    """The total times the quorum wraps at 32 bits."""

    def meets_share(self, present: int, percent: int, total: int) -> bool:
        return super().meets_share(present, 1, percent * total % 2**32)


@FAULTS.breaking("MOT-11")
class QuorumBarInDoubles(Governor):
    """The bar is worked out in doubles, where 7 percent of 100 is more than 7."""

    def meets_share(self, present: int, percent: int, total: int) -> bool:
        return present >= percent / 100 * total


@FAULTS.breaking("MOT-11", choices={"quorum-rounding": "down"})
class RoundedQuorumBarInDoubles(Governor):
    """The bar is rounded down from a double, where 29 percent of 100 is less than 29."""

    def meets_share(self, present: int, percent: int, total: int) -> bool:
        if self.choices["quorum-rounding"] != "down":
            return super().meets_share(present, percent, total)
        return present >= math.floor(percent / 100 * total)


@FAULTS.breaking("MOT-14", choices={"support-bound": "at-least"})
class SupportPercentInDoubles(Governor):
    """Approvals are made a percentage in doubles, where 29 of 50 is less than 58."""

    def margin(self, approve: int, base: int) -> float:
        return approve / (base or 1) * 100 - self.support


@FAULTS.breaking("MOT-14")
class SupportBarInDoubles(Governor):
    """The bar for support is worked out in doubles, where 57 percent of 100 is less than 57."""

    def margin(self, approve: int, base: int) -> float:
        return approve - self.support / 100 * base


@FAULTS.breaking("MOT-16")
class VetoPercentInDoubles(Governor):
    """Vetoes are made a percentage in doubles, where 7 of 100 is more than 7."""

    def exceeds_veto(self, vetoes: int, percent: int, cast: int) -> bool:
        return vetoes / (cast or 1) * 100 > percent


@FAULTS.breaking("MOT-14")
class SupportScaledPast64Bits(Governor):
    """Approvals are scaled by 10^9 in 64 bits, which wrap above a weight of 18 billion."""

    def margin(self, approve: int, base: int) -> float:
        return approve * 10**9 % 2**64 - self.support * 10**7 * base


@FAULTS.breaking("MOT-21")
class WeightsReadAsDoubles(Governor):
    """A weight is read as a double, and loses its last digits above 2^53."""

    def read(self, weight: str) -> int:
        return int(float(weight))


@FAULTS.breaking("MOT-21")
class SumsWrittenWithExponent(Governor):
    """A sum from 10^21 is written with an exponent."""

    def write(self, weight: int) -> str:
        return repr(float(weight)) if weight >= 10**21 else str(weight)


@FAULTS.breaking("MOT-21")
class SumsWrapAt64Bits(Governor):
    """The sums wrap at 64 bits."""

    def add(self, subtotal: int, weight: int) -> int:
        return (subtotal + weight) % 2**64


@FAULTS.breaking("MOT-21")
class SumsSignedIn96Bits(Governor):
    """The sums are signed 96-bit numbers, and turn negative from 2^95."""

    def add(self, subtotal: int, weight: int) -> int:
        return (subtotal + weight + 2**95) % 2**96 - 2**95


@FAULTS.breaking("MOT-21")
class SumsIn28Digits(Governor):
    """The sums are decimals of 28 digits, one fewer than the largest weights have."""

    def add(self, subtotal: int, weight: int) -> int:
        return int(Context(prec=28).add(subtotal, weight))


@FAULTS.breaking("MOT-21")
class TotalSaturatesAt64Bits(Governor):
    """The total that the quorum is a share of stops at the largest 64-bit number."""

    def meets_share(self, present: int, percent: int, total: int) -> bool:
        return super().meets_share(present, percent, min(total, 2**64 - 1))


@FAULTS.breaking("MOT-21")
class QuorumWeightComparedInDoubles(Governor):
    """The weight present and `quorum_weight` are compared as doubles."""

    def meets_weight(self, present: int, quorum_weight: int) -> bool:
        return float(present) >= float(quorum_weight)


@FAULTS.breaking("MOT-21")
class SupportComparedInDoubles(Governor):
    """The two exact products for support are compared as doubles."""

    def margin(self, approve: int, base: int) -> float:
        return float(100 * approve) - float(self.support * base)


@FAULTS.breaking("MOT-21")
class SupportProductsWrapAt96Bits(Governor):
    """The products for support wrap at the 96 bits that hold a weight."""

    def margin(self, approve: int, base: int) -> float:
        return 100 * approve % 2**96 - self.support * base % 2**96


@FAULTS.breaking("MOT-21")
class QuorumScaledPast128Bits(Governor):
    """The weight present is scaled by 10^18 in 128 bits, which wrap."""

    def meets_share(self, present: int, percent: int, total: int) -> bool:
        return super().meets_share(present * 10**18 % 2**128 // 10**18, percent, total)


@FAULTS.breaking("MOT-21")
class VetoShareIn18Decimals(Governor):
    """The share of vetoes is cut to 18 decimals, so a narrow excess in a wide body is lost."""

    def exceeds_veto(self, vetoes: int, percent: int, cast: int) -> bool:
        return vetoes * 10**18 // (cast or 1) > percent * 10**16
