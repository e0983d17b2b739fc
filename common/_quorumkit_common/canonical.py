"""Writes the canonical JSON of RFC 8785, for records whose fields are known."""

import msgspec

_ENCODER = msgspec.json.Encoder(order="sorted")


def canonical_record(value: object) -> bytes:
    """It holds for keys in ASCII, and numbers that are integers up to 2^53.

    Within those bounds `msgspec` writes the same bytes as `rfc8785`, many times as fast. Text with
    a lone surrogate raises `ValueError`.
    """
    return _ENCODER.encode(value)
