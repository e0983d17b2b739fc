"""The harness behind `tox -e mutation`, on mutants that are spelt out here and need no mutmut."""

import sys

import pytest

from mutation import killing
from mutation.cases import fixture_cases
from mutation.excuses import WORDING, Excuse, Excuses, LeftOut, read_excuses
from mutation.killing import first_kill, reaching
from mutation.reference import FOLDER, Mutant, source_of
from mutation.witnesses import Suspects
from quorumkit._kit.corpus import load_corpus
from quorumkit._kit.suites import Suites

RULES = FOLDER / "threshold.py"
PLACE = "threshold.py evaluate"


def mutant(old, new, **more):
    source = source_of(RULES)
    assert source.count(old) == 1
    line = source[: source.index(old)].count("\n") + 1
    fields = {"place": PLACE, "change": new, "lines": frozenset({(str(RULES), line)}), **more}
    return Mutant(profile="threshold", path=RULES, source=source.replace(old, new), **fields)


EXPIRES_EARLY = mutant("now > proposal.expires", "now >= proposal.expires")
HARMLESS = mutant("now > proposal.expires", "proposal.expires < now")


@pytest.fixture(scope="module")
def cases():
    suite = Suites()["threshold"]
    return fixture_cases(suite, list(load_corpus(suites={"threshold": suite}).checks.values()))


def test_a_mutant_that_changes_a_result_is_killed_for_a_wrong_answer(cases):
    assert first_kill(EXPIRES_EARLY, cases).symptom == "wrong answer"


def test_a_mutant_that_changes_no_result_survives(cases):
    assert first_kill(HARMLESS, cases) is None


def test_a_crash_is_told_apart(cases):
    assert first_kill(mutant("now > proposal.expires", "now > None"), cases).symptom == "crash"


def test_an_endless_loop_is_told_apart(cases, monkeypatch):
    monkeypatch.setattr(killing, "SECONDS", 0.2)
    endless = mutant("counts = _count(votes)", "while True: pass")
    assert first_kill(endless, cases).symptom == "time-out"


def test_a_mutant_that_does_not_compile_is_no_kill(cases):
    with pytest.raises(SyntaxError):
        first_kill(mutant("now > proposal.expires", "now >"), cases)


def test_a_mutant_leaves_the_real_reference_as_it_was(cases):
    name = "quorumkit_reference.protocol.threshold"
    real = sys.modules[name]
    step = {"op": "evaluate", "type": "majority", "participants": ["a"], "votes": []}
    steps = [{**step, "expires": 5, "now": 5}]
    assert EXPIRES_EARLY.start()(steps, {}) == [{"outcome": "inconclusive"}]
    assert sys.modules[name] is real
    assert real.run(steps, {}) == [{"outcome": "pending"}]


def test_a_mutant_meets_only_the_cases_that_reach_it(cases):
    rare = mutant(
        "INCONCLUSIVE  # THR-13",
        "PENDING",
    )
    reached = list(reaching(rare, cases))
    assert 0 < len(reached) < len(cases) / 2
    assert first_kill(rare, reached)
    assert not first_kill(
        mutant(
            "INCONCLUSIVE  # THR-13",
            "PENDING",
            lines=None,
        ),
        [case for case in cases if not any(case is each for each in reached)],
    )


def test_a_mutant_that_breaks_most_things_is_no_witness(cases):
    name = first_kill(EXPIRES_EARLY, cases).check
    check = next(check for case in cases for check in case.checks if check.name == name)
    broken = mutant("counts = _count(votes)", "return 'nonsense'")
    assert Suspects([], [broken], cases).witness(check, cases) is None
    found = Suspects([], [broken, EXPIRES_EARLY], cases).witness(check, cases)
    assert found == ("mutant", str(EXPIRES_EARLY))


def test_only_a_listed_survivor_or_one_in_a_message_is_excused():
    excuses = Excuses(excused=[Excuse("the same", {PLACE: [HARMLESS.change]})])
    assert excuses.reason_for(HARMLESS) == "the same"
    assert excuses.reason_for(EXPIRES_EARLY) is None
    assert excuses.reason_for(mutant("now > ", "now >= ", is_in_message=True)) == WORDING


def test_an_entry_is_stale_once_its_mutant_is_killed_or_its_code_is_gone():
    excuses = Excuses([LeftOut("unused", ["gone.py"])], [Excuse("", {PLACE: [HARMLESS.change]})])
    assert excuses.stale([HARMLESS], survivors=[HARMLESS]) == ["gone.py"]
    assert excuses.stale([HARMLESS], survivors=[]) == ["gone.py", str(HARMLESS)]


def test_every_excuse_is_about_a_file_that_exists():
    places = {
        place
        for excuses in read_excuses().values()
        for place in [
            *(place for each in excuses.left_out for place in each.places),
            *(place for each in excuses.excused for place in each.mutants),
        ]
    }
    assert places
    assert [place for place in places if not (FOLDER / place.split()[0]).exists()] == []
