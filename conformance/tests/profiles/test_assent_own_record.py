"""ASN-24: only the implementation's own extra keys are sent back to it."""

import pytest

from quorumkit.faulty.assent.adoption import AdoptDropsGrants, AdoptRefusesOwnKey
from quorumkit.faulty.assent.correct import Assent
from quorumkit.plugin import Fault
from tests_support.strength import report_on

CHECK = "an implementation adopts its own record with the extra keys that it wrote"


class Annotating(Assent):
    """It writes an extra key into each entry, and refuses any value there but its own."""

    def record(self):
        record = super().record()
        return {**record, "answers": [{**each, "seal": [1.5]} for each in record["answers"]]}

    def valid_entry(self, entry):
        return entry.get("seal", [1.5]) == [1.5] and super().valid_entry(entry)


class RefusingItsEntries(Annotating):
    def valid_entry(self, entry):
        return "seal" not in entry and super().valid_entry(entry)


class CrashingOnItsEntries(Annotating):
    def valid_entry(self, entry):
        assert "seal" not in entry
        return super().valid_entry(entry)


def checked(engine):
    fault = Fault(name="engine", mistake="", breaks=(), start=engine.start)
    return report_on("assent", fault, checks=(CHECK,)).checks[CHECK]


@pytest.mark.parametrize("engine", [Annotating, AdoptDropsGrants])
def test_it_passes_when_the_extra_keys_make_no_difference(engine):
    assert checked(engine).status == "pass"


@pytest.mark.parametrize(
    ("engine", "key"), [(AdoptRefusesOwnKey, "written_by"), (RefusingItsEntries, "seal")]
)
def test_a_refusal_is_a_warning_that_shows_the_record(engine, key):
    check = checked(engine)
    [failure] = check.failures
    assert (check.status, failure.requirements) == ("warn", ["ASN-24"])
    assert [step["op"] for step in failure.steps] == ["open", "record"]
    assert key in str(failure.results[-1])


def test_a_crash_says_what_was_sent_back():
    [failure] = checked(CrashingOnItsEntries).failures
    assert failure.requirements == ["ASN-24"]
    assert "with its extra keys" in failure.hint
