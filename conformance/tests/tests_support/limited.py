"""An implementation with only some of a profile's features, and a `hello` that says nothing."""

from contextlib import suppress

from quorumkit._kit.choices import defaults
from quorumkit._kit.probing.probe import probe
from quorumkit._kit.transports import Declared, Hello, Identity
from quorumkit._kit.transports.inprocess import InProcess, claimable_features
from quorumkit.plugin import Unspecified
from tests_support.strength import corpus_of, second_implementation


def probed(profile, choices, *, features=None, lacking=None, start=None):
    """What `probe` finds. `lacking(steps, run)` answers a scenario that needs another feature."""
    suite = corpus_of(profile).suites[profile]
    choices = {**defaults(suite.profile.choices), **choices}
    features = frozenset(claimable_features(suite.profile) if features is None else features)
    engine = (start or second_implementation(profile, choices).start)()

    def run(steps, _):
        with suppress(Unspecified):
            if not suite.scope(steps, choices).features <= features:
                return lacking(steps, lambda steps: engine(steps, choices))
        return engine(steps, choices)

    hello = Hello(1, Identity("limited"), {profile: Declared()})
    return probe(corpus_of(profile), InProcess(hello, {profile: lambda: run}), ())[profile]


def crashes(steps, run):
    raise KeyError("unheard of")


def has_no_way(steps, run):
    return [{"error": "not-implemented"}] * len(steps)


def refuses(steps, run):
    return [{"error": "unknown"}] * len(steps)
