"""The numbered editions of the suite, and the lock file that says which check is in which."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from _quorumkit_common.errors import FileProblem
from _quorumkit_common.textfile import read_text
from quorumkit._kit.paths import FIXTURES

DRAWS = {1: 25, 2: 200}
"""For each edition, how many scenarios an invariant gets at the depth `standard`."""
NEWEST = max(DRAWS)
DISGUISED_EDITION = 2
"""The disguises use no later check, so that their own scenarios stay as they are."""

LOCK = FIXTURES / "checks.lock"
_HEADER = """\
# Each built-in check: the edition that added it, a hash of its scenarios, and its string.
# conformance/tools/regenerate.py writes this file.
"""


class Locked(NamedTuple):
    edition: int
    hash: str


@cache
def read_lock() -> Mapping[str, Locked]:
    """The entry for each built-in check string. Raises `FileProblem`."""
    lock = {}
    for number, line in enumerate(read_text(LOCK).split("\n"), 1):
        if line and not line.startswith("#"):
            try:
                edition, hash, name = line.split(" ", 2)
                lock[name] = Locked(int(edition), hash)
            except ValueError:
                raise FileProblem(LOCK, number, "expected EDITION HASH CHECK") from None
    return lock


def lock_text(lock: Mapping[str, Locked]) -> str:
    lines = (f"{entry.edition} {entry.hash} {name}\n" for name, entry in sorted(lock.items()))
    return _HEADER + "".join(lines)
