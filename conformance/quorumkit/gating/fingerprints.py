"""Tells whether a check fails in a way that it did not before."""

import base64
import zlib

from quorumkit.reporting.model import Fingerprint

_MOST_BYTES = 2**24


def has_new_failure(before: Fingerprint, now: Fingerprint) -> bool:
    """Case by case where both ran the same cases, and otherwise by the kinds of failure."""
    if not set(now.kinds) <= set(before.kinds):
        return True
    return before.population == now.population and bool(_bits(now) & ~_bits(before))


def _bits(fingerprint: Fingerprint) -> int:
    try:
        packed = zlib.decompressobj().decompress(base64.b64decode(fingerprint.failed), _MOST_BYTES)
    except (ValueError, zlib.error):
        return 0  # A damaged list excuses nothing.
    return int.from_bytes(packed, "little")
