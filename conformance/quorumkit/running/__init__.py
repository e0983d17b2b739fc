"""From a corpus and a transport to a report: plan, execute, judge, shrink."""

from quorumkit.running._run import Run
from quorumkit.running._settings import Settings

__all__ = ["Run", "Settings"]
