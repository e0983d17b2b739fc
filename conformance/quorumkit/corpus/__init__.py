"""The checks: each profile's fixtures, sweeps and invariants, and the user's own fixtures."""

from quorumkit.corpus._catalogue import Corpus, generated_checks, load_corpus
from quorumkit.corpus._model import Check, Probe, Scenario
from quorumkit.corpus._suites import Suite, Suites, is_shipped

__all__ = [
    "Check",
    "Corpus",
    "Probe",
    "Scenario",
    "Suite",
    "Suites",
    "generated_checks",
    "is_shipped",
    "load_corpus",
]
