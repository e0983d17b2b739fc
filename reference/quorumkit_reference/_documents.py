"""A typed value in a store, as one JSON document that states its kind and format."""

import json
from typing import Generic, TypeVar

import msgspec

from quorumkit_reference.errors import Refusal, UnreadableData
from quorumkit_reference.storage import Store

T = TypeVar("T")


class _Wrapper(msgspec.Struct):
    kind: str
    format: int
    data: object = None


class DocumentFormat(Generic[T]):
    def __init__(self, kind: str, version: int, shape: type[T]) -> None:
        self._kind = kind
        self._version = version
        self._shape = shape

    def write(self, store: Store, name: str, value: T) -> None:
        document = msgspec.to_builtins(_Wrapper(self._kind, self._version, value))
        store.write(name, json.dumps(document).encode() + b"\n")

    def read(self, store: Store, name: str) -> T | None:
        """The value under `name`, or None if nothing was ever written there."""
        data = store.read(name)
        if data is None:
            return None
        try:
            wrapper = msgspec.convert(json.loads(data), _Wrapper)
            self._check(name, wrapper)
            return msgspec.convert(wrapper.data, self._shape)
        except (ValueError, RecursionError, msgspec.ValidationError, Refusal) as error:
            raise damaged(name, error) from error

    def _check(self, name: str, wrapper: _Wrapper) -> None:
        if wrapper.kind != self._kind:
            raise UnreadableData(
                f"{name} holds {wrapper.kind!r}, not {self._kind!r}: check the name"
            )
        if wrapper.format < self._version:
            raise damaged(name, f"there is no format {wrapper.format}")
        if wrapper.format > self._version:
            # Nothing is signed here, so the number alone cannot show who wrote it.
            raise UnreadableData(
                f"{name} claims format {wrapper.format}, and this release reads format "
                f"{self._version}: upgrade quorumkit if a later release saved it; "
                "otherwise it was edited, so restore it from a copy"
            )


def damaged(name: str, cause: object) -> UnreadableData:
    return UnreadableData(f"{name} is damaged ({cause}): restore it from a copy")
