import pytest

from tests_support.samples import adapter

FIXTURES = ("--depth", "fixtures")


def test_a_feature_is_tested_only_when_claimed_or_added(kit):
    assert "THR-18" in kit("run", *adapter(), *FIXTURES).requirements("skip")
    run = kit("run", *adapter(), *FIXTURES, "--feature", "validation")
    assert "THR-18" in run.requirements("pass")
    assert run.report["run"]["overrides"] == ["threshold:validation"]
    assert "overrode the adapter's claims: threshold:validation" in run.out


def test_an_undeclared_choice_fails_and_the_right_one_is_suggested(kit):
    options = (*adapter(profile="gate", really={"even-median": "upper"}), *FIXTURES)
    run = kit("run", *options)
    assert run.requirements("fail") == {"GAT-15"}
    assert "would have passed with the choice even-median=upper" in run.out
    assert kit("run", *options, "--choice", "even-median=upper").status == 0


@pytest.mark.parametrize(
    ("value", "owners"),
    [("void", ["quorum"]), ("replace", ["motion"]), ("refuse", ["motion", "quorum"])],
)
def test_a_choice_that_two_profiles_have_goes_to_those_with_that_value(kit, value, owners):
    run = kit("run", "--choice", f"revote={value}", "--requirement", "THR-1", *FIXTURES)
    assert run.report["run"]["overrides"] == [f"{owner}:revote={value}" for owner in owners]


@pytest.mark.parametrize(
    ("override", "said"),
    [
        (("--feature", "validation"), "write quorum:validation or threshold:validation"),
        (("--feature", "audti"), "did you mean 'audit'"),
        (("--feature", "cli"), "only by running the command"),
        (("--choice", "revote"), "NAME=VALUE"),
        (("--choice", "revote=maybe"), "expected one of: refuse, replace, void"),
        (("--choice", "poll:revote=void"), "claims no profile 'poll'"),
    ],
)
def test_a_wrong_override_is_wrong_usage(kit, override, said):
    run = kit("run", *override)
    assert run.status == 2
    assert said in run.err


@pytest.mark.parametrize(
    "declared",
    [{"choices": {"revote": "maybe"}}, {"features": ["audit-chain"]}, {"features": "audit"}],
)
def test_a_claim_that_cannot_be_honoured_is_no_valid_hello(kit, declared):
    assert kit("run", *adapter(profile="quorum", **declared), *FIXTURES).status == 3


def test_an_unknown_feature_is_not_claimed_and_the_report_says_so(kit):
    run = kit("run", *adapter(features=["validaton"]), *FIXTURES)
    assert run.report["claims"]["threshold"]["features"] == []
    assert "did you mean 'validation'" in run.out
