"""The wrong answers of a generated check, packed small enough for a report and a baseline.

Each is three little-endian 32-bit numbers: how many cases on from the one before, the step, and
the CRC-32 of the answer in words. They are compressed with zlib, and written in base 64.
"""

import base64
import struct
import zlib
from collections.abc import Iterator
from typing import NamedTuple

UNSUPPORTED = "unsupported"
"""The answer in a case that could not be judged."""

_RECORD = struct.Struct("<III")
_MOST_BYTES = 2**28


class Answer(NamedTuple):
    case: int
    step: int
    checksum: int


class Packer:
    """Compresses answers as they come, so that memory stays flat however many cases fail."""

    def __init__(self) -> None:
        self._compressor = zlib.compressobj()
        self._packed = bytearray()
        self._last_case = 0

    def add(self, case: int, step: int, answer: str) -> None:
        record = _RECORD.pack(case - self._last_case, step, zlib.crc32(answer.encode()))
        self._packed += self._compressor.compress(record)
        self._last_case = case

    def text(self) -> str:
        return base64.b64encode(self._packed + self._compressor.flush()).decode()


def unpacked(text: str) -> Iterator[Answer]:
    """Yields the packed answers. Damaged text yields none, and so excuses no failure."""
    data = inflated(text)
    case = 0
    for gap, step, checksum in _RECORD.iter_unpack(b"" if len(data) % _RECORD.size else data):
        case += gap
        yield Answer(case, step, checksum)


def inflated(text: str) -> bytes:
    """The bytes behind base 64 and zlib, or none if they are damaged."""
    try:
        return zlib.decompressobj().decompress(base64.b64decode(text), _MOST_BYTES)
    except (ValueError, zlib.error):
        return b""
