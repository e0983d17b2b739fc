"""A conformance kit for software that makes group decisions."""
