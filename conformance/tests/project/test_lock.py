"""The lock file holds every check to the scenarios that it was released with."""

import json
import runpy
from dataclasses import replace

import msgspec
import pytest
from hypothesis import example, given

from quorumkit._kit.corpus import load_corpus
from quorumkit._kit.digests import canonical_bytes, scenario_hash
from quorumkit._kit.editions import read_lock
from quorumkit._kit.suites import Suites
from tests_support.fuzzing import json_values
from tests_support.samples import ROOT, TIE
from tests_support.strength import corpus_of


@given(json_values)
@example([1e16, 1])
@example(1e-5)
@example({"b": 2**70, "B": "".join(map(chr, range(127))).replace(".", ""), "": None})
@example("\x7f")
def test_a_row_is_hashed_in_the_form_that_stored_baselines_have(value):
    stored = json.dumps(value, sort_keys=True, separators=(",", ":"))
    assert canonical_bytes(value) == stored.encode()


def test_no_check_string_was_added_renamed_or_removed_unnoticed():
    assert read_lock().keys() == load_corpus(suites=Suites()).checks.keys()


@pytest.mark.parametrize("profile", Suites())
def test_no_check_has_drifted(profile):
    corpus, lock = corpus_of(profile), read_lock()
    drifted = [
        name
        for name, check in corpus.checks.items()
        if scenario_hash(check, corpus.suites[profile], with_deep=True) != lock[name].hash
    ]
    assert not drifted, "add a new check, or if these were wrong: regenerate.py --mended CHECK"


def test_a_change_to_any_kind_of_check_changes_its_hash():
    corpus = corpus_of("threshold")

    def has_drifted(name, **changes):
        changed = msgspec.structs.replace(corpus.checks[name], **changes)
        hash = scenario_hash(changed, corpus.suites["threshold"], with_deep=True)
        return hash != read_lock()[name].hash

    (probe,) = corpus.checks[TIE].assertions
    assert has_drifted(TIE, assertions=(msgspec.structs.replace(probe, expect={"outcome": "x"}),))
    assert has_drifted(TIE, requirements=("THR-12",))
    assert not has_drifted(TIE, protects="Other words")
    name = "renaming the participants never changes an outcome"
    invariant = corpus.checks[name].generator
    assert has_drifted(name, generator=replace(invariant, verify=lambda steps, run, _: run(steps)))


def test_regenerating_never_papers_over_a_drift(monkeypatch):
    grown_lock = runpy.run_path(str(ROOT / "conformance/tools/regenerate.py"))["grown_lock"]
    locked = read_lock()[TIE]
    monkeypatch.setitem(read_lock(), TIE, locked._replace(hash="drifted"))
    assert grown_lock([])[TIE].hash == "drifted"
    assert grown_lock([TIE])[TIE] == locked
    monkeypatch.delitem(read_lock(), TIE)
    assert grown_lock([])[TIE] == locked._replace(edition=2)
