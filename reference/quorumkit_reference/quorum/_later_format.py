"""Tells a log of a later format from one that was edited to claim so.

Every format keeps `format`, `previous` and the way in which `mac` signs a line or the head.
So only someone with the key can raise the number.
"""

from contextlib import suppress
from typing import Any

import msgspec

from quorumkit_reference.errors import UnreadableData
from quorumkit_reference.quorum._log_format import FORMAT, Signer


def refuse_later_head(signer: Signer, head: bytes) -> None:
    if fields := _signed_in_later_format(signer, "head", head):
        raise _upgrade(fields["format"])


def refuse_later_record(signer: Signer, line: bytes, previous: str) -> None:
    """A line that does not follow `previous` was moved here, whatever its format."""
    fields = _signed_in_later_format(signer, "record", line)
    if fields and fields.get("previous") == previous:
        raise _upgrade(fields["format"])


def _signed_in_later_format(signer: Signer, label: str, line: bytes) -> dict[str, Any] | None:
    with suppress(msgspec.DecodeError, ValueError, RecursionError):
        fields = msgspec.json.decode(line, type=dict[str, Any])
        format = fields.get("format")
        if isinstance(format, int) and format > FORMAT and signer.has_signed(label, fields):
            return fields
    return None


def _upgrade(format: int) -> UnreadableData:
    return UnreadableData(
        f"the audit log has format {format}, and this version reads {FORMAT}; upgrade quorumkit"
    )
