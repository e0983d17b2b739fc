"""Edits a stored audit log as someone without the key would.

Every checksum in the log is keyed, so there is none that they could compute again.
"""

import json
from typing import Any

from _quorumkit_common.canonical import canonical_record
from quorumkit_reference.storage import Store

_LOG = "audit.jsonl"


def tamper(store: Store, id: str, edit: str, voter: str | None) -> None:
    records = [json.loads(line) for line in (store.read(_LOG) or b"").splitlines()]
    record = _find(records, "id", id)
    if edit == "drop-record":
        records.remove(record)
    elif edit == "flip-decision":
        record["decision"] = "rejected" if record["decision"] == "approved" else "approved"
    elif edit == "drop-vote":
        record["votes"].remove(_find(record["votes"], "voter", voter))
    elif edit == "flip-vote":
        ballot = _find(record["votes"], "voter", voter)
        ballot["vote"] = not ballot["vote"]
    else:
        raise ValueError(f"there is no edit {edit!r}")
    store.write(_LOG, b"".join(canonical_record(record) + b"\n" for record in records))


def _find(items: list[Any], key: str, value: str | None) -> Any:
    for item in items:
        if item[key] == value:
            return item
    raise ValueError(f"the audit log has no {key} {value!r} to tamper with")
