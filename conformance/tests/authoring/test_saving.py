from tests_support.review import ALLOWED, CAREFUL, SPEC, WALK, add_python, copy, variant

REFUSAL = '            raise Refused("own-change")'


def test_a_saved_failure_that_needs_a_refused_step_gets_no_warning(kit):
    copy()
    add_python()
    code = (*ALLOWED, "--reference", CAREFUL)
    faulty = variant(REFUSAL, f"            self.stances[reviewer] = stance\n{REFUSAL}")
    found = kit("run", *SPEC, *code, "--check", WALK, "--exec", faulty, "--save-failures", "saved")
    assert "Saved saved/" in found.out
    linted = kit("lint", "saved", "--spec", "review", *code)
    assert linted.status == 0 and "warning" not in linted.out
    saved = (*SPEC, *code, "--fixtures", "saved", "--match", "saved case")
    statuses = kit("run", *saved, "--exec", faulty).statuses
    assert {status for name, status in statuses.items() if ", where step" in name} == {"pass"}
    assert "fail" in statuses.values()
    assert kit("run", *saved, "--exec", CAREFUL).status == 0
