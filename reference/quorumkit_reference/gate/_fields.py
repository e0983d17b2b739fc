"""Checks one field against the values that it takes, and words the refusal."""

from quorumkit_reference.gate._errors import InvalidPanel

_MAX_SHOWN = 60


def check_among(
    field: str, value: object, allowed: tuple[str, ...], refusal: type[InvalidPanel]
) -> None:
    if value not in allowed:
        raise refusal(f"{field} is {shown(value)}; use one of {', '.join(allowed)}", field=field)


def shown(value: object) -> str:
    """A value for a message of one line."""
    if value is None:
        return "missing or null"
    text = repr(value)
    return text if len(text) <= _MAX_SHOWN else f"{text[:_MAX_SHOWN]}..."
