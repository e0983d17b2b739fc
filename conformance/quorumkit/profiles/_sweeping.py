"""A shorter way to declare sweeps whose two bounds differ only in a size."""

from collections.abc import Callable, Iterable

from quorumkit.plugin import Context, Steps, Sweep


def sized_sweep(
    prefix: str,
    scenarios: Callable[[Context], Iterable[Steps]],
    check: str,
    *,
    protects: str,
    covers: Iterable[int],
    bound: str,
    sizes: tuple[object, object] = ("", ""),
    features: tuple[str, ...] = (),
    exhaustive: bool = True,
) -> Sweep:
    """`sizes` fill the gap in `bound`, at the depths `standard` and `deep`."""
    return Sweep(
        check=check,
        protects=protects,
        requirements=tuple(f"{prefix}-{number}" for number in covers),
        features=features,
        scenarios=scenarios,
        bound=bound.format(sizes[0]),
        deep_bound=bound.format(sizes[1]),
        exhaustive=exhaustive,
    )
