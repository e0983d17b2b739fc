import base64
import hashlib
import json
import os
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner
from cryptography.hazmat.primitives.serialization import load_pem_public_key

from _quorumkit_common.errors import FileProblem
from quorumkit._kit.cli import main
from quorumkit._kit.gating.certificates import Subject
from tests_support.samples import adapter

CERTIFY = ("--subject", "sample.py", "--key", "key.pem", "--output", "cert.json")
VERIFY = ("verify", "cert.json", "--key", "key.pub")
ALWAYS_APPROVES = "change = lambda step, result: {**result, 'verdict': 'should-implement'}"


def make_key(name="key", *options):
    for words in (
        ["genpkey", "-algorithm", "ed25519", "-out", f"{name}.pem", *options],
        ["pkey", "-in", f"{name}.pem", "-passin", "pass:word", "-pubout", "-out", f"{name}.pub"],
    ):
        subprocess.run(["openssl", *words], check=True)


@pytest.fixture(scope="module")
def _certified(tmp_path_factory):
    folder, before = tmp_path_factory.mktemp("certified"), Path.cwd()
    os.chdir(folder)
    try:
        make_key()
        # A certificate is of the whole suite, whatever the project's gate leaves out.
        Path("quorumkit.toml").write_text(
            'requirement = "GAT-1"\ndepth = "fixtures"\nmatch = "veto"\nexclude = "a"\n'
            "last-failed = true\nfail-fast = true"
        )
        words = ["certify", *adapter(profile="gate"), *CERTIFY, "--report", "report.json"]
        assert CliRunner().invoke(main, words).exit_code == 0
    finally:
        os.chdir(before)
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.fixture
def certified(kit, _certified):
    for name, content in _certified.items():
        Path(name).write_bytes(content)
    return json.loads(_certified["cert.json"])


def test_it_is_an_in_toto_statement_in_a_dsse_envelope(certified):
    payload, kind = base64.b64decode(certified["payload"]), certified["payloadType"].encode()
    signed = b"DSSEv1 %d %s %d %s" % (len(kind), kind, len(payload), payload)
    key = load_pem_public_key(Path("key.pub").read_bytes())
    key.verify(base64.b64decode(certified["signatures"][0]["sig"]), signed)
    statement = json.loads(payload)
    digests = {
        n: hashlib.sha256(Path(n).read_bytes()).hexdigest() for n in ("sample.py", "report.json")
    }
    assert statement["_type"] == "https://in-toto.io/Statement/v1"
    assert statement["subject"] == [
        {"name": "sample.py", "digest": {"sha256": digests["sample.py"]}}
    ]
    assert statement["predicate"]["report_digest"] == f"sha256:{digests['report.json']}"
    assert statement["predicate"]["report"]["run"]["depth"] == "standard"


def test_it_holds_with_its_subject_and_a_repeated_run(kit, certified):
    outcome = kit(
        *VERIFY, "--subject", "sample.py", *adapter(profile="gate"), "--extract", "r.json"
    )
    assert outcome.status == 0
    assert "Checked: signature, subject, a repeated run" in outcome.out
    assert Path("r.json").read_bytes() == Path("report.json").read_bytes()


def test_it_does_not_hold_with_another_key_subject_or_adapter(kit, certified):
    make_key("other")
    assert kit("verify", "cert.json", "--key", "other.pub").status == 1
    assert kit(*VERIFY, "--subject", "key.pub").status == 1
    assert "other claims" in kit(*VERIFY, *adapter(profile="quorum")).err
    assert "verdict `fails`" in kit(*VERIFY, *adapter(ALWAYS_APPROVES, profile="gate")).err


def _edited(envelope):
    payload = base64.b64decode(envelope["payload"]).replace(b"sample", b"simple")
    return {**envelope, "payload": base64.b64encode(payload).decode()}


@pytest.mark.parametrize(
    "damage",
    [
        _edited,
        lambda envelope: {**envelope, "signatures": []},
        lambda envelope: {**envelope, "payloadType": "text/plain"},
        lambda envelope: {**envelope, "payload": 7},
        lambda envelope: [],
    ],
)
def test_a_changed_certificate_does_not_hold(kit, certified, damage):
    Path("cert.json").write_text(json.dumps(damage(certified)))
    outcome = kit(*VERIFY)
    assert outcome.status == 1
    assert "does not hold" in outcome.err


def test_nothing_is_written_unless_it_conforms(kit, monkeypatch):
    make_key("key", "-aes256", "-pass", "pass:word")
    options = (
        *adapter("change = lambda *_: {'error': 'not-implemented'}", profile="gate"),
        *CERTIFY,
    )
    assert "QUORUMKIT_KEY_PASSPHRASE" in kit("certify", *options).err
    monkeypatch.setenv("QUORUMKIT_KEY_PASSPHRASE", "word")
    outcome = kit("certify", *options)
    assert (outcome.status, Path("cert.json").exists()) == (1, False)
    assert "the verdict is `partial`" in outcome.out


@pytest.mark.parametrize(
    "wrong",
    [("--key", "key.pub"), ("--depth", "fixtures"), ("--output", "key.pem"), ("--check", "x")],
)
def test_wrong_usage_is_found_before_the_run(kit, certified, wrong):
    assert kit("certify", "--exec", "no-such-program", *CERTIFY, *wrong).status == 2


@pytest.mark.parametrize(
    ("identity", "said"),
    [('"other"', "is for other, and"), ('"sample", "version": "2"', "is for sample 2, and")],
)
def test_a_repeated_run_must_be_of_the_certified_implementation(kit, certified, identity, said):
    options = adapter(profile="gate")
    Path("sample.py").write_text(Path("sample.py").read_text().replace('"sample"', identity))
    outcome = kit(*VERIFY, *options)
    assert (outcome.status, said in outcome.err) == (1, True)


@pytest.mark.parametrize("hint", [{}, {"keyid": ""}, {"keyid": "from another tool"}])
def test_a_signature_needs_no_keyid(kit, certified, hint):
    signatures = [{"sig": "AAAA", **hint}, {"sig": certified["signatures"][0]["sig"], **hint}]
    Path("cert.json").write_text(json.dumps({**certified, "signatures": signatures}))
    assert kit(*VERIFY).status == 0
    Path("cert.json").write_text(json.dumps({**certified, "signatures": signatures[:1]}))
    assert kit(*VERIFY).status == 1


def test_with_no_adapter_nothing_is_certified(kit, certified):
    Path("cert.json").unlink()
    outcome = kit("certify", *CERTIFY)
    assert (outcome.status, Path("cert.json").exists()) == (2, False)
    assert "no adapter is named" in outcome.err


@pytest.fixture
def source(kit):
    for name in ("src/a-b.txt", "src/a/b.txt", "src/.hidden", "src/caf\udce9"):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_bytes(os.fsencode(name))
    return Path("src")


def test_a_folder_has_the_digest_that_in_toto_specifies(source):
    recipe = "find . -type f | cut -c3- | LC_ALL=C sort | xargs -r sha256sum | sha256sum"
    printed = subprocess.run(recipe, shell=True, cwd=source, capture_output=True).stdout
    for name in ("__pycache__", ".git", ".quorumkit_cache"):
        (source / name).mkdir()
        (source / name / "clutter").touch()
    assert Subject.of(source).digest == {"dirHash": printed.split()[0].decode()}


def test_a_link_is_covered_inside_a_folder_and_refused_out_of_it(source):
    digests = []
    for target in ("a", "a-b.txt"):
        (source / "link").symlink_to(target)
        digests.append(Subject.of(source).digest)
        (source / "link").unlink()
    assert digests[0] != digests[1]
    (source / "link").symlink_to("..")
    with pytest.raises(FileProblem, match="link out of the subject"):
        Subject.of(source)


def test_the_source_and_the_adapter_are_both_covered(kit, certified, source):
    gate = adapter(profile="gate")
    assert kit("certify", *gate, *CERTIFY, "--subject", source, "--edition", 1).status == 0
    both = kit(*VERIFY, "--subject", source, "--subject", "sample.py", *gate, "--jobs", 2)
    assert (both.status, "edition 1" in both.out) == (0, True)
    assert "The subject src was not given" in kit(*VERIFY, "--subject", "sample.py").out
    (source / "a/b.txt").rename(source / "a/c.txt")
    assert kit(*VERIFY, "--subject", "sample.py", "--subject", source).status == 1


def test_a_certificate_cannot_be_written_into_its_subject(kit, certified):
    outcome = kit("certify", "--exec", "no-such-program", *CERTIFY[2:], "--subject", ".")
    assert (outcome.status, "would change the folder" in outcome.err) == (2, True)
