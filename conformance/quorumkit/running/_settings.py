"""What the user asks of a run."""

from dataclasses import dataclass

from quorumkit.reporting.model import Depth


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    depth: Depth = "standard"
    seed: int = 0
    profiles: tuple[str, ...] = ()
    checks: tuple[str, ...] = ()
    requirements: tuple[str, ...] = ()
    features: tuple[str, ...] = ()
    choices: tuple[str, ...] = ()
    """With `features`: overrides as typed, `[PROFILE:]NAME` and `[PROFILE:]NAME=VALUE`."""
    fixtures: tuple[str, ...] = ()
    """Where the corpus's own fixtures came from, for the command that repeats the run."""
    shard: tuple[int, int] | None = None
    strict: bool = False
    jobs: int = 1
