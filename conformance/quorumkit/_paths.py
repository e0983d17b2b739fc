"""Where the built-in corpus is."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_IN_WHEEL = _PACKAGE / "fixtures"

FIXTURES = _IN_WHEEL if _IN_WHEEL.is_dir() else _PACKAGE.parents[1] / "fixtures"
