"""Which scenarios are specified. The shrinker tries all sorts, and keeps only those."""

from quorumkit.plugin import TypedScenario, classifier
from quorumkit_weighted.steps import OPERATIONS


@classifier(OPERATIONS)
def classify(scenario: TypedScenario) -> None:
    """Here the types say it all. For a rule that they cannot, call `unspecified` in a loop."""
