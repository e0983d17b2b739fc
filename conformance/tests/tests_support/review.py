"""The example of a folder for `--spec`, with the `spec.py` that the manual gives it."""

import re
import shutil
import sys
from pathlib import Path

from tests_support.samples import ROOT

SPEC = ("--spec", "review", "--no-builtin")
CAREFUL = f"{sys.executable} review/adapter.py"
KEEPING = f"{CAREFUL} keep"
HASTY = f"{sys.executable} review/faulty.py"
ALLOWED = ("--allow-python", "review")
WALK = "random histories of a review end as the reference's do"
INVARIANT = "a merged change has no objection"


def copy(folder="review"):
    shutil.copytree(ROOT / "conformance/examples/review-spec", folder)
    return Path(folder)


def add_python(*, disguises=False):
    page = (ROOT / "docs/own-specification.md").read_text()
    text = re.search(r'title="review/spec.py"\n(.*?)```', page, re.DOTALL)[1]
    text = text.replace("(300, 3000)", "(60, 600)")
    path = Path("review/spec.py")
    path.write_text(text if disguises else text.partition("PROFILE = disguised")[0])
    return path


def edit(path, old, new):
    """Returns the place of the change, as `file:line`."""
    text = Path(path).read_text()
    line = text.count("\n", 0, text.index(old)) + 1
    Path(path).write_text(text.replace(old, new))
    return f"{path}:{line}"


def variant(old, new):
    """The command of the conforming adapter with one change."""
    shutil.copy("review/adapter.py", "variant.py")
    edit("variant.py", old, new)
    return f"{sys.executable} variant.py"
