"""The settings of a run, and its plan: which checks run, and why each of the others does not."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace

from msgspec import Struct

from quorumkit._kit.checks import Check
from quorumkit._kit.corpus import Corpus
from quorumkit._kit.errors import BadUsage, unknown
from quorumkit._kit.report.display import printable
from quorumkit._kit.report.model import Depth, SkipReason
from quorumkit._kit.transports import Claim
from quorumkit._kit.values import Choices


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    depth: Depth = "standard"
    seed: int = 0
    profiles: tuple[str, ...] = ()
    checks: tuple[str, ...] = ()
    requirements: tuple[str, ...] = ()
    matches: tuple[str, ...] = ()
    excludes: tuple[str, ...] = ()
    """Of what the other options select, a check's string has one of `matches` and none of these."""
    failed: tuple[str, ...] = ()
    """From `--last-failed`. If any of these still exists and is claimed, no other check runs."""
    features: tuple[str, ...] = ()
    choices: tuple[str, ...] = ()
    """These and `features` are the overrides as typed: `[PROFILE:]NAME=VALUE`, `[PROFILE:]NAME`."""
    fixtures: tuple[str, ...] = ()
    specs: tuple[str, ...] = ()
    """Where the user's own checks came from, for the command that repeats the run."""
    references: tuple[str, ...] = ()
    allowed: tuple[str, ...] = ()
    """The commands of `--reference`, and the folders of `--allow-python`."""
    shard: tuple[int, int] | None = None
    strict: bool = False
    jobs: int = 1
    fail_fast: bool = False
    timeout: float | None = None
    """Unless it is the default. The transport keeps it, and the report records it."""


_MOST_NOTES = 5


class Plan(Struct, frozen=True):
    checks: list[Check]
    skipped: dict[str, SkipReason]
    notes: list[str]
    failed: list[str]
    """Those of `Settings.failed` that are selected, in any shard. If it is empty, all is run."""


def make_plan(corpus: Corpus, claims: Mapping[str, Claim], settings: Settings) -> Plan:
    """Plans the run. Raises `BadUsage` if something that the user asked for cannot run."""
    settings = _as_meant(corpus, settings)
    selected = select(corpus, settings)
    skipped: dict[str, SkipReason] = dict.fromkeys(corpus.checks, "not selected")
    for check in corpus.checks.values():
        if not is_claimed(claims.get(check.profile), check.features, check.choices):
            skipped[check.name] = "not claimed"
    runnable = [check for check in selected if skipped[check.name] != "not claimed"]
    for name in (name for name in settings.profiles if name not in claims):
        raise BadUsage(
            f"--profile {name} matches no check that the adapter claims: its `hello` has "
            f"{', '.join(claims) or 'no known profile'}"
        )
    unclaimed = _unclaimed_folders(corpus, claims, selected)
    for option, asked in _requests(corpus, settings):
        if all(skipped[check.name] == "not claimed" for check in asked):
            raise BadUsage(
                f"{option} matches no check that the adapter claims. "
                f"For example, {asked[0].name!r} needs {_needs(asked[0])}."
            )
    own = [c for c in selected if not c.built_in and skipped[c.name] == "not claimed"]
    for check in own:
        if check.profile not in claims:
            raise BadUsage(
                f"{check.source}: the adapter does not claim the profile {check.profile}, so "
                f"{check.name!r} cannot run. To leave it out, name the others with --profile."
            )
    index, count = settings.shard or (1, 1)
    skipped.update(dict.fromkeys((check.name for check in runnable), "other shard"))
    checks = runnable[index - 1 :: count]
    # This comes after the split, so that a check stays in its shard while others are mended.
    if failed := _failed_among(runnable, skipped, settings):
        others = {check.name for check in runnable}.difference(failed)
        skipped.update(dict.fromkeys(others, "not selected"))
        checks = [check for check in checks if check.name not in others]
    for check in checks:
        del skipped[check.name]
    notes = [*_left_out(own), *unclaimed, *_idle_excludes(corpus, settings)]
    return Plan(checks, skipped, notes, failed)


def _unclaimed_folders(
    corpus: Corpus, claims: Mapping[str, Claim], selected: list[Check]
) -> list[str]:
    """Notes on the selected profiles of `--spec` that are not claimed. One must be."""
    profiles = {check.profile for check in selected}
    asked = [suite for suite in corpus.folder_suites if suite.profile.name in profiles]
    notes = [
        f"{suite.spec.path}: the adapter does not claim the profile {suite.profile.name} in its "
        "`hello`, so none of its checks can run."
        for suite in asked
        if suite.profile.name not in claims
    ]
    if notes and len(notes) == len(asked):
        raise BadUsage(f"{notes[0]} To leave it out, name the others with --profile.")
    return notes


def _failed_among(
    runnable: list[Check], skipped: Mapping[str, SkipReason], settings: Settings
) -> list[str]:
    claimed = {name for name in settings.failed if skipped.get(name) not in (None, "not claimed")}
    failed = [check.name for check in runnable if check.name in claimed]
    if claimed and not failed:
        raise BadUsage(
            "--last-failed matches no check that the other options select. "
            f"One that failed is {min(claimed)!r}."
        )
    return failed


def select(corpus: Corpus, settings: Settings) -> list[Check]:
    """The checks that the options name, whatever is claimed.

    Raises `BadUsage` when one of the options selects nothing.
    """
    settings = _as_meant(corpus, settings)
    _require_known(corpus, settings)
    for option, asked in _requests(corpus, settings):
        if not asked:
            raise BadUsage(f"{option} matches no check{_limits(option, settings)}")
    return _by_text(_named(corpus, settings), settings)


def _as_meant(corpus: Corpus, settings: Settings) -> Settings:
    """Takes a check string also as the kit prints it, with its control characters spelt out."""
    if corpus.checks.keys() >= set(settings.checks):
        return settings
    meant = {
        printable(name): name for name in corpus.checks if printable(name) not in corpus.checks
    }
    return replace(settings, checks=tuple(meant.get(name, name) for name in settings.checks))


def _named(corpus: Corpus, settings: Settings) -> list[Check]:
    names, ids = set(settings.checks), set(settings.requirements)
    return [
        check
        for check in corpus.checks.values()
        if (not settings.profiles or check.profile in settings.profiles)
        and (not (names or ids) or check.name in names or not ids.isdisjoint(check.requirements))
        and (settings.depth != "fixtures" or check.kind == "fixture")
    ]


def _by_text(checks: list[Check], settings: Settings) -> list[Check]:
    if settings.matches:
        checks = [c for c in checks if any(text in c.name for text in settings.matches)]
    for text in settings.excludes:
        checks = [check for check in checks if text not in check.name]
    return checks


def _requests(corpus: Corpus, settings: Settings) -> Iterator[tuple[str, list[Check]]]:
    """Yields each option that selects checks, with the checks that it selected."""
    named = _named(corpus, settings)
    selected = _by_text(named, settings)
    # Beside --check or --requirement, --profile only narrows what those select.
    for profile in () if settings.checks or settings.requirements else settings.profiles:
        yield f"--profile {profile}", [check for check in named if check.profile == profile]
    for name in settings.checks:
        yield f"--check {name!r}", [check for check in selected if check.name == name]
    for id in settings.requirements:
        yield f"--requirement {id}", [check for check in named if id in check.requirements]
    for text in settings.matches:
        yield f"--match {text!r}", [check for check in named if text in check.name]
    yield "the selection", selected


def _limits(option: str, settings: Settings) -> str:
    """Names what else narrows the selection, since some of it may come from the settings file."""
    among = f" in {', '.join(settings.profiles)}" if settings.profiles else ""
    if option.startswith("--match"):
        others = {"--check": settings.checks, "--requirement": settings.requirements}
    else:
        others = {"--match": settings.matches, "--exclude": settings.excludes}
    given = " ".join(f"{flag} {text!r}" for flag, texts in others.items() for text in texts)
    return f"{among} at the depth `{settings.depth}`{given and f', under {given}'}"


def _idle_excludes(corpus: Corpus, settings: Settings) -> list[str]:
    return [
        f"--exclude {text!r} left out nothing, since no check string contains it."
        for text in settings.excludes
        if not any(text in name for name in corpus.checks)
    ]


def _left_out(own: list[Check]) -> list[str]:
    """Notes on the user's checks that are not claimed, as is normal for other choices."""
    said = [f"Your check {c.name!r} did not run: it needs {_needs(c)}." for c in own[:_MOST_NOTES]]
    rest = len(own) - _MOST_NOTES
    return [*said, f"Nor did {rest:,} more of your checks."] if rest > 0 else said


def _needs(check: Check) -> str:
    return " and ".join([f"the profile {check.profile}", *in_words(check.features, check.choices)])


def is_claimed(claim: Claim | None, features: frozenset[str], choices: Choices) -> bool:
    return (
        claim is not None
        and features <= claim.features
        and choices.items() <= claim.choices.items()
    )


def in_words(features: frozenset[str], choices: Choices) -> list[str]:
    """Names each feature and choice that must be claimed."""
    return [
        *(f"the feature {feature}" for feature in sorted(features)),
        *(f"the choice {name}={value}" for name, value in choices.items()),
    ]


def _require_known(corpus: Corpus, settings: Settings) -> None:
    for name in corpus.broken.keys() & set(settings.profiles):
        raise BadUsage(corpus.broken[name])
    requirements = [id for name in corpus.suites for id in corpus.requirements(name)]
    requirements += corpus.house.paths
    later = {word for c in corpus.later for word in (c.profile, c.name, *c.requirements)}
    options: list[tuple[str, Collection[str], Collection[str]]] = [
        ("profile", settings.profiles, corpus.suites),
        ("check", settings.checks, corpus.checks),
        ("requirement", settings.requirements, requirements),
    ]
    for what, given, known in options:
        for word in given:
            if word not in known:
                too_new = f"the {what} {word!r} is not in edition {corpus.edition}"
                why = too_new if word in later else unknown(what, word, known)
                raise BadUsage(f"the selection matches no check: {why}")
