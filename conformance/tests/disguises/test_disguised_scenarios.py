"""The disguises are what they claim to be, and stay inside what is specified."""

import functools
import hashlib
import zlib

import msgspec
import pytest

from quorumkit._kit.disguises import spellings
from quorumkit._kit.disguises.checks import is_disguise
from quorumkit._kit.disguises.leaves import Leaves, casts, with_values
from quorumkit._kit.disguises.words import NEAR_MISSES
from quorumkit._kit.judge import Judge
from quorumkit._kit.plan import Settings
from quorumkit._kit.run_generated import context_for, swept
from quorumkit._kit.suites import Suites
from quorumkit._kit.transports.inprocess import full_claim
from quorumkit.plugin import disguised, parts_of
from tests_support import weighted
from tests_support.strength import corpus_of

FAMILIES = [
    *spellings.NESTED,
    *spellings.OFTEN_CONFUSED,
    *spellings.SOMETIMES_CONFUSED,
    *spellings.JOINED,
]


@pytest.mark.parametrize("size", [1, 2, 3, 30])
def test_the_names_of_a_family_all_differ(size):
    for family in FAMILIES:
        names = family(size)
        assert min(size, 2) <= len(set(names)) == len(names) <= size, names


def rolling(factor, start=0):
    return lambda data: functools.reduce(lambda h, byte: (h * factor + byte) % 2**32, data, start)


def fnv(is_1a):
    def step(hash, byte):
        return ((hash ^ byte) * 16777619 if is_1a else hash * 16777619 ^ byte) % 2**32

    return lambda data: functools.reduce(step, data, 0x811C9DC5)


def murmur3(data):
    """Without the last steps, which lose nothing, for data that is a whole number of blocks."""
    hash = 0
    for start in range(0, len(data), 4):
        block = int.from_bytes(data[start : start + 4], "little") * 0xCC9E2D51 % 2**32
        hash ^= (block << 15 | block >> 17) * 0x1B873593 % 2**32
        hash = ((hash << 13 | hash >> 19) * 5 + 0xE6546B64) % 2**32
    return hash


def test_each_family_of_equal_hashes_has_one_hash():
    cut = [
        lambda data, name=name: hashlib.new(name, data).digest()[:4]
        for name in ("md5", "sha1", "sha256")
    ]
    hashes = [rolling(31), zlib.crc32, rolling(33, 5381), zlib.adler32, rolling(65599)]
    hashes += [fnv(is_1a=True), fnv(is_1a=False), murmur3, *cut]
    for family, hash in zip(spellings.EQUAL_HASHES, hashes, strict=True):
        assert len({hash(name.encode()) for name in family(8)}) == 1, family(2)


def test_two_pairs_of_a_joined_family_give_one_key():
    for separator, family in zip(("", *spellings.SEPARATORS), spellings.JOINED, strict=True):
        first, second, third, fourth = family(4)
        assert first + separator + fourth == second + separator + third


def test_places_that_share_an_identifier_hold_one_cast():
    steps = [
        {"op": "init", "members": ["ada", "bo"]},
        {"op": "propose", "id": "p", "type": "deploy"},
        {"op": "vote", "id": "p", "voter": "ada", "vote": True},
        {"op": "vote", "id": "q", "voter": "stranger", "vote": True},
    ]
    found = casts(Leaves(Suites()["quorum"].profile.operations).of(steps))
    assert sorted(map(sorted, found)) == [["ada", "bo", "stranger"], ["deploy"], ["p", "q"]]


def test_changing_a_value_leaves_the_original_alone():
    steps = [{"op": "init", "members": ["ada", "bo"]}, {"op": "restart"}]
    changed = with_values(steps, {(0, "members", 1): "cy"})
    assert (steps[0]["members"], changed[0]["members"]) == (["ada", "bo"], ["ada", "cy"])


@functools.cache
def sent_to(profile):
    corpus = corpus_of(profile)
    judge = Judge(corpus.suites[profile], full_claim(corpus.suites[profile].profile, {}))
    checks = [check for name, check in corpus.checks.items() if is_disguise(name)]
    contexts = [context_for(check, judge, Settings()) for check in checks]
    return [
        steps
        for each in zip(checks, contexts, strict=True)
        for _, steps in swept(each[0], judge, each[1])
    ]


@pytest.mark.parametrize("profile", ["threshold", "assent"])
def test_no_request_is_past_the_limit_of_the_protocol(profile):
    assert max(len(msgspec.json.encode(steps)) for steps in sent_to(profile)) < 1_000_000


@pytest.mark.parametrize("profile", ["threshold", "assent"])
def test_something_is_past_a_thousand_and_some_number_past_32_bits(profile):
    long = [steps for steps in sent_to(profile) if len(msgspec.json.encode(steps)) > 10_000]
    assert any(
        type(part) is list and len(part) > 1024 for _, part in parts_of(long[-60:] + long[:60])
    )
    numbers = (part for _, part in parts_of(sent_to(profile)) if type(part) is int)
    assert any(number > 2**32 for number in numbers)


def test_a_third_party_profile_is_disguised_with_one_call(monkeypatch):
    def wraps(holders, result, memory):
        return {**result, "total": sum(holder["shares"] % 2**16 for holder in holders)}

    *_, added = sweeps = disguised(weighted.PROFILE, numbers="WGT-1").sweeps
    weighted.change_profile(monkeypatch, sweeps=sweeps)
    assert weighted.report_on(weighted.correct).verdict == "conforms"
    assert weighted.report_on(wraps).checks[added.check].status == "fail"


@pytest.mark.parametrize("profile", ["threshold", "quorum", "assent", "gate"])
def test_each_misspelt_keyword_is_refused_under_the_fewest_features(profile):
    corpus = corpus_of(profile)
    check = corpus.checks[f"scenarios of {profile} whose keywords are slightly misspelt stay right"]
    suite = corpus.suites[profile]
    claim = msgspec.structs.replace(full_claim(suite.profile, {}), features=check.features)
    judge = Judge(suite, claim)
    sent = [steps for _, steps in swept(check, judge, context_for(check, judge, Settings()))]
    assert len(sent) >= len(NEAR_MISSES)
    assert all("error" in judge.expected_results(steps)[-1] for steps in sent)
