from pathlib import Path

from tests_support.samples import adapter, miscounts, tallies


def test_it_names_the_faults_that_a_fixture_catches_and_those_that_are_new(kit):
    tallies("ada", "quite-unheard-of")
    Path("tallies.yaml").write_text(
        Path("tallies.yaml")
        .read_text()
        .replace("{approve: 1}", "{approve: 1, reject: 0, abstain: 0}")
    )
    outcome = kit("catches", "tallies.yaml", *adapter(miscounts("quite-unheard-of")))
    of_ada, of_the_other = outcome.out.split("\nquite-unheard-of\n")
    assert "NEW" not in of_ada and len(of_ada.splitlines()) > 1
    assert "NEW  your adapter" in of_the_other
    assert outcome.out.endswith("1 of them new.\n")


def test_a_wrong_fixture_is_refused_and_not_credited(kit):
    tallies("ada")
    Path("tallies.yaml").write_text(
        Path("tallies.yaml").read_text().replace("approve: 1", "approve: 2")
    )
    outcome = kit("catches", "tallies.yaml")
    assert outcome.status == 2
    assert "the reference gives 1" in outcome.err


def test_files_of_two_profiles_each_meet_the_faults_of_their_own(kit):
    tallies("ada")
    kit("new", "fixture", "panel.yaml", "--profile", "gate")
    outcome = kit("catches", "tallies.yaml", "panel.yaml", *adapter(miscounts("ada")))
    assert (outcome.status, "your adapter" in outcome.out) == (0, True)
    assert "does not claim the profile gate" in kit("catches", "panel.yaml", *adapter()).err


def test_an_unknown_check_beside_a_known_one_is_not_passed_over(kit):
    tallies("ada")
    outcome = kit("catches", "tallies.yaml", "--check", "ada", "--check", "adda")
    assert (outcome.status, "no check 'adda'" in outcome.err) == (2, True)
