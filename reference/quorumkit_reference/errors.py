"""The errors that every profile shares."""

from typing import ClassVar

__all__ = ["EngineError", "Refusal", "UnreadableData"]


class EngineError(Exception):
    """The root of every error that the engine raises on purpose."""


class Refusal(EngineError):
    """An operation that the specification refuses. It has changed nothing."""

    code: ClassVar[str]
    """The refusal's name in the specification, such as `not-member`."""


class UnreadableData(EngineError):
    """Stored data that is damaged, or in a later format than this version reads."""
