"""Writes JSON values as block YAML that readers of 1.1 and of 1.2 take alike."""

import re
from collections.abc import Iterator

_WORD = re.compile(r"[a-z][a-z_-]*")
_KEYWORDS = frozenset({"y", "yes", "n", "no", "true", "false", "on", "off", "null", "inf", "nan"})
# What YAML cannot print, or reads as a line break or as a byte order mark.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


def dump(value: object) -> str:
    return "".join(f"{line}\n" for line in _lines(value))


def _lines(value: object) -> Iterator[str]:
    if isinstance(value, dict) and value:
        for key, part in value.items():
            if isinstance(part, dict | list) and part:
                yield f"{_scalar(key)}:"
                yield from (f"  {line}" for line in _lines(part))
            else:
                yield f"{_scalar(key)}: {_scalar(part)}"
    elif isinstance(value, list) and value:
        for part in value:
            first, *rest = _lines(part)
            yield f"- {first}"
            yield from (f"  {line}" for line in rest)
    else:
        yield _scalar(value)


def _scalar(value: object) -> str:
    if isinstance(value, str):
        return value if _WORD.fullmatch(value) and value not in _KEYWORDS else _quoted(value)
    if isinstance(value, float):
        # YAML 1.1 needs a point before the exponent.
        return re.sub(r"^(-?\d+)e", r"\1.0e", repr(value))
    if isinstance(value, dict):
        return "{}"
    return "null" if value is None else str(value).lower()


def _quoted(text: str) -> str:
    text = text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    return '"' + _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04X}", text) + '"'
