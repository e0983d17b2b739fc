"""The level of a check, and the features and choices that it needs."""

from collections.abc import Callable, Sequence
from typing import Any

from quorumkit.corpus._suites import Suite
from quorumkit.errors import unknown
from quorumkit.plugin import Choices, Level
from quorumkit_reference.yamlfile import Located


def needs_of(
    written: Located, suite: Suite, note: Callable[[int, str], None]
) -> tuple[frozenset[str], Choices]:
    """The valid `features` and `choices` of a file or a scenario."""
    profile = suite.profile
    features: set[str] = set()
    for feature in written.get("features", ()):
        if type(feature) is str and feature in profile.features:
            features.update((feature, *profile.features[feature]))
        else:
            note(written.line_of("features"), unknown("feature", feature, profile.features))
    choices = {}
    for name, value in written.get("choices", {}).items():
        if fault := suite.choice_fault(name, value):
            note(written["choices"].line_of(name), fault)
        else:
            choices[name] = value
    return frozenset(features), choices


def level_of(ids: Sequence[Any], suite: Suite, note: Callable[[str], None]) -> Level:
    """The one level of these requirements."""
    known = suite.spec.requirements
    levels: set[Level] = set()
    for id in ids:
        if type(id) is str and id in known:
            levels.add(known[id].level)
        else:
            note(unknown("requirement", id, known))
    if len(levels) > 1:
        note("the check mixes the levels MUST and SHOULD; split it in two")
    return min(levels, default="MUST")


def conditions_of(
    ids: Sequence[str], suite: Suite, features: frozenset[str], choices: Choices
) -> tuple[frozenset[str], Choices]:
    """A fixture never runs against an implementation that its requirements do not bind."""
    for id in ids:
        requirement = suite.spec.requirements[id]
        if requirement.features or requirement.choices:
            features, choices = features | requirement.features, {**requirement.choices, **choices}
    return features, choices
