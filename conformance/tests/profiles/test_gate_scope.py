import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quorumkit.plugin import Scope, Unspecified
from quorumkit.profiles.gate import PROFILE
from quorumkit.profiles.gate.steps import DEFAULT_ROSTER, approvals, panel, vote

CHOICES = {name: values[0] for name, values in PROFILE.choices.items()}
VOTES = approvals(DEFAULT_ROSTER)
PLAIN = panel(DEFAULT_ROSTER, VOTES)
COMMAND = {**PLAIN, "op": "command"}


def classify(*steps):
    return PROFILE.classify(list(steps), CHOICES)


def with_vote(**fields):
    return {**PLAIN, "votes": [{**VOTES[0], **fields}, *VOTES[1:]]}


def with_roles(*names, group="builders"):
    added = [{"name": name, "group": group} for name in names]
    return panel([*DEFAULT_ROSTER, *added], [*VOTES, *map(vote, dict.fromkeys(names))])


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        (with_vote(weight=2), "other than the six"),
        (with_vote(argument=" \t\u00a0"), "white space"),
        (with_vote(argument="\ufeff"), "white space"),
        (with_vote(argument=7), "number or a boolean"),
        (with_vote(argument=False), "number or a boolean"),
        (with_vote(argument="\ud800"), "surrogate"),
        (with_vote(confidence=2.0), "number"),
        (with_vote(cost="🟢\ufe0f"), "variation selector"),
        (with_vote(role=None), "role"),
        (with_vote(role=""), "role"),
        ({**PLAIN, "gate": None}, "object"),
        ({**PLAIN, "gate": {"require_all_builders": "No"}}, "YAML 1.1"),
        ({**PLAIN, "gate": {"require_all_customers": "false"}}, "YAML 1.1"),
        ({**PLAIN, "gate": {"cost_ceiling": "🟡"}}, "colour"),
        ({**PLAIN, "votes": {}}, "must be a list"),
        ({**PLAIN, "roster": [{"name": "qa"}]}, "lacks the required field"),
        ({**PLAIN, "roster": [{"name": "qa", "group": "customers"}]}, "another group"),
        (with_roles(""), "non-empty"),
        (with_roles("é", "É"), "outside ASCII"),
        (with_roles("s\u212aeptic"), "outside ASCII"),
        (with_roles("eng\u0131neer"), "outside ASCII"),
        ({**COMMAND, "omit": "gate"}, "one of"),
        ({**COMMAND, "garble": "gate"}, "no gate file"),
        ({**COMMAND, "role_file_lacks": "name"}, "no role file"),
        ({**COMMAND, "folder": "../up"}, "letters"),
        ({**COMMAND, "seed": 1}, "text"),
        ({**COMMAND, "runs": 0}, "runs"),
    ],
)
def test_an_unspecified_step_is_named_with_its_reason(step, reason):
    with pytest.raises(Unspecified, match=reason) as raised:
        classify(PLAIN, step)
    assert raised.value.step == 1


@pytest.mark.parametrize(
    "step",
    [
        PLAIN,
        with_vote(argument=""),
        with_vote(argument=None),
        with_vote(cost=["🟢"]),
        with_roles("Engineer"),
        with_roles("guest", group="observers"),
        with_roles("caf\u00e9", "cafe\u0301"),
        {**PLAIN, "votes": [*VOTES, None]},
        {**PLAIN, "votes": []},
        {**PLAIN, "gate": {"require_all_builders": "maybe", "quorum": None}},
    ],
)
def test_valid_panels_and_those_that_must_be_refused_need_no_feature(step):
    assert classify(step) == Scope("MUST")


@pytest.mark.parametrize(
    "step",
    [
        with_vote(role="stranger"),
        with_vote(role="qa"),
        with_roles("sre", "SRE"),
        with_roles("toString"),
        {**PLAIN, "votes": [*VOTES, {}]},
    ],
)
def test_a_confusion_of_roles_makes_the_whole_scenario_a_should(step):
    assert classify(PLAIN, step).level == "SHOULD"


def test_running_the_command_needs_the_feature_cli():
    assert classify(COMMAND) == Scope("MUST", frozenset({"cli"}))


JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner, max_size=2)
    ),
    max_leaves=4,
)
PLACES = [
    *(lambda junk, key=key: {**PLAIN, key: junk} for key in ("votes", "roster", "gate")),
    *(lambda junk, key=key: with_vote(**{key: junk}) for key in VOTES[0]),
    lambda junk: {**PLAIN, "votes": [junk]},
    lambda junk: {**PLAIN, "roster": [junk]},
    lambda junk: {**PLAIN, "roster": [{"name": junk, "group": junk}]},
    lambda junk: {**PLAIN, "gate": {"cost_ceiling": junk, "require_all_builders": junk}},
]


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(JUNK)
def test_any_value_is_unspecified_or_has_one_right_result(junk):
    from quorumkit.faulty.gate import CORRECT

    for place in PLACES:
        try:
            classify(step := place(junk))
        except Unspecified:
            continue
        (ours,), (theirs,) = CORRECT()([step], CHOICES), PROFILE.reference([step], CHOICES)
        assert ours == {key: part for key, part in theirs.items() if key != "message"}
