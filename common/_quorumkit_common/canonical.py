"""Writes the canonical JSON of RFC 8785, for records whose fields are known."""

import json

import msgspec

_ENCODER = msgspec.json.Encoder(order="sorted")


def canonical_record(value: object) -> bytes:
    """It holds for keys in ASCII, and numbers that are integers up to 2^53.

    Within those bounds `msgspec` writes the same bytes as `rfc8785`, many times as fast. Text with
    a lone surrogate raises `ValueError`.
    """
    try:
        return _ENCODER.encode(value)
    except UnicodeEncodeError:
        # This fails too, but gives the surrogate's position in the whole record.
        plain = msgspec.to_builtins(value)
        return json.dumps(plain, ensure_ascii=False, sort_keys=True, separators=(",", ":")).encode()
