"""Declares the sweeps of disguised scenarios. Their generators are imported when one runs."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pkgutil import resolve_name

from quorumkit._kit.generators import sweep
from quorumkit._kit.profile import Context, Profile, Sweep
from quorumkit._kit.values import Steps

_ROUNDS = (1, 8)
_USUAL_COUNTS = {
    "names": 1700,
    "text": 600,
    "sizes": 75,
    "numbers": 300,
    "repeats": 370,
    "words": 60,
}
"""About how many scenarios a round has, for showing progress."""
_DESCRIPTIONS = {
    "names": (
        "whose identifiers resemble each other",
        "Identifiers that are compared by prefix, case, normal form, value or hash, cut short, "
        "or joined into one key",
        "fixtures and walks, with all their identifiers from each family of related ones",
    ),
    "text": (
        "whose free text is long or looks meaningful",
        "Free text that is searched for keywords, parsed, changed or cut short",
        "fixtures and walks, with long text, the profile's own words, and syntax",
    ),
    "sizes": (
        "among many bystanders and after a long history",
        "A bit mask, a small counter, a page or a capped list that loses what lies past its end",
        "fixtures and walks, with 64, 128, 256 or 1,024 more names or steps, where specified",
    ),
    "numbers": (
        "whose numbers are huge or far apart",
        "A time, a duration or a value that overflows a machine word, or swamps a small one",
        "fixtures and walks, with their numbers scaled or moved past 2^31 and 2^32",
    ),
    "repeats": (
        "that come again with one thing changed",
        "A cache whose key leaves something out, or that is not cleared after a change",
        "fixtures and walks, each again in another order, with one field changed, or with queries",
    ),
    "words": (
        "whose keywords are slightly misspelt",
        "A keyword that is trimmed, folded, or recognised by a loose pattern or by a part of it",
        "fixtures and walks, with 14 near misses in each field that takes one of a set of words",
    ),
}


def disguised(
    profile: Profile,
    *,
    names: str = "",
    text: str = "",
    sizes: str = "",
    numbers: str = "",
    repeats: str = "",
    words: str = "",
    words_need: tuple[str, ...] = (),
) -> Profile:
    """The profile with a sweep for each kind of disguise that is named. Its steps must be typed.

    Each value lists the MUST requirements that the sweep covers, as `covers` does for `sweep`.
    `words_need` lists the features without which a misspelt keyword is unspecified.
    """
    covered = {"names": names, "text": text, "sizes": sizes, "numbers": numbers, "repeats": repeats}
    added = [_sweep(profile, kind, covers) for kind, covers in covered.items() if covers]
    if words:
        added.append(replace(_sweep(profile, "words", words), features=words_need))
    return replace(profile, sweeps=(*profile.sweeps, *added))


def is_disguise(check: str) -> bool:
    """Whether this is the string of one of those sweeps."""
    return check.endswith(tuple(f"{what} stay right" for what, _, _ in _DESCRIPTIONS.values()))


def _sweep(profile: Profile, kind: str, covers: str) -> Sweep:
    what, protects, bound = _DESCRIPTIONS[kind]
    size = _USUAL_COUNTS[kind]
    declare = sweep(
        f"scenarios of {profile.name} {what} stay right",
        protects=protects,
        covers=covers,
        bound=bound,
        deep_bound=f"{{}} rounds of {bound}",
        sizes=_ROUNDS,
        exhaustive=False,
    )
    return replace(
        declare(partial(_scenarios, profile, kind)), guarded=True, counts=(size, size * _ROUNDS[1])
    )


def _scenarios(profile: Profile, kind: str, context: Context, rounds: int) -> Iterable[Steps]:
    from quorumkit._kit.disguises.material import material_of

    disguises = resolve_name(f"{__package__}.{kind}:disguises")
    material = material_of(profile, context)
    for _ in range(rounds):
        yield from disguises(material, context.random)
