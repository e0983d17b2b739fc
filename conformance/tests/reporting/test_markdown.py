import pytest

from quorumkit._kit.report.markdown import to_markdown
from tests_support.sample_reports import all_failing, check, mixed, passing, report, with_text

GITHUB_LIMIT = 65_536


def test_a_passing_report_is_the_verdict_the_claims_and_the_command():
    text = to_markdown(passing())
    assert text.startswith("## acme-votes 1.4.0: ✓ conforms\n")
    assert "| vote | ✓ conforms | 3 pass | proxy | ties=fail |  |" in text
    assert "quorumkit run --exec 'node adapter.js'" in text
    assert "Failures" not in text


def test_every_check_that_did_not_pass_is_listed_by_its_string():
    sample = mixed()
    text = to_markdown(sample)
    listed = {name for name in sample.checks if f"| {name} |" in text}
    assert sample.checks.keys() - listed == {
        "a majority carries",
        "a member may be called toString",
    }


def test_a_wrong_approval_is_the_first_cause():
    _, causes = to_markdown(mixed()).split("### Failures by cause\n\n")
    assert causes.startswith(
        "#### Cause 1 breaks VOT-1\n\n**✗ fail, a wrong approval**: `a tie does not carry` (1 more"
    )


@pytest.mark.parametrize("caveat", ["interrupted", "no longer exists", "vote:proxy", "teleport"])
def test_caveats_come_before_the_results(caveat):
    assert caveat in to_markdown(mixed()).partition("| Profile |")[0]


def test_the_verdict_comes_with_its_reason():
    text = to_markdown(report({"it": check("fail")}))
    assert text.split("\n\n")[1] == "It does not meet VOT-1. The failures have 1 cause."


@pytest.mark.parametrize("filler", ["x", "`", "🟢", "\x1b"])
def test_it_fits_in_a_comment_when_every_check_fails(filler):
    text = to_markdown(all_failing(400, filler=filler))
    assert len(text.encode()) < GITHUB_LIMIT
    assert "Left out here" in text
    assert "To repeat the run" in text


@pytest.mark.parametrize("filler", ["x", "`", "🟢", "\x1b", "@ "])
def test_it_fits_in_a_comment_when_every_text_is_long(filler):
    text = to_markdown(with_text(mixed(notes=["note"] * 50), filler * 5_000))
    assert len(text.encode()) < GITHUB_LIMIT
