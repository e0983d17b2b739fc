"""Writes the canonical JSON of RFC 8785, for records whose fields are known."""

import json

import msgspec

_ENCODER = json.JSONEncoder(
    ensure_ascii=False, sort_keys=True, separators=(",", ":"), allow_nan=False, check_circular=False
)


def canonical_record(value: object) -> bytes:
    """It holds for keys in ASCII, and numbers that are integers up to 2^53.

    Within those bounds the standard library writes the same bytes as `rfc8785`, several times as
    fast. Text with a lone surrogate raises `ValueError`.
    """
    return _ENCODER.encode(msgspec.to_builtins(value)).encode()
