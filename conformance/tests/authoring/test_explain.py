from tests_support.samples import HALF_APPROVES, TIE, adapter


def test_a_check_is_shown_in_full(kit):
    printed = kit("explain", TIE).out
    for part in (
        "Protects against: ",
        "Defined at fixtures/threshold/",
        "THR-11 (MUST)",
        "evaluate {",
        "expects",
    ):
        assert part in printed


def test_a_requirement_is_shown_with_its_checks_whatever_ids_begin_with_it(kit):
    printed = kit("explain", "thr-1").out
    assert printed.startswith("THR-1 (MUST)\n  `tally` counts")
    assert "spec.md:" in printed and "  fixture  " in printed


def test_part_of_a_string_finds_the_candidates(kit):
    assert f"  {TIE}\n" in kit("explain", "MAJORITY").out


def test_a_near_miss_gets_a_suggestion(kit):
    outcome = kit("explain", TIE.replace("four", "fuor"))
    assert outcome.status == 2
    assert f"did you mean {TIE!r}" in outcome.err


def test_with_an_adapter_it_shows_the_wire_and_the_outcome(kit):
    outcome = kit("explain", TIE, *adapter(HALF_APPROVES))
    assert outcome.status == 1
    for part in (
        '> {"cmd":"hello"',
        '> {"cmd":"run"',
        '< {"id":1,"results":[{"outcome":"approved"}]}',
    ):
        assert part in outcome.out
