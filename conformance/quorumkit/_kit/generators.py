"""The decorators that turn a function into a sweep, a walk or an invariant."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeAlias

from quorumkit._kit.profile import Context, Invariant, Run, Sweep
from quorumkit._kit.values import Choices, Steps

_Scenarios: TypeAlias = Callable[..., Iterable[Steps]]
_RANGE = re.compile(r"(\S+-)(\d+) to \1(\d+)")


def sweep(
    check: str,
    *,
    protects: str,
    covers: str,
    bound: str,
    deep_bound: str | None = None,
    sizes: tuple[Any, Any] | None = None,
    features: tuple[str, ...] = (),
    choices: Choices | None = None,
    exhaustive: bool = True,
    counts: tuple[int, int] | None = None,
) -> Callable[[_Scenarios], Sweep]:
    """Declares scenarios whose results must be those of the reference.

    The function takes a `Context` and yields scenarios. `covers` lists requirements, as in
    "THR-2, THR-5 to THR-10". `bound` says in words what is enumerated. `sizes` has a value for the
    depth `standard` and one for `deep`, which fills `{}` in the bound and is a second argument.
    `counts` is the number of scenarios at each depth, for a sweep that is costly to count.
    """

    def declare(scenarios: _Scenarios) -> Sweep:
        standard, deep = sizes or ("", "")
        return Sweep(
            check=check,
            protects=protects,
            requirements=_requirements(covers),
            features=features,
            choices=choices or {},
            scenarios=(lambda c: scenarios(c, deep if c.deep else standard))
            if sizes
            else scenarios,
            bound=bound.format(standard) if sizes else bound,
            deep_bound=(deep_bound or bound).format(deep) if sizes else deep_bound or bound,
            exhaustive=exhaustive,
            counts=counts,
        )

    return declare


def walk(
    check: str,
    *,
    protects: str,
    covers: str,
    bound: str,
    deep_bound: str | None = None,
    counts: tuple[int, int],
    features: tuple[str, ...] = (),
    choices: Choices | None = None,
) -> Callable[[Callable[[Context], Steps | None]], Sweep]:
    """Declares random scenarios whose results must be those of the reference.

    The function draws one scenario from `context.random`, or returns `None` to discard the draw.
    `counts` is the number of draws at the depths `standard` and `deep`. The rest is as in `sweep`.
    """

    def declare(draw: Callable[[Context], Steps | None]) -> Sweep:
        def scenarios(context: Context, count: int) -> Iterator[Steps]:
            return filter(None, (draw(context) for _ in range(count)))

        return sweep(
            check,
            protects=protects,
            covers=covers,
            bound=bound,
            deep_bound=deep_bound,
            sizes=counts,
            features=features,
            choices=choices,
            exhaustive=False,
            counts=counts,
        )(scenarios)

    return declare


def invariant(
    check: str,
    *,
    protects: str,
    covers: str,
    scenario: Callable[[Context], Steps],
    features: tuple[str, ...] = (),
    choices: Choices | None = None,
) -> Callable[[Callable[[Steps, Run, Context], None]], Invariant]:
    """Declares a property that needs no reference. The function is `Invariant.verify`."""
    return lambda verify: Invariant(
        check=check,
        protects=protects,
        requirements=_requirements(covers),
        features=features,
        choices=choices or {},
        scenario=scenario,
        verify=verify,
    )


def _requirements(covers: str) -> tuple[str, ...]:
    ids: list[str] = []
    for written in map(str.strip, covers.split(",")):
        if span := _RANGE.fullmatch(written):
            ids += (f"{span[1]}{number}" for number in range(int(span[2]), int(span[3]) + 1))
        else:
            ids.append(written)
    return tuple(ids)
