"""Requirements, read from each profile's Markdown."""

from quorumkit.spec._reader import Requirement, Spec, parse_spec, read_spec

__all__ = ["Requirement", "Spec", "parse_spec", "read_spec"]
