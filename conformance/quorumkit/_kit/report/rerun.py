"""The command that repeats one check of a report."""

import re
import shlex

from quorumkit._kit.report.model import Report


def rerun_command(report: Report, name: str) -> str:
    """The command that runs just this check."""
    # Many strings have an apostrophe, which `shlex` quotes in a way that is hard to read.
    quoted = f'"{name}"' if re.fullmatch(r"[\w ,.:-]*('[\w ,.:-]*)+", name) else shlex.quote(name)
    return f"{shlex.join(report.run.base_command)} --check {quoted}"
