"""The profiles' own engines, as the implementation under test."""

from functools import partial

from quorumkit.adapters import Declared, Hello, Identity, Traits
from quorumkit.adapters.inprocess import InProcess, claimable_features
from quorumkit.corpus import Corpus, Suites
from quorumkit.plugin import Engine
from quorumkit.reporting.model import REFERENCE_NAME
from quorumkit_reference import __version__


class _Reference(InProcess):
    # It finds each engine by the name of its profile, so a worker can be given a copy.
    traits = Traits(name="in-process", parallel=True)


def reference_transport(corpus: Corpus) -> InProcess:
    declared = {
        name: Declared(claimable_features(suite.profile)) for name, suite in corpus.suites.items()
    }
    hello = Hello(1, Identity(REFERENCE_NAME, __version__, "python"), declared)
    return _Reference(hello, {name: partial(_engine, name) for name in corpus.suites})


def _engine(profile: str) -> Engine:
    return Suites()[profile].profile.reference
