"""`--python MODULE:NAME`: a child process that imports the object and serves it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import _quorumkit_common
import quorumkit
import quorumkit_reference
from quorumkit._kit.errors import BadUsage

_LENDING = Path(quorumkit.__path__[0], "_kit", "host", "lending.py")
_LENT = (quorumkit, quorumkit_reference, _quorumkit_common)
# This does for any Python what -P does from 3.11 on.
_RUN_SCRIPT = (
    "import sys; sys.path[:] = filter(None, sys.path); "
    "import runpy; runpy.run_path(sys.argv.pop(1), run_name='__main__')"
)
_IS_ANOTHER_PYTHON = (
    "import sys; "
    "sys.exit(sys.version_info < (3, 8) or [sys.prefix, str(sys.hexversion)] == sys.argv[1:])"
)
_LONGEST_START_UP = 30


def host_command(target: str) -> list[str]:
    """The command that serves the adapter in the project's Python, or else in the kit's."""
    module, _, name = target.rpartition(":")
    if not module or not name:
        raise BadUsage(f"--python takes MODULE:NAME or FILE.py:NAME, not {target!r}")
    # With -P, a file of the user's cannot stand in for a module that the host itself imports.
    own_host = [sys.executable, "-P", "-m", "quorumkit._kit.host.own", module, name]
    python = _project_python()
    if python is None or not _is_another_usable(python):
        return own_host
    lending = [str(_LENDING), *(str(Path(package.__path__[0]).parent) for package in _LENT)]
    return [str(python), "-c", _RUN_SCRIPT, *lending, module, name, *own_host]


def _project_python() -> Path | None:
    conda = os.environ.get("CONDA_PREFIX")
    # Conda activates `base` in every shell, which says nothing about the project.
    is_base = os.environ.get("CONDA_DEFAULT_ENV") == "base"
    others = (".venv", conda) if is_base else (conda, ".venv")
    environments = filter(None, (os.environ.get("VIRTUAL_ENV"), *others))
    commands = [*(f"{folder}/bin/python" for folder in environments), "python", "python3"]
    return next((Path(found).absolute() for found in map(shutil.which, commands) if found), None)


def _is_another_usable(python: Path) -> bool:
    """Asks that Python, since it may be too old, or a version manager's shim for this one."""
    if python.parent == Path(sys.executable).parent and python.samefile(sys.executable):
        return False
    question = [str(python), "-c", _IS_ANOTHER_PYTHON, sys.prefix, str(sys.hexversion)]
    try:
        answer = subprocess.run(question, input=b"", capture_output=True, timeout=_LONGEST_START_UP)
    except (OSError, subprocess.TimeoutExpired):
        return False
    return answer.returncode == 0
