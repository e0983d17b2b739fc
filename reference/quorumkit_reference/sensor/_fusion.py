"""One aggregate from the fresh sources."""

import math
from collections.abc import Iterable, Sequence

from quorumkit_reference.sensor._config import Aggregation, Config, Mode
from quorumkit_reference.sensor._events import Source


class Fusion:
    """The sources at one moment, and what follows from them alone."""

    def __init__(self, sources: Iterable[Source], config: Config) -> None:
        self.sources = tuple(sources)
        self.fresh = {
            source.topic: source.value
            for source in self.sources
            if source.value is not None and not source.stale
        }
        self.aggregate, self.aggregation = _aggregate(sorted(self.fresh.values()), config)

    def true_count(self) -> float:
        return sum(self.fresh.values())

    def minority(self) -> tuple[str, ...]:
        """The fresh sources that differ from more than half of them (SEN-23)."""
        lead = 2 * self.true_count() - len(self.fresh)
        return tuple(
            topic for topic, value in self.fresh.items() if (lead < 0 if value else lead > 0)
        )


def _aggregate(ordered: Sequence[float], config: Config) -> tuple[float | None, str | None]:
    """The value, and the name of the function that gave it (SEN-12, SEN-13, SEN-20)."""
    if not ordered:
        return None, None
    if config.mode == Mode.BOOLEAN:
        return _mean(ordered), "fraction"
    if config.aggregation == Aggregation.TRIMMED_MEAN and len(ordered) < 3:
        return _mean(ordered), "mean(fallback)"
    return _mean(_counted(ordered, config.aggregation)), str(config.aggregation)


def _counted(ordered: Sequence[float], aggregation: Aggregation) -> Sequence[float]:
    """Each function is the mean of some stretch of the ordered values."""
    match aggregation:
        case Aggregation.MIN:
            return ordered[:1]
        case Aggregation.MAX:
            return ordered[-1:]
        case Aggregation.MEDIAN:
            return ordered[(len(ordered) - 1) // 2 : len(ordered) // 2 + 1]
        case Aggregation.TRIMMED_MEAN:
            return ordered[1:-1]
    return ordered


def _mean(values: Sequence[float]) -> float:
    try:
        return math.fsum(values) / len(values)
    except OverflowError:
        # The sum is too large for a float, though the mean never is. Rare, so imported late.
        from statistics import mean

        return mean(values)
