"""The second implementation's own reading of which terms and records are valid."""

from collections.abc import Hashable, Sequence
from typing import Any

from quorumkit.profiles.assent.steps import SILENT, STATES, TERMS_KEYS


class Validation:
    def whole(self, number: Any, least: int) -> bool:
        return type(number) is int and number >= least

    def has_keys(self, value: Any, keys: frozenset[str]) -> bool:
        return isinstance(value, dict) and value.keys() == keys

    def valid_names(self, names: Any) -> bool:
        texts = isinstance(names, list) and all(isinstance(name, str) for name in names)
        return texts and 0 < len(names) == len(set(names))

    def valid_item(self, item: Any) -> bool:
        return self.has_keys(item, frozenset(("id", "text"))) and isinstance(item["text"], str)

    def valid_items(self, items: Any) -> bool:
        shaped = isinstance(items, list) and all(map(self.valid_item, items))
        return shaped and self.valid_names([item["id"] for item in items])

    def valid_rule(self, rule: Any, size: int) -> bool:
        if isinstance(rule, dict):
            return self.whole(rule.get("at_least"), 1) and rule["at_least"] <= size
        return rule in ("all", "majority")

    def valid_agreement(self, agreed: Any, recipients: list[str]) -> bool:
        return isinstance(agreed, list) and all(name in recipients for name in agreed)

    def valid_terms(self, terms: Any) -> bool:
        return (
            self.has_keys(terms, TERMS_KEYS)
            and isinstance(terms["id"], str)
            and self.whole(terms["version"], 1)
            and self.whole(terms["expires"], 0)
            and self.valid_names(terms["recipients"])
            and self.valid_items(terms["items"])
            and self.valid_rule(terms["rule"], len(terms["recipients"]))
            and self.valid_agreement(terms["silence_agreed_by"], terms["recipients"])
        )

    def complete(self, cells: Sequence[Hashable], wanted: Sequence[Hashable]) -> bool:
        return len(cells) == len(wanted) and set(cells) == set(wanted)

    def valid_entry(self, entry: Any) -> bool:
        if entry["state"] not in STATES or (entry["state"] == SILENT) != (entry["by"] is None):
            return False
        return entry["by"] in (None, entry["recipient"]) or entry["item"] in (entry["scope"] or ())

    def valid_grant(self, grant: Any, terms: Any) -> bool:
        return (
            grant["delegator"] in terms["recipients"]
            and grant["delegator"] != grant["delegate"]
            and set() < set(grant["scope"]) <= {item["id"] for item in terms["items"]}
        )

    def distinct_grants(self, grants: list[Any]) -> bool:
        return len({(grant["delegator"], grant["delegate"]) for grant in grants}) == len(grants)

    def valid_record(self, record: Any) -> bool:
        terms, answers, grants = record["terms"], record["answers"], record["delegations"]
        return (
            self.valid_terms(terms)
            and self.whole(record["as_of"], 0)
            and self.complete(
                [(entry["recipient"], entry["item"]) for entry in answers],
                [(name, item["id"]) for name in terms["recipients"] for item in terms["items"]],
            )
            and all(map(self.valid_entry, answers))
            and all(self.valid_grant(grant, terms) for grant in grants)
            and self.distinct_grants(grants)
        )
