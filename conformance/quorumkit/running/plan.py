"""Which checks run, and why each of the others does not."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from quorumkit.adapters import Claim
from quorumkit.corpus import Check, Corpus
from quorumkit.errors import BadUsage, unknown
from quorumkit.plugin import Choices
from quorumkit.reporting.model import SkipReason
from quorumkit.running._settings import Settings


@dataclass(frozen=True, slots=True)
class Plan:
    checks: list[Check]
    skipped: dict[str, SkipReason]


def make_plan(corpus: Corpus, claims: Mapping[str, Claim], settings: Settings) -> Plan:
    """Raises `BadUsage` when no check would run in any shard."""
    wanted = {check.name for check in select(corpus, settings)}
    runnable: list[Check] = []
    skipped: dict[str, SkipReason] = {}
    for check in corpus.checks.values():
        if not is_claimed(claims.get(check.profile), check.features, check.choices):
            skipped[check.name] = "not claimed"
        elif check.name not in wanted:
            skipped[check.name] = "not selected"
        else:
            runnable.append(check)
    if not runnable:
        example = next(check for check in corpus.checks.values() if check.name in wanted)
        needs = [f"the profile {example.profile}", *in_words(example.features, example.choices)]
        raise BadUsage(
            "the selection matches no check that the adapter claims. "
            f"For example, {example.name!r} needs {' and '.join(needs)}."
        )
    index, count = settings.shard or (1, 1)
    own = runnable[index - 1 :: count]
    skipped.update(dict.fromkeys({c.name for c in runnable} - {c.name for c in own}, "other shard"))
    return Plan(own, skipped)


def select(corpus: Corpus, settings: Settings) -> list[Check]:
    """The checks that the options name, whatever is claimed. Raises `BadUsage` for none."""
    requirements = [id for suite in corpus.suites.values() for id in suite.spec.requirements]
    _require_known("profile", settings.profiles, corpus.suites)
    _require_known("check", settings.checks, corpus.checks)
    _require_known("requirement", settings.requirements, requirements)
    names, ids = set(settings.checks), set(settings.requirements)
    selected = [
        check
        for check in corpus.checks.values()
        if (not settings.profiles or check.profile in settings.profiles)
        and (not (names or ids) or check.name in names or not ids.isdisjoint(check.requirements))
        and (settings.depth != "fixtures" or check.kind == "fixture")
    ]
    if not selected:
        raise BadUsage(f"the selection matches no check at the depth `{settings.depth}`")
    return selected


def is_claimed(claim: Claim | None, features: frozenset[str], choices: Choices) -> bool:
    return (
        claim is not None
        and features <= claim.features
        and choices.items() <= claim.choices.items()
    )


def in_words(features: frozenset[str], choices: Choices) -> list[str]:
    """Each thing that must be claimed."""
    return [
        *(f"the feature {feature}" for feature in sorted(features)),
        *(f"the choice {name}={value}" for name, value in choices.items()),
    ]


def _require_known(what: str, given: Collection[str], known: Collection[str]) -> None:
    for word in given:
        if word not in known:
            raise BadUsage(f"the selection matches no check: {unknown(what, word, known)}")
