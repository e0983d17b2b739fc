"""Where the data is: inside the package in a wheel, and beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
_IN_WHEEL = (_PACKAGE / "fixtures").is_dir()

FIXTURES = (_PACKAGE if _IN_WHEEL else _PACKAGE.parents[1]) / "fixtures"
EXAMPLES = (_PACKAGE if _IN_WHEEL else _PACKAGE.parent) / "examples"
