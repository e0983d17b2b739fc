"""The operations of the profile, and the requirement behind each refusal."""

from quorumkit.plugin import Operation, Shape, fields

TERMS_KEYS = frozenset(
    ("id", "version", "recipients", "items", "rule", "expires", "silence_agreed_by")
)
SILENT = "NO_RESPONSE"
ACCEPTED = "ACCEPTED"
DECLINED = "DECLINED"
QUESTION = "NEEDS_CLARIFICATION"
ANSWERS = (ACCEPTED, DECLINED, QUESTION)
STATES = (SILENT, *ANSWERS)

REQUIREMENT_OF_REFUSAL = {
    "stale-digest": "ASN-2",
    "not-recipient": "ASN-3",
    "unknown-item": "ASN-3",
    "invalid-terms": "ASN-4",
    "invalid-answer": "ASN-5",
    "already-answered": "ASN-6",
    "expired": "ASN-8",
    "invalid-delegation": "ASN-9",
    "no-delegation": "ASN-11",
    "out-of-scope": "ASN-12",
    "invalid-record": "ASN-22",
}

_TERMS = Shape(
    keys={
        **dict.fromkeys(sorted(TERMS_KEYS), Shape()),
        "items": Shape(each=fields("id", "text")),
        "rule": fields("at_least"),
    },
    exact=True,
)
_RECORD = fields(
    "digest",
    "as_of",
    terms=_TERMS,
    answers=Shape(each=fields("recipient", "item", "state", "by", "scope", "note")),
    delegations=Shape(each=fields("delegator", "delegate", "scope")),
)
_FOLLOW_UP = Shape(each=fields("recipient", "action"))
_ITEM = fields("id", "authorized", "accepts", "required", follow_up=_FOLLOW_UP)

OPERATIONS = {
    "open": Operation(required=("terms",), result=fields("digest"), refusals=("invalid-terms",)),
    "adopt": Operation(required=("record",), result=fields("digest"), refusals=("invalid-record",)),
    "respond": Operation(
        required=("by", "digest", "item", "state"),
        optional=("note", "on_behalf_of"),
        refusals=(
            "invalid-answer",
            "stale-digest",
            "expired",
            "unknown-item",
            "not-recipient",
            "no-delegation",
            "out-of-scope",
            "already-answered",
        ),
    ),
    "delegate": Operation(
        required=("by", "to", "digest", "scope"),
        refusals=("stale-digest", "expired", "unknown-item", "not-recipient", "invalid-delegation"),
    ),
    "revoke": Operation(required=("by", "to"), refusals=("no-delegation",)),
    "receipt": Operation(required=("by", "kind"), refusals=("not-recipient",)),
    "amend": Operation(
        required=("items", "expires"),
        result=fields("digest"),
        refusals=("expired", "invalid-terms"),
    ),
    "advance": Operation(required=("seconds",), result=fields("now")),
    "record": Operation(result=fields(record=_RECORD)),
    "decide": Operation(result=fields("expired", "authorized", items=Shape(each=_ITEM))),
}
