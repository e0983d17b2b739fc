"""The words of the specification."""

from collections.abc import Mapping

APPROVE = "should-implement"
REJECT = "should-not-implement"
NO_OPINION = "no-opinion"
ABSTAIN = "abstain"
REVIEW = "needs-human-review"

STANCES = (APPROVE, REJECT, NO_OPINION, ABSTAIN)
LEVELS = ("low", "medium", "high")
COLOURS = ("🟢", "🟡", "🔴")
VOTE_VALUES = {"verdict": STANCES, "confidence": LEVELS, "cost": COLOURS, "complexity": COLOURS}
BEST_FIRST = {"confidence": LEVELS[::-1], "cost": COLOURS, "complexity": COLOURS}
"""The scales that a median is taken of."""

LONGEST_ARGUMENT = 280
LARGEST_ROSTER = 12

GROUPS = ("builders", "customers", "adversaries")
DEFAULT_ROLES = {
    **dict.fromkeys(("engineer", "architect", "qa"), "builders"),
    **dict.fromkeys(("pm", "ux", "marketing"), "customers"),
    **dict.fromkeys(("yagni-cop", "skeptic", "security-ops"), "adversaries"),
}

KNOBS: Mapping[str, tuple[str | bool, ...]] = {
    "adversary_veto_confidence": LEVELS,
    "min_median_confidence": LEVELS[::-1],
    "cost_ceiling": LEVELS[:2],
    "complexity_ceiling": LEVELS[:2],
    "require_all_builders": (True, False),
    "require_all_customers": (True, False),
}
"""Each knob's values, from the strictest to the loosest."""
DEFAULT_KNOBS = dict(zip(KNOBS, ("high", "medium", "medium", "medium", True, True), strict=True))
KNOB_OF = {
    "builders": "require_all_builders",
    "customers": "require_all_customers",
    "confidence": "min_median_confidence",
    "cost": "cost_ceiling",
    "complexity": "complexity_ceiling",
}
REQUIREMENT_OF = {
    "builders": "GAT-9",
    "customers": "GAT-10",
    "confidence": "GAT-12",
    "cost": "GAT-13",
    "complexity": "GAT-14",
}
"""The five gates, by their keys in `gates`."""

ABSTAIN_VETO = ["low-abstain-veto"]
ADVERSARY_VETO = ["adversary-veto"]

REFUSALS = {
    "invalid-roster": "GAT-1",
    "invalid-gate": "GAT-2",
    "malformed-vote": "GAT-3",
    "unknown-role": "GAT-5",
    "duplicate-vote": "GAT-5",
    "missing-vote": "GAT-4",
}
"""In order, each with its requirement."""

ROLE_FILE_PARTS = ("name", "group", "version", "prompt", "example")
