"""DSSE envelopes, signed with Ed25519 keys as OpenSSL writes them."""

import json
import os
from contextlib import suppress
from pathlib import Path

from _quorumkit_common.errors import FileProblem
from _quorumkit_common.textfile import read_text
from quorumkit._kit.errors import BadUsage, NotCertified

try:
    from cryptography.exceptions import UnsupportedAlgorithm
    from cryptography.hazmat.primitives import serialization
    from cryptography.hazmat.primitives.asymmetric import ed25519
    from securesystemslib import exceptions
    from securesystemslib.dsse import Envelope
    from securesystemslib.signer import CryptoSigner, Key, Signer, SSlibKey
except ImportError:
    raise BadUsage(
        'certificates need the extra `sign`: in a clone, pip install ".[sign]"'
    ) from None

PAYLOAD_TYPE = "application/vnd.in-toto+json"
PASSPHRASE = "QUORUMKIT_KEY_PASSPHRASE"


def read_signer(path: Path) -> Signer:
    try:
        key = serialization.load_pem_private_key(
            read_text(path).encode(), os.environ.get(PASSPHRASE, "").encode() or None
        )
    except TypeError:
        raise FileProblem(
            path, None, f"set {PASSPHRASE} if, and only if, it is encrypted"
        ) from None
    except (ValueError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, ed25519.Ed25519PrivateKey):
        cure = "openssl genpkey -algorithm ed25519 -out key.pem"
        cause = f"is no Ed25519 private key, or the passphrase is wrong; make one with `{cure}`"
        raise FileProblem(path, None, cause)
    return CryptoSigner(key)


def read_public_key(path: Path) -> Key:
    try:
        key = serialization.load_pem_public_key(read_text(path).encode())
    except (ValueError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, ed25519.Ed25519PublicKey):
        cure = "openssl pkey -in key.pem -pubout -out key.pub"
        raise FileProblem(path, None, f"is no Ed25519 public key; get it with `{cure}`")
    return SSlibKey.from_crypto(key)


def sealed(payload: bytes, signer: Signer) -> str:
    envelope = Envelope(payload, PAYLOAD_TYPE, {})
    envelope.sign(signer)
    return json.dumps(envelope.to_dict(), indent=2) + "\n"


def opened(text: str, key: Key) -> bytes:
    """Verifies the signature, and returns the payload. Raises `NotCertified`."""
    try:
        written = json.loads(text)
        # A `keyid` is an optional hint that is not signed, so each signature is tried without it.
        envelopes = [
            Envelope.from_dict({**written, "signatures": [{**signature, "keyid": key.keyid}]})
            for signature in written["signatures"]
        ]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, exceptions.Error):
        raise NotCertified("it is not a DSSE envelope") from None
    for envelope in envelopes:
        with suppress(exceptions.VerificationError):
            envelope.verify([key], threshold=1)
            if envelope.payload_type != PAYLOAD_TYPE:
                raise NotCertified("its payload is not an in-toto statement")
            return envelope.payload
    raise NotCertified("it was changed, or was not signed with this key")
