"""The protocol's messages as bytes. Any reply gives either a value or `ConnectionLost`."""

import codecs
import json
import re
from collections.abc import Iterator, Sequence
from itertools import count, repeat
from typing import Any, TypeVar

import msgspec

from quorumkit._kit.transports import ConnectionLost, Crash, Hello, Reply
from quorumkit._kit.transports.secrets import Hide
from quorumkit._kit.values import Results, Steps

PROTOCOL = 1
HELLO = b'{"cmd":"hello","protocol":1}\n'
NOT_IMPLEMENTED = "not-implemented"
MAX_MESSAGE = 32 * 2**20
MAX_NESTING = 128

_LOGS_HINT = "Standard output is for replies alone, one JSON object a line. Log to standard error."
_ONE_BRACKET = bytes.maketrans(b"{}", b"[]")
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))
_ESCAPE = re.compile(rb"(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f]\w\w", re.IGNORECASE)
_ESCAPED_COLON = re.compile(rb"\\u003[aA]")


class _Run(msgspec.Struct, tag_field="cmd", tag="run", gc=False):
    id: int
    profile: str
    steps: Steps


class _Answer(msgspec.Struct, omit_defaults=True, gc=False):
    id: int | float
    results: Results | None = None
    fault: Any = None


_Message = TypeVar("_Message")
_ENCODER = msgspec.json.Encoder()
_ANSWER = msgspec.json.Decoder(_Answer)
_HELLO = msgspec.json.Decoder(Hello)


def encode_runs(profile: str, scenarios: Sequence[Steps], first_id: int) -> bytes:
    lines = _ENCODER.encode_lines(map(_Run, count(first_id), repeat(profile), scenarios))
    if not lines.isascii():
        # Some languages' line readers also end a line at these.
        for separator in "\x85\u2028\u2029":
            lines = lines.replace(separator.encode(), b"\\u%04x" % ord(separator))
    return lines


def encode_replies(results: Sequence[Results], ids: Sequence[int]) -> Iterator[bytes]:
    """One at a time, since each may have megabytes."""
    return map(_ENCODER.encode, map(_Answer, ids, results))


def decode_hello(line: bytes, hide: Hide = str) -> Hello:
    line = line.removeprefix(codecs.BOM_UTF8)
    hello = _decode(line, _HELLO, hide)
    _refuse_repeated_keys(line, hide)
    if hello.protocol != PROTOCOL:
        spoken = hide(str(hello.protocol))
        raise breach(f"it speaks protocol {spoken}, and this kit protocol {PROTOCOL}")
    if not hello.implementation.name:
        raise breach("the implementation's `name` is empty")
    return hello


def decode_reply(line: bytes, id: int, steps: Steps, hide: Hide = str) -> Reply:
    answer = _decode(line, _ANSWER, hide)
    if _may_repeat_a_key(answer, line):
        _refuse_repeated_keys(line, hide)
    if answer.id != id:
        message = f"the reply has the id {hide(str(answer.id))}, not {id}"
        raise breach(message, "Answer each request once, in order, with its own `id`.")
    if answer.fault is not None:
        return Crash("fault", f"the implementation crashed: {hide(str(answer.fault)):.2000}")
    results = answer.results
    if results is None:
        raise breach(f"the reply has neither `results` nor `fault`: {_excerpt(line, hide)}")
    if len(results) != len(steps) and not (
        len(results) < len(steps) and any(r.get("error") == NOT_IMPLEMENTED for r in results)
    ):
        message = f"the reply has {len(results)} results for {len(steps)} steps"
        raise breach(message, "Give one result for each step, for a refused step too.")
    return results


def breach(message: str, hint: str = "") -> ConnectionLost:
    return ConnectionLost(Crash("protocol", f"the adapter broke the protocol: {message}", hint))


def too_large() -> ConnectionLost:
    message = f"a message is longer than the limit of {MAX_MESSAGE // 2**20} MiB"
    return breach(message, "End each reply with a newline.")


def _decode(line: bytes, decoder: msgspec.json.Decoder[_Message], hide: Hide) -> _Message:
    if len(line) > 2 * MAX_NESTING and _is_too_deep(line):
        raise _too_deep()
    try:
        if not line.isascii():
            line.decode()
        return decoder.decode(_with_whole_characters(line))
    except UnicodeDecodeError:
        raise breach(f"a line is not UTF-8: {_excerpt(line, hide)}", "Write UTF-8.") from None
    except RecursionError:
        raise _too_deep() from None
    except msgspec.ValidationError as error:
        raise breach(f"{hide(str(error)):.200}, in {_excerpt(line, hide)}", _LOGS_HINT) from None
    except msgspec.DecodeError:
        is_number = re.search(rb"[:,\[] *-?(NaN|Infinity)", line)
        hint = "JSON has no NaN or Infinity." if is_number else _LOGS_HINT
        raise breach(f"a line is not JSON: {_excerpt(line, hide)}", hint) from None


def _with_whole_characters(line: bytes) -> bytes:
    """Writes U+FFFD for half an emoji, as in a message that was cut short. msgspec refuses it."""
    return _ESCAPE.sub(lambda escape: escape[1] or b"\\ufffd", line) if b"\\" in line else line


def _may_repeat_a_key(answer: _Answer, line: bytes) -> bool:
    """A quick test that never misses a repeat, and seldom suspects an innocent line.

    Each key has a colon, so a value that lost a key has fewer colons when it is written again.
    Only a colon that the line spells as an escape could make up for that.
    """
    try:
        again = _ENCODER.encode(answer)
        if again == line:
            return False
        colons = line.count(b":")
        if again.count(b":") != colons:
            # The answer also lacks the keys that the protocol ignores.
            again = _ENCODER.encode(msgspec.json.decode(line))
    except (RecursionError, msgspec.DecodeError):
        return True
    return again.count(b":") != colons or bool(_ESCAPED_COLON.search(line))


def _refuse_repeated_keys(line: bytes, hide: Hide) -> None:
    """msgspec keeps the last value of a repeated key in silence, so this parses the line again."""

    def check(members: list[tuple[str, object]]) -> None:
        seen = set()
        for key, _ in members:
            if key in seen:
                message = f"an object repeats the key {hide(key)[:160]!r}"
                hint = "Write each key once. JSON readers differ in which value they keep."
                raise breach(f"{message}, in {_excerpt(line, hide)}", hint)
            seen.add(key)

    try:
        # Integers stay text, since Python refuses to convert a very long one.
        json.loads(line.decode(), object_pairs_hook=check, parse_int=str)
    except RecursionError:
        raise _too_deep() from None
    except json.JSONDecodeError:
        raise breach(f"a line is not JSON: {_excerpt(line, hide)}", _LOGS_HINT) from None


def _is_too_deep(line: bytes) -> bool:
    """Peels off the innermost pairs of brackets, which is much quicker than walking the value."""
    brackets = line.translate(_ONE_BRACKET, _NOT_BRACKETS)
    for _ in range(MAX_NESTING):
        if b"[]" not in brackets:
            return False
        brackets = brackets.replace(b"[]", b"")
    return b"[]" in brackets


def _too_deep() -> ConnectionLost:
    return breach(f"a message is nested deeper than the limit of {MAX_NESTING} levels")


def _excerpt(line: bytes, hide: Hide) -> str:
    text = hide(line.decode(errors="replace"))
    return repr(text[:160]) + ("…" if len(text) > 160 else "")
