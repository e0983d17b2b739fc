"""The checks: each profile's fixtures, sweeps and invariants, and the user's own fixtures."""

from quorumkit.corpus._catalogue import Corpus, load_corpus
from quorumkit.corpus._model import Check, Probe, Scenario
from quorumkit.corpus._suites import Suite, Suites

__all__ = ["Check", "Corpus", "Probe", "Scenario", "Suite", "Suites", "load_corpus"]
