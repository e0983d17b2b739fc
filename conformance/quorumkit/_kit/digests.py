"""Hashes what a check sends, so that a change to it shows in the lock file and in a report."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import islice

import msgspec

from _quorumkit_common.canonical import canonical_record
from quorumkit._kit.checks import Assertion, Check
from quorumkit._kit.disguises.checks import is_disguise
from quorumkit._kit.editions import DRAWS, read_lock
from quorumkit._kit.judge import Judge
from quorumkit._kit.oracles import InvariantOracle
from quorumkit._kit.plan import Settings
from quorumkit._kit.profile import Invariant, Level, Sweep
from quorumkit._kit.run_generated import context_for, drawn, swept
from quorumkit._kit.suites import Suite, is_shipped
from quorumkit._kit.transports import Claim
from quorumkit._kit.transports.inprocess import claimable_features
from quorumkit._kit.values import Steps

_HASHED_EDITION = 2
"""The edition whose draws are hashed. All editions draw from the same random stream."""
# Baselines store the digests of rows, so these must not depend on the version of a library.
_canonical = json.JSONEncoder(sort_keys=True, separators=(",", ":"), check_circular=False).encode
_AS_A_FRACTION = bytes.maketrans(b"123456789e", b"000000000.")
"""After this, every number that is no integer has `0.` in it."""
_DELETE = 0x7F


def digests_of(check: Check, suite: Suite, edition: int) -> list[str]:
    """A digest for each row of a fixture, or one for all the scenarios of a generated check."""
    if check.assertions:
        return list(map(_row_digest, check.assertions))
    if suite.folder:
        # Drawing its scenarios may need a reference, which is no part of the folder.
        return [suite.folder.code_digest]
    locked = read_lock().get(check.name) if is_shipped(check.profile) else None
    hash = locked.hash if locked else scenario_hash(check, suite, with_deep=False)
    return [f"{hash}x{DRAWS[edition]}" if check.kind == "property" else hash]


def corpus_digest(digests: Mapping[Check, list[str]]) -> str:
    """A digest of these checks. Their order and their descriptions do not affect it."""
    lines = sorted(f"{check.name} {_terms(check)} {each}" for check, each in digests.items())
    return f"sha256:{hashlib.sha256(_canonical(lines).encode()).hexdigest()}"


def scenario_hash(check: Check, suite: Suite, *, with_deep: bool) -> str:
    """A hash of what the check cites, needs and sends, and of what a fixture expects."""
    hash = hashlib.sha256(_terms(check).encode())
    for assertion in check.assertions:
        hash.update(_canonical([assertion.scenario.steps, _row_digest(assertion)]).encode())
    scenarios = _generated(check, suite, with_deep=with_deep) if check.generator else iter(())
    while batch := list(islice(scenarios, 1000)):
        hash.update(msgspec.json.encode(batch))
    return hash.hexdigest()[:16]


def _terms(check: Check) -> str:
    ids = tuple(check.requirements)  # A third party's generator may have a list.
    return _in_words(check.level, ids, check.features, *check.choices.items())


@lru_cache(maxsize=1024)
def _in_words(
    level: Level, ids: tuple[str, ...], features: frozenset[str], *choices: tuple[str, str]
) -> str:
    return f"{level} {sorted(ids)} {sorted(features), sorted(choices)}"


def _row_digest(assertion: Assertion) -> str:
    """A digest of one row of a fixture, without the steps after the one that is judged."""
    row = assertion.scenario.steps[: assertion.step + 1], assertion.at, assertion.expect
    return hashlib.sha256(canonical_bytes(row)).hexdigest()[:8]


def canonical_bytes(value: object) -> bytes:
    """What `_canonical` writes. msgspec is quicker, and differs only in fractions and escapes."""
    record = canonical_record(value)
    is_alike = record.isascii() and _DELETE not in record
    if is_alike and b"0." not in record.translate(_AS_A_FRACTION):
        return record
    return _canonical(value).encode()


def _generated(check: Check, suite: Suite, *, with_deep: bool) -> Iterator[Steps]:
    """Yields the check's scenarios at seed 0, under the two claims that differ most."""
    judges = [Judge(suite, claim) for claim in _opposite_claims(check, suite)]
    for judge in judges:
        context = context_for(check, judge, Settings())
        if isinstance(check.generator, Invariant):
            oracle = InvariantOracle(judge, check.level, check.generator, context)
            for steps in drawn(check.generator, context, _HASHED_EDITION):
                yield from oracle.sent_to_the_reference(steps)
        else:
            yield from (steps for _, steps in swept(check, judge, context))
    # A disguise's deep rounds repeat the code of its first.
    if with_deep and isinstance(check.generator, Sweep) and not is_disguise(check.name):
        yield from check.generator.scenarios(context_for(check, judges[0], Settings(depth="deep")))


def _opposite_claims(check: Check, suite: Suite) -> Iterable[Claim]:
    """Every feature with the default choices, and the fewest features with the last choices."""
    profile = suite.profile
    every = check.features.union(claimable_features(profile))
    fewest = check.features.union(*(profile.features[name] for name in check.features))
    claims = []
    for features, place in ((every, 0), (fewest, -1)):
        choices = {name: values[place] for name, values in profile.choices.items()}
        claims.append(Claim(profile.name, features, {**choices, **check.choices}))
    return claims[:1] if claims[0] == claims[1] else claims
