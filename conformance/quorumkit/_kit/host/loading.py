"""Imports the adapter that `--python` names."""

from __future__ import annotations

import os
import sys
import traceback
from functools import reduce
from importlib import import_module
from pathlib import Path

from quorumkit import Adapter


def load(module: str, name: str) -> Adapter:
    """`name` is an adapter, or a class or function that gives one when called."""
    sys.path.insert(0, str(Path.cwd()))
    if module.endswith(".py"):
        sys.path.insert(0, str(Path(module).parent.absolute()))
        module = Path(module).stem
    found: object = reduce(getattr, name.split("."), import_module(module))
    if callable(found) and (isinstance(found, type) or not isinstance(found, Adapter)):
        found = found()
    if not isinstance(found, Adapter):
        raise TypeError(f"{name} is no adapter: it needs the methods `hello` and `run`")
    return found


def summary(error: BaseException) -> str:
    """The Python, the error, and the last place in the user's code that it passed through."""
    ours = (f"{Path(__file__).parents[2]}/", str(Path(os.__file__).parent / "importlib"), "<")
    frames = [
        f for f in traceback.extract_tb(error.__traceback__) if not f.filename.startswith(ours)
    ]
    place = f"{frames[-1].filename}:{frames[-1].lineno}: " if frames else ""
    cause = "".join(traceback.format_exception_only(type(error), error)).rstrip()
    return f"With the Python {sys.executable}:\n  {place}{cause}"
