"""`--python MODULE:NAME`: a child process that imports the object and serves it."""

import sys

from quorumkit.errors import BadUsage


def host_command(target: str) -> list[str]:
    module, _, name = target.rpartition(":")
    if not module or not name:
        raise BadUsage(f"--python takes MODULE:NAME or FILE.py:NAME, not {target!r}")
    # With -P, a file of the user's cannot stand in for a module that the host itself imports.
    return [sys.executable, "-P", "-m", "quorumkit._host", module, name]
